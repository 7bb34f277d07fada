//! The stop rules: whether the world has become static or cyclic, and since when.
//!
//! Both properties last for ever, so they are tested now and then, and their onset is found by
//! bisection. That makes them independent of the step and of the engine.

use super::motion::{Motion, first_repeat, is_back_after, repeats_since};
use crate::error::Result;
use crate::life::World;
use crate::observer::Observer;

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
    progress: &dyn Observer,
) -> Result<Option<Cycle>> {
    let elapsed = world.generation() - start.generation();
    let back_after = |stride, tries| -> Result<Option<u64>> {
        let motion = first_repeat(world, stride, tries, progress)?;
        Ok(motion.filter(|motion| !motion.moves()).map(|motion| motion.period))
    };
    let period = match stop {
        Stop::Never => None,
        Stop::Static => is_back_after(world, 1, progress)?.then_some(1),
        Stop::Cycle => {
            let frames = elapsed / step + 1;
            let affordable = (MAX_WORK / world.step_work().max(1)).max(frames);
            match back_after(1, affordable.min(elapsed + 1))? {
                None if affordable <= elapsed => back_after(step, frames)?
                    .map(|multiple| least_motion(world, Motion::in_place(multiple), progress))
                    .transpose()?
                    .map(|motion| motion.period),
                period => period,
            }
        }
    };
    let Some(period) = period else { return Ok(None) };
    // A world may have been static since before the clip; a cycle counts from the clip's start.
    let earliest = if period == 1 { seed } else { start };
    let onset = repeats_since(earliest, world.generation(), Motion::in_place(period), progress)?;
    Ok(Some(Cycle { onset, period }))
}

/// Reduces a `multiple` of the way in which `world` repeats to the least one.
pub fn least_motion(world: &World, multiple: Motion, progress: &dyn Observer) -> Result<Motion> {
    let (mut motion, mut unfactored, mut factor) = (multiple, multiple.period, 2);
    while unfactored > 1 {
        if factor * factor > unfactored {
            factor = unfactored;
        }
        while unfactored.is_multiple_of(factor) {
            unfactored /= factor;
            motion = first_repeat(world, motion.period / factor, 1, progress)?.unwrap_or(motion);
        }
        factor += 1;
    }
    Ok(motion)
}
