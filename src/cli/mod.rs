//! From arguments to a job, and from its outcome to an exit status.

mod args;
mod batch;
mod help;
mod job;
mod monitor;
mod naming;
mod options;
mod report;
mod signals;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use args::Args;
use clap::{CommandFactory, Parser};
use lifereel::{Error, ErrorKind, Result};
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
    if args.seeds.is_empty() {
        return print(report::builtins()?.as_bytes());
    }
    let options = args.options();
    job::check(args, &options)?;
    if batch::is_batch(args) {
        return batch::run(args, options, signals);
    }
    let done = job::run(args, options, &args.seeds, &Monitor::start(args.running.quiet, signals))?;
    if !args.running.quiet {
        say(&report::text(&done, args.running.dry_run));
    }
    if args.running.json { print(report::json(&done).as_bytes()) } else { Ok(()) }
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
