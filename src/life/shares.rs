//! Shares the count of each bin among the pixels that it overlaps: first down, and then across.

use fearless_simd::{f32x16, prelude::*};

use super::bins::{Counts, STRIP};
use super::pixel_counts::{BORDER, PixelCounts};

/// The first of the two pixels that a bin overlaps on one axis, and its share of the bin.
pub type Overlap = (usize, f32);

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
pub struct Shares {
    /// Whether each bin is a pixel. A strip may then start at any column, and else at multiples of its width.
    pub is_exact: bool,
    strips: Vec<StripShares>,
    rows: Vec<Overlap>,
}

impl Shares {
    pub fn set(&mut self, columns: &[Overlap], rows: Vec<Overlap>, is_exact: bool) {
        (self.rows, self.is_exact) = (rows, is_exact);
        self.strips.clear();
        self.strips.extend(columns.chunks(STRIP).map(StripShares::new));
    }

    /// Adds a strip whose first bin is at `column` and `row` to the `pixels`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        (column, row): (i64, i64),
        counts: &[Counts],
        pixels: &mut PixelCounts,
    ) {
        let counts = counts.get((-row).max(0) as usize..).unwrap_or_default();
        let rows = self.rows.get(row.max(0) as usize..).unwrap_or_default();
        if self.is_exact {
            if (1 - STRIP as i64..pixels.size().0 as i64).contains(&column) {
                let x = (BORDER.0 as i64 + column) as usize;
                for (counts, &(y, _)) in counts.iter().zip(rows) {
                    pixels.add(x, y, f32x16::from_slice(simd, counts));
                }
            }
            return;
        }
        // A negative number becomes one that lies far outside.
        let Some(strip) = self.strips.get(column as usize / STRIP) else { return };
        let Some(&(mut y, _)) = rows.first() else { return };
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
            let sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            pixels.add(self.first_pixel + vector * STRIP, y, sum);
        }
    }
}
