//! What is kept of a screen in order to know it again: its marks and its widgets, but no pixels.

use calibration::{ScreenPoint, ScreenRect};
use opencv::core::{self, Mat, Rect};
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use super::mark::Mark;
use super::signature::Signature;
use super::{Evidence, Thresholds, Verdict};
use crate::vision::ink::{Ink, InkMark, blurred};
use crate::vision::{Layout, VisionError, WidgetClass};

/// Marks centred above this share of the height belong to the status bar.
const STATUS_BAR: f64 = 0.045;
/// Marks with less than this share of the strongest one's contrast are fading into the background.
const CLEAR: f64 = 0.2;
const MAX_MARKS: usize = 120;

/// A screen's identity. It takes no account of the status bar, colours or the state of switches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Width and height in points.
    pub(super) size: [f32; 2],
    /// From the top down.
    pub(super) marks: Vec<Mark>,
    /// All but the texts.
    pub(super) widgets: Vec<(WidgetClass, ScreenRect)>,
    pub(super) top_layer: Option<ScreenRect>,
    pub(super) keyboard: Option<ScreenRect>,
}

impl Fingerprint {
    /// From a screen and the layout that was found on it. It reads no text, and takes a few milliseconds.
    pub fn of(screen: &Mat, layout: &Layout) -> Result<Self, VisionError> {
        let ink = Ink::of(screen, layout)?;
        let smooth = blurred(&ink.strength, 1.0)?;
        let areas = ink.marks.iter().map(|mark| (mark.area, worth(&ink, mark, layout)));
        let mut areas: Vec<_> = areas.filter(|&(_, worth)| worth > 0.0).collect();
        areas.sort_by(|a, b| b.1.total_cmp(&a.1));
        areas.truncate(MAX_MARKS);
        let contrast = |area: &Rect| core::norm(&smooth.roi(*area)?, core::NORM_INF, &core::no_array());
        let contrasts = areas.iter().map(|(area, _)| contrast(area)).collect::<Result<Vec<_>, _>>()?;
        let clear = CLEAR * contrasts.iter().copied().fold(1.0, f64::max);
        let mut marks = Vec::with_capacity(areas.len());
        for ((area, worth), contrast) in areas.into_iter().zip(contrasts) {
            let (signature, height) = Signature::of(&smooth, area)?;
            marks.push(Mark {
                left: area.x as f32,
                width: area.width as f32,
                y: area.y as f32 + area.height as f32 / 2.0,
                height: height as f32,
                weight: worth * (contrast / clear).min(1.0).powi(2) as f32,
                contrast: contrast as f32,
                signature,
            });
        }
        marks.sort_by(|a, b| a.y.total_cmp(&b.y));
        let widgets = layout.widgets.iter().filter(|widget| widget.class != WidgetClass::Text);
        Ok(Self {
            size: [smooth.cols() as f32, smooth.rows() as f32],
            marks,
            widgets: widgets.map(|widget| (widget.class, widget.bounds)).collect(),
            top_layer: layout.top_layer,
            keyboard: layout.keyboard,
        })
    }

    /// Whether `other` shows the same screen. The order makes no difference.
    pub fn compare(&self, other: &Self) -> Verdict {
        Thresholds::default().verdict(&Evidence::between(self, other))
    }

    /// Whether the middle of `mark` is in `area`.
    pub(super) fn lies_in(&self, mark: &Mark, area: &ScreenRect) -> bool {
        let (x, y) = (mark.x() / self.size[0], mark.y / self.size[1]);
        area.contains(ScreenPoint::new(x.into(), y.into()))
    }

    pub(super) fn is_on_button(&self, mark: &Mark) -> bool {
        self.widgets
            .iter()
            .any(|(class, bounds)| *class == WidgetClass::TextButton && self.lies_in(mark, bounds))
    }

    /// The marks that the user is dealing with: those of the top layer, or else all but the keys.
    pub(super) fn front(&self) -> Vec<&Mark> {
        self.marks_on(self.top_layer)
    }

    /// As [`Self::front`], had the detector found `layer`.
    pub(super) fn marks_on(&self, layer: Option<ScreenRect>) -> Vec<&Mark> {
        let is_key = |mark| self.keyboard.is_some_and(|keyboard| self.lies_in(mark, &keyboard));
        let is_behind = |mark| layer.is_some_and(|layer| !self.lies_in(mark, &layer));
        self.marks.iter().filter(|mark| !is_key(mark) && !is_behind(mark)).collect()
    }
}

/// The weight of a mark, but for its contrast. Zero leaves it out.
fn worth(ink: &Ink, mark: &InkMark, layout: &Layout) -> f32 {
    let middle = ink.on_screen(mark.area).centre();
    let mut classes = layout.widgets.iter().filter(|widget| widget.bounds.contains(middle)).map(|w| w.class);
    let has_state = |class: WidgetClass| class.is_toggle() || class == WidgetClass::Slider;
    let length = mark.area.width as f32 / mark.area.height as f32 / 3.0;
    // The detector reports nothing behind a top layer, so there it is no guide.
    let was_searched = !layout.text_lines.is_empty() && layout.top_layer.is_none_or(|it| it.contains(middle));
    match mark.is_detected {
        _ if middle.y < STATUS_BAR || classes.clone().any(has_state) => 0.0,
        true => length.clamp(0.3, 1.0),
        false if classes.any(|class| class == WidgetClass::Image) => 0.05,
        false => length.clamp(0.2, if was_searched { 0.3 } else { 1.0 }),
    }
}
