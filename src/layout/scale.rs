//! How large cells are drawn, and how large a picture may be.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

const MAX_SIDE: i64 = 16_384;
pub const MAX_ZOOM: u64 = 1 << 60;

/// How large cells are drawn. It parses from `14` or `1/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The pitch of a cell in pixels, its grid line included.
    PixelsPerCell(u32),
    /// So many cells a side share a pixel, which is lit if any of them is alive.
    CellsPerPixel(u64),
}

impl Scale {
    /// Pixels a cell and cells a pixel; at least one of the two is 1.
    pub(crate) fn pitch_and_zoom(self) -> (i64, i64) {
        match self {
            Self::PixelsPerCell(pitch) => (pitch.into(), 1),
            Self::CellsPerPixel(zoom) => (1, zoom as i64),
        }
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let scale = match text.strip_prefix("1/") {
            Some("1") => Some(Self::PixelsPerCell(1)),
            Some(zoom) => zoom.parse().ok().map(Self::CellsPerPixel),
            None => text.parse().ok().map(Self::PixelsPerCell),
        };
        scale.ok_or_else(|| {
            Error::usage("expected whole pixels, up to 16,384, or a fraction such as 1/4")
        })
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PixelsPerCell(pitch) => write!(f, "{pitch}"),
            Self::CellsPerPixel(zoom) => write!(f, "1/{zoom}"),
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
