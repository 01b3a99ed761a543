//! Recognises the part of the arm that carries the stylus, so that the camera can tell where the arm is.

use nalgebra::{Matrix2, Vector2};
use opencv::core::{self, Mat, Point, Rect, Size};
use opencv::imgproc;
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grey::{luma, resized};
use crate::{CameraPoint, Result};

/// Frames are matched at this scale, which also forgives a soft focus.
const SCALE: f64 = 0.5;
/// The side of the patch that is recognised, and how far from the stylus's tip it may lie, at the glass.
const PATCH_MM: f64 = 26.0;
const REACH_MM: f64 = 60.0;
/// The patch keeps this far from the frame's edge, so that it is still in view after a nudge.
const EDGE_ROOM_MM: f64 = 11.0;
/// The least normalised correlation of a sighting.
const LEAST_LIKENESS: f32 = 0.65;
/// How much faster than a point on the glass the patch may move, being nearer to the camera.
const MAGNIFICATION: std::ops::Range<f64> = 0.5..2.5;

/// A frame taken after a small move from the pose at which the arm is to be recognised.
pub struct Wiggle<'a> {
    /// The move, in the arm's X and Y.
    pub moved_mm: [f64; 2],
    /// The whole camera frame.
    pub frame: &'a Mat,
}

/// Where a recognisable patch of the arm appears at one pose, and how it moves about there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carriage {
    /// The patch's left, top and side in the scaled reference frame.
    patch: [i32; 3],
    /// The arm's X and Y per scaled pixel.
    mm_per_pixel: Matrix2<f64>,
}

impl Carriage {
    /// Picks the patch near `tip` that changes most under both `wiggles`, as only a moving part with
    /// corners does. `None` if no such patch follows the arm.
    pub fn learn(
        reference: &Mat,
        wiggles: [Wiggle; 2],
        tip: CameraPoint,
        glass_pixels_per_mm: f64,
    ) -> Result<Option<Self>> {
        let (still, per_mm) = (scaled(reference)?, glass_pixels_per_mm * SCALE);
        let moved = [scaled(wiggles[0].frame)?, scaled(wiggles[1].frame)?];
        let (side, reach) = ((PATCH_MM * per_mm) as i32, (REACH_MM * per_mm) as i32);
        let near_tip = grown(Rect::new((tip.x * SCALE) as i32, (tip.y * SCALE) as i32, 0, 0), reach, &still);
        let room = (EDGE_ROOM_MM * per_mm) as i32;
        let near_tip = near_tip & Rect::new(room, room, still.cols() - 2 * room, still.rows() - 2 * room);
        if near_tip.width <= side || near_tip.height <= side {
            return Ok(None);
        }
        let patch = liveliest_patch(&still, &moved, near_tip, side)?;
        let template = Mat::roi(&still, patch)?.try_clone()?;
        let shifts =
            [shift_of(&template, patch, &moved[0], side)?, shift_of(&template, patch, &moved[1], side)?];
        let [Some(first), Some(second)] = shifts else { return Ok(None) };
        let moves = wiggles.map(|wiggle| Vector2::from(wiggle.moved_mm));
        let Some(per_shift) = Matrix2::from_columns(&[first, second]).try_inverse() else { return Ok(None) };
        let mm_per_pixel = Matrix2::from_columns(&moves) * per_shift;
        let plausible =
            mm_per_pixel.singular_values().iter().all(|mm| MAGNIFICATION.contains(&(mm * per_mm).recip()));
        Ok(plausible.then_some(Self { patch: [patch.x, patch.y, side], mm_per_pixel }))
    }

    /// Prepares to look for the patch, given the frame that it was learnt or last anchored in.
    pub fn finder(&self, reference: &Mat) -> Result<CarriageFinder> {
        let template = Mat::roi(&scaled(reference)?, self.rect())?.try_clone()?;
        Ok(CarriageFinder { carriage: self.clone(), template })
    }

