//! One mark of a fingerprint, and the ways in which two can correspond.

use serde::{Deserialize, Serialize};

use super::signature::Signature;

/// How far, in points, the same thing may seem to move between frames.
pub const PLAY: f32 = 5.0;
/// Signatures that correlate this well show the same words.
const SAME_LOOK: f32 = 0.72;

/// A line of text, an icon or a detail. Lengths are in points, near enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub left: f32,
    pub width: f32,
    /// Of its middle, from the top of the screen.
    pub y: f32,
    pub height: f32,
    /// How much it tells: 1 for clear words, little for icons and what is faded or in a picture.
    pub weight: f32,
    /// In grey levels.
    pub contrast: f32,
    pub signature: Signature,
}

impl Mark {
    pub fn x(&self) -> f32 {
        self.left + self.width / 2.0
    }

    pub fn right(&self) -> f32 {
        self.left + self.width
    }

    pub fn is_words(&self) -> bool {
        self.weight >= 0.45
    }

    /// Whether it shows the same words or icon, at any size.
    pub fn looks_like(&self, other: &Self) -> bool {
        let same_width = (self.width - other.width).abs() <= 3.0 + 0.03 * self.width;
        let same_shape = || ratio(self.width * other.height, other.width * self.height) <= 1.15;
        (same_width || same_shape()) && self.signature.correlation(&other.signature) >= SAME_LOOK
    }

    /// Whether `other` is as high on its screen as this would be after moving down by `shift`.
    pub fn is_level_with(&self, other: &Self, shift: f32) -> bool {
        (self.y + shift - other.y).abs() <= PLAY
    }

    /// Whether they share their left edge, their middle or their right edge.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        let offsets = [self.left - other.left, self.x() - other.x(), self.right() - other.right()];
        offsets.iter().any(|offset| offset.abs() <= PLAY)
    }

    /// Whether the letters could be of one size, given that words differ in their tall letters.
    pub fn is_sized_like(&self, other: &Self) -> bool {
        ratio(self.height, other.height) <= 1.45
    }
}

/// The larger over the smaller.
pub fn ratio(a: f32, b: f32) -> f32 {
    a.max(b) / a.min(b).max(f32::EPSILON)
}
