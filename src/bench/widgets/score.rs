//! Scores detections against labels. Boxes are in pixels of the labelled image.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use calibration::ScreenRect;
use serde::{Deserialize, Deserializer, Serialize};

use crate::vision::widgets::WidgetClass::{self, Checkbox, Image, Radio, Slider, Text};

/// A line of `labels.jsonl`.
#[derive(Debug, Deserialize)]
pub struct LabelledScreen {
    /// The file's name.
    pub image: String,
    widgets: Vec<Mark>,
    #[serde(default)]
    regions: Vec<Region>,
    window: Option<[f64; 4]>,
    /// Only fully labelled screens have these, and only those label sliders.
    lines: Option<Vec<[f64; 4]>>,
}

/// A widget, labelled or found.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Mark {
    pub class: WidgetClass,
    #[serde(rename = "box", deserialize_with = "edges")]
    pub bounds: ScreenRect,
    /// Text or an icon inside a button: finding it counts neither way.
    #[serde(default)]
    pub nested: bool,
    pub checked: Option<bool>,
    pub disabled: Option<bool>,
}

#[derive(Debug, Deserialize)]
struct Region {
    source_class: String,
    #[serde(rename = "box", deserialize_with = "edges")]
    bounds: ScreenRect,
}

fn edges<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ScreenRect, D::Error> {
    Deserialize::deserialize(deserializer).map(rect)
}

/// A rectangle from `[x0, y0, x1, y1]`.
pub(crate) fn rect([left, top, right, bottom]: [f64; 4]) -> ScreenRect {
    ScreenRect::new(left, top, right, bottom)
}

impl LabelledScreen {
    /// Labels leave out the status bar, all that is outside a drawer or window, and mostly sliders.
    fn covers(&self, mark: &Mark) -> bool {
        let region = |name| self.regions.iter().rfind(|region| region.source_class == name).map(|r| r.bounds);
        let holds = |area: ScreenRect| area.contains(mark.bounds.centre());
        let in_front = self.window.map(rect).or(region("Drawer")).is_none_or(holds);
        in_front
            && !region("UpperTaskBar").is_some_and(holds)
            && (mark.class != Slider || self.lines.is_some())
    }
}

/// Counts of right, spurious and missed answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "Rates")]
pub struct Tally {
    right: u32,
    spurious: u32,
    missed: u32,
}

#[derive(Serialize)]
struct Rates {
    precision: f64,
    recall: f64,
    f1: f64,
    labelled: u32,
}

impl From<Tally> for Rates {
    fn from(tally: Tally) -> Self {
        let (found, labelled) = (tally.right + tally.spurious, tally.right + tally.missed);
        Self {
            precision: share(tally.right, found),
            recall: share(tally.right, labelled),
            f1: tally.f1(),
            labelled,
        }
    }
}

/// To three places; zero out of nothing.
pub(crate) fn share(part: u32, whole: u32) -> f64 {
    (1000.0 * f64::from(part) / f64::from(whole.max(1))).round() / 1000.0
}

impl Tally {
    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.right, 2 * self.right + self.spurious + self.missed)
    }

    fn note(&mut self, said: bool, truth: bool) {
        self.right += u32::from(said && truth);
        self.spurious += u32::from(said && !truth);
        self.missed += u32::from(!said && truth);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rates { precision, recall, f1, labelled } = (*self).into();
        write!(f, "F1 {f1:.3}  precision {precision:.3}  recall {recall:.3}  of {labelled}")
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.spurious += other.spurious;
        self.missed += other.missed;
    }
}

/// The scores over a set of screens.
#[derive(Debug, Default, Serialize)]
pub struct Scores {
    /// Boxes that overlap a label by half, whatever their class.
    #[serde(rename = "box")]
    pub boxes: Tally,
    /// The same, with the right class.
    pub box_and_class: Tally,
    /// Controls whose centre is on a labelled control.
    pub tap: Tally,
    /// `box_and_class`, class by class.
    pub by_class: BTreeMap<WidgetClass, Tally>,
    /// Being on, among the toggles found whose state is labelled.
    pub checked: Tally,
    /// Being disabled, likewise.
    pub disabled: Tally,
    /// Screens with a dialog or a drawer, whose box must be overlapped by half.
    pub top_layer: Tally,
}

