//! What the camera learns by watching the arm move: its own delay, where the arm is out of the way, and
//! what the carriage looks like there.

use std::time::Duration;

use calibration::{Carriage, TouchMap, Wiggle};
use firmware_bridge::{ArmError, ArmXy, MachineSettings};
use opencv::core::Mat;

use super::page::Page;
use crate::rig::{Rig, RigError};

/// Assumed until the delay is measured, and the most that can be measured.
pub(super) const LONGEST_CAMERA_DELAY: Duration = Duration::from_millis(700);
/// Added to the measured delay, because the last millimetres of braking are too slow to see.
const DELAY_MARGIN: Duration = Duration::from_millis(80);
/// An arm over the middle of the display hides at least this share of it.
const LEAST_COVER: f64 = 0.02;
/// A moving arm changes more of the display than this between frames, and flicker less.
const LEAST_MOTION: f64 = 0.002;
/// The arm has been seen to stop after this many frames without motion, since a camera may repeat one.
const STILL_FRAMES: u32 = 3;
/// The search for a lookout starts this far from the centre and goes outwards in these steps.
const NEAREST_LOOKOUT_MM: f64 = 50.0;
const LOOKOUT_STEP_MM: f64 = 14.0;
/// Beyond the first clear place, so that the display stays clear if the phone is nudged.
const LOOKOUT_MARGIN_MM: f64 = 8.0;
const WIGGLE_MM: f64 = 6.0;

/// Moves the arm over the display and checks that the camera sees it there. Returns the camera's delay:
/// unless it is `known`, the time from the arm stopping until the picture does.
pub(super) fn cover_display(
    rig: &mut Rig,
    page: &Page,
    known: Option<Duration>,
) -> Result<Duration, RigError> {
    let stopped = rig.withdraw(rig.config.machine.centre)?;
    let mut delay = known.unwrap_or_default();
    rig.camera.set_delay(delay);
    let mut latest = rig.frame_after(stopped)?;
    let mut last_change = latest.image.clone();
    if known.is_none() {
        delay = latest.exposed_at - stopped + DELAY_MARGIN;
        let mut still_frames = 0;
        while still_frames < STILL_FRAMES && latest.exposed_at < stopped + LONGEST_CAMERA_DELAY {
            latest = rig.frame_after(latest.exposed_at)?;
            if page.difference(&last_change, &latest.image)? > LEAST_MOTION {
                delay = latest.exposed_at - stopped + DELAY_MARGIN;
                (last_change, still_frames) = (latest.image.clone(), 0);
            } else if page.covered_share(&latest.image)? >= LEAST_COVER {
                still_frames += 1;
            }
        }
        rig.camera.set_delay(delay);
    }
    if page.covered_share(&latest.image)? < LEAST_COVER {
        return Err(RigError::ArmNotOverDisplay);
    }
    Ok(delay)
}

/// The nearest place on the way from the centre to `end` from which the arm hides none of the display.
pub(super) fn find_lookout(rig: &mut Rig, page: &Page, end: ArmXy) -> Result<Option<ArmXy>, RigError> {
    let centre = rig.config.machine.centre;
    let way_mm = centre.distance(end);
    let along = |mm: f64| centre.towards(end, (mm / way_mm).min(1.0));
    let distances = (0..).map(|step| NEAREST_LOOKOUT_MM + f64::from(step) * LOOKOUT_STEP_MM);
    for distance_mm in distances.take_while(|mm| mm - LOOKOUT_STEP_MM < way_mm) {
        if page.is_clear(&rig.look_from(along(distance_mm))?.image)? {
            return Ok(Some(along(distance_mm + LOOKOUT_MARGIN_MM)));
        }
    }
    Ok(None)
}

/// Learns the carriage at the page's lookout. If it is out of the camera's view there, the lookout moves
/// to another side of the display. Returns the carriage, and the frame that shows it.
pub(super) fn learn_carriage(
    rig: &mut Rig,
    page: &mut Page,
    touch: &TouchMap,
) -> Result<(Carriage, Mat), RigError> {
    let MachineSettings { centre, park, x_range, y_range, .. } = rig.config.machine;
    let mut sides =
        [x_range.map(|x| ArmXy::new(x, centre.y)), y_range.map(|y| ArmXy::new(centre.x, y))].concat();
    sides.sort_by(|a, b| b.distance(park.xy()).total_cmp(&a.distance(park.xy())));
    loop {
        if let Some(learnt) = wiggle(rig, page, touch)? {
            return Ok(learnt);
        }
        page.lookout = loop {
            match find_lookout(rig, page, sides.pop().ok_or(RigError::CarriageNotSeen)?) {
                Ok(Some(lookout)) => break lookout,
                Ok(None) | Err(RigError::Arm(ArmError::Unreachable(_))) => {}
                Err(error) => return Err(error),
            }
        };
    }
}

fn wiggle(rig: &mut Rig, page: &Page, touch: &TouchMap) -> Result<Option<(Carriage, Mat)>, RigError> {
    let (lookout, centre) = (page.lookout, rig.config.machine.centre);
    // Towards the centre on each axis, so that the moves stay within the workspace.
    let moves =
        [[WIGGLE_MM.copysign(centre.x - lookout.x), 0.0], [0.0, WIGGLE_MM.copysign(centre.y - lookout.y)]];
    let mut look_beside = |[dx, dy]: [f64; 2]| {
        let arrived = rig.withdraw(ArmXy::new(lookout.x + dx, lookout.y + dy))?;
        rig.sharp_frame_after(arrived).map(|frame| frame.image)
    };
    let (still, moved) = (look_beside([0.0; 2])?, [look_beside(moves[0])?, look_beside(moves[1])?]);

    let tip = touch.straightened().to_screen(lookout).ok_or(RigError::CarriageNotSeen)?;
    let pixels_per_mm = page.width_px() / touch.display_mm()[0];

    let wiggles = [0, 1].map(|index| Wiggle { moved_mm: moves[index], frame: &moved[index] });
    let carriage = Carriage::learn(&still, wiggles, page.view.to_camera(tip), pixels_per_mm)?;
    Ok(carriage.map(|carriage| (carriage, still)))
}
