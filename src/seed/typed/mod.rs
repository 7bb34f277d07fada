//! Boards as people type, print and paste them: plaintext, Life 1.05, tables and matrices.
//!
//! A board is rows of two symbols, all with one kind of separator. Any other line is a title or a
//! comment, if it could not be a row. What could be read in two ways is refused.

mod lists;
mod row;
mod shape;
mod symbols;

use row::{Row, Separator, WORD};

use super::options::SeedOptions;
use super::parsed::{Format, ParsedPattern, check_memory};
use super::text::{coordinates, excerpt};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{Cells, Edges};

/// `None` if no line could be a row.
pub fn read(text: &str, options: &SeedOptions) -> Result<Option<ParsedPattern>> {
    let mut lines = lists::rows(text, options.max_memory)?;
    let pair = |row: &Row| (row.width == 2).then(|| coordinates(row.line.text))?;
    let header = (0..).zip(&lines).find_map(|(at, row)| Some((at, pair(row)?)));
    let header = header.filter(|&(_, (a, b))| a.max(b) > 1);
    let header = header.map(|(at, size)| (lines.remove(at).line, size));
    let symbols = symbols::symbols_of(&lines);
    let (mut rows, others) = symbols::sort_lines(lines, &symbols);
    let Some(last) = rows.iter().rfind(|row| row.width > 1).or(rows.last()) else {
        return Ok(None);
    };

    let (separator, is_aligned) = (last.by, rows.iter().all(|row| row.indent() == last.indent()));
    let is_full = is_aligned && shape::ragged_row(&rows).is_none();
    let are_full_of = |usual: &str| is_full && symbols.iter().all(|&c| usual.contains(c));
    let (is_table, is_binary) = (separator == Separator::Delimiter, symbols == ['0', '1']);
    let is_matrix = is_table || is_binary || separator == Separator::List || are_full_of("01");
    let spaces_are_dead = symbols.len() == 1 && !is_matrix && !are_full_of(".");
    if spaces_are_dead {
        shape::restore_spaces(&mut rows)?;
    }
    for row in &rows {
        check_cells(
            row,
            &symbols,
            spaces_are_dead || is_table && (symbols.len() == 1 || is_binary),
        )?;
        if row.by != separator && row.width > 1 && !spaces_are_dead {
            return Err(row.line.error("this row has other spaces or separators than the last"));
        }
    }
    let alive = symbols::alive(&symbols, &rows, options.alive, !spaces_are_dead)?;
    let dead = symbols.iter().copied().find(|&symbol| symbol != alive);
    let blank_is_dead = shape::check(&rows, &others, dead, is_matrix)?;

    let (mut cells, mut body) = (Cells::default(), None);
    for (row, (x, y)) in rows.iter().zip(shape::positions(&rows, &others, blank_is_dead)?) {
        let length = cells.set_row(x, y, row.cells.chars().map(|cell| cell == alive));
        check_memory(cells.bytes(), options.max_memory).map_err(|error| row.line.locate(error))?;
        // A table that writes its dead cells has empty entries only as padding.
        let padding = |rest: &str| dead.map_or(0, |_| (row.cells.len() - rest.len()) as i64);
        let columns =
            x + padding(row.cells.trim_start())..x + length - padding(row.cells.trim_end());
        include(&mut body, (!columns.is_empty()).then(|| Rect::spanning(columns, y..y + 1)));
    }
    let body @ Rect { width, height, .. } = body.unwrap_or_default();
    let first_line = rows[0].line.number;
    let is_size = |size| [(width, height), (height, width)].contains(&size);
    if let Some((line, _)) = header.filter(|&(at, size)| !is_size(size) || at.number > first_line) {
        let way_out = "correct it, or start a list of coordinates with the line 'x,y'";
        let why = format!("is not a row, nor the size of the {width}x{height} board; {way_out}");
        return Err(line.error(format!("{} {why}", excerpt(line.trimmed()))));
    }
    let edges = if is_matrix { Edges::Dead } else { Edges::Infinite };
    let has_blocks = others.iter().any(|row| row.line.text.starts_with("#P"));
    Ok(Some(ParsedPattern {
        rule: others.iter().find_map(|row| row.line.rule()),
        position: has_blocks.then_some((body.x, body.y)),
        format: Format::Typed { alive },
        ..ParsedPattern::of_cells(cells, body, edges)
    }))
}

fn check_cells(row: &Row, symbols: &[char], may_be_empty: bool) -> Result<()> {
    if row.is_drawn_in(symbols) && (may_be_empty || !row.cells.contains(' ')) {
        return Ok(());
    }
    let is_right = |cell| symbols.contains(&cell) || may_be_empty && cell == ' ';
    let wrong = row.cells.chars().zip(1..).filter(|&(cell, _)| !is_right(cell));
    let Some((cell, x)) = wrong.min_by_key(|&(c, _)| ".01".contains(c)) else { return Ok(()) };
    let entry = excerpt(&row.word.filter(|_| cell == WORD).map_or(cell.into(), String::from));
    Err(row.line.error(format!(
        "{entry} in column {x} is not one of {symbols:?}; a board has two symbols, evenly spaced \
         and without labels or totals"
    )))
}
