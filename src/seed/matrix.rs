//! Matrices of 0 and 1, as programs and spreadsheets save them and as people type them.

use super::sketch::{Sketch, check_memory};
use super::text::{self, Line, excerpt, is_blank};
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{Cells, Edges};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];

/// The state that one entry stands for. An empty one is dead.
fn state_of(entry: &str) -> Option<bool> {
    match entry.trim_matches(|c| c == '"' || c == '\'' || is_blank(c)) {
        "" | "0" => Some(false),
        "1" => Some(true),
        word if word.eq_ignore_ascii_case("false") => Some(false),
        word if word.eq_ignore_ascii_case("true") => Some(true),
        // Digits that run together, as in `001`, are several cells and not one number.
        number if number.bytes().all(|byte| byte.is_ascii_digit()) => None,
        number => number
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|&value: &f64| value == 0.0 || value == 1.0)
            .map(|value| value == 1.0),
    }
}

fn without_comment(text: &str) -> &str {
    let text = text.split(['#', '%']).next().unwrap_or("");
    text.split("//").next().unwrap_or("")
}

/// The entries of one row of a table, and whether it has a delimiter that marks empty ones.
fn entries(text: &str) -> (Vec<&str>, bool) {
    let mut quoted = false;
    let bare = text.trim_matches(is_blank);
    let spaced = |part: &str| {
        part.trim().contains(' ') && part.split_whitespace().all(|entry| state_of(entry).is_some())
    };
    match ['\t', ';', ',', '|'].into_iter().find(|&delimiter| text.contains(delimiter)) {
        // A tab may only be indenting a row that is split by something else.
        Some('\t') if !bare.contains('\t') && state_of(bare).is_none() => entries(bare),
        // As may a semicolon only be ending one.
        Some(';')
            if bare.strip_suffix(';').is_some_and(|row| !row.contains(';') && spaced(row)) =>
        {
            entries(&bare[..bare.len() - 1])
        }
        Some(delimiter) => {
            let at_delimiter = |c| {
                quoted ^= c == '"';
                c == delimiter && !quoted
            };
            (text.split(at_delimiter).collect(), true)
        }
        None if bare.bytes().all(|byte| byte.is_ascii_digit()) => {
            ((0..bare.len()).map(|at| &bare[at..=at]).collect(), false)
        }
        None => (bare.split_whitespace().collect(), false),
    }
}

/// Whether at least half of what a line holds is 0 or 1, so that a row with a slip is no title.
fn is_table_row(line: Line) -> bool {
    let (entries, _) = entries(without_comment(line.text));
    let filled =
        entries.iter().filter(|entry| !entry.trim_matches(|c| c == '"' || is_blank(c)).is_empty());
    let (valid, other): (Vec<&&str>, Vec<_>) = filled.partition(|entry| state_of(entry).is_some());
    let is_word = |entry: &&&str| entry.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let has_words = other.iter().any(is_word);
    (!valid.is_empty() && valid.len() >= other.len() + usize::from(has_words))
        || (!other.is_empty()
            && other.iter().all(|entry| entry.trim().parse::<f64>().is_ok())
            && valid.len() + other.len() > 1)
}

/// Where the brackets of a list open: `B0 = [`, `np.array([[` or just `[`.
fn list_start(line: Line<'_>) -> Option<&str> {
    let text = without_comment(line.text);
    let value = text
        .rfind('=')
        .filter(|&at| text[at..].contains(OPENING))
        .map_or(text, |at| &text[at + 1..]);
    let (before, list) = value.split_at(value.find(OPENING)?);
    let first = list
        .trim_start_matches(|c| OPENING.contains(&c) || is_blank(c))
        .split([' ', ',', ';', ']', '}', '\t'])
        .next()?;
    let is_call = before.trim().is_empty() || before.trim_end().ends_with('(');
    (is_call && (first == "..." || state_of(first).is_some() || first.parse::<f64>().is_ok()))
        .then_some(list)
}

pub fn is_row(line: Line) -> bool {
    list_start(line).is_some() || is_table_row(line)
}

#[derive(Default)]
struct Matrix {
    cells: Cells,
    width: i64,
    height: i64,
    /// The length of the rows that have no way to mark an empty entry.
    strict_width: Option<usize>,
    max_memory: u64,
}

