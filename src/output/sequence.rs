//! Numbered frames. They are written to a hidden folder, and swapped with the earlier ones at the
//! end.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::earlier::replaceable_frames;
use super::folders::{NewFolders, TEMPORARY_PREFIX};
use super::lock::lock;
use super::numbering::Numbering;
use crate::error::{Error, Result};
use crate::observer::{Observer, check_cancelled};
use crate::sink::Sink;

pub struct Sequence<'a> {
    numbering: &'a Numbering,
    force: bool,
    inputs: &'a [&'a Path],
    observer: &'a dyn Observer,
    frames: u64,
    staging: TempDir,
    _folders: NewFolders,
}

impl<'a> Sequence<'a> {
    pub fn create(
        numbering: &'a Numbering,
        force: bool,
        inputs: &'a [&Path],
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let failed = |cause| Error::writing(&numbering.folder, cause);
        observer.staging(true);
        let folders = NewFolders::create(&numbering.folder).map_err(failed)?;
        let staging =
            TempDir::with_prefix_in(TEMPORARY_PREFIX, &numbering.folder).map_err(failed)?;
        Ok(Self { numbering, force, inputs, observer, frames: 0, staging, _folders: folders })
    }

    /// Moves the `earlier` frames out and the new ones in. If a move fails, the others are undone.
    fn swap(&mut self, earlier: &[OsString]) -> io::Result<()> {
        let (folder, staging) = (&self.numbering.folder, self.staging.path().to_owned());
        let retired = staging.join("earlier");
        fs::create_dir(&retired)?;
        let move_number = |index: usize| -> (PathBuf, PathBuf) {
            match earlier.get(index) {
                Some(name) => (folder.join(name), retired.join(name)),
                None => {
                    let name = self.numbering.name((index - earlier.len()) as u64);
                    (staging.join(&name), folder.join(name))
                }
            }
        };
        for index in 0..earlier.len() + self.frames as usize {
            let (from, to) = move_number(index);
            if let Err(cause) = move_to_free_name(&from, &to) {
                let stuck = (0..index)
                    .rev()
                    .map(move_number)
                    .filter(|(from, to)| fs::rename(to, from).is_err())
                    .count();
                if stuck > 0 {
                    self.staging.disable_cleanup(true);
                    return Err(io::Error::other(format!(
                        "{cause}; the earlier frames are in {}",
                        retired.display()
                    )));
                }
                return Err(cause);
            }
        }
        Ok(())
    }
}

/// A file system may take two names for one in ways that no listing shows, such as by the spelling
/// of an accent.
fn move_to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        let why =
            format!("another file answers to the name {}; choose another folder", to.display());
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, why));
    }
    fs::rename(from, to)
}

impl Sink for Sequence<'_> {
    /// A sequence has no header or trailer, so all that is written is a frame.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let name = self.numbering.name(self.frames);
        self.frames += 1;
        fs::write(self.staging.path().join(&name), bytes)
            .map_err(|cause| Error::writing(&self.numbering.folder.join(name), cause))
    }

    fn finish(mut self: Box<Self>) -> Result<Option<u64>> {
        let _lock = lock(&self.numbering.folder);
        let earlier = replaceable_frames(self.numbering, self.force, self.inputs)?;
        check_cancelled(self.observer)?;
        self.swap(&earlier)
            .map(|()| None)
            .map_err(|cause| Error::writing(&self.numbering.folder, cause))
    }
}
