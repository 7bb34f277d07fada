//! A clip's frames as images in memory.

use std::time::Duration;

use image::RgbaImage;

use super::plan::{Plan, Samplers};
use super::report::Report;
use crate::error::Result;
use crate::frame::Frame;
use crate::observer::Observer;
use crate::render::Scratch;

/// One picture of a clip.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderedFrame {
    /// Its pixels.
    pub image: RgbaImage,
    /// The generation that it shows; for a sheet, the last one.
    pub generation: u64,
    /// How long it is shown, with any hold.
    pub delay: Duration,
}

/// The iterator that [`frames`](crate::frames) returns. Each frame is drawn when it is asked for.
pub struct Frames {
    plan: Plan,
    report: Report,
    samplers: Samplers,
    scratch: Scratch,
    frame: Frame,
    next: u64,
}

impl Frames {
    pub(super) fn new((plan, report): (Plan, Report)) -> Self {
        let samplers = plan.samplers();
        Self {
            plan,
            report,
            samplers,
            scratch: Scratch::default(),
            frame: Frame::default(),
            next: 0,
        }
    }

    /// What the whole clip is: its frame count, its size and what the seed turned out to be.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Draws the next picture, and returns its pixels with `N` channels each.
    pub(super) fn next_pixels<const N: usize>(
        &mut self,
        progress: &dyn Observer,
    ) -> Option<Result<Vec<u8>>> {
        let (renderer, count) = (&self.plan.renderer, self.plan.timeline().picture_count());
        if self.next == count {
            return None;
        }
        let snapshots = self.samplers.picture(&self.plan, self.next, progress);
        // Nothing follows an error.
        self.next = if snapshots.is_ok() { self.next + 1 } else { count };
        Some(snapshots.map(|snapshots| {
            renderer.draw(&snapshots, &mut self.scratch, &mut self.frame);
            self.frame.to_channels::<N>(&renderer.palette)
        }))
    }
}

impl Iterator for Frames {
    type Item = Result<RenderedFrame>;

    fn next(&mut self) -> Option<Self::Item> {
        let picture = self.next;
        let pixels = self.next_pixels::<4>(&())?;
        let (timeline, Report { width, height, .. }) = (self.plan.timeline(), &self.report);
        Some(pixels.map(|pixels| RenderedFrame {
            image: RgbaImage::from_raw(*width, *height, pixels).expect("four bytes for each pixel"),
            generation: timeline.steps.generation_of(timeline.frames_of(picture).end - 1),
            delay: Duration::from_secs_f64(timeline.timing.seconds_of(picture)),
        }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = (self.plan.timeline().picture_count() - self.next) as usize;
        (left.min(1), Some(left))
    }
}
