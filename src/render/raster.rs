//! Draws cells that are whole pixels. Each row of cells is rasterized once, however tall it is.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::cell_masks::Coloring;
use super::palette::BACKGROUND;
use crate::frame::{Frame, SLACK};
use crate::layout::Squares;
use crate::timeline::Snapshot;

/// Pixels that one byte shuffle makes.
pub const GROUP: usize = 16;

pub struct Raster {
    pub squares: Squares,
    pub coloring: Coloring,
    /// The palette entry of each layer of cells.
    pub layers: Vec<u8>,
    pub grid_color: u8,
}

/// For each pixel of a row, where its color comes from. It holds until the camera scrolls.
#[derive(Default)]
pub struct PixelMap {
    /// The scroll, the left margin and the width of the frame that it was made for.
    made_for: Option<[usize; 3]>,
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
    fn map_pixels(
        &self,
        map: &mut PixelMap,
        width: usize,
        [scroll, left, frame_width]: [usize; 3],
    ) {
        let Squares { pitch, grid } = self.squares;
        map.grid_row = vec![BACKGROUND; frame_width];
        map.grid_row[left..left + width].fill(self.grid_color);
        map.groups =
            vec![
                Group { first_cell: 0, cells: [u8::MAX; GROUP], fixed: [BACKGROUND; GROUP] };
                frame_width.div_ceil(GROUP)
            ];
        let (mut cell, mut within) = (0, scroll);
        for x in left..left + width {
            let group = &mut map.groups[x / GROUP];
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

    /// Appends the board's rows to `frame`, with the background to the `left` and to the right.
    pub fn draw(&self, snapshot: &Snapshot, left: usize, map: &mut PixelMap, frame: &mut Frame) {
        let (Squares { pitch, grid }, (width, height)) = (self.squares, snapshot.viewport.size);
        let (scroll, frame_width) = (snapshot.viewport.scroll(), frame.width());
        let placement = [scroll.0, left, frame_width];
        if map.made_for.replace(placement) != Some(placement) {
            self.map_pixels(map, width, placement);
        }
        for cells in [&mut map.cells, &mut map.cells_above] {
            cells.resize(snapshot.cells.width().next_multiple_of(SLACK) + SLACK, BACKGROUND);
        }
        let level = Level::new();
        let (mut grid_row, mut row_above) = (None, None);
        let seen = scroll.1..scroll.1 + height;
        for y in 0..seen.end.div_ceil(pitch) {
            // Which of this cell's own rows of pixels are in sight.
            let rows = seen.start.saturating_sub(y * pitch)..(seen.end - y * pitch).min(pitch);
            let (line, rows) = (rows.start..rows.end.min(grid), rows.start.max(grid)..rows.end);
            match grid_row {
                _ if line.is_empty() => {}
                Some(stored) => frame.repeat_row(stored, line.len()),
                None => {
                    frame.add_row(line.len())[..frame_width].copy_from_slice(&map.grid_row);
                    grid_row = Some(frame.latest_row());
                }
            }
            if rows.is_empty() {
                continue;
            }
            std::mem::swap(&mut map.cells, &mut map.cells_above);
            dispatch!(level, simd => self.coloring.color_row(simd, snapshot, y, &self.layers, &mut map.cells));
            match row_above {
                Some(stored) if map.cells == map.cells_above => {
                    frame.repeat_row(stored, rows.len())
                }
                _ => {
                    let pixels = frame.add_row(rows.len());
                    dispatch!(level, simd => spread(simd, map, pixels));
                    row_above = Some(frame.latest_row());
                }
            }
        }
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, map: &PixelMap, pixels: &mut [u8]) {
    for (group, pixels) in map.groups.iter().zip(pixels.chunks_exact_mut(GROUP)) {
        let cells = u8x16::from_slice(simd, &map.cells[group.first_cell..][..GROUP]);
        (cells.swizzle_dyn_precise(u8x16::from_slice(simd, &group.cells))
            | u8x16::from_slice(simd, &group.fixed))
        .store_slice(pixels);
    }
}
