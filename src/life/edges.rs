//! What lies outside a finite board.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::geometry::Rect;

/// The shape of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Edges {
    /// The unbounded plane; the board is only a window on it
    Infinite,
    /// Everything outside the board is dead
    Dead,
    /// Left joins right, and top joins bottom
    Torus,
    /// Left joins right with a half turn; top and bottom are dead
    Mobius,
    /// Left joins right; top and bottom are dead
    Cylinder,
    /// Left joins right with a half turn, and top joins bottom
    Klein,
}

impl Edges {
    /// `None` for the infinite plane.
    pub(crate) fn topology(self) -> Option<Topology> {
        let (sides, ends) = match self {
            Self::Infinite => return None,
            Self::Dead => (Join::Dead, Join::Dead),
            Self::Torus => (Join::Wrap(0), Join::Wrap(0)),
            Self::Mobius => (Join::Twist(0), Join::Dead),
            Self::Cylinder => (Join::Wrap(0), Join::Dead),
            Self::Klein => (Join::Twist(0), Join::Wrap(0)),
        };
        Some(Topology::Joined { sides, ends })
    }
}

/// How two opposite edges meet. The number is a shift along the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Dead,
    Wrap(i64),
    Twist(i64),
    /// They lie infinitely far apart.
    Never,
}

impl Join {
    /// Where position `along` an edge of `length` cells lands after -1, 0 or 1 crossings.
    fn carry(self, along: i64, length: i64, crossings: i64) -> Option<i64> {
        match self {
            _ if crossings == 0 => Some(along),
            Self::Dead | Self::Never => None,
            Self::Wrap(shift) => Some(along + shift * crossings),
            Self::Twist(shift) => Some(length - 1 - along - shift),
        }
    }
}

/// How the edges of a finite board are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// `sides` joins left to right, and `ends` top to bottom.
    Joined { sides: Join, ends: Join },
    /// Top joins left, and bottom joins right.
    Sphere,
}

impl Topology {
    pub fn name(self) -> &'static str {
        use Join::{Dead, Never, Twist, Wrap};
        let Self::Joined { sides, ends } = self else { return "sphere" };
        match (sides, ends) {
            (Never, Dead) | (Dead, Never) => "strip",
            (Never, _) | (_, Never) => "tube",
            (Dead, Dead) => "dead",
            (Wrap(_), Wrap(_)) => "torus",
            (Twist(_), Twist(_)) => "cross-surface",
            (Wrap(_), Dead) | (Dead, Wrap(_)) => "cylinder",
            (Twist(_), Dead) | (Dead, Twist(_)) => "mobius",
            (Twist(_), Wrap(_)) | (Wrap(_), Twist(_)) => "klein",
        }
    }

    /// Whether it has no end to the left and right, or none above and below.
    pub fn is_endless(self) -> bool {
        matches!(
            self,
            Self::Joined { sides: Join::Never, .. } | Self::Joined { ends: Join::Never, .. }
        )
    }

    /// `board`, but reaching as far as `other` on an axis that has no end.
    pub fn stretched(self, board: Rect, other: Rect) -> Rect {
        match self {
            Self::Joined { sides: Join::Never, .. } => {
                Rect { x: other.x, width: other.width, ..board }
            }
            Self::Joined { ends: Join::Never, .. } => {
                Rect { y: other.y, height: other.height, ..board }
            }
            _ => board,
        }
    }

    /// The suffix that gives Golly a board of this size, if Golly has such edges.
    pub fn suffix(self, width: i64, height: i64) -> Option<String> {
        use Join::{Dead, Never, Twist, Wrap};
        let shifted = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        let Self::Joined { sides, ends } = self else { return Some(format!("S{width}")) };
        Some(match (sides, ends) {
            (Never, Dead) => format!("P0,{height}"),
            (Dead, Never) => format!("P{width},0"),
            (Never, _) => format!("T0,{height}"),
            (_, Never) => format!("T{width},0"),
            (Dead, Dead) => format!("P{width},{height}"),
            (Wrap(down), Wrap(across)) => {
                format!("T{width}{},{height}{}", shifted(across), shifted(down))
            }
            (Twist(shift), Wrap(_)) => format!("K{width},{height}*{}", shifted(shift)),
            (Wrap(_), Twist(shift)) => format!("K{width}*{},{height}", shifted(shift)),
            (Twist(_), Twist(_)) => format!("C{width},{height}"),
            (Dead, _) | (_, Dead) => return None,
        })
    }

    /// Each place up to `depth` outside a board of this size that shows one of its cells, and that cell.
    pub fn joins(
        self,
        width: i64,
        height: i64,
        depth: i64,
    ) -> impl Iterator<Item = ((i64, i64), (i64, i64))> {
        let outside = move |length: i64| (-depth..0).chain(length..length + depth);
        let ends = outside(height).flat_map(move |v| (-depth..width + depth).map(move |u| (u, v)));
        let beside = move |left: i64| {
            (0..height).flat_map(move |v| (left..left + depth).map(move |u| (u, v)))
        };
        let sides = beside(-depth).chain(beside(width));
        ends.chain(sides)
            .filter_map(move |(u, v)| Some(((u, v), self.cell_seen_at(u, v, width, height)?)))
    }

    /// The board cell seen at (u, v), which is outside a `width` by `height` board.
    pub fn cell_seen_at(self, u: i64, v: i64, width: i64, height: i64) -> Option<(i64, i64)> {
        let (across, down) = (u.div_euclid(width), v.div_euclid(height));
        let nearest = (u.clamp(0, width - 1), v.clamp(0, height - 1));
        let corner = across != 0 && down != 0;
        match self {
            Self::Sphere | Self::Joined { sides: Join::Twist(_), ends: Join::Twist(_) }
                if corner =>
            {
                Some(nearest)
            }
            Self::Sphere => Some((nearest.1, nearest.0)),
            Self::Joined { sides, ends } => Some((
                ends.carry(u, width, down)?.rem_euclid(width),
                sides.carry(v, height, across)?.rem_euclid(height),
            )),
        }
    }
}

