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
        let nodes_here = self.store.level_mut(level);
        // Most futures are known. The places of the others are noted without a branch.
        let (mut places, mut count) = (vec![0; squares.len()], 0);
        for (place, square) in (0_u32..).zip(&mut *squares) {
            let future = *nodes_here.future_mut(*square, nearer);
            places[count] = place;
            count += usize::from(future == Id::UNKNOWN);
            *square = std::hint::select_unpredictable(future == Id::UNKNOWN, *square, future);
        }
        for places in places[..count].chunks(BATCH) {
            let nodes_here = self.store.level_mut(level);
            let mut batch = Vec::with_capacity(places.len());
            for node in places.iter().map(|&place| squares[place as usize]) {
                let future = nodes_here.future_mut(node, nearer);
                if *future == Id::UNKNOWN {
                    *future = Id::PENDING;
                    batch.push(node);
                }
            }
            let futures = self.compute(&batch, level, power.min(level - 2));
            let nodes_here = self.store.level_mut(level);
            for (index, &node) in batch.iter().enumerate() {
                *nodes_here.future_mut(node, nearer) =
                    futures.as_ref().map_or(Id::UNKNOWN, |futures| futures[index]);
            }
            futures?;
            for &place in places {
                squares[place as usize] = *nodes_here.future_mut(squares[place as usize], nearer);
            }
        }
        Ok(())
    }

    fn compute(&mut self, nodes: &[Id], level: u32, power: u32) -> Result<Vec<Id>, Halt> {
        if self.work >= self.next_poll {
            self.poll()?;
        }
        let count = nodes.len() as u64;
        if self.store.has_states && level == BASE_LEVEL {
            self.work += count * NODE_WORK;
            return Ok(self.store.run_cells(nodes, &self.kernel.rule));
        } else if !self.store.has_states && level == LEAF_LEVEL + 1 {
            self.work +=
                count * BASE_WORK * (1 + (self.kernel.block_work - 1) * SMALL_SQUARE_PENALTY);
            return Ok(nodes.iter().map(|&node| self.run_leaves(node, power)).collect());
        }
        self.work += count * NODE_WORK;
        let mut nines = self.overlapping_ninths(nodes, level);
        self.advance(&mut nines, level - 1, power)?;
        let mut quarters = Vec::with_capacity(4 * nodes.len());
        for nine in nines.as_chunks::<9>().0 {
            let quarter = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
            quarters.extend([quarter(0), quarter(1), quarter(3), quarter(4)]);
        }
        let fours = if power < level - 2 {
            self.store.middles(&quarters, level - 1)
        } else {
            let mut fours = self.store.level_mut(level - 1).join_all(&quarters);
            self.advance(&mut fours, level - 1, power)?;
            fours
        };
        Ok(self.store.level_mut(level - 1).join_all(fours.as_chunks().0))
    }

    /// For each node, the three by three squares of half its side that overlap by half.
    fn overlapping_ninths(&mut self, nodes: &[Id], level: u32) -> Vec<Id> {
        let corners: Vec<_> =
            nodes.iter().map(|&node| self.store.level(level).children(node)).collect();
        let below = self.store.level_mut(level - 1);
        let mut straddling = Vec::with_capacity(5 * nodes.len());
        for corners in &corners {
            let children = |corner: usize| below.children(corners[corner]);
            let (nw, ne, sw, se) = (children(0), children(1), children(2), children(3));
            straddling.extend([
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        let straddling = below.join_all(&straddling);
        let mut nines = Vec::with_capacity(9 * nodes.len());
        for (&[nw, ne, sw, se], &[north, west, center, east, south]) in
            corners.iter().zip(straddling.as_chunks().0)
        {
            nines.extend([nw, north, ne, west, center, east, sw, south, se]);
        }
        nines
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
