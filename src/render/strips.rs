//! Cuts a picture into strips that no item crosses, so that a board alone in its strip is drawn
//! straight into the frame.

use std::ops::Range;
use std::sync::Arc;

use image::GrayImage;

use super::callout::DrawnCallout;
use super::canvas::{Canvas, inked_rows};
use super::neighbor_counts::NeighborCounts;
use super::number::Digits;
use super::palette::{BACKGROUND, Ramp};
use super::plot::DrawnPlot;
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::scene::Value;

/// An item of the scene, in palette entries and pixels. A number is that of a snapshot.
pub enum Part {
    Fill(u8),
    Text(GrayImage, Ramp),
    Board(usize),
    NeighborCounts(usize, Arc<NeighborCounts>),
    Callout(usize, Box<DrawnCallout>),
    Number(usize, Value, Digits),
    Plot(usize, DrawnPlot),
}

pub struct Strip {
    pub rows: Range<usize>,
    /// Its fills and texts, drawn once across the whole strip.
    pub unchanging: Option<(Rect, Frame)>,
    /// Boards first.
    pub changing: Vec<(Rect, Part)>,
}

/// From the top down, for a picture of this size.
pub fn strips_of(parts: Vec<(Rect, Part)>, width: usize, height: usize) -> Vec<Strip> {
    let mut spans: Vec<_> =
        parts.iter().map(|part| rows_of(part, height)).filter(|rows| !rows.is_empty()).collect();
    spans.sort_by_key(|rows| rows.start);
    spans.dedup_by(|next, rows| {
        let overlaps = next.start < rows.end;
        if overlaps {
            rows.end = rows.end.max(next.end);
        }
        overlaps
    });
    let mut members: Vec<Vec<_>> = spans.iter().map(|_| Vec::new()).collect();
    for part in parts {
        let rows = rows_of(&part, height);
        if !rows.is_empty() {
            members[spans.partition_point(|span| span.end <= rows.start)].push(part);
        }
    }
    spans.into_iter().zip(members).map(|(rows, parts)| Strip::new(rows, parts, width)).collect()
}

/// The rows of the picture that a part draws on.
fn rows_of((area, part): &(Rect, Part), height: usize) -> Range<usize> {
    let own =
        if let Part::Text(mask, _) = part { inked_rows(mask) } else { 0..area.height as usize };
    let in_picture = |y: usize| (area.y + y as i64).clamp(0, height as i64) as usize;
    in_picture(own.start)..in_picture(own.end)
}

impl Strip {
    fn new(rows: Range<usize>, parts: Vec<(Rect, Part)>, width: usize) -> Self {
        let (mut canvas, mut changing) = (None, Vec::new());
        let blank = || Canvas::new(width, rows.len(), BACKGROUND);
        for (area, part) in parts {
            let within = area.shifted(0, -(rows.start as i64));
            match part {
                Part::Fill(color) => canvas.get_or_insert_with(blank).fill(
                    within.x as usize..within.right() as usize,
                    within.y as usize..within.bottom() as usize,
                    color,
                ),
                Part::Text(mask, ramp) => canvas.get_or_insert_with(blank).print(
                    &mask,
                    within.x as isize,
                    within.y as isize,
                    ramp,
                ),
                _ => changing.push((area, part)),
            }
        }
        changing.sort_by_key(|(_, part)| !matches!(part, Part::Board(_)));
        let unchanging = canvas.map(|canvas| {
            let mut frame = Frame::default();
            frame.clear(width);
            (0..canvas.height).for_each(|y| frame.push_row(canvas.row(y), 1));
            (Rect::spanning(0..width as i64, rows.start as i64..rows.end as i64), frame)
        });
        Self { rows, unchanging, changing }
    }
}
