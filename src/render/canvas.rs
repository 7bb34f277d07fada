//! A small image of palette entries, for the parts of a picture that are drawn only once.

use std::ops::Range;

use image::GrayImage;

use super::palette::Ramp;

#[derive(Clone, Default)]
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pixels: Vec<u8>,
}

/// Copies `source` into `row` from column `x` on, as far as it lies inside.
#[inline(always)]
pub fn copy_clipped(source: &[u8], row: &mut [u8], x: isize) {
    // A row of a small digit is copied by the million, and two fixed copies that overlap take no call.
    let place = usize::try_from(x).ok().and_then(|x| row.get_mut(x..x + source.len()));
    match (place, source.len()) {
        (Some(place), 4..8) => copy_ends::<4>(source, place),
        (Some(place), 8..=16) => copy_ends::<8>(source, place),
        _ => {
            let source = source.get((-x).max(0) as usize..).unwrap_or_default();
            let row = row.get_mut(x.max(0) as usize..).unwrap_or_default();
            let length = source.len().min(row.len());
            row[..length].copy_from_slice(&source[..length]);
        }
    }
}

#[inline(always)]
fn copy_ends<const N: usize>(source: &[u8], row: &mut [u8]) {
    let last = source.len() - N;
    row[..N].copy_from_slice(&source[..N]);
    row[last..][..N].copy_from_slice(&source[last..][..N]);
}

impl Canvas {
    pub fn new(width: usize, height: usize, fill: u8) -> Self {
        Self { width, height, pixels: vec![fill; width * height] }
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// `None` outside the canvas.
    pub fn pixel_mut(&mut self, x: isize, y: isize) -> Option<&mut u8> {
        let inside =
            (0..self.width as isize).contains(&x) && (0..self.height as isize).contains(&y);
        inside.then(|| &mut self.pixels[y as usize * self.width + x as usize])
    }

    pub fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, color: u8) {
        for y in rows.start..rows.end.min(self.height) {
            self.pixels[y * self.width..]
                [columns.start.min(self.width)..columns.end.min(self.width)]
                .fill(color);
        }
    }

    /// Draws the text whose coverage is `mask`, with its top-left at (x, y).
    pub fn print(&mut self, mask: &GrayImage, x: isize, y: isize, ramp: Ramp) {
        for (column, row, coverage) in
            mask.enumerate_pixels().filter(|(.., coverage)| coverage[0] > 0)
        {
            if let Some(pixel) = self.pixel_mut(x + column as isize, y + row as isize) {
                *pixel = ramp.shade(coverage[0]);
            }
        }
    }
}

/// The rows of a mask from the first to the last that has any coverage.
pub fn inked_rows(mask: &GrayImage) -> Range<usize> {
    let rows = || mask.chunks(mask.width().max(1) as usize);
    let is_inked = |row: &[u8]| row.iter().any(|&coverage| coverage > 0);
    rows().position(is_inked).unwrap_or(0)..rows().rposition(is_inked).map_or(0, |y| y + 1)
}

/// The coverage of each pixel of an area of this size by a triangle.
pub fn triangle_mask(corners: [(f32, f32); 3], width: usize, height: usize) -> GrayImage {
    /// Points tried along each side of a pixel. Text has fewer shades than this gives.
    const SAMPLES: u32 = 4;
    let is_inside = |x: f32, y: f32| {
        let turns = [0, 1, 2].map(|side| {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            (to.0 - from.0) * (y - from.1) > (to.1 - from.1) * (x - from.0)
        });
        turns == [true; 3] || turns == [false; 3]
    };
    GrayImage::from_fn(width as u32, height as u32, |x, y| {
        let place = |pixel: u32, sample: u32| pixel as f32 + (sample as f32 + 0.5) / SAMPLES as f32;
        let inside = (0..SAMPLES * SAMPLES)
            .filter(|sample| is_inside(place(x, sample % SAMPLES), place(y, sample / SAMPLES)));
        [(inside.count() as u32 * 255 / (SAMPLES * SAMPLES)) as u8].into()
    })
}
