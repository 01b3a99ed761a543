//! The camera's own exposure and focus, which react to the scene after the fact.

use std::f64::consts::PI;
use std::time::Duration;

use opencv::Result;
use opencv::core::{Mat, Vec3b};
use opencv::prelude::*;

use super::ArmPose;

/// Time constant of the exposure.
const ADAPTATION_S: f64 = 0.45;
/// The mean level, in the middle of the frame, at which the exposure is 1.
const METERED_LEVEL: f64 = 165.0;
/// The arm disturbs the focus when it moves within this distance of the middle of the view.
const FOCUS_ZONE_MM: f64 = 60.0;
const HUNT_S: f64 = 0.7;
/// The lens passes through focus this often while it hunts.
const SWING_S: f64 = 0.31;

#[derive(Default)]
pub struct Automatics {
    pub locked: bool,
    /// The gain, and when it was last metered.
    exposure: Option<(f64, Duration)>,
    arm_xy_mm: Option<[f64; 2]>,
    disturbed_at: Option<Duration>,
}

impl Automatics {
    /// Meters the light and returns the gain for a frame exposed at `time`.
    pub fn exposure(&mut self, light: &Mat, time: Duration) -> Result<f64> {
        let wanted = (METERED_LEVEL / central_level(light)?.max(1.0)).powf(0.3).clamp(0.85, 1.25);
        let (gain, metered_at) = self.exposure.unwrap_or((wanted, time));
        let elapsed = if self.locked { 0.0 } else { time.saturating_sub(metered_at).as_secs_f64() };
        let gain = wanted + (gain - wanted) * (-elapsed / ADAPTATION_S).exp();
        self.exposure = Some((gain, time.max(metered_at)));
        Ok(gain)
    }

    pub fn notice_arm(&mut self, time: Duration, arm: &ArmPose) {
        let [x, y, _] = arm.tip_mm;
        let moved =
            self.arm_xy_mm.replace([x, y]).is_some_and(|[was_x, was_y]| (x - was_x).hypot(y - was_y) > 0.05);
        let moving = arm.velocity_mm_s[0].hypot(arm.velocity_mm_s[1]) > 1.0;
        if moved && moving && x.hypot(y) < FOCUS_ZONE_MM {
            self.disturbed_at = self.disturbed_at.max(Some(time));
        }
    }

    /// How far out of focus the lens is at `time`, from 0 to 1.
    pub fn defocus(&self, time: Duration) -> f64 {
        let Some(disturbed_at) = self.disturbed_at.filter(|_| !self.locked) else {
            return 0.0;
        };
        let left = 1.0 - time.saturating_sub(disturbed_at).as_secs_f64() / HUNT_S;
        left.max(0.0).sqrt() * (PI * time.as_secs_f64() / SWING_S).sin().abs()
    }
}

/// Mean green level over a sparse grid in the middle half of the frame.
fn central_level(light: &Mat) -> Result<f64> {
    const STEPS: i32 = 32;
    let middle_half = |extent: i32, step: i32| extent / 4 + extent * step / (2 * STEPS);
    let mut sum = 0.0;
    for index in 0..STEPS * STEPS {
        let (x, y) = (middle_half(light.cols(), index % STEPS), middle_half(light.rows(), index / STEPS));
        sum += f64::from(light.at_2d::<Vec3b>(y, x)?[1]);
    }
    Ok(sum / f64::from(STEPS * STEPS))
}
