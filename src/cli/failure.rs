//! Exit codes, and errors on their way to becoming one.

use std::error::Error;

/// How a command ended. The numbers are its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    AppFailed = 1,
    BadInput = 2,
    RigFailed = 3,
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
