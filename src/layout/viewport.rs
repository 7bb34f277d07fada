//! The part of the world that one frame shows.

use super::Scale;
use crate::geometry::Rect;
use crate::life::Window;

/// The position is whole cells and a fraction, since a float cannot hold coordinates up to 2^59.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    /// The cells that are at least partly in sight.
    pub cells: Rect,
    /// How much of the first column and of the first row is out of sight, from 0 to below 1.
    pub offset: (f64, f64),
    pub scale: Scale,
}

impl Viewport {
    /// The cells, with one bit for each pixel or each cell, whichever is larger.
    pub fn window(self) -> Window {
        Window { cells: self.cells, zoom: self.scale.pitch_and_zoom().1 }
    }

    /// The offset in whole pixels.
    pub fn scroll(self) -> (usize, usize) {
        let pixels = |offset: f64| (offset * self.scale.pitch_and_zoom().0 as f64).round() as usize;
        (pixels(self.offset.0), pixels(self.offset.1))
    }
}
