//! What a job found and wrote.

use super::job::Plan;
use crate::analysis::{Analysis, Ending, Finding};
use crate::geometry::Rect;
use crate::layout::Scale;
use crate::life::Rule;
use crate::seed::Seed;

/// What a job found and wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Frames written, or a sheet's panels.
    pub frames: u64,
    /// The length of one play, holds included; 0 for a single picture.
    pub seconds: f64,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The size of a cell in the first frame.
    pub cell: Scale,
    /// The size that cells had before they were shrunk to fit
    /// [`Options::max_bytes`](super::Options::max_bytes).
    pub shrunk_from: Option<Scale>,
    /// Bytes written; 0 in a dry run.
    pub bytes: u64,
    /// Whether a file or an earlier sequence was there before.
    pub replaced: bool,
    /// The generation of the first frame.
    pub first_generation: u64,
    /// The generation of the last frame.
    pub last_generation: u64,
    /// The whole world's live cells at the last frame.
    pub population: u128,
    /// Why the clip ends there.
    pub ending: Ending,
    /// Whether a natural clip in which a frame is a step was cut at 600 of them.
    pub cut: bool,
    /// What the seed turned out to be, if that was looked into.
    pub finding: Option<Finding>,
    /// The rule that was run.
    pub rule: Rule,
    /// The number that makes the same random soup again.
    pub rng_seed: Option<u64>,
    /// The first frame's window in cells, from the top-left of the seed as written.
    pub view: Rect,
    /// For a PNG sequence, a POSIX shell command that makes an MP4 of it. Like a path, it may not
    /// be UTF-8.
    pub ffmpeg_command: Option<Vec<u8>>,
}

impl Report {
    pub(super) fn new(
        seed: &Seed,
        analysis: &Analysis,
        plan: &Plan,
        bytes: u64,
        usual_cell: Scale,
    ) -> Self {
        let Plan { timeline, scene, .. } = plan;
        let (frames, cell, (width, height)) =
            (timeline.frames_shown(), plan.first_scale(), scene.size());
        let first_generation = timeline.steps.generation_of(frames.start);
        Self {
            frames: if timeline.is_animated() {
                timeline.picture_count()
            } else {
                frames.end - frames.start
            },
            seconds: timeline.seconds(),
            width: width as u32,
            height: height as u32,
            cell,
            shrunk_from: Some(usual_cell).filter(|&usual| usual != cell),
            bytes,
            replaced: false,
            first_generation,
            last_generation: timeline.steps.last,
            population: timeline.last.0,
            ending: timeline.ending,
            cut: analysis.cut,
            finding: analysis.finding,
            rule: seed.rule(),
            rng_seed: seed.rng_seed,
            view: seed.placement.as_written(timeline.view_of(frames.start)),
            ffmpeg_command: None,
        }
    }
}
