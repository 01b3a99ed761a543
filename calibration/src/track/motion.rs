//! How the display has moved in its own plane, fitted to sightings of its landmarks.

use nalgebra::{Matrix3, SMatrix, SVector};

use super::landmarks::{Landmark, Outline, outwards};
use crate::Homography;
use crate::line::{Pixel, robust_weight};

/// Shift across and down, and turn; scale, stretch, shear and two keystones, which a nudged camera
/// adds; and how much the body and the display seem to have swollen, as exposure and focus make them.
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

    /// The furthest that a corner of the display lies from where `other` puts it.
    pub fn distance(&self, other: &Self, half_size: Pixel) -> f64 {
        let maps = [self, other].map(Self::homography);
        let gap = |signs: [f64; 2]| {
            let [a, b] =
                maps.map(|map| Pixel::from(map.apply([half_size.x * signs[0], half_size.y * signs[1]])));
            (a - b).norm()
        };
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].into_iter().map(gap).fold(0.0, f64::max)
    }

    /// The motion near this one that best explains sightings made up to `range` from their landmarks.
    pub fn fitted(mut self, sightings: &[Sighting], range: f64) -> Option<Self> {
        let stiffness = Terms::from(EXPECTED).map(|size| (SIGHTING_ERROR / size).powi(2));
        for limit in [1.5 * range, range, 0.6 * range, 1.5 * AGREEMENT, 1.5 * AGREEMENT] {
            let back = self.homography().inverse();
            let mut normal = SMatrix::from_diagonal(&stiffness);
            let mut moment = -stiffness.component_mul(&self.0);
            for sighting in sightings {
                let (miss, effects) = (self.miss(&back, sighting), effects(sighting.landmark));
                let weight = robust_weight(miss, limit);
                normal.ger(weight, &effects, &effects, 1.0);
                moment.axpy(weight * miss, &effects, 1.0);
            }
            self.0 += normal.cholesky()?.solve(&moment);
        }
        Some(self)
    }

    pub fn explains(&self, sighting: &Sighting) -> bool {
        self.miss(&self.homography().inverse(), sighting).abs() < AGREEMENT
    }

    /// How far outside its landmark a sighting lies, once this motion is undone by `back`.
    fn miss(&self, back: &Homography, Sighting { landmark, at }: &Sighting) -> f64 {
        let swelling = self.0[if landmark.outline == Outline::Body { 8 } else { 9 }];
        outwards(landmark.side).dot(&(Pixel::from(back.apply((*at).into())) - landmark.at)) - swelling
    }
}

/// How far outwards a unit of each term moves a landmark.
fn effects(landmark: &Landmark) -> Terms {
    let ([x, y], [u, v]): ([f64; 2], [f64; 2]) = (landmark.at.into(), outwards(landmark.side).into());
    let (radial, is_body) = (u * x + v * y, f64::from(landmark.outline == Outline::Body));
    [
        u,
        v,
        v * x - u * y,
        radial,
        u * x - v * y,
        u * y + v * x,
        x * radial,
        y * radial,
        is_body,
        1.0 - is_body,
    ]
    .into()
}
