//! The palette, built up from exactly the colors that a picture uses.

use crate::frame::Rgba;

/// The background is always the first entry.
pub const BACKGROUND: u8 = 0;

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

    pub fn index(&mut self, color: Rgba) -> u8 {
        self.colors.iter().position(|&known| known == color).unwrap_or_else(|| {
            self.colors.push(color);
            self.colors.len() - 1
        }) as u8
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
