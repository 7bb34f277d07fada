//! Random soups that are the same on every platform and in every release.

use rand::rngs::{SysRng, Xoshiro256PlusPlus};
use rand::{Rng, SeedableRng, TryRng};

use super::options::SeedOptions;
use super::parsed::ParsedPattern;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{Cells, Edges, check_board_size};

pub const USUAL_DENSITY: f64 = 0.5;

pub fn generate(options: &SeedOptions) -> Result<ParsedPattern> {
    let density = options.density.unwrap_or(USUAL_DENSITY);
    if !(0.0..=1.0).contains(&density) {
        return Err(Error::usage(format!(
            "--density must be from 0 to 1, such as 0.35, not {density}"
        )));
    }
    let (width, height) =
        options.board.map_or((50, 50), |board| (board.width().into(), board.height().into()));
    check_board_size(width, height, options.max_memory)?;
    let rng_seed = match options.rng_seed {
        Some(seed) => seed,
        None => SysRng
            .try_next_u32()
            .map_err(|cause| {
                Error::input(format!("cannot draw a random seed ({cause}); give --rng-seed"))
            })?
            .into(),
    };
    // One raw number a cell, in row order: a distribution's algorithm may change between releases.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(rng_seed);
    let threshold = (density * 2f64.powi(64)) as u128;
    let mut cells = Cells::default();
    for (x, y) in (0..height).flat_map(|y| (0..width).step_by(64).map(move |x| (x, y))) {
        let draw = |word, bit| word | u64::from(u128::from(rng.next_u64()) < threshold) << bit;
        cells.set_word(x, y, (0..(width - x).min(64)).fold(0, draw));
    }
    Ok(ParsedPattern {
        rng_seed: Some(rng_seed),
        ..ParsedPattern::of_cells(cells, Rect::new(0, 0, width, height), Edges::Dead)
    })
}
