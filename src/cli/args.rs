//! The command's flags, in the groups that `--help` shows, and the options that they stand for.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Parser, ValueHint};
use lifereel::{
    Camera, Color, ColorBy, Edges, Error, ErrorKind, Format, Key, Options, Output, Picture,
    Playback, Rect, Scale, SeedOptions, Size, Stop, Theme, Time,
};

use super::{help, values};

/// Render Conway's Game of Life to a GIF, PNG frames or video
#[derive(Parser)]
#[command(version, after_help = help::EXAMPLES, disable_help_flag = true, disable_version_flag = true)]
#[command(max_term_width = 100, allow_negative_numbers = true)]
pub struct Args {
    /// A pattern file, a typed board, a picture, an apgcode, 'random', '-' for standard input, or a
    /// name from --list
    #[arg(required_unless_present_any = ["list", "completions", "summary"])]
    #[arg(value_hint = ValueHint::FilePath)]
    pub seed: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Seed and world")]
    world: WorldFlags,
    #[command(flatten, next_help_heading = "Time")]
    time: TimeFlags,
    #[command(flatten, next_help_heading = "Picture")]
    picture: PictureFlags,
    #[command(flatten, next_help_heading = "Annotations")]
    annotations: AnnotationFlags,
    #[command(flatten, next_help_heading = "Output")]
    pub output: OutputFlags,
    #[command(flatten, next_help_heading = "Running")]
    pub running: RunningFlags,
}

#[derive(clap::Args)]
struct WorldFlags {
    /// Show the built-in seeds
    #[arg(long, conflicts_with = "seed")]
    list: bool,
    /// Board in cells; on the infinite plane, the window that is drawn [random: 50x50,
    /// or what fills --size]
    #[arg(long, value_name = "WxH")]
    board: Option<Size>,
    /// Where the seed's top-left goes on the board [default: centered]
    #[arg(long, value_name = "X,Y", value_parser = values::position, allow_hyphen_values = true)]
    at: Option<(i64, i64)>,
    /// What lies past the board [default: the file's; dead for random, pictures and matrices; else
    /// infinite]
    #[arg(long, ignore_case = true)]
    edges: Option<Edges>,
    /// A Life-like rule, such as B36/S23 or highlife [default: the file's, else B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// Share of live cells in 'random' [default: 0.5]
    #[arg(long, value_name = "P")]
    density: Option<f64>,
    /// Makes 'random' repeatable [default: drawn and reported]
    #[arg(long, value_name = "N")]
    rng_seed: Option<u64>,
    /// In a picture, take light pixels as alive
    #[arg(long)]
    invert: bool,
    /// In a typed board, the symbol of live cells [default: by convention]
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true, value_parser = values::symbol)]
    alive: Option<char>,
}

#[derive(clap::Args)]
struct TimeFlags {
    /// Generations past the first frame [default: a seamless loop, or the whole story]
    #[arg(short = 'n', long, value_name = "N")]
    generations: Option<u64>,
    /// Generation of the first frame
    #[arg(long, value_name = "G", default_value_t = 0)]
    from: u64,
    /// Draw every Kth generation
    #[arg(long, value_name = "K")]
    step: Option<u64>,
    /// When to end early [default: static with -n, else cycle]
    #[arg(long, ignore_case = true)]
    stop: Option<Stop>,
    /// Skip the lead-in and draw one seamless period, or fail
    #[arg(long = "loop")]
    seamless: bool,
    /// The clip's length; it speeds up as far as it must
    #[arg(long, value_name = "SECONDS")]
    duration: Option<f64>,
    /// At that time, that generation and that view (X,Y,WxH or fit); repeatable
    #[arg(long = "key", value_name = "SECONDS:GENERATION[:VIEW]")]
    keys: Vec<Key>,
    /// Frames a second [default: 10; 25 or 30 if the clip speeds up or zooms]
    #[arg(long, value_name = "F", value_parser = values::rate)]
    fps: Option<f64>,
    /// Time for each frame, instead of --fps
    #[arg(long, value_name = "SECONDS", conflicts_with = "fps")]
    delay: Option<f64>,
    /// Extra time on the last frame [default in a GIF or APNG: 1, or 0 for a loop]
    #[arg(long, value_name = "SECONDS")]
    hold: Option<f64>,
    /// Extra time on the first frame [default in a GIF or APNG: 1, or --hold if that is less]
    #[arg(long, value_name = "SECONDS")]
    hold_first: Option<f64>,
    /// Times that the clip plays [default in a GIF or APNG: 0, for ever]
    #[arg(long, value_name = "N")]
    plays: Option<u16>,
}

#[derive(clap::Args)]
struct PictureFlags {
    /// Cell pitch in pixels, such as 14, 1.5 or 1/4 [default: fits 700 pixels]
    #[arg(long, value_name = "PX")]
    cell: Option<Scale>,
    /// Grid line width; 0 for none [default: suits the cell]
    #[arg(long, value_name = "PX")]
    grid: Option<u32>,
    /// Exact canvas: WxH, 720p, 1080p or 4k
    #[arg(long, value_parser = values::canvas)]
    size: Option<Size>,
    /// The window on the world, in cells from the seed's top-left
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true)]
    view: Option<Rect>,
    /// Whether the view moves [default: fixed with -n or --step, else what suits the pattern]
    #[arg(long, ignore_case = true)]
    camera: Option<Camera>,
    /// The colors
    #[arg(long, ignore_case = true, default_value = "light")]
    theme: Theme,
    /// Any CSS color
    #[arg(long, value_name = "COLOR")]
    alive_color: Option<Color>,
    /// Any CSS color, or 'transparent'
    #[arg(long, value_name = "COLOR")]
    dead_color: Option<Color>,
    /// Any CSS color
    #[arg(long, value_name = "COLOR")]
    grid_color: Option<Color>,
    /// What a cell's color tells
    #[arg(long, ignore_case = true, value_name = "WHAT", default_value = "state")]
    color_by: ColorBy,
}

