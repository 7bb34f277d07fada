//! Chooses what stands for a GIF frame's unchanged pixels: their own color, or transparency.
//!
//! Transparency makes long runs where little changes. But it also cuts runs of one color in two,
//! and hides a regular grid that LZW would have learned. Counting runs is quick and mostly tells
//! which way is smaller; where the counts are close, the other ways are coded too. The limits were
//! fitted to soups with cells of 1 to 30 pixels, with and without a grid.

use super::changes::Region;
use super::lzw::{Alphabet, Clearing, PixelCoder, RunCoder};
use super::run_counts::RunCounts;
use super::runs::{FramePart, Runs, Unchanged};

// The limits below are the runs of the opaque frame, for each run of the see-through one.
/// Below this the opaque frame is likely to be the smaller.
const EVEN_RATIO: f32 = 1.12;
/// Above this the see-through frame has a chance.
const LEAST_RATIO_FOR_TRANSPARENCY: f32 = 0.7;
/// Below this the opaque frame has a chance, if it has no grid.
const MOST_RATIO_WITHOUT_GRID: f32 = 1.3;
/// Grid lines add many runs that cost little, so with a grid the limit is this, plus the next
/// divided by the mean length of a run: the closer the lines, the cheaper they are.
const MOST_RATIO_WITH_GRID: f32 = 3.0;
const CLOSE_GRID_ALLOWANCE: f32 = 12.0;
/// A second try on a large frame takes long and seldom wins, so its limit is this share of the usual.
const LARGE_FRAME_SHARE: f32 = 0.55;

/// With a grid between them, changed pixels seldom touch unchanged ones of their own color. Fewer
/// such touches than this for each run mean that there is a grid.
const MOST_NEEDLESS_RUNS_WITH_GRID: f32 = 0.02;
/// In a frame this small the counts tell little and a try costs nothing, so all ways are tried.
const TINY_FRAME_BYTES: usize = 400;
const LARGE_FRAME_BYTES: usize = 16_000;
/// A band of so many bytes fills a table, and so tells how the rest of a frame would do.
const BAND_BYTES: usize = 6000;
const LEAST_BANDS: usize = 4;
/// The whole frame may still win if its band is up to this many times as large.
const BAND_ALLOWANCE: f32 = 1.15;
/// Only shades and colors make runs this short without a grid. Their tries are the slowest, and gain little.
const MOST_RUN_LENGTH_OF_NOISE: f32 = 1.9;
/// If runs are shorter than this on average, it is quicker to code pixel by pixel.
const LEAST_RUN_LENGTH: f32 = 3.5;

pub struct GifCoder {
    by_runs: RunCoder,
    runs: Runs,
    by_pixels: PixelCoder,
    pixels: Vec<u8>,
    /// The smallest coding of the latest frame.
    pub best: Vec<u8>,
    trial: Vec<u8>,
}

impl GifCoder {
    pub fn new(colors: usize, clearing: Clearing) -> Self {
        let alphabet = Alphabet::new(colors, clearing);
        Self {
            by_runs: RunCoder::new(alphabet),
            by_pixels: PixelCoder::new(alphabet),
            pixels: Vec::new(),
            runs: Runs::default(),
            best: Vec::new(),
            trial: Vec::new(),
        }
    }

    /// Codes `part` into `best`, and returns the way that it chose.
    pub fn encode(&mut self, part: FramePart) -> Unchanged {
        let counts = RunCounts::of(part.before.unwrap_or(part.frame), part.frame, part.region);
        let is_likely_clear = part.before.is_some() && counts.opaque >= EVEN_RATIO;
        let likeliest = if is_likely_clear { Unchanged::Clear } else { Unchanged::Opaque };
        self.code(part, likeliest, counts);
        std::mem::swap(&mut self.best, &mut self.trial);
        let (mut chosen, first_bytes) = (likeliest, self.best.len());
        for way in [Unchanged::Opaque, Unchanged::Clear, Unchanged::ClearUnlessPlain] {
            if part.before.is_some()
                && way != likeliest
                && has_chance(way, counts, first_bytes)
                && self.wins_in_a_band(part, [way, chosen], counts)
            {
                self.code(part, way, counts);
                if self.trial.len() < self.best.len() {
                    std::mem::swap(&mut self.best, &mut self.trial);
                    chosen = way;
                }
            }
        }
        chosen
    }

    /// Whether one of two `ways` is about as good as the other in the middle of a frame. It is taken to
    /// be if the frame is so small that a band would save little.
    fn wins_in_a_band(&mut self, part: FramePart, ways: [Unchanged; 2], counts: RunCounts) -> bool {
        let (Region { columns, rows }, bands) = (part.region.clone(), self.best.len() / BAND_BYTES);
        if bands < LEAST_BANDS || rows.len() < bands {
            return true;
        }
        let top = rows.start + rows.len() / bands * (bands / 2);
        let region = &Region { columns, rows: top..top + rows.len() / bands };
        let [one, other] = ways.map(|way| {
            self.code(FramePart { region, ..part }, way, counts);
            self.trial.len() as f32
        });
        one < other * BAND_ALLOWANCE
    }

    /// Codes `part` into `trial`.
    fn code(&mut self, part: FramePart, way: Unchanged, counts: RunCounts) {
        let run_length =
            counts.opaque_run_length * if way == Unchanged::Opaque { 1.0 } else { counts.opaque };
        if run_length < LEAST_RUN_LENGTH && way != Unchanged::ClearUnlessPlain {
            part.read_pixels(way, &mut self.pixels);
            self.by_pixels.encode(&self.pixels, &mut self.trial);
        } else {
            self.runs.read(part, way);
            self.by_runs.encode(&self.runs, &mut self.trial);
        }
    }
}

/// Whether `way` may beat the likeliest one, which took so many `bytes`.
fn has_chance(way: Unchanged, counts: RunCounts, bytes: usize) -> bool {
    let (is_large, has_grid) =
        (bytes > LARGE_FRAME_BYTES, counts.needless < MOST_NEEDLESS_RUNS_WITH_GRID);
    let may_be_clear = !is_large && counts.opaque > LEAST_RATIO_FOR_TRANSPARENCY;
    let most_ratio = match has_grid {
        true => MOST_RATIO_WITH_GRID + CLOSE_GRID_ALLOWANCE / counts.opaque_run_length,
        false => MOST_RATIO_WITHOUT_GRID,
    };
    match way {
        _ if bytes < TINY_FRAME_BYTES => true,
        _ if !has_grid && counts.opaque_run_length < MOST_RUN_LENGTH_OF_NOISE => false,
        Unchanged::Opaque => {
            counts.opaque < most_ratio * if is_large { LARGE_FRAME_SHARE } else { 1.0 }
        }
        Unchanged::Clear => may_be_clear,
        Unchanged::ClearUnlessPlain => may_be_clear && !has_grid,
    }
}
