//! Gestures, as timed strokes on the upright screen.

use std::time::Duration;

use calibration::{ScreenPoint, ScreenRect};
use firmware_bridge::Lift;

use crate::calibrate::ScreenStroke;
use crate::run::Gesture;

/// Android waits 400 ms and iOS 500 ms; apps that time a press themselves often wait longer.
const LONG_PRESS: Duration = Duration::from_millis(800);
/// Standing still this long before lifting leaves a list with no momentum.
const DEAD_STOP: Duration = Duration::from_millis(150);
/// Phones ignore a contact shorter than this, so a slide waits for it to be sensed where it starts.
const LANDING: Duration = Duration::from_millis(60);
const SWIPE_MM_S: f64 = 140.0;
const FLING_MM_S: f64 = 400.0;
const DRAG_MM_S: f64 = 50.0;

/// One gesture, and why it is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// What the log calls it.
    pub gesture: Gesture,
    /// The contacts with the glass.
    pub strokes: Vec<ScreenStroke>,
    /// What it is aimed at.
    pub target: Option<ScreenRect>,
    /// Why it is made, for the report.
    pub reason: String,
    /// Keeps its strokes and frames out of every log.
    pub secret: bool,
}

impl Action {
    /// A brief touch.
    pub fn tap(at: ScreenPoint) -> Self {
        Self::new(Gesture::Tap, vec![ScreenStroke::tap(at)])
    }

    /// A touch held for longer than any phone's threshold.
    pub fn long_press(at: ScreenPoint) -> Self {
        Self::new(Gesture::LongPress, vec![ScreenStroke { hold: LONG_PRESS, ..ScreenStroke::tap(at) }])
    }

    /// Two taps that the controller times. A machine that is too slow refuses it.
    pub fn double_tap(at: ScreenPoint) -> Self {
        let tap = ScreenStroke::tap(at);
        Self::new(Gesture::DoubleTap, vec![ScreenStroke { quick_follow: true, ..tap.clone() }, tap])
    }

    /// A brisk slide that lifts as it ends, as for turning a page.
    pub fn swipe(from: ScreenPoint, to: ScreenPoint) -> Self {
        Self::slide(Gesture::Swipe, from, LANDING, (to, SWIPE_MM_S), Lift::AtRest(Duration::ZERO))
    }

    /// A slide that stops before it lifts, so that a list moves by its length and no further.
    pub fn scroll(from: ScreenPoint, to: ScreenPoint) -> Self {
        Self::slide(Gesture::Scroll, from, LANDING, (to, SWIPE_MM_S), Lift::AtRest(DEAD_STOP))
    }

    /// A slide that leaves the glass at speed, so that a list coasts on.
    pub fn fling(from: ScreenPoint, to: ScreenPoint) -> Self {
        Self::slide(Gesture::Fling, from, LANDING, (to, FLING_MM_S), Lift::InMotion)
    }

    /// Picks something up with a long press, carries it and puts it down.
    pub fn drag(from: ScreenPoint, to: ScreenPoint) -> Self {
        Self::slide(Gesture::Drag, from, LONG_PRESS, (to, DRAG_MM_S), Lift::AtRest(DEAD_STOP))
    }

    /// The same strokes under another name, such as [`Gesture::Back`] for a swipe from the edge.
    pub fn called(self, gesture: Gesture) -> Self {
        Self { gesture, ..self }
    }

    /// Says why it is made.
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..self }
    }

    /// Says what it is aimed at.
    pub fn aimed_at(self, target: ScreenRect) -> Self {
        Self { target: Some(target), ..self }
    }

    fn slide(
        gesture: Gesture,
        start: ScreenPoint,
        hold: Duration,
        slide: (ScreenPoint, f64),
        lift: Lift,
    ) -> Self {
        Self::new(gesture, vec![ScreenStroke { start, hold, slide: Some(slide), lift, quick_follow: false }])
    }

    fn new(gesture: Gesture, strokes: Vec<ScreenStroke>) -> Self {
        Self { gesture, strokes, target: None, reason: String::new(), secret: false }
    }
}
