//! The files of a run folder, and the right to write them.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::{FrameId, RunError};

pub(super) const LOG_FILE: &str = "run.sqlite";
const FRAMES_FOLDER: &str = "frames";
/// The report's name in a run folder.
pub const REPORT_FILE: &str = "report.html";

impl FrameId {
    /// The frame's JPEG file, relative to the run folder.
    pub fn file(self) -> String {
        format!("{FRAMES_FOLDER}/{:06}.jpg", self.0)
    }
}

/// Refuses a folder that [`RunLog::create`](super::RunLog::create) would refuse, and changes nothing.
pub fn check_unused(dir: &Path) -> Result<(), RunError> {
    if [LOG_FILE, FRAMES_FOLDER, REPORT_FILE].iter().any(|name| dir.join(name).symlink_metadata().is_ok()) {
        return Err(RunError::AlreadyUsed(dir.to_owned()));
    }
    let nearest = dir.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    if !nearest.is_dir() {
        return Err(RunError::storage(nearest, io::ErrorKind::NotADirectory));
    }
    rustix::fs::access(nearest, Access::WRITE_OK | Access::EXEC_OK)
        .map_err(|error| RunError::storage(nearest, error))
}

/// A path in `parent` that is named by the local time and does not exist yet.
pub fn fresh_folder(parent: &Path) -> PathBuf {
    let time = jiff::Zoned::now().strftime("%Y-%m-%d_%H-%M-%S").to_string();
    let mut path = parent.join(&time);
    let mut copy = 1;
    while path.exists() {
        copy += 1;
        path = parent.join(format!("{time}_{copy}"));
    }
    path
}

/// Makes the folder, an empty log file and the folder of frames, for their owner alone.
pub(super) fn create(dir: &Path) -> Result<(), RunError> {
    check_unused(dir)?;
    let failed = |error| RunError::storage(dir, error);
    fs::create_dir_all(dir).map_err(failed)?;
    // A folder that has other things in it is not ours to close to others.
    if fs::read_dir(dir).map_err(failed)?.next().is_none() {
        fs::set_permissions(dir, Permissions::from_mode(0o700)).map_err(failed)?;
    }
    match private_file().create_new(true).open(dir.join(LOG_FILE)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(RunError::AlreadyUsed(dir.into())),
        Err(error) => Err(failed(error)),
        Ok(_) => DirBuilder::new().mode(0o700).create(dir.join(FRAMES_FOLDER)).map_err(failed),
    }
}

/// Options for writing a file that only its owner can read.
pub(super) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).mode(0o600);
    options
}

/// Keeps a second writer out of a run folder, until it is dropped or the process dies.
#[derive(Debug)]
pub(super) struct WriterLock(File);

impl WriterLock {
    pub fn take(dir: &Path) -> Result<Self, RunError> {
        let folder = File::open(dir).map_err(|error| RunError::storage(dir, error))?;
        match folder.try_lock() {
            Ok(()) => Ok(Self(folder)),
            Err(TryLockError::WouldBlock) => Err(RunError::InUse(dir.to_owned())),
            Err(TryLockError::Error(error)) => Err(RunError::storage(dir, error)),
        }
    }
}

impl Drop for WriterLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is just starting shares the descriptor.
        let _ = self.0.unlock();
    }
}
