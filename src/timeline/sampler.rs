//! Runs the world along a timeline, and takes from it what each frame needs.

use std::collections::VecDeque;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::Timeline;
use super::shading::{Piece, Shader, keep_for_trails};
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
    /// A bit for each cell, or if there are `shades` for each pixel that holds a live one.
    pub cells: Arc<Bitmap>,
    /// Under a pixel a cell: the pieces of rows that are not blank, in reading order.
    pub shades: Option<Arc<Vec<Piece>>>,
    /// The same window in the generations before, latest first.
    pub past: Vec<Arc<Bitmap>>,
    /// The window and one cell all around it, for counting neighbors.
    pub surroundings: Option<Arc<Bitmap>>,
}

/// One generation through one viewport.
#[derive(Clone)]
struct Sample {
    cells: Arc<Bitmap>,
    shades: Option<Arc<Vec<Piece>>>,
}

/// An earlier generation. A moving camera has to see it again through each new window.
enum Past {
    Sampled(Sample),
    Whole(World),
}

pub struct Sampler {
    detail: Detail,
    world: World,
    /// Latest first.
    past: VecDeque<Past>,
    shader: Shader,
    latest: Option<(u64, Snapshot)>,
}

impl Sampler {
    pub fn new(timeline: &Timeline, detail: Detail) -> Self {
        let world = timeline.lead_in.clone();
        Self { detail, world, past: VecDeque::new(), shader: Shader::default(), latest: None }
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
        match &self.latest {
            Some((_, latest)) if latest.frame > frame => *self = Self::new(timeline, self.detail),
            Some((shown, latest)) if (*shown, latest.viewport) == (generation, viewport) => {
                return Ok(Snapshot { frame, ..latest.clone() });
            }
            _ => {}
        }
        let camera = (viewport, timeline.camera_moves());
        self.world.advance_to(generation.saturating_sub(self.detail.history), progress)?;
        while self.world.generation() < generation {
            self.past.push_front(match timeline.camera_moves() {
                true => Past::Whole(self.world.clone()),
                false => Past::Sampled(sample(&mut self.shader, &self.world, camera, false)),
            });
            self.past.truncate(self.detail.history as usize);
            self.world.advance(1, progress)?;
        }
        // The shades of a loop have to come round too.
        let adapts = timeline.loop_period.is_none();
        let Sample { cells, mut shades } = sample(&mut self.shader, &self.world, camera, adapts);
        let mut past = Vec::new();
        for earlier in &self.past {
            let earlier = match earlier {
                Past::Sampled(earlier) => earlier.clone(),
                Past::Whole(world) => sample(&mut self.shader, world, camera, false),
            };
            past.push(earlier.cells);
            if let Some((shades, earlier)) = shades.as_mut().zip(earlier.shades) {
                keep_for_trails(Arc::make_mut(shades), &earlier);
            }
        }
        let surroundings = || Arc::new(self.world.paint_across_edges(viewport.cells.padded(1)));
        let snapshot = Snapshot {
            frame,
            clock: timeline.clock_of(frame),
            population: timeline.populations.get(frame as usize).copied().unwrap_or(0),
            viewport,
            cells,
            shades,
            past,
            surroundings: self.detail.surroundings.then(surroundings),
        };
        Ok(self.latest.insert((generation, snapshot)).1.clone())
    }
}

fn sample(
    shader: &mut Shader,
    world: &World,
    (viewport, moves): (Viewport, bool),
    adapts: bool,
) -> Sample {
    let Some(pixels) = viewport.coarse_pixels(moves) else {
        shader.expect_whole_cells();
        return Sample { cells: Arc::new(world.paint(viewport.cells)), shades: None };
    };
    let shades = shader.shades(world, pixels, adapts);
    let (mut cells, level) = (Bitmap::new(viewport.size.0, viewport.size.1), Level::new());
    for piece in &shades {
        let lit = dispatch!(level, simd => u8x64::from_slice(simd, &piece.shades).simd_ne(0).to_bitmask());
        cells.set_rows(piece.x as i64, piece.y as i64, &[lit]);
    }
    Sample { cells: Arc::new(cells), shades: Some(Arc::new(shades)) }
}
