//! What a run records beside its steps.

use std::fmt;

use calibration::{ScreenPoint, ScreenRect};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::FrameId;

/// What was run, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The name of the app under test.
    pub app: String,
    /// What chose the touches.
    pub strategy: String,
    /// The seed of every random choice.
    pub seed: u64,
    /// Whether the rig was the virtual one.
    pub simulated: bool,
    /// When the run began.
    pub started_at: Timestamp,
}

/// How a run ended. A run with none was cut off, or is still going.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It stopped by itself, for this reason.
    Finished(String),
    /// The user stopped it.
    Interrupted,
    /// The rig failed, with this message.
    RigFailed(String),
}

/// Names a distinct screen within one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ScreenId(pub u32);

/// A distinct screen of the app.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// Its name within the run.
    pub id: ScreenId,
    /// As read from the display; may be empty.
    pub title: String,
    /// How it first looked.
    pub frame: FrameId,
    /// The step that first led to it.
    pub found_at_step: u32,
    /// When that was, as in [`Step::rig_s`](super::Step::rig_s).
    pub found_at_rig_s: f64,
}

/// Where a step led.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    /// The step's number.
    pub step: u32,
    /// The screen that was touched; none outside the app.
    pub from: Option<ScreenId>,
    /// The screen that followed; none outside the app.
    pub to: Option<ScreenId>,
    /// Whether it was a known screen with other content, and so was not explored again.
    pub isomorphic: bool,
}

/// The ways in which an app can misbehave, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// It closed by itself.
    Crash,
    /// It stopped answering touches.
    Freeze,
    /// It showed nothing.
    Blank,
    /// It never finished loading.
    Spinner,
    /// It showed an error message.
    ErrorText,
    /// It took long to answer.
    Slow,
    /// Its content overlapped or was cut off.
    Layout,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Crash => "Crash",
            Self::Freeze => "Freeze",
            Self::Blank => "Blank screen",
            Self::Spinner => "Endless spinner",
            Self::ErrorText => "Error message",
            Self::Slow => "Slow response",
            Self::Layout => "Broken layout",
        })
    }
}

/// A fault of the app.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What went wrong.
    pub kind: FindingKind,
    /// The step that brought it on.
    pub step: u32,
    /// Where it happened.
    pub screen: Option<ScreenId>,
    /// The evidence.
    pub frame: Option<FrameId>,
    /// What was seen, for people.
    pub detail: String,
    /// For matching it with the app's own logs.
    pub wall_time: Timestamp,
}

/// Trouble with the rig, kept apart from faults of the app.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    /// When it happened, as in [`Step::rig_s`](super::Step::rig_s).
    pub rig_s: f64,
    /// What happened and what was done about it.
    pub detail: String,
}

/// A target that was left alone for safety.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    /// The screen that it is on.
    pub screen: ScreenId,
    /// Its place on that screen.
    pub target: ScreenRect,
    /// Its text.
    pub label: String,
    /// The rule that forbade it.
    pub reason: String,
}

/// How well the stylus was aimed in this run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationSummary {
    /// The 95th percentile of the tap error.
    pub p95_mm: f64,
    /// The display's width and height.
    pub display_mm: [f64; 2],
    /// When the calibration was made.
    pub made_at: Timestamp,
    /// The fresh points that it was checked on.
    pub checks: Vec<CheckedPoint>,
}

/// A touch that checked a calibration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckedPoint {
    /// Where it was aimed.
    pub at: ScreenPoint,
    /// From there to its mark, rightwards and downwards on the display.
    pub error_mm: [f64; 2],
}
