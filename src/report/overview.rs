//! The head of the report: what a reader needs before anything else.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::run::{FindingKind, Response, Run, Summary};

#[derive(Serialize)]
pub struct Overview {
    summary: Summary,
    /// The name of each kind of finding and how many there were, gravest first.
    findings_by_kind: Vec<(String, usize)>,
    actions_per_minute: Option<f64>,
    /// Steps after which the display was different.
    changed: usize,
}

impl Overview {
    pub fn new(run: &Run) -> Self {
        let mut by_kind: BTreeMap<FindingKind, usize> = BTreeMap::new();
        for finding in &run.findings {
            *by_kind.entry(finding.kind).or_default() += 1;
        }
        Self {
            summary: run.summary(),
            findings_by_kind: by_kind.into_iter().map(|(kind, count)| (kind.to_string(), count)).collect(),
            actions_per_minute: (run.rig_seconds > 0.0)
                .then(|| run.steps.len() as f64 * 60.0 / run.rig_seconds),
            changed: run.steps.iter().filter(|step| step.response != Response::Unchanged).count(),
        }
    }
}
