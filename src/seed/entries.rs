//! The entries in one line of a 0/1 matrix.

use super::text::is_blank;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Cell(bool),
    Empty,
    OtherNumber,
    Text,
}

impl Entry {
    #[inline]
    pub fn of(text: &str) -> Self {
        match text.as_bytes() {
            [digit @ (b'0' | b'1')] => Self::Cell(*digit == b'1'),
            _ => Self::spelled_out(text.trim_matches(|c| c == '"' || c == '\'' || is_blank(c))),
        }
    }

    fn spelled_out(text: &str) -> Self {
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        if text.is_empty() {
            return Self::Empty;
        } else if is("true") || is("false") {
            return Self::Cell(is("true"));
        }
        // Digits that run together, as in `001`, are several cells and not one number.
        let runs_together = text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_digit());
        match text.parse::<f64>().or_else(|_| text.replace(',', ".").parse()) {
            Ok(value) if (value == 0.0 || value == 1.0) && !runs_together => {
                Self::Cell(value == 1.0)
            }
            Ok(_) => Self::OtherNumber,
            Err(_) => Self::Text,
        }
    }
}

/// A comment starts with `#`, `%` or `//`, and after a space if it follows cells.
pub fn without_comment(text: &str) -> &str {
    let starts_comment = |&at: &usize| {
        let (before, comment) = text.split_at(at);
        // A spreadsheet's `#N/A` or `#DIV/0!` is an entry, and a row that has one must not vanish.
        let word = comment.split([',', ';', '\t', ' ']).next().unwrap_or("");
        let is_error_value = word == "#N/A"
            || word.ends_with(['!', '?']) && word == word.to_uppercase() && word.len() > 4;
        let is_apart = before.chars().next_back().is_none_or(|c| is_blank(c) || c == ']')
            || before.ends_with("];");
        is_apart && !is_error_value && (!comment.starts_with('/') || comment.starts_with("//"))
    };
    memchr::memchr3_iter(b'#', b'%', b'/', text.as_bytes())
        .find(starts_comment)
        .map_or(text, |at| &text[..at])
}

/// The entries of a table's row, and whether it has a delimiter that can mark empty ones.
pub fn split(text: &str) -> (Vec<&str>, bool) {
    let bare = text.trim_matches(is_blank);
    let holds_several = |part: &str| matches!(Entry::of(part), Entry::OtherNumber | Entry::Text);
    match ['\t', ';', ',', '|'].into_iter().find(|&delimiter| text.contains(delimiter)) {
        // A tab may only be indenting a row that is split by something else, and a semicolon only
        // ending one.
        Some('\t') if !bare.contains('\t') && holds_several(bare) => split(bare),
        Some(';')
            if bare
                .strip_suffix(';')
                .is_some_and(|row| !row.contains(';') && holds_several(row)) =>
        {
            split(&bare[..bare.len() - 1])
        }
        Some(delimiter) => {
            let mut quoted = false;
            let at_delimiter = |c| {
                quoted ^= c == '"';
                c == delimiter && !quoted
            };
            (text.split(at_delimiter).collect(), true)
        }
        None if is_bare_digits(bare) => (bare.split_inclusive(|_| true).collect(), false),
        None => (bare.split_whitespace().collect(), false),
    }
}

/// Mostly 0 and 1 with nothing between them, as `0110` is and a slip such as `01l0`, but not `1.0`
/// or `2024`.
fn is_bare_digits(text: &str) -> bool {
    let cells = text.bytes().filter(|byte| matches!(byte, b'0' | b'1')).count();
    2 * cells > text.len() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Whether a line is a row of numbers, perhaps with a slip in it, and not a title.
pub fn look_like_cells(text: &str) -> bool {
    let (mut cells, mut numbers, mut letters, mut words) = (0, 0, 0, 0);
    for entry in split(text).0 {
        match Entry::of(entry) {
            Entry::Cell(_) => cells += 1,
            Entry::OtherNumber => numbers += 1,
            Entry::Text if entry.trim().chars().count() == 1 => letters += 1,
            Entry::Text => words += 1,
            Entry::Empty => {}
        }
    }
    (cells > words && cells >= letters + words) || (letters + words == 0 && cells + numbers > 1)
}
