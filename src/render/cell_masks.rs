//! Which layer of color each cell is in, worked out for 64 cells at a time.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use crate::frame::{SLACK, look_up};
use crate::life::block_totals;
use crate::rules::Rule;
use crate::scene::{BoardStyle, ColorBy, MAX_LAYERS, SHADE_STEPS, fate_of};
use crate::timeline::Snapshot;

#[derive(Clone)]
pub struct Coloring {
    style: BoardStyle,
    /// For each rule that has colors: the value of each state.
    state_values: Vec<Vec<u8>>,
    values: Vec<u8>,
}

impl Coloring {
    /// `values` has one for each layer.
    pub fn new(style: &BoardStyle, values: Vec<u8>) -> Self {
        let value_of =
            |&number: &u8| number.checked_sub(1).map_or(0, |layer| values[usize::from(layer)]);
        let state_values = style
            .states
            .iter()
            .map(|(_, numbers)| numbers.iter().map(value_of).collect())
            .collect();
        Self { style: style.clone(), state_values, values }
    }

    /// The value of a layer is its number, from 1.
    pub fn numbering(style: &BoardStyle) -> Self {
        Self::new(style, (1..=u8::MAX).take(style.layers.len()).collect())
    }

    /// Gives each cell of a row the value of its layer, or 0 if it is in none.
    #[inline(always)]
    fn color_row<S: Simd>(&self, simd: S, snapshot: &Snapshot, y: usize, cells: &mut [u8]) {
        if let Some(states) = &snapshot.states
            && let Some(rule) =
                self.style.states.iter().position(|(rule, _)| *rule == snapshot.rule)
        {
            for (cells, states) in
                cells.chunks_exact_mut(SLACK).zip(states.row(y).chunks_exact(SLACK))
            {
                look_up(simd, &self.state_values[rule], u8x64::from_slice(simd, states))
                    .store_slice(cells);
            }
            return;
        }
        for (word, cells) in
            cells.chunks_exact_mut(SLACK).enumerate().take(snapshot.cells.row(y).len())
        {
            let mut colors = u8x64::splat(simd, 0);
            for (&mask, &value) in self.masks(snapshot, word, y).iter().zip(&self.values) {
                colors =
                    mask8x64::from_bitmask(simd, mask).select(u8x64::splat(simd, value), colors);
            }
            colors.store_slice(cells);
        }
    }

    /// The same, in whole vectors, with the best ones that the processor has.
    pub fn row(&self, snapshot: &Snapshot, y: usize, cells: &mut [u8]) {
        dispatch!(Level::new(), simd => self.color_row(simd, snapshot, y, cells));
    }

    /// For the cells of one word of a row, which are in each layer.
    #[inline(always)]
    fn masks(&self, snapshot: &Snapshot, word: usize, y: usize) -> [u64; MAX_LAYERS] {
        let alive = snapshot.cells.row(y)[word];
        let mut masks = [0; MAX_LAYERS];
        let past = |ago: usize| snapshot.past.get(ago - 1).map_or(0, |cells| cells.row(y)[word]);
        let spans = SHADE_STEPS.into_iter().map(|step| step / 2 + 1..=step);
        match self.style.color_by {
            ColorBy::State if self.style.has_marked_places => {
                let marked = snapshot.overlays.first().map_or(0, |marked| marked.row(y)[word]);
                masks[..3].copy_from_slice(&[alive, marked, alive & marked]);
            }
            ColorBy::State => {
                masks[0] = alive;
                for (mask, marked) in masks[1..].iter_mut().zip(&snapshot.overlays) {
                    *mask = alive & marked.row(y)[word];
                }
            }
            ColorBy::Difference => {
                let untouched = snapshot.overlays[0].row(y)[word];
                masks[..3].copy_from_slice(&[
                    alive & untouched,
                    alive & !untouched,
                    untouched & !alive,
                ]);
            }
            ColorBy::Fate => {
                masks[..4].copy_from_slice(&fates(&snapshot.rule, alive, totals(snapshot, word, y)))
            }
            ColorBy::Age => {
                masks[0] = alive;
                for (layer, span) in spans.enumerate() {
                    masks[layer + 1] =
                        span.fold(masks[layer], |throughout, ago| throughout & past(ago));
                }
            }
            ColorBy::Trail => {
                masks[SHADE_STEPS.len()] = alive;
                for (mask, span) in masks[..SHADE_STEPS.len()].iter_mut().rev().zip(spans) {
                    *mask = span.fold(0, |at_all, ago| at_all | past(ago));
                }
            }
        }
        masks
    }
}

/// For each of the four fates, the cells of a word that have it.
fn fates(rule: &Rule, alive: u64, totals: [u64; 4]) -> [u64; 4] {
    let with_total = |total: u32| {
        (0..4).fold(u64::MAX, |cells, digit| {
            cells & if total >> digit & 1 == 1 { totals[digit] } else { !totals[digit] }
        })
    };
    let mut fates = [0; 4];
    for neighbors in 0..=8 {
        for (is_alive, cells) in [(true, alive), (false, !alive)] {
            if let Some(fate) = fate_of(rule, is_alive, neighbors) {
                fates[fate] |= cells & with_total(neighbors + u32::from(is_alive));
            }
        }
    }
    fates
}

/// The neighbor counts of a row's cells that are worth printing, each after its column. Dead cells
/// with no neighbor fill most of a board and say nothing.
pub fn counts_to_print(snapshot: &Snapshot, y: usize) -> Vec<(usize, usize)> {
    let mut counts = Vec::new();
    for (word, alive) in snapshot.cells.row(y).iter().enumerate() {
        let totals = totals(snapshot, word, y);
        let mut busy = totals.iter().fold(0, |any, digit| any | digit);
        while busy != 0 {
            let bit = busy.trailing_zeros() as usize;
            let total: u64 = (0..4).map(|digit| (totals[digit] >> bit & 1) << digit).sum();
            counts.push((word * 64 + bit, (total - (alive >> bit & 1)) as usize));
            busy &= busy - 1;
        }
    }
    counts.retain(|&(x, _)| x < snapshot.cells.width());
    counts
}

/// The binary digits of the 3x3 totals of one word of a row.
fn totals(snapshot: &Snapshot, word: usize, y: usize) -> [u64; 4] {
    let Some(around) = &snapshot.surroundings else { return [0; 4] };
    let (x, y) = (word as i64 * 64 + 1, y as i64);
    block_totals([y, y + 1, y + 2].map(|y| [x - 64, x, x + 64].map(|x| around.word_at(x, y))))
}
