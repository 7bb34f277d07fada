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
    let (mut pairs, mut y) = (Vec::new(), 0);
    let keep = |pair, repeat| {
        pairs.push((pair, y..y + repeat));
        y += repeat;
    };
    compare_rows([before, after], 0..after.height(), |old, new| (old, new), keep);
    let changed_in =
        |(old, new), within| dispatch!(level, simd => changed_columns(simd, old, new, within));
    let changed = |(pair, rows): &(_, Range<usize>)| {
        Some(Region { columns: changed_in(*pair, 0..width)?, rows: rows.clone() })
    };
    let Some(mut region) = pairs.iter().find_map(changed) else {
        return Region { columns: 0..1, rows: 0..1 };
    };
    region.rows.end = pairs.iter().rev().find_map(changed).map_or(y, |last| last.rows.end);
    // Only what lies beside the box so far is read, which in a busy picture is soon nothing.
    let Region { columns, rows } = &mut region;
    let widen = |old, new| {
        if let Some(left) = changed_in((old, new), 0..columns.start) {
            columns.start = left.start;
        }
        if let Some(right) = changed_in((old, new), columns.end..width) {
            columns.end = right.end;
        }
    };
    compare_rows([before, after], rows.clone(), widen, |(), _| {});
    region
}

/// The vectors that hold the first `width` pixels of a row, which has slack after them.
#[inline(always)]
pub fn vectors_of(row: &[u8], width: usize) -> &[[u8; SLACK]] {
    &row.as_chunks().0[..width.div_ceil(SLACK)]
}

/// A bit for each of the 64 pixels from `x` that lies within `width`, as the first does.
#[inline(always)]
pub fn bits_within(x: usize, width: usize) -> u64 {
    u64::MAX >> (x + SLACK).saturating_sub(width)
}

#[inline(always)]
fn changed_columns<S: Simd>(
    simd: S,
    old: &[u8],
    new: &[u8],
    within: Range<usize>,
) -> Option<Range<usize>> {
    let mut changed = None;
    let (olds, news) = (
        vectors_of(&old[within.start..], within.len()),
        vectors_of(&new[within.start..], within.len()),
    );
    for (index, (old, new)) in olds.iter().zip(news).enumerate() {
        let x = within.start + index * SLACK;
        let bits = u8x64::from_slice(simd, old).simd_ne(u8x64::from_slice(simd, new)).to_bitmask()
            & bits_within(x, within.end);
        if bits != 0 {
            let start = x + bits.trailing_zeros() as usize;
            changed.get_or_insert(start..start).end = x + SLACK - bits.leading_zeros() as usize;
        }
    }
    changed
}
