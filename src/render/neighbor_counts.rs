//! Neighbor counts, printed in the cells.

use std::ops::Range;

use image::GrayImage;

use super::canvas::{Canvas, copy_clipped, inked_rows};
use super::cell_masks::totals;
use super::layer::Layer;
use super::palette::{BACKGROUND, Palette};
use crate::layout::Squares;
use crate::scene::{Colors, black_or_white_on, mix};
use crate::timeline::Snapshot;

/// How far a count in a dead cell is from the background to the ink. Zeros fill most of the board
/// and say the least.
const ZERO_STRENGTH: f32 = 0.3;
const COUNT_STRENGTH: f32 = 0.7;

pub struct NeighborCounts {
    pitch: usize,
    /// By a cell's palette entry, then by its count. All have one size.
    glyphs: Vec<Vec<Canvas>>,
    /// Where a glyph lies within a cell's pitch.
    left: usize,
    rows: Range<usize>,
}

impl NeighborCounts {
    /// `masks` are the ten digits, and `cell_colors` the palette entries of cells that are not dead.
    pub fn new(
        squares: Squares,
        masks: &[GrayImage],
        cell_colors: &[u8],
        colors: &Colors,
        palette: &mut Palette,
    ) -> Self {
        let inside = squares.pitch - squares.grid;
        let inked = masks
            .iter()
            .map(inked_rows)
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default();
        let (width, height) = ((masks[0].width() as usize).min(inside), inked.len().min(inside));
        let mut glyphs = vec![Vec::new(); palette.colors.len()];
        for &cell in cell_colors.iter().chain(&[BACKGROUND]) {
            for (count, mask) in masks.iter().enumerate() {
                let ink = match cell {
                    BACKGROUND => mix(
                        colors.dead,
                        colors.ink,
                        if count == 0 { ZERO_STRENGTH } else { COUNT_STRENGTH },
                    ),
                    _ => black_or_white_on(palette.colors[usize::from(cell)]),
                };
                let mut glyph = Canvas::new(width, height, cell);
                glyph.print(mask, 0, -(inked.start as isize), palette.ramp(cell, ink));
                glyphs[usize::from(cell)].push(glyph);
            }
        }
        let (left, top) =
            (squares.grid + (inside - width) / 2, squares.grid + (inside - height) / 2);
        Self { pitch: squares.pitch, glyphs, left, rows: top..top + height }
    }

    /// It has to lie on the board of the same snapshot, whose colors it reads.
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
    fn choose_glyphs(&mut self, y: usize, board_pixels: &[u8]) {
        let (style, snapshot, scroll) =
            (self.style, self.snapshot, self.snapshot.viewport.scroll().0);
        self.glyphs.clear();
        for (word, alive) in snapshot.cells.row(y).iter().enumerate() {
            let totals = totals(snapshot, word, y);
            for bit in 0..(snapshot.cells.width() - word * 64).min(64) {
                let total: u64 = (0..4).map(|digit| (totals[digit] >> bit & 1) << digit).sum();
                let x = ((word * 64 + bit) * style.pitch + style.left) as isize - scroll as isize;
                let Some(&color) = board_pixels.get(x.max(0) as usize) else { break };
                let glyph = style
                    .glyphs
                    .get(usize::from(color))
                    .and_then(|glyphs| glyphs.get((total - (alive >> bit & 1)) as usize));
                self.glyphs.extend(glyph.map(|glyph| (x, glyph)));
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
            self.choose_glyphs(cell_row, pixels);
        }
        for (x, glyph) in &self.glyphs {
            copy_clipped(glyph.row(within - rows.start), pixels, *x);
        }
        1
    }
}
