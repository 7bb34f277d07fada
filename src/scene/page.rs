//! How the picture is divided among its panels, and the bands above and below them.
//!
//! This fixes the windows on the worlds, which a timeline has to know, so it comes before that.

use super::bands::{Band, BandStyle, caption, too_narrow};
use super::color_by::CellPixels;
use super::graph;
use super::legend::{legend, swatch_side};
use super::panels::{Boards, Panels};
use super::picture::Picture;
use super::pointers::Label;
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::layout::{Fit, Layout, Room, board_that_fills, check_sides};
use crate::life::Topology;
use crate::rules::Rule;
use crate::text::Typesetter;

/// A narrower board is centered above bands of this width.
const LEAST_ANNOTATED_WIDTH: usize = 200;
/// Text has to leave the boards at least one part in so many of a set height.
const HEIGHT_PER_LEAST_BOARD: usize = 5;
/// Panels whose picture has no set size are arranged as they would be on this slide.
const SLIDE: (usize, usize) = (1920, 1080);
/// Fewer empty places make up for cells that are this much smaller, for each of them.
const EMPTY_PLACE_COST: f64 = 0.92;

/// What the output format asks of a picture.
#[derive(Clone, Copy)]
pub struct Constraints {
    pub even_sides: bool,
    /// A smaller picture is padded with the background.
    pub least_side: usize,
    /// Whether a pixel can be partly transparent.
    pub has_alpha: bool,
}

/// What has to be shown of one seed.
#[derive(Clone)]
pub struct Subject {
    pub view: Rect,
    /// Whether the view is a part of the plane, so that it may grow to fill its room.
    pub may_grow: bool,
    /// Whether the camera zooms or pans, so that `view` gives only the picture's shape.
    pub zooms: bool,
    pub frames: u64,
    pub title: String,
    pub rule: Rule,
    pub has_marked_places: bool,
    /// If they are to be drawn.
    pub edges: Option<Topology>,
    /// In the world's own coordinates.
    pub labels: Vec<Label>,
}

/// The bands across the whole picture.
#[derive(Clone)]
pub struct Bands {
    pub style: BandStyle,
    /// The title of a lone seed.
    pub heading: Band,
    /// Of a sheet. It depends on the timeline, so only its room is known yet.
    pub graph_height: usize,
    pub legend: Band,
    pub caption: Band,
}

pub struct Page {
    pub size: (usize, usize),
    pub subjects: Vec<Subject>,
    /// One for each subject.
    pub layouts: Vec<Layout>,
    pub panels: Panels,
    pub bands: Bands,
    pub constraints: Constraints,
}

impl Page {
    pub fn new(
        picture: &Picture,
        subjects: Vec<Subject>,
        constraints: Constraints,
        typesetter: &mut Typesetter,
    ) -> Result<Self> {
        let frames = if picture.sheet.is_some() { subjects[0].frames as usize } else { 1 };
        let shows_edges = subjects.iter().any(|subject| subject.edges.is_some());
        let boards = Boards {
            count: subjects.len() * frames,
            is_sheet: picture.sheet.is_some(),
            shows_edges,
        };
        boards.check()?;
        let bands_for = |size| Bands::new(picture, &subjects, constraints, size, typesetter);
        let (layouts, panels, bands) = match picture.size {
            Some(size) => divide(picture, &subjects, boards, (size, constraints), bands_for)?,
            None => assemble(picture, &subjects, boards, bands_for)?,
        };
        let (width, height) = match (picture.size, panels.total_size()) {
            (Some(size), _) => (size.width() as usize, size.height() as usize),
            (None, (width, height)) if bands.height() == 0 => (width, height),
            (None, (_, height)) => (bands.style.width, height + bands.height()),
        };
        check_sides(width as i128, height as i128, "use a smaller --cell")?;
        let size = (width.max(constraints.least_side), height.max(constraints.least_side));
        Ok(Self { size, subjects, layouts, panels, bands, constraints })
    }
}

