//! What the command prints: the closing report, as text or JSON, and the list of built-ins.

use std::borrow::Cow;

use bytesize::ByteSize;
use lifereel::{Ending, Finding, Format, Output, Report, Scale, Seed, SeedOptions};
use serde::Serialize;

use super::job::Done;

/// Bytes, since the ffmpeg command holds a path that need not be UTF-8.
pub fn text(done: &Done, dry_run: bool) -> Vec<u8> {
    let Done { seeds, report, .. } = done;
    let mut lines = Vec::new();
    for (seed, (how, cells)) in
        seeds.iter().filter_map(|seed| Some((seed, seed.reading().zip(seed.population_as_read())?)))
    {
        let which =
            if seeds.len() > 1 { format!("{} ", seed.name().display()) } else { String::new() };
        lines.push(format!("read {which}as {how}, {}", counted(cells, "cell")));
    }
    lines.dedup();
    lines.push(written(done, dry_run));
    if report.panels.is_empty() {
        lines.push(story(report));
        lines.extend(edges(&seeds[0]));
    }
    for (panel, seed) in report.panels.iter().zip(seeds) {
        let edges = edges(seed).map_or(String::new(), |edges| format!("; {edges}"));
        lines.push(format!("{}: {}{edges}", panel.title, story(panel)));
    }
    lines.extend(report.shrunk_from.map(|usual| {
        format!("shrank the cells from {usual} to {} pixels to fit --max-bytes", report.cell)
    }));
    if let Some((number, board)) = seeds.iter().find_map(|seed| seed.rng_seed().zip(seed.board()))
        && seeds.iter().all(|seed| seed.rng_seed().is_none_or(|other| other == number))
    {
        lines.push(format!(
            "random seed {number} (repeat it with --rng-seed {number} --board {}x{})",
            board.width, board.height
        ));
    }
    let mut text = (lines.join("\n") + "\n").into_bytes();
    if let Some(command) = report.ffmpeg_command.as_ref().filter(|_| !dry_run) {
        text.extend([&b"to make a video:\n"[..], command, b"\n"].concat());
    }
    text
}

/// The report of one file of a batch.
pub fn line(done: &Done, dry_run: bool) -> String {
    let found = if done.report.panels.is_empty() {
        format!("; {}", reason(&done.report))
    } else {
        String::new()
    };
    format!("{}{found}\n", written(done, dry_run))
}

fn counted(count: u128, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn written(Done { output, report, .. }: &Done, dry_run: bool) -> String {
    let name = match output.is_standard_output() {
        true => "standard output".into(),
        false => output.path().to_string_lossy(),
    };
    let mut facts = match output.format() {
        Format::Rle => vec![counted(report.population, "cell")],
        _ => vec![
            counted(report.frames.into(), "frame"),
            format!("{}x{} pixels", report.width, report.height),
        ],
    };
    facts.extend(
        (report.frames > 1 && report.seconds > 0.0).then(|| format!("{:.1} s", report.seconds)),
    );
    facts.extend((!dry_run).then(|| ByteSize(report.bytes).display().si().to_string()));
    let replaced = match (report.replaced, output.is_sequence()) {
        (false, _) => "",
        (true, true) => "; replaced the earlier frames",
        (true, false) => "; replaced the earlier file",
    };
    format!(
        "{} {name}: {}{replaced}",
        if dry_run { "would write" } else { "wrote" },
        facts.join(", ")
    )
}

fn story(report: &Report) -> String {
    let span = match (report.first_generation, report.last_generation) {
        (first, last) if first == last => format!("generation {first}"),
        (first, last) => format!("generations {first} to {last}"),
    };
    format!("{span}, population {}: {}", report.population, reason(report))
}

fn edges(seed: &Seed) -> Option<String> {
    if matches!(seed.edges(), "tube" | "strip") {
        return Some(format!("on an endless {}", seed.edges()));
    }
    let board = seed.board().filter(|_| seed.edges() != "infinite")?;
    Some(format!("on a {}x{} board with {} edges", board.width, board.height, seed.edges()))
}

fn reason(report: &Report) -> String {
    const CUT: &str = "cut at 600 steps (-n or --duration goes further)";
    match (report.finding, report.cut) {
        (Some(finding), false) if report.ending == Ending::Loop => {
            format!("{finding}; a seamless loop")
        }
        (Some(finding), false) => finding.to_string(),
        (Some(finding), true) => format!("{CUT}; {finding}"),
        (None, true) => CUT.into(),
        (None, false) => "stopped at the generation limit".into(),
    }
}

#[derive(Serialize)]
struct Json<'r> {
    output: Cow<'r, str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    title: &'r str,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    panels: Vec<Json<'r>>,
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

pub fn json(Done { seeds, output, report }: &Done) -> String {
    let panels = report
        .panels
        .iter()
        .zip(seeds)
        .map(|(panel, seed)| Json::of(panel, output, seed))
        .collect();
    let json = Json { panels, ..Json::of(report, output, &seeds[0]) };
    serde_json::to_string(&json).expect("numbers and strings always serialize") + "\n"
}

impl<'r> Json<'r> {
    fn of(report: &'r Report, output: &'r Output, seed: &Seed) -> Self {
        let (bounds, view) = (seed.bounds().unwrap_or_default(), report.view);
        Self {
            output: output.path().to_string_lossy(),
            title: &report.title,
            frames: report.frames,
            // To a microsecond, so that sums of delays print as they were meant.
            seconds: (report.seconds * 1e6).round() / 1e6,
            width: report.width,
            height: report.height,
            cell: match report.cell {
                Scale::PixelsPerCell(pitch) => pitch.into(),
                other => other.as_f64().into(),
            },
            bytes: report.bytes,
            first_generation: report.first_generation,
            last_generation: report.last_generation,
            population: report.population,
            stop: report.ending.to_string(),
            period: report.finding.and_then(Finding::period).or(report.loop_period),
            displacement: report.finding.and_then(Finding::displacement),
            rule: report.rule.to_string(),
            edges: seed.edges(),
            rng_seed: report.rng_seed,
            seed: SeedJson {
                population: seed.population(),
                width: bounds.width,
                height: bounds.height,
            },
            view: ViewJson { x: view.x, y: view.y, width: view.width, height: view.height },
            panels: Vec::new(),
        }
    }
}

pub fn builtins() -> lifereel::Result<String> {
    let row = |builtin: lifereel::Builtin| {
        let bounds = builtin.load(&SeedOptions::default())?.bounds().unwrap_or_default();
        let size = format!("{}x{}", bounds.width, bounds.height);
        Ok(format!("{:17} {:12} {size:6} {}\n", builtin.name, builtin.kind, builtin.description))
    };
    lifereel::builtins().map(row).collect()
}
