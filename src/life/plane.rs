//! The infinite plane, and the choice between its two engines.
//!
//! Work is counted in steps of one tile. What tiles would cost is easy to foresee; what HashLife
//! would cost is not, so it is tried. It starts with short leaps, doubles them, and may fall behind
//! tiles by a small share of the whole job before the world goes back to tiles. A trial keeps the
//! generations that it gained, and comes round again once tiles have done enough further work.

use std::rc::Rc;
use std::sync::Arc;

use super::cells::Cells;
use super::context::Context;
use super::field::Field;
use super::hashlife::{Allowance, Forest, Halt, Quadtree, Tree};
use super::tiles::Tiles;
use crate::error::{Error, Result};

/// HashLife may waste one part in this many of what tiles would spend.
const TRIAL_SHARE: u64 = 8;
/// A trial with less credit than this would tell nothing.
const MIN_TRIAL_WORK: u64 = 40_000;
/// A second or two of tiles.
const NEAR_FUTURE_WORK: u64 = 100_000_000;
/// What it costs to move one block from one engine to the other.
const MOVE_WORK: u64 = 16;
/// Shorter advances than this leave HashLife nothing to skip.
const MIN_TRIAL_GENERATIONS: u64 = 64;
const FIRST_LEAP_POWER: u32 = 4;
const MAX_LEAP_POWER: u32 = 58;
const WORK_BETWEEN_POLLS: u64 = 1 << 14;

#[derive(Clone)]
enum Engine {
    /// The seed, which needs no engine until it moves.
    Seed(Arc<Cells>),
    Tiles(Rc<Tiles>),
    Tree(Tree),
}

#[derive(Clone)]
pub struct Plane {
    engine: Engine,
    forest: Rc<Forest>,
    /// What tiles have spent, or would have spent, on the generations so far.
    tile_work: u64,
    /// How much more than that HashLife has spent.
    debt: u64,
    /// How many tiles had to be computed for each occupied block, when the world left them.
    activity: f64,
    /// The next leap is at most 2^this generations.
    leap_power: u32,
    /// No leap has succeeded since garbage was last collected.
    starved: bool,
}

impl Plane {
    fn new(engine: Engine, forest: Rc<Forest>) -> Self {
        Self {
            engine,
            forest,
            tile_work: 0,
            debt: 0,
            activity: 1.0,
            leap_power: FIRST_LEAP_POWER,
            starved: false,
        }
    }

    pub fn from_cells(cells: Arc<Cells>) -> Self {
        Self::new(Engine::Seed(cells), Rc::default())
    }

    pub fn from_quadtree(pattern: &Quadtree) -> Self {
        let forest = Rc::<Forest>::default();
        Self::new(Engine::Tree(forest.transplant(pattern)), forest)
    }

    pub fn read<T>(&self, query: impl FnOnce(&dyn Field) -> T) -> T {
        match &self.engine {
            Engine::Seed(cells) => query(&**cells),
            Engine::Tiles(tiles) => query(&**tiles),
            Engine::Tree(tree) => tree.read(query),
        }
    }

    /// Whether two generations of one world are equal, if that is known without reading cells.
    pub fn equals_by_identity(&self, other: &Self) -> Option<bool> {
        match (&self.engine, &other.engine) {
            (Engine::Tree(one), Engine::Tree(other)) => Some(one == other),
            _ => None,
        }
    }

    /// Advances by at least one of the `wanted` generations, and returns how many.
    pub fn advance_some(&mut self, wanted: u64, context: &Context) -> Result<u64> {
        loop {
            let advanced = match &self.engine {
                Engine::Seed(cells) if fits_in_tiles(cells.block_count(), context) => {
                    self.engine = Engine::Tiles(Rc::new(Tiles::new(&**cells)));
                    0
                }
                Engine::Seed(_) => self.compress(context).map(|()| 0)?,
                Engine::Tiles(_) => self.step_tiles(wanted, context)?,
                Engine::Tree(tree) => self.leap(tree.clone(), wanted, context)?,
            };
            if advanced > 0 {
                return Ok(advanced);
            }
        }
    }

    /// What HashLife may still waste, if tiles would spend `work_ahead` on the rest of this
    /// advance.
    fn credit(&self, work_ahead: u64) -> u64 {
        // Only so much of a distant goal counts, or it would excuse any waste on a world that never
        // calms down.
        let work_ahead =
            work_ahead.min(self.tile_work.saturating_mul(TRIAL_SHARE / 2).max(NEAR_FUTURE_WORK));
        (self.tile_work.saturating_add(work_ahead) / TRIAL_SHARE).saturating_sub(self.debt)
    }

