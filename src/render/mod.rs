//! The renderer: from a scene and its snapshots to indexed frames, or to shapes. It draws what it is handed.

mod blended;
mod callout;
mod canvas;
mod cell_masks;
mod layer;
mod neighbor_counts;
mod number;
mod palette;
mod plot;
mod raster;
mod shapes;
mod strips;
mod vector;

use std::sync::Arc;

use blended::Blender;
use callout::DrawnCallout;
use canvas::triangle_mask;
use cell_masks::Coloring;
use image::GrayImage;
use layer::{Layer, Placed, compose};
use neighbor_counts::NeighborCounts;
use number::Digits;
use palette::{BACKGROUND, Palette};
use plot::DrawnPlot;
use raster::{PixelMap, Raster};
use shapes::Shapes;
use strips::{Part, Strip, strips_of};
pub use vector::drawing_of;

use crate::error::Result;
use crate::frame::{Frame, Rgba};
use crate::scene::{BoardStyle, Content, MAX_LAYERS, Scene};
use crate::text::{Paragraph, Typesetter};
use crate::timeline::Snapshot;

/// Draws frames, on any thread.
pub struct Renderer {
    pub palette: Vec<Rgba>,
    size: (usize, usize),
    even_sides: bool,
    cells: CellPainter,
    strips: Vec<Strip>,
}

enum CellPainter {
    Sharp(Raster),
    Blended(Blender),
}

impl CellPainter {
    fn new(scene: &Scene, palette: &mut Palette) -> Self {
        let (style @ BoardStyle { layout, layers, .. }, colors) = (&scene.board, scene.colors);
        // A rule may have more colors than a palette, so all but the first few give way if they must.
        let (first, others) = layers.split_at(layers.len().min(MAX_LAYERS));
        let mut entries: Vec<_> = first.iter().map(|layer| palette.index(layer.color)).collect();
        let numbering = Coloring::numbering(style);
        let Some(squares) = layout.squares else {
            if layout.has_grid() {
                palette.index(colors.grid);
            }
            return Self::Blended(Blender::new(*layout, numbering, layers, colors.grid, palette));
        };
        let strength = layout.grid.strength(layout.viewport.scale);
        let grid_color = palette.index(palette.blend(colors.dead, colors.grid, strength));
        let shapes = Shapes::new(layers, squares, grid_color, palette);
        entries.extend(others.iter().map(|layer| palette.fit(layer.color)));
        let coloring = if shapes.is_some() { numbering } else { Coloring::new(style, entries) };
        Self::Sharp(Raster { squares, coloring, grid_color, shapes })
    }

    /// Appends the board's rows to `frame`, with the background to the `left` and to the right.
    fn draw(&self, snapshot: &Snapshot, left: usize, map: &mut PixelMap, frame: &mut Frame) {
        match self {
            Self::Sharp(raster) => raster.draw(snapshot, left, map, frame),
            Self::Blended(blender) => blender.draw(snapshot, left, frame),
        }
    }
}

/// What one thread keeps from frame to frame, so that drawing allocates little.
#[derive(Default)]
pub struct Scratch {
    /// For each part of a strip, in case it is a board.
    boards: Vec<(PixelMap, Frame)>,
}

