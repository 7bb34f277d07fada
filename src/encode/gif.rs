//! Animated GIF: one global palette, changed rectangles, and LZW over runs.

use std::borrow::Cow;

use gif::{DisposalMethod, Repeat};

use super::changes::{Region, changed_region};
use super::coder::Coder;
use super::lzw::Clearing;
use super::runs::{Patch, Unchanged};
use super::{Encoder, Film, Worker, failed};
use crate::error::Result;
use crate::frame::Frame;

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
    film: Film,
    layering: Layering,
    clearing: Clearing,
    colors: Vec<u8>,
    /// The transparent index.
    clear: u8,
}

impl Gif {
    pub fn new(film: Film, full_frames: bool) -> Self {
        let mut colors: Vec<u8> =
            film.palette.iter().flat_map(|color| &color[..3]).copied().collect();
        let (layering, clear) = match film.palette.iter().position(|color| color[3] == 0) {
            Some(index) => (Layering::Wiped, index),
            None if full_frames || film.timing.frames == 1 => (Layering::Whole, 0),
            None => {
                colors.extend_from_within(..3);
                (Layering::Differences, film.palette.len())
            }
        };
        let clearing = if full_frames { Clearing::WhenFull } else { Clearing::Late };
        Self { film, layering, clearing, colors, clear: clear as u8 }
    }

    fn container(&self) -> Result<gif::Encoder<Vec<u8>>> {
        gif::Encoder::new(Vec::new(), self.film.width as u16, self.film.height as u16, &self.colors)
            .map_err(failed)
    }

    fn encode(
        &self,
        coder: &mut Coder,
        index: u64,
        before: Option<&Frame>,
        frame: &Frame,
    ) -> Result<Vec<u8>> {
        let region =
            before.map_or_else(|| Region::all_of(frame), |before| changed_region(before, frame));
        let patch = Patch { frame, region: &region, before, clear: self.clear };
        let chosen = coder.encode(patch);
        let wiped = self.layering == Layering::Wiped;
        let mut container = self.container()?;
        container.get_mut().clear();
        container.get_mut().reserve(coder.best.len() * 256 / 255 + 32);
        let frame = gif::Frame {
            delay: self.film.timing.ticks(index, 100) as u16,
            dispose: if wiped { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: (chosen != Unchanged::Opaque || wiped).then_some(self.clear),
            left: region.columns.start as u16,
            top: region.rows.start as u16,
            width: region.columns.len() as u16,
            height: region.rows.len() as u16,
            buffer: Cow::Borrowed(&coder.best),
            ..gif::Frame::default()
        };
        container.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
        Ok(std::mem::take(container.get_mut()))
    }
}

impl Encoder for Gif {
    fn header(&self) -> Result<Vec<u8>> {
        let mut container = self.container()?;
        // GIF counts the repeats, and plays once if it is told nothing.
        match self.film.timing.plays {
            0 => container.set_repeat(Repeat::Infinite).map_err(failed)?,
            1 => {}
            plays => container.set_repeat(Repeat::Finite(plays - 1)).map_err(failed)?,
        }
        Ok(std::mem::take(container.get_mut()))
    }

    fn worker(&self) -> Worker<'_> {
        let mut coder = Coder::new(self.colors.len() / 3, self.clearing);
        Box::new(move |index, before, frame, _| self.encode(&mut coder, index, before, frame))
    }

    fn trailer(&self) -> Result<Vec<u8>> {
        let mut container = self.container()?;
        container.get_mut().clear();
        container.into_inner().map_err(failed)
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
