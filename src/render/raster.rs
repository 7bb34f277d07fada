//! Turns a shot's cells into rows of pixels. Each row of cells is rasterized once, however tall it
//! is.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x16, u8x64};

use super::coloring::Coloring;
use super::digits::Digits;
use super::layout::Layout;
use super::palette::BACKGROUND;
use super::shots::Shot;
use crate::frame::{Frame, SLACK};

/// Pixels that one byte shuffle makes.
const GROUP: usize = 16;

pub struct Raster {
    pub layout: Layout,
    pub coloring: Coloring,
    pub digits: Option<Digits>,
    pub grid_color: u8,
    /// The board is centered in an area of this many pixels.
    pub area: (usize, usize),
}

/// For each pixel of a row, where its color comes from. It holds until the camera scrolls.
#[derive(Default)]
pub struct Stencil {
    scroll: Option<usize>,
    groups: Vec<Group>,
    grid_row: Vec<u8>,
    /// The palette entries of the row of cells in hand, and of the one before.
    cells: Vec<u8>,
    cells_above: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Group {
    first_cell: usize,
    /// Each pixel's cell, counted from `first_cell`; out of range where the pixel shows none.
    cells: [u8; GROUP],
    /// The color of the pixels that show no cell; zero elsewhere.
    fixed: [u8; GROUP],
}

impl Raster {
    fn left(&self) -> usize {
        (self.area.0 - self.layout.width) / 2
    }

    fn cut(&self, stencil: &mut Stencil, scroll: usize) {
        let (Layout { pitch, grid, width, .. }, left) = (self.layout, self.left());
        stencil.scroll = Some(scroll);
        stencil.grid_row = vec![BACKGROUND; self.area.0];
        stencil.grid_row[left..left + width].fill(self.grid_color);
        stencil.groups =
            vec![
                Group { first_cell: 0, cells: [u8::MAX; GROUP], fixed: [BACKGROUND; GROUP] };
                self.area.0.div_ceil(GROUP)
            ];
        let (mut cell, mut within) = (0, scroll);
        for x in left..left + width {
            let group = &mut stencil.groups[x / GROUP];
            if x % GROUP == 0 {
                group.first_cell = cell;
            }
            if within < grid {
                group.fixed[x % GROUP] = self.grid_color;
            } else {
                group.cells[x % GROUP] = (cell - group.first_cell) as u8;
            }
            (cell, within) = if within + 1 == pitch { (cell + 1, 0) } else { (cell, within + 1) };
        }
    }

    /// Appends the area's rows to `frame`.
    pub fn draw(&self, shot: &Shot, stencil: &mut Stencil, frame: &mut Frame) {
        let Layout { pitch, grid, height, .. } = self.layout;
        if stencil.scroll != Some(shot.scroll.0) {
            self.cut(stencil, shot.scroll.0);
        }
        for cells in [&mut stencil.cells, &mut stencil.cells_above] {
            cells.resize(shot.cells.width().next_multiple_of(SLACK) + SLACK, BACKGROUND);
        }
        let (top, level) = ((self.area.1 - height) / 2, Level::new());
        frame.add_row(top).fill(BACKGROUND);
        let (mut grid_row, mut row_above) = (None, None);
        let seen = shot.scroll.1..shot.scroll.1 + height;
        for y in 0..seen.end.div_ceil(pitch) {
            // Which of this cell's own rows of pixels are in sight.
            let rows = seen.start.saturating_sub(y * pitch)..(seen.end - y * pitch).min(pitch);
            let (line, rows) = (rows.start..rows.end.min(grid), rows.start.max(grid)..rows.end);
            match grid_row {
                _ if line.is_empty() => {}
                Some(stored) => frame.repeat_row(stored, line.len()),
                None => {
                    frame.add_row(line.len())[..self.area.0].copy_from_slice(&stencil.grid_row);
                    grid_row = Some(frame.latest_row());
                }
            }
            if rows.is_empty() {
                continue;
            }
            std::mem::swap(&mut stencil.cells, &mut stencil.cells_above);
            dispatch!(level, simd => self.color_cells(simd, shot, y, &mut stencil.cells));
            let plain = |pixels: &mut [u8]| dispatch!(level, simd => spread(simd, stencil, pixels));
            match (&self.digits, row_above) {
                (Some(digits), _) => {
                    digits.draw(shot, y, &stencil.cells, rows, self.left(), frame, plain)
                }
                (None, Some(stored)) if stencil.cells == stencil.cells_above => {
                    frame.repeat_row(stored, rows.len())
                }
                (None, _) => {
                    plain(frame.add_row(rows.len()));
                    row_above = Some(frame.latest_row());
                }
            }
        }
        frame.add_row(self.area.1 - height - top).fill(BACKGROUND);
    }

    #[inline(always)]
    fn color_cells<S: Simd>(&self, simd: S, shot: &Shot, y: usize, cells: &mut [u8]) {
        for (word, cells) in cells.chunks_exact_mut(SLACK).enumerate().take(shot.cells.row(y).len())
        {
            let mut colors = u8x64::splat(simd, BACKGROUND);
            for (&mask, &color) in
                self.coloring.masks(shot, word, y).iter().zip(&self.coloring.layers)
            {
                colors =
                    mask8x64::from_bitmask(simd, mask).select(u8x64::splat(simd, color), colors);
            }
            colors.store_slice(cells);
        }
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, stencil: &Stencil, pixels: &mut [u8]) {
    for (group, pixels) in stencil.groups.iter().zip(pixels.chunks_exact_mut(GROUP)) {
        let cells = u8x16::from_slice(simd, &stencil.cells[group.first_cell..][..GROUP]);
        (cells.swizzle_dyn_precise(u8x16::from_slice(simd, &group.cells))
            | u8x16::from_slice(simd, &group.fixed))
        .store_slice(pixels);
    }
}