/// Divides a picture of a set size. `bands_for` makes the bands of a picture of about some size.
fn divide(
    picture: &Picture,
    subjects: &[Subject],
    boards: Boards,
    (size, constraints): (Size, Constraints),
    bands_for: impl FnOnce((usize, usize)) -> Result<Bands>,
) -> Result<(Vec<Layout>, Panels, Bands)> {
    let (width, height) = (size.width() as usize, size.height() as usize);
    let bands = bands_for((width.max(constraints.least_side), height))?;
    let room = best_panels(picture, boards, hull_of(subjects), (width, height), &bands)?;
    let fit = if boards.count == 1 && room.board == (width, height) {
        Fit::Bleed
    } else if boards.is_sheet {
        Fit::Keep
    } else {
        Fit::WholeCells
    };
    let layouts =
        lay_out(picture, subjects, Room::Exactly(room.board.0 as i64, room.board.1 as i64), fit)?;
    let has_bands = room.counter_height + room.graph_height > 0;
    let may_narrow = boards.is_sheet || !has_bands && boards.count > 1;
    let panels = room.shrunk_to(largest(&layouts), if may_narrow { 0 } else { room.style.width });
    Ok((layouts, panels, bands))
}

/// Puts a picture whose size is not given together around its boards.
fn assemble(
    picture: &Picture,
    subjects: &[Subject],
    boards: Boards,
    bands_for: impl FnOnce((usize, usize)) -> Result<Bands>,
) -> Result<(Vec<Layout>, Panels, Bands)> {
    let columns = match boards.given_columns(picture) {
        Some(columns) => columns,
        None if boards.count == 1 => 1,
        None => best_columns_on_slide(picture, boards, hull_of(subjects))?,
    };
    let layouts = lay_out(picture, subjects, boards.usual_room(columns), Fit::Keep)?;
    let (board, rows) = (largest(&layouts), boards.count.div_ceil(columns));
    let style =
        BandStyle::new(picture, (columns * board.0).max(LEAST_ANNOTATED_WIDTH), rows * board.1)?;
    let mut panels = Panels::around(picture, boards, columns, board, style);
    if panels.counter_height + panels.graph_height > 0 {
        panels = panels.shrunk_to(board, LEAST_ANNOTATED_WIDTH);
    }
    let (width, height) = panels.total_size();
    check_sides(width as i128, height as i128, "use a smaller --cell, or fewer panels")?;
    Ok((layouts, panels, bands_for((width.max(LEAST_ANNOTATED_WIDTH), rows * board.1))?))
}

/// A view that is as wide and as high as any of theirs.
fn hull_of(subjects: &[Subject]) -> Rect {
    subjects
        .iter()
        .map(|subject| Rect { x: 0, y: 0, ..subject.view })
        .reduce(Rect::union)
        .unwrap_or_default()
}

fn largest(layouts: &[Layout]) -> (usize, usize) {
    layouts
        .iter()
        .map(Layout::size)
        .fold((0, 0), |one, other| (one.0.max(other.0), one.1.max(other.1)))
}

/// All subjects at one scale. `fit` is for those that may grow.
fn lay_out(picture: &Picture, subjects: &[Subject], room: Room, fit: Fit) -> Result<Vec<Layout>> {
    let (hull, grid) = (hull_of(subjects), picture.grid_lines());
    let is_framed = fit == Fit::WholeCells && subjects.iter().any(|subject| subject.may_grow);
    let usual =
        if is_framed { room.largest_closed_scale(hull, grid) } else { room.largest_scale(hull) };
    let scale = picture.cell.or(Some(usual));
    let lay_out = |subject: &Subject| match subject {
        Subject { zooms: true, .. } => Ok(Layout::zooming(hull, room, picture.cell, grid)),
        Subject { may_grow: true, view, .. } => {
            Layout::new(view.resized(hull.width, hull.height), fit, room, scale, grid)
        }
        Subject { view, .. } => Layout::new(*view, Fit::Keep, room, scale, grid),
    };
    subjects.iter().map(lay_out).collect()
}

