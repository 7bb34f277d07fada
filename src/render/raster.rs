//! Draws cells that are whole pixels. Each row of cells is rasterized once, however tall it is.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::cell_masks::Coloring;
use super::palette::BACKGROUND;
use super::shapes::{GRID_CODE, Shapes};
use crate::frame::{Frame, SLACK, StoredRow};
use crate::layout::Squares;
use crate::timeline::Snapshot;

/// Pixels that one byte shuffle makes.
pub const GROUP: usize = 16;

pub struct Raster {
    pub squares: Squares,
    /// It gives the palette entry of each cell, or the number of its layer if there are `shapes`.
    pub coloring: Coloring,
    pub grid_color: u8,
    pub shapes: Option<Shapes>,
}

/// For each pixel of a row, where its color comes from. It holds until the camera scrolls.
#[derive(Default)]
pub struct PixelMap {
    /// The scroll, the left margin and the width of the frame that it was made for.
    made_for: Option<[usize; 3]>,
    groups: Vec<Group>,
    grid_row: Vec<u8>,
    /// For shapes: the zone of each column, and the numbers of the layers in the row in hand.
    zones: Vec<u8>,
    numbers: Vec<u8>,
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
        map.zones = vec![0; frame_width.next_multiple_of(SLACK)];
        map.numbers = map.zones.clone();
        let (mut cell, mut within) = (0, scroll);
        for x in left..left + width {
            let group = &mut map.groups[x / GROUP];
            if x % GROUP == 0 {
                group.first_cell = cell;
            }
            if within < grid {
                group.fixed[x % GROUP] =
                    if self.shapes.is_some() { GRID_CODE } else { self.grid_color };
            } else {
                map.zones[x] = self.shapes.as_ref().map_or(0, |shapes| shapes.zones[within]);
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
            self.coloring.row(snapshot, y, &mut map.cells);
            match (&self.shapes, row_above) {
                (Some(shapes), _) => draw_shapes(shapes, &shapes.zones[rows], map, frame),
                (None, Some(stored)) if map.cells == map.cells_above => {
                    frame.repeat_row(stored, rows.len())
                }
                (None, _) => {
                    let pixels = frame.add_row(rows.len());
                    dispatch!(level, simd => spread(simd, &map.groups, &map.cells, pixels));
                    row_above = Some(frame.latest_row());
                }
            }
        }
    }
}

/// Appends the rows of pixels of one row of cells, given the zone of each.
fn draw_shapes(shapes: &Shapes, row_zones: &[u8], map: &mut PixelMap, frame: &mut Frame) {
    let level = Level::new();
    dispatch!(level, simd => spread(simd, &map.groups, &map.cells, &mut map.numbers));
    let mut outer_rows: Vec<(u8, StoredRow)> = Vec::new();
    for rows in row_zones.chunk_by(|one, other| one == other) {
        if let Some(&(_, stored)) = outer_rows.iter().find(|&&(zone, _)| zone == rows[0]) {
            frame.repeat_row(stored, rows.len());
            continue;
        }
        let pixels = frame.add_row(rows.len());
        dispatch!(level, simd => shapes.color(simd, &map.numbers, &map.zones, rows[0], pixels));
        outer_rows.push((rows[0], frame.latest_row()));
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, groups: &[Group], cells: &[u8], pixels: &mut [u8]) {
    for (group, pixels) in groups.iter().zip(pixels.chunks_exact_mut(GROUP)) {
        let cells = u8x16::from_slice(simd, &cells[group.first_cell..][..GROUP]);
        (cells.swizzle_dyn_precise(u8x16::from_slice(simd, &group.cells))
            | u8x16::from_slice(simd, &group.fixed))
        .store_slice(pixels);
    }
}
