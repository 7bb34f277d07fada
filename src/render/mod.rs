//! The renderer: from a scene and its snapshots to indexed frames. It draws what it is handed.

mod blended;
mod canvas;
mod cell_masks;
mod layer;
mod neighbor_counts;
mod number;
mod palette;
mod plot;
mod raster;
mod strips;

use std::sync::Arc;

use blended::Blender;
use cell_masks::Coloring;
use image::GrayImage;
use layer::{Layer, Placed, compose};
use neighbor_counts::NeighborCounts;
use number::Digits;
use palette::{BACKGROUND, Palette};
use plot::DrawnPlot;
use raster::{PixelMap, Raster};
use strips::{Part, Strip, strips_of};

use crate::error::Result;
use crate::frame::{Frame, Rgba};
use crate::scene::{BoardStyle, Content, Scene, Value};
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
    fn new(scene: &Scene, layers: Vec<u8>, palette: &mut Palette) -> Self {
        let (BoardStyle { layout, color_by, rule, area, .. }, colors) =
            (&scene.board, scene.colors);
        let coloring = Coloring { mode: *color_by, rule: *rule };
        let Some(squares) = layout.squares else {
            if layout.has_grid() {
                palette.index(colors.grid);
            }
            let colors = (&scene.board.layers[..], colors.grid);
            return Self::Blended(Blender::new(*layout, coloring, *area, colors, palette));
        };
        let strength = layout.grid.strength(layout.viewport.scale);
        let grid_color = palette.index(palette.blend(colors.dead, colors.grid, strength));
        Self::Sharp(Raster { squares, coloring, layers, grid_color })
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
    map: PixelMap,
    /// The boards of a strip that has more in it than one board.
    boards: Vec<Frame>,
}

impl Renderer {
    /// Turns all that does not change into pixels, and fixes the palette.
    pub fn new(scene: &Scene, typesetter: &mut Typesetter) -> Result<Self> {
        let mut palette = Palette::new(scene.colors.dead, scene.constraints.has_alpha);
        let layers: Vec<u8> =
            scene.board.layers.iter().map(|&color| palette.index(color)).collect();
        let (mut counts, mut parts) = (None, Vec::new());
        for item in &scene.items {
            let (width, height) = (item.area.width as usize, item.area.height as usize);
            let part = match item.content {
                Content::Fill(color) => Part::Fill(palette.index(color)),
                Content::Text(ref text, color) => {
                    Part::Text(typesetter.rasterize(text)?, palette.ramp(BACKGROUND, color))
                }
                Content::Board { snapshot } => Part::Board(snapshot),
                Content::NeighborCounts { snapshot, squares, ref digits } => {
                    let shared = match counts.take() {
                        Some(shared) => shared,
                        None => {
                            let masks = masks_of(digits, typesetter)?;
                            Arc::new(NeighborCounts::new(
                                squares,
                                &masks,
                                &layers,
                                &scene.colors,
                                &mut palette,
                            ))
                        }
                    };
                    Part::NeighborCounts(snapshot, Arc::clone(counts.insert(shared)))
                }
                Content::Number { value, ref digits, color } => {
                    let ramp = palette.ramp(BACKGROUND, color);
                    Part::Number(value, Digits::new(&masks_of(digits, typesetter)?, height, ramp))
                }
                Content::Plot(ref plot) => {
                    Part::Plot(DrawnPlot::new(plot, width, height, &mut palette))
                }
            };
            parts.push((item.area, part));
        }
        let cells = CellPainter::new(scene, layers, &mut palette);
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
            match (&strip.unchanging, &strip.changing[..]) {
                (None, &[(area, Part::Board(snapshot))]) => {
                    self.cells.draw(&snapshots[snapshot], area.x as usize, &mut scratch.map, frame);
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
        scratch.boards.resize_with(scratch.boards.len().max(strip.changing.len()), Frame::default);
        for ((area, part), board) in strip.changing.iter().zip(&mut scratch.boards) {
            if let Part::Board(snapshot) = *part {
                board.clear(area.width as usize);
                self.cells.draw(&snapshots[snapshot], 0, &mut scratch.map, board);
            }
        }
        let mut layers: Vec<Placed> = Vec::new();
        if let Some((area, pixels)) = &strip.unchanging {
            layers.push((*area, Box::new(layer::of_frame(pixels))));
        }
        // A sheet's bands tell of its last panel.
        let latest = &snapshots[snapshots.len() - 1];
        for ((area, part), board) in strip.changing.iter().zip(&scratch.boards) {
            let layer: Box<dyn Layer> = match part {
                Part::Fill(_) | Part::Text(..) => continue,
                Part::Board(_) => Box::new(layer::of_frame(board)),
                Part::NeighborCounts(snapshot, counts) => {
                    Box::new(counts.layer(&snapshots[*snapshot]))
                }
                Part::Number(Value::Clock, digits) => Box::new(digits.layer(latest.clock.into())),
                Part::Number(Value::Population, digits) => {
                    Box::new(digits.layer(latest.population))
                }
                Part::Plot(plot) => Box::new(plot.layer(latest.frame)),
            };
            layers.push((*area, layer));
        }
        compose(&mut layers, strip.rows.clone(), frame);
    }
}

fn masks_of(digits: &[Paragraph], typesetter: &mut Typesetter) -> Result<Vec<GrayImage>> {
    digits.iter().map(|digit| typesetter.rasterize(digit)).collect()
}
