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

/// How many contacts a new map is fitted to. Pens go with noisy phones, and a bent map has more to learn.
const GANTRY_CONTACTS: usize = 32;
const PEN_CONTACTS: usize = 55;
const JOINTED_CONTACTS: usize = 70;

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
    if let Some(earlier) = earlier {
        page.floor = page.floor.map(|floor| floor + raised_mm(&page, earlier));
    } else {
        page.lookout = arm_survey::find_lookout(rig, &page, page.lookout)?.unwrap_or(page.lookout);
    }

    progress(Stage::Contact);
    let mut probe = probing::Probe::make_contact(rig, &mut page)?;
    progress(Stage::Glass);
    probe.measure_glass(rig, &mut page)?;

    progress(Stage::Grid);
    let abilities = rig.gate.abilities();
    let wanted = match earlier {
        Some(_) => 0,
        None if abilities.jointed => JOINTED_CONTACTS,
        None if abilities.two_position_pen => PEN_CONTACTS,
        None => GANTRY_CONTACTS,
    };
    probe.touch_grid(rig, &mut page, wanted)?;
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

/// How much higher the glass is than at `earlier`, supposing that the display is as large and only looks
/// larger for being nearer, as in a case. If it is another model's, this errs on the safe side or is zero.
fn raised_mm(page: &Page, earlier: &Calibration) -> f64 {
    const MOST_GROWTH: f64 = 1.03;
    let [width, height] = earlier.touch.display_mm();
    let corners = page.view.corners.map(|corner| earlier.view.to_screen(corner));
    let diagonal = |from: usize| page::distance_mm(corners[from], corners[from + 2], [width, height]);
    let growth = (diagonal(0) + diagonal(1)) / 2.0 / width.hypot(height);
    let distance_mm = page.view.lens.focal * width / page.width_px();
    if (1.0..MOST_GROWTH).contains(&growth) { distance_mm * (growth - 1.0) } else { 0.0 }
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
