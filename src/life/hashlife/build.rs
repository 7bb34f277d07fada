//! Making quadtrees: from blocks, or node by node from a macrocell file.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::square::{BLOCK_LEVEL, Square, Summaries};
use super::store::{Id, LEAF_LEVEL, Leaf, Store};
use crate::life::cell_set::{CellSet, EVERYWHERE};
use crate::life::cells::Cells;

/// A root is at least this large, so that its quarters are whole blocks.
pub const MIN_ROOT_LEVEL: u32 = BLOCK_LEVEL + 1;

/// A square that is centered on the origin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Root {
    pub id: Id,
    pub level: u32,
}

impl Root {
    pub fn of(cells: &(impl CellSet + ?Sized), store: &mut Store) -> Self {
        let mut parents: HashMap<(i64, i64), [Id; 4]> = HashMap::default();
        let adopt = |parents: &mut HashMap<_, [Id; 4]>, (x, y): (i64, i64), child| {
            parents.entry((x >> 1, y >> 1)).or_insert([Id::EMPTY; 4])
                [((y & 1) * 2 + (x & 1)) as usize] = child;
        };
        if store.has_states {
            let _ = cells.visit_states(EVERYWHERE, &mut |(column, row), states| {
                for half in 0..2 {
                    let square = store.add_states(states, (32 * half as usize, 0), LEAF_LEVEL);
                    adopt(&mut parents, (column * 2 + half, row), square);
                }
                ControlFlow::Continue(())
            });
        } else {
            cells.for_each_block(&mut |(column, row), block| {
                for half in 0..2 {
                    let leaf = store.add_leaf(&block.0.map(|row| (row >> (32 * half)) as u32));
                    adopt(&mut parents, (column * 2 + half, row), leaf);
                }
            });
        }
        let mut level = BLOCK_LEVEL;
        while parents.keys().any(|(x, y)| !(-1..=0).contains(x) || !(-1..=0).contains(y)) {
            for (place, children) in std::mem::take(&mut parents) {
                adopt(&mut parents, place, store.level_mut(level).join(children));
            }
            level += 1;
        }
        let quarters = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|place| {
            parents.get(&place).map_or(Id::EMPTY, |&children| store.level_mut(level).join(children))
        });
        Self { id: store.level_mut(level + 1).join(quarters), level: level + 1 }
    }

    /// The same cells in a square of twice the side.
    pub fn padded(self, store: &mut Store) -> Self {
        let children = store.level_mut(self.level).children(self.id);
        let quarters = std::array::from_fn(|n| {
            store.level_mut(self.level).join(std::array::from_fn(|inner| {
                if inner == 3 - n { children[n] } else { Id::EMPTY }
            }))
        });
        Self { id: store.level_mut(self.level + 1).join(quarters), level: self.level + 1 }
    }

    /// The same cells in the smallest root that holds them, which makes equal worlds equal roots.
    pub fn trimmed(mut self, store: &mut Store) -> Self {
        while self.level > MIN_ROOT_LEVEL {
            let middle = Self {
                id: store.middle(store.level(self.level).children(self.id), self.level),
                level: self.level - 1,
            };
            if middle.padded(store) != self {
                break;
            }
            self = middle;
        }
        self
    }
}

/// A pattern that is kept as a tree.
#[derive(Clone)]
pub struct Quadtree {
    pub(super) store: Store,
    pub(super) root: Root,
}

impl Quadtree {
    pub fn read<T>(&self, query: impl FnOnce(&dyn CellSet) -> T) -> T {
        query(&Square::root(&self.store, &Summaries::default(), self.root.id, self.root.level))
    }
}

/// Takes squares children first, and numbers them from 1; 0 is an empty square of any level.
pub struct QuadtreeBuilder {
    store: Store,
    /// A square smaller than a leaf is kept in the top-left of one.
    squares: Vec<Root>,
}

impl QuadtreeBuilder {
    pub const MAX_LEVEL: u32 = 60;

    /// A tree with states is made from squares of 2 by 2 cells, and one without from 8 by 8.
    pub fn new(has_states: bool) -> Self {
        Self { store: Store::new(has_states), squares: Vec::new() }
    }

    pub fn add_2x2(&mut self, states: [u8; 4]) {
        self.squares
            .push(Root { id: self.store.level_mut(1).join(states.map(Id::of_state)), level: 1 });
    }

    pub fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    pub fn add_8x8(&mut self, rows: [u8; 8]) {
        let id =
            self.store.add_leaf(&std::array::from_fn(|y| rows.get(y).map_or(0, |&row| row.into())));
        self.squares.push(Root { id, level: 3 });
    }

    /// `None` if a child is not an earlier square of the level below.
    pub fn add_square(&mut self, level: u32, numbers: [usize; 4]) -> Option<()> {
        let mut children = [Id::EMPTY; 4];
        for (child, number) in children.iter_mut().zip(numbers).filter(|&(_, number)| number > 0) {
            *child = self.squares.get(number - 1).filter(|square| square.level + 1 == level)?.id;
        }
        let id = if level > self.store.leaf_level() {
            self.store.level_mut(level).join(children)
        } else {
            let half = 1 << (level - 1);
            let mut leaf = Leaf::default();
            for (n, child) in children.into_iter().enumerate() {
                for (row, part) in
                    leaf[n / 2 * half..][..half].iter_mut().zip(self.store.leaf(child))
                {
                    *row |= part << (n % 2 * half);
                }
            }
            self.store.add_leaf(&leaf)
        };
        self.squares.push(Root { id, level });
        Some(())
    }

    /// Whether the last square is larger than every other, as a root has to be.
    pub fn is_one_tree(&self) -> bool {
        self.squares
            .split_last()
            .is_none_or(|(root, others)| others.iter().all(|other| other.level < root.level))
    }

    /// The last square, centered on the origin.
    pub fn finish(mut self) -> Quadtree {
        let mut root =
            self.squares.last().copied().unwrap_or(Root { id: Id::EMPTY, level: MIN_ROOT_LEVEL });
        while self.store.has_states && root.level <= LEAF_LEVEL {
            root = root.padded(&mut self.store);
        }
        if root.level <= LEAF_LEVEL {
            let corner = -1 << (root.level - 1);
            let mut cells = Cells::default();
            (corner..)
                .zip(self.store.leaf(root.id))
                .for_each(|(y, &row)| cells.set_word(corner, y, row.into()));
            root = Root::of(&cells, &mut self.store);
        }
        Quadtree { root: root.padded(&mut self.store).trimmed(&mut self.store), store: self.store }
    }
}
