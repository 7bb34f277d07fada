//! Counts live cells in square bins, a strip of bins at a time, which suits vectors.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16, u64x8};

use super::bitmap::low_bits;
use super::cell_set::{BLOCK_ROWS, Block};

/// A strip is so many bins wide: their counts fill the widest vector.
pub const STRIP: usize = 16;
/// A word for each of so many bins fills it too.
const HALF_STRIP: usize = STRIP / 2;

/// The live cells in one row of a strip.
pub type Counts = [f32; STRIP];

/// Counts a block in bins of `side`, and hands `take` each strip that has cells, after its first column
/// and row. The block's `corner` is measured from that of bin (0, 0). `room` is where the strips are written.
#[inline(always)]
pub fn count_block<S: Simd>(
    simd: S,
    block: &Block,
    corner: (i64, i64),
    side: i64,
    room: &mut [Counts; BLOCK_ROWS],
    mut take: impl FnMut(i64, i64, &[Counts]),
) {
    let (occupied, rows) = (block.columns(), block.0.as_chunks::<HALF_STRIP>().0);
    let (mut column, mut left, width) = (0, -corner.0, STRIP as i64 * side);
    while left < 64 {
        let columns = occupied & low_bits(left + width) & !low_bits(left);
        if columns != 0 {
            let mut has_cells = 0;
            for (index, rows) in rows.iter().enumerate() {
                let cells = u64x8::from_slice(simd, rows) & columns;
                has_cells |= cells.simd_ne(0).to_bitmask() << (index * HALF_STRIP);
            }
            let (top, bottom) =
                (has_cells.trailing_zeros() as usize, has_cells.ilog2() as usize + 1);
            let (rows, y) = (&block.0[top..bottom], corner.1 + top as i64);
            let (row, above) = (y / side, (y % side) as usize);
            let height = match side {
                1 => spread_cells(simd, rows, left, room),
                _ => count_rows(simd, rows, (left, above), side as usize, room),
            };
            take(column, row, &room[..height]);
        }
        (column, left) = (column + STRIP as i64, left + width);
    }
}

/// For bins of one cell, the first of them at bit `left`. Returns how many rows it wrote.
#[inline(always)]
fn spread_cells<S: Simd>(simd: S, rows: &[u64], left: i64, strip: &mut [Counts]) -> usize {
    let (one, none) = (f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
    for (row, counts) in rows.iter().zip(strip) {
        let cells = row >> left.max(0) << (-left).max(0);
        mask32x16::from_bitmask(simd, cells).select(one, none).store_slice(counts);
    }
    rows.len()
}

/// The first bin starts at bit `left`, and so many rows `above` the first. Returns how many rows of bins
/// it wrote.
#[inline(always)]
fn count_rows<S: Simd>(
    simd: S,
    rows: &[u64],
    (left, above): (i64, usize),
    side: usize,
    strip: &mut [Counts],
) -> usize {
    let mut masks = [0; STRIP];
    for (bin, mask) in masks.iter_mut().enumerate() {
        let start = left + (bin * side) as i64;
        *mask = low_bits(start + side as i64) & !low_bits(start);
    }
    let (left_masks, right_masks) = masks.split_at(HALF_STRIP);
    let masks = (u64x8::from_slice(simd, left_masks), u64x8::from_slice(simd, right_masks));
    let (none, middle) = (u64x8::splat(simd, 0), left + (HALF_STRIP * side) as i64);
    let (needs_left, needs_right) = (middle > 0, middle < 64);
    let (mut sums, mut rows_left, mut height) = ((none, none), side - above, 0);
    for (y, &row) in rows.iter().enumerate() {
        // Large bins leave half of a strip outside the word.
        if needs_left {
            sums.0 += (masks.0 & row).count_ones();
        }
        if needs_right {
            sums.1 += (masks.1 & row).count_ones();
        }
        rows_left -= 1;
        if rows_left == 0 || y + 1 == rows.len() {
            let counts: u32x16<S> = sums.0.narrow(sums.1);
            counts.bitcast::<i32x16<S>>().to_float::<f32x16<S>>().store_slice(&mut strip[height]);
            (sums, rows_left, height) = ((none, none), side, height + 1);
        }
    }
    height
}
