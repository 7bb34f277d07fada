//! The options that decide how a clip looks.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::color_by::{ColorBy, MAX_LAYERS};
use super::pointers::{Label, Mark};
use super::theme::{Color, Colors, Theme};
use crate::analysis::check_box;
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::growable::Growable;
use crate::layout::{Fit, GridLines, Layout, Room, Scale, check_sides};
use crate::text::Typesetter;

/// Smaller text is a smudge, and larger would not fit a picture.
const TEXT_SIZES: RangeInclusive<u32> = 6..=1000;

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
    /// A font file for the caption, the titles and the labels.
    pub font: Option<PathBuf>,
    /// Make one picture of labelled panels, in so many columns.
    pub sheet: Option<u32>,
    /// The columns of several seeds' panels; `None` is as many as give the largest cells.
    pub columns: Option<u32>,
    /// The panels' titles, in order. A panel without one is titled with what sets it apart.
    pub titles: Vec<String>,
    /// Boxes to outline and name.
    pub labels: Vec<Label>,
    /// Boxes whose live cells take a color, and pass it on.
    pub marks: Vec<Mark>,
    /// Draw walls and gluing arrows around a finite board, as is done where panels differ in edges.
    pub show_edges: bool,
    /// The size of all text in pixels; `None` suits it to the picture.
    pub text_size: Option<u32>,
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Picture {
    pub(crate) fn check(&self) -> Result<()> {
        self.cell.map_or(Ok(()), Scale::check)?;
        if self.sheet == Some(0) {
            return Err(Error::usage("--sheet needs 1 or more columns"));
        }
        if self.columns == Some(0) {
            return Err(Error::usage("--columns must be 1 or more"));
        }
        if self.text_size.is_some_and(|size| !TEXT_SIZES.contains(&size)) {
            return Err(Error::usage("--text-size must be from 6 to 1,000 pixels"));
        }
        self.check_pointers()?;
        if let Some(size) = self.size {
            check_sides(size.width().into(), size.height().into(), "use a smaller --size")?;
        }
        self.colors().map(drop)
    }

    fn check_pointers(&self) -> Result<()> {
        for label in &self.labels {
            check_box(label.area).map_err(|error| error.at("--label"))?;
        }
        for mark in &self.marks {
            check_box(mark.area).map_err(|error| error.at("--mark"))?;
        }
        let fault = if self.marks.iter().any(|mark| mark.color.is_transparent()) {
            "a --mark cannot be transparent; give it a color"
        } else if self.mark_colors().len() >= MAX_LAYERS {
            "--mark takes at most 6 colors; give some boxes the same one"
        } else if !self.marks.is_empty() && self.color_by != ColorBy::State {
            "--mark colors the cells, so it cannot go with --color-by; drop one"
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    /// Each color once, in the order in which they were given.
    pub(crate) fn mark_colors(&self) -> Vec<Color> {
        let mut colors = Vec::new();
        for mark in &self.marks {
            if !colors.contains(&mark.color) {
                colors.push(mark.color);
            }
        }
        colors
    }

    /// Whether any of its text is the user's own.
    pub(crate) fn has_words(&self) -> bool {
        self.caption().is_some() || !self.titles.is_empty() || !self.labels.is_empty()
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

    pub(crate) fn typesetter(&self) -> Typesetter {
        Typesetter::new(self.font.as_deref().filter(|_| self.has_words()))
    }

    pub(crate) fn caption(&self) -> Option<&str> {
        self.caption.as_deref().map(str::trim).filter(|caption| !caption.is_empty())
    }
}
