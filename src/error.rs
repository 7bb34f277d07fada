//! The one error type.

use std::{fmt, io, path::Path, sync::Arc};

pub(crate) const FULL_DISK_WAY_OUT: &str = "free some space, or write to another disk with -o";

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in words that name the cause and the way out. Where another library or the
/// system reported it first, that error is its [`source`](std::error::Error::source).
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// Errors are equal if they say the same.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.message) == (other.kind, &other.message)
    }
}

impl Eq for Error {}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option is out of range or contradicts another.
    Usage,
    /// The seed or the font cannot be read, or would be read wrongly.
    Input,
    /// The job is past a size, time or memory limit.
    Limit,
    /// A seamless loop was required and none was found.
    NoLoop,
    /// The output cannot be written.
    Output,
    /// Whoever was reading the output closed it.
    ClosedPipe,
    /// The [`Observer`](crate::Observer) cancelled the job.
    Interrupted,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None }
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn output(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Output, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn writing(path: &Path, cause: io::Error) -> Self {
        use io::ErrorKind::{
            BrokenPipe, FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem,
            StorageFull,
        };
        let kind =
            if cause.kind() == BrokenPipe { ErrorKind::ClosedPipe } else { ErrorKind::Output };
        let mut message = format!("cannot write {}: {cause}", path.display());
        match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                message += &format!("; {FULL_DISK_WAY_OUT}")
            }
            PermissionDenied | ReadOnlyFilesystem => message += "; write elsewhere with -o",
            _ => {}
        }
        Self::new(kind, message).because(cause)
    }

    /// Says where the fault is: a file, a line or a flag.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn because(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(cause)), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}
