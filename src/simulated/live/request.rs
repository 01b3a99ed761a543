//! What a person at a live rig can do, and the words for it.

use std::io::{self, BufRead};
use std::str::FromStr;
use std::thread;

use virtual_rig::{Fault, UnknownName};

use super::Remote;

/// Something for a person at the rig to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Open the app under test.
    OpenApp,
    /// Open a blank note.
    OpenNotes,
    /// Only report the truth.
    Truth,
    /// Make something go wrong.
    Cause(Fault),
    /// End every lasting fault.
    Repair,
    /// Switch the rig off.
    Quit,
}

/// A word that is no request.
#[derive(Debug, thiserror::Error)]
#[error("{0}; or say app, notes, truth, repair or quit")]
pub struct BadRequest(#[from] UnknownName);

impl FromStr for Request {
    type Err = BadRequest;

    fn from_str(word: &str) -> Result<Self, BadRequest> {
        Ok(match word {
            "app" => Self::OpenApp,
            "notes" => Self::OpenNotes,
            "truth" => Self::Truth,
            "repair" => Self::Repair,
            "quit" => Self::Quit,
            fault => Self::Cause(fault.parse()?),
        })
    }
}

impl Remote {
    /// Takes a request from each line of standard input, on a thread of its own. The end of input is none.
    pub fn follow_standard_input(self, complain: impl Fn(BadRequest) + Send + 'static) {
        // A background job is stopped if it reads its terminal, unless it ignores this; then the read fails.
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(libc::SIGTTIN, libc::SIG_IGN) };
        thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
                match String::from_utf8_lossy(&line).trim() {
                    "" => {}
                    word => word.parse().map_or_else(&complain, |request| self.send(request)),
                }
            }
        });
    }
}
