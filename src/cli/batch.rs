//! A file for each of many seeds, made on every core.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indicatif::ProgressBar;
use lifereel::{Error, ErrorKind, Observer, Options, Result, Seed};

use super::args::Args;
use super::signals::Signals;
use super::{job, naming, print, report, say};

pub fn is_batch(args: &Args) -> bool {
    let has_many = args.seeds.len() > 1 || is_folder(&args.seeds[0]);
    has_many && args.output.output.as_deref().is_some_and(naming::has_name)
}

/// A folder that has the name of a built-in may well hold that one's frames.
fn is_folder(source: &Path) -> bool {
    source.is_dir()
        && !Seed::is_soup(source)
        && lifereel::builtins().all(|builtin| source != Path::new(builtin.name))
}

/// Fails if any seed did, after all the others are done.
pub fn run(args: &Args, mut options: Options, signals: &Signals) -> Result<()> {
    let sources = files_of(&args.seeds)?;
    check_outputs(args, &sources)?;
    let cores = args
        .running
        .threads
        .or(std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    options.threads = NonZeroUsize::new(cores / sources.len()).or(Some(NonZeroUsize::MIN));
    signals.allow_ending_at_once(false);
    let bar = if args.running.quiet {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(sources.len() as u64)
    };
    let (next, written) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || -> Result<()> {
        while let Some(source) =
            sources.get(next.fetch_add(1, Relaxed)).filter(|_| !signals.has_received())
        {
            let watcher = Watcher { source, bar: &bar, signals };
            match job::run(args, options.clone(), std::slice::from_ref(source), &watcher) {
                Ok(done) => {
                    written.fetch_add(1, Relaxed);
                    if !args.running.quiet {
                        bar.suspend(|| say(report::line(&done, options.dry_run).as_bytes()));
                    }
                    if args.running.json {
                        print(report::json(&done).as_bytes())?;
                    }
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => watcher.say("error", &error.to_string()),
            }
            bar.inc(1);
        }
        Ok(())
    };
    let outcome = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores.min(sources.len())).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    bar.finish_and_clear();
    outcome?;
    let (written, total) = (written.into_inner(), sources.len());
    let summary = format!(
        "{} {written} of {total} files",
        if options.dry_run { "would write" } else { "wrote" }
    );
    if written < total {
        return Err(Error::new(
            ErrorKind::Input,
            format!("{summary}; {} failed, as said above", total - written),
        ));
    }
    if !args.running.quiet {
        say(format!("{summary}\n").as_bytes());
    }
    Ok(())
}

/// The `sources`, with each folder replaced by the files in it that are not hidden.
fn files_of(sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for source in sources {
        if !is_folder(source) {
            files.push(source.clone());
            continue;
        }
        let refuse =
            |why: String| Error::new(ErrorKind::Input, format!("{}: {why}", source.display()));
        let entries = source.read_dir().and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
        let entries = entries.map_err(|cause| refuse(format!("cannot be read: {cause}")))?;
        let shown =
            entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut own: Vec<_> =
            shown.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        if own.is_empty() {
            return Err(refuse("the folder has no files; give one with patterns in it".into()));
        }
        own.sort();
        files.append(&mut own);
    }
    Ok(files)
}

/// Refuses seeds that would share an output, or one whose output is another's file.
fn check_outputs(args: &Args, sources: &[PathBuf]) -> Result<()> {
    let usage = |why: String| Err(Error::new(ErrorKind::Usage, why));
    if args.output.timeline.as_deref().is_some_and(|path| !naming::has_name(path)) {
        return usage("all seeds would share one --timeline; put {name} into it".into());
    }
    let inputs: HashMap<_, _> =
        sources.iter().filter_map(|source| Some((source.canonicalize().ok()?, source))).collect();
    let mut outputs = HashMap::new();
    for source in sources {
        let output = naming::output(args, &Seed::name_of(source))?;
        let (path, shown) = (output.path(), source.display());
        let resolved = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(other) = inputs.get(&resolved) {
            return usage(format!(
                "{shown} would overwrite the seed {}; write to another folder",
                other.display()
            ));
        }
        let alike: &mut Vec<(PathBuf, _)> =
            outputs.entry(resolved.to_string_lossy().to_lowercase()).or_default();
        let is_same =
            |(other, _): &&(PathBuf, &PathBuf)| *other == resolved || ignores_case(&resolved);
        if let Some((_, other)) = alike.iter().find(is_same) {
            return usage(format!(
                "{} and {shown} would both be written to {}; rename one, or draw them apart",
                other.display(),
                path.display()
            ));
        }
        alike.push((resolved, source));
    }
    Ok(())
}

/// Whether the disk that `path` would be on takes names that differ only in letter case for one.
fn ignores_case(path: &Path) -> bool {
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(".".as_ref());
    tempfile::NamedTempFile::with_prefix_in(".lifereel-", folder).is_ok_and(|probe| {
        probe.path().file_name().is_some_and(|name| folder.join(name.to_ascii_uppercase()).exists())
    })
}

/// Says which seed a message is about.
struct Watcher<'w> {
    source: &'w Path,
    bar: &'w ProgressBar,
    signals: &'w Signals,
}

impl Watcher<'_> {
    fn say(&self, kind: &str, message: &str) {
        let source = format!("{}: ", self.source.display());
        let line =
            format!("{kind}: {source}{}\n", message.strip_prefix(&source).unwrap_or(message));
        self.bar.suspend(|| say(line.as_bytes()));
    }
}

impl Observer for Watcher<'_> {
    fn warn(&self, message: &str) {
        self.say("warning", message);
    }

    fn cancelled(&self) -> bool {
        self.signals.has_received()
    }
}
