//! The ways to render a seed. Each checks its options and runs one [`Job`].

mod budget;
mod documents;
mod frames;
mod job;
mod kind;
mod memory;
mod options;
mod plan;
mod report;
mod request;
mod subjects;
mod timeline_file;
mod warnings;
mod workers;
mod write;

use std::io::Write;
use std::slice::from_ref;

pub use frames::{Frames, RenderedFrame};
use image::RgbImage;
use job::Job;
use kind::OutputKind;
pub use options::Options;
use plan::Plan;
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
    render_panels(from_ref(seed), options, output, observer)
}

/// As [`render`], with a panel for each of `seeds`. They run in step, with one size of cells.
pub fn render_panels(
    seeds: &[Seed],
    options: &Options,
    output: &Output,
    observer: &dyn Observer,
) -> Result<Report> {
    let job = Job::new(seeds, options, OutputKind::of(output, options), observer)?;
    let inputs = job.inputs();
    if options.timeline.as_ref().is_some_and(|path| output.would_write(path)) {
        return Err(Error::usage("--timeline and -o name the same file; choose another name"));
    }
    let replaced = !options.dry_run && output.check(&inputs)?;
    let open = |plan: &Plan| output.open(&inputs, plan.timeline().timing.rate, observer);
    let (plan, report) = job.run((!options.dry_run).then_some(open))?;
    let (rate, scene) = (plan.timeline().timing.rate, &plan.scene);
    let ffmpeg_command =
        output.ffmpeg_command(rate, scene.size(), scene.colors.dead, seeds[0].name());
    Ok(Report { replaced, ffmpeg_command, ..report })
}

/// Renders `seed` into `writer`, in any format but those that ffmpeg makes. PNGs follow one another.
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
    write_to(
        Job::new(from_ref(seed), options, OutputKind::of_format(format, options), observer)?,
        writer,
    )
}

/// One PNG, as the command writes for `-o x.png`: the last frame, which by default is the first, or
/// a sheet.
pub fn render_png(seed: &Seed, options: &Options) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_to(Job::new(from_ref(seed), options, OutputKind::Still(Format::Png), &())?, &mut bytes)?;
    Ok(bytes)
}

fn write_to(job: Job, writer: impl Write) -> Result<Report> {
    let open = |_: &Plan| Ok(Box::new(Stream::new(writer, "the output".as_ref())) as Box<dyn Sink>);
    Ok(job.run((!job.options.dry_run).then_some(open))?.1)
}

/// The clip's frames with their transparency, generations and delays. Dropping the iterator stops
/// the work.
pub fn frames(seed: &Seed, options: &Options) -> Result<Frames> {
    Job::new(from_ref(seed), options, OutputKind::TimedImages, &())?.plan().map(Frames::new)
}

/// Hands each frame to `each`, in order and without transparency.
pub fn render_frames(
    seed: &Seed,
    options: &Options,
    mut each: impl FnMut(RgbImage),
    observer: &dyn Observer,
) -> Result<Report> {
    let job = Job::new(from_ref(seed), options, OutputKind::Images, observer)?;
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
