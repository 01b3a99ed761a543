//! `taprig jog`

use std::io;
use std::sync::Arc;

use firmware_bridge::{SerialLink, WallClock};
use serde_json::json;
use taprig::commission::jog::{Jog, follow_standard_input};
use taprig::rig::RigError;

use super::interrupt::stop_on_signals;
use super::rig_args::RigArgs;
use super::{Exit, Failure, Output};

/// Move the machine by hand, and set its centre, floor and park position in rig.toml
#[derive(clap::Args)]
#[command(after_help = "\
In a terminal it takes keys, and lists them. From a pipe it takes lines:
  x MM, y MM, z MM     move by that much; at most 1 mm down at a time
  set centre           the stylus is over the middle of the display
  set floor            the tip just touches the glass there; it then lifts
  set park             the arm is lifted and hides none of the display
  go centre, go park, dab (a two-position pen), quit
Each place is saved at once, and the machine always ends at its park position.

Example:
  taprig jog --rig rig.toml
  printf 'go centre\\nx 2.5\\nset centre\\n' | taprig jog")]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let (chosen, stop) = (args.rig.choose(0)?, stop_on_signals()?);
    let config = chosen.config().clone();
    let mut jog = match chosen.station() {
        Some(station) => {
            Jog::connect(config, station.simulation.link(), station.simulation.clock(), stop.clone())?
        }
        None => {
            let link = SerialLink::open(&config.machine).map_err(RigError::from)?;
            Jog::connect(config, Box::new(link), Arc::new(WallClock::new()), stop.clone())?
        }
    };
    follow_standard_input(&mut jog, &stop, &mut io::stderr())?;
    let machine = jog.finish()?;
    let next = match (machine.floor, &machine.pen) {
        (None, None) => "There is no floor yet, so the stylus cannot touch the phone.",
        _ => "Next: open a blank note on the phone, and run `taprig doctor`.",
    };
    output.result(
        &json!({ "park": machine.park, "centre": machine.centre, "floor": machine.floor }),
        format_args!("Parked at {}. {next}", machine.park),
    );
    Ok(Exit::Passed)
}
