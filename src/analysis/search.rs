//! Finds out what a pattern does in the long run, by evolving it for a bounded time.
//!
//! Each generation is compared, cell for cell, with a reference that is replaced at doubling
//! intervals. If the whole world comes back, it is an oscillator or a spaceship. If only escaping
//! ships keep it from doing so, it is a gun or has settled.

use super::escaping::Parts;
use super::growth::{Extent, Growth};
use super::motion::{Motion, Reference, first_repeat, repeats_since};
use super::proof::{PeriodicCore, Verdict, prove};
use super::settling::settled_at;
use super::ship::Fleet;
use super::stop::least_motion;
use super::time::MAX_GENERATION;
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::{Observer, Stage};

/// Longer than the commonest periods, which the first reference then finds.
const FIRST_INTERVAL: u64 = 32;

/// What a generation costs the search besides its blocks, in blocks.
const WORK_PER_GENERATION: u64 = 16;
/// A world of more blocks than this does not fit the cache, which makes each block so many times as dear.
const MOST_CACHED_BLOCKS: u64 = 1024;
const UNCACHED_COST: u64 = 8;
/// No more multiples of a step than this are compared, since no loop would have more frames.
const MOST_MULTIPLES: u64 = 4096;

/// How far a search may go. Work is in steps of one block.
#[derive(Clone, Copy)]
pub struct Effort {
    generations: u64,
    work: u64,
    /// From this many generations on, a pattern that grows steadily is taken to do so for ever.
    growth_generations: u64,
}

impl Effort {
    /// For the natural clip, which nobody wants to wait for. It is enough for the longest-lived
    /// methuselahs of a few cells.
    pub const BRIEF: Self =
        Self { generations: 1 << 17, work: 20_000_000, growth_generations: 900 };
    /// For when a loop was asked for.
    pub const THOROUGH: Self =
        Self { generations: 1 << 20, work: 400_000_000, growth_generations: 4000 };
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
        growth: Growth,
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
    let (mut step_work, mut work_left) = (work_per_generation(start), effort.work);
    let (mut world, mut growth) = (start.clone(), Growth::default());
    for interval in std::iter::successors(Some(FIRST_INTERVAL), |interval| Some(interval * 2)) {
        let reference = Reference::new(&world);
        let parts = Parts::of(&world, home)?;
        let (generation, area) = (world.generation(), parts.core(home));
        growth.add(Extent { generation, area });
        let is_growing = generation - start.generation() >= effort.growth_generations
            && growth.steady_speed().is_some();
        // A search that cannot finish its first interval would find nothing, at a great cost.
        if is_growing
            || step_work.max(world.step_work()).saturating_mul(FIRST_INTERVAL) > effort.work
        {
            return Ok(Outcome::Unknown { searched_to: generation, growth });
        }
        let window = area.padded(2);
        let mut watched = (!parts.ships.is_empty()).then(|| Cells::within(&world, window));
        for period in 1..=interval {
            if period % FIRST_INTERVAL == 0 {
                step_work = work_per_generation(&world);
            }
            if step_work > work_left || world.generation() == end {
                return Ok(Outcome::Unknown { searched_to: world.generation(), growth });
            }
            let work_before = world.work();
            world.advance(1, progress)?;
            // Under a costly rule, what sleeps and what does not makes more of a difference than size.
            let stepping = if world.is_costly() { world.work() - work_before } else { 0 };
            work_left = work_left.saturating_sub(step_work + stepping);
            if let Some(motion) = reference.motion_to(&world) {
                let onset = repeats_since(start, reference.world.generation(), motion, progress)?;
                return Ok(Outcome::Repeats { onset, motion });
            }
            if watched.take_if(|cells| cells.equals_within(&world, window)).is_some() {
                match prove(&world, home, window, period, progress)? {
                    Verdict::Proven(core) => return classify(seed, start, *core, progress),
                    Verdict::Watch(area) => home = home.union(area),
                    Verdict::Unproven => {}
                }
            }
        }
    }
    unreachable!("the intervals never run out")
}

fn work_per_generation(world: &World) -> u64 {
    let blocks = world.block_count();
    let uncached = blocks.saturating_sub(MOST_CACHED_BLOCKS).saturating_mul(UNCACHED_COST - 1);
    blocks.saturating_add(uncached).saturating_add(WORK_PER_GENERATION)
}

/// Compares only every `step`th generation, which HashLife reaches in a few leaps. Returns a
/// generation from which the whole world repeats, and how.
pub fn search_by_steps(
    start: &World,
    step: u64,
    effort: Effort,
    progress: &dyn Observer,
) -> Result<Option<(u64, Motion)>> {
    let multiples = MOST_MULTIPLES.min((MAX_GENERATION - start.generation()) / step);
    progress.begin(Stage::Searching, start.generation()..start.generation() + multiples * step);
    let (first, mut world) = (Reference::new(start), start.clone());
    let mut recent = Reference::new(start);
    for multiple in 1..=multiples {
        world.advance(step, progress)?;
        // The first reference finds a loop with no lead-in as soon as it closes.
        for reference in [&first, &recent] {
            if let Some(motion) = reference.motion_to(&world) {
                let motion = least_motion(&reference.world, motion, progress)?;
                return Ok(Some((reference.world.generation(), motion)));
            }
        }
        if world.work() - start.work() > effort.work {
            break;
        } else if multiple.is_power_of_two() {
            recent = Reference::new(&world);
        }
    }
    Ok(None)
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
