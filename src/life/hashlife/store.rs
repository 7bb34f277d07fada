//! Interned quadtree nodes: each distinct square of cells is stored once.

use std::hash::BuildHasher;

use fearless_simd::dispatch;
use foldhash::{HashMap, fast::FixedState};

use super::interner::Interner;
use crate::prefetch::prefetch;

/// A square's number among those of its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u32);

impl Id {
    /// The empty square of every level.
    pub const EMPTY: Self = Self(0);
    /// A future that has not been computed yet.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// A future that is in the batch being computed.
    pub const PENDING: Self = Self(u32::MAX - 1);

    /// In a store that has states, a square of level 0 is a cell and its number is its state.
    pub fn of_state(state: u8) -> Self {
        Self(state.into())
    }

    pub fn state(self) -> u8 {
        self.0 as u8
    }
}

/// A square of level n has 2^n cells a side.
pub const LEAF_LEVEL: u32 = 5;
const LEVELS: usize = 64;
/// So many look-ups are under way at once. With more, the first would leave the cache before their use.
const GROUP: usize = 128;
pub type Leaf = [u32; 1 << LEAF_LEVEL];

#[derive(Clone)]
#[repr(C)]
struct Node {
    /// Northwest, northeast, southwest, southeast.
    children: [Id; 4],
    /// The middle half, a quarter of a side's worth of generations later.
    future: Id,
}

/// Four ids as one number, which compares without a branch.
#[inline(always)]
fn key(children: &[Id; 4]) -> u128 {
    let pair = |at: usize| u64::from(children[at].0) | u64::from(children[at + 1].0) << 32;
    u128::from(pair(0)) | u128::from(pair(2)) << 64
}

#[inline(always)]
fn hash_children(children: &[Id; 4]) -> u64 {
    FixedState::default().hash_one(key(children))
}

fn hash_leaf(leaf: &Leaf) -> u64 {
    FixedState::default().hash_one(leaf)
}

/// A square on its way through the table.
#[derive(Clone, Copy, Default)]
struct Lookup {
    hash: u64,
    /// Among the squares of its group.
    place: u32,
    guess: u32,
}

/// The nodes of one level. Kept apart, the few and busy small ones stay in the processor's cache.
#[derive(Clone)]
pub struct Level {
    nodes: Vec<Node>,
    table: Interner,
    /// Futures nearer than a node's own, by the power of two of their generations.
    near_futures: HashMap<(Id, u32), Id>,
}

impl Level {
    fn new() -> Self {
        let empty = Node { children: [Id::EMPTY; 4], future: Id::EMPTY };
        Self { nodes: vec![empty], table: Interner::default(), near_futures: HashMap::default() }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.table.bytes() + self.near_futures.capacity() * 16
    }

    #[inline(always)]
    pub fn children(&self, node: Id) -> [Id; 4] {
        self.nodes[node.0 as usize].children
    }

    #[inline(always)]
    pub fn prefetch(&self, node: Id) {
        prefetch(&self.nodes, node.0 as usize);
    }

    /// Where a node's future is kept: its own, or another by its key, such as the power of two of its generations.
    #[inline(always)]
    pub fn future_mut(&mut self, node: Id, nearer: Option<u32>) -> &mut Id {
        match nearer {
            Some(power) if node != Id::EMPTY => {
                self.near_futures.entry((node, power)).or_insert(Id::UNKNOWN)
            }
            _ => &mut self.nodes[node.0 as usize].future,
        }
    }

    /// Replaces each square whose future is known with that, and lists the places of the others.
    pub fn take_known_futures(
        &mut self,
        squares: &mut [Id],
        nearer: Option<u32>,
        unknown: &mut Vec<u32>,
    ) {
        match nearer {
            None => replace_known(squares, unknown, |node| self.nodes[node.0 as usize].future),
            _ => replace_known(squares, unknown, |node| *self.future_mut(node, nearer)),
        }
    }

    pub fn join(&mut self, children: [Id; 4]) -> Id {
        match key(&children) {
            0 => Id::EMPTY,
            _ => self.join_hashed(children, hash_children(&children)),
        }
    }

    /// Joins many at once, so that their waits for memory overlap, and appends them to `ids`.
    pub fn join_all(&mut self, squares: &[[Id; 4]], ids: &mut Vec<Id>) {
        let start = ids.len();
        ids.resize(start + squares.len(), Id::EMPTY);
        dispatch!(fearless_simd::Level::new(), _simd => {
            for (squares, ids) in squares.chunks(GROUP).zip(ids[start..].chunks_mut(GROUP)) {
                self.join_group(squares, ids);
            }
        });
    }

    /// Which squares are empty, and which guesses wrong, is a toss-up, so both are noted without a branch.
    #[inline(always)]
    fn join_group(&mut self, squares: &[[Id; 4]], ids: &mut [Id]) {
        let Self { nodes, table, .. } = self;
        let (mut lookups, mut count) = ([Lookup::default(); GROUP], 0);
        for (place, children) in squares.iter().enumerate() {
            let hash = hash_children(children);
            table.prefetch(hash);
            lookups[count % GROUP] = Lookup { hash, place: place as u32, guess: 0 };
            count += usize::from(key(children) != 0);
        }
        let lookups = &mut lookups[..count];
        for lookup in &mut *lookups {
            lookup.guess = table.guess(lookup.hash);
            prefetch(nodes, lookup.guess as usize);
        }
        let mut wrong = 0;
        for index in 0..count {
            let lookup @ Lookup { place, guess, .. } = lookups[index];
            (ids[place as usize], lookups[wrong]) = (Id(guess), lookup);
            wrong +=
                usize::from(key(&nodes[guess as usize].children) != key(&squares[place as usize]));
        }
        for &Lookup { hash, place, .. } in &lookups[..wrong] {
            ids[place as usize] = self.join_hashed(squares[place as usize], hash);
        }
    }

