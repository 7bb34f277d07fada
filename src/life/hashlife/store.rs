//! Interned quadtree nodes: each distinct square of cells is stored once.

use std::hash::BuildHasher;

use foldhash::{HashMap, fast::FixedState};
use hashbrown::{HashTable, hash_table::Entry};

/// A node or a leaf. Its level is known from where it hangs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u32);

const LEAF_TAG: u32 = 1 << 31;

impl Id {
    /// The empty square of every level.
    pub const EMPTY: Self = Self(0);
    /// A future that has not been computed yet.
    pub const UNKNOWN: Self = Self(u32::MAX);

    pub fn is_leaf(self) -> bool {
        self.0 & LEAF_TAG != 0
    }

    fn index(self) -> usize {
        (self.0 & !LEAF_TAG) as usize
    }
}

/// A square of level n has 2^n cells a side.
pub const LEAF_LEVEL: u32 = 5;
pub type Leaf = [u32; 1 << LEAF_LEVEL];

#[derive(Clone)]
struct Node {
    /// Northwest, northeast, southwest, southeast.
    children: [Id; 4],
    /// The middle half, a quarter of a side's worth of generations later.
    future: Id,
}

/// The tables keep half of each hash beside the id, so that growing them touches no node.
#[derive(Clone)]
pub struct Store {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    node_table: HashTable<(Id, u32)>,
    leaf_table: HashTable<(Id, u32)>,
    /// Futures nearer than a node's own, by the power of two of their generations.
    pub near_futures: HashMap<(Id, u32), Id>,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            nodes: vec![Node { children: [Id::EMPTY; 4], future: Id::EMPTY }],
            leaves: vec![Leaf::default()],
            node_table: HashTable::new(),
            leaf_table: HashTable::new(),
            near_futures: HashMap::default(),
        }
    }
}

#[inline]
fn intern(table: &mut HashTable<(Id, u32)>, hash: u64, equals: impl Fn(Id) -> bool, new: Id) -> Id {
    let widen = |half: u32| u64::from(half) << 32 | u64::from(half);
    let half = hash as u32;
    match table.entry(
        widen(half),
        |&(id, kept)| kept == half && equals(id),
        |&(_, kept)| widen(kept),
    ) {
        Entry::Occupied(entry) => entry.get().0,
        Entry::Vacant(entry) => entry.insert((new, half)).get().0,
    }
}

impl Store {
    /// Up to here, no id can run into the leaf tag.
    pub const MAX_BYTES: u64 = 1 << 35;

    pub fn bytes(&self) -> u64 {
        let tables = self.node_table.allocation_size() + self.leaf_table.allocation_size();
        (size_of_val(&self.nodes[..])
            + size_of_val(&self.leaves[..])
            + tables
            + self.near_futures.capacity() * 16) as u64
    }

    #[inline]
    pub fn join(&mut self, children: [Id; 4]) -> Id {
        let key = children.iter().fold(0, |key, child| key << 32 | u128::from(child.0));
        if key == 0 {
            return Id::EMPTY;
        }
        let new = Id(self.nodes.len() as u32);
        let equals = |id: Id| self.nodes[id.index()].children == children;
        let id = intern(&mut self.node_table, FixedState::default().hash_one(key), equals, new);
        if id == new {
            self.nodes.push(Node { children, future: Id::UNKNOWN });
        }
        id
    }

    #[inline]
    pub fn add_leaf(&mut self, rows: &Leaf) -> Id {
        if *rows == Leaf::default() {
            return Id::EMPTY;
        }
        let new = Id(self.leaves.len() as u32 | LEAF_TAG);
        let equals = |id: Id| self.leaves[id.index()] == *rows;
        let id = intern(&mut self.leaf_table, FixedState::default().hash_one(rows), equals, new);
        if id == new {
            self.leaves.push(*rows);
        }
        id
    }

    #[inline]
    pub fn children(&self, node: Id) -> [Id; 4] {
        self.nodes[node.index()].children
    }

    #[inline]
    pub fn leaf(&self, leaf: Id) -> &Leaf {
        &self.leaves[leaf.index()]
    }

    #[inline]
    pub fn future(&self, node: Id) -> Id {
        self.nodes[node.index()].future
    }

    pub fn set_future(&mut self, node: Id, future: Id) {
        self.nodes[node.index()].future = future;
    }

    /// Two leaves side by side, as the rows of a block.
    #[inline(always)]
    pub fn side_by_side(&self, left: Id, right: Id) -> [u64; 32] {
        let mut rows = [0; 32];
        for ((row, &left), &right) in rows.iter_mut().zip(self.leaf(left)).zip(self.leaf(right)) {
            *row = u64::from(left) | u64::from(right) << 32;
        }
        rows
    }

    /// The middle half of the square that these four make up.
    pub fn middle(&mut self, [nw, ne, sw, se]: [Id; 4], level: u32) -> Id {
        if level > LEAF_LEVEL + 1 {
            return self.join([
                self.children(nw)[3],
                self.children(ne)[2],
                self.children(sw)[1],
                self.children(se)[0],
            ]);
        }
        let rows = [self.side_by_side(nw, ne), self.side_by_side(sw, se)];
        self.add_leaf(&middle_leaf(rows.as_flattened()))
    }

    /// Copies a square from another store, without its futures.
    pub fn import(&mut self, from: &Self, id: Id, copied: &mut HashMap<Id, Id>) -> Id {
        if id == Id::EMPTY {
            return id;
        }
        if let Some(&copy) = copied.get(&id) {
            return copy;
        }
        let copy = if id.is_leaf() {
            self.add_leaf(from.leaf(id))
        } else {
            let children = from.children(id).map(|child| self.import(from, child, copied));
            self.join(children)
        };
        copied.insert(id, copy);
        copy
    }
}

/// The middle 32 by 32 cells of 64 rows.
#[inline(always)]
pub fn middle_leaf(rows: &[u64]) -> Leaf {
    let mut leaf = Leaf::default();
    for (middle, row) in leaf.iter_mut().zip(&rows[16..48]) {
        *middle = (row >> 16) as u32;
    }
    leaf
}
