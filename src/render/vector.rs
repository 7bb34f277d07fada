//! A picture as shapes, with the geometry that its pixels would have.

use std::collections::BTreeMap;

use super::cell_masks::{Coloring, counts_to_print};
use crate::drawing::{Area, Point, Shape};
use crate::frame::{Rgba, SLACK};
use crate::geometry::Rect;
use crate::layout::Squares;
use crate::scene::{Callout, Content, Item, Plot, Scene};
use crate::text::Paragraph;
use crate::timeline::{FULL_SHADE, Piece, Snapshot};

/// The shapes of the picture that shows `snapshots`.
pub fn drawing_of(scene: &Scene, snapshots: &[Snapshot]) -> Vec<Shape> {
    let whole = Rect::new(0, 0, scene.width as i64, scene.height as i64);
    let mut shapes = vec![Shape::Areas(vec![area_of(whole)], scene.colors.dead)];
    for &Item { area, ref content } in &scene.items {
        let corner = (area.x as f32, area.y as f32);
        let placed = |points: &[Point]| {
            points.iter().map(|(x, y)| (corner.0 + x, corner.1 + y)).collect::<Vec<_>>()
        };
        match *content {
            Content::Fill(color) => shapes.push(Shape::Areas(vec![area_of(area)], color)),
            Content::Text(ref text, color) => shapes.push(Shape::Text(text.clone(), corner, color)),
            Content::Triangle(corners, color) => {
                shapes.push(Shape::Polygon(placed(&corners), color))
            }
            Content::Board { snapshot } => {
                shapes.extend(BoardShapes::new(scene, &snapshots[snapshot], area).shapes())
            }
            Content::NeighborCounts { snapshot, squares, ref digits } => {
                shapes.extend(
                    BoardShapes::new(scene, &snapshots[snapshot], area).counts(squares, digits),
                );
            }
            Content::Callout { snapshot, ref callout } => {
                shapes.extend(callout_shapes(callout, &snapshots[snapshot], area))
            }
            Content::Number { snapshot, value, ref digits, color } => {
                let number = value.of(&snapshots[snapshot]).to_string();
                let (width, top) = (
                    digits[0].width() as i64,
                    area.y + (area.height - digits[0].height() as i64) / 2,
                );
                for (digit, places) in number.bytes().zip((1..=number.len() as i64).rev()) {
                    let place = ((area.right() - places * width) as f32, top as f32);
                    shapes.push(Shape::Text(
                        digits[usize::from(digit - b'0')].clone(),
                        place,
                        color,
                    ));
                }
            }
            Content::Plot { snapshot, ref plot } => {
                let line = placed(&plot.points[..=snapshots[snapshot].frame as usize]);
                let feet = [line[line.len() - 1].0, corner.0].map(|x| (x, area.bottom() as f32));
                shapes.push(Shape::Polygon(
                    [&line[..], &feet].concat(),
                    faded(plot.color, Plot::AREA_COVERAGE),
                ));
                shapes.push(Shape::Line(line, plot.line_width, plot.color));
            }
        }
    }
    shapes.retain(
        |shape| !matches!(shape, Shape::Areas(areas, color) if areas.is_empty() || color[3] == 0),
    );
    shapes
}

fn area_of(rect: Rect) -> Area {
    [rect.x, rect.y, rect.width, rect.height].map(|pixels| pixels as f32)
}

fn faded([red, green, blue, alpha]: Rgba, share: f32) -> Rgba {
    [red, green, blue, (f32::from(alpha) * share).round() as u8]
}

fn callout_shapes(callout: &Callout, snapshot: &Snapshot, board: Rect) -> Vec<Shape> {
    let placed = callout.placed(snapshot.viewport);
    let on_page = |part: &Rect| area_of(part.shifted(board.x, board.y));
    let mut shapes = vec![Shape::Areas(
        placed.lines.iter().chain(&placed.tag).map(on_page).collect(),
        callout.color,
    )];
    if let Some((text, tag)) = callout.text.as_ref().zip(placed.tag) {
        shapes.push(centered(text, on_page(&tag), callout.ink));
    }
    shapes
}

fn centered(text: &Paragraph, [x, y, width, height]: Area, color: Rgba) -> Shape {
    let corner =
        (x + (width - text.width() as f32) / 2.0, y + (height - text.height() as f32) / 2.0);
    Shape::Text(text.clone(), corner, color)
}

struct BoardShapes<'b> {
    scene: &'b Scene,
    snapshot: &'b Snapshot,
    area: Rect,
    numbering: Coloring,
}

impl<'b> BoardShapes<'b> {
    fn new(scene: &'b Scene, snapshot: &'b Snapshot, area: Rect) -> Self {
        Self { scene, snapshot, area, numbering: Coloring::numbering(&scene.board) }
    }

    fn shapes(&self) -> Vec<Shape> {
        match &self.snapshot.shades {
            Some(pieces) => self.shaded_pixels(pieces),
            None => self.cells().into_iter().chain(self.grid_lines()).collect(),
        }
    }

    /// The top-left of a cell, counted from the first in sight.
    fn corner_of(&self, x: i64, y: i64) -> Point {
        let viewport = self.snapshot.viewport;
        let pixel = |start: i64, cell: i64, offset: f64| {
            (start as f64 + (cell as f64 - offset) * viewport.scale) as f32
        };
        (pixel(self.area.x, x, viewport.offset.0), pixel(self.area.y, y, viewport.offset.1))
    }

