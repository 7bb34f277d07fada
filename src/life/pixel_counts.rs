//! A count of live cells for each pixel of a picture that is mostly empty.

use fearless_simd::{f32x16, prelude::*};

use super::bins::STRIP;
use crate::prefetch::prefetch;

/// Rows are cut into pieces of so many pixels, and only those with cells are ever read or emptied.
const PIECE: usize = 64;
/// The picture has a border of a piece to its left and of a row above, for the bins that stick out of it.
pub const BORDER: (usize, usize) = (PIECE, 1);
/// Its multiples, as fractions of 2^32, spread any run of numbers evenly.
const GOLDEN_RATIO: u32 = 0x9e37_79b9;
/// One piece in 2^this has the highest rank, which is enough for a sample of a full 1080p picture.
const HIGHEST_RANK: u32 = 7;

#[derive(Default)]
pub struct PixelCounts {
    size: (usize, usize),
    stride: usize,
    /// They begin at `start`, which lies at a multiple of a vector's size in memory.
    counts: Vec<f32>,
    start: usize,
    /// For each piece.
    is_touched: Vec<bool>,
}

impl PixelCounts {
    pub(super) fn new(size: (usize, usize)) -> Self {
        // What sticks out to the right or below falls in the next row's border, or in spare rows.
        let stride = BORDER.0 + size.0.next_multiple_of(PIECE);
        let length = stride * (BORDER.1 + size.1 + 2);
        let (counts, is_touched) = (vec![0.0; length + STRIP], vec![false; length / PIECE]);
        let start = counts.as_ptr().align_offset(size_of::<[f32; STRIP]>());
        Self { size, stride, counts, start, is_touched }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The position is counted from the corner of the border.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, x: usize, y: usize, counts: f32x16<S>) {
        let at = y * self.stride + x;
        // Cells mostly come from left to right.
        prefetch(&self.counts, self.start + at + 2 * STRIP);
        let pixels = &mut self.counts[self.start + at..][..STRIP];
        (f32x16::from_slice(counts.simd, pixels) + counts).store_slice(pixels);
        (self.is_touched[at / PIECE], self.is_touched[(at + STRIP - 1) / PIECE]) = (true, true);
    }

    /// Where a piece starts in the picture, and how many of its pixels lie inside, if any do.
    #[inline(always)]
    fn part_in_sight(&self, piece: usize) -> Option<(usize, usize, usize)> {
        let ((width, height), at) = (self.size, piece * PIECE);
        let x = (at % self.stride).checked_sub(BORDER.0)?;
        let y = (at / self.stride).checked_sub(BORDER.1).filter(|&y| y < height)?;
        Some((x, y, PIECE.min(width - x)))
    }

    /// The pieces that may have cells, in reading order.
    pub fn touched(&self) -> Vec<usize> {
        let (mut pieces, mut count) = (Vec::new(), 0);
        for (first, flags) in (0..).step_by(PIECE).zip(self.is_touched.chunks(PIECE)) {
            if flags.iter().fold(false, |any, &flag| any | flag) {
                // Whether a piece is touched is a toss-up here, so each is written and only some are kept.
                pieces.resize(count + PIECE, 0);
                for (piece, flag) in (first..).zip(flags) {
                    pieces[count] = piece;
                    count += usize::from(*flag);
                }
            }
        }
        pieces.truncate(count);
        pieces
    }

    /// The counts in `least` or more of the `touched` pieces, from all over the picture. Engines touch
    /// different empty pieces, so the choice depends only on those that have cells.
    pub fn sample(&self, touched: &[usize], least: usize) -> Vec<&[f32]> {
        let mut sample = Vec::new();
        // Each rank has twice as many pieces as the one above.
        for rank in (0..=HIGHEST_RANK).rev() {
            for &piece in touched {
                if (piece as u32).wrapping_mul(GOLDEN_RATIO).leading_zeros().min(HIGHEST_RANK)
                    == rank
                {
                    let length = self.part_in_sight(piece).map_or(0, |(_, _, length)| length);
                    let counts = &self.counts[self.start + piece * PIECE..][..length];
                    sample.extend(counts.iter().any(|&count| count > 0.0).then_some(counts));
                }
            }
            if sample.len() >= least {
                break;
            }
        }
        sample
    }

    /// Empties the `touched` pieces, and hands `take` the counts of each one in the picture, after the
    /// position of its first pixel. Pixels outside the picture count 0.
    #[inline(always)]
    pub fn drain(&mut self, touched: &[usize], mut take: impl FnMut(usize, usize, &[f32; PIECE])) {
        for &piece in touched {
            let part = self.part_in_sight(piece);
            let counts = &mut self.counts[self.start..].as_chunks_mut::<PIECE>().0[piece];
            if let Some((x, y, length)) = part {
                if length < PIECE {
                    counts[length..].fill(0.0);
                }
                take(x, y, counts);
            }
            (*counts, self.is_touched[piece]) = ([0.0; PIECE], false);
        }
    }
}
