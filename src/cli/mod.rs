//! From arguments to a job, and from its outcome to an exit status.

mod args;
mod help;
mod monitor;
mod report;
mod signals;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use args::Args;
use clap::{CommandFactory, Parser};
use lifereel::{Error, ErrorKind, Observer, Result};
use monitor::Monitor;
use signals::Signals;

pub fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match Signals::catch() {
        Ok(signals) => {
            let outcome = run(&args, &signals);
            signals.end_if_received();
            outcome
        }
        Err(cause) => Err(Error::new(ErrorKind::Output, format!("cannot catch signals: {cause}"))),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let status: u8 = match error.kind() {
        ErrorKind::ClosedPipe => return ExitCode::SUCCESS,
        ErrorKind::Usage => 2,
        _ => 1,
    };
    say(format!("error: {error}\n").as_bytes());
    status.into()
}

fn run(args: &Args, signals: &Signals) -> Result<()> {
    if args.running.summary {
        return print(help::SUMMARY.as_bytes());
    }
    if let Some(shell) = args.running.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "lifereel", &mut script);
        return print(&script);
    }
    let Some(source) = &args.seed else { return print(report::builtins()?.as_bytes()) };
    let monitor = Monitor::start(args.running.quiet, signals);
    let (seed_options, options) = (args.seed_options(), args.options());
    // The default output's name comes from the seed, but its kind does not.
    options.check_early(&seed_options, &args.output("seed".as_ref())?)?;
    let seed = options.load_seed(source, &seed_options)?;
    let output = args.output(seed.name())?;
    if args.output.force && !output.is_sequence() {
        monitor.warn("--force has no effect: only a PNG sequence needs it");
    }
    let report = lifereel::render(&seed, &options, &output, &monitor)?;
    drop(monitor);
    if !args.running.quiet {
        say(&report::text(&report, &output, &seed, options.dry_run));
    }
    if args.running.json { print(report::json(&report, &output, &seed).as_bytes()) } else { Ok(()) }
}

fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|cause| {
        let kind = if cause.kind() == io::ErrorKind::BrokenPipe {
            ErrorKind::ClosedPipe
        } else {
            ErrorKind::Output
        };
        Error::new(kind, format!("cannot write standard output: {cause}"))
    })
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
fn say(bytes: &[u8]) {
    let _ = io::stderr().write_all(bytes);
}
