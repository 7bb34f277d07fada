//! What a cell's color tells, and the colors and shapes for it.

use std::ops::Range;

use super::theme::{Colors, hex, is_dark, mix};
use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::rules::Rule;

/// The generations at which an age or a trail takes its next shade.
pub const SHADE_STEPS: [usize; 5] = [1, 2, 4, 8, 16];
/// With the dead cells, as many as three bits can number.
pub const MAX_LAYERS: usize = 7;
/// How far each age is from the accent to the live color. The oldest cells have that color itself.
const AGE_SHARES: [f32; 5] = [0.0, 0.18, 0.36, 0.54, 0.72];
/// How far each part of a trail is from the background to the accent, oldest first.
const TRAIL_SHARES: [f32; 5] = [0.14, 0.26, 0.4, 0.56, 0.75];
/// How far the cells that two worlds share are from the background to the live color.
const SHARED_SHARE: f32 = 0.3;
/// How far a marked place that is dead is from the background to the accent.
const MARKED_PLACE_SHARE: f32 = 0.35;
/// In a cell of fewer pixels than this a shape cannot be made out, and a birth is only a pale tint.
const LEAST_SHAPED_CELL: usize = 6;
const BIRTH_TINT_SHARE: f32 = 0.3;
/// The outline of a birth gains a pixel for each so many of its cell.
const CELL_PER_OUTLINE: usize = 9;

/// What a cell's color tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ColorBy {
    /// Alive or dead, or its state under a rule that has more
    #[default]
    State,
    /// What the next generation does to it
    Fate,
    /// How long it has been alive
    Age,
    /// Alive, or how recently it was
    Trail,
    /// Whether it is as it would be without --toggle
    Difference,
}

/// Cells are painted in layers, each over those before it.
#[derive(Clone)]
pub struct CellLayer {
    pub color: Rgba,
    /// The pixels of a cell that have the color, by their distance from its nearest edge.
    pub depths: Range<usize>,
}

impl CellLayer {
    pub(super) fn full(color: Rgba) -> Self {
        Self { color, depths: 0..usize::MAX }
    }

    pub fn is_full(&self) -> bool {
        self.depths == (0..usize::MAX)
    }

    /// What it covers of a cell with so many pixels a `side`.
    pub fn parts_of(&self, side: usize) -> Vec<Rect> {
        let outer = Rect::new(0, 0, side as i64, side as i64).padded(-(self.depths.start as i64));
        match self.depths.end < side.div_ceil(2) {
            true => outer.sides(self.depths.len() as i64).into(),
            false => vec![outer],
        }
    }
}

/// What layers are made for.
#[derive(Clone, Copy)]
pub struct CellPixels {
    /// The pixels of a cell inside its grid lines; 0 if cells are blended.
    pub side: usize,
    /// Whether a pixel can be partly transparent.
    pub has_alpha: bool,
}

pub struct Legend {
    /// What the entries are measures of.
    pub heading: Option<&'static str>,
    /// The number of a layer, and its meaning.
    pub entries: Vec<(usize, String)>,
}

impl ColorBy {
    /// How many earlier generations it looks at.
    pub(crate) fn history(self) -> u64 {
        match self {
            Self::Age | Self::Trail => SHADE_STEPS[SHADE_STEPS.len() - 1] as u64,
            _ => 0,
        }
    }

    /// `marks` are the colors that cells pass on.
    pub(super) fn layers(
        self,
        colors: &Colors,
        marks: &[Rgba],
        pixels: CellPixels,
    ) -> Vec<CellLayer> {
        let &Colors { alive, dead, accent, neutral, .. } = colors;
        // A light blue and a dark red stay apart in gray and for the color-blind. On a light background
        // both are darker than its middle, so that such a picture reads back as a seed.
        let [light_blue, dark_red] =
            if is_dark(dead) { [0x6cbcee, 0xc8401c] } else { [0x3686dc, 0xa01c08] }.map(hex);
        let full =
            |colors: &[Rgba]| colors.iter().copied().map(CellLayer::full).collect::<Vec<_>>();
        match self {
            Self::State => full(&[&[alive], marks].concat()),
            Self::Fate => {
                [full(&[neutral, light_blue, dark_red]), vec![birth(dead, pixels)]].concat()
            }
            Self::Age => {
                full(&[&AGE_SHARES.map(|share| mix(accent, alive, share))[..], &[alive]].concat())
            }
            Self::Trail => {
                [TRAIL_SHARES.map(|share| trail(colors, share, pixels)).to_vec(), full(&[alive])]
                    .concat()
            }
            Self::Difference => {
                full(&[mix(dead, neutral, SHARED_SHARE), hex(0xe8480c), hex(0x1c84e0)])
            }
        }
    }

