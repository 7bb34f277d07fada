//! Outputs that are named after their seeds.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};
use lifereel::{Error, ErrorKind, Format, Output, Result};

use super::args::Args;

pub const NAME: &str = "{name}";

pub fn has_name(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().contains_str(NAME)
}

/// `path` with `name` for each `{name}`. The name is only ever a part of a file's or a folder's name.
pub fn filled_in(path: &Path, name: &OsStr) -> PathBuf {
    let mut name = name.as_encoded_bytes().to_vec();
    // These would stand for another folder, or for standard output. Windows drops the dots that end a name.
    if name.iter().all(|byte| b".-".contains(byte)) {
        name = [b"_", &name[..], b"_"].concat();
    }
    // In a PNG's name, a percent sign could ask for a frame's number.
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        name = name.replace("%", "_");
    }
    path.as_os_str().as_encoded_bytes().replace(NAME, name).into_path_buf_lossy()
}

/// The output for a seed of this `name`.
pub fn output(args: &Args, name: &OsStr) -> Result<Output> {
    let flags = &args.output;
    let is_sheet = flags.sheet.is_some() || !flags.picks.is_empty();
    let usual = || {
        let format = flags.format.unwrap_or(if is_sheet { Format::Png } else { Format::Gif });
        format!("out/{NAME}.{}", format.extension()).into()
    };
    let path = filled_in(&flags.output.clone().unwrap_or_else(usual), name);
    let mut output = Output::with_format(path, flags.format)?;
    output.force = flags.force;
    if args.running.json && output.is_standard_output() && !args.running.dry_run {
        return Err(Error::new(
            ErrorKind::Usage,
            "--json and -o - would both write to standard output; drop one",
        ));
    }
    Ok(output)
}
