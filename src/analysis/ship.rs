//! A spaceship in flight, and when it comes close enough to touch something else.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::components::Point;
use super::motion::{Motion, Reference};
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, World};

/// Enough for a Cordership, and small enough that trying a piece of debris costs little.
pub const MAX_SHIP_CELLS: usize = 4000;
/// Twice a Cordership's period, which is the longest among the ships that guns commonly fire.
const MAX_SHIP_PERIOD: u64 = 200;
/// A piece that swells to so many times its cells, or to so many times the next, is an explosion.
const MOST_SWELLING: u128 = 6;
const LEAST_SWELLING_CELLS: u128 = 30;
/// Under a costly rule, no new shape is tried once those that were no ships have taken a hundredth of a second.
const MOST_WASTED_WORK: u64 = 300_000;
/// A small piece that is tried here keeps within one block for a while.
const START: Point = (24, 12);
/// Two live cells that are further apart than this share no neighbor, so they cannot interact.
const INTERACTION_DISTANCE: i64 = 2;

#[derive(Clone, PartialEq)]
pub struct Ship {
    /// With their states. Sorted, so that equal ships compare equal.
    pub cells: Vec<(Point, u8)>,
    pub bounds: Rect,
    /// A box that holds every phase of the ship, if it is moved along at the ship's steady speed.
    pub envelope: Rect,
    pub motion: Motion,
}

/// The cells of a piece, with their states.
type Shape = Vec<(Point, u8)>;

/// The pieces of one world that were tried.
#[derive(Default)]
pub struct KnownShapes {
    /// For each, with its corner at the start: its motion and envelope if it is a ship.
    flights: HashMap<Shape, Option<(Motion, Rect)>>,
    /// What went into those that are none.
    wasted_work: u64,
}

impl Ship {
    /// Evolves `cells` alone under the rule of `world`, to see whether they fly.
    pub fn recognize(
        mut cells: Vec<(Point, u8)>,
        world: &World,
        known: &mut KnownShapes,
    ) -> Result<Option<Self>> {
        let Some(bounds) = bounds_of(cells.iter().map(|&(cell, _)| cell)) else { return Ok(None) };
        if cells.len() > MAX_SHIP_CELLS {
            return Ok(None);
        }
        cells.sort_unstable();
        let (dx, dy) = (bounds.x - START.0, bounds.y - START.1);
        let shape: Vec<_> =
            cells.iter().map(|&((x, y), state)| ((x - dx, y - dy), state)).collect();
        let flight = match known.flights.get(&shape) {
            Some(&flight) => flight,
            None if world.is_costly() && known.wasted_work > MOST_WASTED_WORK => None,
            None => {
                let mut alone = world.with_cells(shape.iter().copied().collect());
                let flight = flight_of(&mut alone)?;
                known.wasted_work += if flight.is_none() { alone.work() } else { 0 };
                *known.flights.entry(shape).or_insert(flight)
            }
        };
        let Some((motion, envelope)) = flight else { return Ok(None) };
        Ok(Some(Self { cells, bounds, envelope: envelope.shifted(dx, dy), motion }))
    }

    /// The ship alone under the rule of `world`, with its motion.
    pub fn alone_in(&self, world: &World) -> (World, Motion) {
        (world.with_cells(self.cells.iter().copied().collect()), self.motion)
    }

    /// The generations from now, past ones too, during which the ship may touch a fixed `area`.
    pub fn passage(&self, area: Rect) -> Option<RangeInclusive<f64>> {
        passage(self.envelope, self.motion.velocity(), area)
    }

    /// Whether the ship may touch a fixed `area`, now or later.
    pub fn will_touch(&self, area: Rect) -> bool {
        self.passage(area).is_some_and(|time| *time.end() > 0.0)
    }

    /// The generations from now, past ones too, during which the two ships may touch.
    pub fn meeting(&self, other: &Self) -> Option<RangeInclusive<f64>> {
        passage(self.envelope, self.velocity_seen_from(other), other.envelope)
    }

    pub fn velocity_seen_from(&self, other: &Self) -> (f64, f64) {
        let (own, others) = (self.motion.velocity(), other.motion.velocity());
        (own.0 - others.0, own.1 - others.1)
    }
}

