//! How a caller watches and cancels a job.

use std::ops::Range;

use crate::error::{Error, Result};

/// A part of a job that runs through generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Advancing to the first frame.
    Evolving,
    /// Looking for a period, or for the generation at which the pattern settles.
    Searching,
    /// Finding the view that holds the clip.
    Framing,
    /// Rasterizing and encoding.
    Drawing,
}

/// Receives progress and warnings, and can cancel. `()` is the observer that does nothing.
pub trait Observer: Sync {
    /// A stage starts, and expects to pass through these generations.
    fn begin(&self, _stage: Stage, _generations: Range<u64>) {}

    /// The current stage has come to this generation.
    fn reached(&self, _generation: u64) {}

    /// Something is doubtful, or an option has no effect.
    fn warn(&self, _message: &str) {}

    /// Whether there are temporary files from now on. While there are, cancel the job instead of
    /// killing it.
    fn staging(&self, _has_temporary_files: bool) {}

    /// Polled often. `true` ends the job with [`Interrupted`](crate::ErrorKind::Interrupted).
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

pub(crate) fn check_cancelled(observer: &dyn Observer) -> Result<()> {
    if observer.cancelled() { Err(Error::interrupted()) } else { Ok(()) }
}
