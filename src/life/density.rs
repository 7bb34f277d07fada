//! How many live cells each pixel holds, for pictures with less than a pixel a cell.
//!
//! Cells are counted in square bins that are no larger than a pixel, and a bin's count is shared
//! among the pixels that it overlaps. Bins are aligned powers of two, so HashLife can read their
//! counts from its squares, and every engine gets the same result.

use fearless_simd::{Level, dispatch};

use super::bitmap::low_bits;
use super::cell_set::{BLOCK_ROWS, Block, Place, area_of};
use crate::geometry::Rect;

/// A bin's side is at most this share of a pixel's. Larger bins would blur, and smaller cost more.
const MOST_BIN_SHARE: f64 = 0.5;
/// Pixels of up to so many whole cells a side are bins themselves, so their counts are exact.
const MOST_EXACT_SIDE: f64 = 16.0;
/// Shares are multiples of one in this many, so that sums are exact in whatever order they are made.
const SHARE_STEPS: f64 = 16.0;
/// Rows are cut into pieces of so many pixels, and only those with cells are ever read or emptied.
const PIECE: usize = 64;
/// So many bins are counted together: a word for each fills the widest vector.
const GROUP: usize = 8;

/// Pixels that lie over the world.
#[derive(Clone, Copy)]
pub struct PixelGrid {
    /// The cells that they touch.
    pub cells: Rect,
    /// How much of the first column and of the first row lies outside them.
    pub offset: (f64, f64),
    pub cells_per_pixel: f64,
    pub size: (usize, usize),
    /// Pixels that move are never bins themselves, or a frame here and there would be sharper.
    pub moves: bool,
}

/// A bin's column and row, and its live cells.
pub type Bin = (i64, i64, f32);

/// The first of the two pixels that a bin overlaps on one axis, counted from 1, and its share of the bin.
type Overlap = (u32, f32);

#[derive(Default)]
pub struct Density {
    /// The cells of all bins.
    area: Rect,
    bin_side: i64,
    /// Whether each bin is a pixel.
    is_exact: bool,
    columns: Vec<Overlap>,
    rows: Vec<Overlap>,
    /// With a border of a row or a piece around the picture, for the bins that stick out of it.
    pixels: Vec<f32>,
    /// For each piece.
    is_touched: Vec<bool>,
    size: (usize, usize),
}

impl Density {
    /// Empties it, and lays it over the world anew.
    pub fn reset(&mut self, grid: PixelGrid) {
        let PixelGrid { cells, offset, cells_per_pixel, size, moves } = grid;
        let is_whole = (cells_per_pixel - cells_per_pixel.round()).abs() < 1e-9;
        let is_exact =
            is_whole && cells_per_pixel <= MOST_EXACT_SIDE && offset == (0.0, 0.0) && !moves;
        let side = match is_exact {
            true => cells_per_pixel.round() as i64,
            false => 1 << ((cells_per_pixel * MOST_BIN_SHARE) as i64).max(1).ilog2(),
        };
        let axis = |first_cell: i64, offset: f64, pixels: usize| {
            let before = if is_exact { 0 } else { first_cell.rem_euclid(side) };
            let width = side as f64 / cells_per_pixel;
            let start = -(before as f64 + offset) / cells_per_pixel;
            let overlap = |bin: usize| overlap(start + (bin as f64 + 0.5) * width, width);
            let overlaps: Vec<_> =
                (0..).map(overlap).take_while(|&(pixel, _)| pixel as usize <= pixels).collect();
            (first_cell - before..first_cell - before + overlaps.len() as i64 * side, overlaps)
        };
        let (across, down);
        (across, self.columns) = axis(cells.x, offset.0, size.0);
        (down, self.rows) = axis(cells.y, offset.1, size.1);
        (self.area, self.bin_side, self.size) = (Rect::spanning(across, down), side, size);
        self.is_exact = is_exact;
        for (piece, is_touched) in self.pixels.chunks_exact_mut(PIECE).zip(&mut self.is_touched) {
            if std::mem::take(is_touched) {
                piece.fill(0.0);
            }
        }
        let length = self.stride() * (size.1 + 2);
        if self.pixels.len() != length {
            (self.pixels, self.is_touched) = (vec![0.0; length], vec![false; length / PIECE]);
        }
    }

    fn stride(&self) -> usize {
        PIECE + (self.size.0 + 1).next_multiple_of(PIECE)
    }

    /// The live cells in each pixel of the pieces that may have any, in reading order. Each piece is
    /// up to 64 pixels, and comes after the position of its first.
    pub fn pieces(&self) -> impl Iterator<Item = ((usize, usize), &[f32])> + Clone {
        let ((width, height), stride) = (self.size, self.stride());
        let row = move |y: usize| {
            let start = (y + 1) * stride + PIECE;
            let pieces =
                self.pixels[start..][..width].chunks(PIECE).zip(&self.is_touched[start / PIECE..]);
            let touched = pieces.enumerate().filter(|(_, (_, is_touched))| **is_touched);
            touched.map(move |(piece, (counts, _))| ((piece * PIECE, y), counts))
        };
        (0..height).flat_map(row)
    }

    pub(super) fn area(&self) -> Rect {
        self.area
    }

    pub(super) fn bin_side(&self) -> i64 {
        self.bin_side
    }

