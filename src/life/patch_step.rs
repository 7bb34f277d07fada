//! One generation of a [`Patch`], under each family of rules that takes a byte a cell.

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64, u32x8, u32x16};

use super::bitmap::{bits_at, low_bits};
use super::compiled::{Kernel, with_kernel};
use super::kernel::{Logic, MOST_LANES, Words, row_sum_at, store};
use super::patch::Patch;
use crate::frame::look_up;
use crate::geometry::Rect;
use crate::rules::{Family, Larger, RuleTree};

/// So many looks into a rule's tree take as long as the step of one block of Life.
const LOOKS_PER_WORK: u64 = 6;

/// What a table does to each state without a look into its tree. Each is whole vectors long.
#[derive(Default)]
pub struct Shortcuts {
    /// The next state among neighbors that do not matter.
    alone: Vec<u8>,
    matters: Vec<u8>,
    is_swayed: Vec<u8>,
}

impl Shortcuts {
    pub fn of(tree: &RuleTree) -> Self {
        let [matters, is_swayed] = tree.influences();
        let table = |of: &dyn Fn(usize) -> u8| {
            let mut table: Vec<_> = (0..tree.states.into()).map(of).collect();
            table.resize(table.len().next_multiple_of(64), 0);
            table
        };
        Self {
            alone: table(&|state| tree.next([0, 0, 0, 0, state as u8, 0, 0, 0, 0])),
            matters: table(&|state| matters[state].into()),
            is_swayed: table(&|state| is_swayed[state].into()),
        }
    }
}

