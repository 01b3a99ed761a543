//! What stops a rig from being set up.

use std::io;
use std::path::PathBuf;

use firmware_bridge::ArmError;

use crate::config::ConfigError;
use crate::rig::RigError;

/// A failure while setting up. `Display` is the whole message.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum CommissionError {
    #[error(transparent)]
    Rig(#[from] RigError),
    #[error(transparent)]
    Config(#[from] ConfigError),

    #[error("{0} exists already. Name another file with --out, or replace it with --force")]
    Exists(PathBuf),

    #[error("cannot write {path} ({cause}). Check that its folder exists and is yours")]
    Unwritable { path: PathBuf, cause: io::Error },

    #[error("no usable answer was given. Run `taprig init` in a terminal, or pass {flag}")]
    Unanswered { flag: &'static str },

    #[error(
        "no known controller answers on {0}. Check its power and that this is its port, or name it with \
         --machine and add --no-probe"
    )]
    Unidentified(String),

    #[error("the controller is {firmware}, which `--machine {machine}` does not fit. Leave that flag out")]
    WrongMachine { firmware: String, machine: &'static str },

    #[error("cannot read the input ({0}). Use a terminal, or pipe in lines of text")]
    Input(#[from] io::Error),

    #[error(transparent)]
    Refused(#[from] super::jog::Refusal),
}

impl From<ArmError> for CommissionError {
    fn from(error: ArmError) -> Self {
        Self::Rig(error.into())
    }
}
