//! Where each row goes. Spaces, lengths and gaps that could mean more than one board are refused.

use super::lists::SEVERAL_BOARDS;
use super::row::{Row, Separator};
use crate::error::Result;
use crate::seed::text::coordinates;

/// Gives the rows of a board with one symbol the spaces that stand for its dead cells.
pub fn restore_spaces(rows: &mut [Row]) -> Result<()> {
    let (indent, mut pitch) = (rows.iter().map(Row::indent).min().unwrap_or(0), 0);
    for row in rows.iter_mut() {
        let cells = row.line.text.trim_end().chars().skip(indent).collect();
        *row = Row::new(row.line, cells, Separator::None);
        let live = row.cells.chars().enumerate().filter(|&(_, cell)| cell != ' ');
        pitch = live.fold(pitch, |pitch, (x, _)| num_integer::gcd(pitch, x));
    }
    let why = "the spaces could be dead cells or only separators; write dead cells as '.'";
    if pitch > 1 { Err(rows[0].line.error(why)) } else { Ok(()) }
}

/// The first row that is not as long as the one above. Empty entries at its end do not count.
pub fn ragged_row<'r, 't>(rows: &'r [Row<'t>]) -> Option<&'r Row<'t>> {
    let filled = |row: &Row| row.cells.trim_end().chars().count();
    let is_even = |a: &Row, b: &Row| match (a.width, b.width) {
        (1, 1) => a.indent() == b.indent(),
        (one, other) => one == other || filled(a) == filled(b) || filled(a) * filled(b) == 0,
    };
    rows.windows(2).find(|pair| !is_even(&pair[0], &pair[1])).map(|pair| &pair[1])
}

/// Returns whether a blank line is a dead row. `dead` is the dead symbol, if one is written.
pub fn check(rows: &[Row], others: &[Row], dead: Option<char>, is_matrix: bool) -> Result<bool> {
    let has_line = |start: &str| others.iter().any(|row| row.line.starts_with(start));
    let is_aligned = |row: &Row| row.by == Separator::None && row.indent() == rows[0].indent();
    // Plaintext may leave out the dead cells at the end of a row, and so a whole row. Under a `#`
    // comment, a short row of `#` may be a comment too.
    let has_hashes = has_line("#") && rows.iter().any(|row| row.cells.contains('#'));
    let is_plaintext = dead == Some('.') && rows.iter().all(is_aligned) && !has_hashes;
    let ragged = ragged_row(rows);
    if let Some(row) = ragged.filter(|_| dead.is_some() && !is_plaintext) {
        let why = "unlike the one above; make all rows the same length";
        return Err(row.line.error(format!("this row has {} cells, {why}", row.width)));
    } else if may_be_doubled(rows) {
        return Err(rows[0].line.error("a cell may be one character or two; write one, as 'O'"));
    } else if (is_plaintext || dead.is_none() && !is_matrix)
        && ["!", "#Life", "#P"].into_iter().any(has_line)
    {
        return Ok(true);
    }

    let is_trimmed = ragged.is_some() || !rows.iter().any(|row| row.cells.ends_with('.'));
    let blank_is_dead = !is_matrix && (dead.is_none() || is_plaintext && is_trimmed);
    let groups: Vec<_> = rows.chunk_by(|a, b| b.line.number <= a.line.number + 1).collect();
    let Some(second) = groups.get(1).map(|group| group[0].line) else { return Ok(false) };
    // Sheets often have a stray blank line, and seldom hold boards of two rows.
    let least = if rows[0].by == Separator::Delimiter { 3 } else { 2 };
    let is_board =
        |rows: &&[Row]| rows.len() >= least && (!is_matrix || rows.len() == groups[0].len());
    let is_clear = match (blank_is_dead, groups.len() == rows.len()) {
        (false, _) if groups.iter().all(is_board) => return Err(second.error(SEVERAL_BOARDS)),
        (false, is_double_spaced) => ragged.is_none() && (is_matrix || is_double_spaced),
        (true, is_double_spaced) => !is_double_spaced || rows.len() < 3,
    };
    let span = rows[0].line.number..rows[rows.len() - 1].line.number;
    let blank = others.iter().find(|row| span.contains(&row.line.number) && row.cells.is_empty());
    let why = "a blank line could be a dead row or nothing; remove the blank lines";
    blank.filter(|_| !is_clear).map_or(Ok(blank_is_dead), |blank| Err(blank.line.error(why)))
}

/// Terminals print two characters a cell, to make it square. True pairs also pair up in height.
fn may_be_doubled(rows: &[Row]) -> bool {
    let is_doubled = |cells: &str| cells.chars().step_by(2).eq(cells.chars().skip(1).step_by(2));
    let is_lone = |equal: &[Row]| equal.len() == 1 && equal[0].cells.contains(['#', '█']);
    rows.iter().all(|row| row.by == Separator::None && is_doubled(&row.cells))
        && rows.chunk_by(|a, b| a.cells == b.cells).any(is_lone)
}

/// The position of each row's first cell. `others` are the lines that are no rows.
pub fn positions(rows: &[Row], others: &[Row], blank_is_dead: bool) -> Result<Vec<(i64, i64)>> {
    let (mut positions, mut others) = (Vec::new(), others.iter().peekable());
    let (mut next, mut is_inside) = ((0, 0), false);
    for row in rows {
        while let Some(other) = others.next_if(|other| other.line.number < row.line.number) {
            let block = other.line.trimmed().strip_prefix("#P");
            if let Some(corner) = block.filter(|rest| !rest.starts_with(char::is_alphabetic)) {
                let corner = if corner.is_empty() { Some((0, 0)) } else { coordinates(corner) };
                next = corner.ok_or_else(|| other.line.error("#P takes two whole numbers"))?;
                is_inside = false;
            } else if is_inside && !other.may_be_decoration() {
                return Err(other.line.error(format!("this is no row, so {SEVERAL_BOARDS}")));
            }
            next.1 += i64::from(is_inside && blank_is_dead && other.cells.is_empty());
        }
        positions.push(next);
        (next.1, is_inside) = (next.1 + 1, true);
    }
    Ok(positions)
}
