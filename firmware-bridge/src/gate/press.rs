//! How to make a Z axis stay under the glass's surface for a given time.

use std::time::Duration;

use crate::ArmPoint;
use crate::motion::{Dynamics, Step};

/// The bottom of a press, which is taken slowly to lengthen a short contact.
pub(super) const CREEP_MM: f64 = 0.15;
/// Slower than this, a coarse axis falls below the lowest step rate of an 8-bit controller.
const SLOWEST_CREEP_MM_S: f64 = 1.5;
/// A contact this much shorter than asked is not worth lengthening.
const NEAR_ENOUGH_S: f64 = 0.01;

/// What is added to a plain descent or rise.
///
/// Creeping is preferred. A dwell comes in coarse steps, stops the controller's look-ahead, and
/// holds up the commands behind it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Linger {
    No,
    Creep { speed_mm_s: f64 },
    Dwell(Duration),
}

/// A vertical move between a height above the surface and a depth below it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plunge {
    pub dynamics: Dynamics,
    pub height_mm: f64,
    pub depth_mm: f64,
    pub speed_mm_s: f64,
}

impl Plunge {
    /// The seconds spent above the surface, one way.
    pub fn seconds_above(&self) -> f64 {
        self.seconds(self.speed_mm_s)[0]
    }

    /// The seconds spent below the surface, one way, without lingering.
    pub fn seconds_below(&self) -> f64 {
        self.seconds_below_creeping(self.speed_mm_s)
    }

    /// How to spend `wanted` below the surface over `passes` passes: 1 for down or up, 2 for both.
    pub fn linger(&self, wanted: Duration, passes: u8) -> Linger {
        let (wanted, passes) = (wanted.as_secs_f64(), f64::from(passes));
        let missing = wanted - passes * self.seconds_below();
        if missing < NEAR_ENOUGH_S {
            return Linger::No;
        }
        let long_enough = |speed| passes * self.seconds_below_creeping(speed) >= wanted;
        if self.dynamics.junction_deviation_mm.is_none() || !long_enough(SLOWEST_CREEP_MM_S) {
            return Linger::Dwell(Duration::from_secs_f64(missing));
        }
        let (mut slow, mut fast) = (SLOWEST_CREEP_MM_S, self.speed_mm_s);
        for _ in 0..16 {
            let middle = (slow + fast) / 2.0;
            *(if long_enough(middle) { &mut slow } else { &mut fast }) = middle;
        }
        Linger::Creep { speed_mm_s: slow }
    }

    fn seconds_below_creeping(&self, creep_mm_s: f64) -> f64 {
        self.seconds(creep_mm_s)[1..].iter().sum()
    }

    /// The descent's time above the surface, down to the creep, and in the creep.
    fn seconds(&self, creep_mm_s: f64) -> Vec<f64> {
        let down_to = |z, speed_mm_s| Step::Move { to: ArmPoint::new(0.0, 0.0, z), speed_mm_s };
        let parts = [
            down_to(0.0, self.speed_mm_s),
            down_to(CREEP_MM - self.depth_mm, self.speed_mm_s),
            down_to(-self.depth_mm, creep_mm_s),
        ];
        // The parts are one straight move, so no machine stops between them.
        let unbroken = Dynamics { junction_deviation_mm: Some(0.0), ..self.dynamics };
        unbroken.seconds(ArmPoint::new(0.0, 0.0, self.height_mm), &parts)
    }
}
