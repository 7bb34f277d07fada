//! How fast a clip plays: its frames a second, and which generations its frames have room for.

use super::key::KeyFrame;
use super::steps::Steps;
use crate::life::{CellSet, World};

/// Slow enough to follow single cells, and fast enough to see a glider move.
const USUAL_FPS: f64 = 10.0;
/// An audience's patience with one slide.
const LONGEST_STORY_SECONDS: f64 = 20.0;
/// A seed of more live cells than this has a shorter story, down to so many seconds, since each of
/// its frames takes many bytes.
const LARGEST_LIGHT_SEED: f64 = 12_000.0;
const SHORTEST_STORY_SECONDS: f64 = 8.0;
/// A seed of more cells a side than this starts faster in proportion, since its cells are too small to follow.
const LARGEST_SLOW_SEED: f64 = 2048.0;
/// But that factor times its blocks is at most this, so that the first seconds are within any budget.
const MOST_STARTING_WORK: f64 = 200_000.0;
/// A shorter lap is a flicker, and a longer one is not seen to be a loop.
const SHORTEST_LAP_SECONDS: f64 = 1.0;
const LONGEST_LAP_SECONDS: f64 = 30.0;
/// A story that skips no generation still spends this share of its frames on speeding up.
const LEAST_RAMP_SHARE: f64 = 0.04;
/// A long step has only so many leading bits, since HashLife takes a leap for each one that is set.
const STEP_BITS: u32 = 4;
/// From so many generations a frame on, uneven steps between keys are all multiples of 2. Ships would
/// flicker between their two shapes if some were odd.
const LEAST_EVEN_SPEED: f64 = 3.0;
/// A speed this close to a whole number is meant to be one.
const WHOLE_SPEED_SLACK: f64 = 1e-6;

/// What the user and the output format say about speed.
#[derive(Clone, Copy)]
pub struct Pacing {
    /// Whether lifereel chooses the clip's speed and camera, and does not just draw each step.
    pub is_directed: bool,
    pub fps: Option<f64>,
    /// For a clip that speeds up or zooms.
    pub smooth_fps: f64,
    pub duration: Option<f64>,
    /// A directed loop repeats until it lasts this long, in a format that does not loop by itself.
    pub least_loop_seconds: f64,
}

pub struct Pace {
    pub steps: Steps,
    pub fps: f64,
    /// How many times the frames of a loop are written.
    pub laps: u64,
}

impl Pacing {
    /// Whether a clip without a given length may run to its ending, however far that is.
    pub fn tells_whole_story(&self) -> bool {
        self.is_directed || self.duration.is_some()
    }

    pub fn fps_or_smooth(&self) -> f64 {
        self.fps.unwrap_or(self.smooth_fps)
    }

    /// The pace of a clip that could show each of `steps`, from the world `start` on.
    pub fn of_story(&self, steps: Steps, start: &World) -> Pace {
        let count = steps.frame_count();
        let seconds = match self.duration {
            Some(seconds) => seconds,
            None if self.is_directed && count as f64 > USUAL_FPS * LONGEST_STORY_SECONDS => {
                let seconds =
                    LONGEST_STORY_SECONDS * LARGEST_LIGHT_SEED / start.population() as f64;
                seconds.clamp(SHORTEST_STORY_SECONDS, LONGEST_STORY_SECONDS).round()
            }
            None => return Pace { steps, fps: self.fps.unwrap_or(USUAL_FPS), laps: 1 },
        };
        let even_fps = count as f64 / seconds;
        if self.fps.is_none() && (1.0..=USUAL_FPS).contains(&even_fps) {
            return Pace { steps, fps: even_fps, laps: 1 };
        }
        let fps = self.fps_or_smooth();
        let frames = ((seconds * fps).round() as u64).max(count.min(2));
        let to_generations = |distance| steps.generation_of(distance) - steps.first;
        let distances = speeding_up(count - 1, frames, start_speed(start, steps.step) / fps);
        let distances = distances.into_iter().map(to_generations).collect();
        Pace { steps: Steps::listed(steps.first, distances, steps.step), fps, laps: 1 }
    }

