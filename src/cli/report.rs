//! What the command prints: the closing report, as text or JSON, and the list of built-ins.

use std::borrow::Cow;

use bytesize::ByteSize;
use lifereel::{Finding, Output, Report, Scale, Seed, SeedOptions};
use serde::Serialize;

/// Bytes, since the ffmpeg command holds a path that need not be UTF-8.
pub fn text(report: &Report, output: &Output, seed: &Seed, dry_run: bool) -> Vec<u8> {
    let Report {
        frames,
        width,
        height,
        cell,
        first_generation: first,
        last_generation: last,
        population,
        ..
    } = report;
    let name = if output.is_standard_output() {
        "standard output".into()
    } else {
        output.path().to_string_lossy()
    };
    let mut shape =
        format!("{frames} frame{}, {width}x{height} pixels", if *frames == 1 { "" } else { "s" });
    if *frames > 1 && report.seconds > 0.0 {
        shape += &format!(", {:.1} s", report.seconds);
    }
    let span = if first == last {
        format!("generation {first}")
    } else {
        format!("generations {first} to {last}")
    };
    let mut written = match dry_run {
        true => format!("would write {name}: {shape}"),
        false => format!("wrote {name}: {shape}, {}", ByteSize(report.bytes).display().si()),
    };
    if report.replaced {
        written += if output.is_sequence() {
            "; replaced the earlier frames"
        } else {
            "; replaced the earlier file"
        };
    }
    let board = seed.board().unwrap_or(report.view);
    let board = format!("{}x{}", board.width, board.height);
    let cells = seed.population();
    let lines = [
        seed.reading()
            .map(|how| format!("read as {how}, {cells} cell{}", if cells == 1 { "" } else { "s" })),
        Some(written),
        Some(format!("{span}, population {population}: {}", reason(report))),
        match seed.edges() {
            "infinite" => None,
            edges => Some(format!("on a {board} board with {edges} edges")),
        },
        report.shrunk_from.map(|usual| {
            format!("shrank the cells from {usual} to {cell} pixels to fit --max-bytes")
        }),
        report.rng_seed.map(|number| {
            format!("random seed {number} (repeat it with --rng-seed {number} --board {board})")
        }),
    ];
    let mut text =
        lines.into_iter().flatten().map(|line| line + "\n").collect::<String>().into_bytes();
    if let Some(command) = report.ffmpeg_command.as_ref().filter(|_| !dry_run) {
        text.extend([&b"to make a video:\n"[..], command, b"\n"].concat());
    }
    text
}

/// To a microsecond, so that sums of delays print as they were meant.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

fn reason(report: &Report) -> String {
    match (report.finding, report.cut) {
        (Some(finding), false) if report.ending == lifereel::Ending::Loop => {
            format!("{finding}; a seamless loop")
        }
        (Some(finding), false) => finding.to_string(),
        (Some(finding), true) => {
            format!("cut at 600 steps (-n or --duration goes further); {finding}")
        }
        (None, true) => "cut at 600 steps (-n or --duration goes further)".into(),
        (None, false) => "stopped at the generation limit".into(),
    }
}

#[derive(Serialize)]
struct Json<'r> {
    output: Cow<'r, str>,
    frames: u64,
    seconds: f64,
    width: u32,
    height: u32,
    cell: serde_json::Value,
    bytes: u64,
    first_generation: u64,
    last_generation: u64,
    population: u128,
    stop: String,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    rule: String,
    edges: &'static str,
    rng_seed: Option<u64>,
    seed: SeedJson,
    view: ViewJson,
}

#[derive(Serialize)]
struct SeedJson {
    population: u128,
    width: i64,
    height: i64,
}

#[derive(Serialize)]
struct ViewJson {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

pub fn json(report: &Report, output: &Output, seed: &Seed) -> String {
    let Report {
        frames,
        width,
        height,
        bytes,
        first_generation,
        last_generation,
        population,
        rng_seed,
        view,
        ..
    } = *report;
    let bounds = seed.bounds().unwrap_or_default();
    let json = Json {
        output: output.path().to_string_lossy(),
        frames,
        seconds: rounded(report.seconds),
        width,
        height,
        cell: match report.cell {
            Scale::PixelsPerCell(pitch) => pitch.into(),
            other => other.as_f64().into(),
        },
        bytes,
        first_generation,
        last_generation,
        population,
        stop: report.ending.to_string(),
        period: report.finding.and_then(Finding::period),
        displacement: report.finding.and_then(Finding::displacement),
        rule: report.rule.to_string(),
        edges: seed.edges(),
        rng_seed,
        seed: SeedJson {
            population: seed.population(),
            width: bounds.width,
            height: bounds.height,
        },
        view: ViewJson { x: view.x, y: view.y, width: view.width, height: view.height },
    };
    serde_json::to_string(&json).expect("numbers and strings always serialize") + "\n"
}

pub fn builtins() -> lifereel::Result<String> {
    let row = |builtin: lifereel::Builtin| {
        let bounds = builtin.load(&SeedOptions::default())?.bounds().unwrap_or_default();
        let size = format!("{}x{}", bounds.width, bounds.height);
        Ok(format!("{:15} {:12} {size:6} {}\n", builtin.name, builtin.kind, builtin.description))
    };
    lifereel::builtins().map(row).collect()
}
