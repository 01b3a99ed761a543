//! A run in a few figures.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Ending, Finding, Run, RunInfo};

/// What `--json` prints of a run. `Display` gives the same for people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// What was run.
    #[serde(flatten)]
    pub info: RunInfo,
    /// None if the run was cut off or is still going.
    pub ending: Option<Ending>,
    /// Gestures made.
    pub actions: usize,
    /// Distinct screens found.
    pub screens: usize,
    /// The run's length, calibration aside.
    pub rig_seconds: f64,
    /// Faults of the app.
    pub findings: Vec<Finding>,
    /// Steps that led to a known screen with other content.
    pub isomorphic_visits: usize,
    /// Targets left alone for safety.
    pub skipped_targets: usize,
    /// Times that the rig had trouble.
    pub incidents: usize,
}

impl Run {
    /// The run in a few figures.
    pub fn summary(&self) -> Summary {
        Summary {
            info: self.info.clone(),
            ending: self.ending.clone(),
            actions: self.steps.len(),
            screens: self.screens.len(),
            rig_seconds: self.rig_seconds,
            findings: self.findings.clone(),
            isomorphic_visits: self.visits.iter().filter(|visit| visit.isomorphic).count(),
            skipped_targets: self.skipped.len(),
            incidents: self.incidents.len(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} in {} and {:.0} rig seconds{}; {}",
            counted(self.screens, "screen"),
            counted(self.actions, "action"),
            self.rig_seconds,
            if self.info.simulated { " (simulated)" } else { "" },
            counted(self.findings.len(), "finding"),
        )?;
        for finding in &self.findings {
            // Text from a phone must not steer the terminal.
            let detail = finding.detail.replace(char::is_control, " ");
            write!(f, "\n  step {}: {}: {detail}", finding.step, finding.kind)?;
        }
        Ok(())
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
