//! The infinite plane, and the choice between its two engines.
//!
//! Work is counted in steps of one tile. What tiles would cost is easy to foresee; what HashLife
//! would cost is not, so it is tried. It starts with short leaps and doubles them. It may waste a
//! small share of what tiles would spend on the whole job; then the world goes back to tiles. The
//! generations that it gained are kept, and it is tried again once tiles have done more work.

use std::sync::Arc;

use super::cell_set::CellSet;
use super::cells::Cells;
use super::hashlife::{Halt, LeapLimit, Quadtree, SharedStore, Tree};
use super::settings::Settings;
use super::sparse::Sparse;
use crate::error::{Error, Result};
use crate::observer::Observer;
use crate::rules::Family;

/// HashLife may waste one part in this many of what tiles would spend. With half of that, it would never
/// be tried on a spacefiller, whose move into a tree costs more than its growing rim does.
const WASTE_SHARE: u64 = 8;
/// HashLife needs about this much work to fill its tables, so a shorter trial would tell nothing.
const MIN_TRIAL_WORK: u64 = 40_000;
/// A second or two of tiles. Work that lies further ahead counts only as the past work grows, or a
/// distant goal would excuse any waste on a world that never calms down.
const NEAR_FUTURE_WORK: u64 = 100_000_000;
/// What it costs to move one block from one engine to the other.
const MOVE_WORK: u64 = 16;
/// More tiles than this do not fit the cache, and a step of one then takes so many times as long.
const MOST_CACHED_TILES: u64 = 4096;
const UNCACHED_TILE_WORK: u64 = 3;
/// Shorter advances than this leave HashLife nothing to skip.
const MIN_TRIAL_GENERATIONS: u64 = 64;
/// A soup is at its busiest in its first generations, which tell nothing of what tiles will spend
/// later. They are waited for, unless that takes more than a few hundredths of a second.
const CALMING_GENERATIONS: u64 = 400;
const MOST_CALMING_WORK: u64 = 1_000_000;
/// Sixteen generations are what the smallest square advances at once; HashLife is poor at fewer.
const FIRST_LEAP_POWER: u32 = 4;
/// A longer leap would need a square that is past the coordinate limit.
const MAX_LEAP_POWER: u32 = 58;
/// A fraction of a millisecond, after which progress is reported.
const WORK_BETWEEN_POLLS: u64 = 1 << 14;

/// The shares of the memory limit. A world may be held twice while it is copied, so tiles get half.
const MOST_FOR_TILES: f64 = 1.0 / 2.0;
/// A world moves into tiles only if it can still grow by a third there.
const MOST_FOR_NEW_TILES: f64 = 3.0 / 8.0;
/// HashLife's tables grow by doubling, which takes half as much again for a moment.
const MOST_FOR_HASHLIFE: f64 = 2.0 / 3.0;
/// A tree that is larger than this without its futures leaves too little room to compute them.
const MOST_FOR_BARE_TREE: f64 = 1.0 / 8.0;
/// What a tree may take beside tiles, or when it is made from cells that were too many for tiles.
const MOST_FOR_IDLE_TREE: f64 = 1.0 / 16.0;

#[derive(Clone)]
enum Engine {
    /// The seed, which needs no engine until it moves.
    Seed(Arc<Cells>),
    Tiles(Arc<Sparse>),
    Tree(Tree),
}

#[derive(Clone)]
pub struct Plane {
    engine: Engine,
    store: Arc<SharedStore>,
    /// What tiles have spent, or would have spent, on the generations so far.
    tile_work: u64,
    /// How much more than that HashLife has spent.
    wasted_work: u64,
    /// What the engines have really spent on the generations so far.
    pub work: u64,
    /// The work of a generation for each occupied block, when the world left its tiles.
    activity: f64,
    /// The next leap is at most 2^this generations.
    leap_power: u32,
    /// No leap has succeeded since memory last ran out.
    is_short_of_memory: bool,
}

