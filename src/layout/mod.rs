//! How a view's cells map to pixels.

mod grid_lines;
mod scale;
mod viewport;

pub use grid_lines::GridLines;
pub use scale::{Scale, check_sides};
pub use viewport::{ON_EDGE, Viewport};

use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};

/// The longer side of a picture whose size is not given.
pub const USUAL_SIDE: i64 = 700;
/// Views of more cells than this are zoomed out by default.
const MOST_CELLS_A_SIDE: i64 = 2048;
/// A clip for a slide is zoomed out to this side instead. Its details would be too fine for a
/// projector at the other, and its bytes too many.
const ZOOMED_OUT_SLIDE_SIDE: u64 = 1000;
/// Under this pitch, a whole one would leave too much of a set canvas empty.
const LEAST_WHOLE_PITCH: i64 = 4;
/// A wider view would overflow the arithmetic of coordinates.
const MAX_VIEW_SIDE: f64 = (1_u64 << 62) as f64;
/// A soup that fills a canvas has about this many rows, as the default soup has.
const USUAL_SOUP_ROWS: i64 = 50;
/// It may have this many more or fewer, if its cells then divide the canvas better.
const SOUP_ROWS_LEEWAY: i64 = 6;

/// The pixels that a board may take.
#[derive(Clone, Copy)]
pub enum Room {
    Exactly(i64, i64),
    /// As many as it needs. By default its longer side is about `side`, and never more than `most`.
    About {
        side: i64,
        most: i64,
    },
}

impl Room {
    pub fn of(area: Option<(i64, i64)>) -> Self {
        area.map_or(Self::About { side: USUAL_SIDE, most: MOST_CELLS_A_SIDE }, |(width, height)| {
            Self::Exactly(width, height)
        })
    }

    /// The largest scale that also leaves room for the grid's closing line.
    pub fn largest_closed_scale(self, view: Rect, grid: GridLines) -> Scale {
        let (scale, Self::Exactly(width, height)) = (self.largest_scale(view), self) else {
            return self.largest_scale(view);
        };
        let line = i64::from(grid.whole_width(scale.as_f64()));
        Self::Exactly((width - line).max(1), (height - line).max(1)).largest_scale(view)
    }

    pub fn largest_scale(self, view: Rect) -> Scale {
        let ratio = |pixels: i64, cells: i64| Scale::ratio(pixels as u64, cells as u64);
        match self {
            Self::Exactly(width, height) => {
                let (across, down) = (ratio(width, view.width), ratio(height, view.height));
                match (width / view.width).min(height / view.height) {
                    pitch @ LEAST_WHOLE_PITCH.. => ratio(pitch, 1),
                    _ if across.as_f64() < down.as_f64() => across,
                    _ => down,
                }
            }
            Self::About { side, most } => {
                ratio((side / view.longer_side()).max(1), div_ceil(view.longer_side(), most))
            }
        }
    }
}

/// What becomes of a view in a room of an exact size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// It stays as it is, in the middle.
    Keep,
    /// It is widened or cropped to the room's very edges.
    Bleed,
    /// It takes as many whole cells as there is room for, which looks tidier above a band.
    WholeCells,
}

/// Cells that are whole pixels, each with its grid line at its top and left.
#[derive(Clone, Copy)]
pub struct Squares {
    pub pitch: usize,
    pub grid: usize,
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// Of the first frame, unless the camera zooms. Its size includes the closing grid line if that fits.
    pub viewport: Viewport,
    pub scale: Scale,
    pub grid: GridLines,
    /// `None` if cells are blended.
    pub squares: Option<Squares>,
    pub zooms: bool,
}

impl Layout {
    /// For a camera that keeps its scale.
    pub fn new(
        view: Rect,
        fit: Fit,
        room: Room,
        cell: Option<Scale>,
        grid: GridLines,
    ) -> Result<Self> {
        let scale = cell.unwrap_or_else(|| room.largest_scale(view));
        let (pixels, cells) = scale.pixels_and_cells();
        let line = grid.whole_width(scale.as_f64());
        if line > 0 && f64::from(line) >= scale.as_f64() {
            return Err(Error::usage(format!(
                "--grid {line} would cover cells of {scale} pixels; use a thinner --grid or a \
                 larger --cell"
            )));
        }
        let squares =
            (cells == 1).then_some(Squares { pitch: pixels as usize, grid: line as usize });
        let viewport = match room {
            Room::Exactly(width, height) if fit != Fit::Keep => {
                filling(view, (width, height), fit, scale, line)?
            }
            _ => whole_view(view, room, scale, line)?,
        };
        Ok(Self { viewport, scale, grid, squares, zooms: false })
    }

    /// For a camera that zooms or pans. Unless the room is exact, the picture has the shape of
    /// `view`, at the scale `cell` if that is given.
    pub fn zooming(view: Rect, room: Room, cell: Option<Scale>, grid: GridLines) -> Self {
        let (scale, size) = match room {
            Room::Exactly(width, height) => {
                (room.largest_scale(view), (width as usize, height as usize))
            }
            Room::About { side, .. } => {
                let scale = cell.unwrap_or(Scale::ratio(side as u64, view.longer_side() as u64));
                let pixels = |cells: i64| ((cells as f64 * scale.as_f64()).round() as usize).max(1);
                (scale, (pixels(view.width), pixels(view.height)))
            }
        };
        let viewport = Viewport::centered(view, scale.as_f64(), size);
        Self { viewport, scale, grid, squares: None, zooms: true }
    }

