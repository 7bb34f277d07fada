//! Matrices of 0 and 1: tables as spreadsheets save them, and lists in brackets as programs print
//! them.

use super::entries::{self, Entry};
use super::sketch::{Sketch, check_memory};
use super::text::{self, Line, excerpt, is_blank};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{Cells, Edges};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];

/// The text from where the brackets of a list open: `B0 = [`, `np.array([[` or just `[`.
fn list_start(line: Line<'_>) -> Option<&str> {
    let text = entries::without_comment(line.text);
    let value = text
        .split_once('=')
        .filter(|(_, value)| value.contains(OPENING))
        .map_or(text, |(_, value)| value);
    let (before, list) = value.split_at(value.find(OPENING)?);
    let first = list
        .trim_start_matches(|c| OPENING.contains(&c) || is_blank(c))
        .split(is_list_mark)
        .next()?;
    let is_call = before.trim().is_empty() || before.trim_end().ends_with('(');
    (is_call && (first == "..." || Entry::of(first) != Entry::Text)).then_some(list)
}

fn is_list_mark(c: char) -> bool {
    c == ',' || c == ';' || OPENING.contains(&c) || CLOSING.contains(&c) || is_blank(c)
}

pub fn is_row(line: Line) -> bool {
    list_start(line).is_some() || entries::look_like_cells(entries::without_comment(line.text))
}

#[derive(Default)]
struct Matrix {
    cells: Cells,
    width: usize,
    height: i64,
    /// The box of the entries that are not empty.
    filled: Option<Rect>,
    /// A file that writes its zeros has empty entries only as padding.
    has_zeros: bool,
    is_ragged: bool,
    max_memory: u64,
}

impl Matrix {
    fn add_row(&mut self, line: Line, entries: &[&str], may_be_ragged: bool) -> Result<()> {
        let mut filled = None;
        for (x, chunk) in (0..).step_by(64).zip(entries.chunks(64)) {
            let mut word = 0;
            for (bit, text) in (0..).zip(chunk) {
                match Entry::of(text) {
                    Entry::Cell(alive) => {
                        word |= u64::from(alive) << bit;
                        self.has_zeros |= !alive;
                        filled.get_or_insert(x + bit..0).end = x + bit + 1;
                    }
                    Entry::Empty => {}
                    Entry::OtherNumber | Entry::Text => {
                        return Err(line.error(format!(
                            "{} in column {} is neither 0 nor 1; a matrix holds only cells, \
                             without labels or totals",
                            excerpt(text.trim()),
                            x + bit + 1
                        )));
                    }
                }
            }
            self.cells.set_word(x, self.height, word);
        }
        self.is_ragged |= self.height > 0 && entries.len() != self.width;
        if self.is_ragged && !may_be_ragged {
            return Err(line.error(format!(
                "this row has {} cells where those above have {}; make all rows the same length",
                entries.len(),
                self.width
            )));
        }
        include(
            &mut self.filled,
            filled.map(|columns| Rect::spanning(columns, self.height..self.height + 1)),
        );
        (self.width, self.height) = (self.width.max(entries.len()), self.height + 1);
        check_memory(self.cells.bytes(), self.max_memory).map_err(|error| line.locate(error))
    }

    /// Nested lists end a row with a bracket; MATLAB's flat ones with `;` or the line's end.
    fn read_list<'t>(
        &mut self,
        first: Line<'t>,
        list: &'t str,
        rest: impl Iterator<Item = Line<'t>>,
    ) -> Result<()> {
        let (mut depth, mut row) = (0, Vec::new());
        for line in std::iter::once(Line { text: list, ..first }).chain(rest) {
            let text = entries::without_comment(line.text);
            if depth == 0 && !text.trim_start().starts_with(OPENING) {
                continue;
            }
            let continued = text.trim_end().strip_suffix("...");
            for piece in continued.unwrap_or(text).split_inclusive(is_list_mark) {
                row.extend(
                    Some(piece.trim_end_matches(is_list_mark))
                        .filter(|entry| depth > 0 && !entry.is_empty()),
                );
                depth += i64::from(piece.ends_with(OPENING)) - i64::from(piece.ends_with(CLOSING));
                if piece.ends_with(';') || piece.ends_with(CLOSING) {
                    self.end_list_row(line, &mut row)?;
                }
            }
            if depth == 1 && continued.is_none() {
                self.end_list_row(line, &mut row)?;
            }
            if depth == 0
                && text
                    .rsplit(CLOSING)
                    .next()
                    .is_some_and(|after| after.trim_start_matches(')').starts_with(['\'', '.']))
            {
                return Err(line
                    .error("the matrix is transposed or changed after its end; save the result"));
            }
        }
        if depth != 0 {
            return Err(
                first.error("the brackets that open here do not match; the file may be cut short")
            );
        }
        Ok(())
    }

    fn end_list_row(&mut self, line: Line, row: &mut Vec<&str>) -> Result<()> {
        if row.is_empty() { Ok(()) } else { self.add_row(line, &std::mem::take(row), false) }
    }

    fn read_table<'t>(&mut self, lines: impl Iterator<Item = Line<'t>>) -> Result<()> {
        let (mut blank, mut blank_inside, mut delimited) = (None, None, false);
        for line in lines {
            let text = entries::without_comment(line.text);
            if line.trimmed().is_empty() && !(delimited && text.contains('\t') || self.height == 0)
            {
                blank = blank.or(Some(line));
            } else if line.trimmed().is_empty() || !text.trim_matches(is_blank).is_empty() {
                let (entries, has_delimiter) = entries::split(text);
                (delimited, blank_inside) = (delimited | has_delimiter, blank);
                self.add_row(line, &entries, delimited)?;
            }
        }
        // A sheet would have written a dead row as zeros, or as a full set of delimiters.
        match blank_inside.filter(|_| !self.has_zeros && (self.is_ragged || self.width == 1)) {
            Some(line) => Err(line
                .error("a blank line could be a dead row or nothing; remove it, or write zeros")),
            None => Ok(()),
        }
    }
}

pub fn read(text: &str, max_memory: u64) -> Result<Sketch> {
    let mut matrix = Matrix { max_memory, ..Matrix::default() };
    let mut lines = text::lines(text);
    let (mut table, mut has_title, mut doubtful_title) = (lines.clone(), false, None);
    while let Some(line) = lines.next() {
        if let Some(list) = list_start(line) {
            matrix.read_list(line, list, lines)?;
            break;
        } else if is_row(line) {
            matrix.read_table(table)?;
            break;
        }
        // Rows of empty entries belong to the table, unless they only set off a title.
        let (entries, delimited) = entries::split(line.text);
        let first_filled = entries.iter().position(|entry| Entry::of(entry) != Entry::Empty);
        has_title |= first_filled.is_some();
        if has_title || !delimited {
            table = lines.clone();
        }
        doubtful_title =
            doubtful_title.or(first_filled.filter(|&column| column > 0).map(|_| (line, entries)));
    }
    // Where empty means dead, text that does not start its line may be a slip in the first row.
    if let Some((line, entries)) = doubtful_title.filter(|_| !matrix.has_zeros) {
        matrix.add_row(line, &entries, true)?;
    }
    let whole = Rect::new(0, 0, matrix.width as i64, matrix.height);
    Ok(Sketch::of_cells(
        matrix.cells,
        matrix.filled.filter(|_| matrix.has_zeros).unwrap_or(whole),
        Edges::Dead,
    ))
}
