//! Draws cells at any scale, with their edges and grid lines blended into the pixels.
//!
//! A pixel is at most a cell wide, so it overlaps at most two columns and two rows. Each row of cells
//! is blended across once, and two such rows are blended down only where a pixel lies on their edge.
//! Under a pixel a cell, the snapshot brings the shades along.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x64};

use super::cell_masks::Coloring;
use super::palette::{BACKGROUND, Palette};
use super::raster::GROUP;
use crate::frame::{Frame, Rgba, SLACK, look_up};
use crate::layout::{GridLines, Layout, ON_EDGE};
use crate::scene::{CellLayer, MAX_LAYERS};
use crate::timeline::{FULL_SHADE, Piece, Snapshot};

const SHADES: usize = FULL_SHADE as usize + 1;
/// How much of a pixel a grid line can cover, from none to all.
const LINE_LEVELS: usize = 8;

pub struct Blender {
    coloring: Coloring,
    grid: GridLines,
    /// For each layer: the palette entries by the level of the grid line, and then by the shade.
    tables: Vec<Vec<u8>>,
}

/// What lies under one column or row of pixels.
#[derive(Clone, Copy, PartialEq)]
struct Overlap {
    cell: usize,
    /// How much of the pixel that cell covers, in sixteenths. The next cell has the rest.
    share: u8,
    /// Where the level of its grid line starts in a table; `None` off the board.
    line: Option<u8>,
}

/// A row of pixels, before it has grid lines and colors.
#[derive(Default)]
struct Row {
    shades: Vec<u8>,
    /// The number of the layer that covers the most of each pixel.
    layers: Vec<u8>,
}

/// The [`Overlap`]s of all columns, laid out for vectors.
#[derive(Default)]
struct Columns {
    /// For each group of pixels.
    first_cells: Vec<usize>,
    /// Counted from the group's first cell.
    cells: Vec<u8>,
    /// The shade that this cell gives the pixel.
    shades: Vec<u8>,
    lines: Vec<u8>,
    /// All ones on the board.
    on_board: Vec<u8>,
}

impl Blender {
    /// Takes what room is left in the palette, so it has to be made last.
    pub fn new(
        layout: Layout,
        coloring: Coloring,
        layers: &[CellLayer],
        grid_color: Rgba,
        palette: &mut Palette,
    ) -> Self {
        let (background, mut colors) = (palette.colors[usize::from(BACKGROUND)], Vec::new());
        let levels = if layout.has_grid() { LINE_LEVELS } else { 1 };
        for level in 0..levels {
            for layer in layers {
                for shade in 0..SHADES {
                    let cell = palette.blend(
                        background,
                        layer.color,
                        shade as f64 / f64::from(FULL_SHADE),
                    );
                    colors.push(palette.blend(
                        cell,
                        grid_color,
                        level as f64 / (LINE_LEVELS - 1) as f64,
                    ));
                }
            }
        }
        let mut tables = vec![Vec::new(); layers.len()];
        for (index, shades) in palette.approximate(&colors).chunks(SHADES).enumerate() {
            tables[index % layers.len()].extend(shades);
        }
        tables.iter_mut().for_each(|table| table.resize(table.len().next_multiple_of(SLACK), 0));
        Self { coloring, grid: layout.grid, tables }
    }

    /// Appends the board's rows to `frame`, with the background to the `left` and to the right.
    pub fn draw(&self, snapshot: &Snapshot, left: usize, frame: &mut Frame) {
        let width = snapshot.viewport.size.0;
        let mut pixels = vec![BACKGROUND; frame.width() + SLACK];
        let append = |row: &Row, codes: &[u8], repeat: usize| {
            dispatch!(Level::new(), simd => self.color(simd, codes, &row.layers, &mut pixels[left..]));
            pixels[left + width..].fill(BACKGROUND);
            frame.push_row(&pixels, repeat);
        };
        match &snapshot.shades {
            Some(pieces) => self.draw_shades(snapshot, pieces, append),
            None => self.draw_cells(snapshot, append),
        }
    }

