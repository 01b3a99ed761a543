//! Where the display lies in a camera's frames, and the upright picture of it.

use opencv::core::{self, Mat, Size, Vec2f};
use opencv::imgproc;
use serde::{Deserialize, Serialize};

use crate::{CameraPoint, Homography, Lens, Result, ScreenPoint};

/// The display as one camera sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DisplayView {
    /// The camera's lens.
    pub lens: Lens,
    /// Where the display's straight edges would meet, as seen through the lens, clockwise from the
    /// upright content's top left.
    pub corners: [CameraPoint; 4],
}

impl DisplayView {
    /// Where a point of the display's plane appears, also beyond the display's edges.
    pub fn to_camera(&self, point: ScreenPoint) -> CameraPoint {
        self.lens.distort(self.homography().apply([point.x, point.y]).into())
    }

    /// The point of the display's plane that appears at `point`, also beyond the display's edges.
    pub fn to_screen(&self, point: CameraPoint) -> ScreenPoint {
        let [x, y] = self.homography().inverse().apply(self.lens.undistort(point).into());
        ScreenPoint::new(x, y)
    }

    /// The map from screen fractions to undistorted camera pixels.
    pub fn homography(&self) -> Homography {
        Homography::from_unit_square(self.corners.map(|corner| self.lens.undistort(corner).into()))
    }

    /// The upright display's real width over its height, with perspective taken out.
    pub fn aspect(&self) -> f64 {
        self.lens.aspect_of(&self.homography())
    }

    /// The view whose rectified picture is this one's, turned clockwise.
    pub fn turned(&self, quarter_turns_clockwise: u8) -> Self {
        let mut corners = self.corners;
        corners.rotate_right(usize::from(quarter_turns_clockwise % 4));
        Self { lens: self.lens, corners }
    }

    /// The view of a display whose undistorted image is the unit square under `map`.
    pub(crate) fn from_homography(lens: Lens, map: &Homography) -> Self {
        let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        Self { lens, corners: square.map(|corner| lens.distort(map.apply(corner).into())) }
    }
}

/// Cuts the display out of frames, as an upright picture without perspective or distortion.
pub struct Rectifier {
    lens: Lens,
    size: Size,
    /// For each pixel of the picture, its place in the frame.
    sources: Vec<Vec2f>,
}

impl Rectifier {
    /// Prepares pictures of `width` by `height` pixels, which takes a few milliseconds.
    pub fn new(view: &DisplayView, width: i32, height: i32) -> Self {
        let pixel = [1.0 / f64::from(width), 1.0 / f64::from(height)];
        let map = Homography::scaling(pixel, pixel.map(|size| size / 2.0)).then(&view.homography());
        let mut sources = Vec::new();
        for row in 0..height {
            for column in 0..width {
                let seen = view.lens.distort(map.apply([column.into(), row.into()]).into());
                sources.push(Vec2f::from_array([seen.x as f32, seen.y as f32]));
            }
        }
        Self { lens: view.lens, size: Size::new(width, height), sources }
    }

    /// The display in `frame`. Whatever lies outside the frame is black.
    pub fn rectify(&self, frame: &Mat) -> Result<Mat> {
        self.lens.check_size(frame)?;
        let sources = Mat::new_size_with_data(self.size, &self.sources)?;
        let mut picture = Mat::default();
        imgproc::remap_def(frame, &mut picture, &sources, &core::no_array(), imgproc::INTER_LINEAR)?;
        Ok(picture)
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Rotation3, Vector3};
    use opencv::core::{Scalar, Vec3b};
    use opencv::prelude::*;

    use super::*;
    use crate::CalibrationError;

    /// A 60 x 130 mm display, leaning 25° under a distorting lens.
    fn leaning() -> DisplayView {
        let lens = Lens { radial: [-0.15, 0.0, 0.0], ..Lens::ideal(640, 480) };
        let corners = [[-30.0, -65.0], [30.0, -65.0], [30.0, 65.0], [-30.0, 65.0]].map(|[x, y]| {
            let at = Rotation3::from_euler_angles(0.44, 0.1, 0.3) * Vector3::new(x, y, 0.0)
                + Vector3::new(20.0, 0.0, 220.0);
            lens.distort(
                [lens.centre.x + lens.focal * at.x / at.z, lens.centre.y + lens.focal * at.y / at.z].into(),
            )
        });
        DisplayView { lens, corners }
    }

    #[test]
    fn perspective_does_not_change_the_aspect() {
        assert!((leaning().aspect() - 60.0 / 130.0).abs() < 1e-6);
        assert!((leaning().turned(1).aspect() - 130.0 / 60.0).abs() < 1e-6);
    }

    #[test]
    fn a_clockwise_turn_takes_the_top_left_to_the_top_right() {
        let point = leaning().turned(1).to_screen(leaning().to_camera(ScreenPoint::new(-0.1, 0.2)));
        assert!((point.x - 0.8).abs() < 1e-6 && (point.y + 0.1).abs() < 1e-6, "{point:?}");
    }

    #[test]
    fn the_rectified_picture_has_each_point_at_its_fraction() {
        let blank = |rows| {
            Mat::new_rows_cols_with_default(rows, 640, Vec3b::opencv_type(), Scalar::all(0.0)).unwrap()
        };
        let (mut frame, rectifier) = (blank(480), Rectifier::new(&leaning(), 100, 200));
        *frame.at_2d_mut::<Vec3b>(150, 400).unwrap() = Vec3b::all(255);
        let picture = rectifier.rectify(&frame).unwrap();
        let pixels = picture.data_typed::<Vec3b>().unwrap();
        let brightest = (0..pixels.len()).max_by_key(|&at| pixels[at][0]).unwrap();
        let expected = leaning().to_screen([400.0, 150.0].into());
        assert_eq!(
            [brightest % 100, brightest / 100],
            [(expected.x * 100.0) as usize, (expected.y * 200.0) as usize]
        );
        assert!(matches!(rectifier.rectify(&blank(360)), Err(CalibrationError::FrameSize { .. })));
    }
}
