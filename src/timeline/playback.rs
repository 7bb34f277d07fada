//! The playback options, and how long each frame is shown.

use num_rational::Ratio;

use crate::error::{Error, Result};
use crate::growable::Growable;

/// Long enough to take in a picture before it changes.
const USUAL_HOLD: f64 = 1.0;
/// A GIF's delay is at most 655.35 seconds; half is left for the hold.
const LONGEST_SECONDS: f64 = 300.0;
const MAX_FPS: f64 = 1000.0;
/// Browsers show a frame for 100 ms if it asks for less than 20 ms in a GIF, or 11 ms in an APNG.
pub const MAX_GIF_FPS: f64 = 50.0;
pub const MAX_APNG_FPS: f64 = 90.0;

/// Frames a second.
pub type Rate = Ratio<i32>;

/// How an animation plays.
#[derive(Clone, Debug, Default)]
pub struct Playback {
    /// Frames a second. `None` is 10, or what suits a natural clip.
    pub fps: Option<f64>,
    /// Extra seconds on the last frame. In a GIF or APNG, `None` is 1, or 0 for a seamless loop.
    pub hold: Option<f64>,
    /// Extra seconds on the first frame. In a GIF or APNG, `None` is 1, or `hold` if that is less.
    pub hold_first: Option<f64>,
    /// Times that the clip plays. In a GIF or APNG, `None` and 0 are for ever.
    pub plays: Option<u16>,
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Playback {
    pub(crate) fn check(&self) -> Result<()> {
        if self.fps.is_some_and(|fps| !(1.0 / LONGEST_SECONDS..=MAX_FPS).contains(&fps)) {
            return Err(Error::usage(
                "--fps must be from 1/300 to 1000, and --delay from 0.001 to 300 seconds",
            ));
        }
        for (flag, hold) in [("--hold", self.hold), ("--hold-first", self.hold_first)] {
            if hold.is_some_and(|hold| !(0.0..=LONGEST_SECONDS).contains(&hold)) {
                return Err(Error::usage(format!("{flag} must be from 0 to 300 seconds")));
            }
        }
        Ok(())
    }

    /// For a format in which each frame has a delay of its own.
    pub(crate) fn timing(&self, frames: u64, fps: f64, seamless: bool) -> Timing {
        let hold = self.hold.unwrap_or(if seamless { 0.0 } else { USUAL_HOLD });
        let hold_first = self.hold_first.unwrap_or(hold.min(USUAL_HOLD));
        Timing { hold_first, hold, plays: self.plays.unwrap_or(0), ..Timing::even(frames, fps) }
    }
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub frames: u64,
    pub rate: Rate,
    pub hold_first: f64,
    pub hold: f64,
    pub plays: u16,
}

impl Timing {
    /// One play, with no holds.
    pub fn even(frames: u64, fps: f64) -> Self {
        // Containers want small terms, so a rate that has none is rounded.
        let exact = Rate::approximate_float(fps)
            .filter(|rate| (*rate.numer()).max(*rate.denom()) <= 1 << 20);
        let rate = exact.unwrap_or_else(|| match fps < 1.0 {
            true => Rate::new(1000, (1000.0 / fps).round() as i32),
            false => Rate::new((fps * 1000.0).round() as i32, 1000),
        });
        Self { frames, rate, hold_first: 0.0, hold: 0.0, plays: 1 }
    }

    fn hold_of(self, frame: u64) -> f64 {
        let first = if frame == 0 { self.hold_first } else { 0.0 };
        let last = if frame + 1 == self.frames { self.hold } else { 0.0 };
        // A lone frame has both holds, and must still fit a GIF's delay.
        (first + last).min(LONGEST_SECONDS)
    }

    /// The seconds before a frame, or with the frame count the length of a play.
    pub fn start_of(self, frame: u64) -> f64 {
        let first = if frame > 0 { self.hold_of(0) } else { 0.0 };
        let last = if frame == self.frames && frame > 1 { self.hold } else { 0.0 };
        frame as f64 * f64::from(*self.rate.denom()) / f64::from(*self.rate.numer()) + first + last
    }

    pub fn seconds_of(self, frame: u64) -> f64 {
        f64::from(*self.rate.denom()) / f64::from(*self.rate.numer()) + self.hold_of(frame)
    }

    /// A frame's time in ticks. It is taken from the running total, so rounding does not add up.
    pub fn ticks(self, frame: u64, ticks_per_second: u64) -> u64 {
        let (frames, seconds) = (*self.rate.numer() as u64, *self.rate.denom() as u64);
        let start = |frame: u64| (frame * seconds * ticks_per_second + frames / 2) / frames;
        start(frame + 1) - start(frame)
            + (self.hold_of(frame) * ticks_per_second as f64).round() as u64
    }

    /// A frame's time in seconds as a fraction of two 16-bit numbers, exact where it can be.
    pub fn fraction(self, frame: u64) -> (u16, u16) {
        let fit = |above: u64, below: u64| u16::try_from(above).ok().zip(u16::try_from(below).ok());
        fit(*self.rate.denom() as u64, *self.rate.numer() as u64)
            .filter(|_| self.hold_of(frame) == 0.0)
            .or_else(|| fit(self.ticks(frame, 1000), 1000))
            .unwrap_or((self.ticks(frame, 100) as u16, 100))
    }
}
