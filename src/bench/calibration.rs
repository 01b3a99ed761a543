//! The true tap error of a calibration, on a virtual rig.

use firmware_bridge::Stop;
use serde::Serialize;

use crate::calibrate::calibrate;
use crate::rig::RigError;
use crate::simulated::{Station, TapError};

/// One calibration from nothing.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Trial {
    /// From opening the port to the finished calibration.
    pub rig_seconds: f64,
    /// Measured afterwards, from the simulator's truth.
    pub tap_error_mm: TapError,
    /// The most that the stylus's 2 mm spring gave.
    pub deepest_mm: f64,
    /// Whether the stylus ever met the glass while travelling.
    pub dragged: bool,
}

/// Calibrates `station` and scores the result.
pub fn trial(station: &Station, seed: u64) -> Result<Trial, RigError> {
    let mut rig = station.connect(Stop::default())?;
    let calibration = calibrate(&mut rig, None, seed, &mut |_| ())?;
    let rig_seconds = rig.now().as_secs_f64();
    let tap_error_mm = station.tap_error_mm(&mut rig, &calibration)?;
    let truth = station.truth();
    Ok(Trial { rig_seconds, tap_error_mm, deepest_mm: truth.deepest_mm, dragged: truth.dragged })
}
