//! `taprig bench sight-speed`

use std::path::PathBuf;

use taprig::bench::{images_in, sight_speed};

use crate::cli::{Exit, Failure, Output};

/// Time and memory from a camera frame to its widgets and identity, text aside (simulated camera)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench sight-speed tours/weui --known 500")]
pub struct Args {
    /// Upright screenshots, of which the first 50 are used
    dir: PathBuf,
    /// Make up other screens until this many are known
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(..=100_000))]
    known: u32,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let mut screenshots = images_in(&args.dir).map_err(Failure::input)?;
    screenshots.truncate(50);
    let progress = output.progress(args.known.into());
    let speed = sight_speed::measure(&screenshots, args.known as usize, || progress.inc(1));
    progress.finish_and_clear();
    let speed = speed.map_err(Failure::input)?;
    let mut text = format!(
        "{} of {} frames recognised among {} screens\nElapsed ms on {} threads: {}\nCPU ms: {}",
        speed.recognised, speed.cpu_ms.count, speed.known, speed.threads, speed.wall_ms, speed.cpu_ms
    );
    text.extend(speed.stages_cpu_ms.iter().map(|(stage, times)| format!("\n  {stage}: {times}")));
    text.extend(speed.peak_memory_mb.map(|peak| format!("\nPeak memory: {peak:.0} MB")));
    output.result(&speed, text);
    Ok(Exit::Passed)
}
