//! Calibration with nothing installed on the phone: the stylus draws dots on a blank page, and the
//! camera reads them.

mod aim;
mod arm_survey;
mod check;
mod page;
mod probing;
mod sighting;
mod stored;
mod trial;

use std::fmt;

use calibration::{Nudged, TouchMap, what_was_nudged};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use aim::ScreenStroke;
pub use check::percentile;
pub(crate) use page::rectifier_for;
pub use sighting::ArmWatch;
pub use stored::Calibration;
pub(crate) use trial::Trial;

use crate::rig::{Rig, RigError};
use page::Page;

/// A page that leaves a dot wherever it is touched, for phones without a notes app.
pub const DOT_PAGE: &str = include_str!("dots.html");

/// How many touches the map is fitted to, besides those that found the glass.
const GANTRY_TOUCHES: usize = 16;
const PEN_TOUCHES: usize = 36;
const JOINTED_TOUCHES: usize = 48;
const SHORT_TOUCHES: usize = 8;

/// What a calibration is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Display` says what each is")]
pub enum Stage {
    Display,
    Arm,
    Contact,
    Glass,
    Grid,
    Check,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Display => "Finding the display",
            Self::Arm => "Watching the arm",
            Self::Contact => "Stepping down to the glass",
            Self::Glass => "Measuring the height of the glass",
            Self::Grid => "Touching a grid",
            Self::Check => "Checking on fresh points",
        })
    }
}

/// Calibrates `rig` on the blank page that its phone shows.
///
/// If the camera has not moved since `earlier`, what that knows of the lens, the camera's delay and the
/// machine is kept, and only the phone is measured. `seed` picks the points of the check.
pub fn calibrate(
    rig: &mut Rig,
    earlier: Option<&Calibration>,
    seed: u64,
    progress: &mut dyn FnMut(Stage),
) -> Result<Calibration, RigError> {
    progress(Stage::Display);
    rig.gate.set_glass(None);
    rig.camera.set_delay(earlier.map_or(arm_survey::LONGEST_CAMERA_DELAY, Calibration::camera_delay));
    let mut page = Page::survey(rig)?;

    progress(Stage::Arm);
    let earlier = match earlier {
        Some(earlier) if still_holds(rig, &mut page, earlier)? => Some(earlier),
        _ => None,
    };
    if !rig.gate.is_position_trusted() {
        rig.gate.assume_position(rig.gate.position());
    }
    let camera_delay = arm_survey::cover_display(rig, &page, earlier.map(Calibration::camera_delay))?;
    if earlier.is_none() {
        page.lookout = arm_survey::find_lookout(rig, &page, page.lookout)?.unwrap_or(page.lookout);
    }

    progress(Stage::Contact);
    let mut probe = probing::Probe::make_contact(rig, &mut page)?;
    progress(Stage::Glass);
    probe.measure_glass(rig, &mut page)?;

    progress(Stage::Grid);
    let abilities = rig.gate.abilities();
    let touches = match earlier {
        _ if abilities.two_position_pen => PEN_TOUCHES / if earlier.is_some() { 2 } else { 1 },
        Some(_) => SHORT_TOUCHES,
        None if abilities.jointed => JOINTED_TOUCHES,
        None => GANTRY_TOUCHES,
    };
    probe.touch_grid(rig, &mut page, touches)?;
    let (contacts, glass) = probe.finish();
    let fitted = earlier.map_or_else(|| TouchMap::fit(&contacts), |earlier| earlier.touch.refit(&contacts));
    let touch = fitted.ok_or(RigError::NoMark)?;

    progress(Stage::Check);
    let summary = check::check(rig, &mut page, &touch, glass.as_ref(), &mut ChaCha8Rng::seed_from_u64(seed))?;
    let (carriage, scene) = arm_survey::learn_carriage(rig, &mut page, &touch)?;
    Ok(Calibration {
        format: stored::FORMAT,
        setup: stored::Setup::of(&rig.config.machine),
        camera_delay_s: camera_delay.as_secs_f64(),
        scene: calibration::without_display(&scene, &page.view)?,
        view: page.view.clone(),
        page_view: page.view,
        page: page.frame,
        lookout: page.lookout,
        shortened: earlier.is_some(),
        touch,
        glass,
        carriage,
        summary,
    })
}

/// Whether the camera is where `earlier` left it, and its lookout is clear of this phone. If so, the arm
/// has been found and waits there.
fn still_holds(rig: &mut Rig, page: &mut Page, earlier: &Calibration) -> Result<bool, RigError> {
    let same_size = |view: &calibration::DisplayView| (view.lens.width, view.lens.height);
    if same_size(&earlier.view) != same_size(&page.view) {
        return Ok(false);
    }
    let unmoved = earlier
        .view
        .corners
        .iter()
        .zip(&page.view.corners)
        .all(|(old, new)| (old.x - new.x).hypot(old.y - new.y) < 2.0);
    let nudged = what_was_nudged((&earlier.scene, &earlier.view), (&page.frame, &page.view))?;
    if !unmoved && nudged != Some(Nudged::Phone) {
        return Ok(false);
    }
    match ArmWatch::new(rig, earlier)?.find_arm(rig) {
        Ok(frame) if page.is_clear(&frame.image)? => page.lookout = earlier.lookout,
        Ok(_) | Err(RigError::CarriageNotSeen) => return Ok(false),
        Err(error) => return Err(error),
    }
    Ok(true)
}
