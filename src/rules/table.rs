//! The `@TABLE` section of a rule file: transitions, with variables and symmetries. The first that
//! matches a cell decides it, and with none the cell stays as it is.

use std::collections::BTreeMap;

use super::file::{NumberedLine, at_line};
use super::tree::{RuleTree, too_large};
use super::tree_builder::{StateSet, Transition, TreeBuilder};
use crate::error::Result;

/// Each neighborhood's name; its cells in a 3x3 block, in a transition's order; and its symmetries
/// besides `none` and `permute`.
const NEIGHBORHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    ),
    ("hexagonal", &[1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[3, 5], &["reflect"]),
];
/// Of a table, once each bound variable and each symmetry is spelled out.
const MOST_TRANSITIONS: usize = 1 << 20;
/// Variables that are made of one another could otherwise double with each line.
const LONGEST_VARIABLE: usize = 1 << 12;

/// A transition as it is written: the middle, the neighbors and the next state.
struct WrittenTransition {
    /// Each is the number of a list of states in [`Table::lists`].
    entries: Vec<usize>,
    /// The variables that it has more than once, in the order of their names. Each stands for one state at a time.
    bound: Vec<usize>,
}

struct Table<'t> {
    states: usize,
    neighbors: usize,
    /// Each state alone, and then the variables.
    lists: Vec<Vec<u8>>,
    variables: BTreeMap<&'t str, usize>,
}

/// `lines` are those of the section that starts at `heading`, without comments.
pub fn read(heading: usize, lines: &[NumberedLine]) -> Result<RuleTree> {
    let setting = |name: &str| {
        let value = |&(number, text): &NumberedLine<'_>| {
            Some((
                number,
                String::from(text.strip_prefix(name)?.trim_start().strip_prefix(':')?.trim()),
            ))
        };
        lines
            .iter()
            .find_map(value)
            .ok_or_else(|| at_line(heading, format!("the @TABLE has no line '{name}:'")))
    };
    let (number, states) = setting("n_states")?;
    let Ok(states @ 2..=256) = states.parse::<usize>() else {
        return Err(at_line(number, "n_states is from 2 to 256"));
    };
    let (number, name) = setting("neighborhood")?;
    let Some((_, cells, known)) =
        NEIGHBORHOODS.into_iter().find(|(known, ..)| known.eq_ignore_ascii_case(&name))
    else {
        let why = format!(
            "the neighborhood '{:.40}' is not supported; only vonNeumann, Moore, hexagonal and oneDimensional are",
            name.escape_debug().to_string()
        );
        return Err(at_line(number, why));
    };
    let (number, symmetry) = setting("symmetries")?;
    if !["none", "permute"].iter().chain(known).any(|known| *known == symmetry) {
        return Err(at_line(
            number,
            format!("the symmetries of {name} are none, permute, {}", known.join(", ")),
        ));
    }

    let orders = orders(&symmetry, cells.len());
    let lists = (0..states).map(|state| vec![state as u8]).collect();
    let mut table = Table { states, neighbors: cells.len(), lists, variables: BTreeMap::new() };
    let (mut transitions, mut count) = (Vec::new(), 0);
    for &(number, text) in lines.iter().filter(|(_, text)| !text.contains(':')) {
        if let Some(definition) = text.strip_prefix("var").filter(|_| text.contains('=')) {
            table.define(definition).map_err(|why| at_line(number, why))?;
            continue;
        }
        let line = table.line(text).map_err(|why| at_line(number, why))?;
        count = table.choices(&line).saturating_mul(orders.len()).saturating_add(count);
        if count > MOST_TRANSITIONS {
            return Err(too_large().at(format_args!("line {number}")));
        }
        transitions.push((number, line));
    }

    let sets: Vec<StateSet> = table.lists.iter().map(|list| table.set_of(list)).collect();
    let mut builder = TreeBuilder::new(states, cells, symmetry == "permute");
    for (number, line) in transitions.iter().rev() {
        for choice in (0..table.choices(line)).rev() {
            let entries = table.chosen(line, choice);
            for order in &orders {
                let transition = Transition {
                    middle: &sets[entries[0]],
                    neighbors: order.iter().map(|&neighbor| &sets[entries[1 + neighbor]]).collect(),
                    next: table.lists[entries[cells.len() + 1]][0],
                };
                builder
                    .add(&transition)
                    .map_err(|error| error.at(format_args!("line {number}")))?;
            }
        }
    }
    Ok(builder.finish())
}

