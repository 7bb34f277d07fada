//! Tells the spaceships that are leaving for good from the rest of a pattern.
//!
//! The cells outside the pattern's home are cut into clumps, and each clump is evolved alone. One
//! that comes back displaced is a ship. A ship escapes unless its course meets the rest of the
//! pattern or another ship.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::clumps::{Point, clumps};
use super::motion::{Motion, motion_of};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{Cells, Field, World};

/// Cells clump if their squares of this side touch. A glider holds together at 1; a Cordership
/// needs the last.
const CLUMP_SCALES: [i64; 5] = [1, 2, 4, 8, 20];
const MAX_SHIP_CELLS: usize = 4000;
const MAX_SHIP_PERIOD: u64 = 200;
/// A world with more occupied blocks than this, or more cells outside its home, is not taken apart.
pub const MAX_BLOCKS: u64 = 16_384;
const MAX_CELLS_OUTSIDE: u128 = 30_000;

#[derive(Clone)]
pub struct Ship {
    pub cells: Vec<Point>,
    pub bounds: Rect,
    pub motion: Motion,
}

impl Ship {
    /// Evolves `cells` alone, unless their shape is `known`.
    fn recognize(
        cells: Vec<Point>,
        world: &World,
        known: &mut HashMap<Vec<Point>, Option<Motion>>,
    ) -> Result<Option<Self>> {
        let Some(bounds) =
            bounds_of(cells.iter().copied()).filter(|_| cells.len() <= MAX_SHIP_CELLS)
        else {
            return Ok(None);
        };
        let mut shape: Vec<_> = cells.iter().map(|(x, y)| (x - bounds.x, y - bounds.y)).collect();
        shape.sort_unstable();
        let motion = match known.get(&shape) {
            Some(&motion) => motion,
            None => {
                let motion =
                    motion_of(&world.with_cells(shape.iter().copied().collect()), MAX_SHIP_PERIOD)?;
                *known.entry(shape).or_insert(motion)
            }
        };
        Ok(motion.filter(|motion| motion.moves()).map(|motion| Self { cells, bounds, motion }))
    }

    /// The generations from now, past ones too, during which the ship is near a fixed `area`.
    pub fn passage(&self, area: Rect) -> Option<RangeInclusive<f64>> {
        passage(self.bounds, self.motion.velocity(), area)
    }
}

fn passage(moving: Rect, (vx, vy): (f64, f64), area: Rect) -> Option<RangeInclusive<f64>> {
    // Two cells for the reach of the rule, and one for a ship's changes of shape.
    let area = area.padded(3);
    let axes = [
        (area.x - moving.right(), area.right() - moving.x, vx),
        (area.y - moving.bottom(), area.bottom() - moving.y, vy),
    ];
    let (mut start, mut end) = (f64::NEG_INFINITY, f64::INFINITY);
    for (near, far, speed) in axes {
        if speed != 0.0 {
            let (one, other) = (near as f64 / speed, far as f64 / speed);
            (start, end) = (start.max(one.min(other)), end.min(one.max(other)));
        } else if near >= 0 || far <= 0 {
            return None;
        }
    }
    (start < end).then_some(start..=end)
}

/// The ships that have one velocity.
struct Fleet {
    velocity: (f64, f64),
    hull: Rect,
    members: Vec<Rect>,
}

impl Fleet {
    fn will_meet(&self, ship: &Ship) -> bool {
        let (vx, vy) = ship.motion.velocity();
        let closing = (vx - self.velocity.0, vy - self.velocity.1);
        let meets = |&other: &Rect| {
            passage(ship.bounds, closing, other).is_some_and(|time| *time.end() > 0.0)
        };
        closing != (0.0, 0.0) && meets(&self.hull) && self.members.iter().any(meets)
    }
}

pub struct Parts {
    /// The box of the live cells outside the home that do not escape.
    pub strays: Option<Rect>,
    pub ships: Vec<Ship>,
}

