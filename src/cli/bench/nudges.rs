//! `taprig bench nudges`

use serde_json::json;
use taprig::bench::nudges::{Culprit, Trial, trials};
use virtual_rig::AppSource;

use crate::cli::rig_args::VirtualArgs;
use crate::cli::{Exit, Failure, Output};

/// Touches gone astray after a 5 mm, 3° nudge to the phone, and to the camera (simulated)
#[derive(clap::Args)]
#[command(after_help = "\
A touch is astray if it is over 1 mm from its target, or 1.5 mm on the cheap rig.

Example:
  taprig bench nudges --seeds 10 --cheap")]
pub struct Args {
    /// How many placements, each with one nudge of either kind
    #[arg(long, default_value_t = 20)]
    seeds: u64,
    /// The seed of the first placement
    #[arg(long, value_name = "SEED", default_value_t = 0)]
    first_seed: u64,
    /// What the phone shows: demo, a URL, a recorded app's folder, or none
    #[arg(long, default_value = "none")]
    app: AppSource,
    #[command(flatten)]
    parts: VirtualArgs,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let (bar, mut all) = (output.progress(args.seeds), Vec::new());
    for index in bar.wrap_iter(0..args.seeds) {
        for trial in trials(&args.parts.spec(args.app.clone(), args.first_seed.wrapping_add(index)))? {
            if !trial.passed() {
                bar.suspend(|| output.note(describe_failure(&trial)));
            }
            all.push(trial);
        }
    }
    bar.finish_and_clear();
    let for_people = Culprit::ALL.map(|culprit| summarise(culprit, &all)).join("\n");
    output.result(&json!({ "trials": all }), for_people);
    Ok(if all.iter().all(Trial::passed) { Exit::Passed } else { Exit::RigFailed })
}

fn describe_failure(trial: &Trial) -> String {
    let Trial { seed, culprit, errors_mm, incidents, stopped, .. } = trial;
    let stopped = stopped.as_ref().map(|cause| format!("; stopped: {cause}")).unwrap_or_default();
    format!("seed {seed}, {}: errors {errors_mm:.1?} mm; incidents {incidents:?}{stopped}", culprit.name())
}

fn summarise(culprit: Culprit, all: &[Trial]) -> String {
    let trials = || all.iter().filter(|trial| trial.culprit == culprit);
    let count = |holds: fn(&Trial) -> bool| trials().filter(|trial| holds(trial)).count();
    format!(
        "{} nudges of the {}, {} in mid-touch (simulated): {} named rightly, {} went on unaided; \
         {} touches astray, at most {} a nudge",
        trials().count(),
        culprit.name(),
        count(|it| it.mid_touch),
        count(Trial::named_culprit),
        count(|it| it.stopped.is_none()),
        trials().map(|it| it.astray).sum::<usize>(),
        trials().map(|it| it.astray).max().unwrap_or(0),
    )
}
