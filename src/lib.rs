//! Renders Conway's Game of Life, and other cellular automata, to GIF, APNG, PNG and video.
//!
//! Load a [`Seed`], set [`Options`], and [`render`] it to an [`Output`]:
//!
//! ```
//! use lifereel::{Options, Output, Seed, SeedOptions, Theme};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let seed = Seed::load("glider-gun", &SeedOptions::default())?;
//! let mut options = Options::default();
//! options.picture.theme = Theme::Dark;
//! options.picture.counter = true;
//!
//! let report = lifereel::render(&seed, &options, &Output::new("gun.gif")?, &())?;
//! assert_eq!(report.frames, 30);
//! # Ok(())
//! # }
//! ```
//!
//! Or make a seed from cells of your own, step a [`World`], and take the [`frames`] that you want:
//!
//! ```
//! use lifereel::{Options, Rule, Seed, SeedOptions, World};
//!
//! # fn main() -> lifereel::Result<()> {
//! let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
//! let seed = Seed::from_cells(glider, &SeedOptions::default())?.with_rule(Rule::new(&[3, 6], &[2, 3])?);
//!
//! let mut world = World::new(&seed)?;
//! world.advance(4_000_000)?;
//! assert!(world.is_alive(1_000_001, 1_000_000));
//!
//! for frame in lifereel::frames(&seed, &Options::default())?.take(2) {
//!     let frame = frame?;
//!     println!("generation {} for {:?}", frame.generation, frame.delay);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! [`render_panels`] sets several seeds side by side, [`render_to`] writes into any [`Write`](std::io::Write), [`render_png`] returns one picture, and
//! [`render_frames`] hands over each frame as an [`RgbImage`].
//!
//! Options mirror the command's flags, and error messages name those flags. The option structs may
//! gain fields, so start from their `default()`. Depend on the crate with `default-features = false`
//! to leave out what only the command needs.

mod analysis;
mod drawing;
mod encode;
mod error;
mod frame;
mod geometry;
mod growable;
mod layout;
mod life;
mod observer;
mod output;
mod pipeline;
mod png_mark;
mod prefetch;
mod render;
mod rules;
mod scene;
mod seed;
mod sink;
mod text;
mod timeline;
mod world;

pub use analysis::{Camera, Ending, Finding, Key, KeyView, Stop, Time};
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Rect, Size};
pub use image::{self, RgbImage, RgbaImage};
pub use layout::Scale;
pub use life::Edges;
pub use observer::{Observer, Stage};
pub use output::{Format, Output};
pub use pipeline::{
    Frames, Options, RenderedFrame, Report, frames, render, render_frames, render_panels,
    render_png, render_to,
};
pub use rules::Rule;
pub use scene::{Color, ColorBy, Label, Mark, Picture, Theme};
pub use seed::{Addition, Builtin, Seed, SeedOptions, Turn, builtins};
pub use timeline::Playback;
pub use world::World;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
