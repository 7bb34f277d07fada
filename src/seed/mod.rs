//! Seeds: where the first generation comes from, and the world that it is placed in.

mod addition;
mod apgcode;
mod builtin;
mod coordinates;
mod detect;
mod foreign;
mod grid_lines;
mod in_memory;
mod jpeg;
mod macrocell;
mod mcell;
mod options;
mod parsed;
mod picture;
mod placement;
mod rle;
mod rle_body;
mod rle_writer;
mod rule_search;
mod soup;
mod source;
mod states;
mod text;
mod typed;
mod words;

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use addition::{Addition, Turn};
pub use builtin::{Builtin, builtins};
pub use options::SeedOptions;
use parsed::{Format, ParsedPattern};
use placement::Placement;
use source::Source;

use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, Pattern, Resources, World};
use crate::rules::Rule;

/// Generation 0, with its rule and its edges.
#[derive(Clone)]
pub struct Seed {
    name: OsString,
    /// How its file was read, and how many live cells that gave.
    reading: Option<(String, u128)>,
    pattern: Pattern,
    /// The pattern before its cells were flipped, if any were.
    untouched: Option<Pattern>,
    highest_state: u8,
    /// The places that a History or Super file marks, if it has any.
    pub(crate) marked: Option<Arc<Cells>>,
    pub(crate) max_memory: u64,
    /// The files that it was read from.
    pub(crate) paths: Vec<PathBuf>,
    /// Whether it spells words, and so has a use for a font.
    pub(crate) has_words: bool,
    /// Of a soup.
    pub(crate) density: Option<f64>,
    rule: Rule,
    pub(crate) placement: Placement,
    /// The view, unless a size is asked for or the action outgrows it.
    pub(crate) usual_view: Option<Rect>,
    pub(crate) rng_seed: Option<u64>,
    pub(crate) warnings: Vec<String>,
}

impl Seed {
    /// Loads what the command's `SEED` names: a file, `-` for standard input, `random`, a
    /// built-in, an apgcode or `text:WORDS`.
    pub fn load(source: impl AsRef<Path>, options: &SeedOptions) -> Result<Self> {
        Self::load_from(&Source::of(source.as_ref()), options)
    }

    /// Loads the seeds of several panels, each as [`Seed::load`] does. They share what is on standard
    /// input, and soups share the number that was drawn for the first.
    pub fn load_panels(panels: &[(impl AsRef<Path>, SeedOptions)]) -> Result<Vec<Self>> {
        let (mut seeds, mut piped) = (Vec::new(), None);
        for (path, options) in panels {
            let (mut source, mut options) = (Source::of(path.as_ref()), options.clone());
            match source {
                Source::Soup => {
                    options.rng_seed = options.rng_seed.or(seeds.iter().find_map(Self::rng_seed))
                }
                Source::StandardInput(_) => {
                    if piped.is_none() {
                        piped = Some(
                            detect::read_bytes(std::io::stdin())
                                .map_err(|error| source.locate(error))?,
                        );
                    }
                    source = Source::StandardInput(piped.as_deref());
                }
                _ => {}
            }
            seeds.push(Self::load_from(&source, &options)?);
        }
        Ok(seeds)
    }

    fn load_from(source: &Source, options: &SeedOptions) -> Result<Self> {
        let parsed = source.read(options)?;
        // A number that was drawn goes into the name, so that the next soup does not replace it.
        let drawn = parsed.rng_seed.filter(|_| options.rng_seed.is_none());
        let name = drawn.map_or_else(|| source.name(), |number| format!("random-{number}").into());
        let border = parsed.claimed.map(|(width, height)| Rect::new(0, 0, width, height));
        let mut seed = Self::new(&name, parsed, options).map_err(|error| source.locate(error))?;
        match source {
            // A built-in that is written with a dead border looks best inside that border.
            Source::Builtin(_) => {
                seed.usual_view = border
                    .filter(|&border| Some(border) != seed.bounds() && options.edges.is_none())
            }
            Source::Words(_) => seed.has_words = true,
            _ => {}
        }
        seed.warnings = seed.warnings.iter().map(|warning| source.located(warning)).collect();
        Ok(seed)
    }

    /// The [name](Seed::name) that `source` has when it is loaded, but for a soup's drawn number.
    pub fn name_of(source: impl AsRef<Path>) -> OsString {
        Source::of(source.as_ref()).name()
    }

    /// Whether `source` stands for a random soup.
    pub fn is_soup(source: &Path) -> bool {
        matches!(Source::of(source), Source::Soup)
    }

    /// Reads a pattern, a typed board or a picture, telling which by its content.
    pub fn read(source: impl Read, name: impl AsRef<OsStr>, options: &SeedOptions) -> Result<Self> {
        Self::new(name.as_ref(), detect::read(source, options)?, options)
    }

