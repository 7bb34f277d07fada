//! How large cells are drawn, and how large a picture may be.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

const MAX_SIDE: i64 = 16_384;
const MAX_ZOOM: u64 = 1 << 60;
/// A scale that has no simple fraction is rounded to terms of about this size.
const LARGEST_ROUNDED_TERM: f64 = 1e9;

/// How large cells are drawn. It parses from `14`, `1.5`, `2/3` or `1/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// The pitch of a cell in pixels, its grid line included.
    PixelsPerCell(u32),
    /// So many cells a side share a pixel, whose shade tells how many of them are alive.
    CellsPerPixel(u64),
    /// Any other scale. Cell edges that fall within a pixel are blended.
    Ratio {
        /// So many pixels a side
        pixels: u64,
        /// show so many cells.
        cells: u64,
    },
}

impl Scale {
    /// Pixels a cell.
    pub fn as_f64(self) -> f64 {
        let (pixels, cells) = self.pixels_and_cells();
        pixels as f64 / cells as f64
    }

    pub(crate) fn pixels_and_cells(self) -> (u64, u64) {
        match self {
            Self::PixelsPerCell(pitch) => (pitch.into(), 1),
            Self::CellsPerPixel(zoom) => (1, zoom),
            Self::Ratio { pixels, cells } => (pixels, cells),
        }
    }

    /// In its simplest form.
    pub(crate) fn ratio(pixels: u64, cells: u64) -> Self {
        let divisor = num_integer::gcd(pixels, cells).max(1);
        match (pixels / divisor, cells / divisor) {
            (pitch @ ..=0xffff_ffff, 1) => Self::PixelsPerCell(pitch as u32),
            (1, zoom) => Self::CellsPerPixel(zoom),
            (pixels, cells) => Self::Ratio { pixels, cells },
        }
    }

    /// The scale of about so many pixels a cell.
    pub(crate) fn near(pixels_per_cell: f64) -> Self {
        let term = |ratio: f64| (ratio * LARGEST_ROUNDED_TERM).round() as u64;
        match pixels_per_cell < 1.0 / LARGEST_ROUNDED_TERM.sqrt() {
            true => Self::CellsPerPixel(pixels_per_cell.recip().round() as u64),
            false => Self::ratio(term(pixels_per_cell), term(1.0)),
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        let (pixels, cells) = self.pixels_and_cells();
        if pixels == 0 || cells == 0 || cells / pixels > MAX_ZOOM {
            return Err(Error::usage(
                "--cell must be above 0, such as 14, 1.5 or 1/4, and at least 1/2^60",
            ));
        }
        Ok(())
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || match text.split_once('/') {
            Some((pixels, cells)) => Some(Self::ratio(pixels.parse().ok()?, cells.parse().ok()?)),
            None => {
                text.parse().ok().filter(|&pixels: &f64| pixels >= 0.0 && pixels.is_finite()).map(
                    |pixels| {
                        if pixels == 0.0 { Self::PixelsPerCell(0) } else { Self::near(pixels) }
                    },
                )
            }
        };
        read().ok_or_else(|| {
            Error::usage("expected pixels above 0, such as 14 or 1.5, or a fraction such as 1/4")
        })
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let round = |value: f64| (value * 1000.0).round() / 1000.0;
        match (self, self.as_f64()) {
            (Self::CellsPerPixel(zoom), _) => write!(f, "1/{zoom}"),
            (_, pixels @ 0.1..) => write!(f, "{}", round(pixels)),
            (_, pixels) => write!(f, "1/{}", round(pixels.recip())),
        }
    }
}

pub fn check_sides(width: i128, height: i128, way_out: &str) -> Result<()> {
    if width.max(height) <= MAX_SIDE.into() {
        return Ok(());
    }
    Err(Error::limit(format!(
        "a picture of {width}x{height} pixels is past the limit of 16,384 a side; {way_out}"
    )))
}
