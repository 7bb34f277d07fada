//! The command's flags. `-h` shows the common ones, and `--help` all of them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser, ValueHint};
use lifereel::{
    Camera, Color, ColorBy, Edges, Error, ErrorKind, Format, Options, Output, Picture, Playback,
    Scale, SeedOptions, Size, Stop, Theme, Time,
};

use super::values;

const SHORT_HELP: &str = "\
Render Conway's Game of Life to a GIF, PNG frames or video

Usage: lifereel [OPTIONS] SEED

  SEED               A pattern file, a picture, 'random', '-' or a name from --list
  -o PATH            x.gif, x.apng, x.png, x.mp4, x.webm, frames/  [out/NAME.gif]
  -n N               Generations to draw  [a seamless loop, or until it settles]
  --from G, --step K Start at generation G; draw every Kth
  --fps F            Frames a second  [10]
  --board WxH        Board in cells  [fits the clip; 50x50 for random]
  --edges KIND       infinite, dead, torus, mobius, cylinder or klein
  --size SIZE        WxH, 720p, 1080p or 4k  [about 700 pixels]
  --theme NAME       light, dark, paper, blueprint, chalkboard or amber
  --color-by WHAT    state, fate, age or trail
  --counter, --graph, --caption TEXT
                     Annotations below the board
  --help             Every flag, with examples

Try: lifereel glider-gun
";

const EXAMPLES: &str = "\
Examples:
  lifereel glider-gun
      A seamless loop in out/glider-gun.gif
  lifereel random --density 0.3 --rng-seed 7 -n 200 --size 1080p -o frames/
      Numbered PNG frames, and the ffmpeg command for them
  lifereel acorn -n 5206 --step 4 --theme dark --counter -o acorn.mp4
      A video, through the ffmpeg on the PATH
  lifereel glider -n 4 --color-by fate --sheet 5 -o handout.png
      A handout that explains the rules";

/// Render Conway's Game of Life to a GIF, PNG frames or video
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, disable_help_flag = true, allow_negative_numbers = true, max_term_width = 100)]
pub struct Args {
    /// A pattern file, a 0/1 matrix, a picture, 'random', '-' for standard input, or a name from --list
    #[arg(required_unless_present_any = ["list", "completions", "summary"], value_hint = ValueHint::FilePath)]
    pub seed: Option<PathBuf>,

    /// Show the built-in seeds
    #[arg(long, help_heading = "Seed and world", conflicts_with = "seed")]
    list: bool,
    /// Board in cells; on the infinite plane, the window that is drawn [random: 50x50]
    #[arg(long, help_heading = "Seed and world", value_name = "WxH")]
    board: Option<Size>,
    /// Where the seed's top-left goes on the board [default: centered]
    #[arg(long, help_heading = "Seed and world", value_name = "X,Y", value_parser = values::position, allow_hyphen_values = true)]
    at: Option<(i64, i64)>,
    /// What lies past the board [default: the file's; dead for random, pictures and matrices; else infinite]
    #[arg(long, help_heading = "Seed and world", ignore_case = true)]
    edges: Option<Edges>,
    /// A Life-like rule, such as B36/S23 or highlife [default: the file's, else B3/S23]
    #[arg(long, help_heading = "Seed and world")]
    rule: Option<String>,
    /// Share of live cells in 'random' [default: 0.5]
    #[arg(long, help_heading = "Seed and world", value_name = "P")]
    density: Option<f64>,
    /// Makes 'random' repeatable [default: drawn and reported]
    #[arg(long, help_heading = "Seed and world", value_name = "N")]
    rng_seed: Option<u64>,
    /// In a picture, take light pixels as alive
    #[arg(long, help_heading = "Seed and world")]
    invert: bool,

