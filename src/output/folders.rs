//! Folders that are made for an output, and removed again if it fails.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// Temporary names start with this, which hides them and tells whose they are.
pub const TEMPORARY_PREFIX: &str = ".lifereel-";

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folders that did not exist, innermost first. Dropping it removes those that are empty.
pub struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let missing = Self(
            folder
                .ancestors()
                .take_while(|folder| folder.symlink_metadata().is_err())
                .map(Path::to_path_buf)
                .collect(),
        );
        fs::create_dir_all(folder)?;
        Ok(missing)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            // One that holds the finished output, or anything else, stays.
            let _ = fs::remove_dir(folder);
        }
    }
}
