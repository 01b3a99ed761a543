//! `taprig report`

use std::path::PathBuf;

use serde::Serialize;
use taprig::report;
use taprig::run::{Run, Summary};

use super::{Exit, Failure, Output};

/// Rebuild a run's report.html from its step log, even if the run was cut off or is still going
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig report runs/2027-01-31_22-00-00")]
pub struct Args {
    /// The run folder
    dir: PathBuf,
}

#[derive(Serialize)]
struct Rebuilt<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    report: String,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let summary = Run::open(&args.dir).map_err(Failure::input)?.summary();
    let report = report::write(&args.dir).map_err(Failure::input)?.display().to_string();
    let for_people = format!("{summary}\nReport: {report}");
    output.result(&Rebuilt { summary: &summary, report }, for_people);
    Ok(Exit::Passed)
}
