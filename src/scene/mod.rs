//! The scene: what a picture shows, as boards, text and shapes with their places and colors.

mod bands;
mod color_by;
mod counter;
mod graph;
mod item;
mod page;
mod picture;
mod sheet;
mod theme;

use std::sync::Arc;

use bands::Band;
pub use color_by::{ColorBy, SHADE_STEPS};
pub use item::{Content, Item, Plot, Value};
pub use page::{Constraints, Page, Subject, board_filling};
pub use picture::Picture;
pub use theme::{Color, Colors, Theme, black_or_white_on, mix};

use crate::error::{Error, Result};
use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::layout::{Layout, Scale, Squares};
use crate::life::Rule;
use crate::text::{Paragraph, Typesetter};
use crate::timeline::{Detail, Timeline};

/// Below this pitch a neighbor count cannot be read.
pub const LEAST_PITCH_FOR_COUNTS: usize = 12;
/// The size of a neighbor count as a share of its cell, and its limits in pixels.
const COUNT_SIZE: f32 = 0.66;
const COUNT_SIZE_LIMITS: (f32, f32) = (9.5, 400.0);

/// How every board of a scene looks.
#[derive(Clone)]
pub struct BoardStyle {
    pub layout: Layout,
    pub color_by: ColorBy,
    pub rule: Rule,
    /// The cells of a finite board.
    pub area: Option<Rect>,
    /// Cells are painted in layers, each in one of these colors and over those before it.
    pub layers: Vec<Rgba>,
}

pub struct Scene {
    pub width: usize,
    pub height: usize,
    pub constraints: Constraints,
    pub colors: Colors,
    pub board: BoardStyle,
    pub items: Vec<Item>,
}

impl Scene {
    pub fn new(
        picture: &Picture,
        page: &Page,
        timeline: &Timeline,
        typesetter: &mut Typesetter,
    ) -> Result<Self> {
        let Page { layout, area, ref bands, .. } = *page;
        if picture.color_by == ColorBy::Fate && timeline.least_scale() < 1.0 {
            return Err(Error::usage(format!(
                "--color-by fate needs a pixel for each cell, not --cell {}; use --cell 1, a \
                 smaller view or another coloring",
                Scale::near(timeline.least_scale())
            )));
        }
        let (style, colors) = (&bands.style, bands.style.colors);
        let counter = match picture.has_counter_band() {
            true => counter::counter(timeline, style, typesetter)?,
            false => Band::default(),
        };
        let graph = match picture.graph {
            true => graph::graph(&timeline.populations, style, typesetter)?,
            false => Band::default(),
        };
        let mut top = area.1;
        let [legend, counter, graph, caption] =
            [bands.legend.clone(), counter, graph, bands.caption.clone()].map(|band| {
                let items: Vec<_> =
                    band.items.into_iter().map(|item| item.moved_down(top)).collect();
                top += band.height;
                items
            });
        let boards = boards(page, timeline, count_digits(picture, layout, typesetter)?);
        let labels = match page.panels {
            Some(panels) => {
                panels.labels(area, timeline, picture.counter, colors.ink, typesetter)?
            }
            None => Vec::new(),
        };
        let (color_by, rule) = (picture.color_by, timeline.rule());
        Ok(Self {
            width: area.0,
            height: top,
            constraints: page.constraints,
            colors,
            board: BoardStyle {
                layout,
                color_by,
                rule,
                area: timeline.board(),
                layers: color_by.layers(&colors),
            },
            items: [legend, caption, boards, labels, counter, graph]
                .into_iter()
                .flatten()
                .collect(),
        })
    }

    /// The size of the finished picture, in pixels.
    pub fn size(&self) -> (usize, usize) {
        let multiple = if self.constraints.even_sides { 2 } else { 1 };
        (self.width.next_multiple_of(multiple), self.height.next_multiple_of(multiple))
    }

    /// The pixels of the first board.
    pub fn board_area(&self) -> Rect {
        let board = self.items.iter().find(|item| matches!(item.content, Content::Board { .. }));
        board.map(|board| board.area).unwrap_or_default()
    }

    pub fn has_neighbor_counts(&self) -> bool {
        self.items.iter().any(|item| matches!(item.content, Content::NeighborCounts { .. }))
    }

    /// What its snapshots have to hold.
    pub fn detail(&self) -> Detail {
        let color_by = self.board.color_by;
        Detail {
            history: color_by.history(),
            surroundings: self.has_neighbor_counts() || color_by == ColorBy::Fate,
        }
    }
}

/// One board in the middle of the page's area, or one in each panel, with any neighbor counts.
fn boards(page: &Page, timeline: &Timeline, digits: Option<Arc<[Paragraph]>>) -> Vec<Item> {
    let (size, mut items) = (page.layout.size(), Vec::new());
    for snapshot in 0..timeline.frames_of(0).count() {
        let (corner, room) = match page.panels {
            Some(panels) => (panels.corner_of(snapshot, page.area), (panels.width, panels.height)),
            None => ((0, 0), page.area),
        };
        let (x, y) = (corner.0 + (room.0 - size.0) / 2, corner.1 + (room.1 - size.1) / 2);
        let counts = digits.clone().zip(page.layout.squares);
        let counts =
            counts.map(|(digits, squares)| Content::NeighborCounts { snapshot, squares, digits });
        items.extend(counts.map(|counts| Item::new(x, y, size, counts)));
        items.push(Item::new(x, y, size, Content::Board { snapshot }));
    }
    items
}

/// The digits for neighbor counts, if they are wanted and the cells are large enough.
fn count_digits(
    picture: &Picture,
    layout: Layout,
    typesetter: &mut Typesetter,
) -> Result<Option<Arc<[Paragraph]>>> {
    let inside = layout.squares.map_or(0, |Squares { pitch, grid }| pitch - grid);
    if !picture.neighbors || inside + 1 < LEAST_PITCH_FOR_COUNTS {
        return Ok(None);
    }
    let (smallest, largest) = COUNT_SIZE_LIMITS;
    typesetter.digits((inside as f32 * COUNT_SIZE).clamp(smallest, largest)).map(Some)
}
