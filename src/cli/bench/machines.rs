//! `taprig bench machines`

use serde_json::json;
use taprig::bench::machines::{Trial, trial};
use taprig::simulated::StationError;
use virtual_rig::{AppSource, Machine, RigSpec};

use crate::cli::interrupt::stop_on_signals;
use crate::cli::rig_args::machine_parser;
use crate::cli::{Exit, Failure, Output};

/// Calibrate and explore with each emulated machine, over a pseudo-terminal and in real time (simulated)
#[derive(clap::Args)]
#[command(after_help = "\
Each takes a minute or two. With neither --machine nor --cheap, all of them run.

Example:
  taprig bench machines --machine dobot --machine so101")]
pub struct Args {
    /// The phone's app: demo, a URL, or a recorded app's folder
    #[arg(long, default_value = "demo")]
    app: AppSource,
    /// Run this machine; may be repeated
    #[arg(long = "machine", value_name = "MACHINE", value_parser = machine_parser())]
    machines: Vec<Machine>,
    /// Run the cheap rig
    #[arg(long)]
    cheap: bool,
    /// How many gestures each explores for
    #[arg(long, value_name = "N", default_value_t = 10)]
    actions: u32,
    /// Decides where the phone and the machine stand, and all noise
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let (stop, mut exit) = (stop_on_signals()?, Exit::Passed);
    for (name, spec) in args.rigs() {
        let folder = tempfile::tempdir().map_err(StationError::Folder)?;
        let trial = trial(spec, args.actions, folder.path(), &stop);
        if stop.is_triggered() {
            return Ok(Exit::Interrupted);
        }
        let trial = trial?;
        let mut result = json!(trial);
        result["rig"] = json!(name);
        output.result(&result, format_args!("{name:<14} {}", describe(&trial)));
        if !trial.passed() {
            exit = Exit::RigFailed;
        }
    }
    Ok(exit)
}

impl Args {
    fn rigs(&self) -> Vec<(&'static str, RigSpec)> {
        let all = self.machines.is_empty() && !self.cheap;
        let reference = RigSpec::reference(self.app.clone(), self.seed);
        let machines = Machine::NAMES
            .iter()
            .filter(|(_, machine)| all || self.machines.contains(machine))
            .map(|&(name, machine)| (name, RigSpec { machine, ..reference.clone() }));
        let cheap = (all || self.cheap).then(|| ("cheap rig", RigSpec::cheap(self.app.clone(), self.seed)));
        machines.chain(cheap).collect()
    }
}

fn describe(trial: &Trial) -> String {
    let Trial { actions, screens_reached, missed_touches, .. } = trial;
    let calibration = match trial.calibration_error_mm.zip(trial.calibration_seconds) {
        Some((error_mm, seconds)) => format!("calibrated to {error_mm:.2} mm in {seconds:.0} s"),
        None => "not calibrated".into(),
    };
    let harm = match (trial.glass_damaged, trial.dragged) {
        (true, _) => "GLASS DAMAGED",
        (false, true) => "STYLUS DRAGGED",
        (false, false) => "no damage",
    };
    let failure = trial.failure.as_ref().map(|cause| format!("; FAILED: {cause}")).unwrap_or_default();
    format!(
        "{calibration}; {actions} actions, {screens_reached} screens reached, \
         {missed_touches} touches missed, {harm}{failure}"
    )
}
