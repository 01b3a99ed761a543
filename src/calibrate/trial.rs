//! The first steps of a calibration, one at a time, for checking a rig without calibrating it.

use std::time::Duration;

use calibration::ScreenRect;
use opencv::core::Mat;

use super::page::Page;
use super::{arm_survey, probing};
use crate::rig::{Rig, RigError};

/// A blank page that has been found on the phone.
pub(crate) struct Trial {
    page: Page,
}

impl Trial {
    pub const LONGEST_CAMERA_DELAY: Duration = arm_survey::LONGEST_CAMERA_DELAY;

    pub fn begin(rig: &mut Rig) -> Result<Self, RigError> {
        rig.camera.set_delay(Self::LONGEST_CAMERA_DELAY);
        Ok(Self { page: Page::survey(rig)? })
    }

    /// The rectified page, and the part of it that has nothing drawn in it.
    pub fn blank(&self) -> (&Mat, ScreenRect) {
        (&self.page.blank, self.page.area)
    }

    /// The share of the display in which two frames differ.
    pub fn difference(&self, first: &Mat, second: &Mat) -> Result<f64, RigError> {
        self.page.difference(first, second)
    }

    /// Checks that the camera sees the arm come over the display. Returns the camera's delay.
    pub fn watch_arm(&self, rig: &mut Rig) -> Result<Duration, RigError> {
        arm_survey::cover_display(rig, &self.page, None)
    }

    /// Steps down at the centre until a mark appears. Returns the height that made it.
    pub fn leave_a_mark(&mut self, rig: &mut Rig) -> Result<f64, RigError> {
        if !rig.gate.is_position_trusted() {
            rig.gate.assume_position(rig.gate.position());
        }
        Ok(probing::step_down(rig, &mut self.page)?.1)
    }
}