    fn clipped(&self, [x, y, width, height]: Area) -> Option<Area> {
        let [left, top, most_width, most_height] = area_of(self.area);
        let (right, bottom) =
            ((x + width).min(left + most_width), (y + height).min(top + most_height));
        let (x, y) = (x.max(left), y.max(top));
        (right > x && bottom > y).then_some([x, y, right - x, bottom - y])
    }

    /// The number of each cell's layer, from 1.
    fn layers_of_row(&self, y: usize) -> Vec<u8> {
        let mut numbers = vec![0; self.snapshot.cells.width().next_multiple_of(SLACK)];
        self.numbering.row(self.snapshot, y, &mut numbers);
        numbers
    }

    fn cells(&self) -> Vec<Shape> {
        let (layers, squares) = (&self.scene.board.layers, self.scene.board.layout.squares);
        let (scale, mut areas) =
            (self.snapshot.viewport.scale as f32, vec![Vec::new(); layers.len()]);
        for y in 0..self.snapshot.cells.height() {
            let mut end = 0;
            for run in self.layers_of_row(y).chunk_by(|one, other| one == other) {
                let columns = end..end + run.len() as i64;
                end = columns.end;
                let Some(index) = usize::from(run[0]).checked_sub(1) else { continue };
                let Some(Squares { pitch, grid }) = squares.filter(|_| !layers[index].is_full())
                else {
                    let (left, top) = self.corner_of(columns.start, y as i64);
                    areas[index].extend(self.clipped([left, top, run.len() as f32 * scale, scale]));
                    continue;
                };
                for (left, top) in columns.map(|x| self.corner_of(x, y as i64)) {
                    let in_cell = |part: Rect| {
                        part.shifted(
                            left.round() as i64 + grid as i64,
                            top.round() as i64 + grid as i64,
                        )
                    };
                    let parts = layers[index].parts_of(pitch - grid).into_iter();
                    areas[index]
                        .extend(parts.filter_map(|part| self.clipped(area_of(in_cell(part)))));
                }
            }
        }
        areas
            .into_iter()
            .zip(layers)
            .map(|(areas, layer)| Shape::Areas(areas, layer.color))
            .collect()
    }

    fn grid_lines(&self) -> Vec<Shape> {
        let (layout, viewport, colors) =
            (self.scene.board.layout, self.snapshot.viewport, self.scene.colors);
        let strength = layout.grid.strength(viewport.scale) as f32;
        let width = layout
            .squares
            .map_or(layout.grid.smooth_width(viewport.scale) as f32, |squares| squares.grid as f32);
        let cells = self
            .snapshot
            .board
            .map_or(Some(viewport.cells), |board| board.intersection(viewport.cells));
        let Some(cells) = cells.filter(|_| strength > 0.0) else { return Vec::new() };
        let cells = cells.shifted(-viewport.cells.x, -viewport.cells.y);
        let ((left, top), (right, bottom)) =
            (self.corner_of(cells.x, cells.y), self.corner_of(cells.right(), cells.bottom()));
        let upright = (cells.x..=cells.right())
            .map(|x| [self.corner_of(x, 0).0, top, width, bottom - top + width]);
        let level = (cells.y..=cells.bottom())
            .map(|y| [left, self.corner_of(0, y).1, right - left + width, width]);
        let lines: Vec<_> = upright.chain(level).filter_map(|line| self.clipped(line)).collect();
        // Sharp cells are kept apart by their lines, however faint those are.
        let gaps = (layout.squares.is_some() && strength < 1.0)
            .then(|| Shape::Areas(lines.clone(), colors.dead));
        gaps.into_iter().chain([Shape::Areas(lines, faded(colors.grid, strength))]).collect()
    }

    /// Under a pixel a cell, each pixel is a square of its shade.
    fn shaded_pixels(&self, pieces: &[Piece]) -> Vec<Shape> {
        let mut areas: BTreeMap<Rgba, Vec<Area>> = BTreeMap::new();
        for row in pieces.chunk_by(|one, other| one.y == other.y) {
            let numbers = self.layers_of_row(row[0].y);
            for piece in row {
                for (x, shade) in (piece.x..).zip(piece.shades).filter(|&(x, _)| numbers[x] > 0) {
                    let layer = &self.scene.board.layers[usize::from(numbers[x]) - 1];
                    let pixel =
                        Rect::new(self.area.x + x as i64, self.area.y + piece.y as i64, 1, 1);
                    areas
                        .entry(faded(layer.color, f32::from(shade) / f32::from(FULL_SHADE)))
                        .or_default()
                        .push(area_of(pixel));
                }
            }
        }
        areas.into_iter().map(|(color, areas)| Shape::Areas(areas, color)).collect()
    }

    fn counts(&self, Squares { pitch, grid }: Squares, digits: &[Paragraph]) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for y in 0..self.snapshot.cells.height() {
            let numbers = self.layers_of_row(y);
            for (x, count) in counts_to_print(self.snapshot, y) {
                let ((left, top), side) =
                    (self.corner_of(x as i64, y as i64), (pitch - grid) as f32);
                let cell = [left + grid as f32, top + grid as f32, side, side];
                let layer = usize::from(numbers[x])
                    .checked_sub(1)
                    .map(|index| &self.scene.board.layers[index]);
                if self.clipped(cell) == Some(cell) {
                    shapes.push(centered(&digits[count], cell, self.scene.count_color(layer)));
                }
            }
        }
        shapes
    }
}
