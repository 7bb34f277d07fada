//! What the command's `SEED` may stand for, and how each is named and read.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use super::builtin::{self, Builtin, builtins};
use super::parsed::{Format, ParsedPattern};
use super::{SeedOptions, apgcode, detect, soup, words};
use crate::error::{Error, Result};

/// A name becomes a file's, and the codes of large patterns and long texts would be too long for that.
const LONGEST_NAME_CHARACTERS: usize = 60;

pub enum Source<'p> {
    /// With its bytes, if an earlier seed has read them.
    StandardInput(Option<&'p [u8]>),
    Soup,
    Builtin(Builtin),
    Apgcode(String),
    Words(String),
    File(&'p Path),
}

impl<'p> Source<'p> {
    /// A file comes before all else. A folder is no seed, and may well hold the frames of the built-in of its name.
    pub fn of(path: &'p Path) -> Self {
        let text = path.to_string_lossy();
        if text == "-" {
            Self::StandardInput(None)
        } else if path.exists() && !path.is_dir() {
            Self::File(path)
        } else if builtin::same_name(&text, "random") {
            Self::Soup
        } else if let Some(builtin) =
            builtins().find(|builtin| builtin::same_name(&text, builtin.name))
        {
            Self::Builtin(builtin)
        } else if apgcode::is_one(&text) {
            Self::Apgcode(text.into())
        } else if let Some(words) = text.strip_prefix(words::PREFIX) {
            Self::Words(words.into())
        } else {
            Self::File(path)
        }
    }

    pub fn name(&self) -> OsString {
        let shortened =
            |name: &str| name.chars().take(LONGEST_NAME_CHARACTERS).collect::<String>().into();
        match self {
            Self::StandardInput(_) => "stdin".into(),
            Self::Soup => "random".into(),
            Self::Builtin(builtin) => builtin.name.into(),
            Self::Apgcode(code) => shortened(code),
            Self::Words(words) => shortened(&words::name_of(words)),
            Self::File(path) => stem(path),
        }
    }

    pub fn read(&self, options: &SeedOptions) -> Result<ParsedPattern> {
        match self {
            Self::StandardInput(piped) => {
                let parsed = match piped {
                    Some(bytes) => detect::read(*bytes, options),
                    None => detect::read(std::io::stdin().lock(), options),
                };
                let parsed = parsed.map_err(|error| self.locate(error))?;
                // It may be a file, which must not be overwritten either.
                Ok(ParsedPattern { paths: vec!["/dev/stdin".into()], ..parsed })
            }
            Self::Soup => soup::generate(options),
            Self::Builtin(builtin) => Ok(ParsedPattern {
                format: Format::Generated,
                ..detect::read(builtin.rle.as_bytes(), options)?
            }),
            Self::Apgcode(code) => apgcode::read(code),
            Self::Words(words) => words::spell(words, options),
            Self::File(path) => {
                let parsed = read_file(open(path)?, options).map_err(|error| self.locate(error))?;
                Ok(ParsedPattern {
                    paths: vec![path.into()],
                    folder: path.parent().map(Into::into),
                    ..parsed
                })
            }
        }
    }

    pub fn locate(&self, error: Error) -> Error {
        match self {
            Self::StandardInput(_) => error.at("standard input"),
            Self::File(path) => error.at(path.display()),
            _ => error,
        }
    }

    pub fn located(&self, warning: &str) -> String {
        match self {
            Self::File(path) => format!("{}: {warning}", path.display()),
            _ => warning.into(),
        }
    }
}

fn open(path: &Path) -> Result<File> {
    let name = path.to_string_lossy();
    if path.is_dir() {
        return Err(Error::input(format!(
            "{name} is a folder; give a pattern file or a name from --list, or draw each of its files with -o 'gifs/{{name}}.gif'"
        )));
    }
    File::open(path).map_err(|cause| {
        let error = match cause.kind() {
            std::io::ErrorKind::NotFound => builtin::unknown(&name),
            _ => Error::input(format!("cannot read {name}: {cause}")),
        };
        error.because(cause)
    })
}

fn read_file(file: File, options: &SeedOptions) -> Result<ParsedPattern> {
    if let Ok(metadata) = file.metadata() {
        detect::check_length(metadata.len())?;
    }
    detect::read(file, options)
}

/// `gun` for `patterns/gun.rle.gz`.
fn stem(path: &Path) -> OsString {
    let packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let path = if packed { path.with_extension("") } else { path.into() };
    path.file_stem().unwrap_or_default().into()
}