    /// The same generations at the same times, in enough frames for a camera's moves.
    pub fn smooth_enough_to_zoom(&self, steps: &Steps, fps: f64) -> (Steps, f64) {
        if !self.tells_whole_story() || self.fps.is_some() || fps >= self.smooth_fps {
            return (steps.clone(), fps);
        }
        let count = steps.frame_count();
        let frames = (count as f64 * self.smooth_fps / fps).round() as u64;
        let distance = |frame: u64| steps.generation_of(frame * count / frames) - steps.first;
        (
            Steps::listed(steps.first, (0..frames).map(distance).collect(), steps.step),
            self.smooth_fps,
        )
    }

    /// The pace of a loop, one lap of which is `steps`.
    pub fn of_loop(&self, steps: Steps) -> Pace {
        let count = steps.frame_count() as f64;
        let (steps, fps) = match self.fps {
            Some(fps) => (steps, fps),
            None if !self.tells_whole_story() => (steps, USUAL_FPS),
            None if count <= USUAL_FPS * LONGEST_LAP_SECONDS => {
                (steps, USUAL_FPS.min(count / SHORTEST_LAP_SECONDS))
            }
            None if count <= self.smooth_fps * LONGEST_LAP_SECONDS => (steps, self.smooth_fps),
            None => (thinned(&steps, self.smooth_fps * LONGEST_STORY_SECONDS), self.smooth_fps),
        };
        let lap_seconds = steps.frame_count() as f64 / fps;
        let Some(duration) = self.duration else {
            let least = if self.is_directed { self.least_loop_seconds } else { 0.0 };
            return Pace { steps, fps, laps: ((least / lap_seconds).ceil() as u64).max(1) };
        };
        let laps = ((duration / lap_seconds).round() as u64).max(1);
        if self.fps.is_some() {
            return Pace { steps, fps, laps };
        }
        // The speed gives way, so that whole laps take just the duration.
        let lap_seconds = duration / laps as f64;
        let steps = thinned(&steps, self.smooth_fps * lap_seconds);
        Pace { fps: (steps.frame_count() as f64 / lap_seconds).min(self.smooth_fps), steps, laps }
    }
}

/// In steps a second.
fn start_speed(start: &World, step: u64) -> f64 {
    let side = start.bounds().unwrap_or_default().longer_side() as f64;
    let factor =
        (side / LARGEST_SLOW_SEED).min(MOST_STARTING_WORK / start.block_count().max(1) as f64);
    USUAL_FPS * (factor / step as f64).max(1.0)
}

/// Each frame's distance from the start, so that the last is at `total`. The speed grows by one factor
/// each frame, from `start_speed`.
fn speeding_up(total: u64, frames: u64, start_speed: f64) -> Vec<u64> {
    let gaps = frames - 1;
    if total as f64 <= start_speed * gaps as f64 && total <= gaps || gaps <= 1 {
        let evenly = |frame: u64| if frame == gaps { total } else { frame * (total + 1) / frames };
        return (0..frames).map(evenly).collect();
    }
    let skips = total as f64 > gaps as f64 * (1.0 - LEAST_RAMP_SHARE);
    let start_speed = start_speed.min(total as f64 / gaps as f64);
    let speeds = |growth: f64| {
        let speed = move |gap: u64| start_speed * (growth * gap as f64 / gaps as f64).exp();
        (0..gaps).map(speed).map(move |speed| if skips { speed } else { speed.min(1.0) })
    };
    // The logarithm of the last speed over the first lies between these, since 2^60 is about e^42.
    let (mut too_little, mut too_much) = (0.0, 128.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let growth = f64::midpoint(too_little, too_much);
        match speeds(growth).sum::<f64>() < total as f64 {
            true => too_little = growth,
            false => too_much = growth,
        }
    }
    let (mut distances, mut distance) = (vec![0], 0);
    for step in odd_steps(speeds(too_much), total) {
        distance += step;
        distances.push(distance);
    }
    distances
}

