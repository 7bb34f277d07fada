//! Decides which generations to draw: those asked for, or the clip that a person would choose.

use super::Request;
use super::finding::{Ending, Finding};
use super::follow::Following;
use super::growth::Growth;
use super::metapixel::{META_GENERATION, is_made_of_metapixels};
use super::motion::{Motion, onset, repeats_since, rewound};
use super::proof::PeriodicCore;
use super::puffer::Puffer;
use super::search::{Effort, Outcome, search, search_by_steps};
use super::steps::Steps;
use super::stop::Stop;
use super::time::{Camera, MAX_GENERATION, NATURAL_STEPS, Time, check_generation};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// Ships get this many generations to be seen flying, however soon the rest settles.
const LEAST_FLIGHT: u64 = 40;
/// Loops are often saved without the sparks of their first generations, which nobody misses.
const SKIPPED_LEAD_IN: u64 = 10;
/// A gun that has just been built is shown for so many periods.
const NEW_GUN_PERIODS: u64 = 3;
/// A ship in a fixed view flies so many of its own lengths, and a small one at least so many cells.
const CROSSING_LENGTHS: i64 = 3;
const LEAST_CROSSING_CELLS: i64 = 16;
/// Bounds the search for the lap in which a ship leaves a given view, however large the step is.
const MOST_LAPS_A_STEP: u64 = 16;
/// From this step on, HashLife reaches the next frame sooner than a search of every generation would.
const LARGE_STEP: u64 = 256;
/// Metapixels that do not loop are shown for ten seconds.
const META_GENERATIONS_SHOWN: u64 = 99;

/// A plan for a clip, which its stop rule may yet cut short.
#[derive(Clone)]
pub struct Span {
    pub first: u64,
    /// The last generation that may be drawn.
    pub end: u64,
    pub step: u64,
    pub stop: Stop,
    /// The ending, if the stop rule does not step in.
    pub ending: Ending,
    pub finding: Option<Finding>,
    pub bound: Bound,
    /// How the whole world or its front moves, if the camera should go along.
    pub following: Following,
    /// For a loop that ships are leaving, which has to wait until they have crossed the view.
    pub core: Option<PeriodicCore>,
}

/// What keeps a clip from running longer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// It was asked for, or its story is over.
    Content,
    /// A frame is a step, and a natural clip has only so many.
    Steps,
    /// It has no ending, so it may also stop sooner if it gets too costly.
    Work,
}

impl Span {
    /// A frame for each step, and for a static state even if it falls between two.
    pub fn steps(&self) -> Steps {
        let steps = Steps::within(self.first, self.end, self.step);
        if self.ends_still() { steps.ending_at(self.end) } else { steps }
    }

    pub fn ends_still(&self) -> bool {
        matches!(self.ending, Ending::Static | Ending::Extinct)
    }

    /// The period, if the clip is a loop.
    pub fn loop_period(&self) -> Option<u64> {
        self.finding.and_then(Finding::period).filter(|_| self.ending == Ending::Loop)
    }
}

pub struct Chooser<'c> {
    /// Generation 0.
    pub seed: &'c World,
    /// The world at `time.from`.
    pub start: &'c World,
    /// Where the seed was.
    pub home: Rect,
    pub request: &'c Request,
    pub progress: &'c dyn Observer,
}

fn no_loop(why: String) -> Result<Span> {
    Err(Error::new(ErrorKind::NoLoop, format!("no loop was found: {why}")))
}

