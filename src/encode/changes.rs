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

/// The rows of two frames side by side, with how often each pair repeats.
pub fn paired<'f>(
    before: &'f Frame,
    after: &'f Frame,
    rows: Range<usize>,
) -> impl Iterator<Item = (&'f [u8], &'f [u8], usize)> {
    let (mut olds, mut news) = (before.stripes_in(rows.clone()), after.stripes_in(rows));
    let (mut old, mut new) = ((&[][..], 0), (&[][..], 0));
    std::iter::from_fn(move || {
        if old.1 == 0 {
            old = olds.next()?;
        }
        if new.1 == 0 {
            new = news.next()?;
        }
        let repeat = old.1.min(new.1);
        (old.1, new.1) = (old.1 - repeat, new.1 - repeat);
        Some((old.0, new.0, repeat))
    })
}

/// The box of the pixels that differ. Formats have no empty frame, so with no difference it is one pixel.
pub fn changed_region(before: &Frame, after: &Frame) -> Region {
    let (width, level) = (after.width(), Level::new());
    let (mut region, mut y) = (None::<Region>, 0);
    for (old, new, repeat) in paired(before, after, 0..after.height()) {
        if let Some(columns) = dispatch!(level, simd => changed_columns(simd, old, new, width)) {
            let region = region.get_or_insert(Region { columns: columns.clone(), rows: y..y });
            region.columns =
                region.columns.start.min(columns.start)..region.columns.end.max(columns.end);
            region.rows.end = y + repeat;
        }
        y += repeat;
    }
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
