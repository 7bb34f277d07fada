//! Tells the spaceships that are leaving for good from the rest of a pattern.
//!
//! The cells outside the pattern's home are cut into groups, and each group is evolved alone. One
//! that comes back displaced is a ship. A ship escapes unless its course meets the rest of the
//! pattern or another ship.

use super::components::{Point, connected_components};
use super::ship::{Fleet, KnownShapes, MAX_SHIP_CELLS, Ship, bounds_of};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{CellSet, Cells, World};

/// Cells are grouped if their squares of this side touch. A glider holds together at 1; a Cordership
/// needs the last.
const GROUPING_DISTANCES: [i64; 5] = [1, 2, 4, 8, 20];
/// A world with more occupied blocks than this, or more cells outside its home, is not taken apart.
pub const MAX_BLOCKS: u64 = 16_384;
const MAX_CELLS_OUTSIDE: u128 = 30_000;

pub struct Parts {
    /// The box of the live cells outside the home that do not escape.
    pub strays: Option<Rect>,
    pub ships: Vec<Ship>,
}

impl Parts {
    /// A world that has edges, or is too large to take apart, has no escapees.
    pub fn of(world: &World, home: Rect) -> Result<Self> {
        let whole = Self { strays: world.bounds(), ships: Vec::new() };
        if world.has_edges() || world.block_count() > MAX_BLOCKS {
            return Ok(whole);
        }
        let outside = Cells::outside(world, home);
        if outside.population() > MAX_CELLS_OUTSIDE {
            return Ok(whole);
        }
        let mut parts = Self::find_ships(world, &outside)?;
        parts.keep_colliding_ships();
        parts.keep_returning_ships(home);
        Ok(parts)
    }

    /// The box of the home and of all that does not escape.
    pub fn core(&self, home: Rect) -> Rect {
        self.strays.map_or(home, |strays| strays.union(home))
    }

    /// Tries ever larger groups, since a tagalong or a spark is a ship only together with its
    /// neighbors.
    fn find_ships(world: &World, cells: &Cells) -> Result<Self> {
        let mut loose: Vec<Point> = cells.points().collect();
        let mut parts = Self { strays: None, ships: Vec::new() };
        let mut known = KnownShapes::default();
        for scale in GROUPING_DISTANCES {
            let in_ships = parts.ships.iter().enumerate().flat_map(|(number, ship)| {
                ship.cells.iter().map(move |&(cell, _)| (cell, Some(number)))
            });
            let members = loose.drain(..).map(|cell| (cell, None)).chain(in_ships).collect();
            for group in connected_components(members, scale * world.rule().range()) {
                let own = group.iter().filter(|(_, ship)| ship.is_none()).map(|&(cell, _)| cell);
                if own.clone().next().is_none() {
                    continue;
                } else if own.clone().count() > MAX_SHIP_CELLS {
                    include(&mut parts.strays, bounds_of(own));
                } else if let Some(ship) = Ship::recognize(
                    group.iter().map(|&(cell, _)| (cell, cells.state_at(cell))).collect(),
                    world,
                    &mut known,
                )? {
                    group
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
        let ships = self.ships.clone();
        let fleets = Fleet::all_of(&ships);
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
