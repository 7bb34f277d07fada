//! The shade of a pixel that holds several cells.
//!
//! Plain coverage would nearly vanish, since Life is sparse. So any live cell gives a pixel a least
//! shade, and the rest follows its density, measured against the dense pixels of the same picture.

use fearless_simd::{Level, dispatch};

use crate::frame::SLACK;
use crate::life::{CellSet, Density, PixelGrid};

/// Shades go from 0, for the background, to this.
pub const FULL_SHADE: u8 = 15;
/// The share of the full shade that a lone cell has.
const LONE_CELL_SHARE: f32 = 0.25;
/// A lone cell on a corner leaves each of four pixels a quarter, which has to be enough to show.
const MOST_LONE_CELL_GAIN: f32 = 4.0;
/// The densest pixels, this share of those that hold any cell, have the full shade.
const FULL_SHARE: f32 = 0.05;
/// The exposure is left alone while it is within this factor of the best one, so that still lifes keep
/// their shades.
const EXPOSURE_SLACK: f32 = 1.15;
/// Past that, it makes up this share of the gap in each frame: too little to flicker.
const EXPOSURE_STEP: f32 = 0.08;
/// Counts are sorted by their exponent and their first few bits, which is to within 6%.
const DROPPED_BITS: u32 = 19;
/// More pieces of rows than about so many would tell no more about the exposure.
const PIECES_MEASURED: usize = 150;

/// The shades of 64 pixels of a row, from a multiple of 64 on.
#[derive(Clone, Copy)]
pub struct Piece {
    pub y: usize,
    pub x: usize,
    pub shades: [u8; SLACK],
}

#[derive(Default)]
pub struct Shader {
    density: Density,
    /// The share of live cells that gives the full shade.
    exposure: Option<f32>,
}

impl Shader {
    /// The pieces of rows that have cells, in reading order. Unless it `adapts`, it keeps its first exposure.
    pub fn shades(&mut self, world: &dyn CellSet, grid: PixelGrid, adapts: bool) -> Vec<Piece> {
        self.density.place(grid);
        world.count_into(&mut self.density);
        let touched = self.density.pixels.touched();
        let cells = (grid.cells_per_pixel * grid.cells_per_pixel) as f32;
        if adapts || self.exposure.is_none() {
            self.adapt(self.dense_count(&touched) / cells);
        }
        // No pixel needs more than all its cells for the full shade, or less than one.
        let full_count = (self.exposure.unwrap_or(1.0) * cells).clamp(1.0, cells);
        let (gain, mut pieces) =
            (cells.min(MOST_LONE_CELL_GAIN), Vec::with_capacity(touched.len()));
        dispatch!(Level::new(), _simd => self.density.pixels.drain(&touched, #[inline(always)] |x, y, counts| {
            let mut shades = [0; SLACK];
            shade(counts, gain, full_count, &mut shades);
            if shades != [0; SLACK] {
                pieces.push(Piece { y, x, shades });
            }
        }));
        pieces
    }

    /// The camera has come so close that there is no density to keep to.
    pub fn expect_whole_cells(&mut self) {
        self.exposure = Some(1.0);
    }

    fn adapt(&mut self, best: f32) {
        let Some(exposure) = self.exposure.as_mut() else {
            self.exposure = (best > 0.0).then_some(best);
            return;
        };
        if best > 0.0 {
            let goal = exposure.clamp(best / EXPOSURE_SLACK, best * EXPOSURE_SLACK);
            *exposure *= (goal / *exposure).powf(EXPOSURE_STEP);
        }
    }

    /// The count from which pixels are among the densest; 0 if all are empty.
    fn dense_count(&self, touched: &[usize]) -> f32 {
        let mut pixels_with = vec![0_u32; 1 << (u32::BITS - 1 - DROPPED_BITS)];
        for counts in self.density.pixels.sample(touched, PIECES_MEASURED) {
            for count in counts {
                pixels_with[(count.to_bits() >> DROPPED_BITS) as usize] += 1;
            }
        }
        pixels_with[0] = 0;
        let occupied: u32 = pixels_with.iter().sum();
        let mut denser = 0;
        let dense = pixels_with.iter().rposition(|&pixels| {
            denser += pixels;
            denser as f32 > FULL_SHARE * occupied as f32
        });
        f32::from_bits((dense.unwrap_or(0) as u32) << DROPPED_BITS)
    }
}

#[inline(always)]
fn shade(counts: &[f32], gain: f32, full_count: f32, shades: &mut [u8]) {
    /// A float of this size has no bits for fractions, so adding it rounds, and leaves the result in the low bits.
    const ROUNDING: f32 = (1 << 23) as f32;
    let (full, per_cell) = (f32::from(FULL_SHADE), full_count.recip());
    for (shade, &count) in shades.iter_mut().zip(counts) {
        let (presence, density) = ((count * gain).min(1.0), (count * per_cell).min(1.0));
        let share = LONE_CELL_SHARE * presence + (1.0 - LONE_CELL_SHARE) * density;
        *shade = (share * full + ROUNDING).to_bits() as u8;
    }
}

/// Gives each empty pixel the shade that it has in `earlier`, for a trail or an overlay.
pub fn fill_gaps(pieces: &mut Vec<Piece>, earlier: &[Piece]) {
    pieces.extend(earlier);
    pieces.sort_by_key(|piece| (piece.y, piece.x));
    pieces.dedup_by(|earlier, piece| {
        let is_same = (earlier.y, earlier.x) == (piece.y, piece.x);
        if is_same {
            for (shade, earlier) in piece.shades.iter_mut().zip(earlier.shades) {
                *shade = if *shade == 0 { earlier } else { *shade };
            }
        }
        is_same
    });
}
