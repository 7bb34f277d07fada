//! A rule made ready to run, and what running it costs.

use super::diagram::Diagram;
use super::kernel::Table;
use super::patch_step::Shortcuts;
use crate::rules::{Family, Rule, Truth};

// What a step of a block costs in steps of a block of Life, as measured on soups.
const CHOICES_PER_WORK: u64 = 7;
/// Handling a byte a cell in place of a bit.
const BYTES_WORK: u64 = 12;
/// Summing a block with its border, and reading one band of a neighborhood from those sums.
const SUMS_WORK: u64 = 12;
const BAND_WORK: u64 = 5;

/// The quickest [`Logic`] for one table.
pub enum Compiled {
    Conway,
    Table(Table),
    Diagram(Diagram),
}

/// A rule, ready to run on this processor.
pub struct Kernel {
    pub level: fearless_simd::Level,
    pub rule: Rule,
    /// For each of the rule's turns.
    pub turns: Vec<Compiled>,
    /// Empty unless the rule is a table.
    pub shortcuts: Shortcuts,
    /// About how many steps of a block of Life one step of a block takes, as measured on soups.
    pub block_work: u64,
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        let compile = |table: Truth| match Table::new(table) {
            _ if table == Rule::LIFE.tables()[0] => Compiled::Conway,
            Some(counts) => Compiled::Table(counts),
            None => Compiled::Diagram(Diagram::new(table)),
        };
        let turns: Vec<_> = rule.tables().into_iter().map(compile).collect();
        let choices = if let Some(Compiled::Diagram(diagram)) = turns.first() {
            diagram.choices.len()
        } else {
            0
        };
        let bits_work = 1 + (choices as u64).div_ceil(CHOICES_PER_WORK);
        Self {
            level: fearless_simd::Level::new(),
            rule,
            turns,
            shortcuts: match rule.family {
                Family::Table(file) => Shortcuts::of(&file.tree),
                _ => Shortcuts::default(),
            },
            block_work: match rule.family {
                Family::Binary(_) => bits_work,
                Family::Generations(..) => BYTES_WORK + 2 * bits_work,
                Family::Table(_) => 2 * BYTES_WORK,
                // The border of a patch is up to three times as large as the patch.
                Family::Larger(larger) => {
                    BYTES_WORK
                        + SUMS_WORK * (2 + u64::from(larger.range.min(32)) / 8)
                        + BAND_WORK * larger.bands.len() as u64
                }
            },
        }
    }
}

/// Runs `$body` with the best SIMD level, and the [`Logic`] with which a [`Kernel`] leads on from a generation.
macro_rules! with_kernel {
    ($kernel:expr, $generation:expr, |$simd:ident, $logic:ident| $body:expr) => {{
        use $crate::life::{compiled::Compiled, kernel::Conway};
        use $crate::life::choices::{Choices, VALUES};
        match &$kernel.turns[$kernel.rule.turn_of($generation)] {
            Compiled::Conway => fearless_simd::dispatch!($kernel.level, $simd => {
                let $logic = &mut &Conway;
                $body
            }),
            Compiled::Table(table) => fearless_simd::dispatch!($kernel.level, $simd => {
                let $logic = &mut &*table;
                $body
            }),
            Compiled::Diagram(diagram) => VALUES.with_borrow_mut(|values| {
                fearless_simd::dispatch!($kernel.level, $simd => {
                    let $logic = &mut Choices { diagram, values };
                    $body
                })
            }),
        }
    }};
}
pub(super) use with_kernel;
