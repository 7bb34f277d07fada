//! Boards in rows and columns, each with what goes around it: a title, edges, a counter and a graph.

use super::bands::BandStyle;
use super::picture::Picture;
use super::{counter, edges, graph};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::layout::{Room, USUAL_SIDE};

/// By default, the longer side of a sheet is about this, and that of several seeds about the next.
const USUAL_SHEET_SIDE: i64 = 4200;
const USUAL_SLIDE_SIDE: i64 = 1500;
/// A title needs this much width.
const LEAST_PANEL_WIDTH: usize = 72;
const MAX_PANELS: usize = 10_000;
/// The gap between panels is their shorter side divided by this, and at least so many pixels.
const SIDE_PER_GAP: usize = 14;
const LEAST_GAP: usize = 6;
/// A panel's text is this share of the picture's, and at most its width and its height divided by the next.
const TEXT_SHARE: f32 = 0.85;
const WIDTH_PER_TEXT: f32 = 9.0;
const HEIGHT_PER_TEXT: f32 = 8.0;
const SMALLEST_TEXT: f32 = 10.0;
/// In units of that text.
const TITLE_HEIGHT: f32 = 1.55;

/// How many boards there are, and what goes around each.
#[derive(Clone, Copy)]
pub struct Boards {
    pub count: usize,
    pub is_sheet: bool,
    pub shows_edges: bool,
}

/// In pixels.
#[derive(Clone, Copy)]
pub struct Panels {
    pub boards: Boards,
    pub columns: usize,
    /// As wide as one panel.
    pub style: BandStyle,
    /// The room for a board.
    pub board: (usize, usize),
    /// Around that, for its edges.
    pub margin: usize,
    gap: usize,
    /// Above the board, or on a sheet below it.
    pub title_height: usize,
    pub counter_height: usize,
    pub graph_height: usize,
}

impl Boards {
    pub fn check(self) -> Result<()> {
        if self.count <= MAX_PANELS {
            return Ok(());
        }
        Err(Error::limit(format!(
            "{} panels are past a sheet's limit of 10,000; use a smaller -n or a larger --step",
            self.count
        )))
    }

    /// The columns that `picture` asks for, as far as there are boards for them.
    pub fn given_columns(self, picture: &Picture) -> Option<usize> {
        picture.sheet.or(picture.columns).map(|columns| (columns as usize).min(self.count))
    }

    fn is_alone(self) -> bool {
        self.count == 1 && !self.is_sheet
    }

    /// The room for each in so many `columns` of a picture whose size is not given.
    pub fn usual_room(self, columns: usize) -> Room {
        let longer = columns.max(self.count.div_ceil(columns)) as i64;
        let total = if self.is_sheet { USUAL_SHEET_SIDE } else { USUAL_SLIDE_SIDE };
        let side = (total / longer).clamp(LEAST_PANEL_WIDTH as i64, USUAL_SIDE);
        if self.is_alone() { Room::of(None) } else { Room::About { side, most: side * 2 } }
    }
}

impl Panels {
    /// For panels of about the size `slot`, in a picture of this `style`. Their boards have no size yet.
    fn new(
        picture: &Picture,
        boards: Boards,
        columns: usize,
        slot: (usize, usize),
        mut style: BandStyle,
    ) -> Self {
        let is_alone = boards.is_alone();
        if !is_alone && !style.is_given {
            let fitting = (slot.0 as f32 / WIDTH_PER_TEXT).min(slot.1 as f32 / HEIGHT_PER_TEXT);
            style.unit = (style.unit * TEXT_SHARE).min(fitting).max(SMALLEST_TEXT).round();
        }
        let only_if = |applies: bool, pixels: usize| if applies { pixels } else { 0 };
        Self {
            boards,
            columns,
            style,
            board: (0, 0),
            margin: only_if(boards.shows_edges, style.units(edges::MARGIN)),
            gap: only_if(!is_alone, (slot.0.min(slot.1) / SIDE_PER_GAP).max(LEAST_GAP)),
            title_height: only_if(!is_alone, style.units(TITLE_HEIGHT)),
            counter_height: only_if(
                picture.counter && !boards.is_sheet,
                style.units(counter::HEIGHT),
            ),
            graph_height: only_if(picture.graph && !boards.is_sheet, graph::height(&style)),
        }
    }

