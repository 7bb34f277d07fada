//! A region of a frame as runs of one color or as pixels, which is what the LZW coders read.

use std::ops::Range;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use super::changes::{Region, bits_within, compare_rows, vectors_of};
use crate::frame::{Frame, SLACK};

/// So many runs fill a vector.
const GROUP: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Run {
    pub length: u16,
    /// It is wider than a color, since a gap in the struct would keep the compiler from using vectors.
    color: u16,
}

impl Run {
    #[inline(always)]
    pub fn new(length: u16, color: u8) -> Self {
        Self { length, color: color.into() }
    }

    #[inline(always)]
    pub fn color(self) -> u8 {
        self.color as u8
    }
}

/// What stands in for a pixel that has not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unchanged {
    /// Its own color.
    Opaque,
    /// The transparent index.
    Clear,
    /// The transparent index, except in a gap between changes that is all of one color.
    ClearUnlessPlain,
}

/// The part of a frame that is to be coded.
#[derive(Clone, Copy)]
pub struct FramePart<'f> {
    pub frame: &'f Frame,
    pub region: &'f Region,
    /// The frame that shows through wherever a pixel has the index `clear`.
    pub before: Option<&'f Frame>,
    pub clear: u8,
}

impl FramePart<'_> {
    /// Its pixels in reading order. No gap is given its color back.
    pub fn read_pixels(self, unchanged: Unchanged, pixels: &mut Vec<u8>) {
        let Self { before, frame, region, clear } = self;
        let (left, width, level) = (region.columns.start, region.columns.len(), Level::new());
        let mut cleared = vec![0; width.next_multiple_of(SLACK)];
        pixels.clear();
        let from_left = |old, new| (<[u8]>::split_at(old, left).1, <[u8]>::split_at(new, left).1);
        compare_rows(
            [before.unwrap_or(frame), frame],
            region.rows.clone(),
            from_left,
            |(old, mut row), repeat| {
                if unchanged != Unchanged::Opaque {
                    dispatch!(level, simd => clear_unchanged(simd, old, row, &mut cleared, clear));
                    row = &cleared;
                }
                (0..repeat).for_each(|_| pixels.extend_from_slice(&row[..width]));
            },
        );
    }
}

#[derive(Default)]
pub struct Runs {
    runs: Vec<Run>,
    /// Each distinct row's runs, and how often the row repeats.
    rows: Vec<(Range<usize>, usize)>,
    row: Vec<u8>,
    ends: RunEnds,
}

/// The runs of one row, laid out for vectors.
#[derive(Default)]
struct RunEnds {
    /// Where each run starts, and where the last one ends.
    starts: Vec<u16>,
    colors: Vec<u8>,
}

impl Runs {
    pub fn rows(&self) -> impl Iterator<Item = (&[Run], usize)> {
        self.rows.iter().map(|(runs, repeat)| (&self.runs[runs.clone()], *repeat))
    }

    pub fn read<'f>(
        &mut self,
        FramePart { before, frame, region, clear }: FramePart<'f>,
        unchanged: Unchanged,
    ) {
        let frames = [before.unwrap_or(frame), frame];
        let (left, width, level) = (region.columns.start, region.columns.len(), Level::new());
        self.rows.clear();
        self.row.resize(width + 2 * SLACK, 0);
        self.ends.starts.resize(width + 2 * SLACK, 0);
        self.ends.colors.resize(width + 2 * SLACK, 0);
        let (mut used, mut pixels) = (0, Vec::new());
        let find_runs = |old: &'f [u8], new: &'f [u8]| {
            let (old, mut row) = (&old[left..], &new[left..]);
            if self.runs.len() < used + width + GROUP {
                self.runs.resize(used + width + GROUP, Run::default());
            }
            if unchanged != Unchanged::Opaque {
                let cleared = &mut self.row[..width.next_multiple_of(SLACK)];
                dispatch!(level, simd => clear_unchanged(simd, old, row, cleared, clear));
                row = &self.row;
            }
            let start = used;
            used += dispatch!(level, simd => self.ends.split(simd, row, width, &mut self.runs[start..]));
            (start..used, &new[left..])
        };
        compare_rows(frames, region.rows.clone(), find_runs, |(runs, row), repeat| {
            self.rows.push((runs, repeat));
            pixels.extend((unchanged == Unchanged::ClearUnlessPlain).then_some(row));
        });
        if !pixels.is_empty() {
            self.runs.truncate(used);
            self.restore_gaps(pixels, clear);
        }
    }

    /// Gives plain gaps their own color back. A gap may span rows, so repeated rows are spelled
    /// out.
    fn restore_gaps(&mut self, pixels: Vec<&[u8]>, clear: u8) {
        let mut own_colors = Vec::new();
        // Where the open gap starts in `runs`, and its color for as long as it is plain.
        let (mut gap_start, mut gap_color) = (self.runs.len(), None);
        for ((row, repeat), mut pixels) in std::mem::take(&mut self.rows).into_iter().zip(pixels) {
            own_colors.clear();
            own_colors.extend(self.runs[row.clone()].iter().map(|run| {
                let covered = pixels.split_off(..run.length.into()).unwrap_or_default();
                (run.color() == clear && covered[1..] == covered[..covered.len() - 1])
                    .then_some(covered[0])
            }));
            for _ in 0..repeat {
                let start = self.runs.len();
                self.runs.extend_from_within(row.clone());
                self.rows.push((start..self.runs.len(), 1));
                for (at, &own_color) in (start..).zip(&own_colors) {
                    let color = self.runs[at].color();
                    if color != clear {
                        recolor(&mut self.runs[gap_start..at], gap_color);
                        (gap_start, gap_color) = (at + 1, Some(color));
                    } else if own_color != gap_color {
                        gap_color = own_color.filter(|_| at == gap_start);
                    }
                }
            }
        }
        recolor(&mut self.runs[gap_start..], gap_color);
        for (row, _) in &mut self.rows {
            row.end = row.start + merge_equal_neighbors(&mut self.runs[row.clone()]);
        }
    }
}