/// A bounded grid as a rule's suffix gives it, such as the `T30+7,20` of `B3/S23:T30+7,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridSuffix {
    /// Its width and height, with 0 for an axis that has no end.
    pub(crate) bounded: Option<((i64, i64), Topology)>,
}

/// One dimension of a suffix: `30`, `30+7`, `30*` or `30*+1`.
#[derive(Clone, Copy)]
struct Dimension {
    length: u32,
    starred: bool,
    shift: i64,
}

impl Dimension {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = if shift.is_empty() { 0 } else { shift.parse::<i32>().ok()?.into() };
        let starred = length.ends_with('*');
        Some(Self { length: length.trim_end_matches('*').parse().ok()?, starred, shift })
    }

    /// On a twisted edge Golly reduces every shift to 0 or 1.
    fn twist(self) -> Join {
        Join::Twist(i64::from(
            self.length.is_multiple_of(2) && self.shift % i64::from(self.length) != 0,
        ))
    }
}

impl FromStr for GridSuffix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        let refuse =
            |why: &str| Error::input(format!("bounded grid ':{}' {why}", text.escape_debug()));
        let malformed =
            || refuse("is malformed; it looks like :P30,20, :T30+2,20, :K30*,20, :C30,20 or :S30");
        let (kind, dimensions) = text.split_at_checked(1).ok_or_else(malformed)?;
        let (width, height) = match dimensions.split_once(',') {
            Some((width, height)) => Dimension::parse(width).zip(Dimension::parse(height)),
            None => Dimension::parse(dimensions)
                .map(|side| (side, Dimension { starred: false, shift: 0, ..side })),
        }
        .ok_or_else(malformed)?;
        if width.length == 0 && height.length == 0 && "PTKCS".contains(kind) {
            return Ok(Self { bounded: None });
        }
        let size = (i64::from(width.length), i64::from(height.length));
        let joined = |sides, ends| Topology::Joined { sides, ends };
        let unless_endless =
            |axis: Dimension, join| if axis.length == 0 { Join::Never } else { join };
        let topology = match (kind, [width.starred, height.starred], [width.shift, height.shift]) {
            ("P", [false, false], [0, 0]) => {
                joined(unless_endless(width, Join::Dead), unless_endless(height, Join::Dead))
            }
            ("T", [false, false], [0, 0]) => {
                joined(unless_endless(width, Join::Wrap(0)), unless_endless(height, Join::Wrap(0)))
            }
            _ if size.0 == 0 || size.1 == 0 => {
                return Err(refuse(
                    "has an infinite axis, which only :P and :T without a shift can have; give both a size",
                ));
            }
            ("T", [false, false], [0, _] | [_, 0]) => {
                joined(Join::Wrap(height.shift), Join::Wrap(width.shift))
            }
            ("K", [true, false], [_, 0]) => joined(Join::Wrap(0), width.twist()),
            ("K", [false, _], [0, _]) => joined(height.twist(), Join::Wrap(0)),
            ("C", [false, false], [0, 0]) => joined(Join::Twist(0), Join::Twist(0)),
            ("S", [false, false], [0, 0]) if width.length == height.length => Topology::Sphere,
            _ => return Err(malformed()),
        };
        Ok(Self { bounded: Some((size, topology)) })
    }
}
