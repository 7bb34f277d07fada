//! The analysis: what a world does, which of its generations are worth drawing, and where.

mod components;
mod escaping;
mod finding;
mod follow;
mod framing;
mod lanes;
mod motion;
mod proof;
mod search;
mod settling;
mod ship;
mod span;
mod steps;
mod stop;
mod survey;
mod time;

pub use finding::{Ending, Finding};
use follow::Following;
use framing::Framer;
pub use motion::Motion;
pub use proof::PeriodicCore;
use span::Span;
pub use steps::Steps;
pub use stop::Stop;
use survey::{Survey, survey};
pub use time::{Camera, MAX_FRAMES, Time, check_generation};

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, World};
use crate::observer::{Observer, Stage};

/// What the analysis is asked for.
pub struct Request {
    pub time: Time,
    /// The view, if it is given.
    pub board: Option<Rect>,
    /// The view to choose if it holds every frame.
    pub usual_view: Option<Rect>,
    /// Drawing looks at so many generations before each frame.
    pub history: u64,
    /// Whether drawing needs the population of every frame in advance.
    pub needs_populations: bool,
}

pub struct Analysis {
    /// The world `history` generations before the first frame, or at generation 0.
    pub lead_in: World,
    pub steps: Steps,
    pub ending: Ending,
    pub finding: Option<Finding>,
    /// The period, if the clip is a loop.
    pub loop_period: Option<u64>,
    /// Whether a natural clip ran out of steps.
    pub cut: bool,
    /// The first frame's window.
    pub view: Rect,
    pub camera: Motion,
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
        let &Request { ref time, board, history, .. } = request;
        if seed.is_finite() && time.camera == Some(Camera::Follow) {
            return Err(Error::usage(
                "--camera follow needs the infinite plane; add --edges infinite",
            ));
        }
        let home = if seed.is_finite() { board } else { seed.bounds() }.unwrap_or_default();
        progress.begin(Stage::Evolving, 0..time.from);
        let (lead_in, start) = seed.lead_up_to(time.from, history, progress)?;
        let span = Span::choose(seed, &start, time, home, board, progress)?;

        // A loop starts some laps later, when all that its colors remember lies within the loop.
        let delay = span.loop_period().map_or(0, |period| history.next_multiple_of(period));
        let planned = Steps::within(span.first, span.end, time.step).postponed(delay);
        let (lead_in, start) = match planned.first > time.from {
            true => lead_in.lead_up_to(planned.first, history, progress)?,
            false => (lead_in, start),
        };

        let wants_to_follow = time.camera == Some(Camera::Follow) && !span.motion.moves();
        let Following { motion: camera, reach } =
            match wants_to_follow && span.ending != Ending::Loop {
                true => Following::of(seed, &start, home, progress)?,
                false => Following { motion: span.motion, reach: None },
            };
        if wants_to_follow && !camera.moves() {
            progress.warn("--camera follow has no effect: nothing moves steadily");
        }

        let reach = reach.map(|reach| camera.carry(reach, planned.first));
        let mut framer = board.is_none().then(|| Framer::new(camera, reach, planned.first));
        let mut populations = Vec::new();
        let Survey { steps, stopped, last } =
            survey(seed, &start, &span, planned, progress, |world| {
                framer.iter_mut().for_each(|framer| framer.add(world));
                populations.extend(request.needs_populations.then(|| world.population()));
            })?;
        populations.truncate(steps.frame_count() as usize);
        let view = match (framer, request.usual_view) {
            (None, _) => camera.carry(board.unwrap_or_default(), steps.first),
            (Some(framer), _) if camera.moves() => framer.following(),
            (Some(framer), Some(usual)) if framer.fits_into(usual) => usual,
            (Some(framer), _) => framer.fixed(&start, &last, home)?,
        };
        Ok(Self {
            lead_in,
            steps,
            ending: stopped.map_or(span.ending, |(ending, _)| ending),
            finding: stopped.map(|(_, finding)| finding).or(span.finding),
            loop_period: span.loop_period(),
            cut: span.capped && stopped.is_none(),
            view,
            camera,
            last: (last.population(), last.bounds()),
            populations,
            core: span.core,
        })
    }

    /// Whether the frame after the last would equal the first.
    pub fn is_seamless(&self) -> bool {
        match self.finding {
            Some(Finding::Oscillator { period }) if self.ending == Ending::Cycle => {
                period.is_multiple_of(self.steps.step)
            }
            _ => self.ending == Ending::Loop,
        }
    }
}
