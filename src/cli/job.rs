//! One output: loads its seeds, renders them and words its report.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use lifereel::{Observer, Options, Output, Report, Result, Seed, SeedOptions};

use super::args::Args;
use super::naming::{self, NAME};

/// The default output of many seeds is named after so many of them.
const MOST_NAMES: usize = 3;

pub struct Done {
    pub seeds: Vec<Seed>,
    pub output: Output,
    pub report: Report,
}

/// Refuses what is sure to be refused, before any seed is read.
pub fn check(args: &Args, options: &Options) -> Result<()> {
    // An output's name may come from the seed, but its kind does not.
    options
        .check_early(&args.seed_options(&args.seeds[0])[0], &naming::output(args, "seed".as_ref())?)
}

/// Renders a panel for each of `sources` and each flag that was repeated.
pub fn run(
    args: &Args,
    mut options: Options,
    sources: &[PathBuf],
    observer: &dyn Observer,
) -> Result<Done> {
    let seeds = load(args, &options, sources)?;
    let name = name_of(&seeds);
    let output = naming::output(args, &name)?;
    if args.output.force && !output.is_sequence() {
        observer.warn("--force has no effect: only a PNG sequence needs it");
    }
    for text in options.picture.caption.iter_mut().chain(&mut options.picture.titles) {
        *text = text.replace(NAME, &name.to_string_lossy());
    }
    options.timeline = options.timeline.map(|path| naming::filled_in(&path, &name));
    let report = lifereel::render_panels(&seeds, &options, &output, observer)?;
    Ok(Done { seeds, output, report })
}

fn load(args: &Args, options: &Options, sources: &[PathBuf]) -> Result<Vec<Seed>> {
    let panels: Vec<(&Path, SeedOptions)> = sources
        .iter()
        .flat_map(|source| {
            args.seed_options(source).into_iter().map(|panel| (source.as_path(), panel))
        })
        .collect();
    match &panels[..] {
        [(source, panel)] => Ok(vec![options.load_seed(source, panel)?]),
        _ => Seed::load_panels(&panels),
    }
}

fn name_of(seeds: &[Seed]) -> OsString {
    let mut names: Vec<&OsStr> = Vec::new();
    for (index, seed) in seeds.iter().enumerate() {
        let is_another_soup = seed.rng_seed().is_some()
            && seeds[..index].iter().any(|earlier| earlier.rng_seed().is_some());
        if !names.contains(&seed.name()) && !is_another_soup {
            names.push(seed.name());
        }
    }
    if names.len() > MOST_NAMES {
        names.splice(MOST_NAMES.., ["etc".as_ref()]);
    }
    names.join(OsStr::new("-"))
}
