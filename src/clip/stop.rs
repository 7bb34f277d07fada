//! The stop rules: whether the world has become static or cyclic, and since when.
//!
//! Both properties last for ever, so they are tested now and then, and their onset is found by
//! bisection. That makes them independent of the step and of the engine.

use super::motion::{Anchor, is_back_after, onset};
use crate::error::Result;
use crate::life::{Field, World};

/// Generations times occupied blocks that one test may spend on generations between frames.
const MAX_WORK: u64 = 1 << 26;

/// When a clip ends before its last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Stop {
    /// At the first generation that equals the next
    Static,
    /// Also just before the first state that was seen before
    Cycle,
    /// Only at the last generation
    Never,
}

pub struct Cycle {
    pub onset: u64,
    pub period: u64,
}

/// The cycle that `world` is in, if `stop` cares and it could have closed since `start`. `seed` is
/// generation 0.
pub fn find_cycle(
    stop: Stop,
    seed: &World,
    start: &World,
    world: &World,
    step: u64,
) -> Result<Option<Cycle>> {
    let elapsed = world.generation() - start.generation();
    let period = match stop {
        Stop::Never => None,
        Stop::Static => recurrence(world, 1, 1)?,
        Stop::Cycle => {
            let frames = elapsed / step + 1;
            let affordable = (MAX_WORK / world.block_count().max(1)).max(frames);
            match recurrence(world, 1, affordable.min(elapsed + 1))? {
                None if affordable <= elapsed => recurrence(world, step, frames)?
                    .map(|laps| least_period(world, laps))
                    .transpose()?,
                period => period,
            }
        }
    };
    let Some(period) = period else { return Ok(None) };
    // A world may have been static since before the clip; a cycle counts from the clip's start.
    let earliest = if period == 1 { seed } else { start };
    let onset = onset(earliest, world.generation(), |world| is_back_after(world, period))?;
    Ok(Some(Cycle { onset, period }))
}

/// The first of `tries` multiples of `stride` after which `world` is back.
fn recurrence(world: &World, stride: u64, tries: u64) -> Result<Option<u64>> {
    let (anchor, mut later) = (Anchor::new(world), world.clone());
    for strides in 1..=tries {
        later.advance(stride)?;
        if anchor.is_back(&later) {
            return Ok(Some(strides * stride));
        }
    }
    Ok(None)
}

/// Reduces a multiple of the period to the period.
fn least_period(world: &World, multiple: u64) -> Result<u64> {
    let (mut period, mut unfactored, mut factor) = (multiple, multiple, 2);
    while unfactored > 1 {
        if factor * factor > unfactored {
            factor = unfactored;
        }
        while unfactored.is_multiple_of(factor) {
            unfactored /= factor;
            if is_back_after(world, period / factor)? {
                period /= factor;
            }
        }
        factor += 1;
    }
    Ok(period)
}