impl Plane {
    fn new(engine: Engine, store: Arc<SharedStore>, settings: &Settings) -> Self {
        Self {
            engine,
            store,
            tile_work: 0,
            wasted_work: 0,
            work: 0,
            activity: settings.kernel.block_work as f64,
            leap_power: FIRST_LEAP_POWER,
            is_short_of_memory: false,
        }
    }

    pub fn from_cells(cells: Arc<Cells>, settings: &Settings) -> Self {
        let store = SharedStore::new(settings.kernel.rule.binary().is_none());
        Self::new(Engine::Seed(cells), store, settings)
    }

    /// It stays a tree if that is of the kind that the rule's HashLife runs.
    pub fn from_quadtree(pattern: &Quadtree, settings: &Settings) -> Result<Self> {
        let has_states = pattern.read(|cells| cells.has_states());
        if can_leap(settings) && has_states == settings.kernel.rule.binary().is_none() {
            let store = SharedStore::new(has_states);
            return Ok(Self::new(Engine::Tree(store.import(pattern)), store, settings));
        } else if pattern.read(|cells| Cells::bytes_for(cells)) > memory(MOST_FOR_TILES, settings) {
            return Err(out_of_memory(settings));
        }
        Ok(Self::from_cells(Arc::new(pattern.read(|cells| Cells::of(cells))), settings))
    }

