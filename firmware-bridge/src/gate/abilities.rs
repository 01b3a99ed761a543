//! What callers may ask of a machine.

use std::time::Duration;

use super::Gate;
use crate::ArmXy;
use crate::drivers::Build;

/// What a connected machine can do.
#[derive(Debug, Clone, PartialEq)]
pub struct Abilities {
    /// The firmware's name and version, as it gave them.
    pub firmware: String,
    /// The stylus is only ever up or down.
    pub two_position_pen: bool,
    /// It was homed, or has absolute encoders.
    pub knows_position: bool,
    /// It measures its height. Otherwise the head was taken to be at the park height on connecting.
    pub knows_height: bool,
    /// It is an arm with joints, whose errors are not affine.
    pub jointed: bool,
    /// It is quick enough for a double tap.
    pub double_tap: bool,
    /// It can leave the glass while moving. Otherwise a fling is a swipe that lifts as it stops.
    pub fling: bool,
    /// How far under the glass plane a touch goes.
    pub press_depth_mm: f64,
    /// How far over the glass plane the stylus travels.
    pub hover_mm: f64,
    /// The top speed of the slower of X and Y.
    pub top_speed_mm_s: f64,
    /// The shortest contact that it can make.
    pub shortest_touch: Duration,
}

impl Gate {
    /// What this machine can do.
    pub fn abilities(&self) -> Abilities {
        let (plan, pen) = (self.plan(), self.limits.settings.pen.is_some());
        let [x_speed, y_speed, _] = self.profile.dynamics.speed_mm_s;
        Abilities {
            firmware: self.profile.firmware.clone(),
            two_position_pen: pen,
            knows_position: self.knows_position,
            knows_height: self.knows_height,
            jointed: self.profile.build != Build::Gantry,
            double_tap: plan.check_double_tap(ArmXy::default(), ArmXy::default()).is_ok(),
            fling: !pen,
            press_depth_mm: self.limits.margins.press,
            hover_mm: self.limits.margins.hover,
            top_speed_mm_s: x_speed.min(y_speed),
            shortest_touch: Duration::from_secs_f64(plan.shortest_contact()),
        }
    }
}
