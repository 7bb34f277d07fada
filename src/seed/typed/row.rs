//! One line of a typed board, cut into cells.

use crate::seed::text::{Line, is_blank};

/// Stands for an entry of several characters that is neither 0 nor 1.
pub const WORD: char = '\u{fffd}';
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
const QUOTES: [char; 2] = ['"', '\''];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    None,
    Spaces,
    /// As spreadsheets save it. Entries may be empty.
    Delimiter,
    List,
}

#[derive(Clone)]
pub struct Row<'t> {
    pub line: Line<'t>,
    /// One character a cell; a space for an empty one.
    pub cells: String,
    pub width: usize,
    /// The first few different cells that are not empty.
    pub symbols: Vec<char>,
    pub by: Separator,
    /// The first entry that [`WORD`] stands for.
    pub word: Option<&'t str>,
}

impl<'t> Row<'t> {
    pub fn parse(line: Line<'t>) -> Self {
        let (text, bare) = (line.text, line.trimmed());
        if let Some(mark) = DELIMITERS.into_iter().find(|&mark| text.contains(mark)) {
            let inner = bare.strip_suffix(mark).unwrap_or(bare);
            let inner = inner.strip_prefix('|').filter(|_| inner != bare).unwrap_or(inner);
            if inner.contains(mark) || symbol_of(inner) != WORD {
                return Self::of(line, text.split([mark]), Separator::Delimiter);
            }
            // This mark only indents or closes the row; one that closes it rules out ragged rows.
            let row = Self::parse(Line { text: inner.trim_matches(QUOTES), ..line });
            return Self { line, by: if mark == '\t' { row.by } else { Separator::Spaces }, ..row };
        }
        // On its own, `1.0` is three cells, but `1e0` and `true` are one.
        let has_e = bare.contains('e') || bare.contains('E');
        if bare.contains(' ') || has_e && symbol_of(bare) != WORD {
            return Self::of(line, bare.split_whitespace(), Separator::Spaces);
        }
        Self::new(line, bare.into(), Separator::None)
    }

    pub fn of(line: Line<'t>, parts: impl Iterator<Item = &'t str> + Clone, by: Separator) -> Self {
        let row = Self::new(line, parts.clone().map(symbol_of).collect(), by);
        let word = row.cells.contains(WORD).then(|| parts.clone().find(|&s| symbol_of(s) == WORD));
        Self { word: word.flatten().map(str::trim), ..row }
    }

    pub fn new(line: Line<'t>, cells: String, by: Separator) -> Self {
        let (width, symbols) = (cells.chars().count(), distinct(cells.chars()));
        Self { line, cells, width, symbols, by, word: None }
    }

    pub fn is_drawn_in(&self, symbols: &[char]) -> bool {
        !self.symbols.is_empty() && self.symbols.iter().all(|own| symbols.contains(own))
    }

    pub fn indent(&self) -> usize {
        self.line.text.chars().take_while(|&c| is_blank(c)).count()
    }

    /// What was typed, without blanks and delimiters.
    pub fn marks(&self) -> impl Iterator<Item = char> {
        self.line.text.chars().filter(|&c| !is_blank(c) && !DELIMITERS.contains(&c))
    }

    /// Whether it looks like a comment, an underline or a side of a frame, or is blank.
    pub fn may_be_decoration(&self) -> bool {
        self.line.is_comment() || self.line.trimmed().chars().all(|c| "-=+| ─━═┌┐└┘".contains(c))
    }
}

/// Up to four different characters of `text` besides the space: enough to tell a row from a title.
pub fn distinct(text: impl Iterator<Item = char>) -> Vec<char> {
    // Which symbol comes next is a toss-up, so one look-up rules out all those that are known.
    let (mut seen, mut is_known) = (Vec::new(), [false; 128]);
    for c in text {
        if is_known.get(c as usize) == Some(&true) {
            continue;
        }
        if c.is_ascii() {
            is_known[c as usize] = true;
        }
        if c != ' ' && seen.len() < 4 && !seen.contains(&c) {
            seen.push(c);
        }
    }
    seen
}

/// The one character that an entry stands for: its own, `0` or `1` however spelled, or [`WORD`].
#[inline]
pub fn symbol_of(entry: &str) -> char {
    if let [byte @ b'('..=b'z'] = entry.as_bytes() {
        return char::from(*byte);
    }
    let text = entry.trim_matches(|c| QUOTES.contains(&c) || is_blank(c));
    // Digits that run together, as in `001`, are not one number.
    let is_number = matches!(text.as_bytes(), [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..]);
    match text.to_ascii_lowercase().replace(',', ".").as_str() {
        _ if text.chars().nth(1).is_none() => text.chars().next().unwrap_or(' '),
        word if word == "false" || is_number && word.parse() == Ok(0.0) => '0',
        word if word == "true" || is_number && word.parse() == Ok(1.0) => '1',
        _ => WORD,
    }
}
