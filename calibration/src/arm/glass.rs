//! The height of the glass, learnt from dabs that did or did not leave a mark.

use firmware_bridge::{ArmPoint, ArmXy, GlassPlane};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::monomials;

/// The unit of X and Y in the polynomial.
const SPAN_MM: f64 = 50.0;
const TERMS: usize = 6;
/// The chance that a dab's outcome says nothing of its depth: a lost touch, or a speck taken for a mark.
const FLUKE: f64 = 0.01;

/// The height at which the phone begins to feel the stylus, in the arm's coordinates.
///
/// The glass is flat, but a jointed arm sags, so in its coordinates the surface is curved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glass {
    origin: ArmXy,
    terms: [f64; TERMS],
}

impl Glass {
    /// The height under `position`.
    pub fn z_at(&self, position: ArmXy) -> f64 {
        self.basis(position).dot(&DVector::from_column_slice(&self.terms))
    }

    /// The plane that is exact at `from` and `to`, for the gate to plan a stroke between them with.
    pub fn plane_along(&self, from: ArmXy, to: ArmXy) -> GlassPlane {
        // A quadratic's slope at the middle of a chord is the chord's slope.
        let middle = ArmXy::new((from.x + to.x) / 2.0, (from.y + to.y) / 2.0);
        let rise = |dx: f64, dy: f64| {
            self.z_at(ArmXy::new(middle.x + dx, middle.y + dy))
                - self.z_at(ArmXy::new(middle.x - dx, middle.y - dy))
        };
        let (slope_x, slope_y) = (rise(0.5, 0.0), rise(0.0, 0.5));
        GlassPlane { z_at_origin: self.z_at(from) - slope_x * from.x - slope_y * from.y, slope_x, slope_y }
    }

    fn basis(&self, position: ArmXy) -> DVector<f64> {
        monomials([(position.x - self.origin.x) / SPAN_MM, (position.y - self.origin.y) / SPAN_MM], TERMS)
    }
}

/// A Gaussian belief about the [`Glass`], sharpened by each dab (assumed-density filtering).
#[derive(Clone, Debug)]
pub struct GlassSearch {
    glass: Glass,
    covariance: DMatrix<f64>,
    /// How well the machine repeats a height, as a standard deviation in mm.
    repeatability_mm: f64,
}

impl GlassSearch {
    /// Starts from a first mark at `contact`, where a dab `step_mm` higher had left none.
    pub fn new(contact: ArmPoint, step_mm: f64, jointed: bool) -> Self {
        // Per span: a tilt of 1° is 0.87 mm.
        let (tilt_mm, sag_mm, repeatability_mm) = if jointed { (1.0, 0.4, 0.15) } else { (0.7, 0.0, 0.04) };
        let doubts = [step_mm / 3.0, tilt_mm, tilt_mm, sag_mm, sag_mm, sag_mm];
        let mut terms = [0.0; TERMS];
        terms[0] = contact.z + step_mm / 2.0;
        Self {
            glass: Glass { origin: contact.xy(), terms },
            covariance: DMatrix::from_diagonal(
                &DVector::from_column_slice(&doubts).map(|doubt| doubt * doubt),
            ),
            repeatability_mm,
        }
    }

    /// The best guess so far.
    pub fn glass(&self) -> &Glass {
        &self.glass
    }

    /// The standard deviation of the height under `position`, in mm.
    pub fn doubt_mm(&self, position: ArmXy) -> f64 {
        let basis = self.glass.basis(position);
        basis.dot(&(&self.covariance * &basis)).max(0.0).sqrt()
    }

    /// Takes in whether a dab down to `dab` left a mark.
    pub fn observe(&mut self, dab: ArmPoint, marked: bool) {
        let influence = &self.covariance * self.glass.basis(dab.xy());
        let spread = self.doubt_mm(dab.xy()).hypot(self.repeatability_mm);
        let sign = if marked { 1.0 } else { -1.0 };
        let expectedness = sign * (self.glass.z_at(dab.xy()) - dab.z) / spread;
        let density = (-expectedness * expectedness / 2.0).exp() / std::f64::consts::TAU.sqrt();
        let pull = (1.0 - 2.0 * FLUKE) * density / (FLUKE + (1.0 - 2.0 * FLUKE) * normal_below(expectedness));
        for (term, influence) in self.glass.terms.iter_mut().zip(&influence) {
            *term += sign * pull * influence / spread;
        }
        self.covariance -=
            &influence * influence.transpose() * (pull * (pull + expectedness) / spread.powi(2));
    }
}

/// The standard normal distribution function, within 0.0002.
fn normal_below(z: f64) -> f64 {
    1.0 / (1.0 + (-1.5976 * z - 0.070566 * z.powi(3)).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dabs_at_the_expected_height_find_a_tilted_glass_despite_a_lost_one() {
        let truth = |at: ArmXy| -4.8 + 0.015 * (at.x - 100.0) - 0.008 * at.y;
        let mut search = GlassSearch::new(ArmPoint::new(100.0, 0.0, -5.0), 1.0, false);
        for index in 0..30 {
            let (angle, radius) = (f64::from(index) * 2.4, (20.0 + 3.0 * f64::from(index)).min(50.0));
            let at = ArmXy::new(100.0 + radius * angle.cos(), radius * angle.sin());
            let z = search.glass().z_at(at);
            search.observe(at.at(z), z < truth(at));
        }
        let corner = ArmXy::new(150.0, 30.0);
        search.observe(corner.at(truth(corner) - 0.6), false);
        assert!((search.glass().z_at(corner) - truth(corner)).abs() < 0.12);
        assert!(search.doubt_mm(corner) < 0.12);
    }

    #[test]
    fn the_plane_of_a_stroke_meets_curved_glass_at_both_ends() {
        let glass = Glass { origin: ArmXy::new(200.0, 0.0), terms: [-3.0, 0.5, -0.2, 0.4, 0.1, -0.3] };
        let (from, to) = (ArmXy::new(170.0, -40.0), ArmXy::new(230.0, 25.0));
        for end in [from, to] {
            assert!((glass.plane_along(from, to).z_at(end) - glass.z_at(end)).abs() < 1e-9);
        }
    }
}
