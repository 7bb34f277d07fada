//! The timeline: for each frame its time, its generation and its viewport.

mod fit;
mod overlay;
mod path;
mod playback;
mod repeats;
mod sampler;
mod shading;
mod states;

use std::ops::Range;

use fit::fitting_path;
pub use overlay::Overlay;
use path::Path;
pub use playback::{MAX_APNG_FPS, MAX_GIF_FPS, Playback, Rate, Timing};
use repeats::Repeats;
pub use sampler::{Detail, Sampler, Snapshot};
pub use shading::{FULL_SHADE, Piece};

use crate::analysis::{
    Analysis, Ending, Finding, Motion, PeriodicCore, Request, Steps, Views, between_keys,
    check_frame_count, check_generation,
};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::layout::{Layout, Viewport};
use crate::life::{CellSet, Cells, World};
use crate::observer::{Observer, Stage};

/// How long a camera that fits takes for a move. It is brief where each changed pixel costs bytes.
const BRIEF_MOVE_SECONDS: f64 = 0.6;
const CALM_MOVE_SECONDS: f64 = 2.0;
/// A puffer flies so many times further, at most, to leave the junk of its start out of a wide view.
const MOST_PUFFER_DELAYS: u32 = 3;

/// How the frames become pictures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    /// Each with a delay of its own.
    TimedFrames,
    /// At one rate, so that a hold repeats a frame.
    EvenFrames,
    /// Each once, with no time to it.
    Pages,
    LastFrame,
    AllFramesAtOnce,
}

#[derive(Clone)]
enum Camera {
    Steady(Motion),
    Moving(Path),
}

pub struct Timeline {
    /// The world some generations before the first frame, as far back as its colors remember.
    lead_in: World,
    pub steps: Steps,
    showing: Showing,
    repeats: Repeats,
    pub layout: Layout,
    camera: Camera,
    board: Option<Rect>,
    pub ending: Ending,
    /// The period, if the clip is a loop.
    pub loop_period: Option<u64>,
    pub timing: Timing,
    /// The population and the box of the last frame.
    pub last: (u128, Option<Rect>),
    /// What the counter and the graph show for each frame; empty if there are none.
    pub populations: Vec<u128>,
}

impl Timeline {
    pub fn new(
        request: &Request,
        analysis: &Analysis,
        layout: Layout,
        showing: Showing,
        playback: &Playback,
        progress: &dyn Observer,
    ) -> Result<Self> {
        let (steps, fps, camera) = direct(request, analysis, layout, showing);
        let (repeats, timing) = play(analysis, steps.frame_count(), fps, showing, playback)?;
        let is_paced_anew = steps.frame_count() != analysis.populations.len() as u64
            || matches!(analysis.views, Views::Keyed(_));
        let mut timeline = Self {
            lead_in: analysis.lead_in.clone(),
            steps,
            showing,
            repeats,
            layout,
            camera,
            board: request.grid,
            ending: analysis.ending,
            loop_period: analysis.loop_period,
            timing,
            last: analysis.last,
            populations: analysis.populations.clone(),
        };
        let is_puffer = matches!(analysis.finding, Some(Finding::Puffer { .. }))
            && analysis.loop_period.is_some();
        match &analysis.core {
            Some(core) => timeline.wait_for_ships(core, request.history, progress)?,
            None if is_puffer => timeline.wait_for_debris(request, progress)?,
            None => {}
        }
        // In a loop that leaves something behind, only the population in view comes round again.
        let counts_view = analysis.core.is_some() || is_puffer;
        if request.needs_populations && (counts_view || is_paced_anew) {
            let (mut world, mut populations) = (timeline.lead_in.clone(), Vec::new());
            for frame in 0..timeline.steps.frame_count() {
                world.advance_to(timeline.steps.generation_of(frame), progress)?;
                populations.push(match counts_view {
                    true => Cells::within(&world, timeline.view_of(frame)).population(),
                    false => world.population(),
                });
            }
            timeline.populations = populations;
        }
        Ok(timeline)
    }

    /// Postpones the loop until its streams have filled the view, and stray ships have left it.
    fn wait_for_ships(
        &mut self,
        core: &PeriodicCore,
        history: u64,
        progress: &dyn Observer,
    ) -> Result<()> {
        let passages = core.ships.iter().filter_map(|ship| ship.passage(self.view_of(0)));
        let crossing = passages.map(|time| *time.end()).fold(0.0, f64::max);
        let ready = core.world.generation() + crossing as u64 + history;
        let delay = ready.saturating_sub(self.steps.first).next_multiple_of(core.period);
        if self.closes_after(delay, history, progress)? {
            return Ok(());
        }
        let why =
            "no loop was found: the ships collide inside the view; use -n, or a smaller --board";
        Err(Error::new(ErrorKind::NoLoop, why))
    }

