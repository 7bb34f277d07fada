//! The HashLife recursion. It takes a batch of squares of one level at a time, because each look-up
//! is a wait for memory, and the processor can wait for dozens as quickly as for one.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::states::BASE_LEVEL;
use super::store::{Id, LEAF_LEVEL, Store, middle_leaf};
use crate::life::compiled::{Kernel, with_kernel};
use crate::life::kernel::{Logic, Words, around_rows, load, row_sum, store};
use crate::observer::Observer;

/// What a square of 64 and a larger one cost to compute, in steps of one tile.
const BASE_WORK: u64 = 24;
const NODE_WORK: u64 = 16;
/// What a rule costs beyond Life's counts so many times in a small square. It takes half as long again
/// there as in tiles, and the rest ends a losing trial sooner.
const SMALL_SQUARE_PENALTY: u64 = 3;
/// Enough squares to overlap their waits, and few enough that their children stay in the cache.
const BATCH: usize = 1024;
/// The work between two looks at the limits: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 1 << 12;

/// Above the power of any leap.
const SECOND_TURN_KEYS: u32 = 64;

/// Why a leap was given up. What it computed stays in the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    OutOfWork,
    OutOfMemory,
    Cancelled,
}

pub struct Leap<'a> {
    pub store: &'a mut Store,
    pub kernel: &'a Kernel,
    /// The generation at which it starts. Its parts start an even number of generations later.
    pub now: u64,
    pub observer: &'a dyn Observer,
    pub max_bytes: u64,
    pub max_work: u64,
    pub work: u64,
    pub next_poll: u64,
    /// By level.
    pub lists: Vec<Lists>,
}

/// What the work on one level is written in. Batches are small, so new lists for each would take long.
#[derive(Default)]
pub struct Lists {
    unknown: Vec<u32>,
    batch: Vec<Id>,
    futures: Vec<Id>,
    /// Squares of the level below that are to be joined, and what they are joined to.
    squares: Vec<[Id; 4]>,
    joined: Vec<Id>,
}

