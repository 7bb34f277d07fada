//! What a cell's color tells, and the colors for it.

use super::theme::{Colors, hex, is_dark, mix};
use crate::frame::Rgba;

/// The generations at which an age or a trail takes its next shade.
pub const SHADE_STEPS: [usize; 5] = [1, 2, 4, 8, 16];
/// How far each age is from the accent to the live color. The oldest cells have that color itself.
const AGE_SHARES: [f32; 5] = [0.0, 0.18, 0.36, 0.54, 0.72];
/// How far each part of a trail is from the background to the accent, oldest first.
const TRAIL_SHARES: [f32; 5] = [0.14, 0.26, 0.4, 0.56, 0.75];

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
    pub(crate) fn history(self) -> u64 {
        match self {
            Self::Age | Self::Trail => SHADE_STEPS[SHADE_STEPS.len() - 1] as u64,
            Self::State | Self::Fate => 0,
        }
    }

    /// Cells are painted in layers, each in one of these colors and over those before it.
    pub(super) fn layers(self, colors: &Colors) -> Vec<Rgba> {
        let &Colors { alive, dead, accent, .. } = colors;
        match self {
            Self::State => vec![alive],
            // From Okabe and Ito's color-blind-safe set.
            Self::Fate => {
                let [lonely, born] =
                    if is_dark(dead) { [0x56b4e9, 0x009e73] } else { [0x0072b2, 0xf0e442] };
                vec![colors.neutral, hex(lonely), hex(0xd55e00), hex(born)]
            }
            Self::Age => {
                [&AGE_SHARES.map(|share| mix(accent, alive, share))[..], &[alive]].concat()
            }
            Self::Trail => {
                [&TRAIL_SHARES.map(|share| mix(dead, accent, share))[..], &[alive]].concat()
            }
        }
    }

    /// The colors that need explaining, with their meanings.
    pub(super) fn legend(self, colors: &Colors) -> Option<Vec<(Rgba, &'static str)>> {
        let meanings = [
            "survives",
            "dies of underpopulation",
            "dies of overcrowding",
            "is born",
            "stays dead",
        ];
        let swatches = self.layers(colors).into_iter().chain([colors.dead]);
        (self == Self::Fate).then(|| swatches.zip(meanings).collect())
    }
}
