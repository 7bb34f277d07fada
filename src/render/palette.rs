//! The palette, which is built from exactly the colors that a scene uses before any frame is drawn.

use crate::error::{Error, Result};
use crate::frame::Rgba;

/// The background is always the first entry.
pub const BACKGROUND: u8 = 0;

/// A GIF needs the 256th entry for transparency.
const MAX_COLORS: usize = 255;
/// Enough that the edges of letters look smooth.
const SHADES: usize = 8;
/// Without partial transparency, a pixel with this much ink is opaque. A lone cell has just that much.
const LEAST_OPAQUE_SHARE: f64 = 0.25;
/// Half the step between 16 grays, so that a gray picture needs only those and packs into four bits.
const LEAST_TOLERANCE: u8 = 8;

/// Palette entries from a background to an ink, for anti-aliasing.
#[derive(Clone, Copy)]
pub struct Ramp([u8; SHADES]);

impl Ramp {
    pub fn shade(self, coverage: u8) -> u8 {
        self.0[(usize::from(coverage) * (SHADES - 1) + 127) / 255]
    }
}

pub struct Palette {
    pub colors: Vec<Rgba>,
    /// Whether the format can show a pixel that is partly transparent.
    has_alpha: bool,
}

impl Palette {
    pub fn new(background: Rgba, has_alpha: bool) -> Self {
        Self { colors: vec![background], has_alpha }
    }

    /// Past the limit it gives a wrong entry, which [`Palette::finish`] keeps from ever being drawn.
    pub fn index(&mut self, color: Rgba) -> u8 {
        let known = self.colors.iter().position(|&known| known == color);
        let index = known.unwrap_or_else(|| {
            self.colors.push(color);
            self.colors.len() - 1
        });
        index.min(MAX_COLORS - 1) as u8
    }

    pub fn finish(self) -> Result<Vec<Rgba>> {
        if self.colors.len() > MAX_COLORS {
            return Err(Error::limit(
                "the picture needs more than 255 colors; use fewer annotations",
            ));
        }
        Ok(self.colors)
    }

    pub fn ramp(&mut self, background: u8, ink: Rgba) -> Ramp {
        let under = self.colors[usize::from(background)];
        Ramp(std::array::from_fn(|shade| {
            self.index(self.blend(under, ink, shade as f64 / (SHADES - 1) as f64))
        }))
    }

    /// What shows where `ink` covers a `share` of a pixel.
    pub fn blend(&self, under: Rgba, ink: Rgba, share: f64) -> Rgba {
        let share = share * f64::from(ink[3]) / 255.0;
        let left_of_under = f64::from(under[3]) / 255.0 * (1.0 - share);
        let alpha = share + left_of_under;
        if alpha == 0.0 || !self.has_alpha && alpha < LEAST_OPAQUE_SHARE {
            return under;
        }
        let mut color = std::array::from_fn(|channel| {
            let sum = f64::from(ink[channel]) * share + f64::from(under[channel]) * left_of_under;
            (sum / alpha).round() as u8
        });
        color[3] = if self.has_alpha { (alpha * 255.0).round() as u8 } else { 255 };
        color
    }

    /// The entry of `color`, or if there is no room for it the nearest one.
    pub fn fit(&mut self, color: Rgba) -> u8 {
        self.nearest(color, if self.colors.len() < MAX_COLORS { 0 } else { u8::MAX })
    }

    /// An entry for each of `colors`. Similar ones share an entry, as few as the room allows.
    pub fn approximate(&mut self, colors: &[Rgba]) -> Vec<u8> {
        let (exact, mut tolerance) = (self.colors.len(), LEAST_TOLERANCE);
        loop {
            let entry = |&color| {
                Some(self.nearest(color, tolerance))
                    .filter(|_| self.colors.len() <= MAX_COLORS.max(exact))
            };
            if let Some(entries) = colors.iter().map(entry).collect() {
                return entries;
            }
            self.colors.truncate(exact);
            tolerance = tolerance.saturating_add(LEAST_TOLERANCE / 2);
        }
    }

    fn nearest(&mut self, color: Rgba, tolerance: u8) -> u8 {
        let distance = |known: &Rgba| (0..4).map(|at| known[at].abs_diff(color[at])).max();
        match self.colors.iter().min_by_key(|known| distance(known)) {
            Some(known) if distance(known) <= Some(tolerance) => self.index(*known),
            _ => self.index(color),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_colors_are_an_error() {
        let with_colors = |count: u16| {
            let mut palette = Palette::new([0; 4], false);
            (1..count)
                .for_each(|color| _ = palette.index([color as u8, (color >> 8) as u8, 0, 255]));
            palette.finish().map(|colors| colors.len()).ok()
        };
        assert_eq!([255, 256, 300].map(with_colors), [Some(255), None, None]);
    }
}
