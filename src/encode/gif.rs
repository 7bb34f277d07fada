//! Animated GIF: one global palette, changed rectangles, and LZW over runs.

use std::borrow::Cow;

use gif::{DisposalMethod, Repeat};

use super::changes::{Region, changed_region};
use super::gif_coder::GifCoder;
use super::lzw::Clearing;
use super::runs::{FramePart, Unchanged};
use super::{Compressor, Encoder, Muxer, Packet, Properties, failed};
use crate::error::Result;
use crate::sink::Sink;

const TICKS_PER_SECOND: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layering {
    /// A frame covers what changed, and lets the rest show through.
    Differences,
    /// Every frame is whole and opaque.
    Whole,
    /// The palette has a transparent color, so each frame is wiped before the next is drawn.
    Wiped,
}

pub struct Gif {
    properties: Properties,
    layering: Layering,
    clearing: Clearing,
    colors: Vec<u8>,
    /// The transparent index.
    clear: u8,
}

impl Gif {
    pub fn new(properties: Properties, full_frames: bool) -> Self {
        let mut colors: Vec<u8> =
            properties.palette.iter().flat_map(|color| &color[..3]).copied().collect();
        let (layering, clear) = match properties.palette.iter().position(|color| color[3] == 0) {
            Some(index) => (Layering::Wiped, index),
            None if full_frames || properties.timing.frames == 1 => (Layering::Whole, 0),
            None => {
                colors.extend_from_within(..3);
                (Layering::Differences, properties.palette.len())
            }
        };
        let clearing = if full_frames { Clearing::WhenFull } else { Clearing::Late };
        Self { properties, layering, clearing, colors, clear: clear as u8 }
    }
}

impl Encoder for Gif {
    fn compressor(&self) -> Compressor<'_> {
        let mut coder = GifCoder::new(self.colors.len() / 3, self.clearing);
        Box::new(move |before, frame, mut bytes| {
            let region = before
                .map_or_else(|| Region::all_of(frame), |before| changed_region(before, frame));
            let unchanged =
                coder.encode(FramePart { frame, region: &region, before, clear: self.clear });
            bytes.extend(&coder.best);
            Ok(Packet { bytes, region, is_see_through: unchanged != Unchanged::Opaque })
        })
    }

    fn muxer<'m>(&'m self, sink: &'m mut dyn Sink) -> Result<Box<dyn Muxer + 'm>> {
        let Properties { width, height, timing, .. } = self.properties;
        let mut file = gif::Encoder::new(Vec::new(), width as u16, height as u16, &self.colors)
            .map_err(failed)?;
        // GIF counts the repeats, and plays once if it is told nothing.
        match timing.plays {
            0 => file.set_repeat(Repeat::Infinite).map_err(failed)?,
            1 => {}
            plays => file.set_repeat(Repeat::Finite(plays - 1)).map_err(failed)?,
        }
        Ok(Box::new(GifMuxer { gif: self, file, sink }))
    }

    fn bytes_for(&self, frame_bytes: u64) -> (u64, u64) {
        // A soup has a run of four bytes for most pixels, and codes to about a third of a byte for
        // each pixel, in repeated rows too.
        (4 * frame_bytes, frame_bytes / 2)
    }

    fn wants_previous(&self) -> bool {
        self.layering == Layering::Differences
    }
}

struct GifMuxer<'m> {
    gif: &'m Gif,
    /// It writes to memory first, since it would end the file even when it is dropped after a failure.
    file: gif::Encoder<Vec<u8>>,
    sink: &'m mut dyn Sink,
}

impl Muxer for GifMuxer<'_> {
    fn write(
        &mut self,
        index: u64,
        Packet { bytes, region, is_see_through }: &mut Packet,
    ) -> Result<()> {
        let wiped = self.gif.layering == Layering::Wiped;
        let frame = gif::Frame {
            delay: self.gif.properties.timing.ticks(index, TICKS_PER_SECOND) as u16,
            dispose: if wiped { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: (*is_see_through || wiped).then_some(self.gif.clear),
            left: region.columns.start as u16,
            top: region.rows.start as u16,
            width: region.columns.len() as u16,
            height: region.rows.len() as u16,
            buffer: Cow::Borrowed(bytes),
            ..gif::Frame::default()
        };
        self.file.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
        self.sink.write(self.file.get_mut())?;
        self.file.get_mut().clear();
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.sink.write(&self.file.into_inner().map_err(failed)?)
    }
}