    /// Postpones a puffer's loop until all that is in view repeats. If that does not come, it is no loop.
    fn wait_for_debris(&mut self, request: &Request, progress: &dyn Observer) -> Result<()> {
        let (period, mut delay) = (self.loop_period.unwrap_or(1), 0);
        for _ in 0..=MOST_PUFFER_DELAYS {
            if self.closes_after(delay, request.history, progress)? {
                return Ok(());
            }
            delay = self.steps.first.next_multiple_of(period);
        }
        if request.time.seamless {
            let why =
                "no loop was found: the debris in view does not repeat; use -n, or a smaller view";
            return Err(Error::new(ErrorKind::NoLoop, why));
        }
        (self.ending, self.loop_period) = (Ending::Limit, None);
        Ok(())
    }

    /// Postpones the loop by `delay`, and says whether the frame after its last then equals its first.
    fn closes_after(&mut self, delay: u64, history: u64, progress: &dyn Observer) -> Result<bool> {
        check_generation(self.steps.last.saturating_add(delay))?;
        let motion = self.steady_motion();
        self.layout.viewport.cells = motion.carry(self.layout.viewport.cells, delay);
        self.steps = self.steps.postponed(delay);
        let (&Steps { first, last, step, .. }, view) = (&self.steps, self.view_of(0));
        progress.begin(Stage::Evolving, first..last);
        let (lead_in, start) = self.lead_in.lead_up_to(first, history, progress)?;
        let end = start.after(last - first, progress)?;
        (self.lead_in, self.last) = (lead_in, (end.population(), end.bounds()));
        let (next_lap, next_view) =
            (end.after(step, progress)?, motion.carry(view, last + step - first));
        let expected =
            Cells::within(&start, view).shifted(next_view.x - view.x, next_view.y - view.y);
        Ok(expected.equals(&Cells::within(&next_lap, next_view)))
    }

    /// The frames that some picture shows.
    pub fn frames_shown(&self) -> Range<u64> {
        let count = self.steps.frame_count();
        if self.showing == Showing::LastFrame { count - 1..count } else { 0..count }
    }

    pub fn picture_count(&self) -> u64 {
        self.timing.frames
    }

    pub fn is_animated(&self) -> bool {
        matches!(self.showing, Showing::TimedFrames | Showing::EvenFrames | Showing::Pages)
    }

    pub fn frames_of(&self, picture: u64) -> Range<u64> {
        let frame = self.repeats.frame_of(picture);
        if self.is_animated() { frame..frame + 1 } else { self.frames_shown() }
    }

    /// The length of one play, holds included.
    pub fn seconds(&self) -> f64 {
        if self.is_animated() && self.showing != Showing::Pages {
            self.timing.start_of(self.repeats.pictures_per_play())
        } else {
            0.0
        }
    }

    /// The number that tells when a frame is: its generation, or in a loop its phase.
    pub fn clock_of(&self, frame: u64) -> u64 {
        let generation = self.steps.generation_of(frame);
        self.loop_period.map_or(generation, |period| (generation - self.steps.first) % period)
    }

    pub fn largest_clock(&self) -> u64 {
        self.loop_period.map_or(self.steps.last, |period| period - 1)
    }

    /// The world at the first frame, or a little before.
    pub fn world(&self) -> World {
        self.lead_in.clone()
    }

    pub fn steady_motion(&self) -> Motion {
        if let Camera::Steady(motion) = self.camera { motion } else { Motion::STILL }
    }

    pub fn camera_moves(&self) -> bool {
        self.layout.zooms || self.steady_motion().moves()
    }

    pub fn least_scale(&self) -> f64 {
        match &self.camera {
            Camera::Steady(_) => self.layout.viewport.scale,
            Camera::Moving(path) => path.least_scale(),
        }
    }

    /// A box of generation 0, carried along with the camera to the first frame.
    pub fn carried(&self, rect: Rect) -> Rect {
        self.steady_motion().carry(rect, self.steps.first)
    }

