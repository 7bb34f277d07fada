//! The things that a picture is made of. Positions are in pixels.

use std::ops::Range;
use std::sync::Arc;

use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::layout::Squares;
use crate::text::Paragraph;

/// A fill or a text covers those before it. Boards lie on all of them, and the rest on the boards.
#[derive(Clone)]
pub struct Item {
    pub area: Rect,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Fill(Rgba),
    Text(Paragraph, Rgba),
    /// The cells of one of the picture's snapshots.
    Board {
        snapshot: usize,
    },
    /// A digit in each of those cells.
    NeighborCounts {
        snapshot: usize,
        squares: Squares,
        digits: Arc<[Paragraph]>,
    },
    /// A number that changes from frame to frame, at the right of its area.
    Number {
        value: Value,
        digits: Arc<[Paragraph]>,
        color: Rgba,
    },
    Plot(Plot),
}

#[derive(Clone, Copy)]
pub enum Value {
    /// The generation, or in a loop the phase.
    Clock,
    Population,
}

/// A curve with a value for each frame. It shows faintly, and fills in as the clip plays.
#[derive(Clone)]
pub struct Plot {
    pub values: Vec<u128>,
    /// The value at the top of `rows`.
    pub most: u128,
    /// Within the item's area. The axis lies below them.
    pub rows: Range<usize>,
    pub axis_width: usize,
    pub line_width: f32,
    pub past_color: Rgba,
    pub future_color: Rgba,
}

impl Item {
    pub fn new(x: usize, y: usize, (width, height): (usize, usize), content: Content) -> Self {
        Self { area: Rect::new(x as i64, y as i64, width as i64, height as i64), content }
    }

    pub fn text(text: Paragraph, x: i64, y: i64, color: Rgba) -> Self {
        let area = Rect::new(x, y, text.width() as i64, text.height() as i64);
        Self { area, content: Content::Text(text, color) }
    }

    /// Text in the middle of some columns and rows.
    pub fn centered_text(
        text: Paragraph,
        columns: Range<usize>,
        rows: Range<usize>,
        color: Rgba,
    ) -> Self {
        let start = |room: Range<usize>, size: usize| {
            room.start as i64 + (room.len() as i64 - size as i64) / 2
        };
        let (x, y) = (start(columns, text.width()), start(rows, text.height()));
        Self::text(text, x, y, color)
    }

    pub fn moved_down(self, rows: usize) -> Self {
        Self { area: self.area.shifted(0, rows as i64), ..self }
    }
}
