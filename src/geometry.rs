//! Sizes and rectangles, in cells or in pixels. Y points down.

use std::{fmt, ops::Range, str::FromStr};

use crate::error::{Error, Result};

/// A width and a height, neither of them zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// Fails if either side is zero.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::usage(format!(
                "{width}x{height} is empty; each side must be 1 or more"
            )));
        }
        Ok(Self { width, height })
    }

    /// Columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Rows.
    pub fn height(self) -> u32 {
        self.height
    }
}

/// The two numbers of `WxH`.
fn sides_in<N: FromStr>(text: &str) -> Option<(N, N)> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    width.trim().parse().ok().zip(height.trim().parse().ok())
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `WxH`.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = sides_in(text).ok_or_else(|| {
            Error::usage(
                "expected WIDTHxHEIGHT, such as 80x45, in whole numbers under the limit of 2^32",
            )
        })?;
        Self::new(width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rectangle, by its top-left corner and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The left column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// Columns.
    pub width: i64,
    /// Rows.
    pub height: i64,
}

impl Rect {
    /// From its top-left corner and its size.
    pub const fn new(x: i64, y: i64, width: i64, height: i64) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn spanning(columns: Range<i64>, rows: Range<i64>) -> Self {
        Self::new(columns.start, rows.start, columns.end - columns.start, rows.end - rows.start)
    }

    pub(crate) fn right(self) -> i64 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> i64 {
        self.y + self.height
    }

    pub(crate) fn size(self) -> (i64, i64) {
        (self.width, self.height)
    }

    pub(crate) fn longer_side(self) -> i64 {
        self.width.max(self.height)
    }

    pub(crate) fn shifted(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub(crate) fn padded(self, margin: i64) -> Self {
        Self::spanning(
            self.x - margin..self.right() + margin,
            self.y - margin..self.bottom() + margin,
        )
    }

    /// A rectangle of another size around the same center.
    pub(crate) fn resized(self, width: i64, height: i64) -> Self {
        Self::new(
            self.x + self.width / 2 - width / 2,
            self.y + self.height / 2 - height / 2,
            width,
            height,
        )
    }

    /// Its four sides, so many units wide and none overlapping another.
    pub(crate) fn sides(self, width: i64) -> [Self; 4] {
        let between = Self { y: self.y + width, height: self.height - 2 * width, width, ..self };
        [
            Self { height: width, ..self },
            Self { y: self.bottom() - width, height: width, ..self },
            between,
            Self { x: self.right() - width, ..between },
        ]
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::spanning(
            self.x.min(other.x)..self.right().max(other.right()),
            self.y.min(other.y)..self.bottom().max(other.bottom()),
        )
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let columns = self.x.max(other.x)..self.right().min(other.right());
        let rows = self.y.max(other.y)..self.bottom().min(other.bottom());
        (!columns.is_empty() && !rows.is_empty()).then(|| Self::spanning(columns, rows))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }
}

impl FromStr for Rect {
    type Err = Error;

    /// Reads `X,Y,WxH`.
    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (x, rest) = text.split_once(',')?;
            let (y, size) = rest.split_once(',')?;
            let (width, height) = sides_in(size)?;
            Some(Self::new(x.trim().parse().ok()?, y.trim().parse().ok()?, width, height))
        };
        read().ok_or_else(|| {
            Error::usage("expected a box X,Y,WxH in whole cells, such as -10,0,80x45")
        })
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}x{}", self.x, self.y, self.width, self.height)
    }
}

/// Widens `hull` to hold `rect`.
pub(crate) fn include(hull: &mut Option<Rect>, rect: Option<Rect>) {
    *hull = hull.iter().copied().chain(rect).reduce(Rect::union);
}
