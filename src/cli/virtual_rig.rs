//! `taprig virtual-rig`: the simulator as a device.

use std::path::PathBuf;

use taprig::simulated::live::LiveRig;
use virtual_rig::AppSource;

use super::rig_args::VirtualArgs;
use super::{Exit, Failure, Output};

/// Run a simulated machine, camera and phone behind a serial port and an MJPEG URL
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  taprig virtual-rig --out dry-run
  taprig calibrate --rig dry-run/rig.toml      (in another terminal, and then explore)

Each line on standard input does what a person at the rig would, and prints the truth as JSON:
  app, notes   open the app, or a blank note
  truth        only print
  FAULT        cause one, such as dead-stylus, pulled-cable or nudged-phone; any other word lists them
  repair       end every lasting fault
  quit         stop, as Ctrl-C does")]
pub struct Args {
    /// The phone's app: demo, a URL, a recorded app's folder, or none
    #[arg(long, default_value = "demo")]
    app: AppSource,
    #[command(flatten)]
    parts: VirtualArgs,
    /// Decides where the phone and the machine stand, and all noise
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The folder to write rig.toml in
    #[arg(long, default_value = ".", value_name = "DIR")]
    out: PathBuf,
    /// The camera's TCP port on loopback; 0 takes any free one
    #[arg(long, default_value_t = 0)]
    port: u16,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let spec = args.parts.spec(args.app, args.seed);
    let mut rig = LiveRig::start(spec, &args.out, args.port)?;
    let addresses = rig.addresses();
    let (path, port) = (addresses.rig.display(), addresses.port.display());
    output.result(
        addresses,
        format_args!(
            "The virtual rig is ready: {path}\n  serial port  {port}\n  camera       {}\n\
             Next, in another terminal: taprig calibrate --rig {path}\nCtrl-C stops it.",
            addresses.camera
        ),
    );
    rig.remote().follow_standard_input(|error| eprintln!("error: {error}"));
    rig.run(|truth| output.result(truth, serde_json::json!(truth)))?;
    Ok(Exit::Passed)
}
