//! Generations rules, such as `345/2/4`: survivals, births and the number of states. Only cells in
//! state 1 count as neighbors, and one that does not survive fades through the other states.

use super::truth::Truth;
use super::{Neighborhood, counts};

/// The state after `state`. `lives` is what the rule says of a cell in state 0 or 1.
#[inline(always)]
pub fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

/// Takes the number of states out of `345/2/4`, `b2/s345/c4`, `2/2/3v` or `g4b2s345`, which leaves a rule
/// of two states. `text` is in lower case, without spaces.
pub fn split(text: &str) -> Option<(String, u32)> {
    let digits = |text: &str| text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    if let Some(rest) = text.strip_prefix('g') {
        let (states, rule) = rest.split_at(digits(rest));
        return Some((rule.trim_start_matches(['/', '_']).into(), states.parse().ok()?));
    }
    let (rule, last) = text.rsplit_once(['/', '_'])?;
    let last = last.strip_prefix(['c', 'g']).unwrap_or(last);
    let (states, suffix) = last.split_at(digits(last));
    let has_both_halves = rule.contains(['/', '_']) || rule.contains('b') && rule.contains('s');
    let is_valid = has_both_halves && ["", "v", "h"].contains(&suffix);
    is_valid.then(|| Some((rule.replace('_', "/") + suffix, states.parse().ok()?)))?
}

/// Golly's spelling, if `table` has one in this neighborhood.
pub fn spell(table: Truth, states: u16, neighborhood: Neighborhood) -> Option<String> {
    let [birth, survival] = counts::halves(table, neighborhood)?;
    Some(format!("{survival}/{birth}/{states}{}", counts::suffix_of(neighborhood)))
}
