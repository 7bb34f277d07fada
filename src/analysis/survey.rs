//! Evolves a world through its clip once, to learn where its stop rule or its cost ends it.

use super::finding::{Ending, Finding};
use super::motion::Motion;
use super::span::{Bound, Span};
use super::steps::Steps;
use super::stop::{Cycle, Stop, find_cycle};
use crate::error::Result;
use crate::life::{CellSet, World};
use crate::observer::{Observer, Stage};

/// What a clip with no ending may cost, in steps of one block: about a second for each of its passes.
const MOST_WORK: u64 = 18_000_000;
/// What looking at a block and drawing it costs. In a world of more blocks than the next, only
/// HashLife keeps up, and it draws whole squares at once.
const WORK_PER_BLOCK_DRAWN: u64 = 8;
const MOST_BLOCKS_DRAWN: u64 = 20_000;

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
    mut see: impl FnMut(&World) -> Result<()>,
) -> Result<Survey> {
    progress.begin(Stage::Framing, steps.first..steps.last);
    let (mut world, mut frame, mut stop, mut stopped) = (start.clone(), 0, span.stop, None);
    let mut drawing_work = 0;
    while frame < steps.frame_count() {
        world.advance_to(steps.generation_of(frame), progress)?;
        see(&world)?;
        frame += 1;
        if span.bound == Bound::Work {
            drawing_work += WORK_PER_BLOCK_DRAWN * world.block_count().min(MOST_BLOCKS_DRAWN);
            if world.work() - start.work() + drawing_work > MOST_WORK
                && world.generation() > steps.first
            {
                steps = steps.ending_at(world.generation());
            }
        }
        let at_end = frame >= steps.frame_count();
        if stop == Stop::Never || !(at_end || frame.is_power_of_two()) {
            continue;
        }
        let tested =
            if at_end { world.after(span.end - steps.last, progress)? } else { world.clone() };
        if let Some(cycle) = find_cycle(stop, seed, start, &tested, steps.step, progress)? {
            stop = Stop::Never;
            if cycle.onset + cycle.period - 1 <= span.end {
                stopped = Some(ending_of(&cycle, steps.first, tested.population() == 0));
                steps = steps_until(&cycle, &steps);
            }
        }
    }
    if world.generation() > steps.last && matches!(stopped, Some((Ending::Cycle, _))) {
        world = start.after(steps.last - steps.first, progress)?;
    }
    Ok(Survey { steps, stopped, last: world })
}

/// `span`, cut short where its stop rule ends it. Unlike [`survey`], this leaps to its end.
pub fn ended_by_stop_rule(
    seed: &World,
    start: &World,
    span: Span,
    progress: &dyn Observer,
) -> Result<Span> {
    if span.stop == Stop::Never {
        return Ok(span);
    }
    progress.begin(Stage::Searching, span.first..span.end);
    let world = start.after(span.end - span.first, progress)?;
    let cycle = find_cycle(span.stop, seed, start, &world, span.step, progress)?;
    let Some(cycle) = cycle.filter(|cycle| cycle.onset + cycle.period - 1 <= span.end) else {
        return Ok(Span { stop: Stop::Never, ..span });
    };
    let (ending, finding) = ending_of(&cycle, span.first, world.population() == 0);
    let end = steps_until(&cycle, &span.steps()).last;
    Ok(Span {
        end,
        ending,
        finding: Some(finding),
        stop: Stop::Never,
        bound: Bound::Content,
        ..span
    })
}

fn ending_of(&Cycle { onset, period }: &Cycle, first: u64, extinct: bool) -> (Ending, Finding) {
    match period {
        1 if extinct => (Ending::Extinct, Finding::of_still(onset, true)),
        1 => (Ending::Static, Finding::of_still(onset, false)),
        _ => (Ending::Cycle, Finding::of_repeat(onset, Motion::in_place(period), first)),
    }
}

/// Up to the static state, or to the end of a cycle's first lap.
fn steps_until(&Cycle { onset, period }: &Cycle, steps: &Steps) -> Steps {
    match period {
        1 => steps.ending_at(onset.max(steps.first)),
        _ => Steps::within(steps.first, onset + period - 1, steps.step),
    }
}
