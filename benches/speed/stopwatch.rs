//! Wall time and peak memory of whole processes, and Markdown tables to show them in.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 3;
/// In a round, a job is repeated until it has had this long or so many runs.
const SECONDS_PER_ROUND: f64 = 0.2;
const MOST_RUNS_PER_ROUND: usize = 9;

/// `lifereel` stands for this build.
fn words(line: &str) -> Vec<String> {
    let own = |word: String| {
        if word == "lifereel" { env!("CARGO_BIN_EXE_lifereel").into() } else { word }
    };
    shlex::split(line).expect("balanced quotes").into_iter().map(own).collect()
}

/// Runs a command, reads its standard output away, and returns its standard error.
pub fn run(line: &str) -> String {
    let words = words(line);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().unwrap_or_else(|cause| panic!("{}: {cause}; see docs/speed.md", words[0]));
    let (mut pipe, mut buffer) = (child.stdout.take().expect("a pipe"), vec![0; 1 << 17]);
    // Both pipes are read at once, because a command stops when either is full.
    let reader =
        std::thread::spawn(move || while pipe.read(&mut buffer).expect("a readable pipe") > 0 {});
    let output = child.wait_with_output().expect("an exit status");
    reader.join().expect("a readable pipe");
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{line}: {said}");
    said
}

/// The median time of `job`, in milliseconds.
pub fn median(mut job: impl FnMut()) -> f64 {
    let mut times = Vec::new();
    (0..ROUNDS).for_each(|_| time_round(&mut job, &mut times));
    median_of(times)
}

/// The median times of two commands. They take turns, so that a busy spell of the machine slows both.
pub fn side_by_side(one: &str, other: &str) -> (f64, f64) {
    let (mut ones, mut others) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        time_round(&mut || drop(run(one)), &mut ones);
        time_round(&mut || drop(run(other)), &mut others);
    }
    (median_of(ones), median_of(others))
}

fn time_round(job: &mut impl FnMut(), times: &mut Vec<f64>) {
    let round = Instant::now();
    for _ in 0..MOST_RUNS_PER_ROUND {
        let start = Instant::now();
        job();
        times.push(1000.0 * start.elapsed().as_secs_f64());
        if round.elapsed().as_secs_f64() > SECONDS_PER_ROUND {
            break;
        }
    }
}

fn median_of(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn millis(line: &str) -> f64 {
    median(|| drop(run(line)))
}

/// Peak resident memory in megabytes, as GNU time reports it.
pub fn peak_megabytes(line: &str) -> f64 {
    megabytes(&run(&format!("time -f %M {line}")))
}

fn megabytes(said: &str) -> f64 {
    let kibibytes = said.lines().last().and_then(|line| line.parse::<f64>().ok());
    kibibytes.expect("GNU time's figure") * 1024.0 / 1e6
}

/// One run of a job that has `--json`: its report unless it was refused, its seconds and its peak megabytes.
pub fn report_and_cost(line: &str) -> (Option<serde_json::Value>, f64, f64) {
    let start = Instant::now();
    let output =
        Command::new("time").args(["-f", "%M"]).args(words(line)).output().expect("GNU time");
    let seconds = start.elapsed().as_secs_f64();
    (
        serde_json::from_slice(&output.stdout).ok(),
        seconds,
        megabytes(&String::from_utf8_lossy(&output.stderr)),
    )
}

/// The size of a file, or of the files in a folder.
pub fn bytes(path: &str) -> u64 {
    let size = |path: &std::path::Path| path.metadata().expect("an output").len();
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| size(&entry.path())).sum(),
        Err(_) => size(path.as_ref()),
    }
}

pub fn heading(columns: &str) {
    println!("| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}
