//! `taprig bench upright`

use std::path::PathBuf;

use taprig::bench::images_in;
use taprig::bench::upright::{self, Answers};

use crate::cli::{Exit, Failure, Output};

/// How often a screen's content is rightly told to be upright or sideways (simulated camera)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench upright screenshots/")]
pub struct Args {
    /// Upright screenshots
    dir: PathBuf,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let screenshots = images_in(&args.dir).map_err(Failure::input)?;
    let progress = output.progress(screenshots.len() as u64);
    let score = upright::measure(&screenshots, || progress.inc(1)).map_err(Failure::input)?;
    progress.finish_and_clear();
    let told = |it: &Answers| format!("{} right, {} unsure, {} wrong", it.right, it.unsure, it.wrong);
    let for_people = format!(
        "Upright: {}\nSideways: {}\nCPU ms: {}",
        told(&score.upright),
        told(&score.sideways),
        score.cpu_ms
    );
    output.result(&score, for_people);
    Ok(Exit::Passed)
}
