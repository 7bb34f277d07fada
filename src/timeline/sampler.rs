//! Runs the world along a timeline, and takes from it what each frame needs.

use std::collections::VecDeque;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::shading::{Piece, Shader, fill_gaps};
use super::states::pixel_states;
use super::{Overlay, Timeline};
use crate::error::Result;
use crate::geometry::Rect;
use crate::layout::Viewport;
use crate::life::{Bitmap, CellSet, StateMap, World};
use crate::observer::Observer;
use crate::rules::Rule;

/// A pixel that is so many cells wide hides most of an age or a trail, so it skips generations of them.
const LEAST_CELLS_TO_SKIP: u64 = 8;

/// What a snapshot holds besides the frame's own cells.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// So many generations before the frame.
    pub history: u64,
    pub surroundings: bool,
    /// For the rules that have colors for them.
    pub states: bool,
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
    pub rule: Rule,
    /// The cells of a finite board.
    pub board: Option<Rect>,
    /// A bit for each cell, or if there are `shades` for each pixel that holds a live one.
    pub cells: Arc<Bitmap>,
    /// Under a pixel a cell: the pieces of rows that are not blank, in reading order.
    pub shades: Option<Arc<Vec<Piece>>>,
    /// For the same cells or pixels, if states have colors of their own.
    pub states: Option<Arc<StateMap>>,
    /// The same window in the generations before, latest first.
    pub past: Vec<Arc<Bitmap>>,
    /// The same window in each set of the overlay.
    pub overlays: Vec<Arc<Bitmap>>,
    /// The window and one cell all around it, for counting neighbors.
    pub surroundings: Option<Arc<Bitmap>>,
}

impl Snapshot {
    /// Whether a live cell lies in some `pixels` of its viewport.
    pub fn has_cells_in(&self, pixels: Rect) -> bool {
        let Viewport { offset, scale, .. } = self.viewport;
        let (offset, scale) =
            if self.shades.is_some() { ((0.0, 0.0), 1.0) } else { (offset, scale) };
        let bits = |start: i64, end: i64, offset: f64| {
            (offset + start as f64 / scale) as i64..(offset + end as f64 / scale).ceil() as i64
        };
        let (columns, rows) =
            (bits(pixels.x, pixels.right(), offset.0), bits(pixels.y, pixels.bottom(), offset.1));
        self.cells.has_any_in(Rect::spanning(columns, rows))
    }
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
    /// With their generations, latest first. They include all recent multiples of `stride`.
    past: VecDeque<(u64, Past)>,
    stride: u64,
    /// At generation 0, and as it is now.
    overlay: (Overlay, Overlay),
    shader: Shader,
    latest: Option<(u64, Snapshot)>,
}

impl Sampler {
    pub fn new(timeline: &Timeline, detail: Detail, overlay: Overlay) -> Self {
        let (world, overlay) = (timeline.lead_in.clone(), (overlay.clone(), overlay));
        Self {
            detail,
            world,
            overlay,
            past: VecDeque::new(),
            stride: 1,
            shader: Shader::default(),
            latest: None,
        }
    }

    /// Frames are quickest in order.
    pub fn take(
        &mut self,
        timeline: &Timeline,
        frame: u64,
        progress: &dyn Observer,
    ) -> Result<Snapshot> {
        let (generation, viewport) =
            (timeline.steps.generation_of(frame), timeline.viewport_of(frame));
        match &self.latest {
            Some((_, latest)) if latest.frame > frame => {
                *self = Self::new(timeline, self.detail, self.overlay.0.clone())
            }
            Some((shown, latest)) if (*shown, latest.viewport) == (generation, viewport) => {
                return Ok(Snapshot { frame, ..latest.clone() });
            }
            _ => {}
        }
        let camera = (viewport, timeline.camera_moves());
        self.run_to(generation, timeline, camera, progress)?;
        // The shades of a loop have to come round too.
        let adapts = timeline.loop_period.is_none();
        let Sample { cells, mut shades } = sample(&mut self.shader, &self.world, camera, adapts);
        let states = (self.detail.states && self.world.rule().has_colors()).then(|| {
            Arc::new(match viewport.coarse_pixels(camera.1).zip(shades.as_deref()) {
                Some((grid, pieces)) => pixel_states(&self.world, grid, pieces),
                None => self.world.paint_states(viewport.cells, 0),
            })
        });
        self.overlay.1.advance_to(generation, progress)?;
        let mut others = Vec::new();
        for set in self.overlay.1.sets() {
            others.push(sample(&mut self.shader, set, camera, false));
        }
        let (overlay_count, mut agos) = (others.len(), Vec::new());
        for (then, earlier) in self.past.iter().filter(|(then, _)| then % self.stride == 0) {
            agos.push(generation - then);
            others.push(match earlier {
                Past::Sampled(earlier) => earlier.clone(),
                Past::Whole(world) => sample(&mut self.shader, world, camera, false),
            });
        }
        if let Some(shades) = &mut shades {
            others
                .iter()
                .flat_map(|other| &other.shades)
                .for_each(|other| fill_gaps(Arc::make_mut(shades), other));
        }
        let mut overlays: Vec<_> = others.into_iter().map(|other| other.cells).collect();
        let (sampled, mut past) = (overlays.split_off(overlay_count), Vec::new());
        for ago in 1..=self.detail.history.min(generation) {
            // A generation that was skipped looks like the one after it.
            let own = agos.iter().position(|&known| known == ago).map(|index| &sampled[index]);
            past.push(Arc::clone(own.or(past.last()).unwrap_or(&cells)));
        }
        let surroundings = || Arc::new(self.world.paint_across_edges(viewport.cells.padded(1)));
        let snapshot = Snapshot {
            frame,
            clock: timeline.clock_of(frame),
            population: timeline.populations.get(frame as usize).copied().unwrap_or(0),
            viewport,
            rule: self.world.rule(),
            board: timeline.board,
            overlays,
            cells,
            shades,
            states,
            past,
            surroundings: self.detail.surroundings.then(surroundings),
        };
        Ok(self.latest.insert((generation, snapshot)).1.clone())
    }

    /// Advances the world, and keeps those generations on the way that the camera can tell apart.
    fn run_to(
        &mut self,
        generation: u64,
        timeline: &Timeline,
        camera @ (viewport, moves): (Viewport, bool),
        progress: &dyn Observer,
    ) -> Result<()> {
        let oldest = generation.saturating_sub(self.detail.history);
        let stride = match (viewport.scale.recip() as u64).min(self.detail.history) {
            cells @ LEAST_CELLS_TO_SKIP.. => 1 << cells.ilog2(),
            _ => 1,
        };
        if stride < self.stride && oldest < self.world.generation() {
            // The camera has come closer, and needs generations that were skipped.
            self.world = timeline.lead_in.clone();
            self.past.clear();
        }
        self.stride = stride;
        let mut next = oldest.max(self.world.generation()).next_multiple_of(stride);
        while next < generation {
            self.world.advance_to(next, progress)?;
            let earlier = match moves {
                true => Past::Whole(self.world.clone()),
                false => Past::Sampled(sample(&mut self.shader, &self.world, camera, false)),
            };
            self.past.push_front((next, earlier));
            next += stride;
        }
        self.past.retain(|&(then, _)| then >= oldest);
        self.world.advance_to(generation, progress)
    }
}

fn sample(
    shader: &mut Shader,
    world: &dyn CellSet,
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
