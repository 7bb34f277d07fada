//! What a reader found in a file, before it is placed in a world.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{Cells, Edges, Grid, Pattern, Rule};

pub struct Sketch {
    pub pattern: Pattern,
    /// Everything that the file spells out, dead cells included.
    pub body: Rect,
    /// The width and height that an RLE header claims.
    pub claimed: Option<(i64, i64)>,
    /// Where the file puts the body's top-left, from the center of a bounded grid.
    pub position: Option<(i64, i64)>,
    /// The file's rule, after the number of its line.
    pub rule: Option<(usize, String)>,
    pub edges: Edges,
    pub is_picture: bool,
    pub rng_seed: Option<u64>,
    pub warnings: Vec<String>,
}

impl Sketch {
    pub fn new(pattern: Pattern, body: Rect, edges: Edges) -> Self {
        Self {
            pattern,
            body,
            claimed: None,
            position: None,
            rule: None,
            edges,
            is_picture: false,
            rng_seed: None,
            warnings: Vec::new(),
        }
    }

    pub fn of_cells(cells: Cells, body: Rect, edges: Edges) -> Self {
        Self::new(Pattern::Cells(Arc::new(cells)), body, edges)
    }

    /// The file's rule and bounded grid, each unless `chosen` gives its own.
    pub fn rule_and_grid(&self, chosen: Option<&str>) -> Result<(Rule, Option<Grid>)> {
        let (line, own) = self.rule.as_ref().map_or((0, ""), |(line, text)| (*line, text));
        let (own_rule, own_grid) = split_suffix(own);
        let (rule, grid) = chosen.map(split_suffix).unzip();
        let in_flag = |error: Error| Error::usage(format!("--rule: {error}"));
        let in_file = |error: Error| error.at(format_args!("line {line}"));
        let rule = match rule {
            Some(rule) => rule.parse().map_err(in_flag)?,
            None if own_rule.trim().is_empty() => Rule::LIFE,
            None => own_rule.parse().map_err(in_file)?,
        };
        let grid = match grid.flatten() {
            Some(grid) => Some(grid.parse().map_err(in_flag)?),
            None => own_grid.map(str::parse).transpose().map_err(in_file)?,
        };
        Ok((rule, grid))
    }
}

fn split_suffix(rule: &str) -> (&str, Option<&str>) {
    rule.split_once(':').map_or((rule, None), |(rule, grid)| (rule, Some(grid)))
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
