//! The options that decide how a clip looks.

use std::path::PathBuf;

use super::color_by::ColorBy;
use super::theme::{Color, Colors, Theme};
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::growable::Growable;
use crate::layout::{Fit, GridLines, Layout, Room, Scale, check_sides};
use crate::text::Typesetter;

/// How a clip looks. The default is black on white with a gray grid, about 700 pixels across.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// `None` is the largest that fits `size`, or else 700 pixels.
    pub cell: Option<Scale>,
    /// The width of grid lines in pixels; `None` suits it to the cell size, and fades them in
    /// small cells.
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
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Picture {
    pub(crate) fn check(&self) -> Result<()> {
        self.cell.map_or(Ok(()), Scale::check)?;
        if self.sheet == Some(0) {
            return Err(Error::usage("--sheet needs 1 or more columns"));
        }
        if let Some(size) = self.size {
            check_sides(size.width().into(), size.height().into(), "use a smaller --size")?;
        }
        self.colors().map(drop)
    }

    pub(super) fn colors(&self) -> Result<Colors> {
        Colors::new(self.theme, self.alive_color, self.dead_color, self.grid_color)
    }

    /// Refuses a view of so many cells if it cannot be drawn, so that no time goes into evolving it
    /// first.
    pub(crate) fn check_view(&self, width: i64, height: i64) -> Result<()> {
        let area = self.size.map(|size| (size.width().into(), size.height().into()));
        let view = Rect::new(0, 0, width, height);
        Layout::new(view, Fit::Keep, Room::of(area), self.cell, self.grid_lines()).map(drop)
    }

    pub(super) fn grid_lines(&self) -> GridLines {
        GridLines { width: self.grid, has_own_color: self.grid_color.is_some() }
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.dead_color.is_some_and(Color::is_transparent)
    }

    /// On a sheet, the labels count instead.
    pub(super) fn has_counter_band(&self) -> bool {
        self.counter && self.sheet.is_none()
    }

    pub(crate) fn typesetter(&self) -> Typesetter {
        Typesetter::new(self.font.as_deref().filter(|_| self.caption().is_some()))
    }

    pub(crate) fn caption(&self) -> Option<&str> {
        self.caption.as_deref().map(str::trim).filter(|caption| !caption.is_empty())
    }
}