    /// Generations past the first frame [default: a seamless loop, or until it settles]
    #[arg(short = 'n', long, help_heading = "Time", value_name = "N")]
    generations: Option<u64>,
    /// Generation of the first frame
    #[arg(long, help_heading = "Time", value_name = "G", default_value_t = 0)]
    from: u64,
    /// Draw every Kth generation
    #[arg(long, help_heading = "Time", value_name = "K", default_value_t = 1)]
    step: u64,
    /// When to end early [default: static with -n, else cycle]
    #[arg(long, help_heading = "Time", ignore_case = true)]
    stop: Option<Stop>,
    /// Skip the lead-in and draw one seamless period, or fail
    #[arg(long = "loop", help_heading = "Time")]
    seamless: bool,
    /// Frames a second [default: 10]
    #[arg(long, help_heading = "Time", value_name = "F", value_parser = values::rate)]
    fps: Option<f64>,
    /// Time for each frame, instead of --fps
    #[arg(long, help_heading = "Time", value_name = "SECONDS", conflicts_with = "fps")]
    delay: Option<f64>,
    /// Extra time on the last frame of a GIF or APNG [default: 1, or 0 for a loop]
    #[arg(long, help_heading = "Time", value_name = "SECONDS")]
    hold: Option<f64>,
    /// Times that a GIF or APNG plays [default: 0, for ever]
    #[arg(long, help_heading = "Time", value_name = "N")]
    plays: Option<u16>,

    /// Cell pitch in pixels, or 1/K for K by K cells a pixel [default: fits 700 pixels]
    #[arg(long, help_heading = "Picture", value_name = "PX")]
    cell: Option<Scale>,
    /// Grid line width; 0 for none [default: suits the cell]
    #[arg(long, help_heading = "Picture", value_name = "PX")]
    grid: Option<u32>,
    /// Exact canvas: WxH, 720p, 1080p or 4k
    #[arg(long, help_heading = "Picture", value_parser = values::canvas)]
    size: Option<Size>,
    /// Whether the view moves [default: follow for a lone spaceship without -n, else fixed]
    #[arg(long, help_heading = "Picture", ignore_case = true)]
    camera: Option<Camera>,
    /// The colors
    #[arg(long, help_heading = "Picture", ignore_case = true, default_value = "light")]
    theme: Theme,
    /// Any CSS color
    #[arg(long, help_heading = "Picture", value_name = "COLOR")]
    alive_color: Option<Color>,
    /// Any CSS color, or 'transparent'
    #[arg(long, help_heading = "Picture", value_name = "COLOR")]
    dead_color: Option<Color>,
    /// Any CSS color
    #[arg(long, help_heading = "Picture", value_name = "COLOR")]
    grid_color: Option<Color>,
    /// What a cell's color tells
    #[arg(
        long,
        help_heading = "Picture",
        ignore_case = true,
        value_name = "WHAT",
        default_value = "state"
    )]
    color_by: ColorBy,

    /// Show the generation and the population
    #[arg(long, help_heading = "Annotations")]
    counter: bool,
    /// Plot the population
    #[arg(long, help_heading = "Annotations")]
    graph: bool,
    /// Text below the board
    #[arg(long, help_heading = "Annotations", value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// A TrueType or OpenType font for the caption
    #[arg(long, help_heading = "Annotations", value_name = "FILE", value_hint = ValueHint::FilePath)]
    font: Option<PathBuf>,
    /// Print each cell's neighbor count in it
    #[arg(long, help_heading = "Annotations")]
    neighbors: bool,

    /// x.gif, x.apng, x.png, x.y4m, x.mp4, x.webm, x.mov, x.avi, frames/, life_%04d.png or - [default: out/NAME.gif]
    #[arg(short, long, help_heading = "Output", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    output: Option<PathBuf>,
    /// The format, for standard output or a name that does not tell
    #[arg(long, help_heading = "Output", ignore_case = true)]
    format: Option<Format>,
    /// Make one PNG of labelled panels
    #[arg(long, help_heading = "Output", value_name = "COLUMNS")]
    sheet: Option<u32>,
    /// Shrink the cells until the GIF or APNG fits, such as 10MB
    #[arg(long, help_heading = "Output", value_name = "SIZE", value_parser = values::bytes)]
    max_bytes: Option<u64>,
    /// GIF frames without transparency, for old slide programs
    #[arg(long, help_heading = "Output")]
    full_frames: bool,
    /// Let a sequence replace frames that lifereel did not write
    #[arg(long, help_heading = "Output")]
    pub force: bool,

    /// Read, evolve and report, but draw and write nothing
    #[arg(long, help_heading = "Running")]
    dry_run: bool,
    /// Print the report as JSON on standard output
    #[arg(long, help_heading = "Running")]
    pub json: bool,
    /// No progress and no report; only warnings and errors
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,
    /// Threads for encoding and for big boards [default: one for each core]
    #[arg(long, help_heading = "Running", value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Memory for a world that keeps growing [default: 2GiB]
    #[arg(long, help_heading = "Running", value_name = "SIZE", value_parser = values::bytes)]
    max_memory: Option<u64>,
    /// Print a completion script
    #[arg(long, help_heading = "Running", value_name = "SHELL", conflicts_with_all = ["seed", "list"])]
    pub completions: Option<clap_complete::Shell>,
    /// Show the common flags
    #[arg(short = 'h', help_heading = "Running")]
    summary: bool,
    /// Show this page
    #[arg(long, help_heading = "Running", action = clap::ArgAction::HelpShort)]
    help: (),
}

