//! A job's options, and which of them go together.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::kind::OutputKind;
use crate::analysis::{Camera, MAX_FRAMES, Time};
use crate::error::{Error, Result};
use crate::geometry::Size;
use crate::growable::Growable;
use crate::output::{Format, Output};
use crate::scene::{Picture, board_filling};
use crate::seed::{Seed, SeedOptions};
use crate::timeline::{MAX_APNG_FPS, MAX_GIF_FPS, Playback};

/// More threads than this add memory but little speed, since one thread evolves and writes.
const MOST_DEFAULT_THREADS: usize = 8;
const MAX_THREADS: usize = 256;
/// What projectors and video sites expect.
const USUAL_VIDEO_SIZE: (u32, u32) = (1920, 1080);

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
    /// A CSV file for each frame's time, generation, population and view. A dry run writes it too.
    pub timeline: Option<PathBuf>,
    /// `None` is one for each core. The output does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub non_exhaustive: Growable,
}

impl Options {
    /// Refuses what rendering is sure to refuse, for callers who want to know before they load a
    /// large seed.
    pub fn check_early(&self, seed: &SeedOptions, output: &Output) -> Result<()> {
        self.check(OutputKind::of(output, self))?;
        seed.board.filter(|_| self.shows_whole_board()).map_or(Ok(()), |board| {
            self.picture.check_view(board.width().into(), board.height().into())
        })
    }

    /// Loads a lone seed as the command does. Unlike [`Seed::load`], it gives `random` the board that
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
            (
                self.picture.cell.is_some() && self.time.camera == Some(Camera::Fit),
                "--camera fit chooses the size of the cells, so it cannot go with --cell; use --size",
            ),
            (
                self.picture.cell.is_some() && self.time.has_keyed_views(),
                "a --key with a view sets the size of the cells, so it cannot go with --cell; use --size",
            ),
            (
                !self.time.picks.is_empty() && self.picture.sheet.is_none(),
                "--pick chooses the panels of a sheet; add --sheet COLUMNS",
            ),
            (
                self.picture.sheet.is_some() && kind.format() == Some(Format::Rle),
                "RLE holds one generation, so it cannot go with --sheet or --pick; use --from",
            ),
            (
                self.picture.sheet.is_some() && self.picture.columns.is_some(),
                "--sheet already gives the columns; drop --columns",
            ),
            (self.max_bytes == Some(0), "--max-bytes must be more than 0, such as 10MB"),
            (
                self.picture.sheet.is_some()
                    && !matches!(
                        kind,
                        OutputKind::Still(_) | OutputKind::Images | OutputKind::TimedImages
                    ),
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
        let Playback { fps, hold, hold_first, plays, .. } = self.playback;
        let (animation_only, timeless) = ("only a GIF or an APNG has it", "pictures have no speed");
        let is_still = kind.is_timeless();
        let has_rate = kind.has_delays() || kind.is_video() || kind == OutputKind::Sequence;
        let has_seconds =
            hold.or(hold_first).or(self.time.duration).is_some() || self.timeline.is_some();
        let uses_rate = has_rate || has_seconds && !is_still || !self.time.keys.is_empty();
        let idle = [
            (hold.is_some() && is_still, "--hold", timeless),
            (hold_first.is_some() && is_still, "--hold-first", timeless),
            (plays.is_some() && is_still, "--plays", timeless),
            (self.time.duration.is_some() && is_still, "--duration", timeless),
            (
                plays == Some(0) && !is_still && !kind.has_delays(),
                "--plays 0",
                "only a GIF or an APNG plays for ever",
            ),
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
            (fps.is_some() && !uses_rate, "--fps or --delay", timeless),
        ];
        idle.into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, flag, why)| format!("{flag} has no effect: {why}"))
    }

    /// One PNG shows the last frame, which by default is the first, and it may skip those between.
    pub(super) fn time_for(&self, kind: OutputKind) -> Time {
        let mut time = self.time.clone();
        if kind.is_still() && self.picture.sheet.is_none() && !time.seamless && time.keys.is_empty()
        {
            let generations = *time.generations.get_or_insert(0);
            if generations.checked_div(time.step).is_some_and(|steps| steps >= MAX_FRAMES) {
                time.step = generations - generations % time.step;
            }
        }
        time
    }

    /// The exact size of the picture, if it has one.
    pub(super) fn canvas(&self, kind: OutputKind) -> Option<Size> {
        let is_film =
            kind.is_for_players() && (self.time.is_natural() || !self.time.keys.is_empty());
        let usual = Size::new(USUAL_VIDEO_SIZE.0, USUAL_VIDEO_SIZE.1).ok();
        self.picture.size.or(usual.filter(|_| is_film && self.picture.cell.is_none()))
    }

    /// Whether a board, if there is one, is also the view.
    pub(super) fn shows_whole_board(&self) -> bool {
        let time = &self.time;
        time.view.is_none() && !time.has_keyed_views() && time.camera != Some(Camera::Fit)
    }

    pub(super) fn thread_count(&self) -> usize {
        let cores = || {
            std::thread::available_parallelism()
                .map_or(1, |cores| cores.get().min(MOST_DEFAULT_THREADS))
        };
        self.threads.map_or_else(cores, NonZeroUsize::get)
    }
}
