//! Evolves a world through its clip once, to learn where the stop rule ends it.

use super::finding::{Ending, Finding};
use super::motion::Motion;
use super::span::Span;
use super::steps::Steps;
use super::stop::{Cycle, Stop, find_cycle};
use crate::error::Result;
use crate::life::{CellSet, World};
use crate::observer::{Observer, Stage};

pub struct Survey {
    pub steps: Steps,
    /// Why the stop rule ended the clip, if it did.
    pub stopped: Option<(Ending, Finding)>,
    /// The world in the last frame.
    pub last: World,
}

/// Shows `see` each frame of `span`, and perhaps some more past the frame at which it stops. `seed`
/// is generation 0, and `start` the first frame.
pub fn survey(
    seed: &World,
    start: &World,
    span: &Span,
    mut steps: Steps,
    progress: &dyn Observer,
    mut see: impl FnMut(&World),
) -> Result<Survey> {
    progress.begin(Stage::Framing, steps.first..steps.last);
    let (mut world, mut frame, mut stop, mut stopped) = (start.clone(), 0, span.stop, None);
    while frame < steps.frame_count() {
        world.advance_to(steps.generation_of(frame), progress)?;
        see(&world);
        frame += 1;
        let at_end = frame == steps.frame_count();
        if stop == Stop::Never || !(at_end || frame.is_power_of_two()) {
            continue;
        }
        let tested =
            if at_end { world.after(span.end - steps.last, progress)? } else { world.clone() };
        if let Some(cycle) = find_cycle(stop, seed, start, &tested, steps.step, progress)? {
            stop = Stop::Never;
            if cycle.onset + cycle.period - 1 <= span.end {
                stopped = Some(ending_of(&cycle, steps.first, tested.population() == 0));
                steps = steps_until(&cycle, steps);
            }
        }
    }
    if world.generation() > steps.last && matches!(stopped, Some((Ending::Cycle, _))) {
        world = start.after(steps.last - steps.first, progress)?;
    }
    Ok(Survey { steps, stopped, last: world })
}

fn ending_of(&Cycle { onset, period }: &Cycle, first: u64, extinct: bool) -> (Ending, Finding) {
    match period {
        1 if extinct => (Ending::Extinct, Finding::of_still(onset, true)),
        1 => (Ending::Static, Finding::of_still(onset, false)),
        _ => (Ending::Cycle, Finding::of_repeat(onset, Motion::in_place(period), first)),
    }
}

/// Up to the static state, or to the end of a cycle's first lap.
fn steps_until(&Cycle { onset, period }: &Cycle, steps: Steps) -> Steps {
    match period {
        1 => Steps { last: onset.max(steps.first), ..steps },
        _ => Steps::within(steps.first, onset + period - 1, steps.step),
    }
}
