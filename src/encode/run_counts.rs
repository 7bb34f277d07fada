//! Counts the runs that a frame would have in each coding, without making them.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::changes::{Region, bits_within, compare_rows, vectors_of};
use crate::frame::{Frame, SLACK};

/// Runs are counted a band of rows at a time, in an order that soon has some from all over the picture.
const BANDS: [usize; 16] = [7, 13, 2, 10, 5, 15, 0, 8, 4, 12, 1, 9, 6, 14, 3, 11];
/// Counting stops at so many, which give the ratios to within a few percent.
const RUNS_THAT_TELL_ENOUGH: usize = 4000;

/// Run counts that hint at the best coding, each as a multiple of the runs when unchanged pixels
/// are transparent.
#[derive(Clone, Copy)]
pub struct RunCounts {
    /// The runs when they keep their colors.
    pub opaque: f32,
    /// The runs that end only because transparency starts or stops.
    pub needless: f32,
    /// Not a multiple: the mean length of an opaque run, in pixels.
    pub opaque_run_length: f32,
}

impl RunCounts {
    pub fn of(before: &Frame, frame: &Frame, region: &Region) -> Self {
        let (Region { columns, rows }, level) = (region, Level::new());
        let count = |old: &[u8], new: &[u8]| {
            let (old, new) = (&old[columns.start..], &new[columns.start..]);
            dispatch!(level, simd => count_run_ends(simd, old, new, columns.len()))
        };
        let (mut totals, mut pixels, height) = ([1; 3], 0, rows.len().div_ceil(BANDS.len()));
        for band in BANDS {
            let top = rows.start + band * height;
            compare_rows(
                [before, frame],
                top..rows.end.min(top + height),
                count,
                |counts, repeat| {
                    totals =
                        std::array::from_fn(|kind| totals[kind] + counts[kind] as usize * repeat);
                    pixels += columns.len() * repeat;
                },
            );
            if totals[0] > RUNS_THAT_TELL_ENOUGH {
                break;
            }
        }
        let [clear, opaque, needless] = totals.map(|total| total as f32);
        Self {
            opaque: opaque / clear,
            needless: needless / clear,
            opaque_run_length: pixels as f32 / opaque,
        }
    }
}

#[inline(always)]
fn count_run_ends<S: Simd>(simd: S, old: &[u8], new: &[u8], width: usize) -> [u32; 3] {
    let (mut clear, mut opaque, mut needless) = (0, 0, 0);
    let mut was_changed = u64::from(old[0] != new[0]);
    let (olds, lefts, news) = (
        vectors_of(&old[1..], width - 1),
        vectors_of(new, width - 1),
        vectors_of(&new[1..], width - 1),
    );
    for index in 0..news.len() {
        let (new, inside) =
            (u8x64::from_slice(simd, &news[index]), bits_within(index * SLACK, width - 1));
        let color_ends = new.simd_ne(u8x64::from_slice(simd, &lefts[index])).to_bitmask() & inside;
        let changed = new.simd_ne(u8x64::from_slice(simd, &olds[index])).to_bitmask();
        let change_ends = (changed ^ (changed << 1 | was_changed)) & inside;
        clear += (change_ends | changed & color_ends).count_ones();
        opaque += color_ends.count_ones();
        needless += (change_ends & !color_ends).count_ones();
        was_changed = changed >> (SLACK - 1);
    }
    [clear, opaque, needless]
}
