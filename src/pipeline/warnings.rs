//! What is doubtful about a job, said before its output is written.

use super::job::{Job, Plan};
use super::kind::OutputKind;
use crate::error::Result;
use crate::geometry::Size;
use crate::output::too_large_to_play;
use crate::scene::LEAST_PITCH_FOR_COUNTS;
use crate::timeline::{Detail, Sampler};

/// Fails if a given board cannot be drawn, so that no time goes into evolving it first.
pub fn before_work(Job { seed, options, kind, observer }: Job) -> Result<()> {
    seed.warnings.iter().for_each(|warning| observer.warn(warning));
    options.idle(kind).for_each(|warning| observer.warn(&warning));
    seed.placement
        .board
        .filter(|_| options.shows_whole_board())
        .map_or(Ok(()), |board| options.picture.check_view(board.width, board.height))
}

pub fn about_plan(job: Job, plan: &Plan) -> Result<()> {
    let (picture, scene) = (&job.options.picture, &plan.scene);
    let warn = |applies: bool, warning: &str| {
        if applies {
            job.observer.warn(warning);
        }
    };
    let least = scene.constraints.least_side;
    let is_padded = |size: &Size| (size.width().min(size.height()) as usize) < least;
    if let Some(size) = picture.size.filter(is_padded) {
        warn(
            true,
            &format!(
                "--size {size} was padded: Windows plays no video with a side under {least} pixels"
            ),
        );
    }
    warn(
        picture.neighbors && !scene.has_neighbor_counts(),
        &format!(
            "--neighbors has no effect under --cell {LEAST_PITCH_FOR_COUNTS}, at a fractional one, or in a zoom"
        ),
    );
    warn(
        picture.grid_color.is_some() && !scene.board.layout.has_grid(),
        "--grid-color has no effect: there is no grid",
    );
    warn(
        picture.font.is_some() && picture.caption().is_none(),
        "--font has no effect without --caption",
    );
    if let Some(warning) = empty_view(job, plan)?.or_else(|| cropped_seed(job, plan)) {
        warn(true, &warning);
    }
    if let OutputKind::Frames(format) = job.kind
        && let Some(warning) = too_large_to_play(format, scene.size(), plan.timeline.timing.rate)
    {
        warn(true, &warning);
    }
    Ok(())
}

fn empty_view(job: Job, Plan { timeline, .. }: &Plan) -> Result<Option<String>> {
    let (population, bounds) = timeline.last;
    if bounds
        .is_some_and(|bounds| timeline.view_of(timeline.steps.frame_count() - 1).contains(bounds))
    {
        return Ok(None);
    }
    let mut sampler = Sampler::new(timeline, Detail { history: 0, surroundings: false });
    for picture in 0..timeline.picture_count() {
        if sampler
            .picture(timeline, picture, job.observer)?
            .iter()
            .any(|snapshot| !snapshot.cells.is_blank())
        {
            return Ok(None);
        }
    }
    let why = match population {
        0 => "the world ends empty; check the seed, or use a smaller --from or -n",
        _ => "they lie outside it; use another --view, a larger --board or a smaller --cell",
    };
    Ok(Some(format!("the view shows no live cell: {why}")))
}

/// A view that was chosen holds the action, wherever the seed was, and a box is meant to crop.
fn cropped_seed(Job { seed, options, .. }: Job, Plan { timeline, .. }: &Plan) -> Option<String> {
    if !options.shows_whole_board() {
        return None;
    }
    let is_set_by_size =
        options.picture.size.and(options.picture.cell).is_some() && options.time.from == 0;
    let home = (seed.placement.board.is_some() || is_set_by_size).then(|| seed.own_bounds())??;
    let view = timeline.view_of(0);
    (!view.contains(timeline.carried(home))).then(|| {
        format!(
            "the {}x{} view crops the {}x{} seed; use a larger --board or a smaller --cell",
            view.width, view.height, home.width, home.height
        )
    })
}
