//! The options that decide how a seed is read and placed.

use std::path::PathBuf;

use super::addition::Addition;
use crate::geometry::Size;
use crate::growable::Growable;
use crate::life::Edges;

/// How a seed is read, and the world around it.
#[derive(Clone, Debug)]
pub struct SeedOptions {
    /// The board in cells. On the infinite plane, the window that is drawn.
    pub board: Option<Size>,
    /// Where the seed's top-left goes on the board; centered if `None`.
    pub at: Option<(i64, i64)>,
    /// Overrides the seed's own edges.
    pub edges: Option<Edges>,
    /// Overrides the seed's own rule, in any spelling that a file may use: `B36/S23`,
    /// `Life:T40,30`, `WireWorld`. It may also be the path of a `.rule` file.
    pub rule: Option<String>,
    /// Where to look for a rule's file, after the pattern's own folder.
    pub rule_folders: Vec<PathBuf>,
    /// In a picture, light is alive instead of dark.
    pub invert: bool,
    /// The live symbol of a typed board; by convention if `None`.
    pub alive: Option<char>,
    /// The share of live cells in a random soup; 0.5 if `None`.
    pub density: Option<f64>,
    /// Fixes a random soup; drawn and reported if `None`.
    pub rng_seed: Option<u64>,
    /// Other seeds in the same world.
    pub additions: Vec<Addition>,
    /// Cells to flip, from the top-left of the seed as written.
    pub toggles: Vec<(i64, i64)>,
    /// A font file for a seed that spells words.
    pub font: Option<PathBuf>,
    /// The most memory, in bytes, that the cells may take.
    pub max_memory: u64,
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Default for SeedOptions {
    fn default() -> Self {
        let max_memory = 2 << 30;
        Self {
            board: None,
            at: None,
            edges: None,
            rule: None,
            rule_folders: Vec::new(),
            invert: false,
            alive: None,
            density: None,
            rng_seed: None,
            additions: Vec::new(),
            toggles: Vec::new(),
            font: None,
            max_memory,
            non_exhaustive: Growable,
        }
    }
}
