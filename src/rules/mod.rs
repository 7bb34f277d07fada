//! Rules: what becomes of a cell, given the 3x3 block around it. They know nothing of engines.

mod counts;
mod hensel;
mod spelling;
mod truth;

pub use truth::Truth;
use truth::{CENTER, PATTERNS, Pattern};

use crate::error::{Error, Result};

/// The cells of a 3x3 block that count as its middle's neighbors.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighborhood {
    Moore,
    VonNeumann,
    /// A sheared hexagonal grid, in which the northeast and southwest cells are not neighbors.
    Hexagonal,
}

impl Neighborhood {
    const ALL: [Self; 3] = [Self::Moore, Self::VonNeumann, Self::Hexagonal];

    fn cells(self) -> Pattern {
        match self {
            Self::Moore => 0b111_101_111,
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
        }
    }

    fn count(self, pattern: Pattern) -> u32 {
        (pattern & self.cells()).count_ones()
    }
}

/// A rule of two states, in which a cell's next state follows from the 3x3 block around it.
///
/// It parses from each of Golly's notations for those: `B36/S23`, `23/36`, `B2-a/S12`, `B2/S34H`,
/// `B13/S012V`, `W30` and `MAP...`; or from a name such as `HighLife`. Rules that do the same are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The patterns whose middle is alive in the next generation.
    table: Truth,
    /// Whether generation 0 is odd, which matters to a rule that alternates.
    starts_odd: bool,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = {
        let (mut table, mut pattern) = (Truth::NEVER, 0);
        while pattern < PATTERNS {
            if pattern.count_ones() == 3 || pattern.count_ones() == 4 && pattern & CENTER != 0 {
                table = table.with(pattern);
            }
            pattern += 1;
        }
        Self::of(table)
    };

    /// The rule in which a dead cell is born, and a live one survives, at these counts of its eight
    /// neighbors. Fails for a count above 8.
    pub fn new(birth: &[u8], survival: &[u8]) -> Result<Self> {
        if birth.iter().chain(survival).any(|&count| count > 8) {
            return Err(Error::usage("a rule takes neighbor counts from 0 to 8"));
        }
        Ok(Self::of(Truth::of(|pattern| {
            let counts = if pattern & CENTER == 0 { birth } else { survival };
            counts.contains(&(Neighborhood::Moore.count(pattern) as u8))
        })))
    }

    const fn of(table: Truth) -> Self {
        Self { table, starts_odd: false }
    }

    /// For a pattern that was saved at this generation.
    pub(crate) fn resumed(self, is_odd: bool) -> Self {
        Self { starts_odd: is_odd && self.alternates(), ..self }
    }

    /// Whether empty space flashes under it. As in Golly, every other generation is then kept
    /// inverted, so that the same cells go on differently from an even and from an odd one.
    pub(crate) fn alternates(&self) -> bool {
        self.table.holds(0) && !self.table.holds(PATTERNS - 1)
    }

    /// Whether cells that are back after so many generations are bound to go on as they did.
    pub(crate) fn can_repeat_after(&self, generations: u64) -> bool {
        generations.is_multiple_of(2) || !self.alternates()
    }

    /// Which of its [`tables`](Rule::tables) leads on from a generation.
    pub(crate) fn turn_of(&self, generation: u64) -> usize {
        usize::from(self.alternates() && (generation % 2 == 1) != self.starts_odd)
    }

    /// The tables that are run in turn. Under each, empty space stays empty.
    pub(crate) fn tables(&self) -> Vec<Truth> {
        let of_inverted = || Truth::of(|pattern| self.table.holds(pattern ^ (PATTERNS - 1)));
        match (self.table.holds(0), self.alternates()) {
            (false, _) => vec![self.table],
            (true, false) => vec![!of_inverted()],
            (true, true) => vec![!self.table, of_inverted()],
        }
    }

    /// Whether only the number of its eight neighbors matters to a cell, and empty space stays empty.
    pub(crate) fn is_life_like(&self) -> bool {
        !self.table.holds(0) && only_counts(self.table)
    }

    /// Whether its eight neighbors matter alike to a cell, and a birth needs one of them.
    pub(crate) fn has_eight_neighbors(&self) -> bool {
        let is_isotropic = |neighborhood| counts::spell(self.table, neighborhood).is_some();
        self.is_life_like()
            || !self.table.holds(0) && Neighborhood::ALL.map(is_isotropic) == [true, false, false]
    }

    /// Under a Life-like rule, whether a cell with this many live neighbors is alive in the next generation.
    pub(crate) fn next(&self, is_alive: bool, neighbors: u32) -> bool {
        self.table.holds(pattern_with(is_alive, neighbors))
    }
}

/// Whether only the middle and the number of its eight neighbors matter to `table`.
pub fn only_counts(table: Truth) -> bool {
    (0..PATTERNS).all(|pattern| {
        let alike = pattern_with(pattern & CENTER != 0, Neighborhood::Moore.count(pattern));
        table.holds(pattern) == table.holds(alike)
    })
}

/// One of the patterns with so many live `neighbors`.
pub fn pattern_with(is_alive: bool, neighbors: u32) -> Pattern {
    let around: Pattern = (1 << neighbors) - 1;
    around & (CENTER - 1) | (around & !(CENTER - 1)) << 1 | if is_alive { CENTER } else { 0 }
}
