//! The HashLife recursion.

use fearless_simd::{prelude::*, u64x8};

use super::store::{Id, LEAF_LEVEL, Leaf, Store, middle_leaf};
use crate::life::kernel::{Kernel, LANES, Logic, row_sum, with_kernel};
use crate::observer::Observer;

/// What a square of 64 and a larger one cost to compute, in steps of one tile.
const BASE_WORK: u64 = 24;
const NODE_WORK: u64 = 24;
const POLL_INTERVAL: u64 = 1 << 12;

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
    pub observer: &'a dyn Observer,
    pub max_bytes: u64,
    pub max_work: u64,
    pub work: u64,
    pub next_poll: u64,
}

impl Leap<'_> {
    /// The middle half of `node`, 2^`power` generations later, or as late as its level allows.
    #[inline]
    pub fn future(&mut self, node: Id, level: u32, power: u32) -> Result<Id, Halt> {
        if power >= level - 2 || node == Id::EMPTY {
            let known = self.store.future(node);
            if known != Id::UNKNOWN {
                return Ok(known);
            }
            let future = self.compute(node, level, level - 2)?;
            self.store.set_future(node, future);
            Ok(future)
        } else if let Some(&known) = self.store.near_futures.get(&(node, power)) {
            Ok(known)
        } else {
            let future = self.compute(node, level, power)?;
            self.store.near_futures.insert((node, power), future);
            Ok(future)
        }
    }

    fn compute(&mut self, node: Id, level: u32, power: u32) -> Result<Id, Halt> {
        let corners = self.store.children(node);
        if level == LEAF_LEVEL + 1 {
            self.work += BASE_WORK;
            let leaf = with_kernel!(self.kernel, |simd, logic| run(
                simd,
                logic,
                self.store,
                corners,
                1 << power
            ));
            return Ok(self.store.add_leaf(&leaf));
        }
        self.work += NODE_WORK;
        if self.work >= self.next_poll {
            self.poll()?;
        }
        let [nw, ne, sw, se] = corners.map(|corner| self.store.children(corner));
        let mut nine = [
            corners[0],
            self.store.join([nw[1], ne[0], nw[3], ne[2]]),
            corners[1],
            self.store.join([nw[2], nw[3], sw[0], sw[1]]),
            self.store.join([nw[3], ne[2], sw[1], se[0]]),
            self.store.join([ne[2], ne[3], se[0], se[1]]),
            corners[2],
            self.store.join([sw[1], se[0], sw[3], se[2]]),
            corners[3],
        ];
        for square in &mut nine {
            *square = self.future(*square, level - 1, power)?;
        }
        let quarters = [0, 1, 3, 4].map(|at| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]]);
        if power < level - 2 {
            let four = quarters.map(|quarter| self.store.middle(quarter, level - 1));
            return Ok(self.store.join(four));
        }
        let mut four = quarters.map(|quarter| self.store.join(quarter));
        for square in &mut four {
            *square = self.future(*square, level - 1, power)?;
        }
        Ok(self.store.join(four))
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

/// Runs four leaves for up to 16 generations. Errors creep in from the rim and stop short of the middle.
#[inline(always)]
fn run<S: Simd>(
    simd: S,
    logic: impl Logic,
    store: &Store,
    [nw, ne, sw, se]: [Id; 4],
    generations: u32,
) -> Leaf {
    let mut rows = [store.side_by_side(nw, ne), store.side_by_side(sw, se)];
    let rows = rows.as_flattened_mut();
    let mut vectors = [u64x8::splat(simd, 0); 8];
    for (vector, rows) in vectors.iter_mut().zip(rows.chunks_exact(LANES)) {
        *vector = u64x8::from_slice(simd, rows);
    }
    // The outermost eight rows cannot reach the middle in the last eight generations.
    for _ in 8..generations {
        step(simd, logic, &mut vectors);
    }
    for _ in 0..generations.min(8) {
        step(simd, logic, &mut vectors[1..7]);
    }
    for (vector, rows) in vectors.iter().zip(rows.chunks_exact_mut(LANES)) {
        vector.store_slice(rows);
    }
    middle_leaf(rows)
}

#[inline(always)]
fn step<S: Simd>(simd: S, logic: impl Logic, vectors: &mut [u64x8<S>]) {
    let nothing = u64x8::splat(simd, 0);
    let mut here = row_sum(nothing, vectors[0], nothing);
    let mut above = here;
    for index in 0..vectors.len() {
        let below = if index + 1 < vectors.len() {
            row_sum(nothing, vectors[index + 1], nothing)
        } else {
            here
        };
        vectors[index] = logic.next_rows(simd, [above, here, below], vectors[index]);
        (above, here) = (here, below);
    }
}
