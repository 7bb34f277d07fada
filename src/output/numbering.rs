//! The names of a sequence's frames.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

use crate::error::{Error, Result};

const MAX_DIGITS: usize = 20;

#[derive(Clone, Debug)]
pub struct Numbering {
    pub folder: PathBuf,
    prefix: Vec<u8>,
    digits: usize,
    suffix: Vec<u8>,
}

impl Numbering {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), prefix: "frame_".into(), digits: 6, suffix: ".png".into() }
    }

    /// `None` if the file's name has no `%d` or `%04d`. A `%` in a folder's name is only a
    /// character.
    pub fn parse(path: &Path) -> Result<Option<Self>> {
        let refuse = |why: &str| Err(Error::usage(format!("the pattern {} {why}", path.display())));
        let mut rest = path.file_name().unwrap_or_default().as_encoded_bytes();
        let (mut text, mut number) = (Vec::new(), None);
        while let Some((before, after)) = rest.split_once_str("%") {
            text.extend(before);
            let (width, conversion) =
                after.split_at(after.iter().take_while(|byte| byte.is_ascii_digit()).count());
            if let Some(after) = conversion.strip_prefix(b"d") {
                let digits = format!("0{}", width.as_bstr()).parse().unwrap_or(usize::MAX);
                if digits > MAX_DIGITS {
                    return refuse("pads to more than 20 digits; use one such as %04d");
                } else if number.replace((std::mem::take(&mut text), digits)).is_some() {
                    return refuse("has more than one number; keep one, and write a plain % as %%");
                }
                rest = after;
            } else {
                text.push(b'%');
                rest = after.strip_prefix(b"%").unwrap_or(after);
            }
        }
        let (folder, suffix) = (super::folders::folder_of(path).into(), [&text, rest].concat());
        Ok(number.map(|(prefix, digits)| Self { folder, prefix, digits, suffix }))
    }

    pub fn name(&self, number: u64) -> OsString {
        let number = format!("{number:0digits$}", digits = self.digits);
        [&self.prefix, number.as_bytes(), &self.suffix].concat().into_os_string_lossy()
    }

    /// The number of the frame that has this name, if letter case is ignored.
    pub fn number_in_any_case(&self, name: &OsStr) -> Option<u64> {
        let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase();
        let name = lower(name.as_encoded_bytes());
        let digits = name.strip_prefix(&lower(&self.prefix))?.strip_suffix(&lower(&self.suffix))?;
        let number = digits.parse().ok()?;
        (name == lower(self.name(number).as_encoded_bytes())).then_some(number)
    }

    /// The pattern as ffmpeg reads it: never an option or a protocol, and with other `%` signs
    /// doubled.
    pub fn ffmpeg_pattern(&self) -> Vec<u8> {
        let folder =
            Path::new(".").join(self.folder.strip_prefix(".").unwrap_or(&self.folder)).join("");
        // Windows takes slashes too, and no shell minds them.
        let folder =
            folder.as_os_str().as_encoded_bytes().replace(std::path::MAIN_SEPARATOR_STR, "/");
        let start = [&folder[..], &self.prefix].concat();
        let number = if self.digits > 1 { format!("%0{}d", self.digits) } else { "%d".into() };
        [start.replace("%", "%%"), number.into(), self.suffix.replace("%", "%%")].concat()
    }
}
