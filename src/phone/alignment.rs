//! Keeps a calibration true while the phone, the camera or the arm is disturbed.

use std::time::Duration;

use calibration::{
    DisplayTracker, DisplayView, Nudged, Rectifier, ScreenPoint, what_was_nudged, without_display,
};
use opencv::core::Mat;

use crate::calibrate::{ArmWatch, Calibration, ScreenStroke, rectifier_for};
use crate::camera::Frame;
use crate::rig::{Rig, RigError};

/// The display must shift this far to count as moved: below it, focus and heat look the same.
const LEAST_SHIFT_MM: f64 = 0.5;
/// The carriage is nearer to the camera than the glass, so a nudge shifts them a little differently. Each
/// millimetre of it widens the arm's slack by this share.
const PARALLAX_PER_MM: f64 = 0.4;
/// Frames to try before giving up on seeing the display or the arm, a third of a second apart.
const MOST_LOOKS: u32 = 9;
const PAUSE: Duration = Duration::from_millis(333);

/// What a frame says of the calibration.
enum Diagnosis {
    Aligned,
    /// By so many millimetres.
    ArmAstray(f64),
    PhoneNudged(DisplayView),
    /// With how far from its lookout the arm now seems to be.
    CameraNudged(DisplayView, [f64; 2]),
    /// The error to give if later frames say no more.
    Unsure(RigError),
}

/// A calibration in use.
pub(super) struct Alignment {
    pub calibration: Calibration,
    tracker: DisplayTracker,
    watch: ArmWatch,
    /// False while the arm owes its position to the camera alone, and so cannot vouch for it.
    arm_is_witness: bool,
    /// Quarter turns clockwise from the calibrated view to the upright content.
    turns: u8,
    rectifier: Rectifier,
    /// What has been corrected since they were last taken.
    pub incidents: Vec<String>,
}

impl Alignment {
    /// Finds the arm and the display, either of which may have been moved since the last run.
    pub fn start(rig: &mut Rig, calibration: Calibration) -> Result<Self, RigError> {
        rig.camera.set_delay(calibration.camera_delay());
        let mut alignment = Self {
            tracker: DisplayTracker::new(&calibration.page, &calibration.page_view)?,
            watch: ArmWatch::new(rig, &calibration)?,
            arm_is_witness: rig.gate.is_position_trusted(),
            turns: 0,
            rectifier: rectifier_for(&calibration.view),
            incidents: Vec::new(),
            calibration,
        };
        let frame = match alignment.arm_is_witness {
            true => rig.look_from(alignment.calibration.lookout)?,
            false => alignment.watch.find_arm(rig)?,
        };
        alignment.correct(rig, frame)?;
        alignment.arm_is_witness = true;
        Ok(alignment)
    }

    /// The upright screen in `frame`.
    pub fn rectify(&self, frame: &Mat) -> Result<Mat, RigError> {
        Ok(self.rectifier.rectify(frame)?)
    }

    /// The upright screen's width and height.
    pub fn display_mm(&self) -> [f64; 2] {
        let [width, height] = self.calibration.touch.display_mm();
        if self.turns.is_multiple_of(2) { [width, height] } else { [height, width] }
    }

    /// `stroke`, given on the upright screen, on the screen as it was calibrated.
    pub fn as_calibrated(&self, stroke: &ScreenStroke) -> ScreenStroke {
        let unturned =
            |point: ScreenPoint| (0..self.turns).fold(point, |at, _| ScreenPoint::new(at.y, 1.0 - at.x));
        let slide = stroke.slide.map(|(to, speed)| (unturned(to), speed));
        ScreenStroke { start: unturned(stroke.start), slide, ..stroke.clone() }
    }

    /// The screen in `frame`, were its content turned by so many more quarters.
    pub fn rectify_turned(&self, frame: &Mat, turns: u8) -> Result<Mat, RigError> {
        Ok(rectifier_for(&self.calibration.view.turned(self.turns + turns)).rectify(frame)?)
    }

    /// Follows the app into landscape or back.
    pub fn turn(&mut self, turns: u8) {
        self.turns = (self.turns + turns) % 4;
        self.rectifier = rectifier_for(&self.calibration.view.turned(self.turns));
    }

