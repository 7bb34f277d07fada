//! The scene: what a picture shows, as boards, text and shapes with their places and colors.

mod bands;
mod board_style;
mod callout;
mod color_by;
mod counter;
mod edges;
mod graph;
mod item;
mod legend;
mod page;
mod panels;
mod picture;
mod pointers;
mod state_colors;
mod theme;
mod titles;

use std::sync::Arc;

pub use board_style::BoardStyle;
use board_style::cell_side;
pub use callout::{Callout, PlacedCallout};
pub use color_by::{CellLayer, ColorBy, MAX_LAYERS, SHADE_STEPS, fate_of};
pub use item::{Content, Item, Plot, Value};
pub use page::{Constraints, Page, Subject, board_filling};
pub use picture::Picture;
pub use pointers::{Label, Mark};
pub use theme::{Color, Colors, Theme, black_or_white_on, mix};

use crate::error::{Error, Result};
use crate::frame::Rgba;
use crate::geometry::Rect;
use crate::layout::{Layout, Scale};
use crate::observer::Observer;
use crate::text::{Paragraph, Typesetter};
use crate::timeline::{Detail, Timeline};

/// Below this pitch a neighbor count cannot be read.
pub const LEAST_PITCH_FOR_COUNTS: usize = 12;
/// The size of a neighbor count as a share of its cell, and its limits in pixels.
const COUNT_SIZE: f32 = 0.6;
const COUNT_SIZE_LIMITS: (f32, f32) = (9.0, 400.0);
/// How far a count in a dead cell is from the background to the ink.
const COUNT_STRENGTH: f32 = 0.65;
/// The line around each of several boards gains a pixel for each so many of its text's size.
const TEXT_PER_BORDER_PIXEL: f32 = 40.0;

pub struct Scene {
    pub width: usize,
    pub height: usize,
    pub constraints: Constraints,
    pub colors: Colors,
    pub board: BoardStyle,
    pub items: Vec<Item>,
}

