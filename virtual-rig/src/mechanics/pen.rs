//! A stylus that is only up or down. It slides in a guide, so that it rests on the glass and cannot break it.

use crate::firmware::TICK;

/// How far a pen drops when nothing is under it.
pub(super) const STROKE_MM: f64 = 8.0;
/// How far the soft tip gives under the pen's own spring.
pub(super) const PRESS_MM: f64 = 0.3;

#[derive(Clone, Copy)]
pub(crate) enum Pen {
    /// Up with the output off, and fully down at S90.
    Servo,
    /// Pulls in above 60% of S1000.
    Solenoid,
}

impl Pen {
    /// The lines that work it, and a wait in ms that covers its stroke.
    pub fn usage(self) -> (&'static str, &'static str, u32) {
        match self {
            Self::Servo => ("M3 S90", "M5", 150),
            Self::Solenoid => ("M3 S1000", "M5", 40),
        }
    }

    /// How far it ends up dropping for a controller's output, from 0 to 1.
    pub(super) fn target(self, output: f64) -> f64 {
        match self {
            Self::Servo => (output / 90.0).min(1.0),
            Self::Solenoid => f64::from(output >= 600.0),
        }
    }

    /// The drop one tick later.
    pub(super) fn follow(self, drop: f64, output: f64) -> f64 {
        let stroke_seconds = match self {
            Self::Servo => 0.12,
            Self::Solenoid => 0.02,
        };
        let step = TICK.as_secs_f64() / stroke_seconds;
        self.target(output).clamp(drop - step, drop + step)
    }
}
