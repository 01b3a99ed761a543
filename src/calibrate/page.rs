//! The blank page on the phone: where there is room for a dot, and which dots are new.

use calibration::{DisplayView, Ink, Rectifier, ScreenPoint, ScreenRect, covered_share, survey_display};
use firmware_bridge::ArmXy;
use opencv::core::Mat;

use crate::rig::{Rig, RigError};

/// The display's shorter side in rectified pictures, in pixels: about what a 1080p camera resolves.
const PICTURE_SIDE: f64 = 440.0;
/// The blank part must span this share of the display's height.
const LEAST_BLANK: f64 = 0.55;
/// The arm hides nothing while less than this share of the display looks different.
const CLEAR_SHARE: f64 = 0.0005;
/// Dots keep this far from the toolbars, from the sides with their back gestures, and from each other.
const MARGIN_MM: f64 = 6.0;
const SPACING_MM: f64 = 4.5;
/// Points that each turn by this angle, in radians, keep well apart.
pub(super) const GOLDEN_ANGLE: f64 = 2.399_963;

/// A rectifier for `view` with square pixels.
pub(crate) fn rectifier_for(view: &DisplayView) -> Rectifier {
    let aspect = view.aspect();
    let width = PICTURE_SIDE * aspect.max(1.0);
    Rectifier::new(view, width.round() as i32, (width / aspect).round() as i32)
}

pub(super) struct Page {
    pub view: DisplayView,
    /// The camera's frame of the page before any dot.
    pub frame: Mat,
    /// Where the arm waits while the camera looks.
    pub lookout: ArmXy,
    /// The lowest height to try for a first dot. A pen has none.
    pub floor: Option<f64>,
    /// The part that takes dots.
    pub area: ScreenRect,
    rectifier: Rectifier,
    pub blank: Mat,
    ink: Ink,
    /// Every place that has a dot, or was aimed at.
    taken: Vec<ScreenPoint>,
}

impl Page {
    /// Finds the display from the park position, and refuses one that is not a blank page.
    pub fn survey(rig: &mut Rig) -> Result<Self, RigError> {
        let lookout = rig.config.machine.park.xy();
        let frame = rig.look_from(lookout)?.image;
        let view = survey_display(&frame, rig.config.lens()?.as_ref(), rig.config.marked_corners())?
            .ok_or(RigError::NoDisplay)?;
        let rectifier = rectifier_for(&view);
        let blank = rectifier.rectify(&frame)?;
        let ink = Ink::of(&blank)?;
        let area = ink.blank_band()?;
        if area.height() < LEAST_BLANK {
            return Err(RigError::PageNotBlank);
        }
        Ok(Self {
            view,
            frame,
            lookout,
            floor: rig.config.machine.floor,
            area,
            rectifier,
            blank,
            taken: ink.stray_dots()?,
            ink,
        })
    }

    /// The share of the display that the arm hides in `frame`.
    pub fn covered_share(&self, frame: &Mat) -> Result<f64, RigError> {
        Ok(covered_share(&self.blank, &self.rectifier.rectify(frame)?)?)
    }

    pub fn is_clear(&self, frame: &Mat) -> Result<bool, RigError> {
        Ok(self.covered_share(frame)? < CLEAR_SHARE)
    }

    /// The share of the display in which two frames differ.
    pub fn difference(&self, first: &Mat, second: &Mat) -> Result<f64, RigError> {
        Ok(covered_share(&self.rectifier.rectify(first)?, &self.rectifier.rectify(second)?)?)
    }

    /// Moves the arm aside, and returns the dots that have appeared since the last time.
    pub fn new_marks(&mut self, rig: &mut Rig) -> Result<Vec<ScreenPoint>, RigError> {
        let arrived = rig.withdraw(self.lookout)?;
        let frame = rig.sharp_frame_after(arrived)?;
        let ink = Ink::of(&self.rectifier.rectify(&frame.image)?)?;
        let marks = ink.marks_since(&self.ink, self.area)?;
        self.ink = ink;
        self.taken.extend(&marks);
        Ok(marks)
    }

    /// The display's width in camera pixels.
    pub fn width_px(&self) -> f64 {
        let [left, right] = [0.0, 1.0].map(|x| self.view.to_camera(ScreenPoint::new(x, 0.5)));
        (right.x - left.x).hypot(right.y - left.y)
    }

    /// How many dots the page has, or may have.
    pub fn dot_count(&self) -> usize {
        self.taken.len()
    }

    /// The part of the page that is safe to aim at.
    pub fn room(&self, display_mm: [f64; 2]) -> ScreenRect {
        let [across, down] = display_mm.map(|size| MARGIN_MM / size);
        ScreenRect::new(
            across,
            self.area.top.max(0.05) + down,
            1.0 - across,
            self.area.bottom.min(0.95) - down,
        )
    }

    /// Reserves the free place nearest to `wanted`, if there is one close by.
    pub fn reserve(&mut self, wanted: ScreenPoint, display_mm: [f64; 2]) -> Option<ScreenPoint> {
        let room = self.room(display_mm);
        let spiral = (0..80).map(f64::from).map(|turn| {
            let (radius_mm, (sin, cos)) = (1.5 * turn.sqrt(), (turn * GOLDEN_ANGLE).sin_cos());
            let x = wanted.x + radius_mm * cos / display_mm[0];
            let y = wanted.y + radius_mm * sin / display_mm[1];
            ScreenPoint::new(x.max(room.left).min(room.right), y.max(room.top).min(room.bottom))
        });
        let is_free =
            |at: &ScreenPoint| self.taken.iter().all(|&dot| distance_mm(*at, dot, display_mm) >= SPACING_MM);
        let free = spiral.into_iter().find(is_free)?;
        self.taken.push(free);
        Some(free)
    }
}

pub(super) fn distance_mm(from: ScreenPoint, to: ScreenPoint, display_mm: [f64; 2]) -> f64 {
    ((to.x - from.x) * display_mm[0]).hypot((to.y - from.y) * display_mm[1])
}

/// The mark that each aim left: its nearest, if it is that mark's nearest aim too.
pub(super) fn match_marks(
    aims: &[ScreenPoint],
    marks: &[ScreenPoint],
    display_mm: [f64; 2],
) -> Vec<Option<ScreenPoint>> {
    const FURTHEST_MM: f64 = 8.0;
    let nearest = |to: ScreenPoint, among: &[ScreenPoint]| {
        let away = |other: &ScreenPoint| distance_mm(to, *other, display_mm);
        among.iter().copied().filter(|it| away(it) < FURTHEST_MM).min_by(|a, b| away(a).total_cmp(&away(b)))
    };
    aims.iter().map(|&aim| nearest(aim, marks).filter(|&mark| nearest(mark, aims) == Some(aim))).collect()
}
