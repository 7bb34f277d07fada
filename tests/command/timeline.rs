//! Reads the timeline file, and checks a frame against the model at the place that the file gives.

use serde_json::Value;

use crate::decode::Picture;
use crate::lab::Lab;
use crate::model::Cells;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub seconds: f64,
    pub generation: usize,
    pub population: usize,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Row {
    pub fn holds(&self, &(x, y): &(i64, i64)) -> bool {
        let inside = |cell: i64, start: f64, size: f64| {
            cell as f64 > start - 1e-3 && (cell + 1) as f64 <= start + size + 1e-3
        };
        inside(x, self.x, self.width) && inside(y, self.y, self.height)
    }
}

impl Lab {
    /// Runs a job, and returns its report and its timeline.
    pub fn timeline(&self, arguments: &str) -> (Value, Vec<Row>) {
        let report = self.json(&format!("{arguments} --timeline t.csv"));
        let text = String::from_utf8(self.read("t.csv")).unwrap();
        let mut lines = text.lines();
        assert_eq!(lines.next(), Some("frame,seconds,generation,population,x,y,width,height"));
        let row = |(number, line): (usize, &str)| {
            let fields: Vec<f64> = line.split(',').map(|field| field.parse().unwrap()).collect();
            let [frame, seconds, generation, population, x, y, width, height] = fields[..] else {
                panic!("{line}")
            };
            assert_eq!(frame, number as f64);
            let (generation, population) = (generation as usize, population as usize);
            Row { seconds, generation, population, x, y, width, height }
        };
        let rows: Vec<_> = lines.enumerate().map(row).collect();
        assert_eq!(report["frames"], rows.len(), "{arguments}");
        (report, rows)
    }

    pub fn dry_timeline(&self, arguments: &str) -> (Value, Vec<Row>) {
        self.timeline(&format!("{arguments} --dry-run"))
    }
}

/// The share of each pixel that live cells cover.
pub fn coverage(cells: &Cells, row: &Row, (width, height): (u32, u32)) -> Vec<f64> {
    let scale = f64::from(width) / row.width;
    assert!(
        (f64::from(height) / row.height / scale - 1.0).abs() < 1e-4,
        "cells are not square: {row:?}"
    );
    let overlaps = |cell: i64, corner: f64, pixels: u32| {
        let (start, end) = ((cell as f64 - corner) * scale, (cell as f64 + 1.0 - corner) * scale);
        (start.max(0.0) as u32..(end.ceil().max(0.0) as u32).min(pixels))
            .map(move |pixel| (pixel, end.min(f64::from(pixel + 1)) - start.max(f64::from(pixel))))
    };
    let mut shares = vec![0.0; (width * height) as usize];
    for &(x, y) in cells {
        for (row_number, down) in overlaps(y, row.y, height) {
            for (column, across) in overlaps(x, row.x, width) {
                shares[(row_number * width + column) as usize] += across * down;
            }
        }
    }
    shares
}

/// For a black on white picture without a grid. `noise` is what a lossy format may add, from 0 to 1.
#[track_caller]
pub fn assert_cells_are_where_it_says(picture: &Picture, row: &Row, cells: &Cells, noise: f64) {
    assert_eq!(row.population, cells.len(), "{row:?}");
    let ((width, height), scale) = (picture.dimensions(), f64::from(picture.width()) / row.width);
    let shares = coverage(cells, row, (width, height));
    let ink = |x: u32, y: u32| 1.0 - f64::from(picture[(x, y)][1]) / 255.0;
    let around = |x: u32, y: u32| {
        (y.saturating_sub(1)..(y + 2).min(height))
            .flat_map(move |y| (x.saturating_sub(1)..(x + 2).min(width)).map(move |x| (x, y)))
    };
    for (x, y, _) in picture.enumerate_pixels() {
        let share = shares[(y * width + x) as usize];
        let is_inner = (1..width - 1).contains(&x) && (1..height - 1).contains(&y);
        let is_right = if scale >= 0.9999 {
            // Each of the two axes is rounded to a fifteenth.
            (ink(x, y) - share).abs() <= 0.12 + noise
        } else if share > 0.9 * scale * scale {
            around(x, y).any(|(x, y)| ink(x, y) >= 0.24 - noise) || !is_inner
        } else {
            ink(x, y) <= noise
                || !is_inner
                || around(x, y).any(|(x, y)| shares[(y * width + x) as usize] > 0.0)
        };
        assert!(is_right, "({x}, {y}) has {} ink for {share} of cells in {row:?}", ink(x, y));
    }
}
