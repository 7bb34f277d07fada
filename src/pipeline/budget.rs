//! Finds the largest cell size at which an animation fits a number of bytes.

use super::job::Job;
use super::plan::Plan;
use super::write::fits_within;
use crate::error::{Error, Result};
use crate::layout::{Layout, Scale};

/// A blended picture shrinks in so many parts of its size, down to so many of them.
const SCALE_PARTS: u32 = 32;
const LEAST_SCALE_PARTS: u32 = 4;

/// `usual` if it fits; else the plan, from `plan_at`, with the largest smaller cells that do.
pub fn largest_cell_within(
    max_bytes: u64,
    job: Job,
    usual: Plan,
    mut plan_at: impl FnMut(Option<Scale>) -> Result<Plan>,
) -> Result<Plan> {
    if fits_within(max_bytes, job, &usual)? {
        return Ok(usual);
    }
    let scales = smaller_scales(usual.scene.board.layout, job);
    let (mut untried, mut best) = (&scales[..], None);
    while !untried.is_empty() {
        let (smaller, larger) = untried.split_at(untried.len() / 2);
        let plan = plan_at(Some(larger[0]))?;
        if fits_within(max_bytes, job, &plan)? {
            (untried, best) = (&larger[1..], Some(plan));
        } else {
            untried = smaller;
        }
    }
    best.ok_or_else(|| {
        Error::limit(format!(
            "the animation does not fit --max-bytes {max_bytes} even with the smallest cells; \
             allow more, or use a smaller -n, a larger --step or a smaller --board"
        ))
    })
}

/// From the smallest up. Cells stay whole pixels wherever they are sharp.
fn smaller_scales(layout: Layout, job: Job) -> Vec<Scale> {
    let usual = layout.scale.as_f64();
    if layout.zooms && job.options.picture.size.is_some() {
        return Vec::new();
    } else if layout.zooms || usual < 1.0 {
        let part = |parts: u32| Scale::near(usual * f64::from(parts) / f64::from(SCALE_PARTS));
        return (LEAST_SCALE_PARTS..SCALE_PARTS).map(part).collect();
    }
    // A grid that was asked for needs larger cells.
    let least = job.options.picture.grid.unwrap_or(0) + 1;
    (least..usual.ceil() as u32).map(Scale::PixelsPerCell).collect()
}
