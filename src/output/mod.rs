//! Where the bytes go: a file, a stream, a numbered sequence or ffmpeg. Whole or not at all.

mod earlier;
mod ffmpeg;
mod file;
mod folders;
mod lock;
mod numbering;
mod sequence;
mod target;
mod video;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

pub use ffmpeg::{LEAST_VIDEO_SIDE, too_large_to_play};
use file::StagedFile;
pub use file::check as check_file;
use sequence::Sequence;
use target::Target;
pub use target::{Format, Output};
use video::Video;

use crate::error::{Error, Result};
use crate::frame::Rgba;
use crate::observer::Observer;
use crate::sink::Sink;
use crate::timeline::Rate;

impl Output {
    /// Refuses what is sure to fail or to do harm, before any work. `inputs` must not be
    /// overwritten. Returns whether the output would replace something.
    pub(crate) fn check(&self, inputs: &[&Path]) -> Result<bool> {
        match &self.target {
            Target::StandardOutput => file::check_standard_output(inputs).map(|()| false),
            Target::File(path) => {
                file::check(path, inputs)?;
                if self.format().is_video() {
                    ffmpeg::check_installed()?;
                }
                Ok(path.is_file())
            }
            Target::Sequence(numbering) => {
                let _lock = lock::lock(&numbering.folder);
                Ok(!earlier::replaceable_frames(numbering, self.force, inputs)?.is_empty())
            }
        }
    }

    pub(crate) fn open<'a>(
        &'a self,
        inputs: &'a [&Path],
        rate: Rate,
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn Sink + 'a>> {
        Ok(match &self.target {
            Target::StandardOutput => {
                Box::new(Stream::new(file::standard_output()?, "standard output".as_ref()))
            }
            Target::File(path) if self.format().is_video() => {
                Box::new(Video::start(path, self.format(), rate, observer)?)
            }
            Target::File(path) => open_file(path, observer)?,
            Target::Sequence(numbering) => {
                Box::new(Sequence::create(numbering, self.force, inputs, observer)?)
            }
        })
    }

    /// Whether the file at `path` is, or may be, among those that it writes.
    pub(crate) fn would_write(&self, path: &Path) -> bool {
        // A file that is yet to be made may be on a disk that ignores letter case.
        let spelling = |path: &Path| {
            std::path::absolute(path)
                .ok()
                .map(|path| PathBuf::from(path.to_string_lossy().to_lowercase()))
        };
        let is_same = |one: &Path, other: &Path| {
            same_file::is_same_file(one, other).unwrap_or_else(|_| spelling(one) == spelling(other))
        };
        match &self.target {
            Target::StandardOutput => path == Path::new("/dev/stdout"),
            Target::File(own) => !file::is_special(own) && is_same(own, path),
            Target::Sequence(numbering) => {
                is_same(&numbering.folder, folders::folder_of(path))
                    && path
                        .extension()
                        .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
            }
        }
    }

    /// For a sequence, a shell command that turns it into the video `name`.mp4.
    pub(crate) fn ffmpeg_command(
        &self,
        rate: Rate,
        size: (usize, usize),
        background: Rgba,
        name: &OsStr,
    ) -> Option<Vec<u8>> {
        let Target::Sequence(numbering) = &self.target else { return None };
        ffmpeg::command_for(&numbering.ffmpeg_pattern(), rate, size, background, name)
    }
}

/// A file that appears whole or not at all, or a device or a pipe.
pub fn open_file<'a>(path: &'a Path, observer: &'a dyn Observer) -> Result<Box<dyn Sink + 'a>> {
    Ok(match file::is_special(path) {
        true => Box::new(Stream::new(file::open_special(path)?, path)),
        false => Box::new(StagedFile::create(path, observer)?),
    })
}

/// A writer that cannot take anything back.
pub struct Stream<'p, W> {
    writer: W,
    name: &'p Path,
}

impl<'p, W: Write> Stream<'p, W> {
    pub fn new(writer: W, name: &'p Path) -> Self {
        Self { writer, name }
    }
}

impl<W: Write> Sink for Stream<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|cause| Error::writing(self.name, cause))
    }

    fn finish(mut self: Box<Self>) -> Result<Option<u64>> {
        self.writer.flush().map(|()| None).map_err(|cause| Error::writing(self.name, cause))
    }
}
