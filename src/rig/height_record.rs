//! Remembers, across a killed process or a power cut, that the stylus was left low.
//!
//! A machine without homing takes its height on connecting for the park height. Had it been left lower,
//! every touch would go that much deeper. The camera cannot see this, so it is written down.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use firmware_bridge::Gate;

use super::RigError;
use crate::config::RigConfig;

const FILE: &str = "stylus-height";
/// The file holds one of these bytes, so that it is changed in place and never half written.
const PARKED: u8 = b'P';
const LOWERED: u8 = b'L';
const UNKNOWN: u8 = b'?';

/// A byte on disk that says whether the stylus is at the park height.
pub struct HeightRecord {
    /// `None` for a pen, and for a machine that measures its height.
    path: Option<PathBuf>,
    lowered: bool,
}

impl HeightRecord {
    /// Declares that a person has just set the heights anew.
    pub fn reset(config: &RigConfig) -> Result<(), RigError> {
        let path = config.calibration_folder().join(FILE);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(RigError::Storage { path, cause }),
            _ => Ok(()),
        }
    }

    /// If the last run left the stylus low, lifts it clear and refuses to go on.
    pub(crate) fn recover(config: &RigConfig, gate: &mut Gate) -> Result<Self, RigError> {
        let Some(floor) = config.machine.floor.filter(|_| !gate.abilities().knows_height) else {
            return Ok(Self { path: None, lowered: false });
        };
        let path = config.calibration_folder().join(FILE);
        let state = fs::read(&path).ok().and_then(|bytes| bytes.first().copied());
        let record = Self { path: Some(path), lowered: false };
        match state {
            None | Some(PARKED) => return Ok(record),
            Some(LOWERED) => {
                record.write(UNKNOWN)?;
                gate.assume_position(gate.position().xy().at(floor));
                gate.park()?;
            }
            Some(_) => {}
        }
        Err(RigError::HeightUnknown)
    }

    pub(crate) fn set_lowered(&mut self, lowered: bool) -> Result<(), RigError> {
        if lowered != self.lowered {
            self.write(if lowered { LOWERED } else { PARKED })?;
            self.lowered = lowered;
        }
        Ok(())
    }

    fn write(&self, state: u8) -> Result<(), RigError> {
        let Some(path) = &self.path else { return Ok(()) };
        let write = || {
            path.parent().map(fs::create_dir_all).transpose()?;
            let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
            file.write_all(&[state])?;
            // Losing `PARKED` to a power cut errs on the safe side, so it need not wait for the disk.
            if state == PARKED { Ok(()) } else { file.sync_data() }
        };
        write().map_err(|cause| RigError::Storage { path: path.clone(), cause })
    }
}
