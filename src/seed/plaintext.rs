//! Patterns drawn in characters: plaintext (`.cells`), and Life 1.05 with its `#P` blocks.

use super::sketch::{Sketch, check_memory};
use super::text::{self, Line, coordinates, excerpt, is_blank};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{Cells, Edges};

fn is_alive(c: char) -> bool {
    matches!(c, 'O' | '*' | 'o' | 'X' | 'x' | '#')
}

/// A line such as `#.#` is a row; `#`, `###` and `#..` are rows only among others like them.
pub fn is_comment(line: Line) -> bool {
    let text = line.trimmed();
    text.starts_with('!')
        || text.starts_with('#') && !(is_drawn_in_hashes(text) && text.contains('.'))
}

fn is_drawn_in_hashes(text: &str) -> bool {
    text.chars().all(|c| c == '#' || c == '.')
}

pub fn is_row(line: Line) -> bool {
    line.text.chars().all(|c| c == '.' || is_alive(c) || is_blank(c))
}

/// How a file uses `#` and spaces, which only the whole of it can tell.
struct Style {
    hashes_are_cells: bool,
    /// With no dot anywhere, a space is a dead cell.
    has_dots: bool,
    indent: usize,
    /// Rows of one length may be indented and spaced out in any way.
    rectangular: bool,
}

impl Style {
    fn of(text: &str) -> Self {
        let rows =
            text::lines(text).filter(|&line| !is_comment(line) && !line.trimmed().is_empty());
        let mut lengths =
            rows.clone().map(|line| line.text.chars().filter(|&c| !is_blank(c)).count());
        let first = lengths.next();
        Self {
            hashes_are_cells: rows.clone().all(|line| is_drawn_in_hashes(line.trimmed())),
            has_dots: rows.clone().any(|line| line.text.contains('.')),
            indent: rows
                .map(|line| line.text.chars().take_while(|&c| is_blank(c)).count())
                .min()
                .unwrap_or(0),
            rectangular: lengths.all(|length| Some(length) == first),
        }
    }

    fn is_comment(&self, line: Line) -> bool {
        is_comment(line) && !(self.hashes_are_cells && is_drawn_in_hashes(line.trimmed()))
    }

    /// Sets a row's cells from (x, y) on, and returns its length.
    fn read_row(&self, line: Line, cells: &mut Cells, (x, y): (i64, i64)) -> Result<i64> {
        let (mut length, mut word) = (0, 0);
        for c in line.text.trim_end_matches(is_blank).chars().skip(self.indent) {
            if is_blank(c) && self.has_dots {
                if self.rectangular {
                    continue;
                }
                return Err(line.error(
                    "a space here could be a dead cell or only padding; write dead cells as '.'",
                ));
            }
            if !(is_alive(c) | (c == '.')) && (!is_blank(c) || c == '\t') {
                return Err(line.error(format!(
                    "unexpected {} in a row of cells, which has only '.' (dead) and 'O' or '*' (alive); \
                     a comment starts with '!'",
                    excerpt(&c.to_string())
                )));
            }
            word |= u64::from(is_alive(c)) << (length % 64);
            length += 1;
            if length % 64 == 0 {
                cells.set_word(x + length - 64, y, std::mem::take(&mut word));
            }
        }
        cells.set_word(x + length - length % 64, y, word);
        Ok(length)
    }
}

pub fn read(text: &str, max_memory: u64) -> Result<Sketch> {
    let style = Style::of(text);
    let (mut cells, mut body, mut rule) = (Cells::default(), None, None);
    let (mut corner, mut has_blocks, mut in_block) = ((0, 0), false, false);
    for line in text::lines(text) {
        if let Some(block) = block_corner(line)? {
            (corner, has_blocks, in_block) = (block, true, false);
        } else if line.trimmed().is_empty() {
            corner.1 += i64::from(in_block);
        } else if style.is_comment(line) {
            rule = rule.or(line.rule());
        } else {
            let length = style.read_row(line, &mut cells, corner)?;
            check_memory(cells.bytes(), max_memory).map_err(|error| line.locate(error))?;
            include(&mut body, Some(Rect::new(corner.0, corner.1, length, 1)));
            (corner.1, in_block) = (corner.1 + 1, true);
        }
    }
    let body = body.unwrap_or_default();
    let position = has_blocks.then_some((body.x, body.y));
    Ok(Sketch { rule, position, ..Sketch::of_cells(cells, body, Edges::Infinite) })
}

/// Where a `#P x y` line starts a block.
fn block_corner(line: Line) -> Result<Option<(i64, i64)>> {
    match line.trimmed().strip_prefix("#P") {
        Some("") => Ok(Some((0, 0))),
        Some(rest) if !rest.starts_with(char::is_alphabetic) => coordinates(rest)
            .map(Some)
            .ok_or_else(|| line.error("#P takes two whole numbers below 2^59, such as '#P -1 4'")),
        _ => Ok(None),
    }
}
