//! Picks the smallest way to code a GIF frame, trying only the ways that have a chance.

use super::lzw::{Clearing, Lzw};
use super::runs::{Census, Patch, Runs, Unchanged};

/// With fewer than this many times the runs of a see-through frame, an opaque one is likely to be
/// smaller.
const EVEN_RATIO: f32 = 1.12;
/// A frame this small is coded in every way, and one this large in hardly more than the likeliest.
const TINY_FRAME_BYTES: usize = 400;
const LARGE_FRAME_BYTES: usize = 16_000;

pub struct Coder {
    lzw: Lzw,
    runs: Runs,
    /// The smallest coding of the latest frame.
    pub best: Vec<u8>,
    trial: Vec<u8>,
}

impl Coder {
    pub fn new(colors: usize, clearing: Clearing) -> Self {
        Self {
            lzw: Lzw::new(colors, clearing),
            runs: Runs::default(),
            best: Vec::new(),
            trial: Vec::new(),
        }
    }

    pub fn encode(&mut self, patch: Patch) -> Unchanged {
        let census = patch
            .before
            .map(|before| Census::of(before, patch.frame, patch.region))
            .unwrap_or_default();
        let likeliest =
            if census.opaque < EVEN_RATIO { Unchanged::Opaque } else { Unchanged::Clear };
        self.runs.read(patch, likeliest);
        self.lzw.encode(&self.runs, &mut self.best);
        if patch.before.is_none() {
            return likeliest;
        }

        let (is_tiny, is_large) =
            (self.best.len() < TINY_FRAME_BYTES, self.best.len() > LARGE_FRAME_BYTES);
        // With a grid between them, changed pixels seldom touch unchanged ones of their own color.
        let has_grid = census.needless < 0.1;
        // Grid lines make many runs that cost little, the more so the closer they are.
        let with_grid = 3.0 + 12.0 / census.opaque_run_length;
        let opaque_limit =
            if has_grid { with_grid } else { 1.3 } * if is_large { 0.55 } else { 1.0 };
        let may_be_clear = !is_large && census.opaque > 0.7;
        let rivals = [
            (Unchanged::Opaque, census.opaque < opaque_limit),
            (Unchanged::Clear, may_be_clear),
            (Unchanged::ClearUnlessPlain, may_be_clear && !has_grid),
        ];
        let mut chosen = likeliest;
        for (rival, _) in rivals
            .into_iter()
            .filter(|&(rival, has_chance)| rival != likeliest && (is_tiny || has_chance))
        {
            self.runs.read(patch, rival);
            if self.improves() {
                chosen = rival;
            }
        }
        chosen
    }

    /// Codes the runs in hand again, and keeps the result if it is smaller.
    fn improves(&mut self) -> bool {
        self.lzw.encode(&self.runs, &mut self.trial);
        let is_smaller = self.trial.len() < self.best.len();
        if is_smaller {
            std::mem::swap(&mut self.best, &mut self.trial);
        }
        is_smaller
    }
}