fn recolor(runs: &mut [Run], color: Option<u8>) {
    if let Some(color) = color {
        runs.iter_mut().for_each(|run| run.color = color.into());
    }
}

/// Returns how many runs are left.
fn merge_equal_neighbors(runs: &mut [Run]) -> usize {
    let mut last = 0;
    for index in 1..runs.len() {
        if runs[index].color == runs[last].color {
            runs[last].length += runs[index].length;
        } else {
            last += 1;
            runs[last] = runs[index];
        }
    }
    last + 1
}

#[inline(always)]
fn clear_unchanged<S: Simd>(simd: S, old: &[u8], new: &[u8], row: &mut [u8], clear: u8) {
    for ((old, new), row) in
        old.chunks_exact(SLACK).zip(new.chunks_exact(SLACK)).zip(row.chunks_exact_mut(SLACK))
    {
        let new = u8x64::from_slice(simd, new);
        new.simd_eq(u8x64::from_slice(simd, old))
            .select(u8x64::splat(simd, clear), new)
            .store_slice(row);
    }
}

impl RunEnds {
    /// Writes the runs of `row` to `runs`, and returns how many they are.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, row: &[u8], width: usize, runs: &mut [Run]) -> usize {
        let (starts, colors) = (&mut self.starts[..], &mut self.colors[..]);
        let (places, mut count) = (u8x64::from_fn(simd, |x| x as u8), 0);
        let (vectors, nexts) = (vectors_of(row, width - 1), vectors_of(&row[1..], width - 1));
        for (index, (pixels, next)) in vectors.iter().zip(nexts).enumerate() {
            let (x, pixels) = (index * SLACK, u8x64::from_slice(simd, pixels));
            let ends = pixels.simd_ne(u8x64::from_slice(simd, next)).to_bitmask()
                & bits_within(x, width - 1);
            let lasts = places.compress(mask8x64::from_bitmask(simd, ends));
            pixels.swizzle_dyn(lasts).store_slice(&mut colors[count..][..SLACK]);
            let (low, high) = lasts.widen();
            let (low_starts, high_starts) = starts[count + 1..][..SLACK].split_at_mut(SLACK / 2);
            (low + (x + 1) as u16).store_slice(low_starts);
            if ends.count_ones() as usize > SLACK / 2 {
                (high + (x + 1) as u16).store_slice(high_starts);
            }
            count += ends.count_ones() as usize;
        }
        (starts[count + 1], colors[count]) = (width as u16, row[width - 1]);
        count += 1;
        // Whole groups make vectors, and what lies past the last run does no harm.
        for first in (0..count).step_by(GROUP) {
            let (starts, colors) = (&starts[first..][..GROUP + 1], &colors[first..][..GROUP]);
            for (index, run) in runs[first..][..GROUP].iter_mut().enumerate() {
                *run = Run::new(starts[index + 1].wrapping_sub(starts[index]), colors[index]);
            }
        }
        count
    }
}
