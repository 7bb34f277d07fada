//! A dense rectangle of bits.

use crate::geometry::Rect;

/// Rows of words; bit 0 of a word is its leftmost cell. Bits past the width are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    width: usize,
    height: usize,
    stride: usize,
    words: Vec<u64>,
}

/// A word whose lowest `count` bits are set; `count` may lie outside 0..=64.
#[inline(always)]
pub fn low_bits(count: i64) -> u64 {
    u64::MAX.checked_shr((64 - count.clamp(0, 64)) as u32).unwrap_or(0)
}

/// The 64 bits of `words` that start at bit `start`. Bits outside `words` are zero.
#[inline]
pub fn bits_at(words: &[u64], start: i64) -> u64 {
    let word = |index: i64| u128::from(words.get(index as usize).copied().unwrap_or(0));
    ((word((start >> 6) + 1) << 64 | word(start >> 6)) >> (start & 63)) as u64
}

/// Sets `bits` in `words` from bit `start` on, dropping those that fall outside.
#[inline]
pub fn set_bits_at(words: &mut [u64], start: i64, bits: u64) {
    let wide = u128::from(bits) << (start & 63);
    for (index, part) in [(start >> 6, wide as u64), ((start >> 6) + 1, (wide >> 64) as u64)] {
        if let Some(word) = words.get_mut(index as usize) {
            *word |= part;
        }
    }
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Self {
        let stride = width.div_ceil(64);
        Self { width, height, stride, words: vec![0; stride * height] }
    }

    /// Fills words in row order from `word(x, y)`, where x is a multiple of 64.
    pub fn from_words(width: usize, height: usize, mut word: impl FnMut(i64, i64) -> u64) -> Self {
        let mut bitmap = Self::new(width, height);
        for (y, row) in (0..).zip(bitmap.words.chunks_exact_mut(bitmap.stride)) {
            for (x, slot) in (0..).step_by(64).zip(row) {
                *slot = word(x, y) & low_bits(width as i64 - x);
            }
        }
        bitmap
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.stride]
    }

    /// The 64 cells from (x, y) rightwards; x may lie outside.
    pub fn word_at(&self, x: i64, y: i64) -> u64 {
        bits_at(self.row(y as usize), x)
    }

    pub fn has_any_in(&self, area: Rect) -> bool {
        let has_any = |y: i64| {
            (area.x..area.right())
                .step_by(64)
                .any(|x| self.word_at(x, y) & low_bits(area.right() - x) != 0)
        };
        (area.y.max(0)..area.bottom().min(self.height as i64)).any(has_any)
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn is_blank(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Sets the cells of `rows`, whose top-left is at (x, y), as far as they lie inside.
    #[inline]
    pub fn set_rows(&mut self, x: i64, y: i64, rows: &[u64]) {
        let inside = low_bits(self.width as i64 - x);
        for row in y.max(0)..(y + rows.len() as i64).min(self.height as i64) {
            let words = &mut self.words[row as usize * self.stride..][..self.stride];
            set_bits_at(words, x, rows[(row - y) as usize] & inside);
        }
    }
}