#[derive(clap::Args)]
struct AnnotationFlags {
    /// Show the generation and the population
    #[arg(long)]
    counter: bool,
    /// Plot the population
    #[arg(long)]
    graph: bool,
    /// Text below the board
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// A TrueType or OpenType font for the caption
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    font: Option<PathBuf>,
    /// Print each cell's neighbor count in it
    #[arg(long)]
    neighbors: bool,
}

#[derive(clap::Args)]
pub struct OutputFlags {
    /// x.gif, x.apng, x.png, x.y4m, x.mp4, x.webm, x.mov, x.avi, frames/, life_%04d.png or -
    /// [default: out/NAME.gif]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    #[arg(allow_hyphen_values = true, value_parser = PathBufValueParser::new().try_map(values::output))]
    output: Option<PathBuf>,
    /// The format, for standard output or a name that does not tell
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Make one PNG of labelled panels
    #[arg(long, value_name = "COLUMNS")]
    sheet: Option<u32>,
    /// Shrink the cells until the GIF or APNG fits, such as 10MB
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    max_bytes: Option<u64>,
    /// GIF frames without transparency, for old slide programs
    #[arg(long)]
    full_frames: bool,
    /// Also write each frame's time, generation, population and view as CSV
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    timeline: Option<PathBuf>,
    /// Let a sequence replace files that are not an earlier sequence's frames
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct RunningFlags {
    /// Read, evolve and report, but draw and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the report as JSON on standard output
    #[arg(long)]
    pub json: bool,
    /// No progress and no report; only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Threads for encoding and for big boards [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Memory for a world that keeps growing [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    max_memory: Option<u64>,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", conflicts_with_all = ["seed", "list"])]
    pub completions: Option<clap_complete::Shell>,
    /// Show the common flags
    #[arg(short = 'h')]
    pub summary: bool,
    /// Show this page
    #[arg(long, action = clap::ArgAction::HelpShort)]
    help: (),
    /// Show the version
    #[arg(short = 'V', long, action = clap::ArgAction::Version)]
    version: (),
}

impl Args {
    pub fn seed_options(&self) -> SeedOptions {
        let WorldFlags { board, at, edges, ref rule, invert, alive, density, rng_seed, list: _ } =
            self.world;
        let max_memory = self.running.max_memory.unwrap_or(SeedOptions::default().max_memory);
        SeedOptions {
            board,
            at,
            edges,
            rule: rule.clone(),
            invert,
            alive,
            density,
            rng_seed,
            max_memory,
            ..SeedOptions::default()
        }
    }

    pub fn options(&self) -> Options {
        let TimeFlags {
            generations,
            from,
            step,
            stop,
            seamless,
            duration,
            ref keys,
            fps,
            delay,
            hold,
            hold_first,
            plays,
        } = self.time;
        Options {
            time: Time {
                generations,
                from,
                step: step.unwrap_or(1),
                every_step: step.is_some(),
                duration,
                keys: keys.clone(),
                view: self.picture.view,
                stop,
                seamless,
                camera: self.picture.camera,
                ..Time::default()
            },
            picture: self.picture(),
            playback: Playback {
                fps: fps.or(delay.map(f64::recip)),
                hold,
                hold_first,
                plays,
                ..Playback::default()
            },
            max_bytes: self.output.max_bytes,
            full_frames: self.output.full_frames,
            timeline: self.output.timeline.clone(),
            dry_run: self.running.dry_run,
            threads: self.running.threads,
            ..Options::default()
        }
    }

    fn picture(&self) -> Picture {
        let Self { picture, annotations, output, .. } = self;
        Picture {
            cell: picture.cell,
            grid: picture.grid,
            size: picture.size,
            theme: picture.theme,
            alive_color: picture.alive_color,
            dead_color: picture.dead_color,
            grid_color: picture.grid_color,
            color_by: picture.color_by,
            neighbors: annotations.neighbors,
            counter: annotations.counter,
            graph: annotations.graph,
            caption: annotations.caption.clone(),
            font: annotations.font.clone(),
            sheet: output.sheet,
            ..Picture::default()
        }
    }

    /// `name` is the seed's, for the default output.
    pub fn output(&self, name: &OsStr) -> lifereel::Result<Output> {
        let OutputFlags { ref output, format, sheet, force, .. } = self.output;
        let extension =
            format.unwrap_or(if sheet.is_some() { Format::Png } else { Format::Gif }).extension();
        let default = || {
            ["out/".as_ref(), name, ".".as_ref(), extension.as_ref()].join(OsStr::new("")).into()
        };
        let mut output = Output::with_format(output.clone().unwrap_or_else(default), format)?;
        output.force = force;
        if self.running.json && output.is_standard_output() && !self.running.dry_run {
            return Err(Error::new(
                ErrorKind::Usage,
                "--json and -o - would both write to standard output; drop one",
            ));
        }
        Ok(output)
    }
}