impl Scene {
    /// `timelines` are those of the page's subjects.
    pub fn new(
        picture: &Picture,
        page: &Page,
        timelines: &[Timeline],
        typesetter: &mut Typesetter,
        progress: &dyn Observer,
    ) -> Result<Self> {
        let Page { size: (width, height), panels, ref bands, constraints, .. } = *page;
        let least_scale = timelines.iter().map(Timeline::least_scale).fold(f64::MAX, f64::min);
        if picture.color_by == ColorBy::Fate && least_scale < 1.0 {
            return Err(Error::usage(format!(
                "--color-by fate needs a pixel for each cell, not --cell {}; use --cell 1, a \
                 smaller view or another coloring",
                Scale::near(least_scale)
            )));
        }
        // All of it is one block in the middle, so that text stays close to its boards.
        let (panels_width, panels_height) = panels.total_size();
        let mut top = (height - panels_height - bands.height()) / 2;
        let mut items: Vec<_> = bands.heading.clone().at(0, top).collect();
        top += bands.heading.height;
        let in_panels = panel_items(picture, page, timelines, typesetter, progress)?;
        items.extend(in_panels.into_iter().map(|item| item.moved((width - panels_width) / 2, top)));
        top += panels_height;
        if bands.graph_height > 0 {
            let last = panels.boards.count - 1;
            items.extend(
                graph::graph(&timelines[0], last, most_cells(timelines), &bands.style, typesetter)?
                    .at(0, top),
            );
            top += bands.graph_height;
        }
        items.extend(bands.legend.clone().at(0, top));
        items.extend(bands.caption.clone().at(0, top + bands.legend.height));

        Ok(Self {
            width,
            height,
            constraints,
            colors: bands.style.colors,
            board: BoardStyle::new(picture, page),
            items,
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

    /// The color of the neighbor count in a cell of `layer`, or in a dead one.
    pub fn count_color(&self, layer: Option<&CellLayer>) -> Rgba {
        match layer.filter(|layer| layer.is_full() && layer.color[3] == 255) {
            Some(layer) => black_or_white_on(layer.color),
            None => mix(self.colors.dead, self.colors.ink, COUNT_STRENGTH),
        }
    }

    /// What its snapshots have to hold.
    pub fn detail(&self) -> Detail {
        let color_by = self.board.color_by;
        Detail {
            history: color_by.history(),
            surroundings: self.has_neighbor_counts() || color_by == ColorBy::Fate,
            states: !self.board.states.is_empty(),
        }
    }
}

/// The boards, and all that goes with each. They are numbered as a picture's snapshots are.
fn panel_items(
    picture: &Picture,
    page: &Page,
    timelines: &[Timeline],
    typesetter: &mut Typesetter,
    progress: &dyn Observer,
) -> Result<Vec<Item>> {
    let (panels, mut items) = (page.panels, Vec::new());
    let (style, most, per_subject) =
        (&panels.style, most_cells(timelines), panels.boards.count / timelines.len());
    let digits = count_digits(picture, page.layouts[0], typesetter)?;
    let mut titles = titles::titles(picture, page, timelines, typesetter)?.into_iter();
    for (index, (subject, timeline)) in page.subjects.iter().zip(timelines).enumerate() {
        let callouts = callout::callouts(&subject.labels, timeline, style, typesetter, progress)?;
        let (layout, [title_top, counter_top, graph_top]) = (timeline.layout, panels.band_tops());
        for snapshot in index * per_subject..(index + 1) * per_subject {
            let (area, mut own) = (panels.board_area(layout.size()), Vec::new());
            let on_board = |content| Item { area, content };
            own.push(on_board(Content::Board { snapshot }));
            if let Some((digits, squares)) = digits.clone().zip(layout.squares) {
                own.push(on_board(Content::NeighborCounts { snapshot, squares, digits }));
            }
            own.extend(
                callouts
                    .iter()
                    .cloned()
                    .map(|callout| on_board(Content::Callout { snapshot, callout })),
            );
            if let Some(topology) = subject.edges {
                own.extend(edges::edge_items(topology, area, panels.margin, &style.colors));
            } else if panels.boards.count > 1 {
                let width = 1 + (style.unit / TEXT_PER_BORDER_PIXEL) as i64;
                own.extend(Item::outline(area.padded(width), width, style.colors.grid));
            }
            let title_rows = title_top..title_top + panels.title_height;
            own.extend(titles.next().map(|title| {
                Item::centered_text(title, 0..style.width, title_rows, style.colors.ink)
            }));
            if panels.counter_height > 0 {
                own.extend(
                    counter::counter(timeline, snapshot, most, style, typesetter)?
                        .at(0, counter_top),
                );
            }
            if panels.graph_height > 0 {
                own.extend(
                    graph::graph(timeline, snapshot, most, style, typesetter)?.at(0, graph_top),
                );
            }
            let (x, y) = panels.corner_of(snapshot);
            items.extend(own.into_iter().map(|item| item.moved(x, y)));
        }
    }
    Ok(items)
}

fn most_cells(timelines: &[Timeline]) -> u128 {
    timelines.iter().flat_map(|timeline| &timeline.populations).copied().max().unwrap_or(0)
}

/// The digits for neighbor counts, if they are wanted and the cells are large enough.
fn count_digits(
    picture: &Picture,
    layout: Layout,
    typesetter: &mut Typesetter,
) -> Result<Option<Arc<[Paragraph]>>> {
    if !picture.neighbors || cell_side(layout) + 1 < LEAST_PITCH_FOR_COUNTS {
        return Ok(None);
    }
    let (smallest, largest) = COUNT_SIZE_LIMITS;
    typesetter.digits((cell_side(layout) as f32 * COUNT_SIZE).clamp(smallest, largest)).map(Some)
}
