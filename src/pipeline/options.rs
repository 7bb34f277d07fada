//! A job's options, and which of them go together.

use std::num::NonZeroUsize;
use std::path::Path;

use super::kind::OutputKind;
use crate::analysis::{MAX_FRAMES, Time};
use crate::error::{Error, Result};
use crate::growable::Growable;
use crate::output::{Format, Output};
use crate::scene::{Picture, board_filling};
use crate::seed::{Seed, SeedOptions};
use crate::timeline::{MAX_APNG_FPS, MAX_GIF_FPS, Playback};

/// More threads than this add memory but little speed, since one thread evolves and writes.
const MOST_DEFAULT_THREADS: usize = 8;
const MAX_THREADS: usize = 256;

/// Everything about a job but its seed and its destination. The default is what the command does
/// with no flags.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which generations are drawn.
    pub time: Time,
    /// How they look.
    pub picture: Picture,
    /// How they play.
    pub playback: Playback,
    /// Shrink the cells until a GIF or APNG is at most this many bytes.
    pub max_bytes: Option<u64>,
    /// Write each frame of a GIF whole and without transparency.
    pub full_frames: bool,
    /// Evolve and report, but draw and write nothing.
    pub dry_run: bool,
    /// `None` is one for each core. The output does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Options {
    /// Refuses what rendering is sure to refuse, for callers who want to know before they load a
    /// large seed.
    pub fn check_early(&self, seed: &SeedOptions, output: &Output) -> Result<()> {
        self.check(OutputKind::of(output))?;
        seed.board.map_or(Ok(()), |board| {
            self.picture.check_view(board.width().into(), board.height().into())
        })
    }

    /// Loads a seed as the command does. Unlike [`Seed::load`], it gives `random` the board that
    /// fills [`Picture::size`], unless `seed` has a board of its own.
    pub fn load_seed(&self, source: impl AsRef<Path>, seed: &SeedOptions) -> Result<Seed> {
        let mut seed = seed.clone();
        if seed.board.is_none() && Seed::is_soup(source.as_ref()) {
            seed.board = board_filling(&self.picture)?;
        }
        Seed::load(source, &seed)
    }

    pub(super) fn check(&self, kind: OutputKind) -> Result<()> {
        self.time_for(kind).check()?;
        self.picture.check()?;
        let is_gif = kind == OutputKind::Frames(Format::Gif);
        self.playback.check()?;
        let is_faster_than = |limit| self.playback.fps.is_some_and(|fps| fps > limit);
        let transparent = self.picture.is_transparent();
        let faults = [
            (
                is_gif && is_faster_than(MAX_GIF_FPS),
                "a GIF's limit is 50 frames a second, since players slow faster ones down; use \
                 --fps 50 with a larger --step, or write a video such as .mp4",
            ),
            (
                kind == OutputKind::Frames(Format::Apng) && is_faster_than(MAX_APNG_FPS),
                "an APNG's limit is 90 frames a second, since browsers play faster ones at 10; use \
                 --fps 90 with a larger --step, or write a video such as .mp4",
            ),
            (
                self.threads.is_some_and(|threads| threads.get() > MAX_THREADS),
                "--threads must be from 1 to 256",
            ),
            (self.max_bytes == Some(0), "--max-bytes must be more than 0, such as 10MB"),
            (
                self.picture.sheet.is_some()
                    && !matches!(kind, OutputKind::Still | OutputKind::Images { .. }),
                "--sheet makes one picture; name it, as in -o sheet.png",
            ),
            (
                transparent && kind.is_video(),
                "video has no transparency; give --dead-color a color, or write .gif, .apng or \
                 frames/",
            ),
            (
                transparent && is_gif && self.full_frames,
                "--full-frames means no transparency, so it cannot go with --dead-color \
                 transparent",
            ),
        ];
        faults
            .iter()
            .find(|(applies, _)| *applies)
            .map_or(Ok(()), |(_, fault)| Err(Error::usage(*fault)))
    }

    /// A warning for each option that `kind` has no use for.
    pub(super) fn idle(&self, kind: OutputKind) -> impl Iterator<Item = String> {
        let Playback { fps, hold, plays, .. } = self.playback;
        let animation_only = "only a GIF or an APNG has it";
        let idle = [
            (hold.is_some() && !kind.is_animation(), "--hold", animation_only),
            (plays.is_some() && !kind.is_animation(), "--plays", animation_only),
            (self.max_bytes.is_some() && !kind.is_animation(), "--max-bytes", animation_only),
            (
                self.max_bytes.is_some() && kind.is_animation() && self.dry_run,
                "--max-bytes",
                "--dry-run encodes nothing",
            ),
            (
                self.full_frames && kind != OutputKind::Frames(Format::Gif),
                "--full-frames",
                "only a GIF has it",
            ),
            (fps.is_some() && !kind.has_rate(), "--fps or --delay", "pictures have no speed"),
        ];
        idle.into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, flag, why)| format!("{flag} has no effect: {why}"))
    }

    /// One PNG shows the last frame, which by default is the first, and it may skip those between.
    pub(super) fn time_for(&self, kind: OutputKind) -> Time {
        let mut time = self.time.clone();
        if kind == OutputKind::Still && self.picture.sheet.is_none() && !time.seamless {
            let generations = *time.generations.get_or_insert(0);
            if generations.checked_div(time.step).is_some_and(|steps| steps >= MAX_FRAMES) {
                time.step = generations - generations % time.step;
            }
        }
        time
    }

    pub(super) fn thread_count(&self) -> usize {
        let cores = || {
            std::thread::available_parallelism()
                .map_or(1, |cores| cores.get().min(MOST_DEFAULT_THREADS))
        };
        self.threads.map_or_else(cores, NonZeroUsize::get)
    }
}
