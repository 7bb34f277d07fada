//! Neighbor counts, printed in the cells.

use std::ops::Range;

use image::GrayImage;

use super::canvas::{Canvas, copy_clipped, inked_rows};
use super::cell_masks::{Coloring, counts_to_print};
use super::layer::Layer;
use super::palette::{BACKGROUND, Palette};
use crate::frame::SLACK;
use crate::layout::Squares;
use crate::scene::Scene;
use crate::timeline::Snapshot;

pub struct NeighborCounts {
    pitch: usize,
    coloring: Coloring,
    /// By the number of a cell's layer, then by its count. All have one size.
    glyphs: Vec<Vec<Canvas>>,
    /// Where a glyph lies within a cell's pitch.
    left: usize,
    rows: Range<usize>,
}

impl NeighborCounts {
    /// `masks` are the ten digits.
    pub fn new(
        squares: Squares,
        masks: &[GrayImage],
        scene: &Scene,
        palette: &mut Palette,
    ) -> Self {
        let inside = squares.pitch - squares.grid;
        let inked = masks
            .iter()
            .map(inked_rows)
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default();
        let (width, height) = ((masks[0].width() as usize).min(inside), inked.len().min(inside));
        let mut glyphs = Vec::new();
        for layer in [None].into_iter().chain(scene.board.layers.iter().map(Some)) {
            let cell = layer
                .filter(|layer| layer.is_full())
                .map_or(BACKGROUND, |layer| palette.index(layer.color));
            let ramp = palette.ramp(cell, scene.count_color(layer));
            let glyph = |mask: &GrayImage| {
                let mut glyph = Canvas::new(width, height, cell);
                glyph.print(mask, 0, -(inked.start as isize), ramp);
                glyph
            };
            glyphs.push(masks.iter().map(glyph).collect());
        }
        let (left, top) =
            (squares.grid + (inside - width) / 2, squares.grid + (inside - height) / 2);
        Self {
            pitch: squares.pitch,
            coloring: Coloring::numbering(&scene.board),
            glyphs,
            left,
            rows: top..top + height,
        }
    }

    pub fn layer<'a>(&'a self, snapshot: &'a Snapshot) -> impl Layer {
        Counts { style: self, snapshot, cell_row: None, glyphs: Vec::new() }
    }
}

struct Counts<'a> {
    style: &'a NeighborCounts,
    snapshot: &'a Snapshot,
    /// The row of cells in hand, and its glyphs with their left edges.
    cell_row: Option<usize>,
    glyphs: Vec<(isize, &'a Canvas)>,
}

impl Counts<'_> {
    fn choose_glyphs(&mut self, y: usize) {
        let (style, snapshot, scroll) =
            (self.style, self.snapshot, self.snapshot.viewport.scroll().0);
        self.glyphs.clear();
        if y < snapshot.cells.height() {
            let mut layers = vec![0; snapshot.cells.width().next_multiple_of(SLACK)];
            style.coloring.row(snapshot, y, &mut layers);
            for (x, count) in counts_to_print(snapshot, y) {
                let left = (x * style.pitch + style.left) as isize - scroll as isize;
                self.glyphs.push((left, &style.glyphs[usize::from(layers[x])][count]));
            }
        }
    }
}

impl Layer for Counts<'_> {
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize {
        let NeighborCounts { pitch, rows, .. } = self.style;
        let y = y + self.snapshot.viewport.scroll().1;
        let (cell_row, within) = (y / pitch, y % pitch);
        if !rows.contains(&within) {
            return if within < rows.start { rows.start - within } else { pitch - within };
        }
        if self.cell_row.replace(cell_row) != Some(cell_row) {
            self.choose_glyphs(cell_row);
        }
        for (x, glyph) in &self.glyphs {
            copy_clipped(glyph.row(within - rows.start), pixels, *x);
        }
        if self.glyphs.is_empty() { pitch - within } else { 1 }
    }
}