    #[inline(always)]
    fn join_hashed(&mut self, children: [Id; 4], hash: u64) -> Id {
        let equals = |number: usize| key(&self.nodes[number].children) == key(&children);
        let number = self.table.intern(hash, self.nodes.len(), equals);
        if number == self.nodes.len() {
            self.nodes.push(Node { children, future: Id::UNKNOWN });
            self.table.reserve(&self.nodes, |node| hash_children(&node.children));
        }
        Id(number as u32)
    }
}

/// Whether a future is known is a toss-up, so this does not branch on it.
#[inline(always)]
fn replace_known(squares: &mut [Id], unknown: &mut Vec<u32>, mut future_of: impl FnMut(Id) -> Id) {
    unknown.resize(squares.len(), 0);
    let (places, mut count) = (&mut unknown[..], 0);
    for (place, square) in squares.iter_mut().enumerate() {
        let future = future_of(*square);
        places[count] = place as u32;
        count += usize::from(future == Id::UNKNOWN);
        *square = std::hint::select_unpredictable(future == Id::UNKNOWN, *square, future);
    }
    unknown.truncate(count);
}

#[derive(Clone)]
pub struct Store {
    /// Whether its nodes go down to single cells, in place of leaves of bits.
    pub has_states: bool,
    /// By level. Empty until the first square is made, since most worlds never need one.
    levels: Vec<Level>,
    leaves: Vec<Leaf>,
    leaf_table: Interner,
}

impl Store {
    /// Up to here, ids fit into 32 bits.
    pub const MAX_BYTES: u64 = 1 << 34;

    pub fn new(has_states: bool) -> Self {
        Self {
            has_states,
            levels: Vec::new(),
            leaves: vec![Leaf::default()],
            leaf_table: Interner::default(),
        }
    }

    /// The level of the squares that have no children.
    #[inline(always)]
    pub fn leaf_level(&self) -> u32 {
        if self.has_states { 0 } else { LEAF_LEVEL }
    }

    pub fn bytes(&self) -> u64 {
        let leaves = size_of_val(&self.leaves[..]) + self.leaf_table.bytes();
        (leaves + self.levels.iter().map(Level::bytes).sum::<usize>()) as u64
    }

    #[inline(always)]
    pub fn level(&self, level: u32) -> &Level {
        &self.levels[level as usize]
    }

    #[inline(always)]
    pub fn level_mut(&mut self, level: u32) -> &mut Level {
        if self.levels.is_empty() {
            self.levels = vec![Level::new(); LEVELS];
        }
        &mut self.levels[level as usize]
    }

    pub fn add_leaf(&mut self, rows: &Leaf) -> Id {
        if *rows == Leaf::default() {
            return Id::EMPTY;
        }
        let number = self
            .leaf_table
            .intern(hash_leaf(rows), self.leaves.len(), |number| self.leaves[number] == *rows);
        if number == self.leaves.len() {
            self.leaves.push(*rows);
            self.leaf_table.reserve(&self.leaves, hash_leaf);
        }
        Id(number as u32)
    }

    #[inline(always)]
    pub fn leaf(&self, leaf: Id) -> &Leaf {
        &self.leaves[leaf.0 as usize]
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

    /// The middle half of the square of `level` that four quarters make up.
    pub fn middle(&mut self, quarters: [Id; 4], level: u32) -> Id {
        let mut middle = Vec::new();
        self.middles(&mut [quarters], level, &mut middle);
        middle[0]
    }

    /// The same for many `squares`, which it spoils. It appends the middles to `ids`.
    pub fn middles(&mut self, squares: &mut [[Id; 4]], level: u32, ids: &mut Vec<Id>) {
        if level > self.leaf_level() + 1 {
            let nodes_here = self.level_mut(level - 1);
            for quarters in &mut *squares {
                *quarters = std::array::from_fn(|n| nodes_here.children(quarters[n])[3 - n]);
            }
            return nodes_here.join_all(squares, ids);
        }
        for &mut [nw, ne, sw, se] in squares {
            let rows = [self.side_by_side(nw, ne), self.side_by_side(sw, se)];
            ids.push(self.add_leaf(&middle_leaf(rows.as_flattened())));
        }
    }

    /// Copies a square from another store, without its futures.
    pub fn import(
        &mut self,
        from: &Self,
        id: Id,
        level: u32,
        copied: &mut HashMap<(Id, u32), Id>,
    ) -> Id {
        if level == self.leaf_level() {
            return if self.has_states { id } else { self.add_leaf(from.leaf(id)) };
        }
        if let Some(&copy) = copied.get(&(id, level)) {
            return copy;
        }
        let children =
            from.level(level).children(id).map(|child| self.import(from, child, level - 1, copied));
        let copy = self.level_mut(level).join(children);
        copied.insert((id, level), copy);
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
