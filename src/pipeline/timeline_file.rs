//! The timeline as CSV: for each frame its time, its generation and the cells that it spans.

use super::job::Job;
use super::plan::Plan;
use crate::error::Result;
use crate::life::CellSet;
use crate::output;
use crate::sink::Sink;

const HEADER: &str = "frame,seconds,generation,population,x,y,width,height\n";
/// A millionth of a cell is far under a pixel at any scale.
const UNITS_PER_CELL: i128 = 1_000_000;

/// Writes the file, for the first seed, if it was asked for. It takes its place only when the sink is finished.
pub fn write<'j>(job: Job<'j>, plan: &Plan) -> Result<Option<Box<dyn Sink + 'j>>> {
    let Some(path) = &job.options.timeline else { return Ok(None) };
    let (timeline, scene) = (plan.timeline(), &plan.scene);
    let mut file = output::open_file(path, job.observer)?;
    file.write(HEADER.as_bytes())?;
    // A sheet has a row for each panel, which spans that panel's board alone.
    let is_sheet = job.options.picture.sheet.is_some();
    let (board, size) = (scene.board_area(), scene.size());
    let (left, top, (width, height)) = match is_sheet {
        true => (0.0, 0.0, board.size()),
        false => (board.x as f64, board.y as f64, (size.0 as i64, size.1 as i64)),
    };
    let (mut world, mut number) = (timeline.world(), 0);
    for picture in 0..timeline.picture_count() {
        for frame in timeline.frames_of(picture) {
            let (generation, viewport) =
                (timeline.steps.generation_of(frame), timeline.viewport_of(frame));
            if generation < world.generation() {
                world = timeline.world();
            }
            world.advance_to(generation, job.observer)?;
            let (corner, scale) =
                (job.seeds[0].placement.as_written(viewport.cells), viewport.scale);
            let row = format!(
                "{number},{},{generation},{},{},{},{},{}\n",
                decimal(0, timeline.timing.start_of(picture)),
                world.population(),
                decimal(corner.x, viewport.offset.0 - left / scale),
                decimal(corner.y, viewport.offset.1 - top / scale),
                decimal(0, width as f64 / scale),
                decimal(0, height as f64 / scale),
            );
            file.write(row.as_bytes())?;
            number += 1;
        }
    }
    Ok(Some(file))
}

/// The sum of the two, which may be too large for a float to keep its decimals.
fn decimal(whole: i64, rest: f64) -> String {
    let units = i128::from(whole) * UNITS_PER_CELL + (rest * UNITS_PER_CELL as f64).round() as i128;
    let (sign, size) = (if units < 0 { "-" } else { "" }, units.abs());
    format!("{sign}{}.{:06}", size / UNITS_PER_CELL, size % UNITS_PER_CELL)
}
