//! Where the phone lies.

use nalgebra::{Rotation2, Vector2};
use rand::Rng;

use crate::firmware::Vector;
use crate::optics::PhonePose;

const BEZEL_MM: f64 = 3.0;
/// The world height of the table: a phone's thickness under the nominal glass.
pub(crate) const TABLE_Z_MM: f64 = -8.0;

/// As a person would put it down: within 10° of facing any side, up to 8 mm off centre, tilted up to 1°.
pub(crate) fn place_phone(display_mm: [f64; 2], random: &mut impl Rng) -> PhonePose {
    let heading_deg = 90.0 * f64::from(random.random_range(0..4)) + random.random_range(-10.0..10.0);
    let off_centre = any_direction(random) * 8.0 * random.random::<f64>().sqrt();
    let tilt_deg = any_direction(random) * random.random::<f64>().sqrt();
    PhonePose { centre_mm: off_centre.push(0.0).into(), heading_deg, tilt_deg: tilt_deg.into(), display_mm }
}

/// A unit vector on the table.
pub(crate) fn any_direction(random: &mut impl Rng) -> Vector2<f64> {
    Rotation2::new(random.random_range(0.0..std::f64::consts::TAU)) * Vector2::x()
}

/// Whether a point, in mm from the display's top left, is within `margin_mm` of the display.
pub(crate) fn near_display(phone: &PhonePose, at_mm: [f64; 2], margin_mm: f64) -> bool {
    (0..2).all(|axis| (-margin_mm..=phone.display_mm[axis] + margin_mm).contains(&at_mm[axis]))
}

/// The world height of the glass under a point, if the phone is there.
pub(crate) fn glass_under(phone: &PhonePose, point: Vector) -> Option<f64> {
    near_display(phone, phone.world_to_display(point.x, point.y), BEZEL_MM)
        .then(|| phone.glass_z(point.x, point.y))
}
