//! Renders Conway's Game of Life, and rules like it, to GIF, APNG, PNG and video.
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
//! [`render_to`] writes into any [`Write`](std::io::Write), and [`render_frames`] hands over each
//! frame as an [`RgbImage`]. Options mirror the command's flags, and error messages name those
//! flags. Depend on the crate with `default-features = false` to leave out what only the command
//! needs.

mod clip;
mod encode;
mod error;
mod frame;
mod geometry;
mod life;
mod observer;
mod output;
mod pipeline;
mod render;
mod seed;

pub use clip::{Camera, Ending, Finding, Stop, Time};
pub use encode::Playback;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Rect, Size};
pub use image::RgbImage;
pub use life::{Edges, Rule};
pub use observer::{Observer, Stage};
pub use output::{Format, Output};
pub use pipeline::{Options, Report, render, render_frames, render_to};
pub use render::{Color, ColorBy, Picture, Scale, Theme};
pub use seed::{Builtin, Seed, SeedOptions, builtins};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
