//! Finds the arm with the camera, since a controller's idea of its position is not to be trusted.

use calibration::CarriageFinder;
use firmware_bridge::ArmXy;
use opencv::core::Mat;

use super::Calibration;
use crate::camera::Frame;
use crate::rig::{Rig, RigError};

/// An arm seen within this distance of its lookout is on course. A jointed one repeats itself less well.
const GANTRY_SLACK_MM: f64 = 0.6;
const JOINTED_SLACK_MM: f64 = 2.5;
/// A correction goes on until the arm is within this share of the slack.
const CORRECTED_SHARE: f64 = 0.25;
const MOST_CORRECTIONS: usize = 5;

/// Compares where the arm is with where the calibration saw it.
pub struct ArmWatch {
    finder: CarriageFinder,
    lookout: ArmXy,
    slack_mm: f64,
}

impl ArmWatch {
    /// Watches the arm of `rig` at the lookout of `calibration`.
    pub fn new(rig: &Rig, calibration: &Calibration) -> Result<Self, RigError> {
        Ok(Self {
            finder: calibration.carriage.finder(&calibration.scene)?,
            lookout: calibration.lookout,
            slack_mm: if rig.gate.abilities().jointed { JOINTED_SLACK_MM } else { GANTRY_SLACK_MM },
        })
    }

    /// How far the arm seems to be from the lookout in `frame`, in its X and Y.
    pub fn offset_mm(&self, frame: &Mat) -> Result<Option<[f64; 2]>, RigError> {
        Ok(self.finder.offset_mm(frame)?)
    }

    /// Whether an offset is too small to correct.
    pub fn is_on_course(&self, [dx, dy]: [f64; 2]) -> bool {
        dx.hypot(dy) <= self.slack_mm
    }

    /// Steers the arm to the lookout by sight, after which the gate trusts its position. Returns a
    /// frame of it there.
    pub fn find_arm(&self, rig: &mut Rig) -> Result<Frame, RigError> {
        let mut away_mm = f64::INFINITY;
        for correction in 0..=MOST_CORRECTIONS {
            let arrived = rig.withdraw(self.lookout)?;
            let frame = rig.sharp_frame_after(arrived)?;
            let [dx, dy] = self.offset_mm(&frame.image)?.ok_or(RigError::CarriageNotSeen)?;
            away_mm = dx.hypot(dy);
            let believed = rig.gate.position();
            let benefit_of_doubt =
                correction == MOST_CORRECTIONS || correction == 0 && rig.gate.is_position_trusted();
            if away_mm <= self.slack_mm * if benefit_of_doubt { 1.0 } else { CORRECTED_SHARE } {
                rig.gate.assume_position(believed);
                return Ok(frame);
            }
            rig.gate.assume_position(ArmXy::new(believed.x + dx, believed.y + dy).at(believed.z));
        }
        Err(RigError::ArmAstray(away_mm))
    }
}
