//! One pass of the kernel over rows of words, in either layout of a board.

use fearless_simd::prelude::*;

use crate::life::kernel::{Logic, Sum, Words, store};

/// The kernel goes down so many rows at a time, so that each row's sum serves three of them.
pub const BAND_ROWS: usize = 13;

/// Writes `height` rows of `stride` words to `next`. A row that is shorter than a vector writes on into
/// the following ones, so `next` needs slack then. `words` starts one row and one word earlier.
///
/// `sum_at` adds the cells to the left and right to those of the vector after the first of its words.
/// `on_board` tells which bits to keep in the vector at a column.
#[inline(always)]
pub fn step_rows<S: Simd>(
    (simd, logic): (S, &mut impl Logic<S>),
    (words, next): (&[u64], &mut [u64]),
    (stride, height): (usize, usize),
    sum_at: impl Fn(&[u64]) -> Sum<Words<S>>,
    on_board: impl Fn(usize) -> Words<S>,
) {
    let lanes = Words::<S>::LEN;
    for first_row in (0..height).step_by(BAND_ROWS) {
        for column in (0..stride).step_by(lanes) {
            // The last vector overlaps the one before, so as to end with the row.
            let column = column.min(stride.saturating_sub(lanes));
            let (top, mask) = (first_row * stride + column, on_board(column));
            let (mut above, mut here) = (sum_at(&words[top..]), sum_at(&words[top + stride..]));
            // A board has under 2^32 words. Knowing that, the compiler checks each range only once.
            let start_of = |row: usize| (top + row * stride) as u32 as usize;
            logic.step(
                simd,
                0..BAND_ROWS.min(height - first_row),
                next,
                #[inline(always)]
                |_, row| {
                    let start = start_of(row + 2);
                    let around = [above, here, sum_at(&words[start..start + lanes + 2])];
                    [_, above, here] = around;
                    around
                },
                #[inline(always)]
                |next, row, cells| {
                    let start = start_of(row);
                    store::<S>(cells & mask, &mut next[start..start + lanes]);
                },
            );
        }
    }
}
