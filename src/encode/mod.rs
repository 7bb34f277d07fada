//! Encoders. They know nothing about Life, or about where the bytes go.
//!
//! Each format has two halves: compressors, which turn frames into packets on many threads, and one
//! muxer, which puts the packets into the file in order.

mod apng;
mod changes;
mod gif;
mod gif_coder;
mod lzw;
mod pdf;
mod png;
mod run_counts;
mod runs;
mod svg;
mod y4m;

pub use apng::Apng;
use changes::Region;
pub use gif::Gif;
pub use pdf::Pdf;
pub use png::{Png, PngOrigin, png_origin};
pub use svg::svg;
pub use y4m::{ColorMatrix, Y4m};

use crate::error::{Error, Result};
use crate::frame::{Frame, Rgba};
use crate::sink::Sink;
use crate::timeline::Timing;

/// What all frames of an output have in common.
#[derive(Clone)]
pub struct Properties {
    pub width: usize,
    pub height: usize,
    pub palette: Vec<Rgba>,
    pub timing: Timing,
}

/// One compressed frame.
pub struct Packet {
    pub bytes: Vec<u8>,
    /// The part of the picture that it covers.
    region: Region,
    /// Whether the frame before shows through some of its pixels.
    is_see_through: bool,
}

impl Packet {
    fn opaque(bytes: Vec<u8>, region: Region) -> Self {
        Self { bytes, region, is_see_through: false }
    }
}

/// Compresses a frame, given the one before it if the format wants that, and an empty buffer that
/// it may fill. The packet must not depend on the frames that it saw earlier.
pub type Compressor<'e> = Box<dyn FnMut(Option<&Frame>, &Frame, Vec<u8>) -> Result<Packet> + 'e>;

pub trait Muxer {
    /// Writes the frame with this `index`. It may leave another buffer in the packet.
    fn write(&mut self, index: u64, packet: &mut Packet) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

pub trait Encoder: Sync {
    /// One for each thread.
    fn compressor(&self) -> Compressor<'_>;

    fn muxer<'m>(&'m self, sink: &'m mut dyn Sink) -> Result<Box<dyn Muxer + 'm>>;

    /// For a busy frame whose stored rows take so many bytes: the memory that a compressor needs
    /// besides, and the size of its packet.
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

fn failed(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::output(format!("cannot encode the picture: {cause}")).because(cause)
}
