//! Runs the world along a timeline, and takes from it what each frame needs.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Timeline;
use crate::error::Result;
use crate::layout::Viewport;
use crate::life::{Bitmap, CellSet, World};
use crate::observer::Observer;

/// What a snapshot holds besides the frame's own cells.
#[derive(Clone, Copy)]
pub struct Detail {
    /// So many generations before the frame.
    pub history: u64,
    pub surroundings: bool,
}

/// All that has to be known of a world to draw one frame.
#[derive(Clone)]
pub struct Snapshot {
    pub frame: u64,
    /// The generation, or in a loop the phase.
    pub clock: u64,
    /// 0 unless the timeline has populations.
    pub population: u128,
    pub viewport: Viewport,
    pub cells: Arc<Bitmap>,
    /// The same window in the generations before, latest first.
    pub past: Vec<Arc<Bitmap>>,
    /// The window and one cell all around it, for counting neighbors.
    pub surroundings: Option<Arc<Bitmap>>,
}

/// An earlier generation. A moving camera has to see it again through each new window.
enum Past {
    Painted(Arc<Bitmap>),
    Whole(World),
}

pub struct Sampler {
    detail: Detail,
    world: World,
    /// Latest first.
    past: VecDeque<Past>,
}

impl Sampler {
    pub fn new(timeline: &Timeline, detail: Detail) -> Self {
        Self { detail, world: timeline.lead_in.clone(), past: VecDeque::new() }
    }

    /// The snapshots that one picture shows. Pictures have to be taken in order.
    pub fn picture(
        &mut self,
        timeline: &Timeline,
        picture: u64,
        progress: &dyn Observer,
    ) -> Result<Vec<Snapshot>> {
        timeline.frames_of(picture).map(|frame| self.take(timeline, frame, progress)).collect()
    }

    fn take(
        &mut self,
        timeline: &Timeline,
        frame: u64,
        progress: &dyn Observer,
    ) -> Result<Snapshot> {
        let (generation, viewport) =
            (timeline.steps.generation_of(frame), timeline.viewport_of(frame));
        let window = viewport.window();
        self.world.advance_to(generation.saturating_sub(self.detail.history), progress)?;
        while self.world.generation() < generation {
            self.past.push_front(match timeline.camera_moves() {
                true => Past::Whole(self.world.clone()),
                false => Past::Painted(Arc::new(self.world.paint(window))),
            });
            self.past.truncate(self.detail.history as usize);
            self.world.advance(1, progress)?;
        }
        let past = self.past.iter().map(|past| match past {
            Past::Painted(bitmap) => bitmap.clone(),
            Past::Whole(world) => Arc::new(world.paint(window)),
        });
        let surroundings = || Arc::new(self.world.paint_across_edges(window.cells.padded(1)));
        Ok(Snapshot {
            frame,
            clock: timeline.clock_of(frame),
            population: timeline.populations.get(frame as usize).copied().unwrap_or(0),
            viewport,
            cells: Arc::new(self.world.paint(window)),
            past: past.collect(),
            surroundings: self.detail.surroundings.then(surroundings),
        })
    }
}
