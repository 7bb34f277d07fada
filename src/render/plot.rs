//! A curve that shows faintly at first, and fills in as the clip plays.

use std::ops::Range;

use super::canvas::Canvas;
use super::layer::Layer;
use super::palette::{BACKGROUND, Palette, Ramp};
use crate::scene::Plot;

/// The coverage of the area under the curve, of the curve that is still to come, and of the axis.
const AREA_COVERAGE: f32 = 0.28;
const FUTURE_COVERAGE: f32 = 0.4;
const AXIS_COVERAGE: u8 = 150;

/// The whole plot, as it looks once the clip has played and before.
pub struct DrawnPlot {
    past: Canvas,
    future: Canvas,
    frames: usize,
}

impl DrawnPlot {
    pub fn new(plot: &Plot, width: usize, height: usize, palette: &mut Palette) -> Self {
        let Plot { values, rows, .. } = plot;
        let [ink, accent] =
            [plot.future_color, plot.past_color].map(|color| palette.ramp(BACKGROUND, color));
        let mut future = Canvas::new(width, height, BACKGROUND);
        future.fill(0..width, rows.end..rows.end + plot.axis_width, ink.shade(AXIS_COVERAGE));
        let mut past = future.clone();
        let half_line = plot.line_width / 2.0;
        let y_of =
            |value: f64| rows.end as f32 - (value / plot.most as f64) as f32 * rows.len() as f32;
        let frame_at =
            |x: f32| f64::from((x / width as f32).clamp(0.0, 1.0)) * (values.len() - 1) as f64;
        for x in 0..width {
            // A little more than the column's own share of the curve, so that steep parts are as
            // thick as flat ones.
            let middle = x as f32 + 0.5;
            let (low, high) =
                extremes(values, frame_at(middle - half_line), frame_at(middle + half_line));
            let line = y_of(high) - half_line..y_of(low) + half_line;
            plot_column(&mut past, x, &line, rows.end, [1.0, AREA_COVERAGE], accent);
            plot_column(&mut future, x, &line, rows.end, [FUTURE_COVERAGE, 0.0], ink);
        }
        Self { past, future, frames: values.len() }
    }

    pub fn layer(&self, frame: u64) -> impl Layer {
        let played = (self.past.width * frame as usize).checked_div(self.frames - 1);
        Played { plot: self, columns: played.unwrap_or(self.past.width).max(1) }
    }
}

struct Played<'p> {
    plot: &'p DrawnPlot,
    columns: usize,
}

impl Layer for Played<'_> {
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize {
        let (past, future) = pixels.split_at_mut(self.columns);
        past.copy_from_slice(&self.plot.past.row(y)[..self.columns]);
        future.copy_from_slice(&self.plot.future.row(y)[self.columns..]);
        1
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
