//! Pictures that let a person check what was found.

use opencv::core::{Mat, MatTraitConst, Point, Scalar};
use opencv::imgproc;

use crate::{CameraPoint, Result};

/// A copy of `photo` with the display outlined in green and its top edge in red.
pub fn draw_corners(photo: &Mat, corners: [CameraPoint; 4]) -> Result<Mat> {
    let mut drawing = photo.try_clone()?;
    let points = corners.map(|corner| Point::new(corner.x.round() as i32, corner.y.round() as i32));
    let thickness = (photo.cols().max(photo.rows()) / 600).max(1);
    for side in 0..4 {
        let colour =
            if side == 0 { Scalar::new(0.0, 0.0, 255.0, 0.0) } else { Scalar::new(0.0, 220.0, 0.0, 0.0) };
        imgproc::line(
            &mut drawing,
            points[side],
            points[(side + 1) % 4],
            colour,
            thickness,
            imgproc::LINE_AA,
            0,
        )?;
    }
    Ok(drawing)
}
