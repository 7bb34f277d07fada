//! Finds out what a pattern does in the long run, by evolving it for a bounded time.
//!
//! Each generation is compared, cell for cell, with a reference that is replaced at doubling
//! intervals. If the whole world comes back, it is an oscillator or a spaceship. If only escaping
//! ships keep it from doing so, it is a gun or has settled.

use super::escaping::Parts;
use super::motion::{Motion, Reference, first_repeat, repeats_since};
use super::proof::{PeriodicCore, Verdict, prove};
use super::settling::settled_at;
use super::ship::Fleet;
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::{Observer, Stage};

/// Longer than the commonest periods, which the first reference then finds.
const FIRST_INTERVAL: u64 = 32;

/// How far a search may go. Work is generations times occupied blocks.
#[derive(Clone, Copy)]
pub struct Effort {
    generations: u64,
    /// The work that a small pattern may grow to; a large one gets more, up to `most_work`.
    least_work: u64,
    most_work: u64,
}

impl Effort {
    /// For the natural clip, which nobody wants to wait for.
    pub const BRIEF: Self =
        Self { generations: 1 << 14, least_work: 600_000, most_work: 40_000_000 };
    /// For when a loop was asked for.
    pub const THOROUGH: Self =
        Self { generations: 1 << 20, least_work: 100_000_000, most_work: 400_000_000 };
}

pub enum Outcome {
    /// From generation `onset` on, the whole world repeats.
    Repeats {
        onset: u64,
        motion: Motion,
    },
    /// From generation `onset` on, all repeats but for the ships that are leaving. There may be
    /// nothing else. The onset may lie before the search's start.
    Settles {
        onset: u64,
        core: PeriodicCore,
    },
    /// A core that keeps sending out ships.
    Fires(PeriodicCore),
    Unknown {
        searched_to: u64,
    },
}

/// Looks ahead from `start`. `seed` is generation 0, and `home` is where its cells were.
pub fn search(
    seed: &World,
    start: &World,
    mut home: Rect,
    effort: Effort,
    progress: &dyn Observer,
) -> Result<Outcome> {
    let end = start.generation() + effort.generations;
    progress.begin(Stage::Searching, start.generation()..end);
    let mut blocks = start.block_count();
    let mut work_left =
        blocks.saturating_mul(effort.generations).clamp(effort.least_work, effort.most_work);
    let mut world = start.clone();
    for interval in std::iter::successors(Some(FIRST_INTERVAL), |interval| Some(interval * 2)) {
        let reference = Reference::new(&world);
        let parts = Parts::of(&world, home)?;
        let window = parts.core(home).padded(2);
        let mut watched = (!parts.ships.is_empty()).then(|| Cells::within(&world, window));
        for period in 1..=interval {
            if period % FIRST_INTERVAL == 0 {
                blocks = world.block_count();
            }
            if blocks > work_left || world.generation() == end {
                return Ok(Outcome::Unknown { searched_to: world.generation() });
            }
            work_left -= blocks;
            world.advance(1, progress)?;
            if let Some(motion) = reference.motion_to(&world) {
                let onset = repeats_since(start, reference.world.generation(), motion, progress)?;
                return Ok(Outcome::Repeats { onset, motion });
            }
            if watched.take_if(|cells| cells.equals_within(&world, window)).is_some() {
                match prove(&world, home, window, period, progress)? {
                    Verdict::Proven(core) => return classify(seed, start, core, progress),
                    Verdict::Watch(area) => home = home.union(area),
                    Verdict::Unproven => {}
                }
            }
        }
    }
    unreachable!("the intervals never run out")
}

fn classify(
    seed: &World,
    start: &World,
    core: PeriodicCore,
    progress: &dyn Observer,
) -> Result<Outcome> {
    if core.fires {
        return Ok(Outcome::Fires(core));
    }
    // Ships of one velocity that leave nothing behind are one spaceship.
    if core.cells.population() == 0
        && let [fleet] = &Fleet::all_of(&core.ships)[..]
        && let Some(Motion { period, .. }) = fleet.motion()
        && let Some(motion) = first_repeat(&core.world, 1, period, progress)?
    {
        let onset = repeats_since(start, core.world.generation(), motion, progress)?;
        return Ok(Outcome::Repeats { onset, motion });
    }
    Ok(Outcome::Settles { onset: settled_at(seed, &core, progress)?, core })
}
