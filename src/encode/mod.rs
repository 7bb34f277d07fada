//! Encoders: frames in, bytes out. They know nothing about Life, or about where the bytes go.

mod apng;
mod changes;
mod coder;
mod gif;
mod lzw;
mod png;
mod rgb;
mod runs;
mod timing;
mod y4m;

pub use apng::Apng;
pub use gif::Gif;
pub use png::{Png, PngOrigin, png_origin};
pub use rgb::RawRgb;
pub use timing::{MAX_APNG_FPS, MAX_GIF_FPS, Playback, Rate, Timing};
pub use y4m::{Matrix, Y4m};

use crate::error::Result;
use crate::frame::{Frame, Rgba};

/// What all frames of an animation have in common.
#[derive(Clone)]
pub struct Film {
    pub width: usize,
    pub height: usize,
    pub palette: Vec<Rgba>,
    pub timing: Timing,
}

/// Encodes the frame with some index, given the one before it if the format wants that, and an
/// empty buffer that it may fill and return.
pub type Worker<'e> = Box<dyn FnMut(u64, Option<&Frame>, &Frame, Vec<u8>) -> Result<Vec<u8>> + 'e>;

/// A file is its header, the bytes of each frame in order, and its trailer.
pub trait Encoder: Sync {
    fn header(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// One for each thread. What it returns must not depend on the frames that it saw before.
    fn worker(&self) -> Worker<'_>;

    fn trailer(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// For a busy frame whose stored rows take so many bytes: the memory that a worker needs besides,
    /// and the size of what it returns.
    fn bytes_for(&self, frame_bytes: u64) -> (u64, u64) {
        // A soup in many colors, which is the worst case, deflates to about a third.
        (frame_bytes / 2, frame_bytes / 2)
    }

    /// Whether a frame is stored as its difference from the one before.
    fn wants_previous(&self) -> bool {
        false
    }

    /// Whether a frame's bytes are as many as its pixels, so that few should wait in memory.
    fn is_raw(&self) -> bool {
        false
    }
}

fn failed(cause: impl std::fmt::Display) -> crate::error::Error {
    crate::error::Error::output(format!("cannot encode the picture: {cause}"))
}