    /// A frame's window, in whole cells.
    pub fn view_of(&self, frame: u64) -> Rect {
        match &self.camera {
            Camera::Steady(motion) => motion.carry(
                self.layout.viewport.cells,
                self.steps.generation_of(frame) - self.steps.first,
            ),
            Camera::Moving(path) => path.viewport_of(frame).cells,
        }
    }

    pub fn viewport_of(&self, frame: u64) -> Viewport {
        let (viewport, elapsed) =
            (self.layout.viewport, self.steps.generation_of(frame) - self.steps.first);
        match &self.camera {
            Camera::Moving(path) => path.viewport_of(frame),
            // Panels side by side would look ragged if their grids did not line up.
            Camera::Steady(_)
                if self.showing == Showing::AllFramesAtOnce && self.layout.squares.is_some() =>
            {
                Viewport { cells: self.view_of(frame), ..viewport }
            }
            Camera::Steady(motion) if motion.moves() => {
                // The camera moves in whole pixels where that keeps cells sharp.
                let units =
                    self.layout.squares.map_or(motion.period, |squares| squares.pitch as u64);
                let (x, y) = motion.travel(elapsed, units);
                let whole = |way: i128| way.div_euclid(units.into()) as i64;
                let fraction = |way: i128| way.rem_euclid(units.into()) as f64 / units as f64;
                viewport.shifted((whole(x), whole(y)), (fraction(x), fraction(y)))
            }
            Camera::Steady(_) if self.layout.squares.is_some() => viewport,
            // The last pixels may reach a little past the view.
            Camera::Steady(_) => viewport.shifted((0, 0), (0.0, 0.0)),
        }
    }
}

/// The generations, the frames a second and the camera, now that the picture's size is known.
fn direct(
    request: &Request,
    analysis: &Analysis,
    layout: Layout,
    showing: Showing,
) -> (Steps, f64, Camera) {
    let (Analysis { steps, fps, .. }, pacing, size) = (analysis, request.pacing, layout.size());
    match &analysis.views {
        Views::Steady(motion) => (steps.clone(), *fps, Camera::Steady(*motion)),
        Views::Keyed(_) if !layout.zooms => {
            (between_keys(&request.keys, |_| 1.0), *fps, Camera::Steady(Motion::STILL))
        }
        Views::Keyed(keys) => {
            let stops =
                keys.iter().map(|&(key, window)| (key.frame, Viewport::around(window, size)));
            let path = Path { stops: stops.collect(), eases_zooms: false };
            let steps = between_keys(&request.keys, |frame| path.viewport_of(frame).scale.recip());
            (steps, *fps, Camera::Moving(path))
        }
        Views::Growing { seed, windows } => {
            let (steps, fps) = pacing.smooth_enough_to_zoom(steps, *fps);
            let frame_of = |generation: u64| steps.frame_of(generation.min(steps.last));
            let mut windows: Vec<_> = windows
                .iter()
                .map(|&(generation, window)| (frame_of(generation), window))
                .collect();
            windows.push((steps.frame_count() - 1, windows[windows.len() - 1].1));
            let seconds = if showing == Showing::TimedFrames {
                BRIEF_MOVE_SECONDS
            } else {
                CALM_MOVE_SECONDS
            };
            let path = fitting_path(*seed, &windows, size, fps, seconds);
            (steps, fps, Camera::Moving(path))
        }
    }
}

/// How the `frames` of one lap become pictures, and how long each of those lasts.
fn play(
    analysis: &Analysis,
    frames: u64,
    fps: f64,
    showing: Showing,
    playback: &Playback,
) -> Result<(Repeats, Timing)> {
    let laps = Repeats { laps: analysis.laps, ..Repeats::once(frames) };
    Ok(match showing {
        Showing::LastFrame | Showing::AllFramesAtOnce => (Repeats::once(1), Timing::even(1, fps)),
        Showing::Pages => (Repeats::once(frames), Timing::even(frames, fps)),
        Showing::TimedFrames => {
            (laps, playback.timing(laps.pictures_per_play(), fps, analysis.is_seamless))
        }
        Showing::EvenFrames => {
            let pictures = |hold: Option<f64>| (hold.unwrap_or(0.0) * fps).round() as u64;
            let holds = (pictures(playback.hold_first), pictures(playback.hold));
            let repeats =
                Repeats { holds, plays: playback.plays.unwrap_or(1).max(1).into(), ..laps };
            let count = repeats.pictures_per_play() * repeats.plays;
            check_frame_count(count)?;
            (repeats, Timing::even(count, fps))
        }
    })
}
