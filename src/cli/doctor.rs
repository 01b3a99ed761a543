//! `taprig doctor`

use std::path::PathBuf;

use taprig::commission::Host;
use taprig::commission::doctor::{Patient, Status, Topic, examine};

use super::interrupt::stop_on_signals;
use super::rig_args::RigArgs;
use super::{Exit, Failure, Output};

/// Check each part of the rig, and say how to put right what falls short
#[derive(clap::Args)]
#[command(after_help = "\
Open an empty note on the phone and select a pen first. The arm moves, and leaves one dot there.

Example:
  taprig doctor --rig rig.toml --bundle bug-report.zip
  taprig doctor --virtual demo --cheap")]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// Leave out the check of the stylus's contact
    #[arg(long)]
    no_touch: bool,
    /// Save the findings, serial log, frames and settings in a new zip file that only you can read
    #[arg(long, value_name = "FILE", value_parser = new_file)]
    bundle: Option<PathBuf>,
    /// Save the camera's view in a new JPEG file, for aiming it or marking the display's corners
    #[arg(long, value_name = "FILE", value_parser = new_file)]
    frame: Option<PathBuf>,
    /// Where dev and sys are, for tests
    #[arg(long, hide = true, default_value = "/")]
    system_root: PathBuf,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let (chosen, stop) = (args.rig.choose(0)?, stop_on_signals()?);
    let config = chosen.config();
    let patient = match chosen.station() {
        Some(station) => station.devices().into(),
        None => Patient::open(config, Host::at(args.system_root)),
    };
    let progress = output.progress(Topic::ALL.len() as u64);
    let examination = examine(config, patient, stop, !args.no_touch, &mut |_| progress.inc(1));
    progress.finish_and_clear();
    let examination = examination?;

    let lines: String = examination.checks.iter().map(|check| format!("{check}\n")).collect();
    let count = |status| examination.checks.iter().filter(|check| check.status == status).count();
    let (failed, warnings) = (count(Status::Failed), count(Status::Warning));
    let simulated = if chosen.station().is_some() { " The rig is simulated." } else { "" };
    output.result(&examination, format_args!("{lines}\nFailed: {failed}. Warnings: {warnings}.{simulated}"));
    if let Some(path) = &args.bundle {
        examination.save_bundle(config, path)?;
        output.note(format_args!(
            "Saved {}. Its frames show the phone: look before you share it.",
            path.display()
        ));
    }
    if let Some(path) = &args.frame {
        let saved = examination.save_frame(path)?;
        output.note(if saved {
            format!("Saved {}.", path.display())
        } else {
            "There is no frame to save.".into()
        });
    }
    Ok(if examination.healthy { Exit::Passed } else { Exit::RigFailed })
}

/// Refuses before the arm moves a file that could not be made afterwards.
fn new_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = std::path::absolute(text).map_err(|_| "name a file")?;
    if path.symlink_metadata().is_ok() {
        return Err("it exists already; name a new file");
    }
    path.parent().filter(|folder| folder.is_dir()).map(|_| text.into()).ok_or("its folder does not exist")
}
