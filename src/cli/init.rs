//! `taprig init`

use std::io;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use taprig::commission::init::{self, Answers, Interview, NAVIGATIONS, SYSTEMS};
use taprig::commission::{Host, Template};

use super::{Exit, Failure, Output};

/// Find the machine and the camera, and write a rig.toml for them
#[derive(clap::Args)]
#[command(after_help = "\
It asks for whatever is left out. Only the port that you choose is opened, and nothing moves.

Example:
  taprig init
  taprig init --port /dev/ttyUSB0 --camera /dev/video0 --os android --machine pen-plotter")]
pub struct Args {
    /// Only list the serial ports and cameras
    #[arg(long)]
    list: bool,
    /// The machine's serial port
    #[arg(long, value_name = "PATH")]
    port: Option<String>,
    /// The sort of machine [default: the usual one for the controller that answers]
    #[arg(long, value_parser = template_parser())]
    machine: Option<Template>,
    /// Leave the port unopened, and take --machine on trust
    #[arg(long)]
    no_probe: bool,
    /// A camera device, an MJPEG URL or a video file
    #[arg(long, value_name = "SOURCE")]
    camera: Option<String>,
    /// The phone's system
    #[arg(long, value_parser = SYSTEMS)]
    os: Option<String>,
    /// How the phone goes back and home [default: gestures]
    #[arg(long, value_parser = NAVIGATIONS)]
    navigation: Option<String>,
    /// The file to write
    #[arg(long, alias = "rig", value_name = "FILE", default_value = "rig.toml")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Where dev and sys are, for tests
    #[arg(long, hide = true, default_value = "/")]
    system_root: PathBuf,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let Args { port, machine, camera, os, navigation, .. } = args;
    let host = Host::at(args.system_root);
    if args.list {
        let listing = host.list();
        output.result(&listing, &listing);
        return Ok(Exit::Passed);
    }
    let mut interview = Interview {
        host,
        probe: if args.no_probe { None } else { Some(&init::probe) },
        input: &mut io::stdin().lock(),
        output: &mut io::stderr(),
    };
    let config =
        interview.write_rig_file(Answers { port, machine, camera, os, navigation }, &args.out, args.force)?;
    let path = args.out.display().to_string();
    output.result(
        &json!({ "rig": path, "machine": config.machine, "camera": config.camera.public_source() }),
        format_args!("Wrote {path}. Check its ranges against your machine. Next: taprig jog --rig {path}"),
    );
    Ok(Exit::Passed)
}

fn template_parser() -> impl TypedValueParser<Value = Template> {
    PossibleValuesParser::new(Template::ALL.map(|template| template.name))
        .try_map(|name| Template::named(&name).ok_or("there is no such machine"))
}