impl Parts {
    /// A world that is finite, or too large to take apart, has no escapees.
    pub fn of(world: &World, home: Rect) -> Result<Self> {
        let whole = Self { strays: world.bounds(), ships: Vec::new() };
        if world.is_finite() || world.block_count() > MAX_BLOCKS {
            return Ok(whole);
        }
        let outside = Cells::outside(world, home);
        if outside.population() > MAX_CELLS_OUTSIDE {
            return Ok(whole);
        }
        let mut parts = Self::sort_clumps(world, outside.points().collect())?;
        parts.keep_colliding_ships();
        parts.keep_returning_ships(home);
        Ok(parts)
    }

    /// The box of the home and of all that does not escape.
    pub fn core(&self, home: Rect) -> Rect {
        self.strays.map_or(home, |strays| strays.union(home))
    }

    /// Tries ever larger clumps, since a tagalong or a spark is a ship only together with its
    /// neighbors.
    fn sort_clumps(world: &World, mut loose: Vec<Point>) -> Result<Self> {
        let mut parts = Self { strays: None, ships: Vec::new() };
        let mut known = HashMap::default();
        for scale in CLUMP_SCALES {
            let in_ships = parts.ships.iter().enumerate().flat_map(|(number, ship)| {
                ship.cells.iter().map(move |&cell| (cell, Some(number)))
            });
            let members = loose.drain(..).map(|cell| (cell, None)).chain(in_ships).collect();
            for clump in clumps(members, scale) {
                let own = clump.iter().filter(|(_, ship)| ship.is_none()).map(|&(cell, _)| cell);
                if own.clone().next().is_none() {
                    continue;
                } else if own.clone().count() > MAX_SHIP_CELLS {
                    include(&mut parts.strays, bounds_of(own));
                } else if let Some(ship) = Ship::recognize(
                    clump.iter().map(|&(cell, _)| cell).collect(),
                    world,
                    &mut known,
                )? {
                    clump
                        .iter()
                        .filter_map(|&(_, part)| part)
                        .for_each(|part| parts.ships[part].cells.clear());
                    parts.ships.push(ship);
                } else {
                    loose.extend(own);
                }
            }
            parts.ships.retain(|ship| !ship.cells.is_empty());
            if loose.is_empty() {
                break;
            }
        }
        include(&mut parts.strays, bounds_of(loose));
        // Engines visit cells in different orders, and pictures must not depend on the engine.
        parts.ships.sort_by_key(|ship| (ship.bounds.y, ship.bounds.x, ship.bounds.size()));
        Ok(parts)
    }

    fn keep_colliding_ships(&mut self) {
        let mut fleets: Vec<Fleet> = Vec::new();
        for ship in &self.ships {
            let velocity = ship.motion.velocity();
            match fleets.iter_mut().find(|fleet| fleet.velocity == velocity) {
                Some(fleet) => {
                    fleet.hull = fleet.hull.union(ship.bounds);
                    fleet.members.push(ship.bounds);
                }
                None => {
                    fleets.push(Fleet { velocity, hull: ship.bounds, members: vec![ship.bounds] })
                }
            }
        }
        self.keep(|ship| fleets.iter().any(|fleet| fleet.will_meet(ship)));
    }

    fn keep_returning_ships(&mut self, home: Rect) {
        loop {
            let core = self.core(home);
            if !self.keep(|ship| ship.passage(core).is_some_and(|time| *time.start() > 0.0)) {
                return;
            }
        }
    }

    /// Counts the ships for which `stays` holds among the strays, and says whether there were any.
    fn keep(&mut self, stays: impl Fn(&Ship) -> bool) -> bool {
        let before = self.ships.len();
        self.ships
            .extract_if(.., |ship| stays(ship))
            .for_each(|ship| include(&mut self.strays, Some(ship.bounds)));
        self.ships.len() < before
    }
}

fn bounds_of(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    points.into_iter().map(|(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
}
