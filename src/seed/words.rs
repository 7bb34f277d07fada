//! A seed that spells words.

use super::options::SeedOptions;
use super::parsed::ParsedPattern;
use crate::error::{Error, Result};
use crate::life::{CellSet, Cells, Edges};
use crate::text::Typesetter;

pub const PREFIX: &str = "text:";
/// In cells. Strokes are then two cells thick, which is the least that keeps letters whole.
const TEXT_SIZE: f32 = 24.0;
/// Longer lines wrap, at about 22 letters, so that they stay large on a slide.
const LINE_WIDTH: usize = 300;
/// The coverage from which a cell is alive. It is a little under half, for thin strokes.
const LEAST_COVERAGE: u8 = 100;
const MAX_CHARACTERS: usize = 2000;

pub fn spell(words: &str, options: &SeedOptions) -> Result<ParsedPattern> {
    if words.chars().count() > MAX_CHARACTERS {
        return Err(Error::limit("the text is past the limit of 2,000 characters; shorten it"));
    }
    let mut typesetter = Typesetter::new(options.font.as_deref());
    let paragraph = typesetter.wrapped(words.trim(), TEXT_SIZE, LINE_WIDTH)?;
    let mask = typesetter.rasterize(&paragraph)?;
    let inked = mask.enumerate_pixels().filter(|(.., coverage)| coverage[0] >= LEAST_COVERAGE);
    let cells: Cells = inked.map(|(x, y, _)| (i64::from(x), i64::from(y))).collect();
    let body = cells
        .bounds()
        .ok_or_else(|| Error::usage("text: needs some words, as in 'text:Game of Life'"))?;
    Ok(ParsedPattern::of_cells(cells, body, Edges::Infinite))
}

/// A name for a file, with nothing in it that a system could take for more.
pub fn name_of(words: &str) -> String {
    let words: Vec<_> =
        words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "text".into() } else { words.join("-") }
}
