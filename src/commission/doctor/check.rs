//! The outcome of one check.

use std::fmt::{self, Display};

use serde::Serialize;

/// What is checked, in the order of checking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/setting-up.md says what each measures")]
pub enum Topic {
    Link,
    Camera,
    UsbBandwidth,
    FrameRate,
    Display,
    Focus,
    Exposure,
    Locks,
    Flicker,
    BlankPage,
    Glare,
    ArmInView,
    CameraDelay,
    Travel,
    StylusContact,
    Calibration,
}

impl Topic {
    /// Each topic, with its name for people.
    pub const ALL: [(Self, &str); 16] = [
        (Self::Link, "link"),
        (Self::Camera, "camera"),
        (Self::UsbBandwidth, "USB bandwidth"),
        (Self::FrameRate, "frame rate"),
        (Self::Display, "display"),
        (Self::Focus, "focus"),
        (Self::Exposure, "exposure"),
        (Self::Locks, "camera locks"),
        (Self::Flicker, "flicker"),
        (Self::BlankPage, "blank page"),
        (Self::Glare, "glare"),
        (Self::ArmInView, "arm in view"),
        (Self::CameraDelay, "camera delay"),
        (Self::Travel, "travel"),
        (Self::StylusContact, "stylus contact"),
        (Self::Calibration, "calibration"),
    ];

    pub(super) fn passed(self, finding: impl Display) -> Check {
        Check { topic: self, status: Status::Passed, finding: finding.to_string(), remedy: None }
    }

    pub(super) fn skipped(self, reason: &str) -> Check {
        Check { status: Status::Skipped, ..self.passed(reason) }
    }

    /// The product's errors are a sentence of cause, followed by the remedy.
    pub(super) fn failed(self, error: impl Display) -> Check {
        let message = error.to_string();
        let (cause, remedy) = message.split_once(". ").unwrap_or((&message, "Report this, with --bundle"));
        self.passed(cause).fail_if(true, remedy)
    }
}

/// How a check came out, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Nothing to do.
    Passed,
    /// It does not apply, or an earlier failure is in the way.
    Skipped,
    /// The rig can work, but less well.
    Warning,
    /// The rig cannot work.
    Failed,
}

/// One line of the doctor's report.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// What was checked.
    pub topic: Topic,
    /// How it came out.
    pub status: Status,
    /// What was measured.
    pub finding: String,
    /// What to do about a warning or a failure.
    pub remedy: Option<String>,
}

impl Check {
    pub(super) fn warn_if(self, condition: bool, remedy: &str) -> Self {
        self.worsen(condition, Status::Warning, remedy)
    }

    pub(super) fn fail_if(self, condition: bool, remedy: &str) -> Self {
        self.worsen(condition, Status::Failed, remedy)
    }

    /// The first of the worst problems gives the remedy.
    fn worsen(self, condition: bool, status: Status, remedy: &str) -> Self {
        if condition && status > self.status {
            Self { status, remedy: Some(remedy.into()), ..self }
        } else {
            self
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            Status::Passed => "ok",
            Status::Skipped => "skipped",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
        };
        write!(f, "{status:8} {:15} {}", Topic::ALL[self.topic as usize].1, self.finding)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\n{:25}{remedy}", ""))
    }
}
