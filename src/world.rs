//! A world that a program steps and reads for itself.

use std::fmt;

use crate::analysis::check_generation;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{self, CellSet, Cells, MAX_COORDINATE};
use crate::observer::Observer;
use crate::rules::Rule;
use crate::seed::Seed;

/// One generation of a pattern, which can move on.
///
/// Positions are (x, y) from the top-left of the seed as written, with y down. A clone is cheap,
/// since cells are copied only when one of the two advances, and may go to another thread.
#[derive(Clone)]
pub struct World {
    world: life::World,
    /// Where the seed's top-left is in `world`.
    origin: (i64, i64),
    max_memory: u64,
}

impl World {
    /// Generation 0 of `seed`, with its rule and its edges.
    pub fn new(seed: &Seed) -> Result<Self> {
        Ok(Self {
            world: seed.world(1)?,
            origin: seed.placement.origin,
            max_memory: seed.max_memory,
        })
    }

    /// Advances one generation.
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// Advances so many generations. One long advance is far quicker than many short ones.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &())
    }

    /// As [`World::advance`], with an observer that sees the progress and can cancel. After an
    /// error the world is whole, at the generation that it had reached.
    pub fn advance_with(&mut self, generations: u64, observer: &dyn Observer) -> Result<()> {
        check_generation(self.generation().saturating_add(generations))?;
        self.world.advance(generations, observer)
    }

    /// How many generations it has advanced.
    pub fn generation(&self) -> u64 {
        self.world.generation()
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> Rule {
        self.world.rule()
    }

    /// The number of live cells, which are those in any state but 0.
    pub fn population(&self) -> u128 {
        self.world.population()
    }

    /// The box of the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        Some(self.world.bounds()?.shifted(-self.origin.0, -self.origin.1))
    }

    /// Whether the cell at (x, y) is alive. To read many, [`World::cells`] is quicker.
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        self.state(x, y) != 0
    }

    /// The state of the cell at (x, y): 0 if it is dead, and under a rule of two states else 1.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        let (x, y) = (x.saturating_add(self.origin.0), y.saturating_add(self.origin.1));
        let is_in_range = x.unsigned_abs().max(y.unsigned_abs()) <= MAX_COORDINATE as u64;
        if is_in_range { self.world.paint_states(Rect::new(x, y, 1, 1), 0).row(0)[0] } else { 0 }
    }

    /// The live cells, row by row. Fails if the list would not fit the seed's memory limit.
    pub fn cells(&self) -> Result<Vec<(i64, i64)>> {
        let population = self.population();
        let list_bytes = population.saturating_mul(size_of::<(i64, i64)>() as u128);
        if list_bytes > self.max_memory.into() {
            return Err(Error::limit(format!(
                "a list of {population} cells is past the memory limit; raise --max-memory"
            )));
        }
        let (left, top) = self.origin;
        let mut cells: Vec<_> =
            Cells::of(&self.world).points().map(|(x, y)| (x - left, y - top)).collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        Ok(cells)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("World");
        fields.field("generation", &self.generation()).field("population", &self.population());
        fields.finish_non_exhaustive()
    }
}