    /// The bin that holds a cell, and the cell's place in it.
    pub(super) fn bin_of(&self, (x, y): (i64, i64)) -> ((i64, i64), (i64, i64)) {
        let (x, y, side) = (x - self.area.x, y - self.area.y, self.bin_side);
        ((x.div_euclid(side), y.div_euclid(side)), (x.rem_euclid(side), y.rem_euclid(side)))
    }

    pub(super) fn add_block(&mut self, place: Place, block: &Block) {
        let area = area_of(place);
        let (corner, side) = ((area.x - self.area.x, area.y - self.area.y), self.bin_side);
        if self.is_exact && self.area.contains(area) {
            dispatch!(Level::new(), _simd => self.add_whole_rows(block, corner));
        } else if area.overlaps(self.area) {
            dispatch!(Level::new(), _simd => count_block(block, corner, side, #[inline(always)] |bin| self.add(bin)));
        }
    }

    /// Counts a block that lies inside the picture a row of pixels at a time, which suits vectors.
    #[inline(always)]
    fn add_whole_rows(&mut self, block: &Block, (left, top): (i64, i64)) {
        let (side, stride) = (self.bin_side, self.stride());
        let count = (left % side + 64 + side - 1) / side;
        let mut masks = [0; 64];
        for (mask, bin) in masks.iter_mut().zip(0..count) {
            let start = bin * side - left % side;
            *mask = low_bits(start + side) & !low_bits(start);
        }
        let mut first = (top / side + 1) as usize * stride + PIECE + (left / side) as usize;
        let (upper, lower) = block.0.split_at((side - top % side) as usize);
        for rows in std::iter::once(upper).chain(lower.chunks(side as usize)) {
            if rows.iter().any(|&row| row != 0) {
                for (at, masks) in
                    (first..first + count as usize).step_by(GROUP).zip(masks.as_chunks::<GROUP>().0)
                {
                    let mut counts = [0; GROUP];
                    for row in rows {
                        for bin in 0..GROUP {
                            counts[bin] += u64::from((row & masks[bin]).count_ones());
                        }
                    }
                    let pixels = &mut self.pixels[at..at + GROUP];
                    for bin in 0..GROUP {
                        pixels[bin] += counts[bin] as i32 as f32;
                    }
                }
                self.is_touched[first / PIECE] = true;
                self.is_touched[(first + count as usize - 1) / PIECE] = true;
            }
            first += stride;
        }
    }

    /// Adds `bins`, which are numbered from the bin (`left`, `top`).
    pub(super) fn add_bins(&mut self, (left, top): (i64, i64), bins: &[Bin]) {
        for &(column, row, count) in bins {
            self.add((left + column, top + row, count));
        }
    }

    #[inline(always)]
    fn add(&mut self, (column, row, count): Bin) {
        // A negative number becomes one that lies far outside.
        let (Some(&(x, left)), Some(&(y, upper))) =
            (self.columns.get(column as usize), self.rows.get(row as usize))
        else {
            return;
        };
        let (stride, halves) = (self.stride(), [count * left, count * (1.0 - left)]);
        let first = y as usize * stride + x as usize + PIECE - 1;
        if left == 1.0 && upper == 1.0 {
            self.pixels[first] += count;
            self.is_touched[first / PIECE] = true;
            return;
        }
        for (at, share) in [(first, upper), (first + stride, 1.0 - upper)] {
            let pixels = &mut self.pixels[at..at + 2];
            (pixels[0], pixels[1]) = (pixels[0] + halves[0] * share, pixels[1] + halves[1] * share);
            (self.is_touched[at / PIECE], self.is_touched[(at + 1) / PIECE]) = (true, true);
        }
    }
}

/// For a bin with this `middle` and `width`, in pixels.
fn overlap(middle: f64, width: f64) -> Overlap {
    let edge = middle.round();
    let share_before = |width: f64| (0.5 + (edge - middle) / width).clamp(0.0, 1.0);
    // As a zoom nears the next size of bins, these spread as far as those will, so nothing jumps.
    let nearness = (MOST_BIN_SHARE / width - 1.0).clamp(0.0, 1.0);
    let share = share_before(width) * (1.0 - nearness) + share_before(2.0 * width) * nearness;
    match ((share * SHARE_STEPS).round() / SHARE_STEPS) as f32 {
        0.0 => (edge as u32 + 1, 1.0),
        share => (edge as u32, share),
    }
}

/// Counts a block in bins of `side`. Its `corner` is measured from that of bin (0, 0).
#[inline(always)]
pub(super) fn count_block(block: &Block, corner: (i64, i64), side: i64, mut take: impl FnMut(Bin)) {
    let (first_column, cells_before) = (corner.0.div_euclid(side), corner.0.rem_euclid(side));
    let (mut row, mut top) = (corner.1.div_euclid(side), 0);
    let mut bottom = side - corner.1.rem_euclid(side);
    while top < BLOCK_ROWS {
        let rows = &block.0[top..BLOCK_ROWS.min(bottom as usize)];
        let mut uncounted = rows.iter().fold(0, |columns, row| columns | row);
        while uncounted != 0 {
            let x = i64::from(uncounted.trailing_zeros()) + cells_before;
            let column = if side.count_ones() == 1 { x >> side.trailing_zeros() } else { x / side };
            let columns = uncounted & low_bits((column + 1) * side - cells_before);
            let count: u32 = rows.iter().map(|row| (row & columns).count_ones()).sum();
            take((first_column + column, row, count as f32));
            uncounted ^= columns;
        }
        (row, top, bottom) = (row + 1, bottom as usize, bottom + side);
    }
}
