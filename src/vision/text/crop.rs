//! Cuts a line of text out of a screen.

use opencv::core::{self, Mat, Rect, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::vision::ink::resized;

/// Engines expect some background around the letters. In heights of the line.
const MARGIN_ABOVE: f64 = 0.25;
const MARGIN_BESIDE: f64 = 0.3;
/// Longer lines are squeezed, which bounds the time and memory that one can take.
const MAX_ASPECT: f64 = 50.0;

/// `line` with the margins that engines expect.
pub fn for_reading(screen: &Mat, line: Rect) -> opencv::Result<Mat> {
    let margin = |heights: f64| (heights * f64::from(line.height)).round() as i32;
    with_margin(screen, line, Size::new(margin(MARGIN_BESIDE), margin(MARGIN_ABOVE)))
}

/// A copy of `area` and a margin around it. Beyond the screen, its edge is repeated.
pub fn with_margin(screen: &Mat, area: Rect, margin: Size) -> opencv::Result<Mat> {
    let (x, y) = (margin.width, margin.height);
    let mut crop = Mat::default();
    // Given a view, OpenCV takes the border from the image around it for as far as there is any.
    core::copy_make_border_def(&screen.roi(area)?, &mut crop, y, y, x, x, core::BORDER_REPLICATE)?;
    Ok(crop)
}

/// `crop` scaled to `height_px`, and made `stretch` times as wide as would be in proportion.
pub fn to_height(crop: &Mat, height_px: i32, stretch: f64) -> opencv::Result<Mat> {
    let aspect = (stretch * f64::from(crop.cols()) / f64::from(crop.rows())).clamp(0.5, MAX_ASPECT);
    let size = Size::new((aspect * f64::from(height_px)).round() as i32, height_px);
    resized(crop, size, if crop.rows() > height_px { imgproc::INTER_AREA } else { imgproc::INTER_CUBIC })
}

pub fn grey(crop: &Mat) -> opencv::Result<Mat> {
    let mut grey = Mat::default();
    imgproc::cvt_color_def(crop, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    Ok(grey)
}
