//! Recognizes patterns of OTCA metapixels, in which nothing seems to happen between meta-generations.

use crate::error::Result;
use crate::life::{CellSet, World};
use crate::observer::Observer;
use crate::rules::Rule;

/// The generations in which a metapixel takes one step of its own.
pub const META_GENERATION: u64 = 35_328;
/// Metapixels lie this far apart, and overlap by a few cells.
const PITCH: i64 = 2048;
const OVERLAP: i64 = 10;
/// One metapixel has more cells than this, even when it is off.
const LEAST_POPULATION: u128 = 20_000;
/// Its machinery has this period, so its population is much the same afterwards. A soup's is not.
const CLOCK_PERIOD: u64 = 46;
const MOST_POPULATION_CHANGE: f64 = 0.25;
/// Even a metapixel that is on is nearly empty.
const CELLS_PER_LIVE_CELL: u128 = 30;

pub fn is_made_of_metapixels(seed: &World, progress: &dyn Observer) -> Result<bool> {
    let (Some(bounds), population) = (seed.bounds(), seed.population()) else { return Ok(false) };
    let is_tiled = |side: i64| side >= PITCH && side % PITCH <= OVERLAP;
    let most = bounds.width as u128 * bounds.height as u128 / CELLS_PER_LIVE_CELL;
    if seed.rule() != Rule::LIFE
        || !(is_tiled(bounds.width) && is_tiled(bounds.height))
        || !(LEAST_POPULATION..most).contains(&population)
    {
        return Ok(false);
    }
    let change = seed.after(CLOCK_PERIOD, progress)?.population().abs_diff(population);
    Ok(change as f64 <= MOST_POPULATION_CHANGE * population as f64)
}
