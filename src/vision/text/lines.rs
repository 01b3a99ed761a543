//! Where the lines of text are: the detector's lines fitted to the ink, and the ink that it missed.

use calibration::ScreenRect;
use opencv::core::Mat;

use super::Reading;
use crate::vision::ink::Ink;
use crate::vision::{Layout, WidgetClass};

/// More would take many seconds to read, and no phone shows as many.
const MAX_LINES: usize = 300;

/// A box that may hold a line of text.
pub struct Candidate {
    pub bounds: ScreenRect,
    /// Whether the detector saw text here. If not, it may as well be an icon or part of a picture.
    detected: bool,
}

impl Candidate {
    /// Whether `reading` is text. Engines make letters out of anything.
    pub fn accepts(&self, reading: &Reading) -> bool {
        let letters = reading.text.chars().filter(|c| c.is_alphanumeric()).count();
        match (self.detected, letters) {
            (true, _) => !reading.text.is_empty() && reading.confidence >= 0.3,
            (false, 0) => false,
            (false, 1) => reading.confidence >= 0.9,
            (false, _) => reading.confidence >= 0.7,
        }
    }
}

/// The candidates on `screen`, in reading order.
pub fn find(screen: &Mat, layout: &Layout) -> opencv::Result<Vec<Candidate>> {
    let ink = Ink::of(screen)?;
    let mut candidates = Vec::new();
    for &mark in &ink.marks {
        let bounds = ink.on_screen(mark);
        let detected = layout.text_lines.iter().any(|line| share_inside(&bounds, line) > 0.4);
        let is_a_control = |widget: &crate::vision::Widget| {
            matches!(widget.class, WidgetClass::IconButton | WidgetClass::Switch | WidgetClass::Checkbox)
                && share_inside(&bounds, &widget.bounds) > 0.6
        };
        if detected || (mark.width >= mark.height && !layout.widgets.iter().any(is_a_control)) {
            candidates.push(Candidate { bounds, detected });
        }
    }
    for &line in &layout.text_lines {
        if !candidates.iter().any(|candidate| candidate.bounds.intersection(&line).area() > 0.3 * line.area())
        {
            candidates.push(Candidate { bounds: line, detected: true });
        }
    }
    candidates.truncate(MAX_LINES);
    sort_for_reading(&mut candidates);
    Ok(candidates)
}

/// How much of `part` lies in `whole`, from 0 to 1.
fn share_inside(part: &ScreenRect, whole: &ScreenRect) -> f64 {
    part.intersection(whole).area() / part.area().max(f64::EPSILON)
}

/// Row by row, and from left to right among the lines that are level with a row's first.
fn sort_for_reading(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| a.bounds.centre().y.total_cmp(&b.bounds.centre().y));
    let mut rest = candidates;
    while let Some(first) = rest.first() {
        let bottom = first.bounds.bottom;
        let length = rest.iter().take_while(|next| next.bounds.centre().y <= bottom).count().max(1);
        let (row, below) = rest.split_at_mut(length);
        row.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
        rest = below;
    }
}