    pub fn read<T>(&self, query: impl FnOnce(&dyn CellSet) -> T) -> T {
        match &self.engine {
            Engine::Seed(cells) => query(&**cells),
            Engine::Tiles(tiles) => query(tiles.cells()),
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

    /// Advances by at least one of the generations that are `wanted` after `now`, and returns how many.
    pub fn advance_some(
        &mut self,
        now: u64,
        wanted: u64,
        settings: &Settings,
        progress: &dyn Observer,
    ) -> Result<u64> {
        loop {
            let advanced = match &self.engine {
                Engine::Seed(cells)
                    if fits_in_tiles(Sparse::tiles_for(cells, settings.kernel.rule), settings) =>
                {
                    self.engine = Engine::Tiles(Arc::new(Sparse::new(&**cells, &settings.kernel)));
                    0
                }
                Engine::Seed(_) => self.compress(settings).map(|()| 0)?,
                Engine::Tiles(_) => self.step_tiles(now, wanted, settings)?,
                Engine::Tree(tree) => self.leap(tree.clone(), now, wanted, settings, progress)?,
            };
            if advanced > 0 {
                return Ok(advanced);
            }
        }
    }

    /// What HashLife may still waste, if tiles would spend `work_ahead` on the rest of this advance,
    /// and it would cost `move_work` to go back to them.
    fn waste_allowed(&self, work_ahead: u64, move_work: u64) -> u64 {
        let most_ahead = self.tile_work.saturating_mul(WASTE_SHARE / 2).max(NEAR_FUTURE_WORK);
        let whole_job = self.tile_work.saturating_add(work_ahead.min(most_ahead));
        (whole_job / WASTE_SHARE).saturating_add(move_work).saturating_sub(self.wasted_work)
    }

    fn step_tiles(&mut self, now: u64, wanted: u64, settings: &Settings) -> Result<u64> {
        let Engine::Tiles(tiles) = &mut self.engine else { return Ok(0) };
        let tiles = Arc::make_mut(tiles);
        let (mut done, mut work) = (0, 0);
        // The generations that are left for HashLife should be a multiple of its first leap.
        while done < wanted
            && (work < WORK_BETWEEN_POLLS
                || can_leap(settings) && (wanted - done).trailing_zeros() < FIRST_LEAP_POWER)
        {
            let computed = tiles.step(&settings.kernel, now + done);
            (done, work) = (done + 1, work + computed);
            if computed == 0 {
                tiles.sleep(wanted - done);
                return Ok(wanted);
            }
        }
        let (count, per_generation) = (tiles.tile_count(), work.div_ceil(done));
        self.tile_work = self.tile_work.saturating_add(work);
        self.work += work * if count > MOST_CACHED_TILES { UNCACHED_TILE_WORK } else { 1 };
        // A new trial must be able to spend as much as all earlier ones wasted, so trials get rarer.
        let trial_work =
            MIN_TRIAL_WORK.max(self.wasted_work).saturating_add(2 * move_work(count, settings));
        let left = wanted - done;
        if count * Sparse::bytes_per_tile(settings.kernel.rule) > memory(MOST_FOR_TILES, settings) {
            self.compress(settings)?;
        } else if left >= MIN_TRIAL_GENERATIONS
            && can_leap(settings)
            && (now + done >= CALMING_GENERATIONS || self.tile_work >= MOST_CALMING_WORK)
            && fits_in_tiles(count, settings)
            && self.waste_allowed(per_generation.saturating_mul(left), 0) > trial_work
        {
            self.wasted_work += move_work(count, settings);
            self.activity =
                per_generation as f64 / self.read(|cells| cells.block_count()).max(1) as f64;
            self.move_to_tree();
        }
        Ok(done)
    }

    fn move_to_tree(&mut self) {
        self.engine = Engine::Tree(self.read(|cells| self.store.tree_of(cells)));
        self.leap_power = FIRST_LEAP_POWER;
    }

    fn move_to_tiles(&mut self, settings: &Settings) {
        // What this trial computed helps the next one, unless tiles need the room.
        if self.store.bytes() > memory(MOST_FOR_IDLE_TREE, settings) {
            self.store.collect_garbage();
        }
        self.engine =
            Engine::Tiles(Arc::new(self.read(|cells| Sparse::new(cells, &settings.kernel))));
    }

    /// Moves a world that is too large for tiles into a tree, if it is regular enough to gain by it.
    fn compress(&mut self, settings: &Settings) -> Result<()> {
        if !can_leap(settings) {
            return Err(out_of_memory(settings));
        }
        self.store.collect_garbage();
        self.move_to_tree();
        if self.store.bytes() > memory(MOST_FOR_IDLE_TREE, settings) {
            return Err(out_of_memory(settings));
        }
        Ok(())
    }

    fn leap(
        &mut self,
        tree: Tree,
        now: u64,
        wanted: u64,
        settings: &Settings,
        progress: &dyn Observer,
    ) -> Result<u64> {
        let blocks = tree.read(|cells| cells.block_count());
        let per_generation = (blocks as f64 * self.activity + 1.0) as u64;
        // The low bits of `wanted` go first, while the world is at its smallest.
        let power = self.leap_power.min(wanted.trailing_zeros());
        let work_by_tiles = per_generation.saturating_mul(1 << power);
        let (work_ahead, move_work) =
            (per_generation.saturating_mul(wanted), move_work(blocks, settings));
        let most_work = work_by_tiles.saturating_add(self.waste_allowed(work_ahead, move_work));
        let limit = LeapLimit {
            bytes: memory(MOST_FOR_HASHLIFE, settings),
            work: if fits_in_tiles(blocks, settings) { most_work } else { u64::MAX },
        };
        let work_limit = limit.work;
        let (outcome, work) = tree.leap(now, power, &settings.kernel, limit, progress);
        self.work += work;
        let gained = if outcome.is_ok() { work_by_tiles } else { 0 };
        self.tile_work = self.tile_work.saturating_add(gained);
        self.wasted_work = self.wasted_work.saturating_add(work).saturating_sub(gained);
        match outcome {
            Ok(later) if later.is_in_range() => {
                self.engine = Engine::Tree(later);
                self.leap_power = self.leap_power.max(power + 1).min(MAX_LEAP_POWER);
                self.is_short_of_memory = false;
                // A short leap is over before it looks at its limit.
                if work > work_limit {
                    self.move_to_tiles(settings);
                }
                return Ok(1 << power);
            }
            Ok(_) => {
                return Err(Error::limit(
                    "the pattern has left the coordinate range, 2^59 cells from its seed; use a \
                     smaller --from or -n",
                ));
            }
            Err(Halt::Cancelled) => return Err(Error::interrupted()),
            Err(Halt::OutOfWork) => self.move_to_tiles(settings),
            Err(Halt::OutOfMemory) => {
                self.store.collect_garbage();
                self.leap_power = power.saturating_sub(1);
                if (self.is_short_of_memory && power == 0)
                    || self.store.bytes() > memory(MOST_FOR_BARE_TREE, settings)
                {
                    return Err(out_of_memory(settings));
                }
                self.is_short_of_memory = true;
            }
        }
        Ok(0)
    }
}

/// HashLife needs a rule whose neighbors lie next to a cell.
fn can_leap(settings: &Settings) -> bool {
    !matches!(settings.kernel.rule.family, Family::Larger(_))
}

fn move_work(blocks: u64, settings: &Settings) -> u64 {
    blocks.saturating_mul(MOVE_WORK * settings.kernel.block_work)
}

fn memory(share: f64, settings: &Settings) -> u64 {
    (settings.resources.max_memory as f64 * share) as u64
}

fn fits_in_tiles(blocks: u64, settings: &Settings) -> bool {
    blocks.saturating_mul(Sparse::bytes_per_tile(settings.kernel.rule))
        <= memory(MOST_FOR_NEW_TILES, settings)
}

fn out_of_memory(settings: &Settings) -> Error {
    Error::limit(format!(
        "the world has outgrown the memory limit of {}; raise --max-memory, stop sooner, or use \
         finite --edges",
        bytesize::ByteSize(settings.resources.max_memory)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Resources;
    use crate::life::compiled::Kernel;
    use crate::rules::Rule;

    /// The engine that holds an acorn at the end, and its cells.
    fn acorn_after(generations: u64, step: u64, max_memory: u64) -> (Engine, Cells) {
        let acorn = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];
        let resources = Resources { threads: 1, max_memory };
        let settings = Settings { kernel: Kernel::new(Rule::LIFE), resources };
        let mut plane = Plane::from_cells(Arc::new(acorn.into_iter().collect()), &settings);
        let mut left = generations;
        while left > 0 {
            left -= plane.advance_some(generations - left, step.min(left), &settings, &()).unwrap();
        }
        (plane.engine.clone(), plane.read(|cells| Cells::of(cells)))
    }

    #[test]
    fn a_long_advance_moves_to_hashlife_and_gives_the_cells_that_tiles_give() {
        let (engine, stepped) = acorn_after(60_000, 60, 1 << 30);
        assert!(matches!(engine, Engine::Tiles(_)));
        for max_memory in [1 << 30, 6_000_000] {
            let (engine, leapt) = acorn_after(60_000, u64::MAX, max_memory);
            assert!(matches!(engine, Engine::Tree(_)) && leapt.equals(&stepped));
        }
    }

    #[test]
    fn a_spacefiller_moves_to_hashlife_between_the_frames_of_a_long_clip() {
        let seed = crate::Seed::load("spacefiller", &Default::default()).unwrap();
        let cells = crate::World::new(&seed).unwrap().cells().unwrap().into_iter().collect();
        let resources = Resources { threads: 1, max_memory: 1 << 30 };
        let settings = Settings { kernel: Kernel::new(Rule::LIFE), resources };
        let (mut plane, mut now) = (Plane::from_cells(Arc::new(cells), &settings), 0);
        while now < 20_000 {
            now += plane.advance_some(now, 400 - now % 400, &settings, &()).unwrap();
        }
        assert!(matches!(plane.engine, Engine::Tree(_)), "after {} steps of a tile", plane.work);
    }
}
