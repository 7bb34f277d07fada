//! Fits the states in a pattern's file to the rule that it runs under.

use std::sync::Arc;

use super::SeedOptions;
use super::parsed::{Format, ParsedPattern, StatesSeen, listed, split_suffix};
use super::rle_body::symbol_of;
use crate::error::{Error, Result};
use crate::life::{Cells, Pattern};
use crate::rules::{Rule, has_marked_states};

/// Of History and Super rules: the wall that kills its neighbors, and the last state of all.
const WALL: u8 = 6;
const LAST_SUPER_STATE: u8 = 25;
/// Their marks and their labels, which stay where they are.
const MARKED: [u8; 8] = [3, 4, 5, 7, 8, 18, 20, 22];

pub fn fit(parsed: &mut ParsedPattern, rule: Rule, options: &SeedOptions) -> Result<()> {
    let highest = parsed.states.highest();
    let spellings = parsed.rule.iter().map(|(_, rule)| rule).chain(&options.rule);
    if (2..=LAST_SUPER_STATE).contains(&highest)
        && spellings.map(|rule| split_suffix(rule).0).any(has_marked_states)
    {
        return split_marks(parsed, options.max_memory);
    }
    let Some((line, unknown)) = parsed.states.first_unknown_to(rule) else { return Ok(()) };
    if matches!(parsed.format, Format::MCell) {
        // MCell may keep the ages of cells as states, and Golly reads those as 1.
        let cells = parsed.pattern.read(|cells| listed(cells, options.max_memory))?;
        let known = |(cell, state): (_, u8)| {
            (cell, if u16::from(state) < rule.states() { state } else { 1 })
        };
        parsed.pattern = Pattern::Cells(Arc::new(cells.points_with_states().map(known).collect()));
        allow_all(parsed, rule);
        return Ok(());
    }
    check(unknown, rule).map_err(|error| error.at(format_args!("line {line}")))
}

/// Notes that its cells may now be in any state of `rule`, and in no other.
pub fn allow_all(parsed: &mut ParsedPattern, rule: Rule) {
    parsed.states = StatesSeen::default();
    parsed.states.add(0, (rule.states() - 1) as u8);
}

pub fn check(state: u8, rule: Rule) -> Result<()> {
    if u16::from(state) < rule.states() {
        return Ok(());
    }
    Err(Error::input(format!(
        "state {} ({state}) belongs to a rule of more states, and {rule} has {}; give the right one with --rule",
        symbol_of(state),
        rule.states()
    )))
}

/// The odd states are alive.
fn split_marks(parsed: &mut ParsedPattern, max_memory: u64) -> Result<()> {
    let (cells, mut alive) =
        (parsed.pattern.read(|cells| listed(cells, max_memory))?, Cells::default());
    for ((x, y), state) in cells.points_with_states() {
        if state == WALL {
            let body = parsed.body;
            return Err(Error::input(format!(
                "state F at {},{} (state 6 of History and Super rules) kills its neighbors, which is not supported; remove those cells",
                x - body.x,
                y - body.y
            )));
        }
        alive.set_word(x, y, (state % 2).into());
        parsed.marked.set_word(x, y, MARKED.contains(&state).into());
    }
    (parsed.pattern, parsed.states) = (Pattern::Cells(Arc::new(alive)), StatesSeen::default());
    Ok(())
}
