//! The state that each pixel shows, for pictures with less than a pixel a cell.
//!
//! Cells are taken in aligned squares that are no larger than a pixel. A pixel shows the square in its
//! middle, or if that is empty the lowest state around it.

use super::shading::Piece;
use crate::geometry::Rect;
use crate::life::{CellSet, PixelGrid, StateMap, lowest};

/// A state for each pixel of `pieces`.
pub fn pixel_states(world: &dyn CellSet, grid: PixelGrid, pieces: &[Piece]) -> StateMap {
    let level = (grid.cells_per_pixel as u64).ilog2();
    // A pixel's middle may lie past the last cell, and its square needs all its neighbors.
    let map = world.paint_states(grid.cells.padded(3 << level), level);
    let window = map.window();
    let middles = |pixels: usize, first_cell: i64, offset: f64| -> Vec<usize> {
        let middle = |pixel: usize| {
            first_cell + (offset + (pixel as f64 + 0.5) * grid.cells_per_pixel) as i64
        };
        (0..pixels).map(|pixel| (middle(pixel) >> level) as usize).collect()
    };
    let columns = middles(grid.size.0, grid.cells.x - window.x, grid.offset.0);
    let rows = middles(grid.size.1, grid.cells.y - window.y, grid.offset.1);

    let mut pixels = StateMap::new(Rect::new(0, 0, grid.size.0 as i64, grid.size.1 as i64), 0);
    let mut shown = Vec::new();
    for piece in pieces {
        let columns = &columns[piece.x..columns.len().min(piece.x + piece.shades.len())];
        let (first, count) = (columns[0], columns[columns.len() - 1] + 1 - columns[0]);
        let around = |row: usize, column: usize| {
            &map.row(rows[piece.y] + row - 1)[first + column - 1..][..count]
        };
        shown.clear();
        shown.resize(count, 0);
        for cell in 0..9 {
            shown
                .iter_mut()
                .zip(around(cell / 3, cell % 3))
                .for_each(|(shown, &state)| *shown = lowest(*shown, state));
        }
        shown
            .iter_mut()
            .zip(around(1, 1))
            .for_each(|(shown, &own)| *shown = if own == 0 { *shown } else { own });
        for (pixel, column) in pixels.row_mut(piece.y)[piece.x..].iter_mut().zip(columns) {
            *pixel = shown[column - first];
        }
    }
    pixels
}
