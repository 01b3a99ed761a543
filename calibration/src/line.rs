//! Straight lines in a picture, and the robust statistics that fit them.

use nalgebra::Vector2;

use crate::CameraPoint;

/// A point or a direction in pixels.
pub type Pixel = Vector2<f64>;

impl From<CameraPoint> for Pixel {
    fn from(point: CameraPoint) -> Self {
        Self::new(point.x, point.y)
    }
}

impl From<Pixel> for CameraPoint {
    fn from(pixel: Pixel) -> Self {
        Self { x: pixel.x, y: pixel.y }
    }
}

/// A directed line. Going along it in a picture, its normal points to the right.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub origin: Pixel,
    /// Of unit length.
    pub direction: Pixel,
}

impl Line {
    pub fn through(from: Pixel, to: Pixel) -> Self {
        Self { origin: from, direction: (to - from).normalize() }
    }

    /// The line nearest to weighted points, directed like `self`.
    pub fn refitted(&self, points: impl Iterator<Item = (Pixel, f64)> + Clone) -> Self {
        let total: f64 = points.clone().map(|(_, weight)| weight).sum();
        let origin = points.clone().map(|(point, weight)| point * weight).sum::<Pixel>() / total;
        let (mut stretch, mut shear) = (0.0, 0.0);
        for (point, weight) in points {
            let [x, y]: [f64; 2] = (point - origin).into();
            stretch += weight * (x * x - y * y);
            shear += weight * 2.0 * x * y;
        }
        let (sin, cos) = (f64::atan2(shear, stretch) / 2.0).sin_cos();
        let direction = Pixel::new(cos, sin);
        Self { origin, direction: direction * direction.dot(&self.direction).signum() }
    }

    pub fn normal(&self) -> Pixel {
        Pixel::new(-self.direction.y, self.direction.x)
    }

    /// How far `point` is to the right of the line.
    pub fn offset(&self, point: Pixel) -> f64 {
        self.direction.perp(&(point - self.origin))
    }

    /// How far `point` is along the line from its origin.
    pub fn along(&self, point: Pixel) -> f64 {
        self.direction.dot(&(point - self.origin))
    }

    /// Where the two lines cross; not finite if they are parallel.
    pub fn crossing(&self, other: &Self) -> Pixel {
        self.origin + self.direction * (other.offset(self.origin) / self.direction.perp(&other.direction))
    }
}

/// The corners of four sides, each corner being the start of the side with its index.
pub fn corners_of(sides: &[Line; 4]) -> [Pixel; 4] {
    std::array::from_fn(|index| sides[(index + 3) % 4].crossing(&sides[index]))
}

/// Whether the corners go clockwise round a convex shape.
pub fn is_clockwise(corners: &[Pixel; 4]) -> bool {
    (0..4).all(|i| (corners[(i + 1) % 4] - corners[i]).perp(&(corners[(i + 2) % 4] - corners[i])) > 0.0)
}

/// The value that `share` of `values` lie below, or 0 if there are none.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f64 * share).round() as usize, f64::total_cmp).1
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

/// Tukey's weight: 1 for no residual, falling to 0 at `limit`.
pub fn robust_weight(residual: f64, limit: f64) -> f64 {
    (1.0 - (residual / limit).powi(2)).max(0.0).powi(2)
}

/// 0 at `from`, 1 at `to`, linear between them and flat beyond.
pub fn ramp(value: f64, from: f64, to: f64) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
