//! The patterns in `seeds/`, embedded in the binary.

use crate::error::Error;

/// A pattern that [`Seed::load`](super::Seed::load) knows by name.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// Its name, such as `glider-gun`.
    pub name: &'static str,
    /// What it is, such as `gun`.
    pub kind: &'static str,
    /// One line about it.
    pub description: &'static str,
    pub(super) rle: &'static str,
}

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../seeds/", $name, ".rle")))),*]
    };
}

const FILES: &[(&str, &str)] = &embed![
    "cell",
    "block",
    "tub",
    "boat",
    "beehive",
    "loaf",
    "eater",
    "blinker",
    "toad",
    "beacon",
    "pulsar",
    "quasar",
    "pentadecathlon",
    "queen-bee-shuttle",
    "glider",
    "lwss",
    "mwss",
    "hwss",
    "loafer",
    "copperhead",
    "glider-gun",
    "simkin-gun",
    "puffer",
    "spacefiller",
    "honey-farm",
    "diehard",
    "b-heptomino",
    "pi-heptomino",
    "r-pentomino",
    "acorn",
    "rule-30",
    "brians-brain",
    "wireworld",
    "langtons-ant",
];

/// Every built-in pattern, simplest first.
pub fn builtins() -> impl Iterator<Item = Builtin> {
    FILES.iter().map(|&(name, rle)| {
        let summary = rle.lines().find_map(|line| line.strip_prefix("#C ")?.split_once(": "));
        let (kind, description) = summary.unwrap_or_default();
        Builtin { name, kind, description, rle }
    })
}

fn simplified(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_lowercase()
}

pub fn same_name(one: &str, other: &str) -> bool {
    simplified(one) == simplified(other)
}

/// The error for a seed that is neither a file nor a built-in.
pub fn unknown(name: &str) -> Error {
    let wanted = simplified(name);
    let likeness = |name: &str| {
        let name = simplified(name);
        let is_part = wanted.len() > 2 && name.contains(&wanted);
        strsim::normalized_damerau_levenshtein(&name, &wanted) + if is_part { 0.5 } else { 0.0 }
    };
    let names = builtins().map(|builtin| builtin.name).chain(["random"]);
    let mut nearest: Vec<_> =
        names.map(|name| (likeness(name), name)).filter(|&(likeness, _)| likeness >= 0.5).collect();
    nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest: Vec<_> = nearest.iter().take(3).map(|&(_, name)| name).collect();
    let hint = if nearest.is_empty() {
        String::new()
    } else {
        format!("did you mean {}? ", nearest.join(" or "))
    };
    Error::input(format!(
        "no such file or built-in seed: '{name}'; {hint}--list shows the built-ins"
    ))
}
