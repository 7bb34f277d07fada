//! Keeps other runs from swapping frames in a folder, for as long as the returned file is open. Where the
//! folder is missing or cannot be locked, there is no file.

use std::fs::File;
use std::path::Path;

#[cfg(not(windows))]
pub fn lock(folder: &Path) -> Option<File> {
    // Opening a named pipe would wait for its other end.
    let folder = folder.is_dir().then(|| File::open(folder))?.ok()?;
    folder.lock().ok().map(|()| folder)
}

/// Windows cannot lock a folder. A file in it that is shared with nobody does as well, and the system
/// deletes that when it is closed, even by a crash.
#[cfg(windows)]
pub fn lock(folder: &Path) -> Option<File> {
    use std::io::ErrorKind::PermissionDenied;
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const PAUSE: Duration = Duration::from_millis(5);
    /// A file that is being deleted is denied for a moment, and one in a read-only folder for ever.
    const MOST_DENIALS: u32 = 40;

    let (path, mut denials) = (folder.join(format!("{}lock", super::folders::TEMPORARY_PREFIX)), 0);
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    loop {
        match options.open(&path) {
            Err(cause) if cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => denials = 0,
            Err(cause) if cause.kind() == PermissionDenied && denials < MOST_DENIALS => {
                denials += 1
            }
            outcome => return outcome.ok(),
        }
        std::thread::sleep(PAUSE);
    }
}
