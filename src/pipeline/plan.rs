//! All that is needed to draw a job's pictures.

use crate::error::Result;
use crate::layout::Scale;
use crate::observer::Observer;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::timeline::{Overlay, Sampler, Snapshot, Timeline};

pub struct Plan {
    /// One for each seed. All have the same pictures and times.
    pub timelines: Vec<Timeline>,
    pub overlays: Vec<Overlay>,
    pub titles: Vec<String>,
    pub scene: Scene,
    pub renderer: Renderer,
}

/// Runs the worlds of all seeds through the pictures.
pub struct Samplers(Vec<Sampler>);

impl Plan {
    /// That of the first seed, which stands for all in matters of time.
    pub fn timeline(&self) -> &Timeline {
        &self.timelines[0]
    }

    /// The size of the cells in the first frame that is shown.
    pub fn first_scale(&self) -> Scale {
        let timeline = self.timeline();
        match timeline.layout.zooms {
            true => Scale::near(timeline.viewport_of(timeline.frames_shown().start).scale),
            false => timeline.layout.scale,
        }
    }

    pub fn samplers(&self) -> Samplers {
        let sampler = |(timeline, overlay): (_, &Overlay)| {
            Sampler::new(timeline, self.scene.detail(), overlay.clone())
        };
        Samplers(self.timelines.iter().zip(&self.overlays).map(sampler).collect())
    }

    /// About how many values the snapshots of one picture hold.
    pub fn samples(&self) -> u64 {
        let samples =
            |timeline: &Timeline| timeline.layout.samples() * timeline.frames_of(0).count() as u64;
        self.timelines.iter().map(samples).sum()
    }
}

impl Samplers {
    /// The snapshots that one picture shows, seed by seed. Pictures are quickest in order.
    pub fn picture(
        &mut self,
        plan: &Plan,
        picture: u64,
        progress: &dyn Observer,
    ) -> Result<Vec<Snapshot>> {
        let mut snapshots = Vec::new();
        for (sampler, timeline) in self.0.iter_mut().zip(&plan.timelines) {
            for frame in timeline.frames_of(picture) {
                snapshots.push(sampler.take(timeline, frame, progress)?);
            }
        }
        Ok(snapshots)
    }
}
