//! The timeline: for each frame its time, its generation and its viewport.

mod playback;
mod sampler;

use std::ops::Range;

pub use playback::{MAX_APNG_FPS, MAX_GIF_FPS, Playback, Rate, Timing};
pub use sampler::{Detail, Sampler, Snapshot};

use crate::analysis::{Analysis, Motion, PeriodicCore, Steps, check_generation};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::layout::{Layout, Viewport};
use crate::life::{CellSet, Cells, Rule, Window, World};
use crate::observer::{Observer, Stage};

/// How the frames become pictures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    EachFrame,
    LastFrame,
    AllFramesAtOnce,
}

pub struct Timeline {
    /// The world some generations before the first frame, as far back as its colors remember.
    lead_in: World,
    pub steps: Steps,
    showing: Showing,
    layout: Layout,
    camera: Motion,
    /// The period, if the clip is a loop.
    pub loop_period: Option<u64>,
    pub timing: Timing,
    /// The population and the box of the last frame.
    pub last: (u128, Option<Rect>),
    /// What the counter and the graph show for each frame; empty if there are none.
    pub populations: Vec<u128>,
}

impl Timeline {
    /// `history` is how many generations the colors remember.
    pub fn new(
        analysis: &Analysis,
        layout: Layout,
        showing: Showing,
        playback: &Playback,
        history: u64,
        progress: &dyn Observer,
    ) -> Result<Self> {
        let pictures = if showing == Showing::EachFrame { analysis.steps.frame_count() } else { 1 };
        let as_analyzed = Self {
            lead_in: analysis.lead_in.clone(),
            steps: analysis.steps,
            showing,
            layout,
            camera: analysis.camera,
            loop_period: analysis.loop_period,
            timing: playback.timing(pictures, analysis.is_seamless()),
            last: analysis.last,
            populations: analysis.populations.clone(),
        };
        match &analysis.core {
            Some(core) => as_analyzed.once_ships_have_passed(core, history, progress),
            None => Ok(as_analyzed),
        }
    }

    /// The same loop, some laps later: its streams have filled the view, and stray ships have left it.
    fn once_ships_have_passed(
        self,
        core: &PeriodicCore,
        history: u64,
        progress: &dyn Observer,
    ) -> Result<Self> {
        let window: Window = self.layout.window;
        let passages = core.ships.iter().filter_map(|ship| ship.passage(window.cells));
        let crossing = passages.map(|time| *time.end()).fold(0.0, f64::max);
        let ready = core.world.generation() + crossing as u64 + history;
        let delay = ready.saturating_sub(self.steps.first).next_multiple_of(core.period);
        check_generation(self.steps.last.saturating_add(delay))?;
        let steps = self.steps.postponed(delay);
        progress.begin(Stage::Evolving, self.steps.first..steps.last);
        let (lead_in, start) = self.lead_in.lead_up_to(steps.first, history, progress)?;

        // The world's population grows with every lap; only the view's comes round again.
        let (mut world, mut populations) = (start.clone(), Vec::new());
        for frame in 0..self.populations.len() as u64 {
            world.advance_to(steps.generation_of(frame), progress)?;
            populations.push(Cells::within(&world, window.cells).population());
        }
        world.advance_to(steps.last, progress)?;
        if world.after(steps.step, progress)?.paint(window) != start.paint(window) {
            let why = "no loop was found: the ships collide inside the view; use -n, or a smaller --board";
            return Err(Error::new(ErrorKind::NoLoop, why));
        }
        Ok(Self { lead_in, steps, populations, last: (world.population(), world.bounds()), ..self })
    }

    /// The frames that some picture shows.
    pub fn frames_shown(&self) -> Range<u64> {
        let count = self.steps.frame_count();
        if self.showing == Showing::LastFrame { count - 1..count } else { 0..count }
    }

    pub fn picture_count(&self) -> u64 {
        self.timing.frames
    }

    pub fn frames_of(&self, picture: u64) -> Range<u64> {
        if self.showing == Showing::EachFrame { picture..picture + 1 } else { self.frames_shown() }
    }

    /// The number that tells when a frame is: its generation, or in a loop its phase.
    pub fn clock_of(&self, frame: u64) -> u64 {
        let generation = self.steps.generation_of(frame);
        self.loop_period.map_or(generation, |period| (generation - self.steps.first) % period)
    }

    pub fn largest_clock(&self) -> u64 {
        self.loop_period.map_or(self.steps.last, |period| period - 1)
    }

    pub fn rule(&self) -> Rule {
        self.lead_in.rule()
    }

    pub fn camera_moves(&self) -> bool {
        self.camera.moves()
    }

    /// A box of generation 0, carried along with the camera to the first frame.
    pub fn carried(&self, rect: Rect) -> Rect {
        self.camera.carry(rect, self.steps.first)
    }

    /// The first frame's window, carried along to `generation` in whole cells.
    pub fn view_at(&self, generation: u64) -> Rect {
        self.camera.carry(self.layout.window.cells, generation - self.steps.first)
    }

    pub fn viewport_of(&self, frame: u64) -> Viewport {
        let Layout { window, pitch, scale, .. } = self.layout;
        if !self.camera.moves() {
            return Viewport { cells: window.cells, offset: (0.0, 0.0), scale };
        }
        // The camera moves in whole pixels, so that cells stay sharp.
        let generation = self.steps.generation_of(frame);
        let (x, y) = self.camera.travel(generation - self.steps.first, pitch as u32);
        let offset = |pixels: i128| pixels.rem_euclid(pitch as i128) as f64 / pitch as f64;
        // Part of one more column and row scrolls into sight.
        let view = self.view_at(generation);
        let cells = Rect { width: view.width + 1, height: view.height + 1, ..view };
        Viewport { cells, offset: (offset(x), offset(y)), scale }
    }
}
