//! The reasons for which two screens count as one.

use serde::Serialize;

use super::{Evidence, Verdict};

/// The share of marks that stay put when nothing has happened, for all the camera's noise.
const UNCHANGED: f32 = 0.85;
/// One word, two lines and three lines, as weights. Short words weigh less than 1.
const A_WORD: f32 = 0.45;
const TWO_LINES: f32 = 1.7;
const THREE_LINES: f32 = 2.5;
/// A scrim takes more contrast than this factor.
const DIMMED: f32 = 1.5;
/// Two lists with other entries still share this much: their bars and the icons in their rows.
const LIST_FRAME: f32 = 0.2;
/// The share of the screen that pictures cover in a rich template, and in a gallery.
const TEMPLATE_PICTURES: f32 = 0.04;
const GALLERY_PICTURES: f32 = 0.35;
/// The share of its top bar that a gallery keeps. Pictures slide under it and leave marks there.
const GALLERY_BAR: f32 = 0.7;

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
    /// The strongest reason decides. Each has a ceiling, lower for reasons that allow more difference, so
    /// that of several matches the most alike is the nearest.
    pub fn verdict(&self, evidence: &Evidence) -> Verdict {
        let reasons = [
            (unchanged(evidence), 1.0),
            (self.same_content(evidence), 0.9),
            (self.same_list(evidence), 0.7),
            (self.same_template(evidence), 0.7),
            (same_gallery(evidence), 0.6),
        ];
        let capped =
            |grade: f32, ceiling: f32| grade.min(0.5 + (grade - 0.5).max(0.0) * (2.0 * ceiling - 1.0));
        let scores = reasons.into_iter().filter_map(|(grade, ceiling)| Some(capped(grade?, ceiling)));
        let resemblance = 0.2 * (evidence.shared + evidence.aligned);
        let similarity = scores.fold(resemblance, f32::max);
        Verdict { similarity, same: similarity >= 0.5 }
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
        let is_list = evidence.values >= THREE_LINES && evidence.shared >= LIST_FRAME;
        (is_list && has_one_name(evidence)).then(|| grade(evidence.contained, self.list))
    }

    /// Layout alone is not enough, since any two menus have one layout.
    fn same_template(&self, evidence: &Evidence) -> Option<f32> {
        let has_fields =
            evidence.labels.min(evidence.values) >= THREE_LINES && evidence.other_buttons < A_WORD;
        let is_rich = has_fields || evidence.pictures >= TEMPLATE_PICTURES;
        let applies = is_comparable(evidence) && evidence.top_layers != 1 && is_rich;
        applies.then(|| grade(evidence.aligned, self.template))
    }
}

/// Holds even if the detector disagrees with itself about the layers.
fn unchanged(evidence: &Evidence) -> Option<f32> {
    (evidence.same_title && !is_overlaid(evidence)).then(|| grade(evidence.unchanged, UNCHANGED))
}

/// Other pictures under the same bar.
fn same_gallery(evidence: &Evidence) -> Option<f32> {
    (evidence.pictured >= GALLERY_PICTURES && has_one_name(evidence))
        .then(|| grade(evidence.top_bar, GALLERY_BAR))
}

/// Two bare pages with one title, one heading and the same buttons.
fn has_one_name(evidence: &Evidence) -> bool {
    let names_agree = evidence.same_title && evidence.same_heading && evidence.other_buttons < TWO_LINES;
    is_comparable(evidence) && evidence.top_layers == 0 && names_agree
}

fn is_comparable(evidence: &Evidence) -> bool {
    evidence.same_keyboard && !is_overlaid(evidence)
}

/// Lines in a column of their own, or new words on a dimmed page, are a layer that the detector missed.
fn is_overlaid(evidence: &Evidence) -> bool {
    evidence.foreign_lines >= if evidence.fading >= DIMMED { A_WORD } else { TWO_LINES }
}

/// Rescales a share so that `threshold` becomes a half.
fn grade(share: f32, threshold: f32) -> f32 {
    if share < threshold {
        0.5 * share / threshold
    } else {
        0.5 + 0.5 * (share - threshold) / (1.0 - threshold)
    }
}
