//! The run folder: a step log in SQLite, written as it goes, and the frames that it refers to.
//!
//! [`RunLog`] writes a run and [`Run`] reads one back, even while it is being written. All else here
//! is plain data.

mod database;
mod error;
mod folder;
mod log;
mod reader;
mod records;
mod step;
mod summary;
#[cfg(test)]
pub(crate) mod tests;

pub use error::RunError;
pub use folder::{REPORT_FILE, check_unused, fresh_folder};
pub use log::RunLog;
pub use reader::Run;
pub use records::{
    CalibrationSummary, CheckedPoint, Ending, Finding, FindingKind, Incident, RunInfo, Screen, ScreenId,
    Skipped, Visit,
};
pub use step::{FrameId, FrameSize, Gesture, Response, Step, Timings};
pub use summary::Summary;