/// The motion and the envelope of what is alone in `world`, if it is a ship. It advances `world`.
fn flight_of(world: &mut World) -> Result<Option<(Motion, Rect)>> {
    let (reference, first) = (Reference::new(world), world.generation());
    let ship_cells = 1..=MOST_SWELLING * world.population().max(LEAST_SWELLING_CELLS);
    let motion = loop {
        world.advance(1, &())?;
        match reference.motion_to(world) {
            Some(motion) if motion.moves() => break motion,
            None if world.generation() - first < MAX_SHIP_PERIOD
                && ship_cells.contains(&world.population()) => {}
            _ => return Ok(None),
        }
    };
    let mut world = reference.world;
    let (vx, vy) = motion.velocity();
    let mut envelope = world.bounds().unwrap_or_default();
    for generation in 1..motion.period {
        world.advance(1, &())?;
        let bounds = world.bounds().unwrap_or_default();
        let (dx, dy) = (-vx * generation as f64, -vy * generation as f64);
        envelope = envelope
            .union(bounds.shifted(dx.floor() as i64, dy.floor() as i64))
            .union(bounds.shifted(dx.ceil() as i64, dy.ceil() as i64));
    }
    // Cells with a longer range touch from further away.
    Ok(Some((motion, envelope.padded(INTERACTION_DISTANCE * (world.rule().range() - 1)))))
}

/// How far `moving` has to be shifted, on each axis, for its cells to interact with those of `area`.
/// The ends of both ranges are just out of touch.
pub fn shifts_that_touch(moving: Rect, area: Rect) -> [(f64, f64); 2] {
    let area = area.padded(INTERACTION_DISTANCE);
    [
        ((area.x - moving.right()) as f64, (area.right() - moving.x) as f64),
        ((area.y - moving.bottom()) as f64, (area.bottom() - moving.y) as f64),
    ]
}

/// The generations from now, past ones too, during which a `moving` box may touch a fixed `area`.
pub fn passage(moving: Rect, (vx, vy): (f64, f64), area: Rect) -> Option<RangeInclusive<f64>> {
    let (mut start, mut end) = (f64::NEG_INFINITY, f64::INFINITY);
    for ((least, most), speed) in shifts_that_touch(moving, area).into_iter().zip([vx, vy]) {
        if speed != 0.0 {
            let (one, other) = (least / speed, most / speed);
            (start, end) = (start.max(one.min(other)), end.min(one.max(other)));
        } else if least >= 0.0 || most <= 0.0 {
            return None;
        }
    }
    (start < end).then_some(start..=end)
}

pub fn bounds_of(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    points.into_iter().map(|(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
}

/// The ships that have one velocity.
pub struct Fleet<'s> {
    /// The box of all their envelopes.
    hull: Rect,
    pub ships: Vec<&'s Ship>,
}

impl<'s> Fleet<'s> {
    pub fn all_of(ships: &'s [Ship]) -> Vec<Self> {
        let mut fleets: Vec<Self> = Vec::new();
        for ship in ships {
            match fleets.iter_mut().find(|fleet| fleet.keeps_pace_with(ship)) {
                Some(fleet) => {
                    fleet.hull = fleet.hull.union(ship.envelope);
                    fleet.ships.push(ship);
                }
                None => fleets.push(Self { hull: ship.envelope, ships: vec![ship] }),
            }
        }
        fleets
    }

    fn keeps_pace_with(&self, ship: &Ship) -> bool {
        ship.velocity_seen_from(self.ships[0]) == (0.0, 0.0)
    }

    /// Whether a `ship` of another velocity may touch one of these, now or later.
    pub fn will_meet(&self, ship: &Ship) -> bool {
        let is_to_come = |time: RangeInclusive<f64>| *time.end() > 0.0;
        let closing = ship.velocity_seen_from(self.ships[0]);
        !self.keeps_pace_with(ship)
            && passage(ship.envelope, closing, self.hull).is_some_and(is_to_come)
            && self.ships.iter().any(|member| ship.meeting(member).is_some_and(is_to_come))
    }

    /// The motion that brings all of them back at once, unless its period is too long to count.
    pub fn motion(&self) -> Option<Motion> {
        let mut period: u64 = 1;
        for ship in &self.ships {
            period = period
                .checked_mul(ship.motion.period / num_integer::gcd(period, ship.motion.period))?;
        }
        let (dx, dy) = self.ships[0].motion.travel(period, 1);
        Some(Motion { period, dx: dx.try_into().ok()?, dy: dy.try_into().ok()? })
    }
}
