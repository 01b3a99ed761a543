//! Tells a nudged phone from a nudged camera, by whether the table moved with the display.

use opencv::core::{self, Mat, Point, Scalar, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use crate::grey::{luma, resized, warped};
use crate::{DisplayView, Homography, Result, ScreenPoint};

const SCALE: f64 = 0.25;
/// The phone's body and its glow reach this far beyond the display, in display widths.
const BODY_MARGIN: f64 = 0.3;
/// An explanation must correlate this well, and this much better than the other.
const LEAST_CORRELATION: f64 = 0.35;
const LEAST_LEAD: f64 = 0.12;

/// What was nudged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nudged {
    /// The table stayed where it was in the frame.
    Phone,
    /// The table moved with the display.
    Camera,
}

/// Why the display went from `before` in one frame to `after` in another. `None` if the table is too
/// plain to tell, or if both have moved.
pub fn what_was_nudged(before: (&Mat, &DisplayView), after: (&Mat, &DisplayView)) -> Result<Option<Nudged>> {
    let (old, new) = (texture(before.0)?, texture(after.0)?);
    let mut table = Mat::new_size_with_default(new.size()?, core::CV_8UC1, Scalar::all(255.0))?;
    for view in [before.1, after.1] {
        fill_display(&mut table, view, BODY_MARGIN, SCALE)?;
    }
    let scaled = |view: &DisplayView| view.corners.map(|corner| [corner.x * SCALE, corner.y * SCALE]);
    let pairs: Vec<_> = scaled(after.1).into_iter().zip(scaled(before.1)).collect();
    let Some(source_of) = Homography::fit(&pairs) else { return Ok(None) };
    let stayed = correlation(&old, &new, &table)?;
    let followed = correlation(&warped(&old, &source_of, new.size()?)?, &new, &table)?;
    let clear = stayed.max(followed) >= LEAST_CORRELATION && (stayed - followed).abs() >= LEAST_LEAD;
    Ok(clear.then_some(if stayed > followed { Nudged::Phone } else { Nudged::Camera }))
}

/// A copy of `frame` with the display blacked out, which may be stored whatever the phone showed.
pub fn without_display(frame: &Mat, view: &DisplayView) -> Result<Mat> {
    let mut copy = frame.try_clone()?;
    fill_display(&mut copy, view, 0.01, 1.0)?;
    Ok(copy)
}

/// Blacks out the display and `margin` display widths around it, in a frame at `scale`.
fn fill_display(frame: &mut Mat, view: &DisplayView, margin: f64, scale: f64) -> Result<()> {
    let (across, down) = ([-margin, 1.0 + margin], [-margin * view.aspect(), 1.0 + margin * view.aspect()]);
    let outline =
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| view.to_camera(ScreenPoint::new(across[x], down[y])));
    let outline: Vector<Point> =
        outline.iter().map(|at| Point::new((at.x * scale) as i32, (at.y * scale) as i32)).collect();
    Ok(imgproc::fill_convex_poly_def(frame, &outline, Scalar::all(0.0))?)
}

/// Fine detail without the lighting, clipped so that the arm's few strong edges cannot outvote the table.
fn texture(frame: &Mat) -> Result<Mat> {
    const CLIP: f32 = 5.0;
    let (mut fine, mut coarse, mut detail) = (Mat::default(), Mat::default(), Mat::default());
    resized(&luma(frame)?, SCALE)?.convert_to_def(&mut fine, core::CV_32F)?;
    imgproc::blur_def(&fine, &mut coarse, core::Size::new(7, 7))?;
    core::subtract_def(&fine, &coarse, &mut detail)?;
    detail.data_typed_mut::<f32>()?.iter_mut().for_each(|level| *level = level.clamp(-CLIP, CLIP));
    Ok(detail)
}

fn correlation(first: &Mat, second: &Mat, mask: &Mat) -> Result<f64> {
    let pairs = first.data_typed::<f32>()?.iter().zip(second.data_typed::<f32>()?);
    let mut sums = [0.0; 3];
    for ((&a, &b), _) in pairs.zip(mask.data_bytes()?).filter(|(_, inside)| **inside > 0) {
        sums = [sums[0] + f64::from(a * b), sums[1] + f64::from(a * a), sums[2] + f64::from(b * b)];
    }
    Ok(sums[0] / (sums[1] * sums[2]).sqrt().max(f64::EPSILON))
}
