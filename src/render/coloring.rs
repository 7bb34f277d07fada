//! Which color each cell has, worked out for 64 cells at a time.

use super::palette::{BACKGROUND, Palette};
use super::shots::Shot;
use super::theme::{Colors, hex, is_dark, mix};
use crate::life::{Rule, block_totals};

/// The generations at which an age or a trail takes its next shade.
const SHADE_STEPS: [usize; 5] = [1, 2, 4, 8, 16];

pub const MAX_LAYERS: usize = SHADE_STEPS.len() + 1;

/// What a cell's color tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ColorBy {
    /// Alive or dead
    #[default]
    State,
    /// What the next generation does to it, with a legend
    Fate,
    /// How long it has been alive
    Age,
    /// Alive, or how recently it was
    Trail,
}

impl ColorBy {
    /// How many earlier generations it looks at.
    pub(super) fn history(self) -> u64 {
        if matches!(self, Self::Age | Self::Trail) {
            SHADE_STEPS[SHADE_STEPS.len() - 1] as u64
        } else {
            0
        }
    }
}

/// Cells are painted in layers, each in one color and over those before it.
pub struct Coloring {
    mode: ColorBy,
    rule: Rule,
    /// The palette entry of each layer.
    pub layers: Vec<u8>,
}

impl Coloring {
    pub fn new(mode: ColorBy, colors: &Colors, rule: Rule, palette: &mut Palette) -> Self {
        let &Colors { alive, dead, accent, .. } = colors;
        let layers = match mode {
            ColorBy::State => vec![alive],
            // From Okabe and Ito's color-blind-safe set.
            ColorBy::Fate => {
                let [lonely, born] =
                    if is_dark(dead) { [0x56b4e9, 0x009e73] } else { [0x0072b2, 0xf0e442] };
                vec![colors.neutral, hex(lonely), hex(0xd55e00), hex(born)]
            }
            ColorBy::Age => [0.0, 0.18, 0.36, 0.54, 0.72]
                .map(|share| mix(accent, alive, share))
                .into_iter()
                .chain([alive])
                .collect(),
            ColorBy::Trail => [0.14, 0.26, 0.4, 0.56, 0.75]
                .map(|share| mix(dead, accent, share))
                .into_iter()
                .chain([alive])
                .collect(),
        };
        Self { mode, rule, layers: layers.into_iter().map(|color| palette.index(color)).collect() }
    }

    /// The colors that need explaining, with their meanings.
    pub fn legend(&self) -> Option<Vec<(u8, &'static str)>> {
        let meanings = [
            "survives",
            "dies of underpopulation",
            "dies of overcrowding",
            "is born",
            "stays dead",
        ];
        (self.mode == ColorBy::Fate)
            .then(|| self.layers.iter().copied().chain([BACKGROUND]).zip(meanings).collect())
    }

    /// For the cells of one word of a row, which are in each layer.
    #[inline(always)]
    pub fn masks(&self, shot: &Shot, word: usize, y: usize) -> [u64; MAX_LAYERS] {
        let alive = shot.cells.row(y)[word];
        let mut masks = [0; MAX_LAYERS];
        let past = |ago: usize| shot.past.get(ago - 1).map_or(0, |cells| cells.row(y)[word]);
        let spans = SHADE_STEPS.into_iter().map(|step| step / 2 + 1..=step);
        match self.mode {
            ColorBy::State => masks[0] = alive,
            ColorBy::Fate => masks[..4].copy_from_slice(&self.fates(alive, totals(shot, word, y))),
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
pub fn totals(shot: &Shot, word: usize, y: usize) -> [u64; 4] {
    let Some(around) = &shot.surroundings else { return [0; 4] };
    let (x, y) = (word as i64 * 64 + 1, y as i64);
    block_totals([y, y + 1, y + 2].map(|y| [x - 64, x, x + 64].map(|x| around.word_at(x, y))))
}