impl Scores {
    /// `found` has the surest first.
    pub(super) fn add(&mut self, screen: &LabelledScreen, found: &[Mark], top_layer: Option<ScreenRect>) {
        let tally = |wanted: &dyn Fn(WidgetClass) -> bool, fits| {
            let chosen = |mark: &&Mark| wanted(mark.class) && screen.covers(mark);
            matched(found.iter().filter(chosen), screen.widgets.iter().filter(chosen), fits)
        };
        let (boxes, pairs) = tally(&|_| true, same_box);
        self.boxes += boxes;
        self.tap += tally(&|class| !matches!(class, Text | Image | Slider), tap_lands).0;
        for class in WidgetClass::ALL {
            let (of_class, _) = tally(&|other| other == class, same_box);
            if of_class != Tally::default() {
                *self.by_class.entry(class).or_default() += of_class;
                self.box_and_class += of_class;
            }
        }
        for (found, truth) in pairs {
            truth.checked.inspect(|&on| self.checked.note(found.checked == Some(true), on));
            truth.disabled.inspect(|&off| self.disabled.note(found.disabled == Some(true), off));
        }
        let layer = screen.regions.iter().find(|region| matches!(&*region.source_class, "Modal" | "Drawer"));
        let right = top_layer.zip(layer).is_some_and(|(found, truth)| found.overlap(&truth.bounds) >= 0.5);
        self.top_layer.note(top_layer.is_some(), right);
        self.top_layer.note(false, layer.is_some() && !right);
    }
}

/// A labelled radio or checkbox mostly includes its caption, and the mark alone is as good.
fn same_box(found: &Mark, truth: &Mark) -> bool {
    match (found.class, truth.class) {
        (Radio | Checkbox, Radio | Checkbox) => tap_lands(found, truth),
        _ => found.bounds.overlap(&truth.bounds) >= 0.5,
    }
}

fn tap_lands(found: &Mark, truth: &Mark) -> bool {
    truth.bounds.contains(found.bounds.centre())
}

/// Pairs detections with labels one to one, greedily.
fn matched<'a>(
    found: impl Iterator<Item = &'a Mark>,
    labelled: impl Iterator<Item = &'a Mark>,
    fits: fn(&Mark, &Mark) -> bool,
) -> (Tally, Vec<(&'a Mark, &'a Mark)>) {
    let (optional, mut left): (Vec<_>, Vec<_>) = labelled.partition(|mark| mark.nested);
    let (mut spurious, mut pairs) = (0, Vec::new());
    for mark in found {
        let overlap = |index: &usize| mark.bounds.overlap(&left[*index].bounds);
        let fitting = (0..left.len()).filter(|&index| fits(mark, left[index]));
        match fitting.max_by(|a, b| overlap(a).total_cmp(&overlap(b))) {
            Some(best) => pairs.push((mark, left.remove(best))),
            None => spurious += u32::from(!optional.iter().any(|label| fits(mark, label))),
        }
    }
    (Tally { right: pairs.len() as u32, spurious, missed: left.len() as u32 }, pairs)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn duplicates_and_wrong_classes_cost_but_unlabelled_things_do_not() {
        let screen = json!({"image": "a.png", "regions": [{"source_class": "UpperTaskBar", "box": [0, 0, 400, 20]}], "widgets": [
            {"class": "text_button", "box": [10, 100, 200, 140]},
            {"class": "text", "box": [60, 110, 150, 130], "nested": true},
            {"class": "radio", "box": [10, 200, 200, 220]},
            {"class": "image", "box": [10, 300, 200, 400]},
        ]});
        let found = json!([
            {"class": "text_field", "box": [12, 100, 200, 142]},
            {"class": "text_button", "box": [10, 100, 190, 140]},
            {"class": "text", "box": [60, 110, 150, 130]},
            {"class": "radio", "box": [10, 200, 30, 220]},
            {"class": "text", "box": [10, 2, 50, 18]},
            {"class": "slider", "box": [10, 500, 300, 520]},
        ]);
        let mut scores = Scores::default();
        scores.add(&from_value(screen).unwrap(), &from_value::<Vec<Mark>>(found).unwrap(), None);
        assert_eq!(scores.boxes, Tally { right: 2, spurious: 1, missed: 1 });
        assert_eq!(scores.tap, Tally { right: 2, spurious: 1, missed: 0 });
        assert_eq!(scores.by_class[&WidgetClass::TextField], Tally { right: 0, spurious: 1, missed: 0 });
        assert_eq!(scores.by_class[&Radio].f1(), 1.0);
    }
}
