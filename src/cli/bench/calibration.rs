//! `taprig bench calibration`

use serde_json::json;
use taprig::bench::calibration::{Trial, trial};
use taprig::simulated::{Computing, Station};
use virtual_rig::AppSource;

use crate::cli::rig_args::VirtualArgs;
use crate::cli::{Exit, Failure, Output};

/// Tap error and time of a calibration, over seeded placements of the phone (simulated)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench calibration --seeds 20 --machine so101")]
pub struct Args {
    /// How many placements
    #[arg(long, default_value_t = 20)]
    seeds: u64,
    #[command(flatten)]
    parts: VirtualArgs,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let (bar, mut trials) = (output.progress(args.seeds), Vec::new());
    for seed in bar.wrap_iter(0..args.seeds) {
        match trial(&Station::new(args.parts.spec(AppSource::None, seed), Computing::Measured)?, seed) {
            Ok(trial) => trials.push(trial),
            Err(error) => bar.suspend(|| output.note(format_args!("seed {seed}: {error}"))),
        }
    }
    bar.finish_and_clear();
    let mean = |figure: fn(&Trial) -> f64| trials.iter().map(figure).sum::<f64>() / trials.len() as f64;
    let worst = |figure: fn(&Trial) -> f64| trials.iter().map(figure).fold(0.0, f64::max);
    let (refused, dragged) =
        (args.seeds - trials.len() as u64, trials.iter().filter(|it| it.dragged).count());
    let for_people = format!(
        "{} calibrated and {refused} refused (simulated)\n\
         p95 tap error: mean {:.2} mm, worst {:.2} mm\n\
         rig seconds: mean {:.1}, worst {:.1}\n\
         spring: at most {:.2} of its 2 mm; {dragged} dragged",
        trials.len(),
        mean(|it| it.tap_error_mm.p95),
        worst(|it| it.tap_error_mm.p95),
        mean(|it| it.rig_seconds),
        worst(|it| it.rig_seconds),
        worst(|it| it.deepest_mm),
    );
    output.result(&json!({ "trials": trials, "refused": refused }), for_people);
    Ok(if refused == 0 { Exit::Passed } else { Exit::RigFailed })
}
