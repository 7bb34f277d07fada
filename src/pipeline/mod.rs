//! The ways to render a seed. Each checks its options and runs one [`Job`].

mod budget;
mod frames;
mod job;
mod kind;
mod memory;
mod options;
mod report;
mod request;
mod timeline_file;
mod warnings;
mod workers;
mod write;

use std::io::Write;

pub use frames::{Frames, RenderedFrame};
use image::RgbImage;
use job::{Job, Plan};
use kind::OutputKind;
pub use options::Options;
pub use report::Report;

use crate::error::{Error, Result};
use crate::observer::{Observer, Stage, check_cancelled};
use crate::output::{Format, Output, Stream};
use crate::seed::Seed;
use crate::sink::Sink;

/// Renders `seed` to a file, a sequence of files or standard output. `&()` is the observer that
/// does nothing.
pub fn render(
    seed: &Seed,
    options: &Options,
    output: &Output,
    observer: &dyn Observer,
) -> Result<Report> {
    let job = Job::new(seed, options, OutputKind::of(output), observer)?;
    let inputs = job::inputs(seed, options);
    let replaced = !options.dry_run && output.check(&inputs)?;
    if options.timeline.as_ref().is_some_and(|path| output.would_write(path)) {
        return Err(Error::usage("--timeline and -o name the same file; choose another name"));
    }
    let open = |plan: &Plan| output.open(&inputs, plan.timeline.timing.rate, observer);
    let (Plan { timeline, scene, .. }, report) = job.run((!options.dry_run).then_some(open))?;
    let ffmpeg_command =
        output.ffmpeg_command(timeline.timing.rate, scene.size(), scene.colors.dead, seed.name());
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
    let is_sheet = format == Format::Png && options.picture.sheet.is_some();
    let kind = if is_sheet { OutputKind::Still } else { OutputKind::Frames(format) };
    write_to(Job::new(seed, options, kind, observer)?, writer)
}

/// One PNG, as the command writes for `-o x.png`: the last frame, which by default is the first, or
/// a sheet.
pub fn render_png(seed: &Seed, options: &Options) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_to(Job::new(seed, options, OutputKind::Still, &())?, &mut bytes)?;
    Ok(bytes)
}

fn write_to(job: Job, writer: impl Write) -> Result<Report> {
    let open = |_: &Plan| Ok(Box::new(Stream::new(writer, "the output".as_ref())) as Box<dyn Sink>);
    Ok(job.run((!job.options.dry_run).then_some(open))?.1)
}

/// The clip's frames with their transparency, generations and delays. Dropping the iterator stops
/// the work.
pub fn frames(seed: &Seed, options: &Options) -> Result<Frames> {
    Job::new(seed, options, OutputKind::TimedImages, &())?.plan().map(Frames::new)
}

/// Hands each frame to `each`, in order and without transparency.
pub fn render_frames(
    seed: &Seed,
    options: &Options,
    mut each: impl FnMut(RgbImage),
    observer: &dyn Observer,
) -> Result<Report> {
    let job = Job::new(seed, options, OutputKind::Images, observer)?;
    let mut frames = Frames::new(job.plan()?);
    let mut report = frames.report().clone();
    if options.dry_run {
        return Ok(report);
    }
    observer.begin(Stage::Drawing, report.first_generation..report.last_generation);
    while let Some(pixels) = frames.next_pixels::<3>(observer).transpose()? {
        check_cancelled(observer)?;
        report.bytes += pixels.len() as u64;
        each(
            RgbImage::from_raw(report.width, report.height, pixels)
                .expect("three bytes for each pixel"),
        );
    }
    Ok(report)
}
