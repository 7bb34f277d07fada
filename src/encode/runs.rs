//! A region of a frame as runs of one color or as pixels, which is what the LZW coders read.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::changes::{Region, compare_rows, differences};
use crate::frame::{Frame, SLACK};

#[derive(Clone, Copy, Default)]
pub struct Run {
    pub length: u16,
    pub color: u8,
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
        let (mut used, mut pixels) = (0, Vec::new());
        let find_runs = |old: &'f [u8], new: &'f [u8]| {
            let (old, mut row) = (&old[left..], &new[left..]);
            if self.runs.len() < used + width {
                self.runs.resize(used + width, Run::default());
            }
            if unchanged != Unchanged::Opaque {
                let cleared = &mut self.row[..width.next_multiple_of(SLACK)];
                dispatch!(level, simd => clear_unchanged(simd, old, row, cleared, clear));
                row = &self.row;
            }
            let start = used;
            used += dispatch!(level, simd => split(simd, row, width, &mut self.runs[start..]));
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
                (run.color == clear && covered[1..] == covered[..covered.len() - 1])
                    .then_some(covered[0])
            }));
            for _ in 0..repeat {
                let start = self.runs.len();
                self.runs.extend_from_within(row.clone());
                self.rows.push((start..self.runs.len(), 1));
                for (at, &own_color) in (start..).zip(&own_colors) {
                    let color = self.runs[at].color;
                    if color != clear {
                        gap_color.into_iter().for_each(|own| {
                            self.runs[gap_start..at].iter_mut().for_each(|run| run.color = own)
                        });
                        (gap_start, gap_color) = (at + 1, Some(color));
                    } else if own_color != gap_color {
                        gap_color = own_color.filter(|_| at == gap_start);
                    }
                }
            }
        }
        gap_color
            .into_iter()
            .for_each(|own| self.runs[gap_start..].iter_mut().for_each(|run| run.color = own));
        for (row, _) in &mut self.rows {
            row.end = row.start + merge_equal_neighbors(&mut self.runs[row.clone()]);
        }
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

#[inline(always)]
fn split<S: Simd>(simd: S, row: &[u8], width: usize, runs: &mut [Run]) -> usize {
    let (mut count, mut start) = (0, 0);
    for x in (0..width - 1).step_by(SLACK) {
        let mut ends = differences(simd, row, &row[1..], x, width - 1);
        while ends != 0 {
            let last = x + ends.trailing_zeros() as usize;
            runs[count] = Run { length: (last + 1 - start) as u16, color: row[last] };
            (count, start, ends) = (count + 1, last + 1, ends & (ends - 1));
        }
    }
    runs[count] = Run { length: (width - start) as u16, color: row[width - 1] };
    count + 1
}

/// Run counts that hint at the best coding, each as a multiple of the runs with
/// [`Unchanged::Clear`].
#[derive(Clone, Copy)]
pub struct RunCounts {
    /// The runs with [`Unchanged::Opaque`].
    pub opaque: f32,
    /// The runs that end only because transparency starts or stops.
    pub needless: f32,
    /// Not a multiple: the mean length of an opaque run, in pixels.
    pub opaque_run_length: f32,
}

impl RunCounts {
    pub fn of(before: &Frame, frame: &Frame, region: &Region) -> Self {
        let (left, level) = (region.columns.start, Level::new());
        let mut totals = [1; 3];
        let width = region.columns.len();
        let count = |old: &[u8], new: &[u8]| {
            let (old, new) = (&old[left..], &new[left..]);
            dispatch!(level, simd => count_run_ends(simd, old, new, width))
        };
        compare_rows([before, frame], region.rows.clone(), count, |counts, repeat| {
            totals = std::array::from_fn(|kind| totals[kind] + counts[kind] as usize * repeat);
        });
        let [clear, opaque, needless] = totals.map(|total| total as f32);
        let pixels = (region.columns.len() * region.rows.len()) as f32;
        Self {
            opaque: opaque / clear,
            needless: needless / clear,
            opaque_run_length: pixels / opaque,
        }
    }
}

#[inline(always)]
fn count_run_ends<S: Simd>(simd: S, old: &[u8], new: &[u8], width: usize) -> [u32; 3] {
    let (mut clear, mut opaque, mut needless) = (0, 0, 0);
    for x in (0..width - 1).step_by(SLACK) {
        let color_ends = differences(simd, new, &new[1..], x, width - 1);
        let changed = differences(simd, old, new, x, width - 1);
        let change_ends = changed ^ differences(simd, &old[1..], &new[1..], x, width - 1);
        clear += (change_ends | changed & color_ends).count_ones();
        opaque += color_ends.count_ones();
        needless += (change_ends & !color_ends).count_ones();
    }
    [clear, opaque, needless]
}
