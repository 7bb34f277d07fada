//! Reads and writes a rule in whichever notation suits it.

use std::{fmt, str::FromStr};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, general_purpose::NO_PAD};

use super::truth::{CENTER, PATTERNS, Pattern, Truth};
use super::{Neighborhood, Rule, counts};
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
];

/// Golly takes a MAP with or without padding, and ignores the bits that are left over.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    NO_PAD
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let lower = compact.to_ascii_lowercase();
        // A History rule only adds marks to the cells of its base rule.
        let lower = lower.strip_suffix("history").unwrap_or(&lower);
        let key: String = lower.chars().filter(char::is_ascii_alphanumeric).collect();
        if let Some((_, counts)) = NAMED.iter().find(|(name, _)| *name == key) {
            return counts.parse();
        }
        let table = if lower.starts_with("map") {
            read_map(&compact[3..lower.len()])
        } else if let Some(number) = lower.strip_prefix('w').and_then(|number| number.parse().ok())
        {
            Some(wolfram(number)).filter(|_| number % 2 == 0)
        } else {
            counts::read(lower)
        };
        table.map(Self::of).ok_or_else(|| {
            let text: String = text.trim().chars().take(60).collect();
            Error::input(format!(
                "rule '{}' {}; only rules of two states and a 3x3 block are supported, such as \
                 B3/S23, B2-a/S12 or W30",
                text.escape_debug(),
                fault_of(lower)
            ))
        })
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
    let counts_and = |more: &str| only(&format!("bs/_-vhcekainyqjrtwz{more}"));
    if text.ends_with("super") {
        "is a multi-state rule"
    } else if text.starts_with("map") {
        "is malformed (a MAP has 86, 22 or 6 characters of base64)"
    } else if !text.contains(|c: char| c.is_ascii_digit()) {
        "is not a rule or a rule name that lifereel knows"
    } else if text.starts_with('r') && text.contains(',') {
        "is a Larger than Life rule"
    } else if text.starts_with('w') && only("w") {
        "is not one of Wolfram's even rules from W0 to W254; an odd one would light the whole empty plane"
    } else if counts_and("g") && (text.matches('/').count() == 2 || text.contains('g')) {
        "is a multi-state Generations rule"
    } else if counts_and("") {
        "is malformed (it takes counts up to 8, with Hensel's letters for each, or up to 6 with H and 4 with V)"
    } else {
        "is not a rule or a rule name that lifereel knows"
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spellings = Neighborhood::ALL
            .into_iter()
            .filter_map(|neighborhood| counts::spell(self.table, neighborhood));
        // A rule that has no letters for a smaller neighborhood is plainest in that one.
        if let Some(text) = spellings.min_by_key(|text| text.contains(char::is_lowercase)) {
            return f.write_str(&text);
        }
        let byte = |holds: &dyn Fn(Pattern) -> bool| {
            (0..8).fold(0, |byte, bit| byte << 1 | u8::from(holds(bit)))
        };
        let number = byte(&|bit| self.table.holds((7 - bit) << 6));
        if number % 2 == 0 && wolfram(number) == self.table {
            return write!(f, "W{number}");
        }
        let bytes: Vec<_> = (0..PATTERNS)
            .step_by(8)
            .map(|first| byte(&|bit| self.table.holds(first + bit)))
            .collect();
        write!(f, "MAP{}", BASE64.encode(bytes))
    }
}
