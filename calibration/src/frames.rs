//! Points in each frame of reference. Only a calibration converts between them.

use serde::{Deserialize, Serialize};

/// A position in a camera frame, in pixels, with `(0, 0)` at the centre of the top left pixel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CameraPoint {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl From<[f64; 2]> for CameraPoint {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<CameraPoint> for [f64; 2] {
    fn from(point: CameraPoint) -> Self {
        [point.x, point.y]
    }
}

/// A position on the display as fractions of its size: `(0, 0)` is the top left corner of the
/// upright picture and `(1, 1)` the bottom right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScreenPoint {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl ScreenPoint {
    /// The middle of the display.
    pub const CENTRE: Self = Self::new(0.5, 0.5);

    /// A point from fractions of the display's width and height.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }
}

/// An upright rectangle on the display, in the fractions of [`ScreenPoint`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScreenRect {
    /// The left edge.
    pub left: f64,
    /// The top edge.
    pub top: f64,
    /// The right edge.
    pub right: f64,
    /// The bottom edge.
    pub bottom: f64,
}

impl ScreenRect {
    /// The whole display.
    pub const WHOLE: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// A rectangle from its four edges.
    pub const fn new(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self { left, top, right, bottom }
    }

    /// As a fraction of the display's width.
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    /// As a fraction of the display's height.
    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    /// As a fraction of the display's area; zero for an empty rectangle.
    pub fn area(&self) -> f64 {
        self.width().max(0.0) * self.height().max(0.0)
    }

    /// The middle.
    pub fn centre(&self) -> ScreenPoint {
        ScreenPoint::new((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    /// Whether `point` is inside or on an edge.
    pub fn contains(&self, point: ScreenPoint) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.top..=self.bottom).contains(&point.y)
    }

    /// The part that both cover, which has no area if they are apart.
    pub fn intersection(&self, other: &Self) -> Self {
        Self::new(
            self.left.max(other.left),
            self.top.max(other.top),
            self.right.min(other.right),
            self.bottom.min(other.bottom),
        )
    }

    /// The smallest rectangle around both.
    pub fn union(&self, other: &Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    /// Intersection over union, from 0 to 1.
    pub fn overlap(&self, other: &Self) -> f64 {
        let shared = self.intersection(other).area();
        if shared > 0.0 { shared / (self.area() + other.area() - shared) } else { 0.0 }
    }
}
