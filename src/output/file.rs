//! Single files, which are written beside their place and then renamed; devices, pipes and standard
//! output.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::folders::{NewFolders, TEMPORARY_PREFIX, folder_of};
use crate::error::{Error, Result};
use crate::observer::{Observer, check_cancelled};
use crate::sink::Sink;

const MAX_LINKS: usize = 40;

/// Whether `path` is a device, a named pipe or a socket.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub fn check(path: &Path, inputs: &[&Path]) -> Result<()> {
    let name = path.display();
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Err(Error::output(format!(
            "{name} is a folder; name a file, or end it with / for frames"
        ))),
        Ok(metadata) if metadata.is_file() && metadata.permissions().readonly() => Err(
            Error::output(format!("{name} is read-only; make it writable, or choose another name")),
        ),
        Ok(_) => check_not_input(path, inputs),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(Error::writing(path, cause)),
    }
}

/// What tells a regular file from all others. The standard streams go by their Unix names on every system.
fn handle(path: &Path) -> Option<Handle> {
    let handle = match path.to_str() {
        Some("/dev/stdin") => Handle::stdin(),
        Some("/dev/stdout") => Handle::stdout(),
        // Opening a named pipe to compare it would wait for its other end.
        _ => path.is_file().then(|| Handle::from_path(path))?,
    };
    handle
        .ok()
        .filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

pub fn check_not_input(path: &Path, inputs: &[&Path]) -> Result<()> {
    let Some(output) = handle(path) else { return Ok(()) };
    if inputs.iter().filter_map(|input| handle(input)).any(|input| input == output) {
        return Err(Error::usage(format!(
            "{} is the seed, its rule or the font, and would be overwritten; choose another name",
            path.display()
        )));
    }
    Ok(())
}

pub fn check_standard_output(inputs: &[&Path]) -> Result<()> {
    if io::stdout().is_terminal() {
        return Err(Error::usage(
            "standard output is a terminal; redirect it, or name a file with -o",
        ));
    }
    check_not_input("/dev/stdout".as_ref(), inputs)
}

/// Standard output without its line buffering.
pub fn standard_output() -> Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    let file =
        File::from(handle.map_err(|cause| Error::writing("standard output".as_ref(), cause))?);
    widen_pipe(&file);
    Ok(file)
}

pub fn open_special(path: &Path) -> Result<File> {
    File::options()
        .write(true)
        .open(path)
        .inspect(widen_pipe)
        .map_err(|cause| Error::writing(path, cause))
}

/// A larger pipe switches between writer and reader less often. Anything but a pipe refuses.
#[cfg(target_os = "linux")]
pub fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<T>(_: &T) {}

/// An empty temporary file that can take the place of another.
pub struct Replacement {
    pub temporary: TempPath,
    destination: PathBuf,
    // Declared last, so that the file is gone when the folders are removed.
    _folders: NewFolders,
}

impl Replacement {
    pub fn create(path: &Path, observer: &dyn Observer) -> io::Result<(File, Self)> {
        // A link stays a link: the file that it leads to is replaced.
        let follow =
            |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
        let destination = std::iter::successors(Some(path.into()), follow)
            .take(MAX_LINKS)
            .last()
            .unwrap_or_default();
        observer.staging(true);
        let folders = NewFolders::create(folder_of(&destination))?;
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder_of(&destination), create)?
            .into_parts();
        if let Ok(earlier) = destination.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        Ok((file, Self { temporary, destination, _folders: folders }))
    }

    pub fn commit(self) -> io::Result<()> {
        self.temporary.persist(&self.destination).map_err(|failure| failure.error)
    }
}

pub struct StagedFile<'a> {
    writer: BufWriter<File>,
    replacement: Replacement,
    path: &'a Path,
    observer: &'a dyn Observer,
}

impl<'a> StagedFile<'a> {
    pub fn create(path: &'a Path, observer: &'a dyn Observer) -> Result<Self> {
        let (file, replacement) =
            Replacement::create(path, observer).map_err(|cause| Error::writing(path, cause))?;
        Ok(Self { writer: BufWriter::with_capacity(1 << 18, file), replacement, path, observer })
    }
}

impl Sink for StagedFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|cause| Error::writing(self.path, cause))
    }

    fn finish(self: Box<Self>) -> Result<Option<u64>> {
        let Self { writer, replacement, path, observer } = *self;
        drop(writer.into_inner().map_err(|failure| Error::writing(path, failure.into_error()))?);
        check_cancelled(observer)?;
        replacement.commit().map(|()| None).map_err(|cause| Error::writing(path, cause))
    }
}