    fn draw_shades(
        &self,
        snapshot: &Snapshot,
        pieces: &[Piece],
        mut append: impl FnMut(&Row, &[u8], usize),
    ) {
        let (width, height) = snapshot.viewport.size;
        let (blank, mut row, mut next_y) = (Row::new(width), Row::new(width), 0);
        for pieces in pieces.chunk_by(|one, other| one.y == other.y) {
            let y = pieces[0].y;
            if y > next_y {
                append(&blank, &blank.shades, y - next_y);
            }
            row.shades.fill(0);
            pieces
                .iter()
                .for_each(|piece| row.shades[piece.x..][..SLACK].copy_from_slice(&piece.shades));
            if self.tables.len() > 1 {
                self.coloring.row(snapshot, y, &mut row.layers);
            }
            append(&row, &row.shades, 1);
            next_y = y + 1;
        }
        append(&blank, &blank.shades, height - next_y);
    }

    fn draw_cells(&self, snapshot: &Snapshot, mut append: impl FnMut(&Row, &[u8], usize)) {
        let (viewport, level) = (snapshot.viewport, Level::new());
        let (cells, (width, height)) = (viewport.cells, viewport.size);
        // Grid lines end at the edges of a finite board.
        let board = snapshot.board.map(|board| board.shifted(-cells.x, -cells.y));
        let (across, down) =
            board.map(|board| (board.x..board.right(), board.y..board.bottom())).unzip();
        let columns =
            Columns::new(&self.overlaps(width, viewport.offset.0, viewport.scale, across));
        let rows = self.overlaps(height, viewport.offset.1, viewport.scale, down);

        let mut numbers = vec![0; (cells.width as usize).next_multiple_of(SLACK) + 2 * SLACK];
        let mut blend_across = |y: usize, row: &mut Row| {
            match y < cells.height as usize {
                true => self.coloring.row(snapshot, y, &mut numbers),
                false => numbers.fill(0),
            }
            dispatch!(level, simd => columns.blend(simd, &numbers, row));
        };
        let [mut upper, mut lower, mut between] = [(); 3].map(|()| Row::new(width));
        let (mut codes, mut upper_cell) = (vec![0; upper.shades.len()], 0);
        blend_across(0, &mut upper);
        blend_across(1, &mut lower);
        for alike in rows.chunk_by(|one, other| one == other) {
            let Overlap { cell, share, line } = alike[0];
            while upper_cell < cell {
                upper_cell += 1;
                std::mem::swap(&mut upper, &mut lower);
                blend_across(upper_cell + 1, &mut lower);
            }
            let row = if usize::from(share) == SHADES {
                &upper
            } else {
                dispatch!(level, _simd => between.blend_down(&upper, &lower, share));
                &between
            };
            dispatch!(level, _simd => columns.add_lines(&row.shades, line, &mut codes));
            append(row, &codes, alike.len());
        }
    }

    /// For so many `pixels` on one axis. `board` is counted from the first cell in sight.
    fn overlaps(
        &self,
        pixels: usize,
        offset: f64,
        scale: f64,
        board: Option<Range<i64>>,
    ) -> Vec<Overlap> {
        let (line_width, strength) = (self.grid.smooth_width(scale), self.grid.strength(scale));
        let overlap = |pixel: usize| {
            let start = offset * scale + pixel as f64;
            let cell = (start / scale + ON_EDGE) as usize;
            let within = (start - cell as f64 * scale).clamp(0.0, scale);
            let share = (scale - within).min(1.0);
            let has_line = |cell: usize| {
                board
                    .as_ref()
                    .is_none_or(|board| (board.start..=board.end).contains(&(cell as i64)))
            };
            let own_line =
                if has_line(cell) { (line_width - within).clamp(0.0, share) } else { 0.0 };
            let next_line = if has_line(cell + 1) { 1.0 - share } else { 0.0 };
            let level = (own_line + next_line) * strength * (LINE_LEVELS - 1) as f64;
            let is_on_board = own_line + next_line >= 0.5 || has_line(cell) && has_line(cell + 1);
            let line = (is_on_board || level >= 0.5).then_some((level + 0.5) as u8 * SHADES as u8);
            Overlap { cell, share: (share * SHADES as f64 + 0.5) as u8, line }
        };
        (0..pixels).map(overlap).collect()
    }

