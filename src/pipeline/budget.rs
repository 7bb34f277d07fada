//! Finds the largest cell size at which an animation fits a number of bytes.

use super::job::{Job, Plan};
use super::write::fits_within;
use crate::error::{Error, Result};
use crate::layout::Scale;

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
    let (mut too_large, mut small_enough, mut best) =
        (usual.scene.board.layout.pitch as u32, 0, None);
    while too_large - small_enough > 1 {
        let pitch = small_enough.midpoint(too_large);
        if job.options.picture.grid.is_some_and(|grid| grid >= pitch) {
            // The grid that was asked for needs larger cells.
            small_enough = pitch;
            continue;
        }
        let plan = plan_at(Some(Scale::PixelsPerCell(pitch)))?;
        if fits_within(max_bytes, job, &plan)? {
            (small_enough, best) = (pitch, Some(plan));
        } else {
            too_large = pitch;
        }
    }
    best.ok_or_else(|| {
        Error::limit(format!(
            "the animation does not fit --max-bytes {max_bytes} even with the smallest cells; \
             allow more, or use a smaller -n, a larger --step or a smaller --board"
        ))
    })
}
