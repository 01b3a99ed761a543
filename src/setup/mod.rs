//! Fetches what sight needs and the binary does not hold: the ONNX runtime and the text model.
//!
//! Every download is pinned by its SHA-256, and is put in place only once it is whole.

mod download;
mod onnx_runtime;
mod text_model;

use std::path::PathBuf;

pub use download::Progress;
pub use onnx_runtime::install_runtime;
pub use text_model::{copy_text_model, fetch_text_model};

/// A failure to install a part. The message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// Microsoft publishes no runtime that we have pinned for this computer.
    #[error("there is no ONNX runtime to fetch for {0}; install one and name its library in ORT_DYLIB_PATH")]
    UnsupportedPlatform(String),
    /// A server did not deliver.
    #[error("cannot fetch {url}: {reason}; check the connection, and HTTPS_PROXY if you need one")]
    Unreachable {
        /// The address, without any password.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// The package index answered, but lacks the pinned wheel.
    #[error("{index} does not list {wheel}; set PIP_INDEX_URL to an index that does")]
    NotListed {
        /// The index, without any password.
        index: String,
        /// The file's name.
        wheel: String,
    },
    /// A download is not the file that was pinned.
    #[error("{url} is not the expected file (its SHA-256 is {found}), so it was discarded; try again later")]
    WrongHash {
        /// The address, without any password.
        url: String,
        /// In hexadecimal.
        found: String,
    },
    /// The data folder cannot be written.
    #[error("cannot write {}: {source}; make room, or name another folder in TAPRIG_DATA", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A folder that the user named holds no usable model.
    #[error(transparent)]
    Vision(#[from] crate::vision::VisionError),
}
