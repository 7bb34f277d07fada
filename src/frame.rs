//! The indexed image that every encoder reads. A row that repeats is stored once.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use crate::prefetch::prefetch;

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

/// Bytes in a vector. That many may be read past the end of any row.
pub const SLACK: usize = 64;

/// A stored row, and how many times in succession it appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stripe {
    start: usize,
    repeat: usize,
}

#[derive(Clone, Copy)]
pub struct StoredRow(usize);

/// One palette index a pixel. Rows are appended from the top.
#[derive(Clone, Default)]
pub struct Frame {
    width: usize,
    /// Never shrinks, so that a frame that is drawn again allocates nothing.
    pixels: Vec<u8>,
    used: usize,
    stripes: Vec<Stripe>,
}

impl Frame {
    pub fn clear(&mut self, width: usize) {
        (self.width, self.used) = (width, 0);
        self.stripes.clear();
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.stripes.iter().map(|stripe| stripe.repeat).sum()
    }

    /// Appends a row, `repeat` times, for the caller to fill. The slice is [`SLACK`] bytes longer
    /// than the row.
    #[inline]
    pub fn add_row(&mut self, repeat: usize) -> &mut [u8] {
        let start = self.used;
        self.used += self.width.next_multiple_of(SLACK);
        if self.pixels.len() < self.used + SLACK {
            self.pixels.resize(self.used + SLACK, 0);
        }
        // A frame of many distinct rows outgrows the cache, so the place of the next is fetched meanwhile.
        for x in (0..self.width).step_by(SLACK) {
            prefetch(&self.pixels, self.used + x);
        }
        self.stripes.extend((repeat > 0).then_some(Stripe { start, repeat }));
        &mut self.pixels[start..][..self.width + SLACK]
    }

    /// The row that was added last, to show again further down.
    pub fn latest_row(&self) -> StoredRow {
        StoredRow(self.used - self.width.next_multiple_of(SLACK))
    }

    /// Appends a row that the frame already holds.
    pub fn repeat_row(&mut self, StoredRow(start): StoredRow, repeat: usize) {
        match self.stripes.last_mut() {
            Some(above) if above.start == start => above.repeat += repeat,
            _ => self.stripes.push(Stripe { start, repeat }),
        }
    }

    /// Appends a copy of `row`, or only counts it if it equals the row above.
    pub fn push_row(&mut self, row: &[u8], repeat: usize) {
        let width = self.width;
        match self.stripes.last_mut() {
            Some(above) if self.pixels[above.start..][..width] == row[..width] => {
                above.repeat += repeat
            }
            _ => self.add_row(repeat)[..width].copy_from_slice(&row[..width]),
        }
    }

    /// Each distinct row with its repeat count. A row is followed by [`SLACK`] bytes of no meaning.
    pub fn stripes(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.stripes
            .iter()
            .map(|stripe| (&self.pixels[stripe.start..][..self.width + SLACK], stripe.repeat))
    }

    /// The part of [`Frame::stripes`] that lies in `rows`.
    pub fn stripes_in(&self, rows: Range<usize>) -> impl Iterator<Item = (&[u8], usize)> {
        let mut bottom = 0;
        self.stripes().filter_map(move |(row, repeat)| {
            let top = bottom;
            bottom += repeat;
            let repeat = bottom.min(rows.end).saturating_sub(top.max(rows.start));
            (repeat > 0).then_some((row, repeat))
        })
    }

    /// Each pixel as the first `N` channels of its color.
    pub fn to_channels<const N: usize>(&self, palette: &[Rgba]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(N * self.width * self.height());
        for (row, repeat) in self.stripes() {
            let start = bytes.len();
            bytes.resize(start + N * self.width, 0);
            for (pixel, &index) in bytes[start..].chunks_exact_mut(N).zip(row) {
                pixel.copy_from_slice(&palette[usize::from(index)][..N]);
            }
            (1..repeat).for_each(|_| bytes.extend_from_within(start..start + N * self.width));
        }
        bytes
    }

    /// Repeats the last column and the last row where that makes an odd side even.
    pub fn make_even(&mut self) {
        if self.width % 2 == 1 {
            // Rows start at even offsets, so an odd one has a byte to spare.
            for stripe in &self.stripes {
                self.pixels[stripe.start + self.width] = self.pixels[stripe.start + self.width - 1];
            }
            self.width += 1;
        }
        let missing = self.height() % 2;
        self.stripes.last_mut().into_iter().for_each(|last| last.repeat += missing);
    }
}

/// The entries of `table`, which is whole vectors long, at 64 `indices`.
#[inline(always)]
pub fn look_up<S: Simd>(simd: S, table: &[u8], mut indices: u8x64<S>) -> u8x64<S> {
    // Nearly every table is one vector, and the loop would cost more than its look-up.
    if table.len() == SLACK {
        return u8x64::from_slice(simd, table).swizzle_dyn_precise(indices);
    }
    let mut found = u8x64::splat(simd, 0);
    for part in table.chunks_exact(SLACK) {
        found |= u8x64::from_slice(simd, part).swizzle_dyn_precise(indices);
        indices -= SLACK as u8;
    }
    found
}
