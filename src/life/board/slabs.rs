//! Many generations of a board on several threads, where one generation is too short to share.
//!
//! Each thread copies a slab of rows, with a margin of a row for each generation. What it cannot know of
//! the rows beyond creeps in by one row a generation, and so stops at the slab.

use std::ops::Range;

use super::{Board, MOST_LANES, WORDS_PER_THREAD, step_rows};
use crate::life::compiled::{Kernel, with_kernel};
use crate::life::edges::{Join, Topology};

/// Fewer would not pay for copying the slabs.
const LEAST_GENERATIONS: usize = 8;
/// A slab has so many rows for each generation, so that its margins add a quarter at most.
const LEAST_ROWS_PER_GENERATION: usize = 4;

/// Whether the sides wrap and whether the ends do, if no edge shifts or twists.
fn plain_wraps(topology: Topology) -> Option<(bool, bool)> {
    let Topology::Joined { sides, ends } = topology else { return None };
    let wraps = |join| match join {
        Join::Wrap(0) => Some(true),
        Join::Dead | Join::Never => Some(false),
        _ => None,
    };
    wraps(sides).zip(wraps(ends))
}

impl Board {
    /// Leads on from each of `generations`.
    pub fn advance(&mut self, kernel: &Kernel, generations: Range<u64>, threads: usize) {
        let count = (generations.end - generations.start) as usize;
        let (rows, stride) = (self.shape.rows(), self.shape.stride);
        let height = self.shape.area.height as usize;
        let slabs = threads
            .min(count * rows.len() / WORDS_PER_THREAD)
            .min(height / (LEAST_ROWS_PER_GENERATION * count));
        let Some(wraps) =
            plain_wraps(self.shape.topology).filter(|_| slabs > 1 && count >= LEAST_GENERATIONS)
        else {
            return generations.for_each(|generation| self.step(kernel, generation, threads));
        };
        let (mut next, slab_height) = (self.take_spare(), height.div_ceil(slabs));
        std::thread::scope(|scope| {
            let mut parts = next[rows].chunks_mut(slab_height * stride).enumerate();
            let (own, board, generations) = (parts.next(), &*self, &generations);
            let run = move |(index, part): (usize, &mut [u64])| {
                board.run_slab(index * slab_height, wraps, kernel, generations.clone(), part)
            };
            parts.for_each(|part| _ = scope.spawn(move || run(part)));
            own.map(run);
        });
        self.replace_words(next);
    }

    /// Writes to `later` what the rows from `top` on will be.
    fn run_slab(
        &self,
        top: usize,
        (sides_wrap, ends_wrap): (bool, bool),
        kernel: &Kernel,
        generations: Range<u64>,
        later: &mut [u64],
    ) {
        let (stride, (width, height)) = (self.shape.stride, self.shape.area.size());
        let margin = (generations.end - generations.start) as usize;
        let (first_row, row_count) =
            (top as i64 - margin as i64, later.len() / stride + 2 * margin);
        // Rows are laid out as on the board, after one spare word. Those past a dead end stay empty.
        let mut words = vec![0; 1 + row_count * stride + 1 + MOST_LANES];
        let in_slab = |row: i64| (row - first_row).clamp(0, row_count as i64) as usize;
        let real = if ends_wrap { 0..row_count } else { in_slab(0)..in_slab(height) };
        for row in real.clone() {
            let from = (first_row + row as i64).rem_euclid(height) as usize;
            let from = &self.words[self.shape.rows().start + from * stride..][..stride];
            words[1 + row * stride..][..stride].copy_from_slice(from);
        }
        let mut next = vec![0; words.len()];
        for (done, generation) in generations.enumerate() {
            let known = |lost: usize| real.start.max(lost)..real.end.min(row_count - lost);
            if sides_wrap {
                known(done).for_each(|row| wrap_row(&mut words[row * stride..], width as usize));
            }
            let rows = known(done + 1);
            with_kernel!(kernel, generation, |simd, logic| step_rows(
                simd,
                logic,
                &words[(rows.start - 1) * stride..],
                &mut next[1 + rows.start * stride..1 + rows.end * stride],
                &self.shape.on_board
            ));
            std::mem::swap(&mut words, &mut next);
        }
        later.copy_from_slice(&words[1 + margin * stride..][..later.len()]);
    }
}

/// Fills the spare bits on both sides of the row that starts at the second of `words`.
#[inline(always)]
fn wrap_row(words: &mut [u64], width: usize) {
    let (first, last) = (words[1] & 1, words[1 + (width - 1) / 64] >> ((width - 1) % 64) & 1);
    words[0] = words[0] & u64::MAX >> 1 | last << 63;
    words[1 + width / 64] |= first << (width % 64);
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::Rect;
    use crate::life::Cells;

    #[test]
    fn slabs_give_the_cells_that_single_steps_give() {
        for case in 0..24 {
            let rng = &mut Xoshiro256PlusPlus::seed_from_u64(case);
            let width = *[1, 62, 63, 64, 127, 300].choose(rng).unwrap();
            let count = rng.random_range(LEAST_GENERATIONS..90);
            // Large enough for three slabs.
            let height =
                (3 * WORDS_PER_THREAD / count + 12 * count) as i64 + rng.random_range(0..9);
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            let cells: Cells = places.filter(|_| rng.random_bool(0.4)).collect();
            let joins = [Join::Dead, Join::Wrap(0)];
            let (sides, ends) = (joins[case as usize % 2], joins[case as usize / 2 % 2]);
            let rule = ["B3/S23", "B2-a/S12", "B017/S1"].choose(rng).unwrap().parse().unwrap();
            let (kernel, area) = (Kernel::new(rule), Rect::new(0, 0, width, height));
            let mut stepped = Board::new(&cells, area, Topology::Joined { sides, ends });
            let mut in_slabs = stepped.clone();
            stepped.advance(&kernel, 1..1 + count as u64, 1);
            in_slabs.advance(&kernel, 1..1 + count as u64, 3);
            assert!(stepped == in_slabs, "case {case}");
        }
    }
}
