//! Finds out what a pattern does in the long run, by evolving it for a bounded time.
//!
//! Each generation is compared, cell for cell, with an anchor that is replaced at doubling
//! intervals. If the whole world comes back, it is an oscillator or a spaceship. If only escaping
//! ships keep it from doing so, it is a gun or has settled.

use super::escapees::Parts;
use super::motion::{Anchor, Motion, motion_of, onset};
use super::settling::settled_at;
use super::ship::Fleet;
use super::source::{Source, Verdict, prove};
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{Cells, Field, World};
use crate::observer::Stage;

const FIRST_INTERVAL: u64 = 32;

/// How far a search may go. Work is generations times occupied blocks.
#[derive(Clone, Copy)]
pub struct Effort {
    generations: u64,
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

pub enum Destiny<'a> {
    /// From generation `onset` on, the whole world repeats.
    Repeats {
        onset: u64,
        motion: Motion,
    },
    /// From generation `onset` on, all repeats but for the ships that are leaving. There may be
    /// nothing else. The onset may lie before the search's start.
    Settles {
        onset: u64,
        source: Source<'a>,
    },
    /// A core that keeps sending out ships.
    Fires(Source<'a>),
    Unknown {
        searched_to: u64,
    },
}

/// Looks ahead from `start`. `seed` is generation 0, and `home` is where its cells were.
pub fn search<'a>(
    seed: &World<'a>,
    start: &World<'a>,
    mut home: Rect,
    effort: Effort,
) -> Result<Destiny<'a>> {
    let end = start.generation() + effort.generations;
    start.observer().begin(Stage::Searching, start.generation()..end);
    let mut blocks = start.block_count();
    let mut work_left =
        blocks.saturating_mul(effort.generations).clamp(effort.least_work, effort.most_work);
    let mut world = start.clone();
    for interval in std::iter::successors(Some(FIRST_INTERVAL), |interval| Some(interval * 2)) {
        let anchor = Anchor::new(&world);
        let parts = Parts::of(&world, home)?;
        let window = parts.core(home).padded(2);
        let mut core = (!parts.ships.is_empty()).then(|| Cells::within(&world, window));
        for period in 1..=interval {
            if period % FIRST_INTERVAL == 0 {
                blocks = world.block_count();
            }
            if blocks > work_left || world.generation() == end {
                return Ok(Destiny::Unknown { searched_to: world.generation() });
            }
            work_left -= blocks;
            world.advance(1)?;
            if let Some(motion) = anchor.motion_to(&world) {
                return repeats(start, anchor.world.generation(), motion);
            }
            if core.take_if(|core| core.equals_within(&world, window)).is_some() {
                match prove(&world, home, window, period)? {
                    Verdict::Proven(source) => return classify(seed, start, source),
                    Verdict::Watch(area) => home = home.union(area),
                    Verdict::Unproven => {}
                }
            }
        }
    }
    unreachable!("the intervals never run out")
}

/// The whole world repeats with `motion`, by generation `latest` at the latest.
fn repeats<'a>(start: &World<'a>, latest: u64, motion: Motion) -> Result<Destiny<'a>> {
    let is_repeating =
        |world: &World| Ok(Anchor::new(world).motion_to(&world.after(motion.period)?).is_some());
    Ok(Destiny::Repeats { onset: onset(start, latest, is_repeating)?, motion })
}

fn classify<'a>(seed: &World<'a>, start: &World<'a>, source: Source<'a>) -> Result<Destiny<'a>> {
    if source.fires {
        return Ok(Destiny::Fires(source));
    }
    // Ships of one velocity that leave nothing behind are one spaceship.
    if source.core.population() == 0
        && let [fleet] = &Fleet::all_of(&source.ships)[..]
        && let Some(Motion { period, .. }) = fleet.motion()
        && let Some(motion) = motion_of(&source.world, period)?
    {
        return repeats(start, source.world.generation(), motion);
    }
    Ok(Destiny::Settles { onset: settled_at(seed, &source)?, source })
}
