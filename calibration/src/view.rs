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