    /// The panels that fill `area`, if that leaves room for boards.
    pub fn filling(
        picture: &Picture,
        boards: Boards,
        columns: usize,
        area: (usize, usize),
        style: BandStyle,
    ) -> Option<Self> {
        let rows = boards.count.div_ceil(columns);
        let mut panels =
            Self::new(picture, boards, columns, (area.0 / columns, area.1 / rows), style);
        let slot = |side: usize, count: usize| {
            (side.checked_sub(panels.gap)? / count).checked_sub(panels.gap)
        };
        let (width, height) = (slot(area.0, columns)?, slot(area.1, rows)?);
        panels.board =
            (width.checked_sub(2 * panels.margin)?, height.checked_sub(panels.height())?);
        panels.style.width = width;
        let is_wide_enough = boards.is_alone() || width + panels.gap >= LEAST_PANEL_WIDTH;
        (is_wide_enough && panels.board.0.min(panels.board.1) > 0).then_some(panels)
    }

    /// The panels for boards of this size.
    pub fn around(
        picture: &Picture,
        boards: Boards,
        columns: usize,
        board: (usize, usize),
        style: BandStyle,
    ) -> Self {
        let side = board.0.max(board.1).max(LEAST_PANEL_WIDTH);
        Self::new(picture, boards, columns, (board.0.max(side / 2), side), style)
            .shrunk_to(board, 0)
    }

    /// With less room for a board. A panel keeps `least_width`, for its text.
    pub fn shrunk_to(mut self, board: (usize, usize), least_width: usize) -> Self {
        let least_width = if self.boards.is_alone() {
            least_width
        } else {
            least_width.max(LEAST_PANEL_WIDTH.saturating_sub(self.gap))
        };
        (self.board, self.style.width) = (board, (board.0 + 2 * self.margin).max(least_width));
        self
    }

    fn height(&self) -> usize {
        self.title_height + self.board.1 + 2 * self.margin + self.counter_height + self.graph_height
    }

    pub fn total_size(&self) -> (usize, usize) {
        let rows = self.boards.count.div_ceil(self.columns);
        (
            self.columns * (self.style.width + self.gap) + self.gap,
            rows * (self.height() + self.gap) + self.gap,
        )
    }

    /// The top-left of a panel, from that of all. A last row of seeds that is not full is centered.
    pub fn corner_of(&self, panel: usize) -> (usize, usize) {
        let (row, pitch) = (panel / self.columns, self.style.width + self.gap);
        let missing = if self.boards.is_sheet {
            0
        } else {
            ((row + 1) * self.columns).saturating_sub(self.boards.count)
        };
        (
            self.gap + panel % self.columns * pitch + missing * pitch / 2,
            self.gap + row * (self.height() + self.gap),
        )
    }

    /// The place of a board of this `size`, from its panel's corner.
    pub fn board_area(&self, size: (usize, usize)) -> Rect {
        let top = self.margin
            + (self.board.1 - size.1) / 2
            + if self.boards.is_sheet { 0 } else { self.title_height };
        Rect::new(
            ((self.style.width - size.0) / 2) as i64,
            top as i64,
            size.0 as i64,
            size.1 as i64,
        )
    }

    /// Where the title, the counter and the graph start, from their panel's top.
    pub fn band_tops(&self) -> [usize; 3] {
        let graph = self.height() - self.graph_height;
        [
            if self.boards.is_sheet { self.height() - self.title_height } else { 0 },
            graph - self.counter_height,
            graph,
        ]
    }
}