/// The orders in which a ring of so many neighbors may be read, as far as they are spelled out.
fn orders(symmetry: &str, neighbors: usize) -> Vec<Vec<usize>> {
    // Two neighbors are mirrored by a half turn.
    let turns = if symmetry == "reflect" {
        2
    } else {
        symmetry.chars().find_map(|c| c.to_digit(10)).unwrap_or(1)
    };
    let mut orders: Vec<Vec<usize>> = Vec::new();
    for shift in (0..neighbors).step_by(neighbors / turns as usize) {
        orders.push((0..neighbors).map(|at| (shift + at) % neighbors).collect());
        if symmetry.contains("reflect") {
            orders.push((0..neighbors).map(|at| (shift + neighbors - at) % neighbors).collect());
        }
    }
    orders
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",{}".contains(c)).filter(|word| !word.is_empty())
}

impl<'t> Table<'t> {
    fn list_of(&self, word: &str) -> Result<usize, String> {
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(&list), _) => Ok(list),
            (None, Ok(state)) if state < self.states => Ok(state),
            (None, Ok(state)) => {
                Err(format!("state {state} is past n_states, which is {}", self.states))
            }
            (None, Err(_)) => Err(format!(
                "'{:.40}' is neither a state nor a variable that an earlier line defines",
                word.escape_debug().to_string()
            )),
        }
    }

    /// `definition` is like `a={0,1,b}`.
    fn define(&mut self, definition: &'t str) -> Result<(), String> {
        let (name, members) = definition.split_once('=').unwrap_or_default();
        let mut list = Vec::new();
        for word in words(members) {
            list.extend_from_slice(&self.lists[self.list_of(word)?]);
            if list.len() > LONGEST_VARIABLE {
                return Err("the variable lists its states too many times".into());
            }
        }
        if list.is_empty() || words(name).count() != 1 {
            return Err("a variable is defined like this: var a={0,1,2}".into());
        }
        self.variables.insert(name.trim(), self.lists.len());
        self.lists.push(list);
        Ok(())
    }

    fn line(&self, text: &str) -> Result<WrittenTransition, String> {
        let (length, mut words) = (self.neighbors + 2, words(text).collect::<Vec<_>>());
        // States of one digit need no commas.
        if !text.contains(',')
            && words.first().is_some_and(|word| word.len() >= length && word.is_ascii())
        {
            words = (0..length).map(|at| &words[0][at..=at]).collect();
        }
        // As in Golly, words may follow.
        let Some(words) = words.get(..length) else {
            return Err(format!(
                "a transition has {length} entries: the cell, its neighbors and its next state"
            ));
        };
        let entries = words.iter().map(|word| self.list_of(word)).collect::<Result<Vec<_>, _>>()?;
        let is_bound = |&(_, list): &(&&str, &usize)| {
            *list >= self.states && entries.iter().filter(|&entry| entry == list).count() > 1
        };
        let bound: BTreeMap<_, _> = words.iter().zip(&entries).filter(is_bound).collect();
        let (bound, next): (Vec<_>, _) =
            (bound.into_values().copied().collect(), entries[length - 1]);
        if self.lists[next].len() > 1 && !bound.contains(&next) {
            return Err(
                "the next state is a variable that the rest of the transition does not have".into(),
            );
        }
        Ok(WrittenTransition { entries, bound })
    }

    /// In how many ways its bound variables can be given states.
    fn choices(&self, line: &WrittenTransition) -> usize {
        line.bound.iter().fold(1, |count, &list| count.saturating_mul(self.lists[list].len()))
    }

    /// Its entries in one of those ways, which are numbered in the order in which Golly tries them.
    fn chosen(&self, line: &WrittenTransition, mut choice: usize) -> Vec<usize> {
        let mut entries = line.entries.clone();
        for &variable in &line.bound {
            let states = &self.lists[variable];
            for entry in entries.iter_mut().filter(|entry| **entry == variable) {
                *entry = states[choice % states.len()].into();
            }
            choice /= states.len();
        }
        entries
    }

    fn set_of(&self, list: &[u8]) -> StateSet {
        let mut set = vec![false; self.states];
        list.iter().for_each(|&state| set[usize::from(state)] = true);
        set
    }
}
