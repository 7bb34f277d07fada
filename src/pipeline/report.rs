//! What a job found and wrote.

use super::plan::Plan;
use crate::analysis::{Analysis, Ending, Finding};
use crate::geometry::Rect;
use crate::layout::Scale;
use crate::rules::Rule;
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
    /// The generations after which the clip repeats, if it is a loop.
    pub loop_period: Option<u64>,
    /// Its title, or that of its panel.
    pub title: String,
    /// One for each of several seeds; empty for a lone one. This report then has their total
    /// population and their last ending, no finding, and otherwise tells of the first.
    pub panels: Vec<Report>,
    /// For a PNG sequence, a POSIX shell command that makes an MP4 of it. Like a path, it may not
    /// be UTF-8.
    pub ffmpeg_command: Option<Vec<u8>>,
}

impl Report {
    pub(super) fn new(
        seeds: &[Seed],
        analyses: &[Analysis],
        plan: &Plan,
        bytes: u64,
        usual_cell: Scale,
    ) -> Self {
        let report = |index: usize| Self {
            bytes,
            ..Self::of_panel(index, &seeds[index], &analyses[index], plan, usual_cell)
        };
        let mut panels: Vec<_> = (0..seeds.len()).map(report).collect();
        if panels.len() == 1 {
            return panels.remove(0);
        }
        let endings = [Ending::Limit, Ending::Cycle, Ending::Loop, Ending::Static];
        let ending =
            endings.into_iter().find(|&ending| panels.iter().any(|panel| panel.ending == ending));
        Self {
            population: panels.iter().map(|panel| panel.population).sum(),
            ending: ending.unwrap_or(Ending::Extinct),
            cut: panels.iter().any(|panel| panel.cut),
            finding: None,
            loop_period: panels
                .iter()
                .try_fold(1, |common, panel| Some(num_integer::lcm(common, panel.loop_period?))),
            title: String::new(),
            rng_seed: panels.iter().find_map(|panel| panel.rng_seed),
            panels: panels.clone(),
            ..panels[0].clone()
        }
    }

    fn of_panel(
        index: usize,
        seed: &Seed,
        analysis: &Analysis,
        plan: &Plan,
        usual_cell: Scale,
    ) -> Self {
        let timeline = &plan.timelines[index];
        let (frames, cell, (width, height)) =
            (timeline.frames_shown(), plan.first_scale(), plan.scene.size());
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
            bytes: 0,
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
            loop_period: timeline.loop_period,
            title: plan.titles[index].clone(),
            panels: Vec::new(),
            ffmpeg_command: None,
        }
    }
}
