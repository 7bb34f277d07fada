//! The options that decide which generations are drawn.

use super::key::Key;
use super::stop::Stop;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::growable::Growable;
use crate::life::MAX_COORDINATE;

/// A natural clip in which a frame is a step has at most this many, unless it is a loop.
pub const NATURAL_STEPS: u64 = 600;
pub const MAX_FRAMES: u64 = 1_000_000;
/// Ten hours, which is the limit of frames at the usual rate of video.
pub const MAX_SECONDS: f64 = 36_000.0;
pub const MAX_GENERATION: u64 = 1 << 60;

/// Whether the view moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Camera {
    /// One view for the whole clip
    Fixed,
    /// At the steady speed of a spaceship, or of a puffer's front
    Follow,
    /// Zooms out as the action grows
    Fit,
}

/// Which generations are drawn. The default is the natural clip: a seamless loop if the seed has
/// one, and else its whole story.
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
    /// `None` is fixed, but in a natural clip it follows a spaceship or a puffer, and fits a seed
    /// that would be a speck.
    pub camera: Option<Camera>,
    /// Keeps a natural clip at one step a frame in a fixed view, as any `step` but 1 does.
    pub every_step: bool,
    /// The clip's length in seconds, holds aside. It speeds up as far as it must.
    pub duration: Option<f64>,
    /// The window on the world, from the top-left of the seed as written.
    pub view: Option<Rect>,
    /// Generations and views at given times, in order. They take the place of the clip's length.
    pub keys: Vec<Key>,
    /// The generations of a sheet, in rising order. They take the place of all other choices of time.
    pub picks: Vec<u64>,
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
            every_step: false,
            duration: None,
            view: None,
            keys: Vec::new(),
            picks: Vec::new(),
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
        if self.duration.is_some_and(|seconds| !(seconds > 0.0 && seconds <= MAX_SECONDS)) {
            return Err(Error::usage("--duration must be above 0 and at most 36,000 seconds"));
        }
        self.view.map_or(Ok(()), check_box).map_err(|error| error.at("--view"))?;
        self.check_contradictions()?;
        self.picks.iter().copied().try_for_each(check_generation)?;
        let generations = self.generations.unwrap_or(NATURAL_STEPS.saturating_mul(self.step));
        if self.duration.is_none() {
            check_frame_count((generations / self.step).saturating_add(1))?;
        }
        check_generation(self.from.saturating_add(generations.max(self.step)))
    }

    fn check_contradictions(&self) -> Result<()> {
        let sets_generations = self.has_steps();
        let sets_ending = self.seamless || self.stop.is_some() || self.duration.is_some();
        let fault = if !self.keys.is_empty() && (sets_generations || sets_ending) {
            "--key sets the clip's times and generations, so it cannot go with -n, --step, --stop, \
             --loop or --duration; drop one"
        } else if !self.picks.is_empty()
            && (sets_generations || sets_ending || self.from > 0 || !self.keys.is_empty())
        {
            "--pick sets the generations, so it cannot go with -n, --from, --step, --stop, --loop or \
             --key; drop one"
        } else if !self.picks.is_sorted_by(|one, next| one < next) {
            "--pick takes its generations in rising order, each once"
        } else if self.has_keyed_views() && self.camera.is_some() {
            "a --key with a view sets the camera, so it cannot go with --camera; drop one"
        } else if self.view.is_some() && self.camera == Some(Camera::Fit) {
            "--camera fit chooses the view, so it cannot go with --view; drop one"
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    fn has_steps(&self) -> bool {
        self.generations.is_some() || self.step > 1 || self.every_step
    }

    pub(crate) fn has_keyed_views(&self) -> bool {
        self.keys.iter().any(|key| key.view.is_some())
    }

    /// Whether the user left it open which generations are drawn.
    pub(crate) fn is_natural(&self) -> bool {
        !self.has_steps()
            && self.keys.is_empty()
            && self.stop.is_none_or(|stop| stop == Stop::Cycle)
    }
}

pub fn check_box(area: Rect) -> Result<()> {
    if area.width < 1 || area.height < 1 {
        return Err(Error::usage("the box is empty; each side must be 1 or more"));
    }
    let is_in_range = |number: i64| number.unsigned_abs() <= MAX_COORDINATE as u64;
    if ![area.x, area.y, area.width, area.height].into_iter().all(is_in_range) {
        return Err(Error::usage(
            "the box is past the coordinate limit of 2^59; use a smaller one",
        ));
    }
    Ok(())
}

pub fn check_frame_count(frames: u64) -> Result<()> {
    if frames <= MAX_FRAMES {
        return Ok(());
    }
    Err(Error::limit(format!(
        "{frames} frames are past the limit of 1,000,000; use a smaller -n or a larger --step, or \
         make the clip shorter"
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
