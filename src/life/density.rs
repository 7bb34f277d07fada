//! How many live cells each pixel holds, for pictures with less than a pixel a cell.
//!
//! Cells are counted in square bins that are no larger than a pixel, and a bin's count is shared
//! among the pixels that it overlaps. Bins are aligned powers of two, so HashLife can read their
//! counts from its squares, and every engine gets the same result.

use fearless_simd::{Level, dispatch};

use super::bins::{Counts, STRIP, count_block};
use super::cell_set::{BLOCK_ROWS, Block, Place, area_of};
use super::pixel_counts::{BORDER, PixelCounts};
use super::shares::{Overlap, Shares};
use crate::geometry::Rect;

/// A bin's side is at most this share of a pixel's. Larger bins would blur, and smaller cost more.
const MOST_BIN_SHARE: f64 = 0.5;
/// A strip of larger bins, beside the widest view, would leave the range of coordinates.
const MOST_BIN_SIDE: i64 = 1 << 54;
/// Pixels of up to so many whole cells a side are bins themselves, so their counts are exact.
const MOST_EXACT_SIDE: f64 = 16.0;
/// Shares are multiples of one in this many, so that sums are exact in whatever order they are made.
const SHARE_STEPS: f64 = 16.0;

/// Pixels that lie over the world.
#[derive(Clone, Copy, PartialEq)]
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

#[derive(Default)]
pub struct Density {
    grid: Option<PixelGrid>,
    /// The cells of all bins.
    area: Rect,
    bin_side: i64,
    shares: Shares,
    pub pixels: PixelCounts,
    /// For the strips of a block.
    room: Box<[Counts; BLOCK_ROWS]>,
}

impl Density {
    /// Lays it over the world anew. It must be empty, as [`PixelCounts::drain`] leaves it.
    pub fn place(&mut self, grid: PixelGrid) {
        if self.grid.replace(grid) == Some(grid) {
            return;
        }
        let PixelGrid { cells, offset, cells_per_pixel, size, moves } = grid;
        let is_whole = (cells_per_pixel - cells_per_pixel.round()).abs() < 1e-9;
        let is_exact =
            is_whole && cells_per_pixel <= MOST_EXACT_SIDE && offset == (0.0, 0.0) && !moves;
        let side = match is_exact {
            true => cells_per_pixel.round() as i64,
            false => {
                1 << ((cells_per_pixel * MOST_BIN_SHARE) as i64).clamp(1, MOST_BIN_SIDE).ilog2()
            }
        };
        // Bins start at a multiple of `unit` cells.
        let axis = |first_cell: i64, unit: i64, offset: f64, border: usize, pixels: usize| {
            let before = if is_exact { 0 } else { first_cell.rem_euclid(unit) };
            let width = side as f64 / cells_per_pixel;
            let start = border as f64 - (before as f64 + offset) / cells_per_pixel;
            let overlap = |bin: usize| overlap(start + (bin as f64 + 0.5) * width, width);
            let overlaps: Vec<_> =
                (0..).map(overlap).take_while(|&(pixel, _)| pixel < border + pixels).collect();
            (first_cell - before..first_cell - before + overlaps.len() as i64 * side, overlaps)
        };
        let (across, columns) = axis(cells.x, side * STRIP as i64, offset.0, BORDER.0, size.0);
        let (down, rows) = axis(cells.y, side, offset.1, BORDER.1, size.1);
        (self.area, self.bin_side) = (Rect::spanning(across, down), side);
        self.shares.set(&columns, rows, is_exact);
        if self.pixels.size() != size {
            self.pixels = PixelCounts::new(size);
        }
    }

    pub(super) fn area(&self) -> Rect {
        self.area
    }

    pub(super) fn bin_side(&self) -> i64 {
        self.bin_side
    }

    /// The first bin of a strip that holds a cell, and the cell's distance from that bin's corner.
    pub(super) fn strip_of(&self, (x, y): (i64, i64)) -> ((i64, i64), (i64, i64)) {
        let (x, y, side) = (x - self.area.x, y - self.area.y, self.bin_side);
        let (column, row) = (x.div_euclid(side), y.div_euclid(side));
        let column =
            if self.shares.is_exact { column } else { column - column.rem_euclid(STRIP as i64) };
        ((column, row), (x - column * side, y - row * side))
    }

    pub(super) fn add_block(&mut self, place: Place, block: &Block) {
        let area = area_of(place);
        if area.overlaps(self.area) {
            let ((column, row), corner) = self.strip_of((area.x, area.y));
            let Self { bin_side, shares, pixels, room, .. } = self;
            dispatch!(Level::new(), simd => count_block(
                simd,
                block,
                corner,
                *bin_side,
                room,
                #[inline(always)]
                |left, top, counts| shares.add(simd, (column + left, row + top), counts, pixels),
            ));
        }
    }

    /// Adds a strip whose `first` bin is one that [`Density::strip_of`] gives, or whole strips from that.
    pub(super) fn add_strip(&mut self, first: (i64, i64), counts: &[Counts]) {
        dispatch!(Level::new(), simd => self.shares.add(simd, first, counts, &mut self.pixels));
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
        0.0 => (edge as usize, 1.0),
        share => (edge as usize - 1, share),
    }
}
