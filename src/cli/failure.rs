//! Exit codes, and errors on their way to becoming one.

use std::error::Error;

use taprig::commission::CommissionError;
use taprig::rig::RigError;
use taprig::simulated::StationError;
use taprig::simulated::live::LiveError;
use virtual_rig::phone::PhoneError;

/// How a command ended. The numbers are its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    AppFailed = 1,
    BadInput = 2,
    RigFailed = 3,
    /// As shells report Ctrl-C.
    Interrupted = 130,
}

/// An error whose message names the cause and the remedy, with the exit code that it earns.
pub struct Failure {
    exit: Exit,
    error: Box<dyn Error>,
}

impl Failure {
    /// Bad usage or a bad file.
    pub fn input(error: impl Into<Box<dyn Error>>) -> Self {
        Self { exit: Exit::BadInput, error: error.into() }
    }

    /// The machine, the camera or the host failed.
    pub fn rig(error: impl Into<Box<dyn Error>>) -> Self {
        Self { exit: Exit::RigFailed, error: error.into() }
    }

    /// Prints the message on standard error.
    pub fn report(self) -> Exit {
        eprintln!("error: {}", self.error);
        self.exit
    }
}

impl From<RigError> for Failure {
    fn from(error: RigError) -> Self {
        let exit = match error {
            _ if error.is_stop() => Exit::Interrupted,
            RigError::Config(_) | RigError::NotCalibrated(_) | RigError::BadCalibration { .. } => {
                Exit::BadInput
            }
            _ => Exit::RigFailed,
        };
        Self { exit, error: error.into() }
    }
}

impl From<CommissionError> for Failure {
    fn from(error: CommissionError) -> Self {
        match error {
            CommissionError::Rig(error) => error.into(),
            CommissionError::Unidentified(_) => Self::rig(error),
            _ => Self::input(error),
        }
    }
}

impl From<PhoneError> for Failure {
    fn from(error: PhoneError) -> Self {
        match error {
            PhoneError::NoBrowser | PhoneError::Browser(_) => Self::rig(error),
            _ => Self::input(error),
        }
    }
}

impl From<StationError> for Failure {
    fn from(error: StationError) -> Self {
        match error {
            StationError::Phone(error) => error.into(),
            _ => Self::rig(error),
        }
    }
}

impl From<LiveError> for Failure {
    fn from(error: LiveError) -> Self {
        match error {
            LiveError::Phone(error) => error.into(),
            LiveError::Terminal(_) | LiveError::Encode(_) => Self::rig(error),
            _ => Self::input(error),
        }
    }
}
