//! The command's flags, in the groups that `--help` shows.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Parser, ValueHint};
use lifereel::{
    Addition, Camera, Color, ColorBy, Edges, Format, Key, Label, Mark, Rect, Scale, Size, Stop,
    Theme,
};

use super::{help, values};

/// Render Conway's Game of Life to a GIF, PNG frames or video
#[derive(Parser)]
#[command(version, after_help = help::EXAMPLES, disable_help_flag = true, disable_version_flag = true)]
#[command(max_term_width = 100, allow_negative_numbers = true)]
pub struct Args {
    /// A pattern file, a typed board, a picture, an apgcode, 'random', 'text:WORDS', '-' for standard
    /// input, or a name from --list (several make panels, or with {name} in -o a file each)
    #[arg(required_unless_present_any = ["list", "completions", "summary"])]
    #[arg(id = "seed", value_name = "SEED", value_hint = ValueHint::FilePath)]
    pub seeds: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Seed and world")]
    pub world: WorldFlags,
    #[command(flatten, next_help_heading = "Time")]
    pub time: TimeFlags,
    #[command(flatten, next_help_heading = "Picture")]
    pub picture: PictureFlags,
    #[command(flatten, next_help_heading = "Annotations")]
    pub annotations: AnnotationFlags,
    #[command(flatten, next_help_heading = "Output")]
    pub output: OutputFlags,
    #[command(flatten, next_help_heading = "Running")]
    pub running: RunningFlags,
}

#[derive(clap::Args)]
pub struct WorldFlags {
    /// Show the built-in seeds
    #[arg(long, conflicts_with = "seed")]
    list: bool,
    /// Board in cells; on the infinite plane, the window that is drawn [random: 50x50,
    /// or what fills --size]
    #[arg(long, value_name = "WxH")]
    pub board: Option<Size>,
    /// Where the seed's top-left goes on the board [default: centered]
    #[arg(long, value_name = "X,Y", value_parser = values::position, allow_hyphen_values = true)]
    pub at: Option<(i64, i64)>,
    /// What lies past the board [default: the file's; dead for random, pictures and matrices; else
    /// infinite]
    #[arg(long, ignore_case = true)]
    pub edges: Vec<Edges>,
    /// A rule, such as B36/S23, highlife, B2-a/S12, W30, 345/2/4, wireworld or a .rule file [default: the
    /// file's, else B3/S23]
    #[arg(long)]
    pub rule: Vec<String>,
    /// Where to look for .rule files, after the pattern's own folder; repeatable
    #[arg(long = "rules", value_name = "FOLDER")]
    pub rule_folders: Vec<PathBuf>,
    /// Share of live cells in 'random' [default: 0.5]
    #[arg(long, value_name = "P")]
    pub density: Vec<f64>,
    /// Makes 'random' repeatable [default: drawn and reported]
    #[arg(long, value_name = "N")]
    pub rng_seed: Vec<u64>,
    /// In a picture, take light pixels as alive
    #[arg(long)]
    pub invert: bool,
    /// In a typed board, the symbol of live cells [default: by convention]
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true, value_parser = values::symbol)]
    pub alive: Option<char>,
    /// Another seed in the same world: evolved N generations, turned (rot90, rot180, rot270, flip-x
    /// or flip-y) and put at X,Y; repeatable
    #[arg(long = "add", value_name = "SEED@X,Y[,TURN][,+N]")]
    pub additions: Vec<Addition>,
    /// Flip one cell of the seed; repeatable
    #[arg(long = "toggle", value_name = "X,Y", value_parser = values::position, allow_hyphen_values = true)]
    pub toggles: Vec<(i64, i64)>,
}

#[derive(clap::Args)]
pub struct TimeFlags {
    /// Generations past the first frame [default: a seamless loop, or the whole story]
    #[arg(short = 'n', long, value_name = "N")]
    pub generations: Option<u64>,
    /// Generation of the first frame
    #[arg(long, value_name = "G", default_value_t = 0)]
    pub from: u64,
    /// Draw every Kth generation
    #[arg(long, value_name = "K")]
    pub step: Option<u64>,
    /// When to end early [default: static with -n, else cycle]
    #[arg(long, ignore_case = true)]
    pub stop: Option<Stop>,
    /// Skip the lead-in and draw one seamless period, or fail
    #[arg(long = "loop")]
    pub seamless: bool,
    /// The clip's length; it speeds up as far as it must
    #[arg(long, value_name = "SECONDS")]
    pub duration: Option<f64>,
    /// At that time, that generation and that view (X,Y,WxH or fit); repeatable
    #[arg(long = "key", value_name = "SECONDS:GENERATION[:VIEW]")]
    pub keys: Vec<Key>,
    /// Frames a second [default: 10; 25 or 30 if the clip speeds up or zooms]
    #[arg(long, value_name = "F", value_parser = values::rate)]
    pub fps: Option<f64>,
    /// Time for each frame, instead of --fps
    #[arg(long, value_name = "SECONDS", conflicts_with = "fps")]
    pub delay: Option<f64>,
    /// Extra time on the last frame [default in a GIF or APNG: 1, or 0 for a loop]
    #[arg(long, value_name = "SECONDS")]
    pub hold: Option<f64>,
    /// Extra time on the first frame [default in a GIF or APNG: 1, or --hold if that is less]
    #[arg(long, value_name = "SECONDS")]
    pub hold_first: Option<f64>,
    /// Times that the clip plays [default in a GIF or APNG: 0, for ever]
    #[arg(long, value_name = "N")]
    pub plays: Option<u16>,
}

