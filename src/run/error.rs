//! What can go wrong with a run folder.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

/// A run folder could not be made, written or read.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The folder has a run in it already.
    #[error("{0} already holds an earlier run, and a run is never overwritten: name another folder")]
    AlreadyUsed(PathBuf),
    /// Another process is writing the run.
    #[error("another taprig is writing the run in {0}: let it end, or name another folder")]
    InUse(PathBuf),
    /// The folder has no step log.
    #[error("{0} is not a run folder: name the folder that holds run.sqlite")]
    NotARun(PathBuf),
    /// The log has a format that this version does not know.
    #[error("the run in {dir} has format {found}, and this taprig reads up to {known}: update taprig")]
    NewerFormat {
        /// The run folder.
        dir: PathBuf,
        /// Its format version.
        found: u32,
        /// Ours.
        known: u32,
    },
    /// The log cannot be understood.
    #[error("the step log in {dir} is damaged ({cause}): restore it from a copy, or start a new run")]
    Damaged {
        /// The run folder.
        dir: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The disk refused.
    #[error("cannot use {path} ({cause}): check that the folder is yours and that the disk has room")]
    Storage {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
    /// The caller gave something that could not be read back, such as an empty picture or a NaN.
    #[error("cannot record {what} ({cause}): please report this as a bug in taprig")]
    Unrecordable {
        /// What was given.
        what: &'static str,
        /// What is wrong with it.
        cause: String,
    },
}

impl RunError {
    pub(super) fn storage(path: &Path, error: impl Into<io::Error>) -> Self {
        Self::Storage { path: path.to_owned(), cause: error.into().to_string() }
    }

    pub(super) fn damaged(dir: &Path, cause: impl ToString) -> Self {
        Self::Damaged { dir: dir.to_owned(), cause: cause.to_string() }
    }

    pub(super) fn unrecordable(what: &'static str, cause: impl ToString) -> Self {
        Self::Unrecordable { what, cause: cause.to_string() }
    }

    pub(super) fn sqlite(dir: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            None | Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) => {
                Self::damaged(dir, error)
            }
            Some(_) => Self::Storage { path: dir.to_owned(), cause: error.to_string() },
        }
    }
}
