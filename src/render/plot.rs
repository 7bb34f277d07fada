//! A curve that is drawn as the clip plays.

use super::canvas::Canvas;
use super::layer::Layer;
use super::palette::{BACKGROUND, Palette};
use crate::scene::Plot;

pub struct DrawnPlot {
    /// As it looks once the clip has played.
    whole: Canvas,
    /// How many of its columns each frame shows.
    columns: Vec<usize>,
}

impl DrawnPlot {
    pub fn new(plot: &Plot, width: usize, height: usize, palette: &mut Palette) -> Self {
        let (ramp, half_line) = (palette.ramp(BACKGROUND, plot.color), plot.line_width / 2.0);
        let mut whole = Canvas::new(width, height, BACKGROUND);
        for x in 0..width {
            // A little more than the column's own share of the curve, so that steep parts are as
            // thick as flat ones.
            let middle = x as f32 + 0.5;
            let (top, bottom) = extremes(&plot.points, middle - half_line, middle + half_line);
            let (top, bottom) = (top - half_line, bottom + half_line);
            for y in top as usize..height {
                let overlap =
                    |from: f32, to: f32| (to.min(y as f32 + 1.0) - from.max(y as f32)).max(0.0);
                let coverage =
                    overlap(top, bottom) + Plot::AREA_COVERAGE * overlap(bottom, height as f32);
                whole.fill(x..x + 1, y..y + 1, ramp.shade((coverage * 255.0) as u8));
            }
        }
        Self {
            whole,
            columns: plot
                .points
                .iter()
                .map(|&(x, _)| (x.round() as usize).clamp(1, width))
                .collect(),
        }
    }

    pub fn layer(&self, frame: u64) -> impl Layer {
        Played { whole: &self.whole, columns: self.columns[frame as usize] }
    }
}

struct Played<'p> {
    whole: &'p Canvas,
    columns: usize,
}

impl Layer for Played<'_> {
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize {
        pixels[..self.columns].copy_from_slice(&self.whole.row(y)[..self.columns]);
        1
    }
}

/// The least and the most y of the line through `points`, between two values of x.
fn extremes(points: &[(f32, f32)], from: f32, to: f32) -> (f32, f32) {
    let first_after = |x: f32| points.partition_point(|point| point.0 <= x);
    let at = |x: f32| {
        let next = first_after(x);
        let (before, after) = (points[next.saturating_sub(1)], points[next.min(points.len() - 1)]);
        if before.0 == after.0 {
            before.1
        } else {
            before.1 + (after.1 - before.1) * (x - before.0) / (after.0 - before.0)
        }
    };
    let between = points[first_after(from)..first_after(to)].iter().map(|point| point.1);
    between
        .chain([at(from), at(to)])
        .fold((f32::MAX, 0.0), |(least, most), y| (least.min(y), most.max(y)))
}
