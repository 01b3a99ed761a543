//! What callers ask the stylus to do on the glass.

use std::time::Duration;

use crate::ArmXy;

/// One contact with the glass, from landing to leaving.
#[derive(Debug, Clone, PartialEq)]
pub struct Stroke {
    /// Where the stylus lands.
    pub start: ArmXy,
    /// The contact wanted before the path starts; with no path, the whole contact. The time spent
    /// under the surface while descending and rising counts towards it.
    pub hold: Duration,
    /// Straight moves along the glass. Empty for a tap or a long press.
    pub path: Vec<Glide>,
    /// How the stylus leaves.
    pub lift: Lift,
    /// The next stroke is the second of a double tap, so lift only just clear.
    pub quick_follow: bool,
}

impl Stroke {
    /// A contact of `hold` that stays in one place: a tap or a long press.
    pub fn press(at: ArmXy, hold: Duration) -> Self {
        Self { start: at, hold, path: Vec::new(), lift: Lift::AtRest(Duration::ZERO), quick_follow: false }
    }
}

/// A straight move along the glass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glide {
    /// Where it ends.
    pub to: ArmXy,
    /// The speed wanted. The machine's top speed caps it.
    pub speed_mm_s: f64,
}

/// How a stroke ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lift {
    /// Stay still on the glass for this long first, so that a list does not coast.
    AtRest(Duration),
    /// Leave the glass at full speed at the path's end, and brake in the air: a fling.
    InMotion,
}
