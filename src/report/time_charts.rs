//! Screens over time, and where the time went.

use serde::Serialize;

use super::findings::MOST_SHOWN;
use crate::run::{Run, Timings};

/// The plot's width and height, without its labels, in CSS pixels.
const PLOT: [f64; 2] = [560.0, 190.0];
const MOST_TICKS: f64 = 6.0;
const ROUND_COUNTS: [f64; 12] = [1., 2., 5., 10., 20., 50., 100., 200., 500., 1000., 2000., 5000.];
const ROUND_SECONDS: [f64; 14] =
    [1., 2., 5., 10., 30., 60., 120., 300., 600., 1800., 3600., 7200., 14_400., 43_200.];

/// The count of screens against rig time. Positions are from the plot's top left corner.
#[derive(Serialize)]
pub struct Progress {
    size: [f64; 2],
    /// Where the line steps up.
    rises: Vec<[f64; 2]>,
    /// Each tick's value and position.
    time_ticks: Vec<(f64, f64)>,
    count_ticks: Vec<(u64, f64)>,
    /// The step, the name and the position along the time axis of each finding.
    findings: Vec<(u32, String, f64)>,
}

impl Progress {
    /// None if the run found no screen.
    pub fn new(run: &Run) -> Option<Self> {
        let seconds = run.rig_seconds.max(run.screens.last()?.found_at_rig_s).max(1.0);
        let count_step = tick_step(run.screens.len() as f64, &ROUND_COUNTS);
        let top_count = (run.screens.len() as f64 / count_step).ceil() * count_step;
        let x = |rig_s: f64| (PLOT[0] * rig_s / seconds).round();
        let y = |count: f64| (PLOT[1] * (1.0 - count / top_count)).round();
        let rises =
            (1..).zip(&run.screens).map(|(count, screen)| [x(screen.found_at_rig_s), y(count.into())]);
        let findings = run.findings.iter().filter_map(|finding| {
            Some((finding.step, finding.kind.to_string(), x(run.step(finding.step)?.rig_s)))
        });
        Some(Self {
            size: PLOT,
            rises: rises.collect(),
            time_ticks: ticks(seconds, tick_step(seconds, &ROUND_SECONDS)).map(|at| (at, x(at))).collect(),
            count_ticks: ticks(top_count, count_step).map(|count| (count as u64, y(count))).collect(),
            findings: findings.step_by(run.findings.len() / MOST_SHOWN + 1).collect(),
        })
    }
}

fn tick_step(range: f64, round_steps: &[f64]) -> f64 {
    let least = range / MOST_TICKS;
    round_steps.iter().copied().find(|&step| step >= least).unwrap_or(least.ceil())
}

fn ticks(range: f64, step: f64) -> impl Iterator<Item = f64> {
    (0..=(range / step) as u32).map(move |index| f64::from(index) * step)
}

/// One use of the run's time.
#[derive(Serialize)]
pub struct TimeShare {
    name: &'static str,
    seconds: f64,
    seconds_per_step: f64,
    percent: f64,
}

/// Empty if the run has no steps.
pub fn time_split(run: &Run) -> Vec<TimeShare> {
    let sum = |part: fn(&Timings) -> f64| run.steps.iter().map(|step| part(&step.timings)).sum::<f64>();
    let mut parts = vec![
        ("Travel", sum(|timings| timings.travel_s)),
        ("Contact", sum(|timings| timings.contact_s)),
        ("Waiting for the display", sum(|timings| timings.settle_s)),
        ("Computing", sum(|timings| timings.computing_s)),
    ];
    let in_steps: f64 = parts.iter().map(|(_, seconds)| seconds).sum();
    if in_steps <= 0.0 {
        return Vec::new();
    }
    let total = run.rig_seconds.max(in_steps);
    parts.push(("Between steps", total - in_steps));
    let share = |(name, seconds)| TimeShare {
        name,
        seconds,
        seconds_per_step: seconds / run.steps.len() as f64,
        percent: 100.0 * seconds / total,
    };
    parts.into_iter().map(share).collect()
}
