//! The steady speed of a camera that follows a spaceship, or a pattern's front.

use super::escaping::Parts;
use super::motion::{Motion, first_repeat};
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// The front is measured this long after the seed, and again after twice as long. It is a multiple
/// of the periods of the usual puffers, so that both see the same phase.
const INTERVAL: u64 = 960;
/// Few known ships have a longer period, and those are followed as fronts.
const LONGEST_SHIP_PERIOD: u64 = 256;
/// The view shows at least so many cells behind a front: enough to see its debris settle.
const LEAST_REACH: i64 = 70;
/// The front is where the foremost so many rows or columns are.
const FRONT_DEPTH: i64 = 4;
/// How far a front may be from its steady course.
const WOBBLE: i64 = 4;
/// The flanks of a front are at most this far apart, however large the seed is.
const MOST_FRONT_WIDTH: i64 = 40;
/// Speeds are tried as cells in up to so many generations, which covers all common ones.
const MAX_PERIOD: u64 = 120;

/// How the camera moves.
#[derive(Clone, Copy)]
pub struct Following {
    pub motion: Motion,
    /// When it follows a front: how far around it the view may reach, as of generation 0.
    pub reach: Option<Rect>,
}

impl Following {
    pub const NOTHING: Self = Self { motion: Motion::STILL, reach: None };

    /// Follows `start` if it is a ship, and else the front of `seed`, whose box is `home`.
    pub fn of(seed: &World, start: &World, home: Rect, progress: &dyn Observer) -> Result<Self> {
        if let Some(motion) = first_repeat(start, 1, LONGEST_SHIP_PERIOD, progress)? {
            return Ok(Self { motion, reach: None });
        }
        let motion = front_motion(seed, home, progress)?;
        let motion =
            if seed.is_alike_after_shift(motion.dx, motion.dy) { motion } else { Motion::STILL };
        Ok(Self {
            motion,
            reach: motion.moves().then(|| home.padded(home.longer_side().max(LEAST_REACH))),
        })
    }
}

/// The simplest speed that fits the front that gets furthest. `home` is the box of `seed`.
fn front_motion(seed: &World, home: Rect, progress: &dyn Observer) -> Result<Motion> {
    let early = seed.after(INTERVAL, progress)?;
    let late = early.after(INTERVAL, progress)?;
    let body = |world: &World| -> Result<Rect> {
        // Where only ships have left home, they are what there is to follow.
        Ok(Parts::of(world, home)?.strays.or(world.bounds()).unwrap_or(home))
    };
    let (before, after) = (body(&early)?, body(&late)?);
    let gains = [
        after.right() - before.right(),
        after.bottom() - before.bottom(),
        before.x - after.x,
        before.y - after.y,
    ];
    let side = (0..4).rev().max_by_key(|&side| gains[side]).unwrap_or(0);
    let front = |world: &World, body: Rect| {
        let strip = match side {
            0 => Rect { x: body.right() - FRONT_DEPTH, width: FRONT_DEPTH, ..body },
            1 => Rect { y: body.bottom() - FRONT_DEPTH, height: FRONT_DEPTH, ..body },
            2 => Rect { width: FRONT_DEPTH, ..body },
            _ => Rect { height: FRONT_DEPTH, ..body },
        };
        Cells::within(world, strip).bounds().unwrap_or(strip).resized(0, 0)
    };
    let (from, to) = (front(&early, before), front(&late, after));
    // Sideways, the foremost cell may belong to either flank.
    let sideways = WOBBLE + home.longer_side().min(MOST_FRONT_WIDTH) / 2;
    let (slack_x, slack_y) = if side % 2 == 0 { (WOBBLE, sideways) } else { (sideways, WOBBLE) };
    let fitting = |period: u64| {
        let laps = INTERVAL as f64 / period as f64;
        let fit = |way: i64, slack: i64| {
            let cells = (way as f64 / laps).round();
            ((cells * laps - way as f64).abs() <= slack as f64).then_some(cells as i64)
        };
        Some(Motion { period, dx: fit(to.x - from.x, slack_x)?, dy: fit(to.y - from.y, slack_y)? })
    };
    Ok((1..=MAX_PERIOD).find_map(fitting).unwrap_or(Motion {
        period: INTERVAL,
        dx: to.x - from.x,
        dy: to.y - from.y,
    }))
}
