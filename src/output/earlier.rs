//! Which of the files in a folder are an earlier sequence, which a new one may replace.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;

use super::file::check_not_input;
use super::numbering::Numbering;
use crate::encode::{PngOrigin, png_origin};
use crate::error::{Error, Result};

/// Enough for the chunks before a PNG's pixels, which are all that is read.
const HEADER_BYTES: usize = 2048;

/// The files that have a frame's name. Fails if one of them must not be replaced.
pub fn replaceable_frames(
    numbering: &Numbering,
    force: bool,
    inputs: &[&Path],
) -> Result<Vec<OsString>> {
    let frames =
        numbered_files(numbering).map_err(|cause| Error::writing(&numbering.folder, cause))?;
    let mut first_size = None;
    for (place, (number, name)) in frames.iter().enumerate() {
        let path = numbering.folder.join(name);
        let metadata = path.symlink_metadata().map_err(|cause| Error::writing(&path, cause))?;
        if !metadata.is_file() && !metadata.is_symlink() {
            return Err(Error::output(format!(
                "{} is in the way and is not a file; choose another folder",
                path.display()
            )));
        }
        if !inputs.is_empty() {
            check_not_input(&path, inputs)?;
        }
        if force {
            continue;
        }
        let file = File::open(&path).ok().filter(|_| metadata.is_file());
        let fault =
            match file.and_then(|file| png_origin(BufReader::with_capacity(HEADER_BYTES, file))) {
                Some(PngOrigin::Frame(own_number)) if own_number == *number => continue,
                // Such files count as a sequence if they look like one: numbered from 0 without a gap,
                // and all of one size with even sides.
                Some(PngOrigin::Unstated { size })
                    if *number == place as u64
                        && size == *first_size.get_or_insert(size)
                        && size.0.is_multiple_of(2)
                        && size.1.is_multiple_of(2) =>
                {
                    continue;
                }
                Some(_) => "is not a frame of an earlier sequence",
                None => "was not written by lifereel",
            };
        return Err(Error::output(format!(
            "{} {fault}; choose another folder or name, or use --force to replace all frames of \
             that name",
            path.display()
        )));
    }
    Ok(frames.into_iter().map(|(_, name)| name).collect())
}

/// The number and the name of each entry that the file system takes for a frame's name, in order.
fn numbered_files(numbering: &Numbering) -> io::Result<Vec<(u64, OsString)>> {
    let entries = match fs::read_dir(&numbering.folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<HashSet<_>>>()?;
    let exists = |name: &OsString| numbering.folder.join(name).symlink_metadata().is_ok();
    Ok(frames_among(&names, numbering, exists))
}

/// `exists` asks the file system for a name. On Windows and macOS it finds a file that is listed in
/// other letter case.
fn frames_among(
    listed: &HashSet<OsString>,
    numbering: &Numbering,
    exists: impl Fn(&OsString) -> bool,
) -> Vec<(u64, OsString)> {
    let mut frames = Vec::new();
    for name in listed {
        let Some(number) = numbering.number_in_any_case(name) else { continue };
        let own_name = numbering.name(number);
        if *name == own_name || !listed.contains(&own_name) && exists(&own_name) {
            frames.push((number, name.clone()));
        }
    }
    frames.sort();
    frames
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_letter_case_is_a_frame_only_where_the_file_system_says_so() {
        let numbering = Numbering::parse("Été_%02d.png".as_ref()).unwrap().unwrap();
        let listed =
            ["Été_00.png", "éTÉ_01.PNG", "été_2.png", "notes.txt"].map(OsString::from).into();
        let frames = |ignores_case| frames_among(&listed, &numbering, |_| ignores_case);
        assert_eq!(frames(false), [(0, "Été_00.png".into())]);
        assert_eq!(frames(true), [(0, "Été_00.png".into()), (1, "éTÉ_01.PNG".into())]);
    }
}
