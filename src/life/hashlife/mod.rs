//! The HashLife engine, for far generations and for huge, regular patterns.
//!
//! The plane is a quadtree whose leaves are 32 by 32 cells. Equal squares are one node, and a node
//! remembers its future: its middle half, a quarter of a side's worth of generations on. A square
//! of four leaves is small enough for the kernel to run directly.
//!
//! All copies of a world share one [`Forest`], so a snapshot is a single id and a second pass over
//! a clip is mostly look-ups. When the forest is full the leap under way is dropped, the squares
//! that some tree still uses are copied to a new store, and the leap is tried again.

mod build;
mod interner;
mod leap;
mod square;
mod store;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use build::Root;
pub use build::{Quadtree, QuadtreeBuilder};
pub use leap::Halt;
use leap::Leap;
use square::{Square, Summaries};
use store::Store;

use super::field::Field;
use super::kernel::Kernel;
use crate::observer::Observer;

const BYTES_PER_SUMMARY: u64 = 96;

#[derive(Default)]
pub struct Forest {
    store: RefCell<Store>,
    summaries: Summaries,
    roots: RefCell<Vec<Weak<Cell<Root>>>>,
}

impl Forest {
    pub fn bytes(&self) -> u64 {
        self.store.borrow().bytes() + self.summaries.borrow().len() as u64 * BYTES_PER_SUMMARY
    }

    pub fn collect_garbage(&self) {
        self.summaries.take();
        let (old, mut copied) = (self.store.take(), Default::default());
        let mut store = self.store.borrow_mut();
        for root in self.roots.borrow().iter().filter_map(Weak::upgrade) {
            root.set(Root {
                id: store.import(&old, root.get().id, root.get().level, &mut copied),
                ..root.get()
            });
        }
    }

    fn keep(self: &Rc<Self>, root: Root) -> Tree {
        let root = Rc::new(Cell::new(root));
        let mut roots = self.roots.borrow_mut();
        roots.retain(|root| root.strong_count() > 0);
        roots.push(Rc::downgrade(&root));
        Tree { forest: self.clone(), root }
    }

    pub fn plant(self: &Rc<Self>, cells: &(impl Field + ?Sized)) -> Tree {
        let mut store = self.store.borrow_mut();
        self.keep(Root::of(cells, &mut store).trimmed(&mut store))
    }

    pub fn transplant(self: &Rc<Self>, pattern: &Quadtree) -> Tree {
        let id = self.store.borrow_mut().import(
            &pattern.store,
            pattern.root.id,
            pattern.root.level,
            &mut Default::default(),
        );
        self.keep(Root { id, ..pattern.root })
    }
}

/// One generation of a world. It never changes; a leap makes another.
#[derive(Clone)]
pub struct Tree {
    forest: Rc<Forest>,
    root: Rc<Cell<Root>>,
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

/// How much a leap may spend.
pub struct Allowance {
    pub bytes: u64,
    pub work: u64,
}

impl Tree {
    pub fn read<T>(&self, query: impl FnOnce(&dyn Field) -> T) -> T {
        let Root { id, level } = self.root.get();
        query(&Square::root(&self.forest.store.borrow(), &self.forest.summaries, id, level))
    }

    /// Whether every cell is within [`MAX_COORDINATE`](super::MAX_COORDINATE) of the origin.
    pub fn is_in_range(&self) -> bool {
        self.root.get().level <= QuadtreeBuilder::MAX_LEVEL
    }

    /// The world 2^`power` generations later, and the work that went into it.
    pub fn leap(
        &self,
        power: u32,
        kernel: &Kernel,
        limit: Allowance,
        observer: &dyn Observer,
    ) -> (Result<Self, Halt>, u64) {
        let mut store = self.forest.store.borrow_mut();
        // Cells that move at the speed of light have to end up inside the middle half.
        let mut root = self.root.get().padded(&mut store).padded(&mut store);
        while root.level < power + 3 {
            root = root.padded(&mut store);
        }
        let summaries = self.forest.summaries.borrow().len() as u64 * BYTES_PER_SUMMARY;
        let max_bytes = limit.bytes.min(Store::MAX_BYTES).saturating_sub(summaries);
        let mut leap = Leap {
            store: &mut store,
            kernel,
            observer,
            max_bytes,
            max_work: limit.work,
            work: 0,
            next_poll: 0,
        };
        let mut square = [root.id];
        let (outcome, work) = (leap.advance(&mut square, root.level, power), leap.work);
        let later = |()| Root { id: square[0], level: root.level - 1 }.trimmed(&mut store);
        (outcome.map(later).map(|root| self.forest.keep(root)), work)
    }
}
