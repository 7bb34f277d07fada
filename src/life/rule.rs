//! Life-like rules and their spellings.

use std::{fmt, str::FromStr};

use crate::error::{Error, Result};

/// A Life-like rule: the neighbor counts at which a cell is born, and at which it survives.
///
/// It parses from `B36/S23`, `b36s23`, `S23/B36`, `23/36` or a name such as `HighLife`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    birth: u16,
    survival: u16,
}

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

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// The rule in which a dead cell is born, and a live one survives, at these neighbor counts.
    /// Fails for a count above 8, and for birth at 0.
    pub fn new(birth: &[u8], survival: &[u8]) -> Result<Self> {
        if birth.contains(&0) || birth.iter().chain(survival).any(|&count| count > 8) {
            return Err(Error::usage(
                "a rule takes birth counts from 1 to 8, and survival counts from 0 to 8",
            ));
        }
        let set = |counts: &[u8]| counts.iter().fold(0, |set, count| set | 1 << count);
        Ok(Self { birth: set(birth), survival: set(survival) })
    }

    /// Whether a cell with this many live neighbors is alive in the next generation.
    pub(crate) fn next(self, alive: bool, neighbors: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbors & 1 == 1
    }

    fn from_counts(text: &str) -> Option<Self> {
        let counts =
            |digits: &str| digits.chars().try_fold(0, |set, c| Some(set | 1 << c.to_digit(9)?));
        let first = |digits: &str| counts(digits.strip_suffix(['/', '_']).unwrap_or(digits));
        let (birth, survival) = if let Some(rest) = text.strip_prefix('b') {
            let (birth, survival) = rest.split_once('s').unwrap_or((rest, ""));
            (first(birth), counts(survival))
        } else if let Some(rest) = text.strip_prefix('s') {
            let (survival, birth) = rest.split_once('b')?;
            (counts(birth), first(survival))
        } else {
            let (survival, birth) = text.split_once('/')?;
            (counts(birth), counts(survival))
        };
        Some(Self { birth: birth?, survival: survival? })
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        // A History rule only adds marks to the cells of its base rule.
        let compact = compact.strip_suffix("history").unwrap_or(&compact);
        let key: String = compact.chars().filter(char::is_ascii_alphanumeric).collect();
        if let Some((_, counts)) = NAMED.iter().find(|(name, _)| *name == key) {
            return counts.parse();
        }
        let problem = match Self::from_counts(compact) {
            Some(rule) if !rule.next(false, 0) => return Ok(rule),
            Some(_) => "has B0, which would light the whole empty plane",
            None => other_family(compact),
        };
        let text: String = text.trim().chars().take(60).collect();
        Err(Error::input(format!(
            "rule '{}' {problem}; only Life-like rules without B0 are supported, such as B3/S23",
            text.escape_debug()
        )))
    }
}

/// Names the family of a lower-case rule that is not Life-like.
fn other_family(text: &str) -> &'static str {
    let only = |allowed: &str| text.chars().all(|c| c.is_ascii_digit() || allowed.contains(c));
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    if text.ends_with("super") {
        "is a multi-state rule"
    } else if text.starts_with("map") {
        "is a non-totalistic MAP rule"
    } else if !has_digit {
        "is not a rule or a rule name that lifereel knows"
    } else if text.starts_with('r') && text.contains(',') {
        "is a Larger than Life rule"
    } else if text.starts_with('w') && only("w") {
        "is a one-dimensional Wolfram rule"
    } else if text.ends_with('h') && only("bs/h") {
        "uses the hexagonal neighborhood"
    } else if text.ends_with('v') && only("bs/v") {
        "uses the von Neumann neighborhood"
    } else if only("bs/cg") && (text.matches('/').count() == 2 || text.contains('g')) {
        "is a multi-state Generations rule"
    } else if only("bs/") {
        "is malformed (it takes birth and survival counts from 0 to 8)"
    } else if only("bs/-cekainyqjrtwz") {
        "is a non-totalistic rule"
    } else {
        "is not a rule or a rule name that lifereel knows"
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| {
            (0..=8).filter(|&n| self.next(alive, n)).map(|n| n.to_string()).collect::<String>()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}
