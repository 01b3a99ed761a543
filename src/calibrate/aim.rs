//! Turns strokes on the screen into motion of the arm.

use std::time::Duration;

use calibration::{Glass, ScreenPoint, TouchMap};
use firmware_bridge::{ArmXy, Glide, Lift, Stroke};

use crate::rig::{Rig, RigError};

/// Long enough for any digitiser, and far short of a long press.
const TAP: Duration = Duration::from_millis(90);

/// One contact with the glass, from landing to lifting.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenStroke {
    /// Where the stylus lands.
    pub start: ScreenPoint,
    /// How long it stays there.
    pub hold: Duration,
    /// Where it then slides to, and at what speed in mm/s.
    pub slide: Option<(ScreenPoint, f64)>,
    /// How it leaves.
    pub lift: Lift,
    /// The next stroke is the second of a double tap.
    pub quick_follow: bool,
}

impl ScreenStroke {
    /// A brief touch.
    pub fn tap(at: ScreenPoint) -> Self {
        Self { start: at, hold: TAP, slide: None, lift: Lift::AtRest(Duration::ZERO), quick_follow: false }
    }

    /// Where the stylus lands and, if it slides, where it lifts.
    pub fn points(&self) -> Vec<ScreenPoint> {
        [Some(self.start), self.slide.map(|slide| slide.0)].into_iter().flatten().collect()
    }
}

/// Queues a move through the air to `to`, and leaves the gate with the plane of the glass there.
pub(super) fn travel(rig: &mut Rig, glass: Option<&Glass>, to: ArmXy) -> Result<(), RigError> {
    // Away from the display the curve of the glass means nothing, and the head is at the park height.
    let here = rig.gate.position();
    let from = if here.z < rig.config.machine.park.z { here.xy() } else { to };
    rig.gate.set_glass(glass.map(|glass| glass.plane_along(from, to)));
    rig.gate.travel(to)?;
    rig.gate.set_glass(glass.map(|glass| glass.plane_along(to, to)));
    Ok(())
}

/// Queues travel and one gesture. Returns the planned time of the travel alone.
pub(super) fn touch(
    rig: &mut Rig,
    map: &TouchMap,
    glass: Option<&Glass>,
    strokes: &[ScreenStroke],
) -> Result<Duration, RigError> {
    let on_arm = |stroke: &ScreenStroke| Stroke {
        start: map.to_arm(stroke.start),
        hold: stroke.hold,
        path: stroke.slide.iter().map(|&(to, speed_mm_s)| Glide { to: map.to_arm(to), speed_mm_s }).collect(),
        lift: stroke.lift,
        quick_follow: stroke.quick_follow,
    };
    let strokes: Vec<Stroke> = strokes.iter().map(on_arm).collect();
    let (Some(first), Some(last)) = (strokes.first(), strokes.last()) else { return Ok(Duration::ZERO) };
    let end = last.path.last().map_or(last.start, |glide| glide.to);
    rig.before_descending()?;
    travel(rig, glass, first.start)?;
    let travel_time = rig.gate.estimate();
    rig.gate.set_glass(glass.map(|glass| glass.plane_along(first.start, end)));
    rig.gate.touch(&strokes)?;
    Ok(travel_time)
}
