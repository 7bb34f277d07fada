//! The options that decide how a clip looks.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::coloring::ColorBy;
use super::layout::{Fit, Layout, Room};
use super::theme::{Color, Colors, Theme};
use crate::clip::Needs;
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};

pub const MAX_SIDE: i64 = 16_384;
const MAX_ZOOM: u64 = 1 << 60;

/// How large cells are drawn. It parses from `14` or `1/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The pitch of a cell in pixels, its grid line included.
    PixelsPerCell(u32),
    /// So many cells a side share a pixel, which is lit if any of them is alive.
    CellsPerPixel(u64),
}

impl Scale {
    /// Pixels a cell and cells a pixel; at least one of the two is 1.
    pub(super) fn pitch_and_zoom(self) -> (i64, i64) {
        match self {
            Self::PixelsPerCell(pitch) => (pitch.into(), 1),
            Self::CellsPerPixel(zoom) => (1, zoom as i64),
        }
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let scale = match text.strip_prefix("1/") {
            Some("1") => Some(Self::PixelsPerCell(1)),
            Some(zoom) => zoom.parse().ok().map(Self::CellsPerPixel),
            None => text.parse().ok().map(Self::PixelsPerCell),
        };
        scale.ok_or_else(|| Error::usage("expected whole pixels up to the limit of 16,384, such as 8, or a fraction such as 1/4"))
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PixelsPerCell(pitch) => write!(f, "{pitch}"),
            Self::CellsPerPixel(zoom) => write!(f, "1/{zoom}"),
        }
    }
}

/// How a clip looks. The default is black on white with a gray grid, about 700 pixels across.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// `None` is the largest that fits `size`, or else 700 pixels.
    pub cell: Option<Scale>,
    /// The width of grid lines in pixels; `None` suits it to the cell size.
    pub grid: Option<u32>,
    /// The exact size in pixels.
    pub size: Option<Size>,
    /// The colors.
    pub theme: Theme,
    /// Overrides the theme's color for live cells.
    pub alive_color: Option<Color>,
    /// Overrides the theme's background; it may be transparent.
    pub dead_color: Option<Color>,
    /// Overrides the theme's color for grid lines.
    pub grid_color: Option<Color>,
    /// What a cell's color tells.
    pub color_by: ColorBy,
    /// Print each cell's neighbor count in it.
    pub neighbors: bool,
    /// Show the generation and the population below the board.
    pub counter: bool,
    /// Plot the population below the board.
    pub graph: bool,
    /// Text below the board.
    pub caption: Option<String>,
    /// A font file for the caption.
    pub font: Option<PathBuf>,
    /// Make one picture of labelled panels, in so many columns.
    pub sheet: Option<u32>,
}

impl Picture {
    pub(crate) fn check(&self) -> Result<()> {
        match self.cell {
            Some(Scale::PixelsPerCell(0)) => {
                return Err(Error::usage("--cell must be 1 or more, or a fraction such as 1/4"));
            }
            Some(Scale::CellsPerPixel(zoom)) if !(1..=MAX_ZOOM).contains(&zoom) => {
                return Err(Error::usage("in --cell 1/K, K must be from 1 to 2^60"));
            }
            _ => {}
        }
        if self.sheet == Some(0) {
            return Err(Error::usage("--sheet needs 1 or more columns"));
        }
        if let Some(size) = self.size {
            check_sides(size.width().into(), size.height().into(), "use a smaller --size")?;
        }
        Colors::of(self).map(drop)
    }

    /// Refuses a view of so many cells if it cannot be drawn, so that no time goes into evolving it first.
    pub(crate) fn check_view(&self, width: i64, height: i64) -> Result<()> {
        let area = self.size.map(|size| (size.width().into(), size.height().into()));
        let view = Rect::new(0, 0, width, height);
        Layout::new(view, Fit::Keep, Room::of(area), self.cell, self.grid).map(drop)
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.dead_color.is_some_and(Color::is_transparent)
    }

    pub(crate) fn needs(&self) -> Needs {
        Needs { history: self.color_by.history(), populations: self.counter || self.graph }
    }

    pub(super) fn caption(&self) -> Option<&str> {
        self.caption.as_deref().map(str::trim).filter(|caption| !caption.is_empty())
    }
}

pub fn check_sides(width: i128, height: i128, way_out: &str) -> Result<()> {
    if width.max(height) <= MAX_SIDE.into() {
        return Ok(());
    }
    Err(Error::limit(format!(
        "a picture of {width}x{height} pixels is past the limit of 16,384 a side; {way_out}"
    )))
}