/// Room to work in, which is kept from step to step. A clone starts without it.
#[derive(Default)]
pub struct Scratch {
    /// A bit for each cell of a patch and its border that counts as a neighbor, after one spare word.
    counted: Vec<u64>,
    /// A bit for each cell that lives on, or that needs a look into the tree.
    chosen: Vec<u64>,
    sums: Vec<u32>,
    totals: Vec<u32>,
    next: Vec<u8>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Patch {
    /// Leads on from `generation`. Returns a box that holds all changes, and the work that it took.
    pub fn step(
        &mut self,
        kernel: &Kernel,
        generation: u64,
        scratch: &mut Scratch,
    ) -> (Option<Rect>, u64) {
        let work = (self.area.width * self.area.height) as u64 * kernel.block_work / (64 * 32) + 1;
        match kernel.rule.family {
            Family::Table(file) => {
                let (changes, looks) = dispatch!(kernel.level, simd => step_table(simd, self, &file.tree, &kernel.shortcuts, scratch));
                (changes, work + looks / LOOKS_PER_WORK)
            }
            Family::Larger(larger) => {
                let turn = kernel.rule.turn_of(generation);
                (
                    dispatch!(kernel.level, simd => step_larger(simd, self, larger, turn, scratch)),
                    work,
                )
            }
            Family::Binary(_) | Family::Generations(..) => {
                let states = kernel.rule.states();
                (
                    with_kernel!(kernel, generation, |simd, logic| step_generations(
                        simd, logic, self, states, scratch
                    )),
                    work,
                )
            }
        }
    }

    /// Fills `counted` with the cells that pass `test`, and returns how many words a row has.
    #[inline(always)]
    fn count<S: Simd>(
        &self,
        simd: S,
        counted: &mut Vec<u64>,
        test: impl Fn(u8x64<S>) -> mask8x64<S>,
    ) -> usize {
        let (words, rows) = (self.stride.div_ceil(64), self.reach().height as usize);
        counted.resize(1 + words * rows + 1 + MOST_LANES, 0);
        for (row, counted) in counted[1..].chunks_exact_mut(words).take(rows).enumerate() {
            let cells = &self.cells[row * self.stride..][..64 * words];
            for (word, cells) in counted.iter_mut().zip(cells.chunks_exact(64)) {
                *word = test(u8x64::from_slice(simd, cells)).to_bitmask();
            }
        }
        words
    }

    /// Cells in state 0 or 1 go to state 1 if `lives` has their bit, and all others fade.
    #[inline(always)]
    fn age<S: Simd>(
        &mut self,
        simd: S,
        states: u16,
        lives: impl Fn(usize, usize) -> u64,
    ) -> Option<Rect> {
        let (dead, alive) = (u8x64::splat(simd, 0), u8x64::splat(simd, 1));
        self.update(
            simd,
            #[inline(always)]
            |row, vector, cells| {
                let older = cells + cells.min(alive);
                let older = older.simd_eq(states as u8).select(dead, older);
                (mask8x64::from_bitmask(simd, lives(row, vector)) & cells.simd_le(alive))
                    .select(alive, older)
            },
        )
    }
}

/// The cells in state 1 go through the kernel of two-state rules.
#[inline(always)]
fn step_generations<S: Simd>(
    simd: S,
    logic: &mut impl Logic<S>,
    patch: &mut Patch,
    states: u16,
    scratch: &mut Scratch,
) -> Option<Rect> {
    let Scratch { counted, chosen, .. } = scratch;
    let words = patch.count(
        simd,
        counted,
        #[inline(always)]
        |cells| cells.simd_eq(1),
    );
    let length = words * patch.area.height as usize;
    chosen.resize(length + MOST_LANES, 0);
    let lanes = Words::<S>::LEN;
    logic.step(
        simd,
        0..length.div_ceil(lanes),
        &mut chosen[..],
        #[inline(always)]
        |_, vector| {
            let rows = &counted[vector * lanes..];
            [
                row_sum_at(simd, rows),
                row_sum_at(simd, &rows[words..]),
                row_sum_at(simd, &rows[2 * words..]),
            ]
        },
        #[inline(always)]
        |chosen, vector, lives| store::<S>(lives, &mut chosen[vector * lanes..]),
    );
    patch.age(
        simd,
        states,
        #[inline(always)]
        |row, vector| {
            let pair = &chosen[row * words + vector..][..2];
            pair[0] >> 1 | pair[1] << 63
        },
    )
}

/// For each byte, how many of its lowest 1 to 8 bits are set.
static RUNNING_COUNTS: [[u32; 8]; 256] = {
    let (mut counts, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        counts[at / 8][at % 8] = ((at / 8) & ((2 << (at % 8)) - 1)).count_ones();
        at += 1;
    }
    counts
};

/// A table of the live cells above and left of each point gives those in any band by its four corners.
#[inline(always)]
fn step_larger<S: Simd>(
    simd: S,
    patch: &mut Patch,
    rule: &Larger,
    turn: usize,
    scratch: &mut Scratch,
) -> Option<Rect> {
    let Scratch { counted, chosen, sums, totals, .. } = scratch;
    let words = patch.count(
        simd,
        counted,
        #[inline(always)]
        |cells| cells.simd_eq(1),
    );
    let (range, vectors, height) = (patch.border, patch.vectors(), patch.area.height as usize);
    // Only the rows that a neighborhood spans are kept, each in the place of one that is done with.
    let (stride, kept) = (1 + 64 * words, (2 * range + 2).next_power_of_two());
    sums.resize(stride * kept, 0);
    sums[..stride].fill(0);
    totals.resize(64 * vectors, 0);
    chosen.resize(vectors * height, 0);
    let start_of = |row: usize| (row & (kept - 1)) * stride;
    for (row, live) in counted[1..].chunks_exact(words).take(height + 2 * range).enumerate() {
        let [above, here] = sums
            .get_disjoint_mut([
                start_of(row) + 1..start_of(row) + stride,
                start_of(row + 1) + 1..start_of(row + 1) + stride,
            ])
            .expect("rows that differ");
        let mut before = 0;
        for ((word, above), here) in
            live.iter().zip(above.as_chunks::<64>().0).zip(here.as_chunks_mut::<64>().0)
        {
            for (at, byte) in word.to_le_bytes().into_iter().enumerate() {
                let running = u32x8::from_slice(simd, &RUNNING_COUNTS[usize::from(byte)]);
                (u32x8::from_slice(simd, &above[8 * at..][..8]) + running + before)
                    .store_slice(&mut here[8 * at..][..8]);
                before += byte.count_ones();
            }
        }
        let Some(own_row) = row.checked_sub(2 * range) else { continue };
        totals.fill(0);
        let mut top = own_row;
        for band in &rule.bands {
            let corners =
                |row: usize, column: usize| &sums[start_of(row) + column..][..64 * vectors];
            let (left, right, bottom) =
                (range - band.reach, range + band.reach + 1, top + band.rows);
            let (top_left, top_right, bottom_left, bottom_right) = (
                corners(top, left),
                corners(top, right),
                corners(bottom, left),
                corners(bottom, right),
            );
            for (x, total) in totals[..64 * vectors].iter_mut().enumerate() {
                *total = total.wrapping_add(
                    bottom_right[x]
                        .wrapping_sub(bottom_left[x])
                        .wrapping_sub(top_right[x])
                        .wrapping_add(top_left[x]),
                );
            }
            top = bottom;
        }
        for (vector, totals) in totals.as_chunks::<64>().0.iter().enumerate() {
            let mut lives = [0; 2];
            for (lives, ranges) in lives.iter_mut().zip(&rule.turns[turn]) {
                for counts in ranges {
                    for part in 0..4 {
                        let above_least =
                            u32x16::from_slice(simd, &totals[16 * part..][..16]) - *counts.start();
                        *lives |= above_least.simd_le(counts.end() - counts.start()).to_bitmask()
                            << (16 * part);
                    }
                }
            }
            let alive =
                bits_at(&counted[1 + (own_row + range) * words..], (range + 64 * vector) as i64);
            chosen[own_row * vectors + vector] = lives[0] & !alive | lives[1] & alive;
        }
    }
    patch.age(
        simd,
        rule.states,
        #[inline(always)]
        |row, vector| chosen[row * vectors + vector],
    )
}

/// Also returns how many cells needed the tree: those that can be swayed, beside one that matters.
#[inline(always)]
fn step_table<S: Simd>(
    simd: S,
    patch: &mut Patch,
    tree: &RuleTree,
    shortcuts: &Shortcuts,
    scratch: &mut Scratch,
) -> (Option<Rect>, u64) {
    let Scratch { counted, chosen, sums: starts, next, .. } = scratch;
    let words = patch.count(
        simd,
        counted,
        #[inline(always)]
        |cells| look_up(simd, &shortcuts.matters, cells).simd_ne(0),
    );
    let (stride, vectors, height) = (patch.stride, patch.vectors(), patch.area.height as usize);
    next.resize(patch.cells.len(), 0);
    chosen.resize(vectors * height, 0);
    starts.resize(vectors * height, 0);
    // Which vectors have such cells is a toss-up, so they are listed, and then worked off, without a branch.
    let (mut listed, mut looks) = (0, 0);
    for row in 0..height {
        let around = &counted[1 + row * words..][..3 * words];
        for vector in 0..vectors {
            let start = (row + 1) * stride + 1 + 64 * vector;
            let cells = u8x64::from_slice(simd, &patch.cells[start..][..64]);
            look_up(simd, &shortcuts.alone, cells).store_slice(&mut next[start..][..64]);
            let column =
                |word: usize| around[word] | around[words + word] | around[2 * words + word];
            let near = u128::from(column(vector)) | u128::from(column(vector + 1)) << 64;
            let swayed = look_up(simd, &shortcuts.is_swayed, cells).simd_ne(0).to_bitmask();
            let unknown = (near | near >> 1 | near >> 2) as u64
                & swayed
                & low_bits(patch.area.width - 64 * vector as i64);
            (chosen[listed], starts[listed]) = (unknown, start as u32);
            (listed, looks) =
                (listed + usize::from(unknown != 0), looks + u64::from(unknown.count_ones()));
        }
    }
    let (chosen, starts, cells, next) =
        (&mut chosen[..listed], &starts[..listed], &patch.cells[..], &mut next[..]);
    let mut done = 0;
    while done < listed {
        let at = starts[done] as usize + chosen[done].trailing_zeros() as usize;
        chosen[done] &= chosen[done] - 1;
        done += usize::from(chosen[done] == 0);
        let block = &cells[at - stride - 1..][..2 * stride + 3];
        let (above, here, below) = (&block[..3], &block[stride..][..3], &block[2 * stride..][..3]);
        next[at] = tree.next([
            above[0], above[1], above[2], here[0], here[1], here[2], below[0], below[1], below[2],
        ]);
    }
    let changes = patch.update(
        simd,
        #[inline(always)]
        |row, vector, _| {
            u8x64::from_slice(simd, &next[(row + 1) * stride + 1 + 64 * vector..][..64])
        },
    );
    (changes, looks)
}
