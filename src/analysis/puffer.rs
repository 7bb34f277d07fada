//! Recognizes a puffer or a rake: one front that repeats as it moves, whatever it leaves behind.
//!
//! Unlike a gun, it is not proven. The cells around the front are seen to repeat, and to do so again
//! when the pattern is twice as old.

use super::follow::Following;
use super::framing::around_reach;
use super::motion::Motion;
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// By then the smoke behind the usual engines has become regular, which takes the puffer train 2,000.
const WARM_UP: u64 = 2048;
/// The front also has to fly so many of its views, so that the junk of its start is out of sight.
const VIEWS_FLOWN: f64 = 2.0;
/// A pattern that needs longer is so large that its front alone would not tell its story.
const LONGEST_WARM_UP: u64 = 16_384;
/// Hardly any puffer has a longer period, and its lap would have to skip generations.
const LONGEST_PERIOD: u64 = 1500;
/// Generations times occupied blocks, for about a quarter of a second.
const MOST_WORK: u64 = 8_000_000;
/// The population of a puffer grows at one rate, within this factor; a breeder's rate doubles with time.
const MOST_RATE_CHANGE: f64 = 1.4;
/// A seed is the puffer, and not a recipe for it, if this share of its cells are in their later places.
const LEAST_SHARE_IN_PLACE: f64 = 0.5;

pub struct Puffer {
    pub following: Following,
    /// A generation at which all that is within the camera's reach repeats.
    pub steady_from: u64,
    /// Whether the seed is the puffer already, so that nothing is missed by skipping its start.
    pub is_ready: bool,
}

impl Puffer {
    /// `seed` is generation 0, and `home` its box.
    pub fn find(seed: &World, home: Rect, progress: &dyn Observer) -> Result<Option<Self>> {
        if !seed.can_afford(WARM_UP, MOST_WORK / 2, progress)? {
            return Ok(None);
        }
        let Following { motion: speed, reach: Some(reach) } =
            Following::of(seed, seed, home, progress)?
        else {
            return Ok(None);
        };
        let (vx, vy) = speed.velocity();
        let flight = VIEWS_FLOWN * reach.longer_side() as f64 / vx.abs().max(vy.abs());
        let warm_up = (WARM_UP + flight as u64).next_multiple_of(speed.period);
        if warm_up > LONGEST_WARM_UP || seed.step_work().saturating_mul(warm_up) > MOST_WORK {
            return Ok(None);
        }
        let around_front = |world: &World| {
            let window = speed.carry(around_reach(reach), world.generation());
            Cells::within(world, window).shifted(-window.x, -window.y)
        };
        let young = seed.after(warm_up / 2, progress)?;
        let steady = young.after(warm_up - young.generation(), progress)?;
        if steady.work() > MOST_WORK / 2 {
            return Ok(None);
        }
        let (front, mut later) = (around_front(&steady), steady.clone());
        let longest = LONGEST_PERIOD.min(MOST_WORK / steady.step_work().max(1));
        let period = loop {
            later.advance(speed.period, progress)?;
            let period = later.generation() - warm_up;
            if period > longest || front.population() == 0 {
                return Ok(None);
            } else if around_front(&later).equals(&front) {
                break period;
            }
        };
        later.advance(warm_up.next_multiple_of(period), progress)?;
        let is_breeder =
            growth_rate(&steady, &later) > MOST_RATE_CHANGE * growth_rate(&young, &steady);
        if is_breeder || !around_front(&later).equals(&front) {
            return Ok(None);
        }

        later.advance(period - later.generation() % period, progress)?;
        let astray = Cells::without(&around_front(seed), &around_front(&later)).population();
        let (dx, dy) = speed.travel(period, 1);
        let motion = Motion { period, dx: dx as i64, dy: dy as i64 };
        Ok(Some(Self {
            following: Following { motion, reach: Some(reach) },
            steady_from: warm_up,
            is_ready: astray as f64 <= (1.0 - LEAST_SHARE_IN_PLACE) * seed.population() as f64,
        }))
    }
}

/// In cells a generation.
fn growth_rate(from: &World, to: &World) -> f64 {
    (to.population() as f64 - from.population() as f64)
        / (to.generation() - from.generation()) as f64
}
