//! `taprig calibrate`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use taprig::calibrate::{self, Calibration, DOT_PAGE};

use super::interrupt::stop_on_signals;
use super::rig_args::RigArgs;
use super::{Exit, Failure, Output};

/// Learn where the arm touches the screen, from dots that it draws on a blank note
#[derive(clap::Args)]
#[command(after_help = "\
Open an empty note on the phone and select a pen first.

Example:
  taprig calibrate --rig rig.toml
  taprig calibrate --virtual demo --seed 3")]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// Picks the points of the check, and places a virtual rig's phone
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Measure the camera and the machine again too, and not only the phone
    #[arg(long)]
    full: bool,
    /// Only write a web page that leaves a dot at each touch, for a phone with no notes app
    #[arg(long, value_name = "FILE")]
    write_page: Option<PathBuf>,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    if let Some(path) = &args.write_page {
        return write_page(path, output);
    }
    let chosen = args.rig.choose(args.seed)?;
    let earlier = Calibration::load(chosen.config()).ok().filter(|_| !args.full);
    let mut rig = chosen.connect(stop_on_signals()?)?;
    let started = rig.now();
    let calibration =
        calibrate::calibrate(&mut rig, earlier.as_ref(), args.seed, &mut |stage| output.note(stage))?;
    let rig_seconds = (rig.now() - started).as_secs_f64();
    calibration.save(chosen.config())?;

    let (p95, [width, height]) = (calibration.summary.p95_mm, calibration.summary.display_mm);
    let mut result = json!({
        "error_mm": { "p95": p95 },
        "rig_seconds": rig_seconds,
        "display_mm": [width, height],
        "camera_delay_s": calibration.camera_delay_s,
        "shortened": calibration.shortened,
    });
    let mut for_people = format!(
        "Calibrated a {width:.0} x {height:.0} mm display in {rig_seconds:.0} rig seconds.\n\
         On {} fresh points, 95% of the marks are within {p95:.2} mm, the phone's own noise included.",
        calibration.summary.checks.len(),
    );
    if let Some(station) = chosen.station() {
        let error = station.tap_error_mm(&mut rig, &calibration)?;
        result["truth"] = json!({ "tap_error_mm": error, "glass_damaged": station.truth().glass_damaged });
        for_people += &format!("\nSimulated: 95% of taps truly land within {:.2} mm.", error.p95);
    } else {
        for_people += &format!(
            "\nSaved in {}. Next: open the app, and run `taprig explore`.",
            chosen.config().calibration_folder().display()
        );
    }
    output.result(&result, for_people);
    Ok(Exit::Passed)
}

fn write_page(path: &Path, output: &Output) -> Result<Exit, Failure> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(DOT_PAGE.as_bytes()));
    let path = path.display();
    written.map_err(|error| {
        Failure::input(format!("cannot write {path} ({error}): name a new file in a folder of yours"))
    })?;
    output.result(
        &json!({ "page": path.to_string() }),
        format_args!("Wrote {path}. Open it in the phone's browser."),
    );
    Ok(Exit::Passed)
}
