//! The steady speed of a camera that follows a spaceship, or a pattern's front.

use super::course::Course;
use super::escapees::Parts;
use super::finding::Ending;
use super::motion::{Motion, motion_of};
use super::time::{Camera, Time};
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{Cells, Field, World};

/// The front is measured this long after the seed, and again after twice as long.
const INTERVAL: u64 = 960;
const LONGEST_SHIP_PERIOD: u64 = 256;
const LEAST_REACH: i64 = 70;
const FRONT_DEPTH: i64 = 4;
/// How far a front may be from its steady course.
const WOBBLE: i64 = 4;
const MAX_PERIOD: u64 = 120;

/// The camera's motion and, when it follows a front, how far around that front the view may reach.
pub fn camera_motion(
    seed: &World,
    start: &World,
    course: &Course,
    time: &Time,
    home: Rect,
) -> Result<(Motion, Option<Rect>)> {
    if time.camera != Some(Camera::Follow) || course.motion.moves() {
        return Ok((course.motion, None));
    }
    let own = if course.ending == Ending::Loop {
        Some(Motion::STILL)
    } else {
        motion_of(start, LONGEST_SHIP_PERIOD)?
    };
    let motion = own.map_or_else(|| front_motion(seed, home), Ok)?;
    if !motion.moves() {
        start.observer().warn("--camera follow has no effect: nothing moves steadily");
        return Ok((Motion::STILL, None));
    }
    let reach = motion.carry(home, course.first).padded(home.longer_side().max(LEAST_REACH));
    Ok((motion, own.is_none().then_some(reach)))
}

/// The simplest speed that fits the front that gets furthest. `home` is the box of `seed`.
fn front_motion(seed: &World, home: Rect) -> Result<Motion> {
    let early = seed.after(INTERVAL)?;
    let late = early.after(INTERVAL)?;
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
    let sideways = WOBBLE + home.longer_side().min(40) / 2;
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
