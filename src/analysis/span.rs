//! Decides which generations to draw: those asked for, or the clip that a person would choose.

use super::finding::{Ending, Finding};
use super::motion::{Motion, repeats_since, rewound};
use super::proof::PeriodicCore;
use super::search::{Effort, Outcome, search};
use super::stop::Stop;
use super::time::{Camera, NATURAL_STEPS, Time, check_frame_count, check_generation};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// Ships get this many generations to be seen flying, however soon the rest settles.
const LEAST_FLIGHT: u64 = 40;
/// Guns are often saved without the sparks of their first generations, which nobody misses.
const SKIPPED_LEAD_IN: u64 = 10;
/// A ship in a fixed view flies so many of its own lengths, and a small one at least so many cells.
const CROSSING_LENGTHS: i64 = 3;
const LEAST_CROSSING_CELLS: i64 = 16;
/// Bounds the search for the lap in which a ship leaves a given view, however large the step is.
const MOST_LAPS_A_STEP: u64 = 16;

/// A plan for a clip, which its stop rule may yet cut short.
#[derive(Clone)]
pub struct Span {
    pub first: u64,
    /// The last generation that may be drawn.
    pub end: u64,
    pub stop: Stop,
    /// The ending, if the stop rule does not step in.
    pub ending: Ending,
    pub finding: Option<Finding>,
    /// Whether `end` is only where the natural clip's steps run out.
    pub capped: bool,
    /// How the whole world moves, if it does.
    pub motion: Motion,
    /// For a loop that ships are leaving, which has to wait until they have crossed the view.
    pub core: Option<PeriodicCore>,
}

impl Span {
    /// `seed` is at generation 0 and `start` at `time.from`. `home` is where the seed was, and
    /// `window` the view, if it is given.
    pub fn choose(
        seed: &World,
        start: &World,
        time: &Time,
        home: Rect,
        window: Option<Rect>,
        progress: &dyn Observer,
    ) -> Result<Self> {
        if let Some(generations) = time.generations {
            return Ok(Self::plain(time, generations, time.stop.unwrap_or(Stop::Static)));
        }
        if let Some(stop @ (Stop::Static | Stop::Never)) = time.stop {
            return Ok(Self::capped(time, stop, None));
        }
        let effort = if time.seamless { Effort::THOROUGH } else { Effort::BRIEF };
        let no_loop =
            |why: String| Err(Error::new(ErrorKind::NoLoop, format!("no loop was found: {why}")));
        match search(seed, start, home, effort, progress)? {
            Outcome::Repeats { onset, motion: Motion::STILL } => {
                let generation = if onset > time.from {
                    onset
                } else {
                    repeats_since(seed, onset, Motion::STILL, progress)?
                };
                let extinct = start.after(onset - time.from, progress)?.population() == 0;
                let finding = Finding::of_still(generation, extinct);
                match (time.seamless, finding) {
                    (false, _) => Ok(Self::capped(time, Stop::Static, Some(finding))),
                    (true, Finding::Static { .. }) => Self::looping(onset, time, 1, finding),
                    (true, _) => no_loop(format!(
                        "no cell is left from generation {generation} on; drop --loop"
                    )),
                }
            }
            Outcome::Repeats { onset, motion } if onset == time.from || time.seamless => {
                let finding = Finding::of_repeat(onset, motion, time.from);
                match (motion.moves() && time.camera == Some(Camera::Fixed), time.seamless) {
                    (false, _) => {
                        Ok(Self { motion, ..Self::looping(onset, time, motion.period, finding)? })
                    }
                    (true, false) => Ok(Self::crossing(start, time, motion, window, finding)),
                    (true, true) => no_loop(format!(
                        "a {finding} flies out of a fixed view; use --camera follow or --edges \
                         torus"
                    )),
                }
            }
            Outcome::Repeats { onset, motion } => {
                let flight = if motion.moves() { LEAST_FLIGHT } else { 0 };
                Ok(Self::settling(
                    time,
                    Finding::of_repeat(onset, motion, time.from),
                    onset + flight.max(motion.period - 1),
                ))
            }
            Outcome::Settles { onset, core } if !time.seamless => {
                let finding = Finding::Settled { generation: onset, period: core.period };
                let lap_end = onset.max(time.from) + core.period - 1;
                Ok(Self::settling(time, finding, lap_end.max(time.from + LEAST_FLIGHT)))
            }
            Outcome::Settles { onset, core } if core.cells.population() == 0 => no_loop(format!(
                "from generation {onset} on there are only spaceships flying apart; use -n \
                 instead of --loop"
            )),
            Outcome::Settles { onset, core } => Self::around(
                Finding::Settled { generation: onset, period: core.period },
                core,
                time,
            ),
            Outcome::Fires(core) if time.seamless || is_firing(start, &core, progress)? => {
                Self::around(Finding::Gun { period: core.period }, core, time)
            }
            Outcome::Fires(PeriodicCore { period, .. }) => {
                Ok(Self::capped(time, Stop::Never, Some(Finding::BecomesGun { period })))
            }
            Outcome::Unknown { searched_to } if time.seamless => no_loop(format!(
                "nothing repeats from generation {} to {searched_to}; try a later --from, or -n \
                 instead of --loop",
                time.from
            )),
            Outcome::Unknown { searched_to } => {
                // A cycle that closes within the clip shows by three times its length.
                let ruled_out =
                    (searched_to - time.from) / 3 >= NATURAL_STEPS.saturating_mul(time.step);
                let stop = if ruled_out { Stop::Never } else { Stop::Cycle };
                Ok(Self::capped(time, stop, Some(Finding::Nothing { searched_to })))
            }
        }
    }

