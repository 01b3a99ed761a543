//! How the display has moved in its own plane, fitted to sightings of its landmarks.

use nalgebra::{Matrix3, SMatrix, SVector};

use super::landmarks::{Landmark, Outline, outwards};
use crate::Homography;
use crate::line::{Pixel, robust_weight};

/// Shift across and down, and turn; scale, stretch, shear and two keystones, which a nudged camera
/// adds; and how far bright things have swollen over dark ones with exposure and focus, on the body
/// and at the display's edge.
type Terms = SVector<f64, 10>;

/// How large each term is expected to be, in display widths and radians.
const EXPECTED: [f64; 10] = [1.0, 1.0, 1.0, 0.002, 0.001, 0.001, 0.003, 0.003, 0.002, 0.002];
/// The uncertainty of one sighting. Neighbours share their errors, so it is more than their scatter.
const SIGHTING_ERROR: f64 = 0.002;
/// The furthest that a sighting may be from its landmark and still agree with a motion.
const AGREEMENT: f64 = 0.002;

/// Where an edge was seen near a landmark, in the plane of the calibration.
pub struct Sighting<'a> {
    pub landmark: &'a Landmark,
    pub at: Pixel,
}

/// The display's movement since calibration.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion(Terms);

impl Motion {
    /// This motion followed by a shift and a turn about the display's middle.
    pub fn nudged(mut self, shift: Pixel, turn: f64) -> Self {
        self.0[0] += shift.x;
        self.0[1] += shift.y;
        self.0[2] += turn;
        self
    }

    pub fn homography(&self) -> Homography {
        let [x, y, turn, scale, stretch, shear, keystone_x, keystone_y, ..] = self.0.data.0[0];
        let (sin, cos) = turn.sin_cos();
        let rigid = Matrix3::new(cos, -sin, x, sin, cos, y, 0.0, 0.0, 1.0);
        let warp = Matrix3::new(
            scale + stretch,
            shear,
            0.0,
            shear,
            scale - stretch,
            0.0,
            -keystone_x,
            -keystone_y,
            0.0,
        );
        Homography::from_matrix(rigid * (Matrix3::identity() + warp))
    }

    /// This motion, seen with the exposure and focus of `other`.
    pub fn with_swelling_of(mut self, other: &Self) -> Self {
        self.0.fixed_rows_mut::<2>(8).copy_from(&other.0.fixed_rows::<2>(8));
        self
    }

    /// The motion near this one that best explains sightings made up to `range` from their landmarks.
    ///
    /// Most nudges are rigid, and the other terms would bend to fit the arm's edges, so they are
    /// set free only when that explains clearly more.
    pub fn fitted(self, sightings: &[Sighting], range: f64) -> Option<Self> {
        let rigid = self.fitted_within(sightings, range, 0.15)?;
        let free = self.fitted_within(sightings, range, 1.0)?;
        Some(if free.merit(sightings) > 1.04 * rigid.merit(sightings) { free } else { rigid })
    }

    fn merit(&self, sightings: &[Sighting]) -> f64 {
        let back = self.homography().inverse();
        sightings.iter().map(|it| robust_weight(self.miss(&back, it), 1.5 * AGREEMENT)).sum()
    }

    /// Robust least squares, with the terms that bend the picture held to `freedom` times their expected size.
    fn fitted_within(mut self, sightings: &[Sighting], range: f64, freedom: f64) -> Option<Self> {
        let mut expected = Terms::from(EXPECTED);
        expected.fixed_rows_mut::<5>(3).scale_mut(freedom);
        let stiffness = expected.map(|size| (SIGHTING_ERROR / size).powi(2));
        for limit in [1.5 * range, range, 0.6 * range, 1.5 * AGREEMENT, 1.5 * AGREEMENT] {
            let back = self.homography().inverse();
            let mut normal = SMatrix::from_diagonal(&stiffness);
            let mut moment = -stiffness.component_mul(&self.0);
            for sighting in sightings {
                let (miss, effects) = (self.miss(&back, sighting), effects(sighting.landmark));
                let weight = robust_weight(miss, limit) * sighting.landmark.outline.trust();
                normal.ger(weight, &effects, &effects, 1.0);
                moment.axpy(weight * miss, &effects, 1.0);
            }
            self.0 += normal.cholesky()?.solve(&moment);
        }
        Some(self)
    }

    /// Roughly how far the display's ends are from where `other` puts them.
    pub fn distance(&self, other: &Self) -> f64 {
        (self.0 - other.0).fixed_rows::<3>(0).norm()
    }

    /// The landmarks whose sightings agree with this motion.
    pub fn explained<'a>(&self, sightings: &[Sighting<'a>]) -> Vec<&'a Landmark> {
        let back = self.homography().inverse();
        sightings.iter().filter(|it| self.miss(&back, it).abs() < AGREEMENT).map(|it| it.landmark).collect()
    }

    /// How far outside its landmark a sighting lies, once this motion is undone by `back`.
    fn miss(&self, back: &Homography, Sighting { landmark, at }: &Sighting) -> f64 {
        let swelling = effects(landmark).fixed_rows::<2>(8).dot(&self.0.fixed_rows::<2>(8));
        outwards(landmark.side).dot(&(Pixel::from(back.apply((*at).into())) - landmark.at)) - swelling
    }
}

/// How far outwards a unit of each term moves a landmark.
fn effects(landmark: &Landmark) -> Terms {
    let ([x, y], [u, v]): ([f64; 2], [f64; 2]) = (landmark.at.into(), outwards(landmark.side).into());
    let (radial, bloom) = (u * x + v * y, -landmark.rising.dot(&outwards(landmark.side)));
    let [body, display] = if landmark.outline == Outline::Display { [0.0, bloom] } else { [bloom, 0.0] };
    [u, v, v * x - u * y, radial, u * x - v * y, u * y + v * x, x * radial, y * radial, body, display].into()
}
