//! One output: loads its seeds, renders them and words its report.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};

use lifereel::{Error, ErrorKind, Observer, Options, Output, Report, Result, Seed, SeedOptions};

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
    if let [(source, panel)] = &panels[..] {
        return Ok(vec![options.load_seed(source, panel)?]);
    }
    let (mut seeds, mut piped): (Vec<Seed>, _) = (Vec::new(), Vec::new());
    for (source, mut panel) in panels {
        // Soups share the number that was drawn for the first.
        if Seed::is_soup(source) {
            panel.rng_seed = panel.rng_seed.or(seeds.iter().find_map(Seed::rng_seed));
        }
        if source != Path::new("-") {
            seeds.push(Seed::load(source, &panel)?);
            continue;
        }
        let in_pipe = |why: String| Error::new(ErrorKind::Input, format!("standard input: {why}"));
        std::io::stdin().read_to_end(&mut piped).map_err(|cause| in_pipe(cause.to_string()))?;
        seeds.push(
            Seed::read(&piped[..], Seed::name_of(source), &panel)
                .map_err(|error| in_pipe(error.to_string()))?,
        );
    }
    Ok(seeds)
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
