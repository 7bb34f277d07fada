//! The HashLife engine, for far generations and for huge, regular patterns.
//!
//! The plane is a quadtree whose leaves are 32 by 32 cells. Equal squares are one node, and a node
//! remembers its future: its middle half, a quarter of a side's worth of generations on. A square
//! of four leaves is small enough for the kernel to run directly. Under a rule with more states, the
//! tree goes down to single cells instead.
//!
//! All copies of a world share one [`SharedStore`], so a snapshot is a single id and a second pass over
//! a clip is mostly look-ups. When it is full the leap under way is dropped, the squares
//! that some tree still uses are copied to a new store, and the leap is tried again.

mod build;
mod interner;
mod leap;
mod square;
mod states;
mod store;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use build::Root;
pub use build::{Quadtree, QuadtreeBuilder};
pub use leap::Halt;
use leap::Leap;
use square::{Square, Summaries};
use store::Store;

use super::cell_set::CellSet;
use super::compiled::Kernel;
use crate::observer::Observer;

/// With its key and its share of the map.
const BYTES_PER_SUMMARY: u64 = 96;

/// The squares of all the trees of one world. Copies of a world on other threads take turns.
pub struct SharedStore(Mutex<Contents>);

struct Contents {
    store: Store,
    summaries: Summaries,
    /// Collecting garbage renumbers them, so they are read only while the contents are locked.
    roots: Vec<Weak<Mutex<Root>>>,
}

/// Squares are only ever added whole, so a panic on another thread leaves nothing half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Contents {
    fn summary_bytes(&self) -> u64 {
        self.summaries.borrow().len() as u64 * BYTES_PER_SUMMARY
    }

    fn keep(&mut self, root: Root, shared: &Arc<SharedStore>) -> Tree {
        let root = Arc::new(Mutex::new(root));
        self.roots.retain(|root| root.strong_count() > 0);
        self.roots.push(Arc::downgrade(&root));
        Tree { shared: shared.clone(), root }
    }
}

impl SharedStore {
    pub fn new(has_states: bool) -> Arc<Self> {
        let contents = Contents {
            store: Store::new(has_states),
            summaries: Summaries::default(),
            roots: Vec::new(),
        };
        Arc::new(Self(Mutex::new(contents)))
    }

    pub fn bytes(&self) -> u64 {
        let contents = lock(&self.0);
        contents.store.bytes() + contents.summary_bytes()
    }

    pub fn collect_garbage(&self) {
        let contents = &mut *lock(&self.0);
        contents.summaries.take();
        let empty = Store::new(contents.store.has_states);
        let (old, mut copied) = (std::mem::replace(&mut contents.store, empty), Default::default());
        for root in contents.roots.iter().filter_map(Weak::upgrade) {
            let mut root = lock(&root);
            root.id = contents.store.import(&old, root.id, root.level, &mut copied);
        }
    }

    /// `cells` must not be a tree of this store, which would wait for its lock for ever.
    pub fn tree_of(self: &Arc<Self>, cells: &(impl CellSet + ?Sized)) -> Tree {
        let mut contents = lock(&self.0);
        let root = Root::of(cells, &mut contents.store).trimmed(&mut contents.store);
        contents.keep(root, self)
    }

    pub fn import(self: &Arc<Self>, pattern: &Quadtree) -> Tree {
        let (mut contents, Root { id, level }) = (lock(&self.0), pattern.root);
        let id = contents.store.import(&pattern.store, id, level, &mut Default::default());
        contents.keep(Root { id, level }, self)
    }
}

/// One generation of a world. It never changes; a leap makes another.
#[derive(Clone)]
pub struct Tree {
    shared: Arc<SharedStore>,
    root: Arc<Mutex<Root>>,
}

/// For trees of one store.
impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        let _contents = lock(&self.shared.0);
        self.root() == other.root()
    }
}

/// How much a leap may spend.
pub struct LeapLimit {
    pub bytes: u64,
    pub work: u64,
}

impl Tree {
    fn root(&self) -> Root {
        *lock(&self.root)
    }

    pub fn read<T>(&self, query: impl FnOnce(&dyn CellSet) -> T) -> T {
        let contents = lock(&self.shared.0);
        let Root { id, level } = self.root();
        query(&Square::root(&contents.store, &contents.summaries, id, level))
    }

    /// Whether every cell is within [`MAX_COORDINATE`](super::MAX_COORDINATE) of the origin.
    pub fn is_in_range(&self) -> bool {
        self.root().level <= QuadtreeBuilder::MAX_LEVEL
    }

    /// The world 2^`power` generations after `now`, and the work that went into it.
    pub fn leap(
        &self,
        now: u64,
        power: u32,
        kernel: &Kernel,
        limit: LeapLimit,
        observer: &dyn Observer,
    ) -> (Result<Self, Halt>, u64) {
        let contents = &mut *lock(&self.shared.0);
        let max_bytes = limit.bytes.min(Store::MAX_BYTES).saturating_sub(contents.summary_bytes());
        let store = &mut contents.store;
        // Cells that move at the speed of light have to end up inside the middle half.
        let mut root = self.root().padded(store).padded(store);
        while root.level < power + 3 {
            root = root.padded(store);
        }
        let mut leap = Leap {
            store,
            kernel,
            now,
            observer,
            max_bytes,
            max_work: limit.work,
            work: 0,
            next_poll: 0,
            lists: Vec::new(),
        };
        let mut square = [root.id];
        let (outcome, work) = (leap.advance(&mut square, root.level, power), leap.work);
        let later = outcome.map(|()| Root { id: square[0], level: root.level - 1 }.trimmed(store));
        (later.map(|root| contents.keep(root, &self.shared)), work)
    }
}
