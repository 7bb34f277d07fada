//! The colors of states: a rule's own if it has any, and else a ramp that suits the theme.

use super::picture::Picture;
use super::theme::{Color, Colors, Theme, distance, is_dark, mix};
use crate::frame::Rgba;
use crate::rules::{Family, Rgb, Rule};

/// Golly's, which a rule's colors are made for unless it gives its own.
const USUAL_BACKGROUND: Rgb = [48, 48, 48];
/// In Oklab. A color that is closer than this to a background is lost on it.
const LEAST_DISTANCE: f32 = 0.2;
/// Neighboring shades of a longer ramp look the same, and would only make the file larger.
const MOST_SHADES: usize = 24;
/// How far the first and the last of the fading states are from the background to the accent.
const FADE: (f32, f32) = (1.0, 0.22);
/// Hues that are this many degrees apart in turn never come close to the latest few.
const GOLDEN_ANGLE: f32 = 137.5;
/// In Oklch: hues as strong as a screen can show them all, and their lightness on dark and on light backgrounds.
const CHROMA: f32 = 0.15;
const LIGHTNESS: [f32; 2] = [0.76, 0.62];

fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, 255]
}

/// The background that a rule's colors need, if the default one will not do.
fn own_background(rule: Rule) -> Option<Rgb> {
    let (background, others) = rule.colors().split_first()?;
    let is_lost_on_white =
        others.iter().flatten().any(|&color| distance(opaque(color), [255; 4]) < LEAST_DISTANCE);
    background.or(is_lost_on_white.then_some(USUAL_BACKGROUND))
}

impl Picture {
    /// With the background of these rules, if they all need the same and none was chosen.
    pub(crate) fn suited_to(self, rules: impl Iterator<Item = Rule>) -> Self {
        let backgrounds: Vec<_> = rules.map(own_background).collect();
        let is_open = self.theme == Theme::default() && self.dead_color.is_none();
        let Some(background) = backgrounds[0]
            .filter(|_| is_open && backgrounds.iter().all(|&other| other == backgrounds[0]))
        else {
            return self;
        };
        let ([red, green, blue], theme) =
            (background, if is_dark(opaque(background)) { Theme::Dark } else { Theme::Light });
        Self { theme, dead_color: Some(Color::rgb(red, green, blue)), ..self }
    }
}

/// For each state from 1 on.
pub fn state_colors(rule: Rule, picture: &Picture, colors: &Colors) -> Vec<Rgba> {
    let is_on_own_background = own_background(rule).map(opaque) == Some(colors.dead);
    let color_of = |state: usize| match rule.colors().get(state).copied().flatten().map(opaque) {
        _ if state == 1 && picture.alive_color.is_some() => colors.alive,
        Some(own) if is_on_own_background || distance(own, colors.dead) >= LEAST_DISTANCE => own,
        Some(_) => colors.alive,
        None if state == 1 => colors.alive,
        None if matches!(rule.family, Family::Table(_)) => hue(state - 2, colors),
        None => faded(state - 2, usize::from(rule.states()) - 2, colors),
    };
    (1..rule.states().into()).map(color_of).collect()
}

/// One of so many `steps` from the accent towards the background.
fn faded(step: usize, steps: usize, colors: &Colors) -> Rgba {
    let shades = steps.min(MOST_SHADES);
    let way = (step * shades / steps) as f32 / (shades - 1).max(1) as f32;
    mix(colors.dead, colors.accent, FADE.0 + (FADE.1 - FADE.0) * way)
}

/// The states of a table have no order, so they only have to differ.
fn hue(number: usize, colors: &Colors) -> Rgba {
    let [red, green, blue, _] = colors.accent;
    let first = csscolorparser::Color::from_rgba8(red, green, blue, 255).to_oklcha()[2];
    let angle = first + ((number % MOST_SHADES) as f32 * GOLDEN_ANGLE).to_radians();
    let lightness = LIGHTNESS[usize::from(!is_dark(colors.dead))];
    csscolorparser::Color::from_oklcha(lightness, CHROMA, angle, 1.0).clamp().to_rgba8()
}