    /// The pixels of the board.
    pub fn size(&self) -> (usize, usize) {
        self.viewport.size
    }

    /// At most how many pixel rows differ from the row above, grid lines aside.
    pub fn distinct_rows(&self) -> usize {
        self.size().1.div_ceil(self.squares.map_or(1, |squares| squares.pitch))
    }

    /// At most how many values a snapshot holds: one for each cell or pixel, whichever is larger.
    pub fn samples(&self) -> u64 {
        let ((width, height), pitch) =
            (self.size(), self.squares.map_or(1, |squares| squares.pitch));
        ((width / pitch + 1) * (height / pitch + 1)) as u64
    }

    /// Whether any frame may have grid lines.
    pub fn has_grid(&self) -> bool {
        self.grid.strength(if self.zooms { f64::MAX } else { self.viewport.scale }) > 0.0
    }
}

/// Exactly `view`, and the closing grid `line` if there is room for it.
fn whole_view(view: Rect, room: Room, scale: Scale, line: u32) -> Result<Viewport> {
    let (pixels, cells) = scale.pixels_and_cells();
    let needed = |count: i64| (count as u128 * u128::from(pixels)).div_ceil(cells.into()) as i128;
    let closed = (needed(view.width) + i128::from(line), needed(view.height) + i128::from(line));
    let (width, height) = match room {
        Room::About { .. } => {
            check_sides(closed.0, closed.1, "use a smaller --cell or --board")?;
            closed
        }
        Room::Exactly(width, height) => {
            let side = |closed: i128, room: i64| {
                [closed, closed - i128::from(line)].into_iter().find(|&side| side <= room.into())
            };
            side(closed.0, width).zip(side(closed.1, height)).ok_or_else(|| {
                Error::usage(format!(
                    "{}x{} cells at --cell {scale} do not fit into {width}x{height} pixels; drop \
                     --cell or --size",
                    view.width, view.height
                ))
            })?
        }
    };
    let size = (width as usize, height as usize);
    Ok(Viewport { cells: view, offset: (0.0, 0.0), scale: scale.as_f64(), size })
}

/// `view`, widened or cropped around its middle to fill so many pixels.
fn filling(
    view: Rect,
    (width, height): (i64, i64),
    fit: Fit,
    scale: Scale,
    line: u32,
) -> Result<Viewport> {
    let pitch = scale.as_f64().ceil() as i128;
    check_sides(pitch, pitch, "use a smaller --cell")?;
    if width.max(height) as f64 / scale.as_f64() > MAX_VIEW_SIDE {
        return Err(Error::limit(
            "the view is past the limit of 2^62 cells a side; use a larger --cell",
        ));
    }
    let (pixels, cells) = scale.pixels_and_cells();
    let count = |side: i64| {
        let (above, below) = (side as u128 * u128::from(cells), u128::from(pixels));
        if fit == Fit::Bleed { above.div_ceil(below) as i64 } else { (above / below).max(1) as i64 }
    };
    let closing = if fit == Fit::Bleed { 0 } else { i64::from(line) };
    let cells = view.resized(count((width - closing).max(1)), count((height - closing).max(1)));
    if fit == Fit::WholeCells {
        return whole_view(cells, Room::Exactly(width, height), scale, line);
    }
    let size = (width as usize, height as usize);
    Ok(Viewport { cells, offset: (0.0, 0.0), scale: scale.as_f64(), size })
}

/// The scale for a slide of `view`, if it has too many cells for a pixel each.
pub fn zoomed_out_for_slide(view: Rect) -> Option<Scale> {
    let side = view.longer_side();
    (side > MOST_CELLS_A_SIDE).then(|| Scale::ratio(ZOOMED_OUT_SLIDE_SIDE, side as u64))
}

/// The board that fills so many pixels with cells of the given size, or else with the usual rows.
pub fn board_that_fills(width: i64, height: i64, cell: Option<Scale>) -> Result<Size> {
    let usual = || (soup_pitch(width, height) as u64, 1);
    let (pixels, count) = cell.map_or_else(usual, Scale::pixels_and_cells);
    // A side that is past the limit of a board is refused by that limit's name later on.
    let cells = |side: i64| {
        u32::try_from(side as u128 * u128::from(count) / u128::from(pixels))
            .unwrap_or(u32::MAX)
            .max(1)
    };
    Size::new(cells(width), cells(height))
}

/// The pitch that leaves the fewest pixels over, among those that give about the usual rows.
fn soup_pitch(width: i64, height: i64) -> i64 {
    let smallest = div_ceil(height, USUAL_SOUP_ROWS + SOUP_ROWS_LEEWAY);
    let largest = (height / (USUAL_SOUP_ROWS - SOUP_ROWS_LEEWAY)).max(smallest);
    let pitch = (smallest..=largest).min_by_key(|pitch| width % pitch + height % pitch);
    pitch.unwrap_or(smallest).min(width)
}

fn div_ceil(dividend: i64, divisor: i64) -> i64 {
    num_integer::div_ceil(dividend, divisor)
}
