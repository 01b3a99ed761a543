//! What is in front of the camera. World frame: mm, Z up, origin at the nominal middle of the glass.

use std::sync::Arc;

use nalgebra::Vector3;

use super::projection::Plane;
use crate::picture::Picture;

/// Everything that one frame shows.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// Where the phone lies.
    pub phone: PhonePose,
    /// What it shows. The warped picture is reused for as long as this is the same `Arc`.
    pub screen: &'a Arc<Picture>,
    /// Where the arm is.
    pub arm: ArmPose,
}

/// Where the phone lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhonePose {
    /// The middle of the display, on the glass.
    pub centre_mm: [f64; 3],
    /// Anticlockwise from above; at 0 the phone's top points to world +Y.
    pub heading_deg: f64,
    /// Slope of the glass along world X and Y.
    pub tilt_deg: [f64; 2],
    /// Width and height of the display, in portrait.
    pub display_mm: [f64; 2],
}

impl PhonePose {
    /// The world position of a point given in mm from the display's top left.
    pub fn display_to_world(&self, at_mm: [f64; 2]) -> [f64; 3] {
        self.glass().point(at_mm).into()
    }

    /// The point of the glass under world `x`, `y`, in mm from the display's top left.
    pub fn world_to_display(&self, x: f64, y: f64) -> [f64; 2] {
        let glass = self.glass();
        let offset = Vector3::new(x, y, self.glass_z(x, y)) - glass.origin;
        [offset.dot(&glass.x_axis), offset.dot(&glass.y_axis)]
    }

    /// Height of the glass's plane at world `x`, `y`.
    pub fn glass_z(&self, x: f64, y: f64) -> f64 {
        let [slope_x, slope_y] = self.slopes();
        let [centre_x, centre_y, centre_z] = self.centre_mm;
        centre_z + (x - centre_x) * slope_x + (y - centre_y) * slope_y
    }

    /// The glass, with its origin at the display's top left, X to the right and Y down.
    pub(super) fn glass(&self) -> Plane {
        let [slope_x, slope_y] = self.slopes();
        let (sin, cos) = self.heading_deg.to_radians().sin_cos();
        let normal = Vector3::new(-slope_x, -slope_y, 1.0).normalize();
        let x_axis = Vector3::new(cos, sin, cos * slope_x + sin * slope_y).normalize();
        let y_axis = x_axis.cross(&normal);
        let [width, height] = self.display_mm;
        let origin = Vector3::from(self.centre_mm) - (x_axis * width + y_axis * height) / 2.0;
        Plane { origin, x_axis, y_axis }
    }

    fn slopes(&self) -> [f64; 2] {
        self.tilt_deg.map(|tilt| tilt.to_radians().tan())
    }
}

/// Where the arm is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmPose {
    /// The lowest point of the stylus. The carriage is centred above it.
    pub tip_mm: [f64; 3],
    /// The tip's velocity.
    pub velocity_mm_s: [f64; 3],
    /// Direction from the carriage to the arm's base, anticlockwise from world +X.
    pub reaches_from_deg: f64,
}