    fn plain(time: &Time, generations: u64, stop: Stop) -> Self {
        let (first, end) = (time.from, time.from + generations);
        Self {
            first,
            end,
            stop,
            ending: Ending::Limit,
            finding: None,
            capped: false,
            motion: Motion::STILL,
            core: None,
        }
    }

    fn capped(time: &Time, stop: Stop, finding: Option<Finding>) -> Self {
        Self { finding, capped: true, ..Self::plain(time, NATURAL_STEPS * time.step, stop) }
    }

    /// Up to generation `end`, by which all that follows has been seen.
    fn settling(time: &Time, finding: Finding, end: u64) -> Self {
        let (finding, generations) = (Some(finding), end - time.from);
        if generations / time.step > NATURAL_STEPS {
            return Self::capped(time, Stop::Never, finding);
        }
        Self { ending: Ending::Cycle, finding, ..Self::plain(time, generations, Stop::Never) }
    }

    /// The period, if the clip is a loop.
    pub fn loop_period(&self) -> Option<u64> {
        self.finding.and_then(Finding::period).filter(|_| self.ending == Ending::Loop)
    }

    /// As many whole periods as it takes for the step to come round.
    fn looping(first: u64, time: &Time, period: u64, finding: Finding) -> Result<Self> {
        let frames = period / num_integer::gcd(period, time.step);
        check_frame_count(frames)?;
        let end = (frames - 1).saturating_mul(time.step).saturating_add(first);
        check_generation(end)?;
        Ok(Self {
            first,
            end,
            ending: Ending::Loop,
            finding: Some(finding),
            ..Self::plain(time, 0, Stop::Never)
        })
    }

    fn around(finding: Finding, core: PeriodicCore, time: &Time) -> Result<Self> {
        // Whole periods from `from`, so that the loop starts in the seed's own phase. Two more fill
        // the lanes.
        let first = time.from
            + (core.world.generation() - time.from).next_multiple_of(core.period)
            + 2 * core.period;
        let looping = Self::looping(first, time, core.period, finding)?;
        Ok(Self { core: Some(core), ..looping })
    }

    /// A spaceship on its way out of `window`, or else over a few of its own lengths.
    fn crossing(
        start: &World,
        time: &Time,
        motion: Motion,
        window: Option<Rect>,
        finding: Finding,
    ) -> Self {
        let ship = start.bounds().unwrap_or_default();
        let speed = motion.dx.abs().max(motion.dy.abs());
        let way = (CROSSING_LENGTHS * ship.longer_side()).max(LEAST_CROSSING_CELLS);
        let most = NATURAL_STEPS * time.step;
        let laps = match window {
            Some(window) => (1..=NATURAL_STEPS * MOST_LAPS_A_STEP)
                .find(|laps| !motion.carry(ship, laps * motion.period).overlaps(window)),
            None => Some((way / speed) as u64 + 1),
        };
        match laps
            .map(|laps| laps.saturating_mul(motion.period))
            .filter(|&generations| generations <= most)
        {
            Some(generations) => {
                Self { finding: Some(finding), ..Self::plain(time, generations, Stop::Never) }
            }
            None => Self::capped(time, Stop::Never, Some(finding)),
        }
    }
}

/// Whether `start` is a gun already, and not the makings of one or a gun that something will hit:
/// after a short lead-in, each of its cells is a part of the loop or of a ship that escapes.
fn is_firing(start: &World, core: &PeriodicCore, progress: &dyn Observer) -> Result<bool> {
    let early = start.after(SKIPPED_LEAD_IN, progress)?;
    let now = core.world.generation();
    let to_same_phase =
        (early.generation() % core.period + core.period - now % core.period) % core.period;
    let mut lasting = Cells::of(&core.world.after(to_same_phase, progress)?);
    for ship in &core.ships {
        lasting.merge(&rewound(&ship.alone_in(&core.world), early.generation().min(now))?);
    }
    Ok(Cells::without(&early, &lasting).population() == 0)
}
