//! The things that a picture is made of. Positions are in pixels.

use std::ops::Range;
use std::sync::Arc;

use super::callout::Callout;
use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::layout::Squares;
use crate::text::Paragraph;
use crate::timeline::Snapshot;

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
    /// Its corners are measured from that of the item's area.
    Triangle([(f32, f32); 3], Rgba),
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
    /// A label on those cells.
    Callout {
        snapshot: usize,
        callout: Callout,
    },
    /// A number that changes from frame to frame, at the right of its area.
    Number {
        snapshot: usize,
        value: Value,
        digits: Arc<[Paragraph]>,
        color: Rgba,
    },
    Plot {
        snapshot: usize,
        plot: Plot,
    },
}

#[derive(Clone, Copy)]
pub enum Value {
    /// The generation, or in a loop the phase.
    Clock,
    Population,
}

impl Value {
    pub fn of(self, snapshot: &Snapshot) -> u128 {
        match self {
            Self::Clock => snapshot.clock.into(),
            Self::Population => snapshot.population,
        }
    }
}

/// A curve that is drawn as the clip plays.
#[derive(Clone)]
pub struct Plot {
    /// For each frame, from the corner of the item's area. They never go left.
    pub points: Vec<(f32, f32)>,
    pub line_width: f32,
    pub color: Rgba,
}

impl Plot {
    /// How much of its color the area under the curve has.
    pub const AREA_COVERAGE: f32 = 0.28;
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

    /// Lines of `width` just inside `area`.
    pub fn outline(area: Rect, width: i64, color: Rgba) -> Vec<Self> {
        area.sides(width).map(|area| Self { area, content: Content::Fill(color) }).into()
    }

    pub fn triangle(corners: [(f32, f32); 3], color: Rgba) -> Self {
        let pixel = |&(x, y): &(f32, f32)| Rect::new(x.floor() as i64, y.floor() as i64, 1, 1);
        let area = corners.iter().map(pixel).reduce(Rect::union).unwrap_or_default();
        let corners = corners.map(|(x, y)| (x - area.x as f32, y - area.y as f32));
        Self { area, content: Content::Triangle(corners, color) }
    }

    pub fn moved(self, x: usize, y: usize) -> Self {
        Self { area: self.area.shifted(x as i64, y as i64), ..self }
    }
}
