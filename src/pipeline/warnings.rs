//! What is doubtful about a job, said before its output is written.

use super::job::Job;
use super::kind::OutputKind;
use super::plan::Plan;
use crate::error::Result;
use crate::geometry::Size;
use crate::output::{Format, too_large_to_play};
use crate::scene::{LEAST_PITCH_FOR_COUNTS, Label};
use crate::seed::Seed;
use crate::timeline::{Detail, Overlay, Sampler, Timeline};

/// Fails if a given board cannot be drawn, so that no time goes into evolving it first.
pub fn before_work(Job { seeds, options, kind, observer }: Job) -> Result<()> {
    let mut said = Vec::new();
    for warning in seeds.iter().flat_map(|seed| seed.warnings.clone()).chain(options.idle(kind)) {
        if !said.contains(&warning) {
            observer.warn(&warning);
            said.push(warning);
        }
    }
    let mut boards = seeds
        .iter()
        .filter_map(|seed| seed.placement.board)
        .filter(|_| options.shows_whole_board());
    boards.try_for_each(|board| options.picture.check_view(board.width, board.height))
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
        picture.font.is_some()
            && !picture.has_words()
            && !job.seeds.iter().any(|seed| seed.has_words),
        "--font has no effect without --caption, --title, --label or a text: seed",
    );
    let is_finite = job.seeds.iter().any(|seed| seed.placement.finite().is_some());
    warn(
        picture.show_edges && !(is_finite && job.options.shows_whole_board()),
        "--show-edges has no effect: the view is not a whole, finite board",
    );
    warn(
        picture.columns.is_some() && job.seeds.len() == 1,
        "--columns has no effect: there is one panel",
    );
    for ((seed, timeline), overlay) in job.seeds.iter().zip(&plan.timelines).zip(&plan.overlays) {
        let has_empty_mark =
            !picture.marks.is_empty() && overlay.sets().iter().any(|cells| cells.population() == 0);
        warn(has_empty_mark, "--mark has no effect on a box that holds no live cell of the seed");
        let is_unseen = |label: &Label| {
            !timeline.carried(seed.placement.in_world(label.area)).overlaps(timeline.view_of(0))
        };
        warn(
            !timeline.layout.zooms && picture.labels.iter().any(is_unseen),
            "--label has no effect on a box outside the view",
        );
        if job.kind.format() != Some(Format::Rle)
            && let Some(warning) =
                empty_view(job, timeline)?.or_else(|| cropped_seed(job, seed, timeline))
        {
            warn(true, &warning);
        }
    }
    if let OutputKind::Frames(format) = job.kind
        && let Some(warning) = too_large_to_play(format, scene.size(), plan.timeline().timing.rate)
    {
        warn(true, &warning);
    }
    Ok(())
}

fn empty_view(job: Job, timeline: &Timeline) -> Result<Option<String>> {
    let (population, bounds) = timeline.last;
    if bounds
        .is_some_and(|bounds| timeline.view_of(timeline.steps.frame_count() - 1).contains(bounds))
    {
        return Ok(None);
    }
    let mut sampler = Sampler::new(timeline, Detail::default(), Overlay::Nothing);
    for frame in timeline.frames_shown() {
        if !sampler.take(timeline, frame, job.observer)?.cells.is_blank() {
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
fn cropped_seed(Job { options, .. }: Job, seed: &Seed, timeline: &Timeline) -> Option<String> {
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
