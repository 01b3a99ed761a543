//! What is kept of a screen in order to know it again: its marks and its widgets, but no pixels.

use calibration::ScreenRect;
use opencv::core::{Mat, Rect};
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use super::signature::Signature;
use super::{Evidence, Thresholds, Verdict};
use crate::vision::ink::{Ink, blurred};
use crate::vision::{Layout, VisionError, WidgetClass};

/// Marks centred above this share of the height belong to the status bar.
const STATUS_BAR: f64 = 0.045;
const MAX_MARKS: usize = 120;

/// A line of text, an icon or a detail. Lengths are in points, near enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub left: f32,
    pub width: f32,
    /// Of its middle, from the top of the screen.
    pub y: f32,
    pub height: f32,
    /// How much it tells: most for clear words, little for icons and what is faded or in a picture.
    pub weight: f32,
    pub signature: Signature,
}

impl Mark {
    pub fn x(&self) -> f32 {
        self.left + self.width / 2.0
    }

    pub fn is_words(&self) -> bool {
        self.width >= 1.6 * self.height
    }
}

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
        let ink = Ink::of(screen)?;
        let smooth = blurred(&ink.strength, 1.0)?;
        let mut areas: Vec<_> = ink.marks.iter().map(|&area| (area, worth(&ink, area, layout))).collect();
        areas.retain(|&(_, worth)| worth > 0.0);
        areas.sort_by(|a, b| b.1.total_cmp(&a.1));
        areas.truncate(MAX_MARKS);
        let mut marks = Vec::with_capacity(areas.len());
        for (area, weight) in areas {
            let (signature, height) = Signature::of(&smooth, area)?;
            let y = area.y as f32 + area.height as f32 / 2.0;
            marks.push(Mark {
                left: area.x as f32,
                width: area.width as f32,
                y,
                height: height as f32,
                weight,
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
        area.contains(calibration::ScreenPoint::new(x.into(), y.into()))
    }

    /// The marks that the user is dealing with: those of the top layer, or else all but the keys.
    pub(super) fn front(&self) -> Vec<&Mark> {
        let is_key = |mark| self.keyboard.is_some_and(|keyboard| self.lies_in(mark, &keyboard));
        let is_behind = |mark| self.top_layer.is_some_and(|layer| !self.lies_in(mark, &layer));
        self.marks.iter().filter(|mark| !is_key(mark) && !is_behind(mark)).collect()
    }
}

/// The weight of the mark in `area`. Zero leaves it out.
fn worth(ink: &Ink, area: Rect, layout: &Layout) -> f32 {
    let middle = ink.on_screen(area).centre();
    let mut classes = layout.widgets.iter().filter(|widget| widget.bounds.contains(middle)).map(|w| w.class);
    if middle.y < STATUS_BAR || classes.clone().any(|class| class.is_toggle() || class == WidgetClass::Slider)
    {
        return 0.0;
    }
    let length = (area.width as f32 / area.height as f32 / 3.0).clamp(0.25, 1.0);
    let is_text = layout.text_lines.iter().any(|line| line.contains(middle));
    if !is_text && classes.any(|class| class == WidgetClass::Image) { 0.2 * length } else { length }
}
