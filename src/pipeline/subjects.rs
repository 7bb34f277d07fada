//! What the page has to show of each seed, and what runs beside its world.

use std::sync::Arc;

use super::job::Job;
use crate::analysis::{Analysis, Request, Views};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, Marks, World};
use crate::scene::{ColorBy, Label, Subject};
use crate::seed::Seed;
use crate::timeline::Overlay;

/// A view that holds labels gains this share of its longer side above and below, for their tags.
const SIDE_PER_TAG_ROOM: i64 = 10;
/// Colors are passed on one generation at a time, which takes a few seconds for so many blocks.
const MOST_MARKING_WORK: u64 = 100_000_000;

pub fn subjects(job: Job, panels: &[(World, Request)], analyses: &[Analysis]) -> Vec<Subject> {
    let Job { seeds, options, .. } = job;
    let shows_edges =
        options.picture.show_edges || seeds.iter().any(|seed| seed.edges() != seeds[0].edges());
    let mut subjects = Vec::new();
    for (index, ((seed, (_, request)), analysis)) in
        seeds.iter().zip(panels).zip(analyses).enumerate()
    {
        let in_world =
            |label: &Label| Label { area: seed.placement.in_world(label.area), ..label.clone() };
        let labels: Vec<_> = options.picture.labels.iter().map(in_world).collect();
        let has_keyed_views = request.time.has_keyed_views();
        // A board keeps its own size, and a box of the plane grows to fill the canvas.
        let is_board = request.window.is_some() && request.time.view.is_none() && !has_keyed_views;
        let zooms = analysis.views.zooms() || request.board.is_some() && has_keyed_views;
        let places = marked_places(job, seed, analysis);
        subjects.push(Subject {
            view: if request.window.is_none() {
                with_room_for(&labels, places.and_then(|cells| cells.bounds()), analysis)
            } else {
                analysis.view
            },
            may_grow: !is_board && request.grid.is_none(),
            zooms,
            frames: analysis.frame_count(),
            title: options
                .picture
                .titles
                .get(index)
                .cloned()
                .unwrap_or_else(|| what_sets_apart(seed, seeds)),
            rule: seed.rule(),
            has_marked_places: places.is_some(),
            edges: seed
                .placement
                .finite()
                .map(|(_, topology)| topology)
                .filter(|_| shows_edges && !zooms && request.window == request.board),
            labels,
        });
    }
    // Boards are drawn in one way, so if one zooms, all count as zooming.
    let zooms = subjects.iter().any(|subject| subject.zooms);
    subjects.iter_mut().for_each(|subject| subject.zooms = zooms);
    subjects
}

/// Those of a History or Super file, unless colors tell something else or they would keep a ship's loop from closing.
fn marked_places<'s>(job: Job, seed: &'s Seed, analysis: &Analysis) -> Option<&'s Arc<Cells>> {
    let picture = &job.options.picture;
    let flies_by = analysis.loop_period.is_some()
        && matches!(analysis.views, Views::Steady(motion) if motion.moves());
    let are_shown = picture.color_by == ColorBy::State
        && picture.marks.is_empty()
        && !seed.rule().has_colors()
        && !flies_by;
    seed.marked.as_ref().filter(|_| are_shown)
}

fn with_room_for(labels: &[Label], places: Option<Rect>, analysis: &Analysis) -> Rect {
    let Views::Steady(motion) = &analysis.views else { return analysis.view };
    let places = places.filter(|_| !motion.moves()).map(|places| places.padded(1));
    let boxes = labels.iter().map(|label| motion.carry(label.area, analysis.steps.first).padded(1));
    let view = boxes.clone().chain(places).fold(analysis.view, Rect::union);
    let room = view.longer_side() / SIDE_PER_TAG_ROOM + 1;
    boxes.fold(view, |view, area| {
        view.union(Rect { y: area.y - room, height: area.height + room, ..area })
    })
}

/// Those of its name, density, number, rule and edges that not all `seeds` share.
fn what_sets_apart(seed: &Seed, seeds: &[Seed]) -> String {
    let traits: [fn(&Seed) -> Option<String>; 5] = [
        |seed| {
            Some(if seed.density.is_some() {
                "random".into()
            } else {
                seed.name().to_string_lossy().into()
            })
        },
        |seed| seed.density.map(|density| format!("density {density}")),
        |seed| seed.rng_seed().map(|number| format!("soup {number}")),
        |seed| Some(seed.rule().to_string()),
        |seed| Some(edges_title(seed.edges()).into()),
    ];
    let mut parts = Vec::new();
    for (index, of) in traits.into_iter().enumerate() {
        let is_implied = index == traits.len() - 1
            && seeds
                .iter()
                .all(|other| traits[0](other) != traits[0](seed) || other.edges() == seed.edges());
        let differs =
            |own: &String| !is_implied && seeds.iter().filter_map(of).any(|other| other != *own);
        parts.extend(of(seed).filter(differs));
    }
    parts.join(", ")
}

fn edges_title(edges: &'static str) -> &'static str {
    match edges {
        "infinite" => "infinite plane",
        "dead" => "dead edges",
        "mobius" => "Möbius strip",
        "klein" => "Klein bottle",
        other => other,
    }
}

/// `world` is generation 0 of `seed`, and `last` the clip's last generation.
pub fn overlay(
    job: Job,
    seed: &Seed,
    world: &World,
    analysis: &Analysis,
    last: u64,
) -> Result<Overlay> {
    let picture = &job.options.picture;
    if picture.color_by == ColorBy::Difference {
        return Ok(seed
            .untouched_world(job.options.thread_count())?
            .map_or(Overlay::Nothing, Overlay::Untouched));
    } else if picture.marks.is_empty() {
        return Ok(marked_places(job, seed, analysis)
            .cloned()
            .map_or(Overlay::Nothing, Overlay::Places));
    } else if world.block_count().saturating_mul(last.max(1)) > MOST_MARKING_WORK {
        return Err(Error::limit(format!(
            "--mark follows every generation, and {last} of them are past its limit for a pattern of \
             this size; use a smaller --from or -n"
        )));
    }
    let (colors, mut boxes) = (picture.mark_colors(), Vec::new());
    for mark in &picture.marks {
        let area = seed.placement.in_world(mark.area);
        boxes.push((area, colors.iter().take_while(|&&color| color != mark.color).count()));
    }
    Ok(Overlay::Marks(Marks::new(world, &boxes)))
}
