//! How a machine happens to stand on the table.

use nalgebra::{Matrix2, Rotation2, Vector2};
use rand::Rng;

use super::{Frame, Linkage, PARK_HEIGHT_MM};
use crate::firmware::Vector;
use crate::optics::PhonePose;

pub(super) struct Mount {
    /// The machine coordinates of the world's origin.
    origin: Vector,
    /// Turns machine X and Y into the world's, and may mirror them.
    axes: Matrix2<f64>,
    towards_base: Vector2<f64>,
}

impl Mount {
    /// A gantry reaches in from the left or right of the picture, and its Y motor may be wired either way
    /// round. A jointed arm, being short, stands by one of the phone's long sides.
    pub fn new(frame: &Frame, phone: &PhonePose, random: &mut impl Rng) -> Self {
        let centre = Vector2::from(frame.centre);
        let (base, side_deg, mirrored) = match frame.linkage {
            Linkage::Jointed => (Vector2::zeros(), (phone.heading_deg / 90.0).round() * 90.0, false),
            Linkage::Gantry => (Vector::from(frame.park).xy(), 0.0, random.random()),
            Linkage::Delta => (Vector::from(frame.park).xy(), 0.0, false),
        };
        let base_deg =
            side_deg + 180.0 * f64::from(random.random_range(0..2)) + random.random_range(-3.0..3.0);
        let towards_base = Rotation2::new(base_deg.to_radians()) * Vector2::x();
        let mirror = Matrix2::new(1.0, 0.0, 0.0, if mirrored { -1.0 } else { 1.0 });
        let unturned = mirror * (base - centre);
        let axes = Rotation2::new(base_deg.to_radians() - unturned.y.atan2(unturned.x)) * mirror;
        Self { origin: centre.push(frame.park[2] - PARK_HEIGHT_MM), axes, towards_base }
    }

    pub fn to_world(&self, machine: Vector) -> Vector {
        let offset = machine - self.origin;
        (self.axes * offset.xy()).push(offset.z)
    }

    /// A unit vector in the world, from its origin to the side that the arm comes from.
    pub fn towards_base(&self) -> Vector2<f64> {
        self.towards_base
    }
}