/// The panels that give the cells of `view` the most pixels, in what `bands` leave of a picture's `size`.
fn best_panels(
    picture: &Picture,
    boards: Boards,
    view: Rect,
    size: (usize, usize),
    bands: &Bands,
) -> Result<Panels> {
    let area = (size.0, size.1.checked_sub(bands.height()).ok_or_else(too_narrow)?);
    let leaves_room = |panels: &Panels| {
        panels.board.1 * boards.count.div_ceil(panels.columns) * HEIGHT_PER_LEAST_BOARD >= size.1
    };
    match best_filling(picture, boards, view, area, bands.style) {
        Some(panels) if leaves_room(&panels) => Ok(panels),
        None if boards.count > 1 => Err(Error::usage(
            "the panels do not fit into --size; use fewer of them, other columns or a larger --size",
        )),
        _ => Err(too_narrow()),
    }
}

fn best_columns_on_slide(picture: &Picture, boards: Boards, view: Rect) -> Result<usize> {
    let style = BandStyle::new(picture, SLIDE.0, SLIDE.1)?;
    Ok(best_filling(picture, boards, view, SLIDE, style)
        .map_or(boards.count.isqrt(), |panels| panels.columns))
}

fn best_filling(
    picture: &Picture,
    boards: Boards,
    view: Rect,
    area: (usize, usize),
    style: BandStyle,
) -> Option<Panels> {
    let merit = |panels: &Panels| {
        let scale = (panels.board.0 as f64 / view.width as f64)
            .min(panels.board.1 as f64 / view.height as f64);
        scale
            * EMPTY_PLACE_COST
                .powi((boards.count.next_multiple_of(panels.columns) - boards.count) as i32)
    };
    let choices =
        boards.given_columns(picture).map_or(1..=boards.count, |columns| columns..=columns);
    let fillings =
        choices.filter_map(|columns| Panels::filling(picture, boards, columns, area, style));
    fillings.max_by(|one, other| merit(one).total_cmp(&merit(other)))
}

impl Bands {
    /// For a picture of about this size.
    fn new(
        picture: &Picture,
        subjects: &[Subject],
        constraints: Constraints,
        (width, height): (usize, usize),
        typesetter: &mut Typesetter,
    ) -> Result<Self> {
        let style = BandStyle::new(picture, width, height)?;
        let rule = Some(subjects[0].rule)
            .filter(|&rule| subjects.iter().all(|subject| subject.rule == rule));
        let swatches = CellPixels { side: swatch_side(&style), has_alpha: constraints.has_alpha };
        let legend = match picture.color_by.legend(rule) {
            Some(entries) => legend(
                &entries,
                &picture.color_by.layers(&style.colors, &[], swatches),
                &style,
                typesetter,
            )?,
            None => Band::default(),
        };
        let mut band_of = |text: Option<&str>| {
            text.map_or(Ok(Band::default()), |text| caption(text, &style, typesetter))
        };
        let heading =
            Some(subjects[0].title.trim()).filter(|title| subjects.len() == 1 && !title.is_empty());
        let graph_height =
            if picture.graph && picture.sheet.is_some() { graph::height(&style) } else { 0 };
        Ok(Self {
            style,
            heading: band_of(heading)?,
            graph_height,
            legend,
            caption: band_of(picture.caption())?,
        })
    }

    pub fn height(&self) -> usize {
        self.heading.height + self.graph_height + self.legend.height + self.caption.height
    }
}

/// The board that fills `picture` beside its text, if it has a set size and one board.
pub fn board_filling(picture: &Picture) -> Result<Option<Size>> {
    let Some(size) = picture.size.filter(|_| picture.sheet.is_none()) else { return Ok(None) };
    picture.check()?;
    let (size, view) = ((size.width() as usize, size.height() as usize), Rect::new(0, 0, 1, 1));
    let title = picture.titles.first().cloned().unwrap_or_default();
    let subject = Subject {
        view,
        may_grow: false,
        zooms: false,
        frames: 1,
        title,
        rule: Rule::LIFE,
        has_marked_places: false,
        edges: None,
        labels: Vec::new(),
    };
    let constraints = Constraints { even_sides: false, least_side: 1, has_alpha: false };
    let bands = Bands::new(picture, &[subject], constraints, size, &mut picture.typesetter())?;
    let boards = Boards { count: 1, is_sheet: false, shows_edges: picture.show_edges };
    let (width, height) = best_panels(picture, boards, view, size, &bands)?.board;
    board_that_fills(width as i64, height as i64, picture.cell).map(Some)
}
