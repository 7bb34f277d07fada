//! How wide and how strong the grid lines are at each scale.

/// Grid lines grow with the cells, so that they stay visible on a projector.
const PITCH_PER_GRID_PIXEL: u32 = 32;
/// The default grid fades between these pitches, since a fine mesh is all that one would see.
const FULL_GRID_PITCH: f64 = 10.0;
const NO_GRID_PITCH: f64 = 5.0;
/// A grid of a given color never fades, but in cells this small a line would take too much of each.
const NO_COLORED_GRID_PITCH: f64 = 3.0;

/// What the user said about the grid.
#[derive(Clone, Copy)]
pub struct GridLines {
    pub width: Option<u32>,
    pub has_own_color: bool,
}

impl GridLines {
    /// From 0, for no grid, to 1. At whole scales a grid that was asked for is never in between.
    pub fn strength(self, scale: f64) -> f64 {
        let strength = match self.width {
            Some(0) => 0.0,
            Some(width) => scale - f64::from(width),
            None if self.has_own_color => scale - NO_COLORED_GRID_PITCH,
            None => (scale - NO_GRID_PITCH) / (FULL_GRID_PITCH - NO_GRID_PITCH),
        };
        strength.clamp(0.0, 1.0)
    }

    /// In whole pixels, for a scale that stays the same.
    pub fn whole_width(self, scale: f64) -> u32 {
        let usual = 1 + scale as u32 / PITCH_PER_GRID_PIXEL;
        self.width.unwrap_or(if self.strength(scale) > 0.0 { usual } else { 0 })
    }

    /// In pixels, without the jumps of [`GridLines::whole_width`].
    pub fn smooth_width(self, scale: f64) -> f64 {
        let usual = (0.5 + scale / f64::from(PITCH_PER_GRID_PIXEL)).max(1.0);
        self.width.map_or(usual, f64::from)
    }
}
