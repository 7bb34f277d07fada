//! The names of a sequence's frames.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

const MAX_DIGITS: usize = 20;

#[derive(Clone, Debug)]
pub struct Numbering {
    pub folder: PathBuf,
    prefix: String,
    digits: usize,
    suffix: String,
}

impl Numbering {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), prefix: "frame_".into(), digits: 6, suffix: ".png".into() }
    }

    /// `None` if the file's name has no `%d` or `%04d`. A `%` in a folder's name is only a character.
    pub fn parse(path: &Path) -> Result<Option<Self>> {
        let refuse = |why: &str| Err(Error::usage(format!("the pattern {} {why}", path.display())));
        let name = path.file_name().unwrap_or_default();
        let text = name.to_string_lossy();
        let (mut parts, mut digits, mut rest) = (vec![String::new()], 0, &*text);
        while let Some((before, after)) = rest.split_once('%') {
            let part = parts.len() - 1;
            parts[part].push_str(before);
            let (width, conversion) =
                after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
            if let Some(after) = conversion.strip_prefix('d') {
                digits = if width.is_empty() { 0 } else { width.parse().unwrap_or(usize::MAX) };
                parts.push(String::new());
                rest = after;
            } else {
                parts[part].push('%');
                rest = after.strip_prefix('%').unwrap_or(after);
            }
        }
        match &parts[..] {
            [_] => Ok(None),
            [_, _] if digits > MAX_DIGITS => {
                refuse("pads to more than 20 digits; use one such as %04d")
            }
            [_, _] if name.to_str().is_none() => {
                refuse("is not UTF-8; give the frames a plainer name")
            }
            [prefix, suffix] => {
                let folder = super::folders::folder_of(path).into();
                Ok(Some(Self {
                    folder,
                    prefix: prefix.clone(),
                    digits,
                    suffix: format!("{suffix}{rest}"),
                }))
            }
            _ => refuse("has more than one number; keep one, and write a plain % as %%"),
        }
    }

    pub fn name(&self, number: u64) -> String {
        format!("{}{number:0digits$}{}", self.prefix, self.suffix, digits = self.digits)
    }

    pub fn matches(&self, name: &OsStr) -> bool {
        let number = name.to_str().and_then(|name| {
            name.strip_prefix(&self.prefix)?.strip_suffix(&self.suffix)?.parse().ok()
        });
        number.is_some_and(|number| *name == *self.name(number))
    }

    /// The pattern as ffmpeg reads it: never an option or a protocol, and with other `%` signs doubled.
    pub fn ffmpeg_pattern(&self) -> Vec<u8> {
        let escape =
            |bytes: &[u8]| bytes.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
        let start = Path::new(".")
            .join(self.folder.strip_prefix(".").unwrap_or(&self.folder))
            .join(&self.prefix);
        let number = if self.digits > 1 { format!("%0{}d", self.digits) } else { "%d".into() };
        [
            escape(start.as_os_str().as_encoded_bytes()),
            number.into(),
            escape(self.suffix.as_bytes()),
        ]
        .concat()
    }
}
