//! Seed, evolve, rasterize, encode.

mod budget;
mod medium;
mod memory;
mod options;
mod report;
mod shoot;
mod workers;

use std::io::Write;
use std::path::Path;

use image::RgbImage;
use medium::Medium;
pub use options::Options;
pub use report::Report;
use shoot::Take;

use crate::clip::Clip;
use crate::error::{Error, Result};
use crate::life::Field;
use crate::observer::Observer;
use crate::output::{Format, Output, Sink, Stream, too_large_to_play};
use crate::seed::Seed;

/// Renders `seed` to a file, a sequence of files or standard output. `&()` is the observer that
/// does nothing.
pub fn render(
    seed: &Seed,
    options: &Options,
    output: &Output,
    observer: &dyn Observer,
) -> Result<Report> {
    let inputs: Vec<&Path> =
        seed.path.iter().chain(&options.picture.font).map(AsRef::as_ref).collect();
    let medium = Medium::of(output);
    options.check(medium)?;
    let replaced = !options.dry_run && output.check(&inputs)?;
    let rate = options.playback.rate();
    let mut ffmpeg_command = None;
    let report = run(seed, options, medium, observer, |take| {
        let (size, background) =
            ((take.painter.width, take.painter.height), take.painter.palette[0]);
        ffmpeg_command = output.ffmpeg_command(rate, size, background, seed.name());
        output.open(&inputs, rate, observer)
    })?;
    Ok(Report { replaced, ffmpeg_command, ..report })
}

/// Renders `seed` into `writer`, as a GIF, an APNG, y4m, or one PNG after another.
pub fn render_to(
    seed: &Seed,
    options: &Options,
    format: Format,
    writer: impl Write,
    observer: &dyn Observer,
) -> Result<Report> {
    if format.is_video() {
        return Err(Error::usage("video needs a file; use render, or write y4m"));
    }
    let medium = if format == Format::Png && options.picture.sheet.is_some() {
        Medium::Still
    } else {
        Medium::Frames(format)
    };
    options.check(medium)?;
    run(seed, options, medium, observer, |_| {
        Ok(Box::new(Stream::new(writer, "the output".as_ref())))
    })
}

/// Hands each frame to `each`, in order.
pub fn render_frames(
    seed: &Seed,
    options: &Options,
    each: impl FnMut(RgbImage),
    observer: &dyn Observer,
) -> Result<Report> {
    options.check(Medium::Images)?;
    run(seed, options, Medium::Images, observer, |take| Ok(Box::new(take.images(each))))
}

fn run<'s>(
    seed: &Seed,
    options: &Options,
    medium: Medium,
    observer: &dyn Observer,
    open: impl FnOnce(&Take) -> Result<Box<dyn Sink + 's>>,
) -> Result<Report> {
    let warnings = seed.warnings.iter().cloned().chain(options.idle(medium));
    warnings.for_each(|warning| observer.warn(&warning));
    let board = seed.placement.board;
    if let Some(board) = board {
        options.picture.check_view(board.width, board.height)?;
    }

    let world = seed.world(options.thread_count(), observer)?;
    let usual_view = seed.usual_view.filter(|_| options.picture.size.is_none());
    let home = world.bounds();
    let clip =
        Clip::plan(world, board, usual_view, &options.time_for(medium), options.picture.needs())?;
    let take_at = |cell| Take::new(&clip, options, cell, medium, board.is_none(), seed.max_memory);
    let usual = take_at(options.picture.cell)?;
    let usual_cell = usual.painter.scale();
    let take = match options.max_bytes.filter(|_| medium.is_animation() && !options.dry_run) {
        Some(max_bytes) => budget::largest_that_fits(usual, max_bytes, take_at)?,
        None => usual,
    };
    take.painter.warnings.iter().for_each(|warning| observer.warn(warning));
    let view_is_given = board.is_some()
        || options.picture.size.and(options.picture.cell).is_some() && options.time.from == 0;
    if let Some(warning) = take.view_warning(home.filter(|_| view_is_given))? {
        observer.warn(&warning);
    }
    if let Medium::Frames(format) = medium
        && let Some(warning) = too_large_to_play(
            format,
            (take.painter.width, take.painter.height),
            options.playback.rate(),
        )
    {
        observer.warn(&warning);
    }
    let bytes = if options.dry_run { 0 } else { take.shoot(open)? };
    Ok(Report::new(seed, &take, bytes, usual_cell))
}
