//! Finds out what a pattern does in the long run, by evolving it for a bounded time.
//!
//! Each generation is compared, cell for cell, with an anchor that is replaced at doubling
//! intervals. If the whole world comes back, it is an oscillator or a spaceship. If only escaping
//! ships keep it from doing so, it is a gun or has settled.

use super::escapees::{Parts, Ship};
use super::motion::{Anchor, Motion, is_back_after, onset};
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

/// A periodic core, and the ships that are leaving it as of `world`.
#[derive(Clone)]
pub struct Source<'a> {
    pub world: World<'a>,
    pub period: u64,
    pub ships: Vec<Ship>,
}

pub enum Destiny<'a> {
    /// From generation `onset` on, the whole world repeats.
    Repeats {
        onset: u64,
        motion: Motion,
    },
    /// From generation `onset` on, all repeats but for the ships that are leaving. There may be
    /// nothing else.
    Settles {
        onset: u64,
        source: Source<'a>,
        leaves_ash: bool,
    },
    /// A core that keeps sending out ships.
    Fires(Source<'a>),
    Unknown {
        searched_to: u64,
    },
}

/// `home` is where the seed was.
pub fn search<'a>(start: &World<'a>, home: Rect, effort: Effort) -> Result<Destiny<'a>> {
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
                let repeats = |world: &World| {
                    Ok(Anchor::new(world).motion_to(&world.after(motion.period)?).is_some())
                };
                return Ok(Destiny::Repeats {
                    onset: onset(start, anchor.world.generation(), repeats)?,
                    motion,
                });
            }
            if let Some(core) = core.take_if(|core| core.equals_within(&world, window))
                && let Some(source) = confirm(&world, &core, home, window, period)?
            {
                return classify(start, source, core);
            }
        }
    }
    unreachable!("the intervals never run out")
}

/// Checks that `core` repeats once more, and that all outside its `window` still escapes.
fn confirm<'a>(
    world: &World<'a>,
    core: &Cells,
    home: Rect,
    window: Rect,
    period: u64,
) -> Result<Option<Source<'a>>> {
    let world = world.after(period)?;
    let parts = Parts::of(&world, home)?;
    let holds = core.equals_within(&world, window) && window.contains(parts.core(home));
    Ok(holds.then_some(Source { world, period, ships: parts.ships }))
}

fn classify<'a>(start: &World<'a>, source: Source<'a>, core: Cells) -> Result<Destiny<'a>> {
    let (now, leaves_ash) = (source.world.generation(), core.block_count() > 0);
    let ash = source.world.with_cells(core);
    if !is_back_after(&ash, source.period)? {
        return Ok(Destiny::Fires(source));
    }
    // The world has settled once it is just what its final parts would have been on their own.
    let ships = source
        .ships
        .iter()
        .map(|ship| (ash.with_cells(ship.cells.iter().copied().collect()), ship.motion));
    let parts: Vec<_> = ships.chain([(ash.clone(), Motion::in_place(source.period))]).collect();
    let onset = onset(start, now, |world| {
        let (mut expected, ago) = (Cells::default(), now - world.generation());
        for (part, motion) in &parts {
            let laps = ago.div_ceil(motion.period);
            let phase = Cells::of(&part.after(laps * motion.period - ago)?);
            expected.merge(&phase.shifted(-motion.dx * laps as i64, -motion.dy * laps as i64));
        }
        Ok(expected.population() == world.population() && expected.accounts_for(world, 0, 0))
    })?;
    Ok(Destiny::Settles { onset, source, leaves_ash })
}
