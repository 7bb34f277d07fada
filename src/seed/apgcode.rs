//! Catagolue's apgcodes, such as `xq4_153`.
//!
//! The cells are cut into strips of five rows, with `z` between strips. Each of `0` to `v` is one
//! column of a strip, with the top cell in its lowest bit. `w`, `x` and `y` skip empty columns.

use super::parsed::{Format, ParsedPattern};
use super::text::excerpt;
use crate::error::{Error, Result};
use crate::life::{CellSet, Cells, Edges};

const STRIP_ROWS: i64 = 5;

pub fn is_one(text: &str) -> bool {
    let has_prefix = ["xs", "xp", "xq", "yl"].iter().any(|kind| {
        text.strip_prefix(kind).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    has_prefix && text.contains('_') && text.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
}

pub fn read(code: &str) -> Result<ParsedPattern> {
    let refuse = |why: &str| Error::input(format!("the apgcode {} {why}", excerpt(code)));
    let (prefix, columns) = code.split_once('_').unwrap_or_default();
    if prefix.starts_with("yl") {
        return Err(refuse("names a growing pattern but holds no cells; download its RLE"));
    }
    let malformed = || refuse("is malformed; copy it again");
    let (mut cells, mut x, mut y) = (Cells::default(), 0, 0);
    let mut symbols = columns.chars();
    while let Some(symbol) = symbols.next() {
        match symbol.to_ascii_lowercase() {
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                x += 4 + i64::from(
                    symbols.next().and_then(|more| more.to_digit(36)).ok_or_else(malformed)?,
                )
            }
            'z' => (x, y) = (0, y + STRIP_ROWS),
            column => {
                let column = u64::from(column.to_digit(32).ok_or_else(malformed)?);
                (0..STRIP_ROWS).for_each(|row| cells.set_word(x, y + row, column >> row & 1));
                x += 1;
            }
        }
    }
    let body = cells.bounds().ok_or_else(malformed)?;
    // A still life's code starts with its population.
    if prefix.strip_prefix("xs").is_some_and(|count| count.parse() != Ok(cells.population())) {
        return Err(refuse(&format!(
            "spells {} cells, not the number that it starts with; copy it again",
            cells.population()
        )));
    }
    Ok(ParsedPattern {
        format: Format::Named("apgcode"),
        ..ParsedPattern::of_cells(cells, body, Edges::Infinite)
    })
}
