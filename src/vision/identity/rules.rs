//! The reasons for which two screens count as one.

use super::{Evidence, Verdict};

/// How much of each kind of evidence is enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    unchanged: f32,
    shared: f32,
    aligned: f32,
    template: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { unchanged: 0.9, shared: 0.65, aligned: 0.8, template: 0.9 }
    }
}

impl Thresholds {
    /// The best reason decides.
    pub fn verdict(&self, evidence: &Evidence) -> Verdict {
        let mut similarity = 0.4 * evidence.unchanged;
        if evidence.same_layers {
            similarity = grade(evidence.unchanged, self.unchanged);
            let likeness = match evidence.same_title {
                true => grade(evidence.shared, self.shared).max(grade(evidence.aligned, self.aligned)),
                false if !evidence.pictured => 0.0,
                false => grade(evidence.aligned, self.template).min(grade(evidence.shared, 0.3)),
            };
            similarity = similarity.max(likeness.min(0.25 + likeness / 2.0));
        }
        Verdict { similarity, same: similarity >= 0.5 }
    }
}

/// Rescales a share so that `threshold` becomes a half.
fn grade(share: f32, threshold: f32) -> f32 {
    if share < threshold {
        0.5 * share / threshold
    } else {
        0.5 + 0.5 * (share - threshold) / (1.0 - threshold)
    }
}
