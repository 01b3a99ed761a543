//! Points and planes in the machine's frame: millimetres, Z up.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A position of the stylus tip. It is stored as `[x, y, z]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
pub struct ArmPoint {
    /// Along the X axis, in mm.
    pub x: f64,
    /// Along the Y axis, in mm.
    pub y: f64,
    /// Height, in mm.
    pub z: f64,
}

impl ArmPoint {
    /// A point from its coordinates in mm.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The point seen from above.
    pub fn xy(self) -> ArmXy {
        ArmXy::new(self.x, self.y)
    }

    /// Straight-line distance in mm.
    pub fn distance(self, other: Self) -> f64 {
        self.xy().distance(other.xy()).hypot(self.z - other.z)
    }

    pub(crate) fn axes(self) -> [f64; 3] {
        self.into()
    }

    pub(crate) fn is_finite(self) -> bool {
        self.axes().iter().all(|axis| axis.is_finite())
    }
}

impl From<[f64; 3]> for ArmPoint {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<ArmPoint> for [f64; 3] {
    fn from(point: ArmPoint) -> Self {
        [point.x, point.y, point.z]
    }
}

impl Add for ArmPoint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for ArmPoint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl fmt::Display for ArmPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} Z{:.2}", self.xy(), self.z)
    }
}

/// A position seen from above. It is stored as `[x, y]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct ArmXy {
    /// Along the X axis, in mm.
    pub x: f64,
    /// Along the Y axis, in mm.
    pub y: f64,
}

impl ArmXy {
    /// A position from its coordinates in mm.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// This position at height `z`.
    pub fn at(self, z: f64) -> ArmPoint {
        ArmPoint::new(self.x, self.y, z)
    }

    /// Straight-line distance in mm.
    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    /// The position `share` of the way to `other`; beyond it when `share` is over 1.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }
}

impl From<[f64; 2]> for ArmXy {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<ArmXy> for [f64; 2] {
    fn from(point: ArmXy) -> Self {
        [point.x, point.y]
    }
}

impl fmt::Display for ArmXy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "X{:.2} Y{:.2}", self.x, self.y)
    }
}

/// The height at which the stylus meets the phone's glass.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GlassPlane {
    /// Height at X0 Y0, in mm.
    pub z_at_origin: f64,
    /// Rise per mm along X.
    pub slope_x: f64,
    /// Rise per mm along Y.
    pub slope_y: f64,
}

impl GlassPlane {
    /// Height of the glass under `position`, in mm.
    pub fn z_at(&self, position: ArmXy) -> f64 {
        self.z_at_origin + self.slope_x * position.x + self.slope_y * position.y
    }
}