    fn step_tiles(&mut self, wanted: u64, context: &Context) -> Result<u64> {
        let Engine::Tiles(tiles) = &mut self.engine else { return Ok(0) };
        let tiles = Rc::make_mut(tiles);
        let (mut done, mut work) = (0, 0);
        // HashLife is poor at short leaps, so what is left for it is a multiple of its first.
        while done < wanted
            && (work < WORK_BETWEEN_POLLS || (wanted - done).trailing_zeros() < FIRST_LEAP_POWER)
        {
            let computed = tiles.step(&context.kernel);
            (done, work) = (done + 1, work + computed);
            if computed == 0 {
                if (wanted - done) % 2 == 1 {
                    tiles.flip();
                }
                return Ok(wanted);
            }
        }
        let (count, per_generation) = (tiles.tile_count(), work.div_ceil(done));
        self.tile_work = self.tile_work.saturating_add(work);
        // Asking for as much credit as has been lost makes trials ever rarer.
        let stake = MIN_TRIAL_WORK.max(self.debt).saturating_add(2 * MOVE_WORK * count);
        let left = wanted - done;
        if count * Tiles::BYTES_PER_TILE > context.resources.max_memory / 2 {
            self.compress(context)?;
        } else if left >= MIN_TRIAL_GENERATIONS
            && fits_in_tiles(count, context)
            && self.credit(per_generation.saturating_mul(left)) > stake
        {
            self.debt += MOVE_WORK * count;
            self.activity =
                per_generation as f64 / self.read(|cells| cells.block_count()).max(1) as f64;
            self.move_to_tree();
        }
        Ok(done)
    }

    fn move_to_tree(&mut self) {
        self.engine = Engine::Tree(self.read(|cells| self.forest.plant(cells)));
        self.leap_power = FIRST_LEAP_POWER;
    }

    /// Moves a world that is too large for tiles into a tree, if it is regular enough to gain by
    /// it.
    fn compress(&mut self, context: &Context) -> Result<()> {
        self.forest.collect_garbage();
        self.move_to_tree();
        if self.forest.bytes() > context.resources.max_memory / 16 {
            Err(out_of_memory(context))
        } else {
            Ok(())
        }
    }

    fn leap(&mut self, tree: Tree, wanted: u64, context: &Context) -> Result<u64> {
        let blocks = tree.read(|cells| cells.block_count());
        let per_generation = (blocks as f64 * self.activity + 1.0) as u64;
        // Odd bits go first, while the world is at its smallest.
        let power = self.leap_power.min(wanted.trailing_zeros());
        let worth = per_generation.saturating_mul(1 << power);
        let credit = self
            .credit(per_generation.saturating_mul(wanted))
            .saturating_add(MOVE_WORK.saturating_mul(blocks));
        let can_leave = fits_in_tiles(blocks, context);
        let limit = Allowance {
            bytes: context.resources.max_memory / 3 * 2,
            work: if can_leave { worth.saturating_add(credit) } else { u64::MAX },
        };
        let (outcome, work) = tree.leap(power, &context.kernel, limit, context.observer);
        let gained = if outcome.is_ok() { worth } else { 0 };
        self.tile_work = self.tile_work.saturating_add(gained);
        self.debt = self.debt.saturating_add(work).saturating_sub(gained);
        match outcome {
            Ok(later) if later.is_in_range() => {
                self.engine = Engine::Tree(later);
                self.leap_power = self.leap_power.max(power + 1).min(MAX_LEAP_POWER);
                self.starved = false;
                return Ok(1 << power);
            }
            Ok(_) => {
                return Err(Error::limit(
                    "the pattern has left the coordinate range, 2^59 cells from its seed; use a \
                     smaller --from or -n",
                ));
            }
            Err(Halt::Cancelled) => return Err(Error::interrupted()),
            Err(Halt::OutOfWork) => {
                // What the trial learned helps the next one, unless tiles need the room.
                if self.forest.bytes() > context.resources.max_memory / 16 {
                    self.forest.collect_garbage();
                }
                self.engine = Engine::Tiles(Rc::new(self.read(|cells| Tiles::new(cells))));
            }
            Err(Halt::OutOfMemory) => {
                self.forest.collect_garbage();
                self.leap_power = power.saturating_sub(1);
                if (self.starved && power == 0)
                    || self.forest.bytes() > context.resources.max_memory / 8
                {
                    return Err(out_of_memory(context));
                }
                self.starved = true;
            }
        }
        Ok(0)
    }
}

/// Leaves a third to grow by before the world has to be compressed.
fn fits_in_tiles(blocks: u64, context: &Context) -> bool {
    blocks.saturating_mul(Tiles::BYTES_PER_TILE) <= context.resources.max_memory / 8 * 3
}

fn out_of_memory(context: &Context) -> Error {
    Error::limit(format!(
        "the world has outgrown the memory limit of {}; raise --max-memory, stop sooner, or use \
         finite --edges",
        bytesize::ByteSize(context.resources.max_memory)
    ))
}
