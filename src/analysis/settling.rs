//! The generation at which a world settled: from then on it is exactly its ash and its ships, each
//! evolving as it would alone.

use std::ops::RangeInclusive;

use super::motion::{Motion, onset, rewound};
use super::proof::PeriodicCore;
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// `seed` is generation 0 of a world that ends as `core`, which sends out no more ships.
pub fn settled_at(seed: &World, core: &PeriodicCore, progress: &dyn Observer) -> Result<u64> {
    let now = core.world.generation();
    let mut parts =
        vec![(core.world.with_cells(core.cells.clone()), Motion::in_place(core.period))];
    parts.extend(core.ships.iter().map(|ship| ship.alone_in(&core.world)));
    let encounters = encounters(core)?;
    let mut unsettled = seed.clone();
    loop {
        // A world can look settled for a moment and then react, so bisection gives only a candidate.
        let candidate = onset(&unsettled, now, progress, |world| {
            Ok(is_made_of(world, &all_rewound(&parts, world.generation())?))
        })?;
        let world = unsettled.after(candidate - unsettled.generation(), progress)?;
        match first_reaction(world, &parts, &encounters, progress)? {
            Some(world) => unsettled = world,
            None => return Ok(candidate),
        }
    }
}

fn all_rewound(parts: &[(World, Motion)], generation: u64) -> Result<Vec<World>> {
    parts.iter().map(|part| rewound(part, generation)).collect()
}

fn is_made_of(world: &World, parts: &[World]) -> bool {
    let (mut together, mut population) = (Cells::default(), 0);
    for part in parts {
        together.merge(part);
        population += part.population();
    }
    // Parts that overlap are not there side by side.
    population == world.population() && together.equals(world)
}

/// The first generation after `world` at which it is not made of its `parts`. Parts can only react
/// during `encounters`, so the generations between are skipped.
fn first_reaction(
    mut world: World,
    parts: &[(World, Motion)],
    encounters: &[RangeInclusive<u64>],
    progress: &dyn Observer,
) -> Result<Option<World>> {
    for encounter in encounters {
        if *encounter.end() <= world.generation() {
            continue;
        }
        world.advance_to(*encounter.start(), progress)?;
        let mut parts = all_rewound(parts, world.generation())?;
        while world.generation() < *encounter.end() {
            world.advance(1, progress)?;
            parts.iter_mut().try_for_each(|part| part.advance(1, &()))?;
            if !is_made_of(&world, &parts) {
                return Ok(Some(world));
            }
        }
    }
    Ok(None)
}

/// The spans of past generations in which a ship was near the ash or another ship, earliest first.
fn encounters(core: &PeriodicCore) -> Result<Vec<RangeInclusive<u64>>> {
    let ash = ash_boxes(core)?;
    let mut times = Vec::new();
    for (index, ship) in core.ships.iter().enumerate() {
        times.extend(ash.iter().filter_map(|&area| ship.passage(area)));
        // Ships of one velocity were proven to fly well together.
        let others =
            core.ships[..index].iter().filter(|other| ship.velocity_seen_from(other) != (0.0, 0.0));
        times.extend(others.filter_map(|other| ship.meeting(other)));
    }
    let now = core.world.generation();
    let generation = |from_now: f64| now.saturating_sub(-from_now as u64);
    // Far in the past, a float is only near the generation that it stands for.
    let slack = |from_now: f64| 1.0 + 4.0 * f64::EPSILON * from_now.abs();
    let mut spans: Vec<_> = times
        .iter()
        .map(|time| {
            generation(time.start() - slack(*time.start()))
                ..=generation(time.end() + 1.0 + slack(*time.end()))
        })
        .collect();
    spans.sort_by_key(|span| *span.start());
    spans.dedup_by(|next, span| {
        let overlaps = next.start() <= span.end();
        if overlaps {
            *span = *span.start()..=*span.end().max(next.end());
        }
        overlaps
    });
    Ok(spans)
}

/// Small boxes that together hold every phase of the ash.
fn ash_boxes(core: &PeriodicCore) -> Result<Vec<Rect>> {
    let (mut ash, mut all_phases) = (core.world.with_cells(core.cells.clone()), Cells::default());
    for _ in 0..core.period {
        all_phases.merge_places(&ash);
        ash.advance(1, &())?;
    }
    Ok(all_phases.block_bounds())
}