impl Leap<'_> {
    /// Replaces each square with its middle half, 2^`power` generations later or as late as its
    /// level allows.
    pub fn advance(&mut self, squares: &mut [Id], level: u32, power: u32) -> Result<(), Halt> {
        // Futures from a rule's second turn are kept apart from all those from its first.
        let nearer = match self.kernel.rule.turn_of(self.now) {
            0 => (power < level - 2).then_some(power),
            _ => Some(SECOND_TURN_KEYS + power.min(level - 2)),
        };
        self.lists.resize_with(self.lists.len().max(level as usize + 1), Lists::default);
        let mut lists = std::mem::take(&mut self.lists[level as usize]);
        let mut unknown = std::mem::take(&mut lists.unknown);
        self.store.level_mut(level).take_known_futures(squares, nearer, &mut unknown);
        for places in unknown.chunks(BATCH) {
            let nodes_here = self.store.level_mut(level);
            lists.batch.clear();
            for node in places.iter().map(|&place| squares[place as usize]) {
                let future = nodes_here.future_mut(node, nearer);
                if *future == Id::UNKNOWN {
                    *future = Id::PENDING;
                    lists.batch.push(node);
                }
            }
            let outcome = self.compute(&mut lists, level, power.min(level - 2));
            let nodes_here = self.store.level_mut(level);
            for (index, &node) in lists.batch.iter().enumerate() {
                *nodes_here.future_mut(node, nearer) =
                    if outcome.is_ok() { lists.futures[index] } else { Id::UNKNOWN };
            }
            outcome?;
            for &place in places {
                squares[place as usize] = *nodes_here.future_mut(squares[place as usize], nearer);
            }
        }
        self.lists[level as usize] = Lists { unknown, ..lists };
        Ok(())
    }

    /// Computes the futures of a batch.
    fn compute(&mut self, lists: &mut Lists, level: u32, power: u32) -> Result<(), Halt> {
        if self.work >= self.next_poll {
            self.poll()?;
        }
        let Lists { batch, futures, squares, joined, .. } = lists;
        let count = batch.len() as u64;
        futures.clear();
        if self.store.has_states && level == BASE_LEVEL {
            self.work += count * NODE_WORK;
            self.store.run_cells(batch, &self.kernel.rule, futures);
            return Ok(());
        } else if !self.store.has_states && level == LEAF_LEVEL + 1 {
            self.work +=
                count * BASE_WORK * (1 + (self.kernel.block_work - 1) * SMALL_SQUARE_PENALTY);
            futures.extend(batch.iter().map(|&node| self.run_leaves(node, power)));
            return Ok(());
        }
        self.work += count * NODE_WORK;
        self.overlapping_ninths(batch, level, squares, joined);
        self.advance(joined, level - 1, power)?;

        let (corners, others) = joined.split_at(4 * batch.len());
        squares.clear();
        for (&[nw, ne, sw, se], &[north, west, center, east, south]) in
            corners.as_chunks().0.iter().zip(others.as_chunks().0)
        {
            squares.extend_from_slice(&[
                [nw, north, west, center],
                [north, ne, center, east],
                [west, center, sw, south],
                [center, east, south, se],
            ]);
        }
        joined.clear();
        if power < level - 2 {
            self.store.middles(squares, level - 1, joined);
        } else {
            self.store.level_mut(level - 1).join_all(squares, joined);
            self.advance(joined, level - 1, power)?;
        }
        self.store.level_mut(level - 1).join_all(joined.as_chunks().0, futures);
        Ok(())
    }

    /// Each node has three by three squares of half its side that overlap by half. This lists the four
    /// corners of all `nodes`, and then their five others, which it joins by way of `squares`.
    fn overlapping_ninths(
        &mut self,
        nodes: &[Id],
        level: u32,
        squares: &mut Vec<[Id; 4]>,
        ninths: &mut Vec<Id>,
    ) {
        ninths.clear();
        for &node in nodes {
            let corners = self.store.level(level).children(node);
            corners.iter().for_each(|&corner| self.store.level(level - 1).prefetch(corner));
            ninths.extend_from_slice(&corners);
        }
        let below = self.store.level_mut(level - 1);
        squares.clear();
        for corners in ninths.as_chunks::<4>().0 {
            let children = |corner: usize| below.children(corners[corner]);
            let (nw, ne, sw, se) = (children(0), children(1), children(2), children(3));
            squares.extend_from_slice(&[
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        below.join_all(squares, ninths);
    }

    fn run_leaves(&mut self, node: Id, power: u32) -> Id {
        let leaves = self.store.level(LEAF_LEVEL + 1).children(node);
        let [nw, ne, sw, se] = leaves;
        let mut rows = [self.store.side_by_side(nw, ne), self.store.side_by_side(sw, se)];
        let (rows, generations) = (rows.as_flattened_mut(), 1 << power);
        // A rule that takes turns needs another logic for each generation.
        let run_length = if self.kernel.rule.alternates() { 1 } else { generations };
        for done in (0..generations).step_by(run_length as usize) {
            let left = generations - done - run_length..generations - done;
            with_kernel!(self.kernel, self.now + u64::from(done), |simd, logic| run(
                simd, logic, rows, left
            ));
        }
        let leaf = middle_leaf(rows);
        self.store.add_leaf(&leaf)
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.next_poll = self.work + POLL_INTERVAL;
        if self.observer.cancelled() {
            Err(Halt::Cancelled)
        } else if self.store.bytes() > self.max_bytes {
            Err(Halt::OutOfMemory)
        } else if self.work > self.max_work {
            Err(Halt::OutOfWork)
        } else {
            Ok(())
        }
    }
}

/// Runs the rows of four leaves for a generation for each count in `left` of those that will follow it,
/// 15 at most. Errors creep in from the rim and stop short of the middle.
#[inline(always)]
fn run<S: Simd>(simd: S, logic: &mut impl Logic<S>, rows: &mut [u64], left: Range<u32>) {
    let rows = &mut rows[..64];
    // The outermost eight rows cannot reach the middle in the last eight generations.
    for _ in left.start.max(8)..left.end {
        step(simd, logic, rows);
    }
    for _ in left.start..left.end.min(8) {
        step(simd, logic, &mut rows[8..56]);
    }
}

#[inline(always)]
fn step<S: Simd>(simd: S, logic: &mut impl Logic<S>, rows: &mut [u64]) {
    let (lanes, nothing) = (Words::<S>::LEN, Words::<S>::splat(simd, 0));
    let mut here = row_sum(nothing, load(simd, rows), nothing);
    let mut above = here;
    logic.step(
        simd,
        0..rows.len() / lanes,
        rows,
        #[inline(always)]
        |rows, vector| {
            let below = &rows[(vector + 1) * lanes..];
            let sums = [
                above,
                here,
                if below.is_empty() { here } else { row_sum(nothing, load(simd, below), nothing) },
            ];
            [_, above, here] = sums;
            around_rows::<S>(sums)
        },
        #[inline(always)]
        |rows, vector, cells| store::<S>(cells, &mut rows[vector * lanes..]),
    );
}