impl Matrix {
    fn add_row(&mut self, line: Line, entries: &[&str], may_be_short: bool) -> Result<()> {
        for (x, chunk) in (0..).step_by(64).zip(entries.chunks(64)) {
            let mut word = 0;
            for (bit, entry) in chunk.iter().enumerate() {
                let alive = state_of(entry).ok_or_else(|| {
                    line.error(format!(
                        "{} in column {} is neither 0 nor 1; a matrix holds only cells, without labels or totals",
                        excerpt(entry.trim()),
                        x + bit as i64 + 1
                    ))
                })?;
                word |= u64::from(alive) << bit;
            }
            self.cells.set_word(x, self.height, word);
        }
        let expected = *self.strict_width.get_or_insert(entries.len());
        if !may_be_short && entries.len() != expected {
            return Err(line.error(format!(
                "this row has {} cells where the first has {expected}; make all rows the same length",
                entries.len()
            )));
        }
        (self.width, self.height) = (self.width.max(entries.len() as i64), self.height + 1);
        check_memory(self.cells.bytes(), self.max_memory).map_err(|error| line.locate(error))
    }

    /// Nested lists end a row with a bracket; MATLAB's flat ones with `;` or the line's end.
    fn read_list<'t>(
        &mut self,
        lines: impl Iterator<Item = Line<'t>>,
        first: Line<'t>,
        list: &'t str,
    ) -> Result<()> {
        let (mut depth, mut row, mut line) = (0, Vec::new(), first);
        for current in lines {
            line = current;
            let text = if line.number == first.number { list } else { without_comment(line.text) };
            if depth == 0 && !text.trim_start().starts_with(OPENING) {
                continue;
            }
            let is_mark = |c| {
                c == ',' || c == ';' || OPENING.contains(&c) || CLOSING.contains(&c) || is_blank(c)
            };
            let continued = text.trim_end().strip_suffix("...");
            for piece in continued.unwrap_or(text).split_inclusive(is_mark) {
                row.extend(
                    Some(piece.trim_end_matches(is_mark))
                        .filter(|entry| depth > 0 && !entry.is_empty()),
                );
                depth += i32::from(piece.ends_with(OPENING)) - i32::from(piece.ends_with(CLOSING));
                if (piece.ends_with(';') || piece.ends_with(CLOSING)) && !row.is_empty() {
                    self.add_row(line, &std::mem::take(&mut row), false)?;
                }
            }
            if depth == 1 && continued.is_none() && !row.is_empty() {
                self.add_row(line, &std::mem::take(&mut row), false)?;
            }
            if depth == 0
                && text.rsplit(CLOSING).next().is_some_and(|after| after.starts_with(['\'', '.']))
            {
                return Err(line.error("the matrix is transposed or changed after its closing bracket; save the result instead"));
            }
        }
        if depth != 0 {
            return Err(line.error("the brackets do not match; the file may be cut short"));
        }
        Ok(())
    }

    fn read_table<'t>(&mut self, lines: impl Iterator<Item = Line<'t>> + Clone) -> Result<()> {
        let lines = lines.filter(|line| {
            line.trimmed().is_empty() || !without_comment(line.trimmed()).is_empty()
        });
        let is_gap = |line: &Line| line.trimmed().is_empty() && !line.text.contains('\t');
        let double_spaced = lines.clone().skip(1).step_by(2).all(|line| is_gap(&line));
        let (mut gap, mut delimited) = (None, false);
        for line in lines {
            if is_gap(&line) {
                gap = gap.or(Some(line).filter(|_| !double_spaced));
                continue;
            }
            if let Some(gap) = gap {
                return Err(gap.error("a blank line inside a matrix could be a dead row or nothing; remove it, or fill it with 0"));
            }
            let (entries, has_delimiter) = entries(without_comment(line.text));
            delimited |= has_delimiter;
            self.add_row(line, &entries, delimited)?;
        }
        Ok(())
    }
}

pub fn read(text: &str, max_memory: u64) -> Result<Sketch> {
    let mut matrix = Matrix { max_memory, ..Matrix::default() };
    let mut start = 0;
    for line in text::lines(text) {
        if let Some(list) = list_start(line) {
            matrix.read_list(text::lines(text).skip(line.number - 1), line, list)?;
            break;
        } else if is_table_row(line) {
            matrix.read_table(text::lines(text).skip(start))?;
            break;
        }
        // Rows of empty entries just above the first number are dead rows; all else up here is a title.
        let (entries, delimited) = entries(line.text);
        if !(delimited && entries.iter().all(|entry| state_of(entry).is_some())) {
            start = line.number;
        }
    }
    Ok(Sketch::of_cells(matrix.cells, Rect::new(0, 0, matrix.width, matrix.height), Edges::Dead))
}
