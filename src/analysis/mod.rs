//! The analysis: what a world does, which of its generations are worth drawing, and where.

mod components;
mod escaping;
mod finding;
mod follow;
mod framing;
mod growth;
mod key;
mod lanes;
mod metapixel;
mod motion;
mod pace;
mod proof;
mod puffer;
mod search;
mod settling;
mod ship;
mod span;
mod steps;
mod stop;
mod survey;
mod time;
mod views;

pub use finding::{Ending, Finding};
use follow::Following;
pub use key::{Key, KeyFrame, KeyView, key_frames};
pub use motion::Motion;
use pace::Pace;
pub use pace::{Pacing, between_keys};
pub use proof::PeriodicCore;
use span::{Bound, Chooser, Span};
pub use steps::Steps;
pub use stop::Stop;
use survey::{Survey, find_ending, survey};
pub use time::{Camera, MAX_FRAMES, Time, check_frame_count, check_generation};
use views::ViewFinder;
pub use views::Views;

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, World};
use crate::observer::{Observer, Stage};

/// What the analysis is asked for. Its boxes are in the world's own coordinates.
pub struct Request {
    pub time: Time,
    pub keys: Vec<KeyFrame>,
    pub pacing: Pacing,
    /// The cells of a finite board.
    pub board: Option<Rect>,
    /// The view, if it is given.
    pub window: Option<Rect>,
    /// The view to choose if it holds every frame.
    pub usual_view: Option<Rect>,
    /// Whether the camera may start to zoom without being asked to.
    pub may_zoom: bool,
    /// Drawing looks at so many generations before each frame.
    pub history: u64,
    /// Whether drawing needs the population of every frame in advance.
    pub needs_populations: bool,
}

pub struct Analysis {
    /// The world `history` generations before the first frame, or at generation 0.
    pub lead_in: World,
    pub steps: Steps,
    pub fps: f64,
    /// How many times the frames of a loop are written.
    pub laps: u64,
    pub ending: Ending,
    pub finding: Option<Finding>,
    /// The period, if the clip is a loop.
    pub loop_period: Option<u64>,
    /// Whether a natural clip ran out of steps.
    pub cut: bool,
    /// The first frame's window; or for a camera that zooms, a box of the shape that suits the picture.
    pub view: Rect,
    pub views: Views,
    /// The population and the box of the last frame.
    pub last: (u128, Option<Rect>),
    /// Of each frame; empty unless they are needed.
    pub populations: Vec<u128>,
    /// For a loop that ships are leaving, which has to wait until they have crossed the view.
    pub core: Option<PeriodicCore>,
}

impl Analysis {
    /// `seed` is generation 0.
    pub fn of(seed: &World, request: &Request, progress: &dyn Observer) -> Result<Self> {
        let &Request { ref time, history, .. } = request;
        if seed.is_finite() && time.camera == Some(Camera::Follow) {
            return Err(Error::usage(
                "--camera follow needs the infinite plane; add --edges infinite",
            ));
        }
        let home = request.board.or_else(|| seed.bounds()).unwrap_or_default();
        progress.begin(Stage::Evolving, 0..time.from);
        let (lead_in, start) = seed.lead_up_to(time.from, history, progress)?;
        let span = Chooser { seed, start: &start, home, request, progress }.span()?;
        let (span, Pace { steps, fps, laps }) = pace(seed, &start, span, request, progress)?;
        check_frame_count(steps.frame_count().saturating_mul(laps))?;
        let (lead_in, start) = match steps.first > time.from {
            true => lead_in.lead_up_to(steps.first, history, progress)?,
            false => (lead_in, start),
        };

        let following = following(seed, &start, &span, home, time, progress)?;
        let mut finder = ViewFinder::new(request, &span, following, &start, home, fps);
        let mut populations = Vec::new();
        // With keyed views, the timeline chooses the generations between the keys.
        let surveyed = if time.has_keyed_views() { keys_alone(&request.keys) } else { steps };
        let Survey { steps, stopped, last } =
            survey(seed, &start, &span, surveyed, progress, |world| {
                populations.extend(request.needs_populations.then(|| world.population()));
                finder.add(world)
            })?;
        populations.truncate(steps.frame_count() as usize);
        let (view, views) = finder.finish(&start, &last)?;
        Ok(Self {
            lead_in,
            steps,
            fps,
            laps,
            ending: stopped.map_or(span.ending, |(ending, _)| ending),
            finding: stopped.map(|(_, finding)| finding).or(span.finding),
            loop_period: span.loop_period(),
            cut: span.bound == Bound::Steps && stopped.is_none(),
            view,
            views,
            last: (last.population(), last.bounds()),
            populations,
            core: span.core,
        })
    }

    /// Whether the frame after the last would equal the first.
    pub fn is_seamless(&self) -> bool {
        match self.finding {
            Some(Finding::Oscillator { period }) if self.ending == Ending::Cycle => {
                self.steps.is_even() && period.is_multiple_of(self.steps.step)
            }
            _ => self.ending == Ending::Loop,
        }
    }

    pub fn frame_count(&self) -> u64 {
        match &self.views {
            Views::Keyed(keys) => keys[keys.len() - 1].0.frame + 1,
            _ => self.steps.frame_count(),
        }
    }
}

fn keys_alone(keys: &[KeyFrame]) -> Steps {
    let first = keys[0].generation;
    Steps::listed(first, keys.iter().map(|key| key.generation - first).collect(), 1)
}

/// The frames for `span`. If they depend on where its stop rule ends it, that is settled first.
fn pace(
    seed: &World,
    start: &World,
    span: Span,
    request: &Request,
    progress: &dyn Observer,
) -> Result<(Span, Pace)> {
    let (pacing, steps) = (request.pacing, Steps::within(span.first, span.end, span.step));
    if !request.keys.is_empty() {
        let steps = between_keys(&request.keys, |_| 1.0);
        return Ok((span, Pace { steps, fps: pacing.fps_or_smooth(), laps: 1 }));
    } else if let Some(period) = span.loop_period() {
        // A loop starts some laps later, when all that its colors remember lies within the loop.
        return Ok((
            span,
            pacing.of_loop(steps.postponed(request.history.next_multiple_of(period))),
        ));
    } else if !pacing.tells_whole_story() {
        return Ok((span, pacing.of_story(steps, start)));
    }
    let (steps, stopped) = find_ending(seed, start, &span, steps, progress)?;
    let span = match stopped {
        Some((ending, finding)) => {
            Span { ending, finding: Some(finding), bound: Bound::Content, ..span }
        }
        None => span,
    };
    Ok((Span { stop: Stop::Never, ..span }, pacing.of_story(steps, start)))
}

fn following(
    seed: &World,
    start: &World,
    span: &Span,
    home: Rect,
    time: &Time,
    progress: &dyn Observer,
) -> Result<Following> {
    if time.camera != Some(Camera::Follow) || span.following.motion.moves() {
        return Ok(span.following);
    }
    let following = match span.ending {
        Ending::Loop => span.following,
        _ => Following::of(seed, start, home, progress)?,
    };
    if !following.motion.moves() {
        progress.warn("--camera follow has no effect: nothing moves steadily");
    }
    Ok(following)
}
