//! A contact sheet: every frame of a clip as a labelled panel of one picture.

use super::bands::SMALLEST_TEXT;
use super::counter::clock_name;
use super::item::Item;
use crate::error::{Error, Result};
use crate::frame::Rgba;
use crate::layout::{Layout, Room, USUAL_SIDE};
use crate::text::Typesetter;
use crate::timeline::Timeline;

/// By default, panels shrink to keep the sheet's longer side to about this.
const USUAL_SHEET_SIDE: i64 = 4200;
/// A label needs this much width.
const LEAST_PANEL_WIDTH: usize = 72;
const MAX_PANELS: u64 = 10_000;
/// The gap between panels and the height of a label are a panel's side divided by these, and at
/// least so many pixels.
const SIDE_PER_GAP: usize = 14;
const SIDE_PER_LABEL: usize = 8;
const LEAST_GAP: usize = 6;
const LEAST_LABEL_HEIGHT: usize = 16;
/// The size of a label's text, as a share of the label's height.
const LABEL_TEXT_SIZE: f32 = 0.6;

/// The panels, in pixels.
#[derive(Clone, Copy)]
pub struct Panels {
    columns: usize,
    rows: usize,
    pub width: usize,
    pub height: usize,
    gap: usize,
    label_height: usize,
}

impl Panels {
    pub fn new(columns: u32, frames: u64) -> Result<Self> {
        if frames > MAX_PANELS {
            return Err(Error::limit(format!(
                "{frames} panels are past a sheet's limit of 10,000; use a smaller -n or a \
                 larger --step"
            )));
        }
        let columns = (columns as usize).min(frames as usize);
        Ok(Self {
            columns,
            rows: (frames as usize).div_ceil(columns),
            width: 0,
            height: 0,
            gap: 0,
            label_height: 0,
        })
    }

    /// The room for one board, if the whole sheet has `area`.
    pub fn room(self, area: Option<(i64, i64)>) -> Result<Room> {
        let Some((width, height)) = area else {
            let side = (USUAL_SHEET_SIDE / self.columns.max(self.rows) as i64)
                .clamp(LEAST_PANEL_WIDTH as i64, USUAL_SIDE);
            return Ok(Room::About { side, most: side * 2 });
        };
        let slot = (width / self.columns as i64, height / self.rows as i64);
        let (gap, label_height) = spacing(slot.0.min(slot.1) as usize);
        let room = (slot.0 - gap as i64, slot.1 - (gap + label_height) as i64);
        if slot.0 < LEAST_PANEL_WIDTH as i64 || room.1 < 1 {
            return Err(Error::usage(
                "the panels do not fit into --size; use fewer frames, other columns or a larger \
                 --size",
            ));
        }
        Ok(Room::Exactly(room.0, room.1))
    }

    /// Sizes the panels for a board that was laid out in [`Panels::room`].
    pub fn around(self, board: Layout, area: Option<(i64, i64)>) -> Self {
        let board = board.size();
        let side = area.map_or(board.0.max(board.1), |(width, height)| {
            (width as usize / self.columns).min(height as usize / self.rows)
        });
        let (gap, label_height) = spacing(side);
        Self {
            width: board.0.max(LEAST_PANEL_WIDTH.saturating_sub(gap)),
            height: board.1,
            gap,
            label_height,
            ..self
        }
    }

    /// The top-left of a panel, if all of them are centered in `area`.
    pub fn corner_of(self, panel: usize, area: (usize, usize)) -> (usize, usize) {
        let (total, Self { columns, width, height, gap, label_height, .. }) =
            (self.total_size(), self);
        (
            (area.0 - total.0 + gap) / 2 + panel % columns * (width + gap),
            (area.1 - total.1 + gap) / 2 + panel / columns * (height + label_height + gap),
        )
    }

    /// The text below each panel.
    pub fn labels(
        self,
        area: (usize, usize),
        timeline: &Timeline,
        with_population: bool,
        color: Rgba,
        typesetter: &mut Typesetter,
    ) -> Result<Vec<Item>> {
        let name = clock_name(timeline);
        let words =
            |clock: u64, population: Option<&u128>| match population.filter(|_| with_population) {
                Some(population) => format!("{name} {clock}, population {population}"),
                None => format!("{name} {clock}"),
            };
        let full_size = self.label_height as f32 * LABEL_TEXT_SIZE;
        let longest = words(timeline.largest_clock(), timeline.populations.iter().max());
        let widest = typesetter.label(&longest, full_size)?.width();
        let size = full_size * ((self.width + self.gap / 2) as f32 / widest as f32).min(1.0);
        let mut items = Vec::new();
        for frame in timeline.frames_shown() {
            let (clock, (x, y)) = (timeline.clock_of(frame), self.corner_of(frame as usize, area));
            // Where words would be too small to read, the number alone has to do.
            let label = match size < SMALLEST_TEXT {
                true => typesetter.label(&clock.to_string(), full_size)?,
                false => typesetter
                    .label(&words(clock, timeline.populations.get(frame as usize)), size)?,
            };
            let rows = y + self.height..y + self.height + self.label_height;
            items.push(Item::centered_text(label, x..x + self.width, rows, color));
        }
        Ok(items)
    }

    pub fn total_size(self) -> (usize, usize) {
        (
            self.columns * (self.width + self.gap),
            self.rows * (self.height + self.label_height + self.gap),
        )
    }
}

/// The gap between panels and the height of a label.
fn spacing(side: usize) -> (usize, usize) {
    ((side / SIDE_PER_GAP).max(LEAST_GAP), (side / SIDE_PER_LABEL).max(LEAST_LABEL_HEIGHT))
}
