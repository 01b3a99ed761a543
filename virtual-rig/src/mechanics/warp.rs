//! The smooth error of a jointed arm: wrong link lengths bend and stretch its plane, and it sags as it reaches.

use nalgebra::{DMatrix, SMatrix, SVector, Vector2};
use rand::Rng;

use crate::firmware::Vector;
use crate::optics::PhonePose;

/// The worst sideways error over the display that the best affine map leaves.
const NON_AFFINE_MM: f64 = 2.0;
/// The unit of length of the polynomials: about half of a display's length.
const SCALE_MM: f64 = 75.0;
/// The sideways stretch that wrong link lengths add, at most.
const STRETCH: f64 = 0.015;
/// The sag that grows with reach, and the bowl on top of it, each at `SCALE_MM` from the middle.
const SAG_MM: f64 = 0.6;
const BOWL_MM: f64 = 0.3;

type Terms = SVector<f64, 9>;

pub(super) struct Warp {
    /// World X and Y error for each of the `terms`.
    sideways: SMatrix<f64, 2, 9>,
    towards_base: Vector2<f64>,
}

impl Warp {
    pub fn new(phone: &PhonePose, towards_base: Vector2<f64>, random: &mut impl Rng) -> Self {
        let weight = |term| match term {
            0..2 => 0.0,
            2..5 => 1.0,
            _ => 0.3,
        };
        let sideways = SMatrix::from_fn(|_, term| weight(term) * random.random_range(-1.0..1.0));
        let mut warp = Self { sideways, towards_base };
        warp.sideways *= NON_AFFINE_MM / warp.worst_non_affine_mm(phone);
        let stretch = SMatrix::<f64, 2, 2>::from_fn(|_, _| random.random_range(-STRETCH..STRETCH) * SCALE_MM);
        warp.sideways.fixed_columns_mut::<2>(0).copy_from(&stretch);
        warp
    }

    /// How far the tip is from where it should be. It is zero at the world's origin.
    pub fn at(&self, world: Vector2<f64>) -> Vector {
        let point = world / SCALE_MM;
        let height = SAG_MM * point.dot(&self.towards_base) - BOWL_MM * point.norm_squared();
        (self.sideways * terms(point)).push(height)
    }

    fn worst_non_affine_mm(&self, phone: &PhonePose) -> f64 {
        let [width, height] = phone.display_mm;
        let on_display =
            |index: u8| [f64::from(index % 9) / 8.0 * width, f64::from(index / 9) / 16.0 * height];
        let points: Vec<_> =
            (0..9 * 17).map(|index| Vector::from(phone.display_to_world(on_display(index))).xy()).collect();
        let affine = DMatrix::from_fn(points.len(), 3, |row, column| points[row].push(1.0)[column]);
        let errors = DMatrix::from_fn(points.len(), 2, |row, axis| self.at(points[row])[axis]);
        let basis = affine.qr().q();
        let left = &errors - &basis * (basis.transpose() * &errors);
        left.row_iter().map(|error| error.norm()).fold(0.0, f64::max)
    }
}

fn terms(point: Vector2<f64>) -> Terms {
    let (x, y) = (point.x, point.y);
    [x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y].into()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::placement::place_phone;

    #[test]
    fn no_affine_map_takes_it_out() {
        for seed in 0..10 {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let phone = place_phone([68.0, 147.0], random);
            let warp = Warp::new(&phone, Vector2::x(), random);
            assert!((warp.worst_non_affine_mm(&phone) - 2.0).abs() < 1e-6);
            // An affine error at the middle of a line would be the mean of those at its ends.
            let error = |at_mm| warp.at(Vector::from(phone.display_to_world(at_mm)).xy()).xy();
            let bow = |start, end| ((error(start) + error(end)) / 2.0 - error([34.0, 73.5])).norm();
            assert!(bow([0.0, 0.0], [68.0, 147.0]).max(bow([68.0, 0.0], [0.0, 147.0])) > 1.0, "seed {seed}");
        }
    }
}
