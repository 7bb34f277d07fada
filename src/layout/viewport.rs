//! The part of the world that one frame shows.

use crate::geometry::Rect;
use crate::life::PixelGrid;

/// A position this close to a cell's edge, in cells, lies on it. It hides the rounding of floats.
pub const ON_EDGE: f64 = 1e-7;

/// The position is whole cells and a fraction, since a float cannot hold coordinates up to 2^59.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    /// The cells that are at least partly in sight.
    pub cells: Rect,
    /// How much of the first column and of the first row is out of sight, from 0 to below 1.
    pub offset: (f64, f64),
    /// Pixels a cell.
    pub scale: f64,
    /// In pixels.
    pub size: (usize, usize),
}

impl Viewport {
    /// With its top-left `shift` cells from the corner of the cell `anchor`.
    pub fn new(anchor: (i64, i64), shift: (f64, f64), scale: f64, size: (usize, usize)) -> Self {
        let axis = |anchor: i64, shift: f64, pixels: usize| {
            let whole = (shift + ON_EDGE).floor();
            let offset = if shift - whole < ON_EDGE { 0.0 } else { shift - whole };
            let count = (offset + pixels as f64 / scale - ON_EDGE).ceil().max(1.0);
            (anchor + whole as i64, offset, count as i64)
        };
        let (x, left, width) = axis(anchor.0, shift.0, size.0);
        let (y, top, height) = axis(anchor.1, shift.1, size.1);
        Self { cells: Rect::new(x, y, width, height), offset: (left, top), scale, size }
    }

    /// With the middle of `view` in its own middle.
    pub fn centered(view: Rect, scale: f64, size: (usize, usize)) -> Self {
        let shift = |cells: i64, pixels: usize| (cells as f64 - pixels as f64 / scale) / 2.0;
        let shift = (shift(view.width, size.0), shift(view.height, size.1));
        Self::new((view.x, view.y), shift, scale, size)
    }

    /// The closest one that shows all of `view`.
    pub fn around(view: Rect, size: (usize, usize)) -> Self {
        let scale = (size.0 as f64 / view.width as f64).min(size.1 as f64 / view.height as f64);
        Self::centered(view, scale, size)
    }

    /// Moved by less than a pixel, so that its first cell's edges lie on those of pixels.
    pub fn on_whole_pixels(self) -> Self {
        let (left, top) = self.scroll();
        let shift = (left as f64 / self.scale, top as f64 / self.scale);
        Self::new((self.cells.x, self.cells.y), shift, self.scale, self.size)
    }

    /// Moved by so many cells.
    pub fn shifted(self, whole: (i64, i64), fraction: (f64, f64)) -> Self {
        let anchor = (self.cells.x + whole.0, self.cells.y + whole.1);
        let shift = (self.offset.0 + fraction.0, self.offset.1 + fraction.1);
        Self::new(anchor, shift, self.scale, self.size)
    }

    /// The offset in whole pixels.
    pub fn scroll(self) -> (usize, usize) {
        let pixels = |offset: f64| (offset * self.scale).round() as usize;
        (pixels(self.offset.0), pixels(self.offset.1))
    }

    /// Its pixels, if they are larger than cells.
    pub fn coarse_pixels(self, moves: bool) -> Option<PixelGrid> {
        let Self { cells, offset, scale, size } = self;
        (scale < 1.0).then(|| PixelGrid {
            cells,
            offset,
            cells_per_pixel: scale.recip(),
            size,
            moves,
        })
    }
}
