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
mod panels;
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
use survey::{Survey, ended_by_stop_rule, survey};
pub use time::{Camera, MAX_FRAMES, Time, check_box, check_frame_count, check_generation};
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
    /// Those, or the cells of a grid that has no end on one axis.
    pub grid: Option<Rect>,
    /// The view, if it is given.
    pub window: Option<Rect>,
    /// The view to choose if it holds every frame.
    pub usual_view: Option<Rect>,
    /// Whether the camera may start to zoom without being asked to.
    pub may_zoom: bool,
    /// Whether the seed is a title, which has to start large and in the middle.
    pub is_title: bool,
    /// Whether the camera goes along with a spaceship without being asked to.
    pub follows_ships: bool,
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
    /// Whether the frame after the last would equal the first.
    pub is_seamless: bool,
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

/// A panel whose span is chosen, and which waits for its pace.
struct Start<'s> {
    /// Generation 0.
    seed: &'s World,
    request: &'s Request,
    /// Where the seed was.
    home: Rect,
    /// The world at `time.from`, and as long before as drawing looks back.
    world: World,
    lead_in: World,
    span: Span,
}

impl<'s> Start<'s> {
    fn new(
        seed: &'s World,
        request: &'s Request,
        is_alone: bool,
        progress: &dyn Observer,
    ) -> Result<Self> {
        let time = &request.time;
        if request.board.is_some() && time.camera == Some(Camera::Follow) {
            return Err(Error::usage(
                "--camera follow needs the infinite plane; add --edges infinite",
            ));
        }
        let home = request.board.or_else(|| seed.bounds()).unwrap_or_default();
        progress.begin(Stage::Evolving, 0..time.from);
        let (lead_in, world) = seed.lead_up_to(time.from, request.history, progress)?;
        let mut span = Chooser { seed, start: &world, home, request, progress }.span()?;
        // A pace, and other panels, have to know in advance where the stop rule ends the clip.
        if request.pacing.tells_whole_story() || !is_alone {
            span = ended_by_stop_rule(seed, &world, span, progress)?;
        }
        Ok(Self { seed, request, home, world, lead_in, span })
    }

    fn pace(&self) -> Pace {
        let (Self { request, span, .. }, pacing) = (self, self.request.pacing);
        if !request.keys.is_empty() {
            let steps = between_keys(&request.keys, |_| 1.0);
            return Pace { steps, fps: pacing.fps_or_smooth(), laps: 1 };
        }
        match span.loop_period() {
            Some(_) => pacing.of_loop(span.steps()),
            None => pacing.of_story(span.steps(), &self.world),
        }
    }

    /// Runs through the frames of `pace`, which may have been made for another panel.
    fn analyze(&self, pace: &Pace, progress: &dyn Observer) -> Result<Analysis> {
        let &Self { seed, request, home, ref span, .. } = self;
        let (time, history) = (&request.time, request.history);
        // A loop starts some laps later, when all that its colors remember lies within the loop.
        let delay = span.loop_period().map_or(0, |period| history.next_multiple_of(period));
        let steps = pace.steps.starting_at(span.first + delay);
        check_generation(steps.last)?;
        let (lead_in, start) = match steps.first > time.from {
            true => self.lead_in.lead_up_to(steps.first, history, progress)?,
            false => (self.lead_in.clone(), self.world.clone()),
        };

        let following = following(seed, &start, span, home, request, progress)?;
        let mut finder = ViewFinder::new(request, span, following, &start, home, pace.fps);
        let mut populations = Vec::new();
        // With keyed views, the timeline chooses the generations between the keys.
        let surveyed = if time.has_keyed_views() { keys_alone(&request.keys) } else { steps };
        let Survey { steps, stopped, last } =
            survey(seed, &start, span, surveyed, progress, |world| {
                populations.extend(request.needs_populations.then(|| world.population()));
                finder.add(world)
            })?;
        populations.truncate(steps.frame_count() as usize);
        let (view, views) = finder.finish(&start, &last)?;
        let ending = stopped.map_or(span.ending, |(ending, _)| ending);
        let finding = stopped.map(|(_, finding)| finding).or(span.finding);
        let is_seamless = match finding {
            Some(Finding::Oscillator { period }) if ending == Ending::Cycle => {
                steps.is_even() && steps.last + steps.step - steps.first == period
            }
            _ => ending == Ending::Loop,
        };
        Ok(Analysis {
            lead_in,
            steps,
            fps: pace.fps,
            laps: pace.laps,
            ending,
            finding,
            loop_period: span.loop_period(),
            is_seamless,
            cut: span.bound == Bound::Steps && stopped.is_none(),
            view,
            views,
            last: (last.population(), last.bounds()),
            populations,
            core: span.core.clone(),
        })
    }
}

impl Analysis {
    /// One for each panel, all with the same frames. A panel is its generation 0 and its request.
    pub fn of(panels: &[(World, Request)], progress: &dyn Observer) -> Result<Vec<Self>> {
        let start = |(seed, request)| Start::new(seed, request, panels.len() == 1, progress);
        let mut starts = panels
            .iter()
            .map(|(seed, request)| start((seed, request)))
            .collect::<Result<Vec<_>>>()?;
        panels::put_in_step(
            starts.iter_mut().map(|start| &mut start.span).collect(),
            &panels[0].1.time,
        )?;
        let heaviest =
            starts.iter().max_by_key(|start| start.world.population()).unwrap_or(&starts[0]);
        let mut pace = heaviest.pace();
        check_frame_count(pace.steps.frame_count().saturating_mul(pace.laps))?;
        loop {
            let mut analyses = starts
                .iter()
                .map(|start| start.analyze(&pace, progress))
                .collect::<Result<Vec<_>>>()?;
            // A panel that has run out of its budget of work ends the others too.
            let counts = || analyses.iter().map(|analysis| analysis.steps.frame_count());
            if counts().min() == counts().max() {
                panels::share_zoom(&mut analyses);
                return Ok(analyses);
            }
            pace.steps =
                pace.steps.ending_at(pace.steps.generation_of(counts().min().unwrap_or(1) - 1));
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

fn following(
    seed: &World,
    start: &World,
    span: &Span,
    home: Rect,
    request: &Request,
    progress: &dyn Observer,
) -> Result<Following> {
    let is_asked = request.time.camera == Some(Camera::Follow);
    if !is_asked && !request.follows_ships && span.following.reach.is_none() {
        return Ok(Following::NOTHING);
    } else if !is_asked || span.following.motion.moves() {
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
