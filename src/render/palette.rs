//! The palette, which is built from exactly the colors that a scene uses before any frame is drawn.

use crate::error::{Error, Result};
use crate::frame::Rgba;

/// The background is always the first entry.
pub const BACKGROUND: u8 = 0;

/// A GIF needs the 256th entry for transparency.
const MAX_COLORS: usize = 255;
/// Enough that the edges of letters look smooth.
const SHADES: usize = 8;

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
            let between = |from: u8, to: u8| {
                ((usize::from(from) * (SHADES - 1 - shade) + usize::from(to) * shade)
                    / (SHADES - 1)) as u8
            };
            self.index(match under[3] {
                255 => std::array::from_fn(|channel| between(under[channel], ink[channel])),
                _ if shade == 0 => under,
                _ if self.has_alpha => [ink[0], ink[1], ink[2], between(0, 255)],
                _ if shade < SHADES / 2 - 1 => under,
                _ => ink,
            })
        }))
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
