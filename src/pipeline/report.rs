//! What a job found and wrote.

use super::shoot::Take;
use crate::clip::{Ending, Finding};
use crate::geometry::Rect;
use crate::life::Rule;
use crate::render::Scale;
use crate::seed::Seed;

/// What a job found and wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Frames written, or a sheet's panels.
    pub frames: u64,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The size of a cell.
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
    /// Whether a natural clip was cut at 600 steps.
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
    pub(super) fn new(seed: &Seed, take: &Take, bytes: u64, usual_cell: Scale) -> Self {
        let Take { clip, painter, .. } = take;
        let frames = take.frames_shown();
        let first_generation = clip.generation_of(clip.frame_count() - frames);
        Self {
            frames,
            width: painter.width as u32,
            height: painter.height as u32,
            cell: painter.scale(),
            shrunk_from: Some(usual_cell).filter(|&usual| usual != painter.scale()),
            bytes,
            replaced: false,
            first_generation,
            last_generation: clip.last,
            population: clip.last_population,
            ending: clip.ending,
            cut: clip.cut,
            finding: clip.finding,
            rule: seed.rule,
            rng_seed: seed.rng_seed,
            view: seed.placement.as_written(
                clip.camera.carry(painter.window().cells, first_generation - clip.first),
            ),
            ffmpeg_command: None,
        }
    }
}
