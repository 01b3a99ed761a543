//! `taprig bench display`

use std::path::PathBuf;

use taprig::bench::display;
use virtual_rig::optics::CameraSpec;

use crate::cli::{Exit, Failure, Output};

/// How truly the display is measured, and followed after a 5 mm, 3° nudge (simulated)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench display --seeds 20 --cheap")]
pub struct Args {
    /// How many placements to try
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    /// The first placement's seed
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Use the cheap camera, whose exposure and focus drift
    #[arg(long)]
    cheap: bool,
    /// A recorded app's folder, for a 9:16 phone with a black navigation bar
    #[arg(long, value_name = "DIR")]
    recorded: Option<PathBuf>,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let camera = if args.cheap { CameraSpec::cheap() } else { CameraSpec::reference() };
    let progress = output.progress(args.seeds.into());
    let seeds = progress.wrap_iter((u64::from(args.seed)..).take(args.seeds as usize));
    let score = display::measure(&camera, args.recorded.as_deref(), seeds).map_err(Failure::input)?;
    progress.finish_and_clear();
    let for_people = format!(
        "Simulated, over {} placements\nSurvey error, mm: {}\nError after a nudge, mm: {}\n\
         Of {} frames, {} unsure and {} false moves\nCPU ms for a still frame: {}",
        score.placements,
        score.survey_error_mm,
        score.nudged_error_mm,
        score.frames,
        score.unsure,
        score.false_moves,
        score.still_cpu_ms
    );
    output.result(&score, for_people);
    Ok(Exit::Passed)
}