    /// The layers that need explaining. `rule` is that of all boards, if they have the same.
    pub(super) fn legend(self, rule: Option<Rule>) -> Option<Legend> {
        let spans = SHADE_STEPS
            .map(|step| counts_text(&(step as u32 / 2 + 1..=step as u32).collect::<Vec<_>>()));
        let numbered = |meanings: &[&str]| {
            meanings.iter().map(|&meaning| meaning.into()).enumerate().collect()
        };
        let (heading, entries) = match self {
            Self::State => return None,
            Self::Fate => (None, fate_entries(rule)),
            Self::Age => (
                Some("Generations alive:"),
                spans.into_iter().chain(["more".into()]).enumerate().collect(),
            ),
            Self::Trail => (
                Some("Generations ago:"),
                (0..=spans.len()).rev().zip(["0".into()].into_iter().chain(spans)).collect(),
            ),
            Self::Difference => {
                (None, numbered(&["alive either way", "only with the flip", "only without it"]))
            }
        };
        Some(Legend { heading, entries })
    }
}

/// For the places that a History or Super file marks: while they are dead, and while they are alive.
pub fn marked_place_colors(colors: &Colors) -> [Rgba; 2] {
    [mix(colors.dead, colors.accent, MARKED_PLACE_SHARE), colors.accent]
}

/// An outline, so that it is not taken for a cell that is alive already.
fn birth(dead: Rgba, pixels: CellPixels) -> CellLayer {
    let green = hex(if is_dark(dead) { 0x3cd68c } else { 0x00945c });
    if pixels.side < LEAST_SHAPED_CELL {
        return CellLayer::full(mix(dead, green, BIRTH_TINT_SHARE));
    }
    CellLayer { color: green, depths: 0..1 + pixels.side / CELL_PER_OUTLINE }
}

/// On a transparent background a trail fades by its alpha, or where it cannot, by shrinking.
fn trail(&Colors { dead, accent, .. }: &Colors, share: f32, pixels: CellPixels) -> CellLayer {
    let [red, green, blue, _] = accent;
    if dead[3] == 0 && pixels.has_alpha {
        CellLayer::full([red, green, blue, (share * 255.0) as u8])
    } else if dead[3] == 0 && pixels.side >= LEAST_SHAPED_CELL {
        let margin = (pixels.side as f32 * (1.0 - share) / 2.0) as usize;
        CellLayer { color: accent, depths: margin..usize::MAX }
    } else {
        CellLayer::full(mix(dead, accent, share))
    }
}

/// The layer of a cell with so many `neighbors`: it survives, is underpopulated, is overcrowded or is born.
pub fn fate_of(rule: &Rule, is_alive: bool, neighbors: u32) -> Option<usize> {
    // Under a rule with no survival, Life's own threshold divides the two deaths.
    let enough = (0..=8).find(|&neighbors| rule.next(true, neighbors)).unwrap_or(2);
    match (is_alive, rule.next(is_alive, neighbors)) {
        (true, true) => Some(0),
        (true, false) => Some(if neighbors < enough { 1 } else { 2 }),
        (false, is_born) => is_born.then_some(3),
    }
}

fn fate_entries(rule: Option<Rule>) -> Vec<(usize, String)> {
    let meanings = ["survives", "dies lonely", "dies crowded", "is born"];
    let mut entries = Vec::new();
    for (layer, meaning) in meanings.into_iter().enumerate() {
        let Some(rule) = rule else {
            entries.push((layer, meaning.into()));
            continue;
        };
        let has_fate = |&count: &u32| {
            [true, false].iter().any(|&is_alive| fate_of(&rule, is_alive, count) == Some(layer))
        };
        let counts: Vec<_> = (0..=8).filter(has_fate).collect();
        let unit = if entries.is_empty() { " neighbors" } else { "" };
        entries.extend(
            (!counts.is_empty())
                .then(|| (layer, format!("{}{unit}: {meaning}", counts_text(&counts)))),
        );
    }
    entries
}

/// Such as `1, 4–8`.
fn counts_text(counts: &[u32]) -> String {
    let text = |run: &[u32]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    counts.chunk_by(|one, next| one + 1 == *next).map(text).collect::<Vec<_>>().join(", ")
}
