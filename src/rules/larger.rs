//! Larger than Life: births and survivals by the live cells within a range.
//!
//! It has three notations: `R5,C0,M1,S34..58,B34..45,NM`; `R5,C2,S33-57,B34-45`, which takes lists
//! and never counts the middle; and `5,34,45,34,58`, which always does.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};

/// Golly's limit.
const MAX_RANGE: u32 = 500;

#[derive(Debug, PartialEq, Eq)]
pub struct Larger {
    pub spelling: String,
    pub range: u32,
    pub states: u16,
    /// From the top: the rows of the neighborhood, as so many of one half width.
    pub bands: Vec<Band>,
    /// The counts that are run in turn. Under each, empty space stays empty.
    pub turns: Vec<Counts>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Band {
    pub rows: usize,
    /// How many cells it has on each side of the middle column.
    pub reach: usize,
}

/// For a dead cell and for a live one: the totals, its own included, at which it is alive next.
pub type Counts = [Vec<RangeInclusive<u32>>; 2];

/// Whether lower-case `text` is meant to be such a rule.
pub fn is_one(text: &str) -> bool {
    let range =
        text.split_once(',').map_or("", |(first, _)| first.strip_prefix('r').unwrap_or(first));
    !range.is_empty() && range.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` is in lower case, without spaces. An error is the end of a sentence about it.
pub fn read(text: &str) -> Result<Larger> {
    let spelled_out = match text.split(',').collect::<Vec<_>>()[..] {
        [range, least_birth, most_birth, least, most] if !text.starts_with('r') => {
            format!("r{range},c0,m1,s{least}..{most},b{least_birth}..{most_birth},nm")
        }
        _ => text.into(),
    };
    let (mut fields, mut key) = (Vec::new(), 'r');
    for item in spelled_out.split(',') {
        let letter = item.chars().next().filter(char::is_ascii_alphabetic);
        key = letter.unwrap_or(key);
        fields.push((key, &item[letter.map_or(0, char::len_utf8)..]));
    }
    let values = |wanted: char| {
        fields.iter().filter(move |(key, _)| *key == wanted).map(|&(_, value)| value)
    };
    let reach: fn(u32, u32) -> u32 = match values('n').next().unwrap_or("m") {
        "m" => |range, _| range,
        "n" => |range, row| range - row,
        "c" => |range, row| (range * range + range - row * row).isqrt(),
        _ => {
            return Err(Error::input(
                "has a neighborhood that is not supported; only NM, NN and NC are",
            ));
        }
    };
    let mut keys: Vec<_> = fields.iter().map(|&(key, _)| key).collect();
    keys.dedup_by(|key, before| key == before && matches!(key, 's' | 'b'));
    let number = |key| values(key).next().map_or(Some(0), |value| value.parse::<u32>().ok());
    let (true, Some(range @ 1..=MAX_RANGE), Some(states @ 0..=256), Some(middle @ 0..=1)) = (
        ["rcmsbn", "rcmsb", "rcsbn", "rcsb"].contains(&String::from_iter(keys).as_str()),
        number('r'),
        number('c'),
        number('m'),
    ) else {
        return Err(malformed());
    };

    let reaches: Vec<_> =
        (0..=2 * range).map(|row| reach(range, row.abs_diff(range)) as usize).collect();
    let size = reaches.iter().map(|reach| 2 * reach + 1).sum::<usize>();
    let birth = listed(values('b'), 0, size + middle as usize)?;
    let survival = listed(values('s'), 1 - middle, size + 1)?;
    if birth[0] && states > 2 {
        return Err(Error::input("has B0 and more than two states, which Golly does not define"));
    }
    Ok(Larger {
        spelling: spelled_out.to_ascii_uppercase(),
        range,
        states: states.max(2) as u16,
        bands: reaches
            .chunk_by(|a, b| a == b)
            .map(|rows| Band { rows: rows.len(), reach: rows[0] })
            .collect(),
        turns: turns(size, |is_alive, total| if is_alive { survival[total] } else { birth[total] }),
    })
}

fn malformed() -> Error {
    Error::input(
        "is a malformed Larger than Life rule; it looks like R5,C0,M1,S34..58,B34..45,NM or \
         R5,C2,S33-57,B34-45, with a range up to 500, up to 256 states, and counts that the neighborhood can hold",
    )
}

/// For each total under `end`, whether one of `items` holds it once `shift` is added to that.
fn listed<'t>(items: impl Iterator<Item = &'t str>, shift: u32, end: usize) -> Result<Vec<bool>> {
    let mut totals = vec![false; end];
    for item in items.filter(|item| !item.is_empty()) {
        let (least, most) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let total = |text: &str| {
            text.parse::<u32>()
                .map(|count| count as usize + shift as usize)
                .map_err(|_| malformed())
        };
        let (least, most) = (total(least)?, total(most)?);
        totals.get_mut(least..=most).filter(|_| least <= most).ok_or_else(malformed)?.fill(true);
    }
    Ok(totals)
}

/// As with 3x3 rules, generations in which empty space is lit are kept inverted.
fn turns(size: usize, lives: impl Fn(bool, usize) -> bool) -> Vec<Counts> {
    let counts = |from_inverted: bool, to_inverted: bool| {
        [false, true].map(|is_alive| {
            let mut ranges: Vec<RangeInclusive<u32>> = Vec::new();
            for total in usize::from(is_alive)..size + usize::from(is_alive) {
                let lit = if from_inverted { size - total } else { total };
                if lives(is_alive != from_inverted, lit) != to_inverted {
                    let total = total as u32;
                    let start = ranges
                        .pop_if(|last| last.end() + 1 == total)
                        .map_or(total, |last| *last.start());
                    ranges.push(start..=total);
                }
            }
            ranges
        })
    };
    match (lives(false, 0), lives(true, size)) {
        (false, _) => vec![counts(false, false)],
        (true, true) => vec![counts(true, true)],
        (true, false) => vec![counts(false, true), counts(true, false)],
    }
}
