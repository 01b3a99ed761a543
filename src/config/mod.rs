//! The files that users write: `rig.toml` and `app.toml`. An unknown key is an error.

mod app;
mod rig;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;

pub use app::AppConfig;
pub use rig::{CalibrationSettings, Navigation, Os, PhoneSettings, RigConfig};

const LARGEST_FILE_BYTES: u64 = 1 << 20;

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ConfigError {
    #[error(
        "there is no {0}. Write one with `taprig init`, name another with --rig, or try without hardware: \
         --virtual demo"
    )]
    NoRigFile(PathBuf),

    #[error("cannot read {path}: {cause}. It must be a UTF-8 text file that you may read")]
    Unreadable { path: PathBuf, cause: io::Error },

    #[error("{0} is over 1 MB, so it is not a settings file. Check the path")]
    TooLarge(PathBuf),

    #[error("{path}: {problem}\nCorrect the file and try again")]
    Invalid { path: PathBuf, problem: String },
}

fn read_text(path: &Path) -> Result<String, ConfigError> {
    let unreadable = |cause| ConfigError::Unreadable { path: path.into(), cause };
    if fs::metadata(path).map_err(unreadable)?.len() > LARGEST_FILE_BYTES {
        return Err(ConfigError::TooLarge(path.into()));
    }
    fs::read_to_string(path).map_err(unreadable)
}

fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, ConfigError> {
    toml::from_str(text).map_err(|error| invalid(path, error))
}

fn invalid(path: &Path, problem: impl ToString) -> ConfigError {
    ConfigError::Invalid { path: path.into(), problem: problem.to_string().trim_end().into() }
}
