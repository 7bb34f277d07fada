//! How many live cells each pixel holds, for pictures with less than a pixel a cell.
//!
//! Cells are counted in square bins that are no larger than a pixel, and a bin's count is shared
//! among the pixels that it overlaps. Bins are aligned powers of two, so HashLife can read their
//! counts from its squares, and every engine gets the same result.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::bins::{Counts, STRIP, count_block};
use super::cell_set::{BLOCK_ROWS, Block, Place, area_of};
use super::pixel_counts::{BORDER, PixelCounts};
use crate::geometry::Rect;

/// A bin's side is at most this share of a pixel's. Larger bins would blur, and smaller cost more.
const MOST_BIN_SHARE: f64 = 0.5;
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

/// The first of the two pixels that a bin overlaps on one axis, and its share of the bin.
type Overlap = (usize, f32);

/// How the bins of one strip are shared among the pixels of a row.
#[repr(align(64))]
struct StripShares {
    /// For two successive vectors of pixels: what each bin gives them.
    shares: [[Counts; STRIP]; 2],
    first_pixel: usize,
    /// How many of the two get any.
    vectors: usize,
}

#[derive(Default)]
pub struct Density {
    grid: Option<PixelGrid>,
    /// The cells of all bins.
    area: Rect,
    bin_side: i64,
    /// Whether each bin is a pixel.
    is_exact: bool,
    strips: Vec<StripShares>,
    rows: Vec<Overlap>,
    pub pixels: PixelCounts,
    counted: Box<[Counts; BLOCK_ROWS]>,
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
            false => 1 << ((cells_per_pixel * MOST_BIN_SHARE) as i64).max(1).ilog2(),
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
        (self.area, self.bin_side, self.is_exact) = (Rect::spanning(across, down), side, is_exact);
        self.rows = rows;
        self.strips.clear();
        self.strips.extend(columns.chunks(STRIP).map(StripShares::new));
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
        // Bins that are pixels need no shares, so their strips may start anywhere.
        let column = if self.is_exact { column } else { column - column.rem_euclid(STRIP as i64) };
        ((column, row), (x - column * side, y - row * side))
    }

    pub(super) fn add_block(&mut self, place: Place, block: &Block) {
        let area = area_of(place);
        if area.overlaps(self.area) {
            let corner = (area.x - self.area.x, area.y - self.area.y);
            let ((column, _), _) = self.strip_of((area.x, area.y));
            let Self { bin_side, is_exact, strips, rows, pixels, counted, .. } = self;
            let strips = (!*is_exact).then_some(&strips[..]);
            dispatch!(Level::new(), simd => count_block(
                simd, block, (corner, column), *bin_side, counted,
                #[inline(always)] |column, row, counts| share_out(simd, (column, row), counts, (strips, rows), pixels),
            ));
        }
    }

    /// Adds a strip whose first bin is at `column` and `row`, as [`Density::strip_of`] gives them.
    pub(super) fn add_strip(&mut self, column: i64, row: i64, counts: &[Counts]) {
        let strips = (!self.is_exact).then_some(&self.strips[..]);
        dispatch!(Level::new(), simd => share_out(simd, (column, row), counts, (strips, &self.rows), &mut self.pixels));
    }
}

#[inline(always)]
fn share_out<S: Simd>(
    simd: S,
    (column, row): (i64, i64),
    counts: &[Counts],
    (strips, rows): (Option<&[StripShares]>, &[Overlap]),
    pixels: &mut PixelCounts,
) {
    let counts = counts.get((-row).max(0) as usize..).unwrap_or_default();
    let rows = rows.get(row.max(0) as usize..).unwrap_or_default();
    let Some(strips) = strips else {
        if (1 - STRIP as i64..pixels.size().0 as i64).contains(&column) {
            for (counts, &(y, _)) in counts.iter().zip(rows) {
                pixels.add(
                    (BORDER.0 as i64 + column) as usize,
                    y,
                    f32x16::from_slice(simd, counts),
                );
            }
        }
        return;
    };
    // A negative number becomes one that lies far outside.
    let (Some(strip), Some(&(mut y, _))) = (strips.get(column as usize / STRIP), rows.first())
    else {
        return;
    };
    let none = f32x16::splat(simd, 0.0);
    let (mut upper, mut lower) = (none, none);
    for (counts, &(first_pixel, share)) in counts.iter().zip(rows) {
        while y < first_pixel {
            strip.add(upper, y, pixels);
            (upper, lower, y) = (lower, none, y + 1);
        }
        let counts = f32x16::from_slice(simd, counts);
        (upper, lower) = (counts.mul_add(share, upper), counts.mul_add(1.0 - share, lower));
    }
    strip.add(upper, y, pixels);
    if lower.simd_ne(none).any_true() {
        strip.add(lower, y + 1, pixels);
    }
}

impl StripShares {
    fn new(columns: &[Overlap]) -> Self {
        let first_pixel = columns[0].0 / STRIP * STRIP;
        let mut strip = Self { shares: Default::default(), first_pixel, vectors: 1 };
        for (bin, &(pixel, share)) in columns.iter().enumerate() {
            for (x, share) in [(pixel - first_pixel, share), (pixel - first_pixel + 1, 1.0 - share)]
            {
                if share > 0.0 {
                    strip.shares[x / STRIP][bin][x % STRIP] = share;
                    strip.vectors = x / STRIP + 1;
                }
            }
        }
        strip
    }

    /// Shares what its bins give to row `y` among that row's pixels.
    #[inline(always)]
    fn add<S: Simd>(&self, counts: f32x16<S>, y: usize, pixels: &mut PixelCounts) {
        let (simd, counts) = (counts.simd, *counts);
        for (vector, shares) in self.shares.iter().enumerate().take(self.vectors) {
            // Four sums do not have to wait for each other.
            let mut sums = [f32x16::splat(simd, 0.0); 4];
            for bin in 0..STRIP {
                sums[bin % 4] =
                    f32x16::from_slice(simd, &shares[bin]).mul_add(counts[bin], sums[bin % 4]);
            }
            pixels.add(
                self.first_pixel + vector * STRIP,
                y,
                (sums[0] + sums[1]) + (sums[2] + sums[3]),
            );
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
        0.0 => (edge as usize, 1.0),
        share => (edge as usize - 1, share),
    }
}