impl Chooser<'_> {
    pub fn span(&self) -> Result<Span> {
        let (&Self { seed, start, home, request, progress }, time) = (self, &self.request.time);
        if let Some(generations) = time.generations {
            return Ok(Span { stop: time.stop.unwrap_or(Stop::Static), ..self.plain(generations) });
        }
        if let Some(stop @ (Stop::Static | Stop::Never)) = time.stop {
            return Ok(self.capped(stop, None));
        }
        let effort = if time.seamless { Effort::THOROUGH } else { Effort::BRIEF };
        let has_metapixels = request.pacing.is_directed && is_made_of_metapixels(seed, progress)?;
        if has_metapixels || time.seamless && time.step >= LARGE_STEP {
            let step = if has_metapixels { META_GENERATION } else { time.step };
            match search_by_steps(start, step, effort, progress)? {
                // Metapixels that never switch have only their machinery to show.
                Some((_, motion))
                    if has_metapixels && motion.period <= step || motion.period == 1 => {}
                Some((first, motion)) => {
                    return self.repeating(
                        first,
                        motion,
                        step,
                        Finding::of_repeat(first, motion, first),
                    );
                }
                None if has_metapixels && !time.seamless => {
                    return Ok(Span {
                        step,
                        bound: Bound::Work,
                        ..self.plain(META_GENERATIONS_SHOWN * step)
                    });
                }
                None => {}
            }
        }
        match search(seed, start, home, effort, progress)? {
            Outcome::Repeats { onset, motion: Motion::STILL } => self.of_still(onset),
            Outcome::Repeats { onset, motion } => self.of_repeat(onset, motion),
            Outcome::Settles { onset, core } => self.of_settling(onset, core),
            Outcome::Fires(core) => self.of_gun(core),
            Outcome::Unknown { searched_to, growth } => self.of_unknown(searched_to, &growth),
        }
    }

    fn time(&self) -> &Time {
        &self.request.time
    }

    fn of_still(&self, onset: u64) -> Result<Span> {
        let (time, progress) = (self.time(), self.progress);
        let generation = match onset > time.from {
            true => onset,
            false => repeats_since(self.seed, onset, Motion::STILL, progress)?,
        };
        let extinct = self.start.after(onset - time.from, progress)?.population() == 0;
        let finding = Finding::of_still(generation, extinct);
        match (time.seamless, extinct) {
            (false, _) if self.request.pacing.tells_whole_story() => {
                let generations = (onset - time.from).next_multiple_of(time.step);
                Ok(Span { stop: Stop::Static, finding: Some(finding), ..self.plain(generations) })
            }
            (false, _) => Ok(self.capped(Stop::Static, Some(finding))),
            (true, false) => self.looping(onset, 1, time.step, finding),
            (true, true) => {
                no_loop(format!("no cell is left from generation {generation} on; drop --loop"))
            }
        }
    }

    fn of_repeat(&self, onset: u64, motion: Motion) -> Result<Span> {
        let time = self.time();
        let skipped = if self.request.pacing.is_directed { SKIPPED_LEAD_IN } else { 0 };
        let finding = Finding::of_repeat(onset, motion, time.from);
        if time.seamless || onset <= time.from + skipped {
            return self.repeating(onset, motion, time.step, finding);
        }
        let flight = if motion.moves() { LEAST_FLIGHT } else { 0 };
        Ok(self.settling(finding, onset + flight.max(motion.period - 1)))
    }

    fn of_settling(&self, onset: u64, core: PeriodicCore) -> Result<Span> {
        let time = self.time();
        let finding = Finding::Settled { generation: onset, period: core.period };
        if !time.seamless {
            let lap_end = onset.max(time.from) + core.period - 1;
            Ok(self.settling(finding, lap_end.max(time.from + LEAST_FLIGHT)))
        } else if core.cells.population() == 0 {
            no_loop(format!(
                "from generation {onset} on there are only spaceships flying apart; use -n instead \
                 of --loop"
            ))
        } else {
            self.around(finding, core)
        }
    }

    fn of_gun(&self, core: PeriodicCore) -> Result<Span> {
        let (period, progress) = (core.period, self.progress);
        let fires = |world: &World| is_firing(world, &core, progress);
        if self.time().seamless || fires(&self.start.after(SKIPPED_LEAD_IN, progress)?)? {
            return self.around(Finding::Gun { period }, core);
        }
        let finding = Finding::BecomesGun { period };
        if !self.request.pacing.tells_whole_story() {
            return Ok(self.capped(Stop::Never, Some(finding)));
        }
        let built = onset(self.start, core.world.generation(), progress, fires)?;
        Ok(self.settling(finding, built + (NEW_GUN_PERIODS * period).max(LEAST_FLIGHT)))
    }

    fn of_unknown(&self, searched_to: u64, growth: &Growth) -> Result<Span> {
        let (time, pacing) = (self.time(), self.request.pacing);
        let may_follow =
            matches!(time.camera, None | Some(Camera::Follow)) && !self.seed.has_edges();
        if may_follow
            && (time.seamless || pacing.is_directed && self.request.window.is_none())
            && growth.steady_speed().is_some()
            && let Some(puffer) = Puffer::find(self.seed, self.home, self.progress)?
            && (puffer.is_ready || time.seamless)
        {
            let Motion { period, dx, dy } = puffer.following.motion;
            let first =
                time.from + puffer.steady_from.saturating_sub(time.from).next_multiple_of(period);
            let looping =
                self.looping(first, period, time.step, Finding::Puffer { period, dx, dy })?;
            return Ok(Span { following: puffer.following, ..looping });
        }
        let finding = Some(Finding::Nothing { searched_to });
        if time.seamless {
            return no_loop(format!(
                "nothing repeats from generation {} to {searched_to}; try a later --from, or -n \
                 instead of --loop",
                time.from
            ));
        } else if pacing.tells_whole_story() {
            let generations = growth.generations_to_show(self.home).min(MAX_GENERATION - time.from);
            return Ok(Span { finding, bound: Bound::Work, ..self.plain(generations) });
        }
        // A cycle that closes within the clip shows by three times its length.
        let ruled_out = (searched_to - time.from) / 3 >= NATURAL_STEPS.saturating_mul(time.step);
        Ok(self.capped(if ruled_out { Stop::Never } else { Stop::Cycle }, finding))
    }

    fn plain(&self, generations: u64) -> Span {
        Span {
            first: self.time().from,
            end: self.time().from + generations,
            step: self.time().step,
            stop: Stop::Never,
            ending: Ending::Limit,
            finding: None,
            bound: Bound::Content,
            following: Following::NOTHING,
            core: None,
        }
    }

    fn capped(&self, stop: Stop, finding: Option<Finding>) -> Span {
        Span { stop, finding, bound: Bound::Steps, ..self.plain(NATURAL_STEPS * self.time().step) }
    }

    /// Up to generation `end`, by which all that follows has been seen.
    fn settling(&self, finding: Finding, end: u64) -> Span {
        let (finding, generations) = (Some(finding), end - self.time().from);
        if generations / self.time().step > NATURAL_STEPS
            && !self.request.pacing.tells_whole_story()
        {
            return self.capped(Stop::Never, finding);
        }
        Span { ending: Ending::Cycle, finding, ..self.plain(generations) }
    }

    /// A world that repeats as a whole from generation `first` on.
    fn repeating(&self, first: u64, motion: Motion, step: u64, finding: Finding) -> Result<Span> {
        if !motion.moves() || self.time().camera != Some(Camera::Fixed) {
            let following = Following { motion, reach: None };
            Ok(Span { following, ..self.looping(first, motion.period, step, finding)? })
        } else if self.time().seamless {
            no_loop(format!(
                "a {finding} flies out of a fixed view; use --camera follow or --edges torus"
            ))
        } else {
            Ok(self.crossing(motion, finding))
        }
    }

    /// As many whole periods as it takes for the step to come round.
    fn looping(&self, first: u64, period: u64, step: u64, finding: Finding) -> Result<Span> {
        let frames = period / num_integer::gcd(period, step);
        let end = (frames - 1).saturating_mul(step).saturating_add(first);
        check_generation(end)?;
        Ok(Span { first, end, step, ending: Ending::Loop, finding: Some(finding), ..self.plain(0) })
    }

    fn around(&self, finding: Finding, core: PeriodicCore) -> Result<Span> {
        // Whole periods from `from`, so that the loop starts in the seed's own phase. Two more fill
        // the lanes.
        let (from, period) = (self.time().from, core.period);
        let first = from + (core.world.generation() - from).next_multiple_of(period) + 2 * period;
        Ok(Span { core: Some(core), ..self.looping(first, period, self.time().step, finding)? })
    }

    /// A spaceship on its way out of a given view, or else over a few of its own lengths.
    fn crossing(&self, motion: Motion, finding: Finding) -> Span {
        let ship = self.start.bounds().unwrap_or_default();
        let speed = motion.dx.abs().max(motion.dy.abs());
        let way = (CROSSING_LENGTHS * ship.longer_side()).max(LEAST_CROSSING_CELLS);
        let laps = match self.request.window {
            Some(window) => (1..=NATURAL_STEPS * MOST_LAPS_A_STEP)
                .find(|laps| !motion.carry(ship, laps * motion.period).overlaps(window)),
            None => Some((way / speed) as u64 + 1),
        };
        let most = match self.request.pacing.tells_whole_story() {
            true => MAX_GENERATION - self.time().from,
            false => NATURAL_STEPS * self.time().step,
        };
        match laps.map(|laps| laps.saturating_mul(motion.period)) {
            Some(generations) if generations <= most => {
                Span { finding: Some(finding), ..self.plain(generations) }
            }
            _ => self.capped(Stop::Never, Some(finding)),
        }
    }
}

/// Whether `world` is a gun already, and not the makings of one or a gun that something will hit:
/// each of its cells is a part of the loop or of a ship that escapes.
fn is_firing(world: &World, core: &PeriodicCore, progress: &dyn Observer) -> Result<bool> {
    let now = core.world.generation();
    let to_same_phase =
        (world.generation() % core.period + core.period - now % core.period) % core.period;
    let mut lasting = Cells::of(&core.world.after(to_same_phase, progress)?);
    for ship in &core.ships {
        lasting.merge(&rewound(&ship.alone_in(&core.world), world.generation().min(now))?);
    }
    Ok(Cells::without(world, &lasting).population() == 0)
}
