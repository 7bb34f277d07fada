//! Numbered frames. They are written to a hidden folder, and swapped with the earlier ones at the
//! end.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Sink;
use super::file::check_not_input;
use super::folders::{NewFolders, TEMPORARY_PREFIX};
use super::numbering::Numbering;
use crate::encode::is_our_png;
use crate::error::{Error, Result};
use crate::observer::{Observer, check_cancelled};

/// The files that have a frame's name. Fails if one of them must not be replaced.
pub fn replaceable_frames(
    numbering: &Numbering,
    force: bool,
    inputs: &[&Path],
) -> Result<Vec<OsString>> {
    let failed = |cause| Error::writing(&numbering.folder, cause);
    let entries = match fs::read_dir(&numbering.folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(failed)?,
    };
    let mut names = Vec::new();
    for entry in entries {
        let entry = entry.map_err(failed)?;
        if !numbering.matches(&entry.file_name()) {
            continue;
        }
        let (path, kind) = (entry.path(), entry.file_type().map_err(failed)?);
        if !kind.is_file() && !kind.is_symlink() {
            return Err(Error::output(format!(
                "{} is in the way and is not a file; choose another folder",
                path.display()
            )));
        }
        if !inputs.is_empty() {
            check_not_input(&path, inputs)?;
        }
        let is_ours = || match File::open(&path) {
            Ok(file) => is_our_png(BufReader::with_capacity(2048, file)),
            // Another run has just swapped it out.
            Err(cause) => cause.kind() == io::ErrorKind::NotFound,
        };
        if !(force || kind.is_file() && is_ours()) {
            return Err(Error::output(format!(
                "{} was not written by lifereel; choose another folder, or use --force to \
                 replace all frames of that name",
                path.display()
            )));
        }
        names.push(entry.file_name());
    }
    Ok(names)
}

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
            if let Err(cause) = fs::rename(from, to) {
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

impl Sink for Sequence<'_> {
    /// A sequence has no header or trailer, so all that is written is a frame.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let name = self.numbering.name(self.frames);
        self.frames += 1;
        fs::write(self.staging.path().join(&name), bytes)
            .map_err(|cause| Error::writing(&self.numbering.folder.join(name), cause))
    }

    fn finish(mut self: Box<Self>) -> Result<Option<u64>> {
        // Two runs swap one after the other, where the file system can lock a folder.
        let _lock =
            File::open(&self.numbering.folder).and_then(|folder| folder.lock().map(|()| folder));
        let earlier = replaceable_frames(self.numbering, self.force, self.inputs)?;
        check_cancelled(self.observer)?;
        self.swap(&earlier)
            .map(|()| None)
            .map_err(|cause| Error::writing(&self.numbering.folder, cause))
    }
}
