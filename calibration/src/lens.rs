//! A camera's lens: a pinhole with radial distortion.

use nalgebra::Vector3;
use opencv::core::{Mat, MatTraitConst};
use serde::{Deserialize, Serialize};

use crate::{CalibrationError, CameraPoint, Homography, Result};

/// Focal length over frame diagonal of a typical webcam, which sees about 75° from corner to corner.
const TYPICAL_FOCAL: f64 = 0.65;

/// A pinhole camera with radial distortion, at one resolution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    /// The frame's width in pixels.
    pub width: u32,
    /// The frame's height in pixels.
    pub height: u32,
    /// The focal length in pixels.
    pub focal: f64,
    /// Where the optical axis meets the frame.
    pub centre: CameraPoint,
    /// `k1`, `k2` and `k3`: a point `r` focal lengths from the centre appears at
    /// `r (1 + k1 r² + k2 r⁴ + k3 r⁶)`.
    pub radial: [f64; 3],
}

impl Lens {
    /// A centred lens without distortion, with a typical webcam's angle of view.
    pub fn ideal(width: u32, height: u32) -> Self {
        let (across, down) = (f64::from(width), f64::from(height));
        let centre = CameraPoint { x: (across - 1.0) / 2.0, y: (down - 1.0) / 2.0 };
        Self { width, height, focal: TYPICAL_FOCAL * across.hypot(down), centre, radial: [0.0; 3] }
    }

    /// Where the camera shows a point that a perfect pinhole would put at `ideal`.
    pub fn distort(&self, ideal: CameraPoint) -> CameraPoint {
        self.scaled(ideal, self.magnification(self.radius_squared(ideal)))
    }

    /// Where a perfect pinhole would put a point that the camera shows at `seen`.
    pub fn undistort(&self, seen: CameraPoint) -> CameraPoint {
        let [k1, k2, k3] = self.radial;
        let seen_squared = self.radius_squared(seen);
        let mut scale = 1.0;
        for _ in 0..20 {
            let r2 = seen_squared * scale * scale;
            let slope = 1.0 + r2 * (3.0 * k1 + r2 * (5.0 * k2 + r2 * 7.0 * k3));
            let step = (scale * self.magnification(r2) - 1.0) / slope;
            // Far outside the frame the polynomial folds back, and no ideal point exists.
            if slope < 0.05 || step.abs() < 1e-12 {
                break;
            }
            scale -= step;
        }
        self.scaled(seen, scale)
    }

    /// Width over height of a real rectangle, given the map of the unit square onto its undistorted image.
    pub(crate) fn aspect_of(&self, rectangle: &Homography) -> f64 {
        let [across, down] = self.axes_of(rectangle);
        across.norm() / down.norm()
    }

    /// A plane's two axes in space, up to a shared scale, given its map onto undistorted pixels.
    pub(crate) fn axes_of(&self, plane: &Homography) -> [Vector3<f64>; 2] {
        [0, 1].map(|axis| {
            let [x, y, w] = plane.rows().map(|row| row[axis]);
            Vector3::new(x - self.centre.x * w, y - self.centre.y * w, self.focal * w)
        })
    }

    /// Refuses a frame of another size than this lens describes.
    pub(crate) fn check_size(&self, frame: &Mat) -> Result<()> {
        let (frame, lens) = ([frame.cols() as u32, frame.rows() as u32], [self.width, self.height]);
        if frame == lens { Ok(()) } else { Err(CalibrationError::FrameSize { frame, lens }) }
    }

    fn magnification(&self, r2: f64) -> f64 {
        let [k1, k2, k3] = self.radial;
        1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))
    }

    fn radius_squared(&self, point: CameraPoint) -> f64 {
        let (x, y) = (point.x - self.centre.x, point.y - self.centre.y);
        (x * x + y * y) / (self.focal * self.focal)
    }

    fn scaled(&self, point: CameraPoint, scale: f64) -> CameraPoint {
        let CameraPoint { x, y } = self.centre;
        CameraPoint { x: x + (point.x - x) * scale, y: y + (point.y - y) * scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wide() -> Lens {
        Lens { focal: 560.0, radial: [-0.23, 0.06, -0.007], ..Lens::ideal(1280, 960) }
    }

    #[test]
    fn undistorting_undoes_a_wide_lens() {
        for seen in [CameraPoint { x: 150.0, y: 110.0 }, CameraPoint { x: 900.0, y: 500.0 }, wide().centre] {
            let back = wide().distort(wide().undistort(seen));
            assert!((back.x - seen.x).hypot(back.y - seen.y) < 1e-6, "{seen:?} came back as {back:?}");
        }
        assert!(wide().undistort(CameraPoint { x: 150.0, y: 110.0 }).x < 0.0);
    }

    #[test]
    fn a_point_beyond_the_fold_stays_finite() {
        assert!(wide().undistort(CameraPoint { x: 0.0, y: 0.0 }).x.is_finite());
    }
}