    fn new(name: &OsStr, mut parsed: ParsedPattern, options: &SeedOptions) -> Result<Self> {
        let (rule, grid) = rule_search::rule_and_grid(&mut parsed, options)?;
        states::fit(&mut parsed, rule, options)?;
        let population = || parsed.pattern.read(|cells| cells.population());
        let reading = parsed.reading().map(|how| (how, population()));
        addition::add_all(&mut parsed, rule, options)?;
        let untouched = addition::toggle_all(&mut parsed, options)?;
        let placement = Placement::new(&parsed, grid, rule, options)?;
        let idle = [
            (
                options.alive.is_some() && !matches!(parsed.format, Format::Typed { .. }),
                "--alive has no effect: the seed is not a typed board",
            ),
            (
                options.density.is_some() && parsed.rng_seed.is_none(),
                "--density has no effect: the seed is not 'random'",
            ),
            (
                options.rng_seed.is_some() && parsed.rng_seed.is_none(),
                "--rng-seed has no effect: the seed is not 'random'",
            ),
            (
                options.rule_folders.iter().any(|folder| !folder.is_dir()),
                "--rules has no effect: it is not a folder",
            ),
            (
                options.invert && !matches!(parsed.format, Format::Picture { .. }),
                "--invert has no effect: the seed is not a picture",
            ),
            (
                options.at.is_some() && placement.board.is_none() && placement.grid.is_none(),
                "--at has no effect without --board",
            ),
        ];
        parsed
            .warnings
            .extend(idle.iter().filter(|(idle, _)| *idle).map(|(_, warning)| warning.to_string()));
        let ParsedPattern { pattern, rng_seed, warnings, paths, marked, states, .. } = parsed;
        Ok(Self {
            name: name.into(),
            reading,
            pattern,
            max_memory: options.max_memory,
            untouched,
            highest_state: states.highest(),
            marked: (marked.block_count() > 0).then(|| Arc::new(marked)),
            paths,
            has_words: options
                .additions
                .iter()
                .any(|addition| addition.source.to_string_lossy().starts_with(words::PREFIX)),
            density: rng_seed.map(|_| options.density.unwrap_or(soup::USUAL_DENSITY)),
            rule,
            placement,
            usual_view: None,
            rng_seed,
            warnings,
        })
    }

    /// The built-in's name, or the file's without its extensions. A soup is `random`, or
    /// `random-NUMBER` if its number was drawn.
    pub fn name(&self) -> &OsStr {
        &self.name
    }

    /// How its file was read, such as `typed board, 6x6, '#' alive`; `None` if it had none.
    pub fn reading(&self) -> Option<&str> {
        self.reading.as_ref().map(|(how, _)| how.as_str())
    }

    /// The number of live cells in its file, before any were added or flipped.
    pub fn population_as_read(&self) -> Option<u128> {
        self.reading.as_ref().map(|&(_, population)| population)
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.pattern.read(|cells| cells.population())
    }

    /// The box of the live cells, measured from the top-left of the seed as written.
    pub fn bounds(&self) -> Option<Rect> {
        self.own_bounds().map(|bounds| self.placement.as_written(bounds))
    }

    /// The board, if it has one, measured from the top-left of the seed as written.
    pub fn board(&self) -> Option<Rect> {
        self.placement.board.map(|board| self.placement.as_written(board))
    }

    /// What lies past the board, in the words of `--edges` where it has some: `infinite`, `dead`,
    /// `torus`, `mobius`, `cylinder` or `klein`; else `cross-surface`, `sphere`, or with one infinite
    /// axis `tube` or `strip`.
    pub fn edges(&self) -> &'static str {
        self.placement.grid.map_or("infinite", |(_, topology)| topology.name())
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The same cells and edges under another rule. It cannot be run unless that has all their states.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The box of the live cells, in the world's own coordinates.
    pub(crate) fn own_bounds(&self) -> Option<Rect> {
        self.pattern.read(|cells| cells.bounds())
    }

    /// The number that makes the same soup again, if it is one.
    pub fn rng_seed(&self) -> Option<u64> {
        self.rng_seed
    }

    pub(crate) fn world(&self, threads: usize) -> Result<World> {
        self.world_of(&self.pattern, threads)
    }

    pub(crate) fn is_toggled(&self) -> bool {
        self.untouched.is_some()
    }

    /// The world in which no cell was flipped, if any was.
    pub(crate) fn untouched_world(&self, threads: usize) -> Result<Option<World>> {
        self.untouched.as_ref().map(|pattern| self.world_of(pattern, threads)).transpose()
    }

    fn world_of(&self, pattern: &Pattern, threads: usize) -> Result<World> {
        states::check(self.highest_state, self.rule)?;
        World::new(
            pattern,
            self.placement.grid,
            self.rule,
            Resources { threads, max_memory: self.max_memory },
        )
    }
}

impl Builtin {
    /// Loads it, even if a file has the same name.
    pub fn load(self, options: &SeedOptions) -> Result<Seed> {
        Seed::load_from(&Source::Builtin(self), options)
    }
}
