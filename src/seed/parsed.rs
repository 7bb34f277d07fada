//! What a reader found in a file, before it is placed in a world.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, Edges, GridSuffix, Pattern};
use crate::rules::Rule;

/// How a file was read.
#[derive(Clone, Copy)]
pub enum Format {
    /// There was no file.
    Generated,
    Named(&'static str),
    MCell,
    Typed {
        alive: char,
    },
    Picture {
        has_grid: bool,
        light_is_alive: bool,
    },
}

/// Each state above 1 that is higher than all before it in a file, after the number of its line.
#[derive(Default)]
pub struct StatesSeen(Vec<(usize, u8)>);

impl StatesSeen {
    pub fn add(&mut self, line: usize, state: u8) {
        if state > self.highest() {
            self.0.push((line, state));
        }
    }

    pub fn highest(&self) -> u8 {
        self.0.last().map_or(1, |&(_, state)| state)
    }

    /// The first that `rule` does not have.
    pub fn first_unknown_to(&self, rule: Rule) -> Option<(usize, u8)> {
        self.0.iter().copied().find(|&(_, state)| u16::from(state) >= rule.states())
    }
}

pub struct ParsedPattern {
    pub pattern: Pattern,
    /// Everything that the file spells out, dead cells included.
    pub body: Rect,
    /// What the positions that a user gives and gets are measured from: as a rule, the body's top-left.
    pub origin: (i64, i64),
    /// The width and height that an RLE header claims.
    pub claimed: Option<(i64, i64)>,
    /// Where the file puts the body's top-left, from the center of a bounded grid.
    pub position: Option<(i64, i64)>,
    /// Whether the file says that it was saved at an odd generation.
    pub is_odd: bool,
    /// The file's rule, after the number of its line.
    pub rule: Option<(usize, String)>,
    /// A rule file that follows the cells, after how many lines precede it.
    pub own_rule: Option<(usize, String)>,
    pub states: StatesSeen,
    /// The places that a History or Super file marks, whether they are alive or not.
    pub marked: Cells,
    /// The files that it was read from.
    pub paths: Vec<PathBuf>,
    /// That of its own file.
    pub folder: Option<PathBuf>,
    pub edges: Edges,
    pub format: Format,
    pub rng_seed: Option<u64>,
    pub warnings: Vec<String>,
}

impl ParsedPattern {
    pub fn new(pattern: Pattern, body: Rect, edges: Edges) -> Self {
        Self {
            pattern,
            body,
            origin: (body.x, body.y),
            claimed: None,
            position: None,
            is_odd: false,
            rule: None,
            own_rule: None,
            states: StatesSeen::default(),
            marked: Cells::default(),
            paths: Vec::new(),
            folder: None,
            edges,
            format: Format::Generated,
            rng_seed: None,
            warnings: Vec::new(),
        }
    }

    pub fn of_cells(cells: Cells, body: Rect, edges: Edges) -> Self {
        Self::new(Pattern::Cells(Arc::new(cells)), body, edges)
    }

    /// The format, the size as written and what was taken as alive, unless there was no file.
    pub fn reading(&self) -> Option<String> {
        let size = format!("{}x{}", self.body.width, self.body.height);
        match self.format {
            Format::Generated => None,
            Format::Named(name) => Some(format!("{name}, {size}")),
            Format::MCell => Some(format!("MCell, {size}")),
            Format::Typed { alive } => Some(format!("typed board, {size}, {alive:?} alive")),
            Format::Picture { has_grid, light_is_alive } => {
                let unit = if has_grid { "picture of a grid" } else { "picture" };
                Some(format!(
                    "{unit}, {size}, {} alive",
                    if light_is_alive { "light" } else { "dark" }
                ))
            }
        }
    }
}

/// Whether `text` is a rule that can be run, with or without a bounded grid.
pub fn is_rule(text: &str) -> bool {
    let (rule, grid) = split_suffix(text);
    rule.parse::<Rule>().is_ok() && grid.is_none_or(|grid| grid.parse::<GridSuffix>().is_ok())
}

pub fn split_suffix(rule: &str) -> (&str, Option<&str>) {
    // The path of a rule file may have colons of its own.
    let name_end = rule.rfind(".rule").unwrap_or(0);
    rule[name_end..]
        .find(':')
        .map_or((rule, None), |at| (&rule[..name_end + at], Some(&rule[name_end + at + 1..])))
}

/// The same cells block by block, which a huge tree may not have the memory for.
pub fn listed(cells: &dyn CellSet, max_memory: u64) -> Result<Cells> {
    check_memory(Cells::bytes_for(cells), max_memory)?;
    Ok(Cells::of(cells))
}

pub fn check_memory(bytes: u64, max_memory: u64) -> Result<()> {
    if bytes <= max_memory / 2 {
        return Ok(());
    }
    let limit = bytesize::ByteSize(max_memory);
    Err(Error::limit(format!(
        "the pattern's cells are past the memory limit of {limit}; raise --max-memory"
    )))
}

/// Whether a number of any length is odd.
pub fn is_odd(number: &str) -> bool {
    number.trim().ends_with(['1', '3', '5', '7', '9'])
}
