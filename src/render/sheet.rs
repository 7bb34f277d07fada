//! A contact sheet: every frame of a clip as a labelled panel of one picture.

use super::bands::{SMALLEST_TEXT, Studio};
use super::canvas::Canvas;
use super::counter::Clock;
use super::layout::{Layout, Room, USUAL_SIDE};
use super::palette::BACKGROUND;
use super::raster::{Raster, Stencil};
use super::shots::Shot;
use crate::clip::Clip;
use crate::error::{Error, Result};
use crate::frame::Frame;

/// By default, panels shrink to keep the sheet's longer side to about this.
const USUAL_SHEET_SIDE: i64 = 4200;
/// A label needs this much width.
const LEAST_PANEL_WIDTH: usize = 72;
const MAX_PANELS: u64 = 10_000;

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
        let side = area.map_or(board.width.max(board.height), |(width, height)| {
            (width as usize / self.columns).min(height as usize / self.rows)
        });
        let (gap, label_height) = spacing(side);
        Self {
            width: board.width.max(LEAST_PANEL_WIDTH.saturating_sub(gap)),
            height: board.height,
            gap,
            label_height,
            ..self
        }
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
    ((side / 14).max(6), (side / 8).max(16))
}

pub struct Sheet {
    panels: Panels,
    /// One strip for each row of panels.
    labels: Vec<Canvas>,
    /// The panels are centered in this many pixels.
    area: (usize, usize),
}

impl Sheet {
    pub fn new(
        panels: Panels,
        area: (usize, usize),
        studio: &mut Studio,
        clip: &Clip,
        with_population: bool,
    ) -> Result<Self> {
        let clock = Clock::of(clip);
        let text =
            |when: u64, population: Option<&u128>| match population.filter(|_| with_population) {
                Some(population) => format!("{} {when}, population {population}", clock.label()),
                None => format!("{} {when}", clock.label()),
            };
        let full_size = panels.label_height as f32 * 0.6;
        let widest = studio
            .typesetter
            .label(&text(clock.largest(), clip.populations.iter().max()), full_size)?
            .width;
        let size = full_size * ((panels.width + panels.gap / 2) as f32 / widest as f32).min(1.0);
        let (ink, mut sheet) = (studio.ink(), Self { panels, labels: Vec::new(), area });
        for index in 0..clip.frame_count() as usize {
            let (row, left) = (index / panels.columns, sheet.left_of(index % panels.columns));
            sheet.labels.resize_with(row + 1, || studio.band(panels.label_height));
            // Where words would be too small to read, the number alone has to do.
            let label = match clock.at(index as u64) {
                when if size < SMALLEST_TEXT => {
                    studio.typesetter.label(&when.to_string(), full_size)?
                }
                when => studio.typesetter.label(&text(when, clip.populations.get(index)), size)?,
            };
            sheet.labels[row].print_centered(&label, left..left + panels.width, ink);
        }
        Ok(sheet)
    }

    fn left_of(&self, column: usize) -> usize {
        let Panels { width, gap, .. } = self.panels;
        (self.area.0 - self.panels.total_size().0 + gap) / 2 + column * (width + gap)
    }

    /// Appends the area's rows to `frame`.
    pub fn draw(&self, shots: &[Shot], raster: &Raster, frame: &mut Frame) {
        let Panels { columns, width, height, gap, .. } = self.panels;
        let top = (self.area.1 - self.panels.total_size().1 + gap) / 2;
        let (mut stencil, mut boards) = (Stencil::default(), vec![Frame::default(); columns]);
        for (strip, (shots, labels)) in shots.chunks(columns).zip(&self.labels).enumerate() {
            let mut row = vec![BACKGROUND; self.area.0];
            frame.add_row(if strip == 0 { top } else { gap }).fill(BACKGROUND);
            for (shot, board) in shots.iter().zip(&mut boards) {
                board.clear(width);
                raster.draw(shot, &mut stencil, board);
            }
            let mut rows: Vec<_> = boards[..shots.len()].iter().map(Frame::rows).collect();
            for _ in 0..height {
                for (column, pixels) in rows.iter_mut().filter_map(Iterator::next).enumerate() {
                    row[self.left_of(column)..][..width].copy_from_slice(pixels);
                }
                frame.push_row(&row, 1);
            }
            labels.append_to(frame);
        }
        frame.add_row(self.area.1 - frame.height()).fill(BACKGROUND);
    }
}
