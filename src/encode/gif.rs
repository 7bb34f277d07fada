//! Animated GIF: one global palette, changed rectangles, and LZW over runs.

use std::borrow::Cow;

use gif::{DisposalMethod, Repeat};

use super::changes::{Region, changed_region};
use super::lzw::Lzw;
use super::runs::{Census, Runs, Unchanged};
use super::{Encoder, Film, Worker, failed};
use crate::error::Result;
use crate::frame::Frame;

/// With fewer than this many times the runs of a see-through frame, an opaque one is likely to be smaller.
const EVEN_RATIO: f32 = 1.12;
/// See [`Lzw::encode`].
const USUAL_TOLERANCE: f32 = 1.25;
const OTHER_TOLERANCES: [f32; 4] = [0.0, 0.5, 0.7, f32::INFINITY];
const SHORT_CLIP_FRAMES: u64 = 100;
/// A frame this small is coded in every way, and one this large only in the likeliest.
const TINY_FRAME_BYTES: usize = 400;
const LARGE_FRAME_BYTES: usize = 12_000;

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
        Self { film, layering, colors, clear: clear as u8 }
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
        let uses_clear = coder.encode(before, frame, &region, self.clear) != Unchanged::Opaque;
        if index == 0 && self.film.timing.frames <= SHORT_CLIP_FRAMES && coder.lzw.has_filled() {
            // It is much of a short clip, and is unlike the frames that the usual tolerance suits.
            for tolerance in OTHER_TOLERANCES {
                coder.improves(tolerance);
            }
        }
        let wiped = self.layering == Layering::Wiped;
        let mut container = self.container()?;
        container.get_mut().clear();
        container.get_mut().reserve(coder.best.len() * 256 / 255 + 32);
        let frame = gif::Frame {
            delay: self.film.timing.ticks(index, 100) as u16,
            dispose: if wiped { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: (uses_clear || wiped).then_some(self.clear),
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
        let mut coder = Coder {
            lzw: Lzw::new(self.colors.len() / 3),
            runs: Runs::default(),
            best: Vec::new(),
            trial: Vec::new(),
        };
        Box::new(move |index, before, frame| self.encode(&mut coder, index, before, frame))
    }

    fn trailer(&self) -> Result<Vec<u8>> {
        let mut container = self.container()?;
        container.get_mut().clear();
        container.into_inner().map_err(failed)
    }

    fn wants_previous(&self) -> bool {
        self.layering == Layering::Differences
    }
}

/// Picks the smallest way to code a frame.
struct Coder {
    lzw: Lzw,
    runs: Runs,
    best: Vec<u8>,
    trial: Vec<u8>,
}

impl Coder {
    /// Leaves the smallest coding in `best`. `before` is the frame that may show through.
    fn encode(
        &mut self,
        before: Option<&Frame>,
        frame: &Frame,
        region: &Region,
        clear: u8,
    ) -> Unchanged {
        let census = before.map(|before| Census::of(before, frame, region)).unwrap_or_default();
        let likeliest =
            if census.opaque < EVEN_RATIO { Unchanged::Opaque } else { Unchanged::Clear };
        self.runs.read(before.unwrap_or(frame), frame, region, likeliest, clear);
        self.lzw.encode(&self.runs, USUAL_TOLERANCE, &mut self.best);
        let Some(before) = before.filter(|_| self.best.len() <= LARGE_FRAME_BYTES) else {
            return likeliest;
        };
        let is_tiny = self.best.len() < TINY_FRAME_BYTES;
        let may_mix = census.opaque > 0.7 && census.needless > 0.1;
        let rivals = [
            // Grid lines make many runs that cost little, so an opaque frame can win with several times as many.
            (Unchanged::Opaque, census.opaque < 5.0),
            (Unchanged::Clear, census.opaque > 0.7),
            (Unchanged::ClearUnlessPlain, may_mix),
            (Unchanged::ClearUnlessShort, may_mix),
        ];
        let mut chosen = likeliest;
        for (rival, _) in rivals
            .into_iter()
            .filter(|&(rival, has_chance)| rival != likeliest && (is_tiny || has_chance))
        {
            self.runs.read(before, frame, region, rival, clear);
            if self.improves(USUAL_TOLERANCE) {
                chosen = rival;
            }
        }
        chosen
    }

    /// Codes the runs in hand again, and keeps the result if it is smaller.
    fn improves(&mut self, tolerance: f32) -> bool {
        self.lzw.encode(&self.runs, tolerance, &mut self.trial);
        let is_smaller = self.trial.len() < self.best.len();
        if is_smaller {
            std::mem::swap(&mut self.best, &mut self.trial);
        }
        is_smaller
    }
}
