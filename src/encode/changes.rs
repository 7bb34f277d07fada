//! Where a frame differs from the one before.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::frame::{Frame, SLACK};

/// A rectangle of pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Region {
    pub fn all_of(frame: &Frame) -> Self {
        Self { columns: 0..frame.width(), rows: 0..frame.height() }
    }
}

/// Calls `examine` on the rows of two frames side by side, and `take` with its result and how often
/// that pair repeats. Grid lines and empty rows take turns, so the results for the last two pairs
/// are reused.
#[inline(always)]
pub fn compare_rows<'f, T: Clone>(
    [before, after]: [&'f Frame; 2],
    rows: Range<usize>,
    mut examine: impl FnMut(&'f [u8], &'f [u8]) -> T,
    mut take: impl FnMut(T, usize),
) {
    let (mut olds, mut old_left) = (before.stripes_in(rows.clone()), 0);
    let (mut old, mut recent) = (&[][..], [None, None]);
    for (new, mut new_left) in after.stripes_in(rows) {
        while new_left > 0 {
            if old_left == 0 {
                (old, old_left) = olds.next().unwrap_or((old, new_left));
            }
            let (pair, repeat) = ((old.as_ptr(), new.as_ptr()), old_left.min(new_left));
            recent.swap(0, 1);
            let result = match &recent[0] {
                Some((known, result)) if *known == pair => T::clone(result),
                _ => recent[0].insert((pair, examine(old, new))).1.clone(),
            };
            take(result, repeat);
            (old_left, new_left) = (old_left - repeat, new_left - repeat);
        }
    }
}

/// The box of the pixels that differ. Formats have no empty frame, so with no difference it is one
/// pixel.
pub fn changed_region(before: &Frame, after: &Frame) -> Region {
    let (width, level) = (after.width(), Level::new());
    let (mut region, mut y) = (None::<Region>, 0);
    let examine = |old, new| dispatch!(level, simd => changed_columns(simd, old, new, width));
    compare_rows([before, after], 0..after.height(), examine, |changed, repeat| {
        if let Some(columns) = changed {
            let region = region.get_or_insert(Region { columns: columns.clone(), rows: y..y });
            region.columns =
                region.columns.start.min(columns.start)..region.columns.end.max(columns.end);
            region.rows.end = y + repeat;
        }
        y += repeat;
    });
    region.unwrap_or(Region { columns: 0..1, rows: 0..1 })
}

/// A bit for each of the 64 pixels from `x` that differs and lies within `width`.
#[inline(always)]
pub fn differences<S: Simd>(simd: S, one: &[u8], other: &[u8], x: usize, width: usize) -> u64 {
    let (one, other) = (
        u8x64::from_slice(simd, &one[x..][..SLACK]),
        u8x64::from_slice(simd, &other[x..][..SLACK]),
    );
    one.simd_ne(other).to_bitmask() & u64::MAX >> (x + SLACK).saturating_sub(width)
}

#[inline(always)]
fn changed_columns<S: Simd>(simd: S, old: &[u8], new: &[u8], width: usize) -> Option<Range<usize>> {
    let (mut left, mut right) = (0, (width - 1) / SLACK * SLACK);
    while differences(simd, old, new, left, width) == 0 {
        left += SLACK;
        if left >= width {
            return None;
        }
    }
    while differences(simd, old, new, right, width) == 0 {
        right -= SLACK;
    }
    let start = left + differences(simd, old, new, left, width).trailing_zeros() as usize;
    Some(start..right + SLACK - differences(simd, old, new, right, width).leading_zeros() as usize)
}
