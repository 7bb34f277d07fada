//! Colors and themes.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::frame::Rgba;

/// In Oklab lightness. Text in a color that is closer to the background than this is hard to read.
const LEAST_TEXT_CONTRAST: f32 = 0.45;
/// The Oklab lightness at which black and white text stand out about equally.
const MIDDLE_LIGHTNESS: f32 = 0.63;

/// An opaque color, or full transparency. It parses from any CSS color: `#00c040`, `teal`, `rgb(0
/// 192 64)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(Rgba);

impl Color {
    /// Only the dead color may be this.
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// An opaque color.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    pub(super) fn rgba(self) -> Rgba {
        self.0
    }

    pub(super) fn is_transparent(self) -> bool {
        self.0[3] == 0
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let color = csscolorparser::parse(text).map_err(|cause| {
            Error::usage(format!("{cause}; expected a CSS color such as '#00c040' or teal"))
        })?;
        match color.to_rgba8() {
            [.., 0] => Ok(Self::TRANSPARENT),
            opaque @ [.., 255] => Ok(Self(opaque)),
            _ => Err(Error::usage("a color is opaque or 'transparent'; leave out its alpha")),
        }
    }
}

/// A set of colors that go together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Theme {
    /// Black on white
    #[default]
    Light,
    /// White on near black
    Dark,
    /// Blue-black ink on cream
    Paper,
    /// White on drafting blue
    Blueprint,
    /// Chalk on a green board
    Chalkboard,
    /// Amber on black, like an old terminal
    Amber,
}

pub const fn hex(rgb: u32) -> Rgba {
    (rgb << 8 | 255).to_be_bytes()
}

/// A theme with the user's own colors applied.
#[derive(Clone, Copy)]
pub struct Colors {
    pub alive: Rgba,
    /// If it is transparent it keeps the theme's hue, for blending and for viewers that ignore
    /// alpha.
    pub dead: Rgba,
    pub grid: Rgba,
    /// For live cells among other colors, which a theme's own hue could clash with.
    pub neutral: Rgba,
    /// For young cells, trails and plots.
    pub accent: Rgba,
    /// For text.
    pub ink: Rgba,
}

impl Colors {
    pub fn new(
        theme: Theme,
        alive_color: Option<Color>,
        dead_color: Option<Color>,
        grid_color: Option<Color>,
    ) -> Result<Self> {
        let [alive, dead, grid, accent] = match theme {
            Theme::Light => [0x000000, 0xffffff, 0x999999, 0xf2600c],
            Theme::Dark => [0xf4f6f8, 0x101418, 0x39424c, 0x2ea8ff],
            Theme::Paper => [0x1d2b53, 0xfaf3e0, 0xc4b797, 0xe2522b],
            Theme::Blueprint => [0xffffff, 0x123c7a, 0x4470b0, 0x38d6ff],
            Theme::Chalkboard => [0xf5f3e7, 0x1f3d33, 0x4c6b5f, 0xb5e04a],
            Theme::Amber => [0xffb81f, 0x120c02, 0x47340f, 0xff3d2e],
        }
        .map(hex);
        if [alive_color, grid_color].into_iter().flatten().any(Color::is_transparent) {
            return Err(Error::usage(
                "only --dead-color may be transparent; for no grid, use --grid 0",
            ));
        }
        let chosen = |color: Option<Color>, default: Rgba| match color {
            Some(color) if color.is_transparent() => [default[0], default[1], default[2], 0],
            Some(color) => color.0,
            None => default,
        };
        let (alive, dead) = (chosen(alive_color, alive), chosen(dead_color, dead));
        if alive == dead {
            return Err(Error::usage(
                "live and dead cells would have the same color; set both --alive-color and \
                 --dead-color, or use a --theme",
            ));
        }
        // On a transparent picture, the cells' color is the best guess at what shows on the slide.
        let is_legible =
            dead[3] == 0 || (lightness(alive) - lightness(dead)).abs() > LEAST_TEXT_CONTRAST;
        let ink = if is_legible { alive } else { black_or_white_on(dead) };
        let neutral = if alive_color.is_some() { alive } else { black_or_white_on(dead) };
        Ok(Self { alive, neutral, dead, grid: chosen(grid_color, grid), accent, ink })
    }
}

fn css([red, green, blue, _]: Rgba) -> csscolorparser::Color {
    csscolorparser::Color::from_rgba8(red, green, blue, 255)
}

fn lightness(color: Rgba) -> f32 {
    css(color).to_oklaba()[0]
}

pub fn is_dark(color: Rgba) -> bool {
    lightness(color) < MIDDLE_LIGHTNESS
}

pub fn black_or_white_on(background: Rgba) -> Rgba {
    hex(if is_dark(background) { 0xffffff } else { 0x000000 })
}

/// The opaque color that looks to be `share` of the way from one to the other.
pub fn mix(from: Rgba, to: Rgba, share: f32) -> Rgba {
    css(from).interpolate_oklab(&css(to), share).to_rgba8()
}

/// In Oklab, where black and white are 1 apart.
pub fn distance(one: Rgba, other: Rgba) -> f32 {
    let (one, other) = (css(one).to_oklaba(), css(other).to_oklaba());
    (0..3).map(|axis| (one[axis] - other[axis]).powi(2)).sum::<f32>().sqrt()
}
