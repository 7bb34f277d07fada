//! The options that decide which generations are drawn.

use super::stop::Stop;
use crate::error::{Error, Result};
use crate::growable::Growable;

/// A natural clip that is not a loop has at most this many steps.
pub const NATURAL_STEPS: u64 = 600;
pub const MAX_FRAMES: u64 = 1_000_000;
const MAX_GENERATION: u64 = 1 << 60;

/// Whether the view moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Camera {
    /// One view for the whole clip
    Fixed,
    /// At the steady speed of a spaceship, or of a puffer's front
    Follow,
}

/// Which generations are drawn. The default is the natural clip: a seamless loop if the seed has
/// one.
#[derive(Clone, Debug)]
pub struct Time {
    /// How far to advance past the first frame; `None` for the natural clip.
    pub generations: Option<u64>,
    /// The generation of the first frame.
    pub from: u64,
    /// Generations from one frame to the next.
    pub step: u64,
    /// `None` is [`Stop::Static`] with `generations`, and [`Stop::Cycle`] without.
    pub stop: Option<Stop>,
    /// Skip any lead-in and draw one seamless period, or fail.
    pub seamless: bool,
    /// `None` follows a lone spaceship in its natural clip, and is fixed otherwise.
    pub camera: Option<Camera>,
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Default for Time {
    fn default() -> Self {
        Self {
            generations: None,
            from: 0,
            step: 1,
            stop: None,
            seamless: false,
            camera: None,
            non_exhaustive: Growable,
        }
    }
}

impl Time {
    pub(crate) fn check(&self) -> Result<()> {
        if self.step == 0 {
            return Err(Error::usage("--step must be 1 or more"));
        }
        if self.seamless
            && (self.generations.is_some() || self.stop.is_some_and(|stop| stop != Stop::Cycle))
        {
            return Err(Error::usage(
                "--loop sets the clip's length, so it cannot go with -n or --stop; drop one",
            ));
        }
        let generations = self.generations.unwrap_or(NATURAL_STEPS.saturating_mul(self.step));
        check_frame_count((generations / self.step).saturating_add(1))?;
        check_generation(self.from.saturating_add(generations.max(self.step)))
    }
}

pub fn check_frame_count(frames: u64) -> Result<()> {
    if frames <= MAX_FRAMES {
        return Ok(());
    }
    Err(Error::limit(format!(
        "{frames} frames are past the limit of 1,000,000; use a smaller -n or a larger --step"
    )))
}

pub fn check_generation(generation: u64) -> Result<()> {
    if generation <= MAX_GENERATION {
        return Ok(());
    }
    Err(Error::limit(
        "the clip runs past the limit of generation 2^60; use a smaller --from, -n or --step",
    ))
}