#[derive(clap::Args)]
pub struct PictureFlags {
    /// Cell pitch in pixels, such as 14, 1.5 or 1/4 [default: fits 700 pixels]
    #[arg(long, value_name = "PX")]
    pub cell: Option<Scale>,
    /// Grid line width; 0 for none [default: suits the cell]
    #[arg(long, value_name = "PX")]
    pub grid: Option<u32>,
    /// Exact canvas: WxH, 720p, 1080p or 4k
    #[arg(long, value_parser = values::canvas)]
    pub size: Option<Size>,
    /// The window on the world, in cells from the seed's top-left
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true)]
    pub view: Option<Rect>,
    /// Whether the view moves [default: fixed with -n or --step, else what suits the pattern]
    #[arg(long, ignore_case = true)]
    pub camera: Option<Camera>,
    /// Columns of panels, which come from several seeds or a repeated flag such as --rule
    #[arg(long, value_name = "N")]
    pub columns: Option<u32>,
    /// The colors [default: light, unless the rule has a background of its own]
    #[arg(long, ignore_case = true)]
    pub theme: Option<Theme>,
    /// Any CSS color
    #[arg(long, value_name = "COLOR")]
    pub alive_color: Option<Color>,
    /// Any CSS color, or 'transparent'
    #[arg(long, value_name = "COLOR")]
    pub dead_color: Option<Color>,
    /// Any CSS color
    #[arg(long, value_name = "COLOR")]
    pub grid_color: Option<Color>,
    /// What a cell's color tells
    #[arg(long, ignore_case = true, value_name = "WHAT", default_value = "state")]
    pub color_by: ColorBy,
}

#[derive(clap::Args)]
pub struct AnnotationFlags {
    /// Show the generation and the population
    #[arg(long)]
    pub counter: bool,
    /// Plot the population
    #[arg(long)]
    pub graph: bool,
    /// Text below the board; {name} is the seed's
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub caption: Option<String>,
    /// A TrueType or OpenType font for your own words
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub font: Option<PathBuf>,
    /// Print each cell's neighbor count in it
    #[arg(long)]
    pub neighbors: bool,
    /// Text above a panel; repeatable, in order [default: what sets the panel apart]
    #[arg(long = "title", value_name = "TEXT", allow_hyphen_values = true)]
    pub titles: Vec<String>,
    /// Outline a box of cells and name it; repeatable
    #[arg(long = "label", value_name = "X,Y,WxH:TEXT", allow_hyphen_values = true)]
    pub labels: Vec<Label>,
    /// Color a box's live cells and their descendants; repeatable
    #[arg(long = "mark", value_name = "X,Y,WxH:COLOR", allow_hyphen_values = true)]
    pub marks: Vec<Mark>,
    /// Draw walls for dead edges and arrows for joined ones [default: where panels differ in edges]
    #[arg(long)]
    pub show_edges: bool,
    /// The size of all text [default: readable from the back of a hall]
    #[arg(long, value_name = "PX")]
    pub text_size: Option<u32>,
}

#[derive(clap::Args)]
pub struct OutputFlags {
    /// x.gif, x.apng, x.png, x.y4m, x.mp4, x.webm, x.mov, x.avi, x.svg, x.pdf, x.rle, frames/,
    /// life_%04d.png or -; {name} is the seed's [default: out/NAME.gif]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    #[arg(allow_hyphen_values = true, value_parser = PathBufValueParser::new().try_map(values::output))]
    pub output: Option<PathBuf>,
    /// The format, for standard output or a name that does not tell
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Make one picture with a labelled panel for each frame
    #[arg(long, value_name = "COLUMNS")]
    pub sheet: Option<u32>,
    /// The generations of a sheet
    #[arg(long = "pick", value_name = "G,G,...", value_delimiter = ',')]
    pub picks: Vec<u64>,
    /// Shrink the cells until the GIF or APNG fits, such as 10MB
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    pub max_bytes: Option<u64>,
    /// GIF frames without transparency, for old slide programs
    #[arg(long)]
    pub full_frames: bool,
    /// Also write each frame's time, generation, population and view as CSV
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub timeline: Option<PathBuf>,
    /// Let a sequence replace files that are not an earlier sequence's frames
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct RunningFlags {
    /// Read, evolve and report, but draw and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the report as JSON on standard output
    #[arg(long)]
    pub json: bool,
    /// No progress and no report; only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Threads for encoding and for big boards [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Memory for a world that keeps growing [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    pub max_memory: Option<u64>,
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
