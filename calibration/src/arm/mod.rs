//! The arm's side of a calibration: where a point of the screen is, how high the glass is there, and
//! where the camera sees the arm.

mod carriage;
mod glass;
mod touch_map;

pub use carriage::{Carriage, CarriageFinder, Wiggle};
pub use glass::{Glass, GlassSearch};
pub use touch_map::{Contact, TouchMap};

/// The first `count` (at most 10) monomials of a position, by degree: 3 are a plane and 6 a quadratic.
fn monomials([u, v]: [f64; 2], count: usize) -> nalgebra::DVector<f64> {
    let all = [1.0, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v];
    nalgebra::DVector::from_column_slice(&all[..count])
}