/// Whole steps that follow rising `speeds` and add up to `total`. A step is 0 or odd, since an even
/// one would freeze the blinkers, and long ones never get shorter again, which would stutter.
fn odd_steps(speeds: impl Iterator<Item = f64>, total: u64) -> Vec<u64> {
    let (mut steps, mut done, mut due, mut slow_steps) = (Vec::new(), 0, 0.0, 0);
    for speed in speeds {
        due += speed;
        let wanted = due - done as f64;
        slow_steps += usize::from(speed < 1.0);
        let step = match speed < 1.0 {
            true => u64::from(wanted >= 1.0),
            false => {
                let grain = grain_of(wanted).max(2);
                1 + ((wanted - 1.0).max(0.0) / grain as f64).round() as u64 * grain
            }
        };
        steps.push(step.min(total - done));
        done += steps[steps.len() - 1];
    }
    // The last step takes up what rounding left over, and a pause gives way if that makes it even.
    let last = steps.iter().rposition(|&step| step > 0).unwrap_or(0);
    steps[last] += total - done;
    if steps[last].is_multiple_of(2)
        && let Some(pause) = steps.iter().rposition(|&step| step == 0)
    {
        (steps[pause], steps[last]) = (1, steps[last] - 1);
    }
    steps[slow_steps..].sort_unstable();
    steps
}

/// The power of two that a step of about this `speed` is a multiple of.
fn grain_of(speed: f64) -> u64 {
    1 << (speed as u64).max(1).ilog2().saturating_sub(STEP_BITS - 1)
}

/// The same lap in about `most_frames` or fewer, with an odd number of its steps from each to the next.
fn thinned(lap: &Steps, most_frames: f64) -> Steps {
    let count = lap.frame_count();
    let stride = (count as f64 / most_frames.max(1.0)).ceil() as u64 | 1;
    if stride == 1 {
        return lap.clone();
    }
    // Odd steps add up to the lap only if their number is as odd or even as the lap's.
    let frames = (count / stride).max(1);
    let frames = frames + (count - frames) % 2;
    let pairs = u128::from(count - frames) / 2;
    let step_of = |frame: u64| frame + 2 * (u128::from(frame) * pairs / u128::from(frames)) as u64;
    let distances: Vec<_> =
        (0..frames).map(|frame| lap.generation_of(step_of(frame)) - lap.first).collect();
    let closing_step = lap.last + lap.step - lap.first - distances[distances.len() - 1];
    Steps::listed(lap.first, distances, closing_step)
}

/// The generations from key to key, at a speed that follows `width_at` each frame.
pub fn between_keys(keys: &[KeyFrame], width_at: impl Fn(u64) -> f64) -> Steps {
    let (first, mut distances) = (keys[0].generation, vec![0]);
    for pair in keys.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let total = to.generation - from.generation;
        let weight = |frame: u64| f64::midpoint(width_at(frame), width_at(frame + 1));
        let speed_per_width = total as f64 / (from.frame..to.frame).map(weight).sum::<f64>();
        let (mut due, mut done) = (0.0, 0);
        for frame in from.frame..to.frame - 1 {
            let speed = speed_per_width * weight(frame);
            due += speed;
            let grain = match speed {
                _ if (speed - speed.round()).abs() < WHOLE_SPEED_SLACK => 1,
                LEAST_EVEN_SPEED.. => grain_of(speed).max(2),
                _ => 1,
            };
            done = ((due / grain as f64).round() as u64 * grain).clamp(done, total);
            distances.push(from.generation - first + done);
        }
        distances.push(to.generation - first);
    }
    Steps::listed(first, distances, 1)
}
