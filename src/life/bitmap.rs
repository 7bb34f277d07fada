//! A dense rectangle of bits, and how a window on the world is painted into one.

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

    pub fn fill(&mut self, area: Rect) {
        words_of(area).for_each(|(x, y, bits)| self.set_word(x, y, bits));
    }

    pub fn is_blank(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn is_filled(&self, area: Rect) -> bool {
        words_of(area).all(|(x, y, bits)| self.word_at(x, y) & bits == bits)
    }

    /// Sets up to 64 cells from (x, y) rightwards, clipped at the left and right.
    pub fn set_word(&mut self, x: i64, y: i64, bits: u64) {
        let row = &mut self.words[y as usize * self.stride..][..self.stride];
        set_bits_at(row, x, bits & low_bits(self.width as i64 - x));
    }
}

/// An area as masks of up to 64 cells, each after the position of its bit 0.
fn words_of(area: Rect) -> impl Iterator<Item = (i64, i64, u64)> {
    let row = move |y| {
        (area.x..area.right()).step_by(64).map(move |x| (x, y, low_bits(area.right() - x)))
    };
    (area.y..area.bottom()).flat_map(row)
}

/// A rectangle of the world, seen with `zoom` by `zoom` cells to a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub cells: Rect,
    pub zoom: i64,
}

impl Window {
    pub fn blank(self) -> Bitmap {
        let bits = |cells: i64| (cells as u64).div_ceil(self.zoom as u64) as usize;
        Bitmap::new(bits(self.cells.width), bits(self.cells.height))
    }

    /// The bits that show `cells`, which lie in the window.
    pub fn bits_of(self, cells: Rect) -> Rect {
        let cells = cells.shifted(-self.cells.x, -self.cells.y);
        let span = |start: i64, end: i64| start / self.zoom..(end - 1) / self.zoom + 1;
        Rect::spanning(span(cells.x, cells.right()), span(cells.y, cells.bottom()))
    }

    /// Lights the bits that hold a live cell of `word(y)`: 64 cells from column `x`, for each of
    /// `rows`.
    #[inline]
    pub fn plot(
        self,
        bitmap: &mut Bitmap,
        x: i64,
        rows: std::ops::Range<i64>,
        word: impl Fn(i64) -> u64,
    ) {
        let (left, top) = (x - self.cells.x, self.cells.y);
        let rows = rows.start.max(top)..rows.end.min(self.cells.bottom());
        if self.zoom == 1 {
            return rows.for_each(|y| bitmap.set_word(left, y - top, word(y)));
        }
        let inside = low_bits(self.cells.width - left) & !low_bits(-left);
        let (column, skipped) = (left.div_euclid(self.zoom), left.rem_euclid(self.zoom));
        let (mut y, mut row) = (rows.start, (rows.start - top) / self.zoom);
        while y < rows.end {
            let end = rows.end.min(top + (row + 1) * self.zoom);
            let merged = (y..end).fold(0, |merged, y| merged | word(y)) & inside;
            if merged != 0 {
                bitmap.set_word(column, row, squeeze(merged, self.zoom - skipped, self.zoom));
            }
            (y, row) = (end, row + 1);
        }
    }
}

/// One bit for the `first` cells of `cells`, then one for each further `group`.
fn squeeze(cells: u64, first: i64, group: i64) -> u64 {
    let mask = low_bits(group);
    let mut bits = u64::from(cells & low_bits(first) != 0);
    let (mut start, mut bit) = (first, 1);
    while start < 64 {
        bits |= u64::from(cells >> start & mask != 0) << bit;
        (start, bit) = (start + group, bit + 1);
    }
    bits
}
