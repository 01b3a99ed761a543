//! Checks that move the arm, all at the park height except for the one touch.

use calibration::ScreenPoint;
use firmware_bridge::{ArmXy, MachineSettings};

use super::{Check, Topic};
use crate::calibrate::{Calibration, Trial};
use crate::rig::{Rig, RigError};

/// Half the width and height of a large phone's display.
const HALF_DISPLAY_MM: [f64; 2] = [35.0, 75.0];
/// After a trip, less than this share of the display may look different: about 2 mm of the arm's edge.
const RETURNED_SHARE: f64 = 0.004;
const SLOW_CAMERA_MS: u128 = 350;

pub fn camera_delay(delay: std::time::Duration) -> Check {
    Topic::CameraDelay.passed(format!("about {} ms", delay.as_millis())).warn_if(
        delay.as_millis() > SLOW_CAMERA_MS,
        "Every step will wait that long. Use a USB camera or a wired network, and close other programs",
    )
}

/// Drives a square around the centre, and sees whether the arm comes back to the same place.
pub fn travel(rig: &mut Rig, trial: &Trial, calibration: Option<&Calibration>) -> Result<Check, RigError> {
    let machine = rig.config.machine.clone();
    let look_at_centre = |rig: &mut Rig| {
        let arrived = rig.withdraw(machine.centre)?;
        rig.sharp_frame_after(arrived).map(|frame| frame.image)
    };
    let before = look_at_centre(rig)?;
    for corner in corners(machine.centre, [HALF_DISPLAY_MM[0]; 2]) {
        let within = |value: f64, [low, high]: [f64; 2]| value.clamp(low, high);
        rig.withdraw(ArmXy::new(within(corner.x, machine.x_range), within(corner.y, machine.y_range)))?;
    }
    // From the same side as before, so that backlash does not count.
    rig.withdraw(machine.park.xy())?;
    let after = look_at_centre(rig)?;
    if trial.difference(&before, &after)? > RETURNED_SHARE {
        return Ok(Topic::Travel.passed("the arm did not come back to the same place").fail_if(
            true,
            "It skips steps or hits its frame. Tighten its belts, lower its acceleration, and narrow \
             `machine.x_range` and `machine.y_range`",
        ));
    }
    let reach = reaches_display(&machine, calibration);
    let finding =
        if reach { "and its ranges cover the display" } else { "but its ranges may not cover the display" };
    Ok(Topic::Travel.passed(format!("the arm returns to the same place, {finding}")).warn_if(
        !reach,
        "Move the phone towards the middle and set the centre again, or widen `machine.x_range` and `machine.y_range`",
    ))
}

/// Before a calibration, the display's size and direction are not known: a large one must fit either way round.
fn reaches_display(machine: &MachineSettings, calibration: Option<&Calibration>) -> bool {
    let fits = |corners: [ArmXy; 4]| corners.into_iter().all(|corner| machine.contains(corner));
    let [short, long] = HALF_DISPLAY_MM;
    match calibration {
        Some(calibration) => {
            let on_screen = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
            fits(on_screen.map(|(x, y)| calibration.touch.to_arm(ScreenPoint::new(x, y))))
        }
        None => fits(corners(machine.centre, [short, long])) || fits(corners(machine.centre, [long, short])),
    }
}

fn corners(centre: ArmXy, [dx, dy]: [f64; 2]) -> [ArmXy; 4] {
    [(-dx, -dy), (dx, -dy), (dx, dy), (-dx, dy)].map(|(dx, dy)| ArmXy::new(centre.x + dx, centre.y + dy))
}

pub fn stylus_contact(rig: &mut Rig, trial: &mut Trial) -> Result<Check, RigError> {
    let z = trial.leave_a_mark(rig)?;
    let height = rig.config.machine.floor.map(|floor| format!(" {:.1} mm above the floor", z - floor));
    Ok(Topic::StylusContact.passed(format!("it left a dot{}", height.unwrap_or_default())))
}