    /// Checks the display and the arm in `frame`, which shows the arm at its lookout, and corrects what
    /// has moved. Returns a frame in which all is as the calibration says.
    pub fn correct(&mut self, rig: &mut Rig, mut frame: Frame) -> Result<Frame, RigError> {
        let mut looks = 1;
        loop {
            match self.diagnose(&frame.image)? {
                Diagnosis::Aligned => return Ok(frame),
                Diagnosis::Unsure(doubt) if looks == MOST_LOOKS => return Err(doubt),
                // One frame changes nothing: a hand may still be in the picture, or the focus hunting.
                Diagnosis::Unsure(_) => {}
                _ if looks == 1 => {}
                Diagnosis::ArmAstray(away_mm) => {
                    self.incidents
                        .push(format!("The arm was {away_mm:.1} mm off course, and was steered back"));
                    return self.watch.find_arm(rig);
                }
                Diagnosis::PhoneNudged(view) => {
                    self.calibration.touch.follow_phone(&self.calibration.view, &view);
                    return self.adopt(rig, view, "phone").map(|()| frame);
                }
                // The phone and the arm are where they were, so only what the camera sees of them changes.
                Diagnosis::CameraNudged(view, arm_offset) => {
                    self.calibration.scene = without_display(&frame.image, &view)?;
                    self.calibration.carriage = self.calibration.carriage.anchored(arm_offset);
                    self.watch = ArmWatch::new(rig, &self.calibration)?;
                    return self.adopt(rig, view, "camera").map(|()| frame);
                }
            }
            frame = rig.frame_after(frame.exposed_at + PAUSE)?;
            looks += 1;
        }
    }

    fn diagnose(&self, frame: &Mat) -> Result<Diagnosis, RigError> {
        let unsure = |why| Ok(Diagnosis::Unsure(RigError::Moved(why)));
        let Some(view) = self.tracker.locate(frame)? else {
            return unsure("the display is not where it was, and cannot be found nearby");
        };
        let Some(offset) = self.watch.offset_mm(frame)? else {
            return Ok(Diagnosis::Unsure(RigError::CarriageNotSeen));
        };
        if self.shift_mm(&view) < LEAST_SHIFT_MM {
            let on_course = self.watch.is_on_course(offset);
            return Ok(if on_course {
                Diagnosis::Aligned
            } else {
                Diagnosis::ArmAstray(offset[0].hypot(offset[1]))
            });
        }
        let by_table = what_was_nudged((&self.calibration.scene, &self.calibration.view), (frame, &view))?;
        match if self.arm_is_witness { self.agreed_with_arm(by_table, &view, offset) } else { by_table } {
            Some(Nudged::Phone) => Ok(Diagnosis::PhoneNudged(view)),
            Some(Nudged::Camera) if self.arm_is_witness => Ok(Diagnosis::CameraNudged(view, offset)),
            Some(Nudged::Camera) => unsure("the camera has moved since the last run"),
            None => unsure("something was nudged, and it is unclear whether the phone or the camera"),
        }
    }

    /// The arm is a second witness: it keeps its place in the frame unless the camera moves, and then it
    /// shifts as the display does. The table may be too plain to tell, but it must not disagree.
    fn agreed_with_arm(
        &self,
        by_table: Option<Nudged>,
        view: &DisplayView,
        offset: [f64; 2],
    ) -> Option<Nudged> {
        let Calibration { touch, lookout, view: known, .. } = &self.calibration;
        let touch = touch.straightened();
        let carried_to = touch.to_arm(known.to_screen(view.to_camera(touch.to_screen(*lookout)?)));
        let unexplained = [lookout.x + offset[0] - carried_to.x, lookout.y + offset[1] - carried_to.y];
        let leeway = 1.0 + PARALLAX_PER_MM * carried_to.distance(*lookout);
        let fits = |nudged: &Nudged| match nudged {
            Nudged::Phone => self.watch.is_on_course(offset),
            Nudged::Camera => self.watch.is_on_course(unexplained.map(|mm| mm / leeway)),
        };
        let mut candidates = [Nudged::Phone, Nudged::Camera]
            .into_iter()
            .filter(fits)
            .filter(|&it| by_table.is_none_or(|table| table == it));
        candidates.next().filter(|_| candidates.next().is_none())
    }

    fn adopt(&mut self, rig: &Rig, view: DisplayView, culprit: &str) -> Result<(), RigError> {
        let shift_mm = self.shift_mm(&view);
        self.incidents.push(format!("The {culprit} was nudged by up to {shift_mm:.1} mm, and was followed"));
        self.rectifier = rectifier_for(&view.turned(self.turns));
        self.calibration.view = view;
        self.calibration.save(&rig.config)
    }

    /// How far the corner that moved most seems to have gone.
    fn shift_mm(&self, view: &DisplayView) -> f64 {
        let (known, [width, height]) = (&self.calibration.view, self.calibration.touch.display_mm());
        let shifts = known.corners.iter().zip(view.corners).map(|(&old, new)| {
            let (old, new) = (known.to_screen(old), known.to_screen(new));
            ((new.x - old.x) * width).hypot((new.y - old.y) * height)
        });
        shifts.fold(0.0, f64::max)
    }
}
