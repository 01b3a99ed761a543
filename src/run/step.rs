//! One touch and what came of it.

use std::fmt;

use calibration::{ScreenPoint, ScreenRect};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What the stylus did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    /// A short touch.
    Tap,
    /// A touch held in one place.
    LongPress,
    /// Two quick taps.
    DoubleTap,
    /// A stroke across the glass.
    Swipe,
    /// A stroke that rests before lifting, so that the content moves an exact distance.
    Scroll,
    /// A stroke that lifts at speed, so that the content coasts.
    Fling,
    /// A long press that then moves.
    Drag,
    /// The system's way back.
    Back,
    /// The system's way to the launcher.
    Home,
    /// The system's way to the previous app.
    SwitchApp,
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tap => "Tap",
            Self::LongPress => "Long press",
            Self::DoubleTap => "Double tap",
            Self::Swipe => "Swipe",
            Self::Scroll => "Scroll",
            Self::Fling => "Fling",
            Self::Drag => "Drag",
            Self::Back => "Back",
            Self::Home => "Home",
            Self::SwitchApp => "Switch app",
        })
    }
}

/// What the display did after a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// It changed and came to rest.
    Changed,
    /// It stayed as it was.
    Unchanged,
    /// It was still moving at the deadline.
    NeverSettled,
}

/// Where a step's time went, in rig seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    /// Moving the lifted stylus.
    pub travel_s: f64,
    /// On the glass.
    pub contact_s: f64,
    /// Waiting for the app and the camera.
    pub settle_s: f64,
    /// Seeing and choosing.
    pub computing_s: f64,
}

/// A picture saved by [`RunLog::save_frame`](super::RunLog::save_frame).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FrameId(pub u32);

/// The size of a saved picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameSize {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

/// One gesture and its outcome. Steps are numbered from 1, and 0 stands for the first look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Rig seconds from the start of the run, calibration aside.
    pub rig_s: f64,
    /// For matching the step with the app's own logs.
    pub wall_time: Timestamp,
    /// What the stylus did.
    pub gesture: Gesture,
    /// The path of each contact; empty when secret.
    pub strokes: Vec<Vec<ScreenPoint>>,
    /// Whether the place of the touch would give away a password.
    pub secret: bool,
    /// What was aimed at; none when secret.
    pub target: Option<ScreenRect>,
    /// Why this gesture was chosen, for people.
    pub reason: String,
    /// The display before the touch; none outside the app.
    pub before: Option<FrameId>,
    /// The display once it had settled; none outside the app.
    pub after: Option<FrameId>,
    /// What the display did.
    pub response: Response,
    /// Where the time went.
    pub timings: Timings,
}
