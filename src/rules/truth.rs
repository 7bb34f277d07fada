//! A yes or a no for each of the 512 patterns of a 3x3 block.

use std::ops::{BitAnd, BitOr, Not};

/// A 3x3 block of cells in reading order, from bit 8 down to bit 0, as MAP rules number them.
pub type Pattern = u16;

pub const PATTERNS: Pattern = 512;
pub const CENTER: Pattern = 0b000_010_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Truth([u64; 8]);

impl Truth {
    pub const NEVER: Self = Self([0; 8]);

    pub fn of(holds: impl Fn(Pattern) -> bool) -> Self {
        (0..PATTERNS).filter(|&pattern| holds(pattern)).fold(Self::NEVER, Self::with)
    }

    pub const fn with(mut self, pattern: Pattern) -> Self {
        self.0[pattern as usize / 64] |= 1 << (pattern % 64);
        self
    }

    pub fn holds(&self, pattern: Pattern) -> bool {
        self.0[usize::from(pattern) / 64] >> (pattern % 64) & 1 == 1
    }
}

impl BitAnd for Truth {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Truth {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
