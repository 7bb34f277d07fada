//! Which layer of color each cell is in, worked out for 64 cells at a time.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use crate::frame::SLACK;
use crate::life::{Rule, block_totals};
use crate::scene::{ColorBy, SHADE_STEPS};
use crate::timeline::Snapshot;

const MAX_LAYERS: usize = SHADE_STEPS.len() + 1;

#[derive(Clone, Copy)]
pub struct Coloring {
    pub mode: ColorBy,
    pub rule: Rule,
}

impl Coloring {
    /// Gives each cell of a row the value of its layer, or 0 if it is in none.
    #[inline(always)]
    pub fn color_row<S: Simd>(
        &self,
        simd: S,
        snapshot: &Snapshot,
        y: usize,
        values: &[u8],
        cells: &mut [u8],
    ) {
        for (word, cells) in
            cells.chunks_exact_mut(SLACK).enumerate().take(snapshot.cells.row(y).len())
        {
            let mut colors = u8x64::splat(simd, 0);
            for (&mask, &value) in self.masks(snapshot, word, y).iter().zip(values) {
                colors =
                    mask8x64::from_bitmask(simd, mask).select(u8x64::splat(simd, value), colors);
            }
            colors.store_slice(cells);
        }
    }

    /// For the cells of one word of a row, which are in each layer.
    #[inline(always)]
    fn masks(&self, snapshot: &Snapshot, word: usize, y: usize) -> [u64; MAX_LAYERS] {
        let alive = snapshot.cells.row(y)[word];
        let mut masks = [0; MAX_LAYERS];
        let past = |ago: usize| snapshot.past.get(ago - 1).map_or(0, |cells| cells.row(y)[word]);
        let spans = SHADE_STEPS.into_iter().map(|step| step / 2 + 1..=step);
        match self.mode {
            ColorBy::State => masks[0] = alive,
            ColorBy::Fate => {
                masks[..4].copy_from_slice(&self.fates(alive, totals(snapshot, word, y)))
            }
            ColorBy::Age => {
                masks[0] = alive;
                for (layer, span) in spans.enumerate() {
                    masks[layer + 1] =
                        span.fold(masks[layer], |throughout, ago| throughout & past(ago));
                }
            }
            ColorBy::Trail => {
                masks[MAX_LAYERS - 1] = alive;
                for (mask, span) in masks[..MAX_LAYERS - 1].iter_mut().rev().zip(spans) {
                    *mask = span.fold(0, |at_all, ago| at_all | past(ago));
                }
            }
        }
        masks
    }

    /// Survives, underpopulated, overcrowded, born.
    fn fates(&self, alive: u64, totals: [u64; 4]) -> [u64; 4] {
        // Under a rule with no survival, Life's own threshold divides the two deaths.
        let enough = (0..=8).find(|&neighbors| self.rule.next(true, neighbors)).unwrap_or(2);
        let with_total = |total: u32| {
            (0..4).fold(u64::MAX, |cells, digit| {
                cells & if total >> digit & 1 == 1 { totals[digit] } else { !totals[digit] }
            })
        };
        let mut fates = [0; 4];
        for neighbors in 0..=8 {
            let fate = if self.rule.next(true, neighbors) {
                0
            } else {
                1 + usize::from(neighbors >= enough)
            };
            fates[fate] |= alive & with_total(neighbors + 1);
            if self.rule.next(false, neighbors) {
                fates[3] |= !alive & with_total(neighbors);
            }
        }
        fates
    }
}

/// The binary digits of the 3x3 totals of one word of a row.
pub fn totals(snapshot: &Snapshot, word: usize, y: usize) -> [u64; 4] {
    let Some(around) = &snapshot.surroundings else { return [0; 4] };
    let (x, y) = (word as i64 * 64 + 1, y as i64);
    block_totals([y, y + 1, y + 2].map(|y| [x - 64, x, x + 64].map(|x| around.word_at(x, y))))
}