impl Renderer {
    /// Turns all that does not change into pixels, and fixes the palette.
    pub fn new(scene: &Scene, typesetter: &mut Typesetter) -> Result<Self> {
        let mut palette = Palette::new(scene.colors.dead, scene.constraints.has_alpha);
        let (mut counts, mut parts) = (None, Vec::new());
        for item in &scene.items {
            let (width, height) = (item.area.width as usize, item.area.height as usize);
            let part = match item.content {
                Content::Fill(color) => Part::Fill(palette.index(color)),
                Content::Text(ref text, color) => {
                    Part::Text(typesetter.rasterize(text)?, palette.ramp(BACKGROUND, color))
                }
                Content::Triangle(corners, color) => Part::Text(
                    triangle_mask(corners, width, height),
                    palette.ramp(BACKGROUND, color),
                ),
                Content::Board { snapshot } => Part::Board(snapshot),
                Content::NeighborCounts { snapshot, squares, ref digits } => {
                    let shared = match counts.take() {
                        Some(shared) => shared,
                        None => Arc::new(NeighborCounts::new(
                            squares,
                            &masks_of(digits, typesetter)?,
                            scene,
                            &mut palette,
                        )),
                    };
                    Part::NeighborCounts(snapshot, Arc::clone(counts.insert(shared)))
                }
                Content::Callout { snapshot, ref callout } => {
                    let text =
                        callout.text.as_ref().map(|text| typesetter.rasterize(text)).transpose()?;
                    Part::Callout(
                        snapshot,
                        Box::new(DrawnCallout::new(callout, text, &mut palette)),
                    )
                }
                Content::Number { snapshot, value, ref digits, color } => {
                    let ramp = palette.ramp(BACKGROUND, color);
                    Part::Number(
                        snapshot,
                        value,
                        Digits::new(&masks_of(digits, typesetter)?, height, ramp),
                    )
                }
                Content::Plot { snapshot, ref plot } => {
                    Part::Plot(snapshot, DrawnPlot::new(plot, width, height, &mut palette))
                }
            };
            parts.push((item.area, part));
        }
        let cells = CellPainter::new(scene, &mut palette);
        Ok(Self {
            palette: palette.finish()?,
            size: (scene.width, scene.height),
            even_sides: scene.constraints.even_sides,
            cells,
            strips: strips_of(parts, scene.width, scene.height),
        })
    }

    /// Draws the picture that shows `snapshots`.
    pub fn draw(&self, snapshots: &[Snapshot], scratch: &mut Scratch, frame: &mut Frame) {
        frame.clear(self.size.0);
        let mut y = 0;
        for strip in &self.strips {
            frame.add_row(strip.rows.start - y).fill(BACKGROUND);
            scratch
                .boards
                .resize_with(scratch.boards.len().max(strip.changing.len()), Default::default);
            match (&strip.unchanging, &strip.changing[..]) {
                (None, &[(area, Part::Board(snapshot))]) => {
                    self.cells.draw(
                        &snapshots[snapshot],
                        area.x as usize,
                        &mut scratch.boards[0].0,
                        frame,
                    );
                }
                _ => self.draw_layers(strip, snapshots, scratch, frame),
            }
            y = strip.rows.end;
        }
        frame.add_row(self.size.1 - y).fill(BACKGROUND);
        if self.even_sides {
            frame.make_even();
        }
    }

    fn draw_layers(
        &self,
        strip: &Strip,
        snapshots: &[Snapshot],
        scratch: &mut Scratch,
        frame: &mut Frame,
    ) {
        for ((area, part), (map, board)) in strip.changing.iter().zip(&mut scratch.boards) {
            if let Part::Board(snapshot) = *part {
                board.clear(area.width as usize);
                self.cells.draw(&snapshots[snapshot], 0, map, board);
            }
        }
        let mut layers: Vec<Placed> = Vec::new();
        if let Some((area, pixels)) = &strip.unchanging {
            layers.push((*area, Box::new(layer::of_frame(pixels))));
        }
        for ((area, part), (_, board)) in strip.changing.iter().zip(&scratch.boards) {
            let layer: Box<dyn Layer> = match part {
                Part::Fill(_) | Part::Text(..) => continue,
                Part::Board(_) => Box::new(layer::of_frame(board)),
                Part::NeighborCounts(snapshot, counts) => {
                    Box::new(counts.layer(&snapshots[*snapshot]))
                }
                Part::Callout(snapshot, callout) => {
                    Box::new(callout.layer(snapshots[*snapshot].viewport))
                }
                Part::Number(snapshot, value, digits) => {
                    Box::new(digits.layer(value.of(&snapshots[*snapshot])))
                }
                Part::Plot(snapshot, plot) => Box::new(plot.layer(snapshots[*snapshot].frame)),
            };
            layers.push((*area, layer));
        }
        compose(&mut layers, strip.rows.clone(), frame);
    }
}

fn masks_of(digits: &[Paragraph], typesetter: &mut Typesetter) -> Result<Vec<GrayImage>> {
    digits.iter().map(|digit| typesetter.rasterize(digit)).collect()
}
