//! Life 1.06: the coordinates of one live cell a line.

use super::sketch::{Sketch, check_memory};
use super::text::{self, coordinates, excerpt};
use crate::error::Result;
use crate::life::{Cells, Edges, Field};

pub fn read(text: &str, max_memory: u64) -> Result<Sketch> {
    let (mut cells, mut rule) = (Cells::default(), None);
    for line in text::lines(text) {
        let entry = line.trimmed();
        if entry.is_empty() || entry.starts_with('#') {
            rule = rule.or(line.rule());
            continue;
        }
        let (x, y) = coordinates(entry).ok_or_else(|| {
            line.error(format!(
                "{} is not a Life 1.06 cell: two whole numbers below 2^59, such as '-1 4'",
                excerpt(entry)
            ))
        })?;
        cells.set_word(x, y, 1);
        check_memory(cells.bytes(), max_memory).map_err(|error| line.locate(error))?;
    }
    let body = cells.bounds().unwrap_or_default();
    Ok(Sketch {
        rule,
        position: Some((body.x, body.y)),
        ..Sketch::of_cells(cells, body, Edges::Infinite)
    })
}
