//! Which screen is this? Two screens are the same when the same code draws them, whatever its data.
//!
//! [`Fingerprint`] is taprig's own answer. [`Judge`] also offers the published methods.

mod drawing;
mod evidence;
mod fingerprint;
mod hashes;
mod index;
mod judge;
mod mark;
mod pairing;
mod rules;
mod signature;
#[cfg(test)]
mod tests;
mod title;
mod wireframe;

use serde::{Deserialize, Serialize};

pub use drawing::draw;
pub use evidence::Evidence;
pub use fingerprint::Fingerprint;
pub use index::ScreenIndex;
pub use judge::{Description, Judge, Method};
pub use rules::Thresholds;

/// The outcome of comparing two screens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// From 0 to 1, on the method's own scale. For fingerprints, 0.5 is the dividing line.
    pub similarity: f32,
    /// Whether they are one screen.
    pub same: bool,
}