    /// The same patch for a camera that has moved, so that it now sees the arm `offset_mm` from its pose.
    pub fn anchored(&self, offset_mm: [f64; 2]) -> Self {
        let shift = self.mm_per_pixel.try_inverse().unwrap_or_default() * Vector2::from(offset_mm);
        let [x, y, side] = self.patch;
        Self { patch: [x + shift.x.round() as i32, y + shift.y.round() as i32, side], ..*self }
    }

    fn rect(&self) -> Rect {
        Rect::new(self.patch[0], self.patch[1], self.patch[2], self.patch[2])
    }
}

/// Looks for a [`Carriage`] in frames.
pub struct CarriageFinder {
    carriage: Carriage,
    template: Mat,
}

impl CarriageFinder {
    /// How far the arm is from its pose, in its X and Y, or `None` if it is nowhere in the frame.
    /// The answer is exact near the pose, and about a tenth out far from it.
    pub fn offset_mm(&self, frame: &Mat) -> Result<Option<[f64; 2]>> {
        let (picture, patch) = (scaled(frame)?, self.carriage.rect());
        let shift = match shift_of(&self.template, patch, &picture, patch.width / 8)? {
            None => shift_of(&self.template, patch, &picture, picture.cols() + picture.rows())?,
            nearby => nearby,
        };
        Ok(shift.map(|shift| (self.carriage.mm_per_pixel * shift).into()))
    }
}

fn scaled(frame: &Mat) -> Result<Mat> {
    resized(&luma(frame)?, SCALE)
}

fn grown(rect: Rect, margin: i32, within: &Mat) -> Rect {
    Rect::new(rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin)
        & Rect::new(0, 0, within.cols(), within.rows())
}

fn liveliest_patch(still: &Mat, moved: &[Mat; 2], area: Rect, side: i32) -> Result<Rect> {
    let change = |moved: &Mat| -> Result<Mat> {
        let mut change = Mat::default();
        core::absdiff(&Mat::roi(still, area)?, &Mat::roi(moved, area)?, &mut change)?;
        Ok(change)
    };
    let (mut both, mut summed, mut best) = (Mat::default(), Mat::default(), Point::default());
    core::min(&change(&moved[0])?, &change(&moved[1])?, &mut both)?;
    let (window, corner) = (Size::new(side, side), Point::new(0, 0));
    imgproc::box_filter(&both, &mut summed, core::CV_32F, window, corner, true, core::BORDER_CONSTANT)?;
    let whole_patches = Mat::roi(&summed, Rect::new(0, 0, area.width - side, area.height - side))?;
    core::min_max_loc(&whole_patches, None, None, None, Some(&mut best), &core::no_array())?;
    Ok(Rect::new(area.x + best.x, area.y + best.y, side, side))
}

/// How far from `home` the template lies in `picture`, to a fraction of a pixel, if it is within `range`.
fn shift_of(template: &Mat, home: Rect, picture: &Mat, range: i32) -> Result<Option<Vector2<f64>>> {
    let area = grown(home, range, picture);
    if area.width < home.width || area.height < home.height {
        return Ok(None);
    }
    let (mut likeness, mut peak) = (Mat::default(), Point::default());
    imgproc::match_template_def(
        &Mat::roi(picture, area)?,
        template,
        &mut likeness,
        imgproc::TM_CCOEFF_NORMED,
    )?;
    core::min_max_loc(&likeness, None, None, None, Some(&mut peak), &core::no_array())?;
    let at = |dx: i32, dy: i32| likeness.at_2d::<f32>(peak.y + dy, peak.x + dx).ok().copied();
    // A peak on the border may be the flank of one beyond it, so it needs both neighbours.
    let refined = |dx: i32, dy: i32| {
        let (before, top, after) =
            (at(-dx, -dy)?, at(0, 0).filter(|&top| top >= LEAST_LIKENESS)?, at(dx, dy)?);
        Some(f64::from((after - before) / (2.0 * (2.0 * top - before - after)).max(f32::EPSILON)))
    };
    let whole = Vector2::new(f64::from(area.x + peak.x - home.x), f64::from(area.y + peak.y - home.y));
    Ok(refined(1, 0).zip(refined(0, 1)).map(|(x, y)| whole + Vector2::new(x, y)))
}
