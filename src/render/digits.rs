//! Neighbor counts, printed in the cells.

use std::ops::Range;

use super::canvas::Canvas;
use super::coloring::totals;
use super::layout::Layout;
use super::palette::{BACKGROUND, Palette};
use super::shots::Shot;
use super::text::Typesetter;
use super::theme::{Colors, black_or_white_on, mix};
use crate::error::Result;
use crate::frame::Frame;

/// Below this pitch a digit cannot be read.
pub const LEAST_PITCH: usize = 12;
const LARGEST_TEXT: f32 = 400.0;

pub struct Digits {
    layout: Layout,
    /// By a cell's palette entry, then by its count. All have one size.
    glyphs: Vec<Vec<Canvas>>,
    /// Where a glyph lies within a cell's pitch.
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Digits {
    /// `None` if the cells are too small.
    pub fn new(
        layout: Layout,
        cell_colors: &[u8],
        colors: &Colors,
        palette: &mut Palette,
        typesetter: &mut Typesetter,
    ) -> Result<Option<Self>> {
        let inner = layout.pitch - layout.grid;
        if inner + 1 < LEAST_PITCH {
            return Ok(None);
        }
        let masks = typesetter.digits((inner as f32 * 0.66).clamp(9.5, LARGEST_TEXT))?;
        let inked = masks
            .iter()
            .map(|mask| mask.inked_rows())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default();
        let (width, height) = (masks[0].width.min(inner), inked.len().min(inner));
        let mut glyphs = vec![Vec::new(); palette.colors.len()];
        for &cell in cell_colors.iter().chain(&[BACKGROUND]) {
            let glyph = |(count, mask)| {
                // Zeros fill most of the board and say the least.
                let ink = match cell {
                    BACKGROUND => mix(colors.dead, colors.ink, if count == 0 { 0.3 } else { 0.7 }),
                    _ => black_or_white_on(palette.colors[usize::from(cell)]),
                };
                let mut glyph = Canvas::new(width, height, cell);
                glyph.print(mask, 0, -(inked.start as isize), palette.ramp(cell, ink));
                glyph
            };
            glyphs[usize::from(cell)] = masks.iter().enumerate().map(glyph).collect();
        }
        let centered = |length: usize| {
            layout.grid + (inner - length) / 2..layout.grid + (inner - length) / 2 + length
        };
        Ok(Some(Self { layout, glyphs, columns: centered(width), rows: centered(height) }))
    }

    /// Appends `rows` of the pixels of cell row `y`. `plain` draws such a row without digits.
    #[allow(
        clippy::too_many_arguments,
        reason = "each is a different thing that only the raster knows"
    )]
    pub fn draw(
        &self,
        shot: &Shot,
        y: usize,
        cell_colors: &[u8],
        rows: Range<usize>,
        left: usize,
        frame: &mut Frame,
        plain: impl Fn(&mut [u8]),
    ) {
        let mut glyphs = Vec::with_capacity(shot.cells.width());
        for (word, alive) in shot.cells.row(y).iter().enumerate() {
            let totals = totals(shot, word, y);
            for bit in 0..(shot.cells.width() - word * 64).min(64) {
                let total: u64 = (0..4).map(|digit| (totals[digit] >> bit & 1) << digit).sum();
                glyphs.push(
                    &self.glyphs[usize::from(cell_colors[word * 64 + bit])]
                        [(total - (alive >> bit & 1)) as usize],
                );
            }
        }
        let inked =
            self.rows.start.clamp(rows.start, rows.end)..self.rows.end.clamp(rows.start, rows.end);
        plain(frame.add_row(inked.start - rows.start));
        for row in inked.clone() {
            let pixels = frame.add_row(1);
            plain(pixels);
            let board = &mut pixels[left..left + self.layout.width];
            for (cell, glyph) in glyphs.iter().enumerate() {
                let x = (cell * self.layout.pitch + self.columns.start) as isize
                    - shot.scroll.0 as isize;
                super::canvas::copy_clipped(glyph.row(row - self.rows.start), board, x);
            }
        }
        plain(frame.add_row(rows.end - inked.end));
    }
}
