//! Reading a run back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::database::{Database, End};
use super::{
    CalibrationSummary, Ending, Finding, FrameId, FrameSize, Incident, RunError, RunInfo, Screen, Skipped,
    Step, Visit,
};

/// Everything in a run's log, as of one moment. Lists are oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The run folder.
    pub dir: PathBuf,
    /// What was run.
    pub info: RunInfo,
    /// None if the run was cut off or is still going.
    pub ending: Option<Ending>,
    /// Its length, calibration aside; without an ending, up to its last step.
    pub rig_seconds: f64,
    /// The last calibration that it used.
    pub calibration: Option<CalibrationSummary>,
    /// The size of each frame, from frame 1.
    pub frames: Vec<FrameSize>,
    /// From step 1.
    pub steps: Vec<Step>,
    /// The distinct screens.
    pub screens: Vec<Screen>,
    /// Where the steps led.
    pub visits: Vec<Visit>,
    /// Faults of the app.
    pub findings: Vec<Finding>,
    /// Trouble with the rig.
    pub incidents: Vec<Incident>,
    /// Targets left alone for safety.
    pub skipped: Vec<Skipped>,
}

impl Run {
    /// Reads the run in `dir`, which may have been cut off or may still be going.
    pub fn open(dir: &Path) -> Result<Self, RunError> {
        let database = Database::open(dir)?;
        // One transaction, so that the tables agree even if a writer is at work.
        database.batch("BEGIN")?;
        let steps: Vec<Step> = database.all()?;
        let end: Option<End> = database.all()?.pop();
        let last_step_s = steps.last().map_or(0.0, |step| step.rig_s);
        Ok(Self {
            dir: dir.to_owned(),
            info: database.all()?.pop().ok_or_else(|| RunError::damaged(dir, "it names no app"))?,
            rig_seconds: end.as_ref().map_or(last_step_s, |end| end.rig_seconds),
            ending: end.map(|end| end.ending),
            calibration: database.all()?.pop(),
            frames: database.all()?,
            steps,
            screens: latest_of_each(database.all()?),
            visits: database.all()?,
            findings: database.all()?,
            incidents: database.all()?,
            skipped: database.all()?,
        })
    }

    /// The step with this number, counted from 1.
    pub fn step(&self, number: u32) -> Option<&Step> {
        self.steps.get(number.checked_sub(1)? as usize)
    }

    /// The size of a frame of this run.
    pub fn frame_size(&self, frame: FrameId) -> Option<FrameSize> {
        self.frames.get(frame.0.checked_sub(1)? as usize).copied()
    }
}

/// A resumed run may record a screen again.
fn latest_of_each(screens: Vec<Screen>) -> Vec<Screen> {
    let by_id: BTreeMap<_, _> = screens.into_iter().map(|screen| (screen.id, screen)).collect();
    let mut screens: Vec<_> = by_id.into_values().collect();
    screens.sort_by_key(|screen| screen.found_at_step);
    screens
}