    #[inline(always)]
    fn color<S: Simd>(&self, simd: S, codes: &[u8], layers: &[u8], pixels: &mut [u8]) {
        for x in (0..codes.len()).step_by(SLACK) {
            let codes = u8x64::from_slice(simd, &codes[x..][..SLACK]);
            let layers = u8x64::from_slice(simd, &layers[x..][..SLACK]);
            let mut colors = look_up(simd, &self.tables[0], codes);
            for (index, table) in self.tables[1..].iter().enumerate() {
                let in_layer = layers.simd_eq(index as u8 + 2);
                if self.tables.len() <= MAX_LAYERS || in_layer.any_true() {
                    colors = in_layer.select(look_up(simd, table, codes), colors);
                }
            }
            colors.store_slice(&mut pixels[x..][..SLACK]);
        }
    }
}

impl Row {
    fn new(width: usize) -> Self {
        let blank = vec![0; width.next_multiple_of(SLACK)];
        Self { shades: blank.clone(), layers: blank }
    }

    /// `share` is the upper row's, in sixteenths.
    #[inline(always)]
    fn blend_down(&mut self, upper: &Self, lower: &Self, share: u8) {
        let length = self.shades.len();
        let (shades, layers) = (&mut self.shades[..length], &mut self.layers[..length]);
        let (upper_shades, upper_layers) = (&upper.shades[..length], &upper.layers[..length]);
        let (lower_shades, lower_layers) = (&lower.shades[..length], &lower.layers[..length]);
        let whole = SHADES as u8;
        for x in 0..length {
            let (above, below) =
                (upper_shades[x].wrapping_mul(share), lower_shades[x].wrapping_mul(whole - share));
            shades[x] = above.wrapping_add(below).wrapping_add(whole / 2) / whole;
            let (upper_layer, lower_layer) = (upper_layers[x], lower_layers[x]);
            layers[x] = if above >= below { upper_layer } else { lower_layer };
        }
    }
}

impl Columns {
    fn new(overlaps: &[Overlap]) -> Self {
        let mut columns = Self::default();
        for group in overlaps.chunks(GROUP) {
            columns.first_cells.push(group[0].cell);
            for overlap in group {
                columns.cells.push((overlap.cell - group[0].cell) as u8);
                columns.shades.push(overlap.share - u8::from(overlap.share > FULL_SHADE / 2));
                columns.lines.push(overlap.line.unwrap_or(0));
                columns.on_board.push(if overlap.line.is_some() { u8::MAX } else { 0 });
            }
        }
        let Self { cells, shades, lines, on_board, .. } = &mut columns;
        for values in [cells, shades, lines, on_board] {
            values.resize(overlaps.len().next_multiple_of(SLACK), 0);
        }
        columns
    }

    /// Blends a row of cells, given as the numbers of their layers, into `row`.
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, numbers: &[u8], row: &mut Row) {
        let (none, full) = (u8x16::splat(simd, 0), u8x16::splat(simd, FULL_SHADE));
        for (group, &first) in self.first_cells.iter().enumerate() {
            let at = group * GROUP..(group + 1) * GROUP;
            let cells = u8x16::from_slice(simd, &self.cells[at.clone()]);
            let shade = u8x16::from_slice(simd, &self.shades[at.clone()]);
            let own = u8x16::from_slice(simd, &numbers[first..][..GROUP]).swizzle_dyn(cells);
            let next = u8x16::from_slice(simd, &numbers[first + 1..][..GROUP]).swizzle_dyn(cells);
            let own_shade = own.simd_eq(none).select(none, shade);
            let next_shade = next.simd_eq(none).select(none, full - shade);
            (own_shade + next_shade).store_slice(&mut row.shades[at.clone()]);
            own_shade.simd_ge(next_shade).select(own, next).store_slice(&mut row.layers[at]);
        }
    }

    /// Gives each pixel its place in a table, in a row whose own grid line is `line`.
    #[inline(always)]
    fn add_lines(&self, shades: &[u8], line: Option<u8>, codes: &mut [u8]) {
        let Some(line) = line else { return codes.copy_from_slice(shades) };
        let length = codes.len();
        let (shades, lines, on_board) =
            (&shades[..length], &self.lines[..length], &self.on_board[..length]);
        for x in 0..length {
            codes[x] = shades[x] | lines[x].max(line) & on_board[x];
        }
    }
}
