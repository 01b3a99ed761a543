//! Projective maps between two planes.

use nalgebra::{Matrix3, SMatrix, SVector, Vector3};
use serde::{Deserialize, Serialize};

/// An invertible projective map from one plane to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Homography(Matrix3<f64>);

impl Homography {
    /// The map that moves nothing.
    pub fn identity() -> Self {
        Self(Matrix3::identity())
    }

    /// The least-squares map through `(from, to)` pairs. `None` for fewer than four pairs, or for
    /// pairs that do not fix a map, such as points on one line.
    pub fn fit(pairs: &[([f64; 2], [f64; 2])]) -> Option<Self> {
        if pairs.len() < 4 {
            return None;
        }
        let from = Self::normalising(pairs.iter().map(|pair| pair.0))?;
        let to = Self::normalising(pairs.iter().map(|pair| pair.1))?;
        // The centroid stays finite, so the last entry of the normalised matrix can be fixed at 1.
        let mut normal = SMatrix::<f64, 8, 8>::zeros();
        let mut moment = SVector::<f64, 8>::zeros();
        for &(source, target) in pairs {
            let ([x, y], [u, v]) = (from.apply(source), to.apply(target));
            for (row, value) in [
                ([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y], u),
                ([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y], v),
            ] {
                let row = SVector::from(row);
                normal += row * row.transpose();
                moment += row * value;
            }
        }
        let factors = normal.cholesky()?;
        let pivots = factors.l_dirty().diagonal();
        let h = factors.solve(&moment);
        let map = Matrix3::new(h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], 1.0);
        let is_fixed = pivots.min() > 1e-6 * pivots.max() && map.determinant().abs() > 1e-9;
        is_fixed.then(|| from.then(&Self(map)).then(&to.inverse()))
    }

    /// Where `point` goes.
    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [a, b, c] = &self.0.data.0;
        let w = a[2] * x + b[2] * y + c[2];
        [(a[0] * x + b[0] * y + c[0]) / w, (a[1] * x + b[1] * y + c[1]) / w]
    }

    /// The map that undoes this one.
    pub fn inverse(&self) -> Self {
        // The adjugate is the inverse up to a scale, which a projective map ignores.
        let [a, b, c] = self.0.data.0.map(Vector3::from);
        let adjugate = Matrix3::from_columns(&[b.cross(&c), c.cross(&a), a.cross(&b)]).transpose();
        Self(adjugate.normalize())
    }

    /// This map followed by `other`.
    pub fn then(&self, other: &Self) -> Self {
        Self(other.0 * self.0)
    }

    /// The matrix, row by row, as OpenCV's warps take it.
    pub fn rows(&self) -> [[f64; 3]; 3] {
        self.0.transpose().into()
    }

    /// The map of the unit square onto `corners`, clockwise from `(0, 0)`.
    pub(crate) fn from_unit_square(corners: [[f64; 2]; 4]) -> Self {
        let [a, b, c, d] = corners.map(|[x, y]| Vector3::new(x, y, 1.0));
        // Weights that make the four homogeneous corners a parallelogram.
        let volume = |p: Vector3<f64>, q: Vector3<f64>| p.cross(&q).dot(&c);
        let (along, down) = (volume(a, d) / volume(b, d), volume(a, b) / volume(d, b));
        Self(Matrix3::from_columns(&[b * along - a, d * down - a, a]))
    }

    /// Scales each axis and then shifts.
    pub(crate) fn scaling(scale: [f64; 2], shift: [f64; 2]) -> Self {
        Self(Matrix3::new(scale[0], 0.0, shift[0], 0.0, scale[1], shift[1], 0.0, 0.0, 1.0))
    }

    pub(crate) fn from_matrix(matrix: Matrix3<f64>) -> Self {
        Self(matrix)
    }

    /// Brings points to the origin and to unit spread, which keeps the fit well conditioned.
    fn normalising(points: impl ExactSizeIterator<Item = [f64; 2]> + Clone) -> Option<Self> {
        let count = points.len() as f64;
        let [x, y] = [0, 1].map(|axis| points.clone().map(|point| point[axis]).sum::<f64>() / count);
        let spread = points.map(|point| (point[0] - x).hypot(point[1] - y)).sum::<f64>() / count;
        spread.is_normal().then(|| Self::scaling([1.0 / spread; 2], [-x / spread, -y / spread]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [[f64; 2]; 4] = [[500.0, 100.0], [930.0, 140.0], [900.0, 1000.0], [420.0, 950.0]];

    fn assert_near(a: [f64; 2], b: [f64; 2]) {
        assert!((a[0] - b[0]).hypot(a[1] - b[1]) < 1e-6, "{a:?} is not {b:?}");
    }

    #[test]
    fn the_unit_square_lands_on_the_corners_and_comes_back() {
        let map = Homography::from_unit_square(CORNERS);
        for (from, to) in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].into_iter().zip(CORNERS) {
            assert_near(map.apply(from), to);
            assert_near(map.then(&map.inverse()).apply(from), from);
        }
    }

    #[test]
    fn a_fit_recovers_the_map() {
        let map = Homography::from_unit_square(CORNERS);
        let points = [[0.1, 0.1], [0.9, 0.2], [0.8, 0.9], [0.2, 0.7], [0.5, 0.4]];
        let fitted = Homography::fit(&points.map(|point| (point, map.apply(point)))).unwrap();
        assert_near(fitted.apply([1.2, -0.3]), map.apply([1.2, -0.3]));
    }

    #[test]
    fn points_that_fix_no_map_are_refused() {
        let on_a_line = [0.0, 1.0, 2.0, 3.0, 4.0].map(|t| ([t, 2.0 * t], [t, t]));
        assert_eq!(Homography::fit(&on_a_line), None);
        assert_eq!(Homography::fit(&CORNERS.map(|corner| (corner, corner))[..3]), None);
        assert_eq!(Homography::fit(&CORNERS.map(|corner| (corner, [f64::NAN; 2]))), None);
    }
}
