//! Video files, made by feeding y4m to the `ffmpeg` on the PATH.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, SendTimeoutError, Sender};
use tempfile::NamedTempFile;

use super::file::{self, Replacement};
use super::folders::TEMPORARY_PREFIX;
use super::{Format, ffmpeg};
use crate::error::{Error, Result};
use crate::observer::{Observer, check_cancelled};
use crate::sink::Sink;
use crate::timeline::Rate;

/// How often a wait for ffmpeg looks whether the job was cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// So many of the last lines that ffmpeg wrote go into an error.
const QUOTED_LINES: usize = 8;

/// The file that ffmpeg writes.
enum Staged {
    ForFile(Replacement),
    /// ffmpeg has to seek, so a video for a device or a pipe is finished elsewhere first.
    ForStream(NamedTempFile),
}

impl Staged {
    fn path(&self) -> &Path {
        match self {
            Self::ForFile(replacement) => &replacement.temporary,
            Self::ForStream(file) => file.path(),
        }
    }
}

pub struct Video<'a> {
    child: Child,
    /// To a thread that writes to ffmpeg, so that this one can always be cancelled.
    input: Option<Sender<Vec<u8>>>,
    /// Buffers that the thread is done with.
    emptied: Receiver<Vec<u8>>,
    /// Collects what ffmpeg says. A file would not do, since the disk may be full.
    listener: Option<JoinHandle<Vec<u8>>>,
    format: Format,
    staged: Option<Staged>,
    path: &'a Path,
    observer: &'a dyn Observer,
}

impl<'a> Video<'a> {
    pub fn start(
        path: &'a Path,
        format: Format,
        rate: Rate,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let failed = |cause| Error::writing(path, cause);
        let staged = if file::is_special(path) {
            observer.staging(true);
            Staged::ForStream(NamedTempFile::with_prefix(TEMPORARY_PREFIX).map_err(failed)?)
        } else {
            Staged::ForFile(Replacement::create(path, observer).map_err(failed)?.1)
        };
        let mut url = OsString::from("file:");
        url.push(staged.path());
        let mut child = Command::new("ffmpeg")
            .args(ffmpeg::arguments(format, rate).split(' '))
            .arg(url)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(ffmpeg::missing)?;
        let listener = child.stderr.take().map(|mut pipe| {
            std::thread::spawn(move || {
                // What was read before a failure is still worth quoting.
                let mut said = Vec::new();
                let _ = pipe.read_to_end(&mut said);
                said
            })
        });
        let (input, pieces) = crossbeam_channel::bounded::<Vec<u8>>(0);
        let (give_back, emptied) = crossbeam_channel::unbounded();
        if let Some(mut pipe) = child.stdin.take() {
            file::widen_pipe(&pipe);
            let feed =
                move |piece: Vec<u8>| pipe.write_all(&piece).ok().and(give_back.send(piece).ok());
            std::thread::spawn(move || pieces.iter().try_for_each(feed));
        }
        Ok(Self {
            child,
            input: Some(input),
            emptied,
            listener,
            format,
            staged: Some(staged),
            path,
            observer,
        })
    }

    /// Closes ffmpeg's input and waits for it. Fails with its own words unless it took everything
    /// and succeeded.
    fn wait(&mut self, took_everything: bool) -> Result<()> {
        self.input = None;
        let status = loop {
            let status = self.child.try_wait().map_err(|cause| Error::writing(self.path, cause))?;
            check_cancelled(self.observer)?;
            match status {
                Some(status) => break status,
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };
        let said =
            self.listener.take().and_then(|listener| listener.join().ok()).unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        // ffmpeg 5 reports a failure to finish the file, and then exits with 0.
        if status.success() && took_everything && !said.contains("Error") {
            return Ok(());
        }
        let lines: Vec<_> = said.lines().collect();
        let last_lines = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
        let cause = ffmpeg::diagnose(self.format, &format!("{status} {said}"));
        Err(Error::output(format!(
            "ffmpeg failed to write {} ({status}): {}\n{last_lines}",
            self.path.display(),
            cause.as_deref().unwrap_or("its own words follow")
        )))
    }
}

impl Sink for Video<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_frame(&mut bytes.into())
    }

    fn write_frame(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let mut bytes = std::mem::replace(bytes, self.emptied.try_recv().unwrap_or_default());
        loop {
            check_cancelled(self.observer)?;
            match self.input.as_ref().map(|input| input.send_timeout(bytes, 10 * POLL_INTERVAL)) {
                Some(Ok(())) => return Ok(()),
                Some(Err(SendTimeoutError::Timeout(unsent))) => bytes = unsent,
                _ => return self.wait(false),
            }
        }
    }

    fn finish(mut self: Box<Self>) -> Result<Option<u64>> {
        self.wait(true)?;
        let (path, observer) = (self.path, self.observer);
        let deliver = |staged: Staged| {
            let bytes = staged.path().metadata()?.len();
            match staged {
                _ if bytes == 0 => Err(io::Error::other("ffmpeg wrote nothing")),
                Staged::ForFile(replacement) => replacement.commit().map(|()| bytes),
                Staged::ForStream(named) => {
                    let mut video = named.into_file();
                    observer.staging(false);
                    io::copy(&mut video, &mut File::options().write(true).open(path)?)
                }
            }
        };
        self.staged.take().map(deliver).transpose().map_err(|cause| Error::writing(path, cause))
    }
}

impl Drop for Video<'_> {
    fn drop(&mut self) {
        // It has either exited already, or is writing a file that is about to be removed.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