impl Args {
    /// Exits after printing help, or a usage error.
    pub fn from_command_line() -> Self {
        let args = Self::from_arg_matches(&Self::command().get_matches())
            .unwrap_or_else(|error| error.exit());
        if args.summary {
            std::process::exit(super::print(SHORT_HELP.as_bytes()).map_or(1, |()| 0));
        }
        args
    }

    pub fn seed_options(&self) -> SeedOptions {
        let Self { board, at, edges, invert, density, rng_seed, .. } = *self;
        let max_memory = self.max_memory.unwrap_or(SeedOptions::default().max_memory);
        SeedOptions {
            board,
            at,
            edges,
            rule: self.rule.clone(),
            invert,
            density,
            rng_seed,
            max_memory,
        }
    }

    pub fn options(&self) -> Options {
        let Self { generations, from, step, stop, seamless, camera, hold, plays, .. } = *self;
        let Self { cell, grid, size, theme, alive_color, dead_color, grid_color, color_by, .. } =
            *self;
        let Self {
            neighbors, counter, graph, sheet, max_bytes, full_frames, dry_run, threads, ..
        } = *self;
        let (caption, font) = (self.caption.clone(), self.font.clone());
        Options {
            time: Time { generations, from, step, stop, seamless, camera },
            picture: Picture {
                cell,
                grid,
                size,
                theme,
                alive_color,
                dead_color,
                grid_color,
                color_by,
                neighbors,
                counter,
                graph,
                caption,
                font,
                sheet,
            },
            playback: Playback { fps: self.fps.or(self.delay.map(f64::recip)), hold, plays },
            max_bytes,
            full_frames,
            dry_run,
            threads,
        }
    }

    /// `name` is the seed's, for the default output.
    pub fn output(&self, name: &str) -> lifereel::Result<Output> {
        let default_format =
            self.format.unwrap_or(if self.sheet.is_some() { Format::Png } else { Format::Gif });
        let path = self
            .output
            .clone()
            .unwrap_or_else(|| format!("out/{name}.{}", default_format.extension()).into());
        let mut output = Output::with_format(path, self.format)?;
        output.force = self.force;
        if self.json && output.is_standard_output() && !self.dry_run {
            return Err(Error::new(
                ErrorKind::Usage,
                "--json and -o - would both write to standard output; drop one",
            ));
        }
        Ok(output)
    }
}
