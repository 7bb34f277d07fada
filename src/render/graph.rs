//! The strip that plots the population. The whole curve shows faintly, and fills in as the clip
//! plays.

use std::ops::Range;

use super::bands::{Studio, too_narrow};
use super::canvas::Canvas;
use super::palette::{BACKGROUND, Ramp};
use crate::error::Result;
use crate::frame::Frame;

/// The coverage of the area under the curve, and of the curve that is still to come.
const AREA_COVERAGE: f32 = 0.28;
const FUTURE_COVERAGE: f32 = 0.4;

pub struct Graph {
    past: Canvas,
    future: Canvas,
    columns: Range<usize>,
    frames: u64,
}

impl Graph {
    pub fn height(studio: &Studio) -> usize {
        studio.units(3.4)
    }

    pub fn new(studio: &mut Studio, populations: &[u128]) -> Result<Self> {
        let most = populations.iter().copied().max().unwrap_or(0).max(1);
        let (height, size) = (Self::height(studio), (studio.unit * 0.55).max(9.0));
        let (ink, accent) = (studio.ink(), studio.palette.ramp(BACKGROUND, studio.colors.accent));
        let labels = [
            studio.typesetter.label(&most.to_string(), size)?,
            studio.typesetter.label("0", size)?,
        ];
        let margin = studio.units(0.6);
        let columns =
            margin + labels[0].width + studio.units(0.3)..studio.width.saturating_sub(margin);
        if columns.len() < 2 {
            return Err(too_narrow());
        }
        let rows = studio.units(0.55)..height - studio.units(0.55);
        let mut future = studio.band(height);
        for (label, y) in labels.iter().zip([rows.start, rows.end]) {
            future.print(
                label,
                (margin + labels[0].width - label.width) as isize,
                y as isize - label.height as isize / 2,
                ink,
            );
        }
        future.fill(columns.clone(), rows.end..rows.end + 1 + height / 100, ink.shade(150));
        let mut past = future.clone();

        let half_line = (studio.unit / 24.0).max(0.7);
        let y_of = |population: f64| {
            rows.end as f32 - (population / most as f64) as f32 * rows.len() as f32
        };
        for (column, x) in columns.clone().enumerate() {
            // A little more than the column's own share of the curve, so that steep parts are as
            // thick as flat ones.
            let frame_at = |column: f32| {
                f64::from((column / columns.len() as f32).clamp(0.0, 1.0))
                    * (populations.len() - 1) as f64
            };
            let (low, high) = extremes(
                populations,
                frame_at(column as f32 + 0.5 - half_line),
                frame_at(column as f32 + 0.5 + half_line),
            );
            let line = y_of(high) - half_line..y_of(low) + half_line;
            plot_column(&mut past, x, &line, rows.end, [1.0, AREA_COVERAGE], accent);
            plot_column(&mut future, x, &line, rows.end, [FUTURE_COVERAGE, 0.0], ink);
        }
        Ok(Self { past, future, columns, frames: populations.len() as u64 })
    }

    pub fn draw(&self, index: u64, frame: &mut Frame) {
        let shown = if index + 1 >= self.frames {
            self.columns.len()
        } else {
            self.columns.len() * index as usize / (self.frames as usize - 1)
        };
        let split = self.columns.start + shown.max(1);
        for y in 0..self.past.height {
            let row = frame.add_row(1);
            row[..split].copy_from_slice(&self.past.row(y)[..split]);
            row[split..self.past.width].copy_from_slice(&self.future.row(y)[split..]);
        }
    }
}

/// The least and the most of the line through `populations`, between two fractional frames.
fn extremes(populations: &[u128], from: f64, to: f64) -> (f64, f64) {
    let at = |frame: f64| {
        let (before, after) =
            (populations[frame as usize] as f64, populations[frame.ceil() as usize] as f64);
        before + (after - before) * frame.fract()
    };
    let between = (from.ceil() as usize..=to as usize).map(|frame| populations[frame] as f64);
    between
        .chain([at(from), at(to)])
        .fold((f64::MAX, 0.0), |(low, high), value| (low.min(value), high.max(value)))
}

/// Shades one column: the `line`, and the area from there down to `base`, each at its own strength.
fn plot_column(
    canvas: &mut Canvas,
    x: usize,
    line: &Range<f32>,
    base: usize,
    [on_line, below]: [f32; 2],
    ramp: Ramp,
) {
    for y in line.start as usize..base.max(line.end.ceil() as usize) {
        let overlap = |from: f32, to: f32| (to.min(y as f32 + 1.0) - from.max(y as f32)).max(0.0);
        let coverage =
            on_line * overlap(line.start, line.end) + below * overlap(line.end, base as f32);
        if let Some(pixel) = canvas.pixel_mut(x as isize, y as isize).filter(|_| coverage > 0.0) {
            *pixel = ramp.shade((coverage * 255.0) as u8);
        }
    }
}
