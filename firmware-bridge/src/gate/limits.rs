//! Where the stylus may go.

use crate::drivers::Build;
use crate::{ArmError, ArmXy, GlassPlane, MachineSettings, Result};

/// Nothing goes further than this under the glass plane. The stylus has 2 mm of spring.
const DEEPEST_MM: f64 = 1.0;
/// A stylus nearer to the glass than this may be sensed.
const LEAST_CLEARANCE_MM: f64 = 1.0;

/// Distances from the glass plane, in mm. The less exact the machine, the larger they are.
#[derive(Debug, Clone, Copy)]
pub(super) struct Margins {
    /// Above it, in travel.
    pub hover: f64,
    /// Above it, between the taps of a double tap.
    pub just_clear: f64,
    /// Below it, in a touch.
    pub press: f64,
}

impl Margins {
    pub fn of(build: Build) -> Self {
        match build {
            Build::Gantry => Self { hover: 2.0, just_clear: 1.0, press: 0.5 },
            Build::SteppedArm => Self { hover: 3.0, just_clear: 1.5, press: 0.7 },
            Build::ServoArm => Self { hover: 5.0, just_clear: 2.0, press: 0.8 },
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Limits {
    pub settings: MachineSettings,
    pub margins: Margins,
    pub glass: Option<GlassPlane>,
    /// Whether the gate knows where the head is. If not, the plane says nothing about what is under it.
    pub trusted: bool,
}

impl Limits {
    pub fn check_within(&self, position: ArmXy) -> Result<()> {
        if self.settings.contains(position) { Ok(()) } else { Err(ArmError::OutsideWorkspace(position)) }
    }

    pub fn check_trusted(&self) -> Result<()> {
        if self.trusted { Ok(()) } else { Err(ArmError::PositionUnknown) }
    }

    /// The plane, if it can be relied on.
    pub fn known_glass(&self) -> Option<GlassPlane> {
        self.glass.filter(|_| self.trusted && self.settings.pen.is_none())
    }

    /// The height to travel at. It is never above `park`, which may be the top of the axis.
    pub fn travel_height(&self, position: ArmXy) -> f64 {
        let park = self.settings.park.z;
        self.known_glass().map_or(park, |glass| park.min(glass.z_at(position) + self.margins.hover))
    }

    /// Whether the stylus may descend to `z` at `position`, and get clear again.
    pub fn check_descent(&self, position: ArmXy, z: f64) -> Result<()> {
        let limit = match self.known_glass() {
            Some(glass) => {
                let clearance_mm = self.settings.park.z - glass.z_at(position);
                if clearance_mm < LEAST_CLEARANCE_MM {
                    return Err(ArmError::ParkTooLow { clearance_mm });
                }
                glass.z_at(position) - DEEPEST_MM
            }
            None => self.settings.floor.ok_or(ArmError::NoFloor)?,
        };
        // The allowance is for rounding in a caller that aims at the limit itself.
        if z >= limit - 1e-6 { Ok(()) } else { Err(ArmError::TooDeep { z, limit }) }
    }
}
