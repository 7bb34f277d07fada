//! Tells the spaceships that are leaving for good from the rest of a pattern.
//!
//! The cells outside the pattern's home are cut into clumps, and each clump is evolved alone. One
//! that comes back displaced is a ship. A ship escapes unless its course meets the rest of the
//! pattern or another ship.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::motion::{Motion, motion_of};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{Cells, Field, World};

/// Cells clump if their squares of this side touch. A glider holds together at 1; a Cordership needs the last.
const CLUMP_SCALES: [i64; 5] = [1, 2, 4, 8, 20];
const MAX_SHIP_CELLS: usize = 4000;
const MAX_SHIP_PERIOD: u64 = 200;
/// A world with more occupied blocks than this, or more cells outside its home, is not taken apart.
pub const MAX_BLOCKS: u64 = 16_384;
const MAX_CELLS_OUTSIDE: u128 = 30_000;

type Point = (i64, i64);

#[derive(Clone)]
pub struct Ship {
    pub cells: Vec<Point>,
    pub bounds: Rect,
    pub motion: Motion,
}

impl Ship {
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

    fn sort_clumps(world: &World, mut points: Vec<Point>) -> Result<Self> {
        let mut parts = Self { strays: None, ships: Vec::new() };
        let mut known: HashMap<Vec<Point>, Option<Motion>> = HashMap::default();
        for scale in CLUMP_SCALES {
            for cells in clumps(std::mem::take(&mut points), scale) {
                let bounds = bounds_of(&cells).unwrap_or_default();
                if cells.len() > MAX_SHIP_CELLS {
                    include(&mut parts.strays, Some(bounds));
                    continue;
                }
                let mut shape: Vec<_> =
                    cells.iter().map(|(x, y)| (x - bounds.x, y - bounds.y)).collect();
                shape.sort_unstable();
                let motion = match known.get(&shape) {
                    Some(&motion) => motion,
                    None => {
                        let motion = motion_of(
                            &world.with_cells(shape.iter().copied().collect()),
                            MAX_SHIP_PERIOD,
                        )?;
                        *known.entry(shape).or_insert(motion)
                    }
                };
                match motion.filter(|motion| motion.moves()) {
                    Some(motion) => parts.ships.push(Ship { cells, bounds, motion }),
                    None => points.extend(cells),
                }
            }
        }
        include(&mut parts.strays, bounds_of(&points));
        // Engines visit cells in different orders, and pictures must not depend on the engine.
        parts.ships.sort_by_key(|ship| (ship.bounds.y, ship.bounds.x, ship.bounds.size()));
        Ok(parts)
    }

    fn keep_colliding_ships(&mut self) {
        let mut fleets: Vec<((f64, f64), Option<Rect>, Vec<Rect>)> = Vec::new();
        for ship in &self.ships {
            let velocity = ship.motion.velocity();
            let at = fleets.iter().position(|fleet| fleet.0 == velocity).unwrap_or_else(|| {
                fleets.push((velocity, None, Vec::new()));
                fleets.len() - 1
            });
            include(&mut fleets[at].1, Some(ship.bounds));
            fleets[at].2.push(ship.bounds);
        }
        self.keep(|ship| {
            let (vx, vy) = ship.motion.velocity();
            fleets.iter().filter(|fleet| fleet.0 != (vx, vy)).any(|((ux, uy), hull, members)| {
                let meets = |&other: &Rect| {
                    passage(ship.bounds, (vx - ux, vy - uy), other)
                        .is_some_and(|time| *time.end() > 0.0)
                };
                hull.iter().any(meets) && members.iter().any(meets)
            })
        });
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

fn bounds_of(points: &[Point]) -> Option<Rect> {
    points.iter().map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
}

/// Groups the points whose squares of side `scale` touch, at an edge or at a corner.
fn clumps(mut points: Vec<Point>, scale: i64) -> Vec<Vec<Point>> {
    let square = |&(x, y): &Point| (y.div_euclid(scale), x.div_euclid(scale));
    points.sort_unstable_by_key(square);
    let squares: Vec<&[Point]> = points.chunk_by(|a, b| square(a) == square(b)).collect();
    let places: Vec<Point> = squares.iter().map(|points| square(&points[0])).collect();
    let mut leaders: Vec<usize> = (0..squares.len()).collect();
    let leader_of = |leaders: &mut [usize], mut at: usize| {
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    };
    let mut above = 0;
    for (at, &(row, column)) in places.iter().enumerate() {
        while places[above] < (row - 1, column - 1) {
            above += 1;
        }
        let left = at.checked_sub(1).filter(|&left| places[left] == (row, column - 1));
        for other in
            (above..at).take_while(|&other| places[other] <= (row - 1, column + 1)).chain(left)
        {
            let (one, other) = (leader_of(&mut leaders, at), leader_of(&mut leaders, other));
            leaders[one.max(other)] = one.min(other);
        }
    }
    let mut clumps = vec![Vec::new(); squares.len()];
    for (at, points) in squares.iter().enumerate() {
        clumps[leader_of(&mut leaders, at)].extend_from_slice(points);
    }
    clumps.retain(|clump| !clump.is_empty());
    clumps
}
