//! Rules: what becomes of a cell, given the cells around it. They know nothing of engines.

mod counts;
mod file;
mod generations;
mod hensel;
mod larger;
mod spelling;
mod table;
mod tree;
mod tree_builder;
mod truth;

use std::sync::{Mutex, PoisonError};

pub use file::{NumberedLine, Rgb, RuleFile};
pub use larger::{Larger, is_one as is_larger_than_life};
pub use spelling::has_marked_states;
pub use tree::RuleTree;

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

/// How a rule is given, which decides the engines that can run it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Two states and a 3x3 block: the patterns whose middle is alive in the next generation.
    Binary(Truth),
    /// The same for the cells in state 1, which fade through this many states when they die.
    Generations(Truth, u16),
    Larger(&'static Larger),
    Table(&'static RuleFile),
}

/// What becomes of a cell, given the cells around it.
///
/// It parses from Golly's notations: `B36/S23`, `23/36`, `B2-a/S12`, `B2/S34H`, `B13/S012V`, `W30`,
/// `MAP...`, `345/2/4` and `R5,C0,M1,S34..58,B34..45,NM`; or from a name such as `HighLife` or
/// `WireWorld`. [`SeedOptions::rule`](crate::SeedOptions::rule) also loads rule files.
///
/// So that a rule can be copied freely, each distinct table stays in memory until the program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub(crate) family: Family,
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
        Self::of(Family::Binary(table))
    };

    /// The rule in which a dead cell is born, and a live one survives, at these counts of its eight
    /// neighbors. Fails for a count above 8.
    pub fn new(birth: &[u8], survival: &[u8]) -> Result<Self> {
        if birth.iter().chain(survival).any(|&count| count > 8) {
            return Err(Error::usage("a rule takes neighbor counts from 0 to 8"));
        }
        Ok(Self::of(Family::Binary(Truth::of(|pattern| {
            let counts = if pattern & CENTER == 0 { birth } else { survival };
            counts.contains(&(Neighborhood::Moore.count(pattern) as u8))
        }))))
    }

    const fn of(family: Family) -> Self {
        Self { family, starts_odd: false }
    }

    pub(crate) fn of_file(file: RuleFile) -> Self {
        static FILES: Mutex<Vec<&RuleFile>> = Mutex::new(Vec::new());
        Self::of(Family::Table(kept(file, &FILES)))
    }

    fn of_larger(larger: Larger) -> Self {
        static RULES: Mutex<Vec<&Larger>> = Mutex::new(Vec::new());
        Self::of(Family::Larger(kept(larger, &RULES)))
    }

    /// How many states a cell can be in, from 2 to 256. State 0 is dead.
    pub fn states(&self) -> u16 {
        match self.family {
            Family::Binary(_) => 2,
            Family::Generations(_, states) => states,
            Family::Larger(larger) => larger.states,
            Family::Table(file) => file.tree.states,
        }
    }

    /// Whether its live cells are drawn in more colors than the theme's one.
    pub(crate) fn has_colors(&self) -> bool {
        self.states() > 2 || !self.colors().is_empty()
    }

    /// Those that its file gives each state; empty if it has none.
    pub(crate) fn colors(&self) -> &'static [Option<Rgb>] {
        match self.family {
            Family::Table(file) => &file.colors,
            _ => &[],
        }
    }

    /// How far away a cell's furthest neighbors are.
    pub(crate) fn range(&self) -> i64 {
        match self.family {
            Family::Larger(larger) => larger.range.into(),
            _ => 1,
        }
    }

    /// Its table, if it has two states and a 3x3 block. Such rules are run a bit a cell.
    pub(crate) fn binary(&self) -> Option<Truth> {
        match self.family {
            Family::Binary(table) => Some(table),
            _ => None,
        }
    }

    /// Under a Generations rule or a table, the next state of the middle of a block in reading order.
    #[inline]
    pub(crate) fn next_state(&self, block: [u8; 9]) -> u8 {
        match &self.family {
            Family::Generations(table, states) => {
                let pattern = block
                    .iter()
                    .fold(0, |pattern, &state| pattern << 1 | Pattern::from(state == 1));
                generations::aged(block[4], table.holds(pattern), *states)
            }
            Family::Table(file) => file.tree.next(block),
            Family::Binary(_) | Family::Larger(_) => unreachable!("it has engines of its own"),
        }
    }

    /// For a pattern that was saved at this generation.
    pub(crate) fn resumed(self, is_odd: bool) -> Self {
        Self { starts_odd: is_odd && self.alternates(), ..self }
    }

    /// Whether empty space flashes under it. As in Golly, every other generation is then kept
    /// inverted, so that the same cells go on differently from an even and from an odd one.
    pub(crate) fn alternates(&self) -> bool {
        match &self.family {
            Family::Binary(table) => table.holds(0) && !table.holds(PATTERNS - 1),
            Family::Larger(larger) => larger.turns.len() == 2,
            Family::Generations(..) | Family::Table(_) => false,
        }
    }

    /// Whether cells that are back after so many generations are bound to go on as they did.
    pub(crate) fn can_repeat_after(&self, generations: u64) -> bool {
        generations.is_multiple_of(2) || !self.alternates()
    }

    /// Which of its [`tables`](Rule::tables) leads on from a generation.
    pub(crate) fn turn_of(&self, generation: u64) -> usize {
        usize::from(self.alternates() && (generation % 2 == 1) != self.starts_odd)
    }

    /// The 3x3 tables that are run in turn, if it has any. Under each, empty space stays empty.
    pub(crate) fn tables(&self) -> Vec<Truth> {
        let (Family::Binary(table) | Family::Generations(table, _)) = self.family else {
            return Vec::new();
        };
        let of_inverted = || Truth::of(|pattern| table.holds(pattern ^ (PATTERNS - 1)));
        match (table.holds(0), self.alternates()) {
            (false, _) => vec![table],
            (true, false) => vec![!of_inverted()],
            (true, true) => vec![!table, of_inverted()],
        }
    }

    /// Whether only the number of its eight neighbors matters to a cell, and empty space stays empty.
    pub(crate) fn is_life_like(&self) -> bool {
        self.binary().is_some_and(|table| !table.holds(0) && only_counts(table))
    }

    /// Whether its eight neighbors matter alike to a cell, and a birth needs one of them.
    pub(crate) fn has_eight_neighbors(&self) -> bool {
        let Some(table) = self.binary().filter(|table| !table.holds(0)) else { return false };
        let is_isotropic = |neighborhood| counts::spell(table, neighborhood).is_some();
        only_counts(table) || Neighborhood::ALL.map(is_isotropic) == [true, false, false]
    }

    /// Under a Life-like rule, whether a cell with this many live neighbors is alive in the next generation.
    pub(crate) fn next(&self, is_alive: bool, neighbors: u32) -> bool {
        self.binary().is_some_and(|table| table.holds(pattern_with(is_alive, neighbors)))
    }
}

/// The one lasting copy of `value`.
fn kept<T: PartialEq>(value: T, all: &Mutex<Vec<&'static T>>) -> &'static T {
    let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = all.iter().find(|&&known| *known == value) {
        return known;
    }
    let new = Box::leak(Box::new(value));
    all.push(new);
    new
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
