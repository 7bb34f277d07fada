//! How the picture is divided among the board, or a sheet of boards, and the bands below it.
//!
//! This fixes the window on the world, which a timeline has to know, so it comes before that.

use super::bands::{Band, BandStyle, caption, legend, too_narrow};
use super::picture::Picture;
use super::sheet::Panels;
use super::{counter, graph};
use crate::error::Result;
use crate::geometry::{Rect, Size};
use crate::layout::{Fit, Layout, Room, board_that_fills, check_sides};
use crate::text::Typesetter;

/// A narrower board is centered above bands of this width.
const LEAST_ANNOTATED_WIDTH: usize = 200;
/// Bands have to leave the board at least one part in so many of a set height.
const HEIGHT_PER_LEAST_BOARD: usize = 5;

/// What the output format asks of a picture.
#[derive(Clone, Copy)]
pub struct Constraints {
    pub even_sides: bool,
    /// A smaller picture is padded with the background.
    pub least_side: usize,
    /// Whether a pixel can be partly transparent.
    pub has_alpha: bool,
}

/// What has to be shown.
#[derive(Clone, Copy)]
pub struct Subject {
    pub view: Rect,
    /// Whether the view was chosen and not given, so that it may grow to fill a set size.
    pub may_grow: bool,
    /// Whether the camera zooms or pans, so that `view` gives only the picture's shape.
    pub zooms: bool,
    pub frames: u64,
}

/// The bands that do not depend on the timeline, and the height of all bands.
pub struct Bands {
    pub style: BandStyle,
    pub legend: Band,
    pub caption: Band,
    pub height: usize,
}

pub struct Page {
    pub layout: Layout,
    pub panels: Option<Panels>,
    /// The pixels above the bands, across the whole picture.
    pub area: (usize, usize),
    pub bands: Bands,
    pub constraints: Constraints,
}

impl Page {
    pub fn new(
        picture: &Picture,
        subject: Subject,
        constraints: Constraints,
        typesetter: &mut Typesetter,
    ) -> Result<Self> {
        let panels =
            picture.sheet.map(|columns| Panels::new(columns, subject.frames)).transpose()?;
        let arrange = |area: Option<(i64, i64)>, fit: Fit| -> Result<(Layout, Option<Panels>)> {
            let room = panels.map_or(Ok(Room::of(area)), |panels| panels.room(area))?;
            let layout = match subject.zooms {
                true => Layout::zooming(subject.view, room, picture.cell, picture.grid_lines()),
                false => Layout::new(subject.view, fit, room, picture.cell, picture.grid_lines())?,
            };
            Ok((layout, panels.map(|panels| panels.around(layout, area))))
        };
        let ((layout, panels), (width, height), bands) = if let Some(size) = picture.size {
            let (width, height) = (size.width() as usize, size.height() as usize);
            let bands = Bands::new(picture, width.max(constraints.least_side), height, typesetter)?;
            let height = bands.height_left_of(height)?;
            let fit = match bands.height {
                _ if !subject.may_grow || panels.is_some() => Fit::Keep,
                0 => Fit::Bleed,
                _ => Fit::WholeCells,
            };
            (arrange(Some((width as i64, height as i64)), fit)?, (width, height), bands)
        } else {
            let (layout, panels) = arrange(None, Fit::Keep)?;
            let (width, height) = panels.map_or(layout.size(), Panels::total_size);
            check_sides(width as i128, height as i128, "use a smaller --cell, or fewer panels")?;
            let bands = Bands::new(picture, width.max(LEAST_ANNOTATED_WIDTH), height, typesetter)?;
            check_sides(width as i128, (height + bands.height) as i128, "use a smaller --cell")?;
            let width = if bands.height > 0 { bands.style.width } else { width };
            ((layout, panels), (width, height), bands)
        };
        let least = constraints.least_side;
        let area = (width.max(least), height.max(least.saturating_sub(bands.height)));
        Ok(Self { layout, panels, area, bands, constraints })
    }
}

impl Bands {
    /// For a picture of about this size.
    fn new(
        picture: &Picture,
        width: usize,
        height: usize,
        typesetter: &mut Typesetter,
    ) -> Result<Self> {
        let style = BandStyle::new(picture.colors()?, width, height);
        let legend = match picture.color_by.legend(&style.colors) {
            Some(entries) => legend(&entries, &style, typesetter)?,
            None => Band::default(),
        };
        let caption = match picture.caption() {
            Some(text) => caption(text, &style, typesetter)?,
            None => Band::default(),
        };
        let counter = if picture.has_counter_band() { style.units(counter::HEIGHT) } else { 0 };
        let graph = if picture.graph { style.units(graph::HEIGHT) } else { 0 };
        Ok(Self {
            style,
            height: legend.height + counter + graph + caption.height,
            legend,
            caption,
        })
    }

    /// What the bands leave for the board in a picture of this `height`.
    fn height_left_of(&self, height: usize) -> Result<usize> {
        let left = height.checked_sub(self.height);
        left.filter(|&left| left * HEIGHT_PER_LEAST_BOARD >= height).ok_or_else(too_narrow)
    }
}

/// The board that fills `picture` above its bands, if it has a set size and one board.
pub fn board_filling(picture: &Picture) -> Result<Option<Size>> {
    let Some(size) = picture.size.filter(|_| picture.sheet.is_none()) else { return Ok(None) };
    picture.check()?;
    let (width, height) = (size.width() as usize, size.height() as usize);
    let bands = Bands::new(picture, width, height, &mut picture.typesetter())?;
    board_that_fills(width as i64, bands.height_left_of(height)? as i64, picture.cell).map(Some)
}
