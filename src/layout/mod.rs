//! How a view's cells map to pixels.

mod scale;
mod viewport;

pub use scale::{MAX_ZOOM, Scale, check_sides};
pub use viewport::Viewport;

use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::life::Window;

/// The longer side of a picture whose size is not given.
pub const USUAL_SIDE: i64 = 700;
/// Views of more cells than this are zoomed out by default.
const MOST_CELLS_A_SIDE: i64 = 2048;
/// In smaller cells a grid line would take too much of each.
const LEAST_PITCH_FOR_GRID: i64 = 4;
/// Grid lines grow with the cells, so that they stay visible on a projector.
const PITCH_PER_GRID_PIXEL: i64 = 32;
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

    fn largest_scale(self, view: Rect) -> Scale {
        let (pitch, zoom) = match self {
            Self::Exactly(width, height) => (
                (width / view.width).min(height / view.height),
                div_ceil(view.width, width).max(div_ceil(view.height, height)),
            ),
            Self::About { side, most } => {
                (side / view.longer_side(), div_ceil(view.longer_side(), most))
            }
        };
        if zoom > 1 {
            Scale::CellsPerPixel(zoom as u64)
        } else {
            Scale::PixelsPerCell(pitch.max(1) as u32)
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

#[derive(Clone, Copy)]
pub struct Layout {
    /// The cells of the first frame.
    pub window: Window,
    pub scale: Scale,
    pub pitch: usize,
    pub grid: usize,
    /// The pixels of the board, the closing grid line included if it fits.
    pub width: usize,
    pub height: usize,
}

impl Layout {
    /// About how many values a snapshot of it holds: one for each cell or pixel, whichever is larger.
    pub fn samples(&self) -> u64 {
        ((self.width / self.pitch + 1) * (self.height / self.pitch + 1)) as u64
    }

    pub fn new(
        mut view: Rect,
        fit: Fit,
        room: Room,
        cell: Option<Scale>,
        grid: Option<u32>,
    ) -> Result<Self> {
        let scale = cell.unwrap_or_else(|| room.largest_scale(view));
        let (pitch, zoom) = scale.pitch_and_zoom();
        let grid = grid.map_or(
            if pitch < LEAST_PITCH_FOR_GRID { 0 } else { 1 + pitch / PITCH_PER_GRID_PIXEL },
            i64::from,
        );
        if grid >= pitch {
            return Err(Error::usage(format!(
                "--grid {grid} would cover cells of {scale} pixels; use a thinner --grid or a \
                 larger --cell"
            )));
        }
        if let (Room::Exactly(width, height), Fit::Bleed | Fit::WholeCells) = (room, fit) {
            check_sides(pitch.into(), pitch.into(), "use a smaller --cell")?;
            let cells = |pixels: i64| {
                let count = if fit == Fit::Bleed {
                    div_ceil(pixels, pitch)
                } else {
                    (pixels / pitch).max(1)
                };
                let cells = count.checked_mul(zoom).filter(|&cells| cells <= 1 << 62);
                cells.ok_or_else(|| {
                    Error::limit(
                        "the view is past the limit of 2^62 cells a side; use a larger --cell",
                    )
                })
            };
            view = view.resized(cells(width)?, cells(height)?);
        }
        let needed = |cells: i64| i128::from(div_ceil(cells, zoom)) * i128::from(pitch);
        let closed =
            (needed(view.width) + i128::from(grid), needed(view.height) + i128::from(grid));
        let (width, height) = match room {
            Room::About { .. } => {
                check_sides(closed.0, closed.1, "use a smaller --cell or --board")?;
                (closed.0 as i64, closed.1 as i64)
            }
            Room::Exactly(width, height) if fit == Fit::Bleed => (width, height),
            Room::Exactly(width, height) => {
                let side = |closed: i128, room: i64| {
                    [closed, closed - i128::from(grid)]
                        .into_iter()
                        .find(|&side| side <= room.into())
                };
                let (width, height) = side(closed.0, width).zip(side(closed.1, height)).ok_or_else(|| {
                    Error::usage(format!(
                        "{}x{} cells at --cell {scale} do not fit into {width}x{height} pixels; \
                         drop --cell or --size",
                        view.width, view.height
                    ))
                })?;
                (width as i64, height as i64)
            }
        };
        let [pitch, grid, width, height] =
            [pitch, grid, width, height].map(|pixels| pixels as usize);
        Ok(Self { window: Window { cells: view, zoom }, scale, pitch, grid, width, height })
    }
}

/// The board that fills so many pixels with cells of the given size, or else with the usual rows.
pub fn board_that_fills(width: i64, height: i64, cell: Option<Scale>) -> Result<Size> {
    let (pitch, zoom) = cell.map_or_else(|| (soup_pitch(width, height), 1), Scale::pitch_and_zoom);
    // A side that is past the limit of a board is refused by that limit's name later on.
    let cells = |pixels: i64| {
        u32::try_from((pixels / pitch).max(1).saturating_mul(zoom)).unwrap_or(u32::MAX)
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
