//! Reads and writes a rule in whichever notation suits it.

use std::{fmt, str::FromStr};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, general_purpose::NO_PAD};

use super::truth::{CENTER, PATTERNS, Pattern, Truth};
use super::{Family, Neighborhood, Rule, RuleFile, counts, generations, larger};
use crate::error::{Error, Result};

/// Keys are lower case, letters and digits only.
const NAMED: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("maze", "B3/S12345"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("diamoeba", "B35678/S5678"),
    ("morley", "B368/S245"),
    ("drylife", "B37/S23"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
];
const TABLES: &[(&str, &str)] = &[
    ("wireworld", include_str!("../../seeds/WireWorld.rule")),
    ("langtonsant", include_str!("../../seeds/Langtons-Ant.rule")),
];
/// These only add marks to the cells of a rule of two states.
const MARKING_SUFFIXES: [&str; 2] = ["history", "super"];

/// Golly takes a MAP with or without padding, and ignores the bits that are left over.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    NO_PAD
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Whether `text` is a History or a Super rule, in whose files the odd states are alive.
pub fn has_marked_states(text: &str) -> bool {
    let lower = text.trim().to_ascii_lowercase();
    MARKING_SUFFIXES.iter().any(|suffix| lower.ends_with(suffix)) && text.parse::<Rule>().is_ok()
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(&text.split_whitespace().collect::<String>()).map_err(|fault| {
            let text: String = text.trim().chars().take(60).collect();
            Error::input(format!("rule '{}' {fault}", text.escape_debug()))
        })
    }
}

/// `text` has no spaces. An error is the end of a sentence about it.
fn read(text: &str) -> Result<Rule> {
    let lower = text.to_ascii_lowercase();
    if let Some(base) = MARKING_SUFFIXES.iter().find_map(|suffix| lower.strip_suffix(suffix)) {
        let rule = read_plain(&text[..base.len()], base)?;
        return rule.binary().map(|_| rule).ok_or_else(|| {
            Error::input(
                "adds marks to a rule of more states or neighbors, which Golly does not define",
            )
        });
    }
    read_plain(text, &lower)
}

fn read_plain(text: &str, lower: &str) -> Result<Rule> {
    let key: String = lower.chars().filter(char::is_ascii_alphanumeric).collect();
    if let Some((_, spelling)) = NAMED.iter().find(|(name, _)| *name == key) {
        return read(spelling);
    } else if let Some((_, file)) = TABLES.iter().find(|(name, _)| *name == key) {
        return RuleFile::read(&(1..).zip(file.lines()).collect::<Vec<_>>(), &[])
            .map(Rule::of_file);
    } else if larger::is_one(lower) {
        return larger::read(lower).map(Rule::of_larger);
    }
    let (table, states) = if lower.starts_with("map") {
        // Base64 has slashes too, so the number of states is split off only if that leaves a whole map.
        let split =
            |(map, states): (&str, &str)| Some((Some(read_map(map)?), states.parse().ok()?));
        text[3..].rsplit_once('/').and_then(split).unwrap_or_else(|| (read_map(&text[3..]), 2))
    } else if let Some(number) = lower.strip_prefix('w').and_then(|number| number.parse().ok()) {
        (Some(wolfram(number)).filter(|_| number % 2 == 0), 2)
    } else {
        let (binary, states) = generations::split(lower).unwrap_or((lower.into(), 2));
        (counts::read(&binary), states)
    };
    match (table.ok_or_else(|| Error::input(fault_of(lower)))?, states) {
        (table, 2) => Ok(Rule::of(Family::Binary(table))),
        (table, 3..=256) if !table.holds(0) => {
            Ok(Rule::of(Family::Generations(table, states as u16)))
        }
        _ => Err(Error::input(
            "is a Generations rule that Golly does not define: those have 2 to 256 states, and no B0",
        )),
    }
}

/// A bit for each pattern of a neighborhood and its middle, in the order of their numbers.
fn read_map(text: &str) -> Option<Truth> {
    let bytes = BASE64.decode(text).ok()?;
    let cells = Neighborhood::ALL.map(|neighborhood| neighborhood.cells() | CENTER);
    let cells = cells.into_iter().find(|cells| 1 << cells.count_ones() == 8 * bytes.len())?;
    Some(Truth::of(|pattern| {
        let own = (0..9).rev().filter(|cell| cells >> cell & 1 == 1);
        let number = usize::from(own.fold(0, |number, cell| number << 1 | pattern >> cell & 1));
        bytes[number / 8] << (number % 8) >= 0x80
    }))
}

/// A one-dimensional rule, whose generations are rows: live cells stay, and the row above decides a birth.
fn wolfram(number: u8) -> Truth {
    Truth::of(|pattern| pattern & CENTER != 0 || number >> (pattern >> 6) & 1 == 1)
}

/// Why a lower-case rule cannot be run.
fn fault_of(text: &str) -> &'static str {
    let only = |allowed: &str| text.chars().all(|c| c.is_ascii_digit() || allowed.contains(c));
    if ["jvn29", "nobili32", "hutton32"].contains(&text) {
        "is one of von Neumann's 29- and 32-state rules, which are not supported"
    } else if text.ends_with("investigator") {
        "is an Investigator rule, which is not supported"
    } else if text.starts_with("map") {
        "is malformed (a MAP has 86, 22 or 6 characters of base64)"
    } else if text.starts_with('w') && text.len() > 1 && only("w") {
        "is not one of Wolfram's even rules from W0 to W254; an odd one would light the whole empty plane"
    } else if text.contains(|c: char| c.is_ascii_digit()) && only("bsg/_-vhcekainyqjrtwz") {
        "is malformed (it takes counts up to 8, with Hensel's letters for each, or up to 6 with H and 4 with V)"
    } else if text.contains('/') && text.ends_with('l') {
        "has a triangular neighborhood, which is not supported"
    } else {
        "is not a rule or a rule name that lifereel knows, such as B3/S23, B2-a/S12, W30, 345/2/4 or WireWorld"
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.family {
            Family::Binary(table) => {
                let text = plainest(|neighborhood| counts::spell(table, neighborhood));
                f.write_str(
                    &text.or_else(|| spell_wolfram(table)).unwrap_or_else(|| spell_map(table)),
                )
            }
            Family::Generations(table, states) => {
                let text = plainest(|neighborhood| generations::spell(table, states, neighborhood));
                f.write_str(&text.unwrap_or_else(|| format!("{}/{states}", spell_map(table))))
            }
            Family::Larger(larger) => f.write_str(&larger.spelling),
            Family::Table(file) => f.write_str(&file.name),
        }
    }
}

/// A rule that has no letters for a smaller neighborhood is plainest in that one.
fn plainest(spell: impl Fn(Neighborhood) -> Option<String>) -> Option<String> {
    Neighborhood::ALL
        .into_iter()
        .filter_map(spell)
        .min_by_key(|text| text.contains(char::is_lowercase))
}

/// The highest bit comes first.
fn byte_of(holds: impl Fn(Pattern) -> bool) -> u8 {
    (0..8).fold(0, |byte, bit| byte << 1 | u8::from(holds(bit)))
}

fn spell_wolfram(table: Truth) -> Option<String> {
    let number = byte_of(|bit| table.holds((7 - bit) << 6));
    (number.is_multiple_of(2) && wolfram(number) == table).then(|| format!("W{number}"))
}

fn spell_map(table: Truth) -> String {
    let bytes: Vec<_> =
        (0..PATTERNS).step_by(8).map(|first| byte_of(|bit| table.holds(first + bit))).collect();
    format!("MAP{}", BASE64.encode(bytes))
}
