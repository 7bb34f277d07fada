//! What an output's name asks for.

use std::path::{Path, PathBuf};

use super::file;
use super::numbering::Numbering;
use crate::error::{Error, Result};

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[allow(missing_docs, reason = "each is its extension")]
#[non_exhaustive]
pub enum Format {
    Gif,
    Apng,
    Png,
    Y4m,
    Mp4,
    Webm,
    Mov,
    Avi,
    Svg,
    Pdf,
    Rle,
}

impl Format {
    const ALL: [Self; 11] = [
        Self::Gif,
        Self::Apng,
        Self::Png,
        Self::Y4m,
        Self::Mp4,
        Self::Webm,
        Self::Mov,
        Self::Avi,
        Self::Svg,
        Self::Pdf,
        Self::Rle,
    ];

    /// In lower case, without the dot.
    pub fn extension(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether ffmpeg makes it.
    pub(crate) fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm | Self::Mov | Self::Avi)
    }

    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

#[derive(Clone, Debug)]
pub enum Target {
    StandardOutput,
    File(PathBuf),
    Sequence(Numbering),
}

/// A destination and its format.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    format: Format,
    pub(super) target: Target,
    /// Lets a sequence replace and remove files that are not frames of an earlier sequence.
    pub force: bool,
}

impl Output {
    /// Reads `path` as the command reads `-o`: `x.gif`, `x.mp4`, `x.png`, `frames/` or
    /// `shots/%04d.png`.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self> {
        Self::with_format(path, None)
    }

    /// As [`Output::new`], with a format for names that have none: `-` (standard output) or a
    /// device.
    pub fn with_format(path: impl Into<PathBuf>, format: Option<Format>) -> Result<Self> {
        let path: PathBuf = path.into();
        let (name, named) = (path.display(), Format::of(&path));
        let bytes = path.as_os_str().as_encoded_bytes();
        let Some(&last) = bytes.last() else {
            return Err(Error::usage("the output's name is empty; give one, such as -o life.gif"));
        };
        let is_standard_output = bytes == b"-" || path == Path::new("/dev/stdout");
        let is_stream = is_standard_output || file::is_special(&path);
        let is_folder = std::path::is_separator(last.into())
            || !is_stream
                && named.is_none()
                && (path.is_dir()
                    || path.extension().is_none() && format.is_none_or(|f| f == Format::Png));
        let implied = if is_folder { Some(Format::Png) } else { named };
        let format = match (implied, format) {
            (Some(implied), Some(format)) if implied != format => {
                return Err(Error::usage(format!(
                    "--format {} contradicts the output {name}; drop one",
                    format.extension()
                )));
            }
            (Some(format), _) | (_, Some(format)) => format,
            (None, None) if is_standard_output => {
                return Err(Error::usage(
                    "standard output needs --format gif, apng, png, y4m, svg, pdf or rle",
                ));
            }
            (None, None) if is_stream => Format::Gif,
            (None, None) => {
                return Err(Error::usage(format!(
                    "{name} has an unknown extension; use .gif, .apng, .png, .y4m, .mp4, .webm, \
                     .mov, .avi, .svg, .pdf or .rle, or end a folder with /"
                )));
            }
        };
        let target = if is_standard_output && format.is_video() {
            return Err(Error::usage(
                "standard output takes no video but y4m; pipe y4m into ffmpeg, or name a file",
            ));
        } else if is_standard_output {
            Target::StandardOutput
        } else if is_folder {
            Target::Sequence(Numbering::in_folder(&path))
        } else if let Some(numbering) =
            (format == Format::Png).then(|| Numbering::parse(&path)).transpose()?.flatten()
        {
            Target::Sequence(numbering)
        } else {
            Target::File(path.clone())
        };
        Ok(Self { path, format, target, force: false })
    }

    /// The name as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format of the file, or of each file.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the bytes go to standard output.
    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// Whether it is one PNG, and not one for each frame.
    pub(crate) fn is_still(&self) -> bool {
        let Target::File(path) = &self.target else { return false };
        self.format == Format::Png && (Format::of(path).is_some() || !file::is_special(path))
    }

    /// Whether it is numbered PNG files.
    pub fn is_sequence(&self) -> bool {
        matches!(self.target, Target::Sequence(_))
    }
}
