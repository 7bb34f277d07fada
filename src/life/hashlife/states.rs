//! The lowest levels of a tree whose cells have states.
//!
//! Such rules are run a cell at a time, so even squares of four cells a side pay for being looked up.

use foldhash::HashMap;

use super::store::{Id, Store};
use crate::life::states::{States, lowest};
use crate::rules::Rule;

/// The smallest square that has a future: four cells a side, whose middle is known a generation on.
pub const BASE_LEVEL: u32 = 2;

impl Store {
    /// The square of `level` whose top-left is (x, y) in `states`.
    pub fn add_states(&mut self, states: &States, (x, y): (usize, usize), level: u32) -> Id {
        if level == 0 {
            return Id::of_state(states[y][x]);
        }
        let half = 1 << (level - 1);
        let children = [0, 1, 2, 3]
            .map(|n| self.add_states(states, (x + n % 2 * half, y + n / 2 * half), level - 1));
        self.level_mut(level).join(children)
    }

    /// Writes a square into empty `states`, with its top-left at (x, y).
    pub fn write_states(&self, id: Id, level: u32, (x, y): (usize, usize), states: &mut States) {
        let half = 1 << (level - 1);
        for (n, child) in self.level(level).children(id).into_iter().enumerate() {
            let (x, y) = (x + n % 2 * half, y + n / 2 * half);
            if level == 1 {
                states[y][x] = child.state();
            } else if child != Id::EMPTY {
                self.write_states(child, level - 1, (x, y), states);
            }
        }
    }

    /// The lowest state above 0 in a square.
    pub fn lowest_state(&self, id: Id, level: u32, known: &mut HashMap<(Id, u32), u8>) -> u8 {
        if level == 0 || id == Id::EMPTY {
            return id.state();
        } else if let Some(&state) = known.get(&(id, level)) {
            return state;
        }
        let states =
            self.level(level).children(id).map(|child| self.lowest_state(child, level - 1, known));
        *known.entry((id, level)).or_insert(states.into_iter().fold(0, lowest))
    }

    /// Appends the `futures` of squares of [`BASE_LEVEL`].
    pub fn run_cells(&mut self, squares: &[Id], rule: &Rule, futures: &mut Vec<Id>) {
        let mut middles = Vec::with_capacity(squares.len());
        for &square in squares {
            let quarters = self
                .level(BASE_LEVEL)
                .children(square)
                .map(|quarter| self.level(1).children(quarter));
            let cell = |x: usize, y: usize| quarters[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2].state();
            let next = |n: usize| {
                rule.next_state(std::array::from_fn(|at| cell(n % 2 + at % 3, n / 2 + at / 3)))
            };
            middles.push([0, 1, 2, 3].map(|n| Id::of_state(next(n))));
        }
        self.level_mut(1).join_all(&middles, futures);
    }
}
