//! The reasons for which two screens count as one.

use serde::Serialize;

use super::{Evidence, Verdict};

/// This many lines in a column of their own are something laid over the page.
const FOREIGN_LINES: f32 = 1.7;
/// A template shows itself by pictures over this share of the screen,
const PICTURES: f32 = 0.04;
/// or by this many labels beside as many values.
const FIELDS: f32 = 2.5;

/// The share of marks that each reason needs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Thresholds {
    /// Shared, for one page in another state or scrolled.
    pub page: f32,
    /// Shared, for one dialog, menu or drawer.
    pub layer: f32,
    /// Contained, for one list with other entries.
    pub list: f32,
    /// Aligned, for one template with another title.
    pub template: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { page: 0.5, layer: 0.55, list: 0.85, template: 0.75 }
    }
}

impl Thresholds {
    /// The strongest reason decides. The more the screens must differ for a reason to be needed, the
    /// less it can score, so that the nearest screen is the most alike.
    pub fn verdict(&self, evidence: &Evidence) -> Verdict {
        let reasons = [
            (self.unchanged(evidence), 1.0),
            (self.same_content(evidence), 0.9),
            (self.same_list(evidence), 0.7),
            (self.same_template(evidence), 0.7),
        ];
        let scores = reasons
            .into_iter()
            .filter_map(|(grade, best)| Some(grade?.min(0.5 + (grade? - 0.5).max(0.0) * (2.0 * best - 1.0))));
        let similarity = scores.fold(0.2 * (evidence.shared + evidence.aligned), f32::max);
        Verdict { similarity, same: similarity >= 0.5 }
    }

    /// Holds even if the detector disagrees with itself about the layers.
    fn unchanged(&self, evidence: &Evidence) -> Option<f32> {
        (evidence.same_title && evidence.foreign_lines < FOREIGN_LINES)
            .then(|| grade(evidence.unchanged, 0.85))
    }

    fn same_content(&self, evidence: &Evidence) -> Option<f32> {
        let threshold = match evidence.top_layers {
            0 => self.page,
            1 => (1.0 + self.layer) / 2.0,
            _ => self.layer,
        };
        (is_comparable(evidence) && evidence.same_title).then(|| grade(evidence.shared, threshold))
    }

    fn same_list(&self, evidence: &Evidence) -> Option<f32> {
        let applies = evidence.top_layers == 0
            && evidence.same_title
            && evidence.same_heading
            && evidence.other_buttons < FOREIGN_LINES;
        (is_comparable(evidence) && applies).then(|| grade(evidence.contained, self.list))
    }

    fn same_template(&self, evidence: &Evidence) -> Option<f32> {
        let is_rich = evidence.pictures >= PICTURES
            || (evidence.labels.min(evidence.values) >= FIELDS && evidence.other_buttons < 0.45);
        (is_comparable(evidence) && evidence.top_layers != 1 && is_rich)
            .then(|| grade(evidence.aligned, self.template))
    }
}

fn is_comparable(evidence: &Evidence) -> bool {
    evidence.same_keyboard && evidence.foreign_lines < FOREIGN_LINES
}

/// Rescales a share so that `threshold` becomes a half.
fn grade(share: f32, threshold: f32) -> f32 {
    if share < threshold {
        0.5 * share / threshold
    } else {
        0.5 + 0.5 * (share - threshold) / (1.0 - threshold)
    }
}
