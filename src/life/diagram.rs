//! Any 3x3 table as a decision diagram: a list of choices between earlier values, which the kernel makes
//! for a whole vector of cells at once.
//!
//! The kernel knows each cell's total anyway, and most rules depend mostly on that. So a diagram may ask
//! for the total's digits too, and then has to be right only where those can occur.

use crate::rules::Truth;

/// The values that the kernel provides: no, yes, the nine cells by their bits in a pattern, and the four
/// digits of their total.
pub const FIRST_CELL: usize = 2;
pub const FIRST_DIGIT: usize = FIRST_CELL + 9;
pub const INPUTS: usize = FIRST_DIGIT + 4;
/// Values are numbered in a byte. Asking for nine cells in any order takes at most 141 choices.
pub const MOST_VALUES: usize = 256;

/// Orders in which to ask for the cells (0 to 8) and the digits (9 to 12). No one order suits all rules.
const ORDERS: [&[u8]; 7] = [
    &[4, 11, 10, 9, 12, 1, 7, 3, 5, 0, 8, 2, 6],
    &[11, 10, 9, 12, 4, 1, 7, 3, 5, 0, 8, 2, 6],
    &[4, 11, 10, 9, 12, 0, 1, 2, 5, 8, 7, 6, 3],
    &[4, 11, 10, 9, 12, 0, 8, 2, 6, 1, 7, 3, 5],
    &[4, 1, 7, 3, 5, 0, 8, 2, 6],
    &[4, 0, 1, 2, 5, 8, 7, 6, 3],
    &[4, 8, 7, 6, 5, 3, 2, 1, 0],
];

pub struct Diagram {
    /// The numbers of a condition and of the values for yes and for no. Each choice is the next value.
    pub choices: Vec<[u8; 3]>,
    pub result: u8,
}

impl Diagram {
    pub fn new(table: Truth) -> Self {
        let mut inputs = vec![Truth::NEVER, !Truth::NEVER];
        inputs.extend((0..9).map(|cell| Truth::of(|pattern| pattern >> cell & 1 == 1)));
        inputs.extend(
            (0..4).map(|digit| Truth::of(|pattern| pattern.count_ones() >> digit & 1 == 1)),
        );
        let build = |order: &[u8]| {
            let mut builder = Builder { table, values: inputs.clone(), choices: Vec::new() };
            (builder.value_for(!Truth::NEVER, order), builder.choices)
        };
        let (result, choices) = ORDERS
            .map(build)
            .into_iter()
            .min_by_key(|(_, choices)| choices.len())
            .unwrap_or_default();
        Self {
            choices: choices.into_iter().map(|choice| choice.map(|value| value as u8)).collect(),
            result: result as u8,
        }
    }
}

struct Builder {
    table: Truth,
    values: Vec<Truth>,
    choices: Vec<[usize; 3]>,
}

impl Builder {
    /// The number of a value that agrees with the table on the patterns that can `occur` here.
    fn value_for(&mut self, occur: Truth, order: &[u8]) -> usize {
        if let Some(known) =
            self.values.iter().position(|&value| value & occur == self.table & occur)
        {
            return known;
        }
        // With all nine cells asked for, one pattern is left, and no or yes agrees with it.
        let (condition, rest) = (FIRST_CELL + usize::from(order[0]), &order[1..]);
        let holds = self.values[condition];
        if occur & holds == Truth::NEVER || occur & !holds == Truth::NEVER {
            return self.value_for(occur, rest);
        }
        let (yes, no) = (self.value_for(occur & holds, rest), self.value_for(occur & !holds, rest));
        if let Some(either) =
            [yes, no].into_iter().find(|&value| self.values[value] & occur == self.table & occur)
        {
            return either;
        }
        self.values.push(holds & self.values[yes] | !holds & self.values[no]);
        self.choices.push([condition, yes, no]);
        self.values.len() - 1
    }
}
