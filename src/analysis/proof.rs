//! Proves that a pattern's core repeats for ever, and that no ship will ever disturb it or another.
//!
//! The core is run alone for one period. It has to come back, perhaps with new ships, which it will
//! then send out in every period. The rest follows from straight lines: each ship has to miss the
//! core, every other ship, and every ship that is yet to be sent.

use super::escaping::Parts;
use super::motion::Reference;
use super::ship::{Fleet, Ship, passage, shifts_that_touch};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// Ships that fly side by side are run together, unless their common period is longer than this.
const MAX_FLEET_PERIOD: u64 = 10_000;
/// A ship that stays level with a stream for more laps than this is taken to hit it.
const MAX_LAPS_TO_CHECK: f64 = 10_000.0;

/// A periodic core, and the ships that are leaving it as of `world`.
#[derive(Clone)]
pub struct PeriodicCore {
    pub world: World,
    /// Without the ships.
    pub cells: Cells,
    pub period: u64,
    pub ships: Vec<Ship>,
    /// Whether the core sends out more ships in each period.
    pub fires: bool,
}

pub enum Verdict {
    Proven(Box<PeriodicCore>),
    /// Ships may collide in this area, so it has to be watched as a part of the core.
    Watch(Rect),
    Unproven,
}

/// The cells of `world` in `window` seem to have this `period`. `home` is as for [`Parts::of`].
pub fn prove(
    world: &World,
    home: Rect,
    window: Rect,
    period: u64,
    progress: &dyn Observer,
) -> Result<Verdict> {
    let later = world.after(period, progress)?;
    let (core, old_ships) = split(world, home, window)?;
    let (later_core, ships) = split(&later, home, window)?;
    if !core.equals(&later_core) {
        return Ok(Verdict::Unproven);
    }

    let (mut alone, mut reach) = (world.with_cells(core), None);
    for _ in 0..period {
        alone.advance(1, progress)?;
        include(&mut reach, alone.bounds());
    }
    let alone = Cells::of(&alone);
    let (new_ships, flown_ships): (Vec<&Ship>, Vec<&Ship>) =
        ships.iter().partition(|ship| alone.contains(ship.cells[0].0));
    let mut core_and_new_ships = cells_of(new_ships.iter().copied());
    core_and_new_ships.merge(&later_core);
    let flown = world.with_cells(cells_of(&old_ships)).after(period, progress)?;
    if !alone.equals(&core_and_new_ships) || !cells_of(flown_ships).equals(&flown) {
        return Ok(Verdict::Unproven);
    }

    // A ship within the core's reach is harmless if the same ship was there a period ago.
    let is_in_reach = |ship: &&Ship| reach.is_some_and(|reach| ship.will_touch(reach));
    if !ships.iter().filter(is_in_reach).eq(old_ships.iter().filter(is_in_reach)) {
        return Ok(Verdict::Unproven);
    }
    for fleet in Fleet::all_of(&ships) {
        if !holds_together(&fleet, world)? {
            return Ok(Verdict::Unproven);
        }
    }
    let mut meetings = None;
    for sent in &new_ships {
        for ship in &ships {
            include(&mut meetings, meeting_with_stream(ship, sent, period));
        }
    }
    if let Some(area) = meetings {
        return Ok(Verdict::Watch(area));
    }
    let fires = !new_ships.is_empty();
    let core = PeriodicCore { world: later, cells: later_core, period, ships, fires };
    Ok(Verdict::Proven(Box::new(core)))
}

/// The escaping ships that lie outside `window`, after all the other cells.
fn split(world: &World, home: Rect, window: Rect) -> Result<(Cells, Vec<Ship>)> {
    let mut ships = Parts::of(world, home)?.ships;
    ships.retain(|ship| !ship.bounds.overlaps(window));
    Ok((Cells::without(world, &cells_of(&ships)), ships))
}

fn cells_of<'s>(ships: impl IntoIterator<Item = &'s Ship>) -> Cells {
    ships.into_iter().flat_map(|ship| ship.cells.iter().copied()).collect()
}

/// Whether ships of one velocity, which may be close together, fly as they would alone.
fn holds_together(fleet: &Fleet, world: &World) -> Result<bool> {
    let Some(motion) = fleet.motion().filter(|motion| motion.period <= MAX_FLEET_PERIOD) else {
        return Ok(false);
    };
    let together = world.with_cells(cells_of(fleet.ships.iter().copied()));
    Ok(Reference::new(&together).motion_to(&together.after(motion.period, &())?) == Some(motion))
}

/// Where `ship` may meet one of the copies of `sent` that the core will send out, one a `period`.
fn meeting_with_stream(ship: &Ship, sent: &Ship, period: u64) -> Option<Rect> {
    let closing = ship.velocity_seen_from(sent);
    if closing == (0.0, 0.0) {
        return None;
    }
    // A copy starts where `sent` is now. By then the ship has flown for some whole laps, which
    // matters only by how far it has moved across the direction in which the two close in.
    let across = |x: f64, y: f64| x * closing.1 - y * closing.0;
    let (vx, vy) = ship.motion.velocity();
    let drift_per_lap = across(vx, vy) * period as f64;
    let [(left, right), (top, bottom)] = shifts_that_touch(ship.envelope, sent.envelope);
    let corners =
        [across(left, top), across(left, bottom), across(right, top), across(right, bottom)];
    let least = corners.into_iter().fold(f64::INFINITY, f64::min);
    let most = corners.into_iter().fold(f64::NEG_INFINITY, f64::max);

    let meeting_after = |laps: f64| {
        let flight = laps * period as f64;
        let (dx, dy) = (vx * flight, vy * flight);
        let rounded_down = ship.envelope.shifted(dx.floor() as i64, dy.floor() as i64);
        let rounded_up = ship.envelope.shifted(dx.ceil() as i64, dy.ceil() as i64);
        let time = passage(rounded_down.union(rounded_up), closing, sent.envelope)?;
        (*time.end() > 0.0).then(|| sent.motion.carry(sent.envelope, *time.end() as u64))
    };
    if drift_per_lap.abs() < f64::EPSILON * period as f64 {
        // On parallel courses a ship that is slower than the stream, or flies against it, is hit by
        // the next copy if by any; a faster one only gets further ahead.
        return meeting_after(1.0);
    }
    let (one, other) = (least / drift_per_lap, most / drift_per_lap);
    let (first, last) = (one.min(other).floor().max(1.0), one.max(other).ceil());
    if last - first > MAX_LAPS_TO_CHECK {
        return Some(sent.envelope);
    }
    (first as i64..=last as i64).find_map(|laps| meeting_after(laps as f64))
}
