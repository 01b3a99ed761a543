//! `taprig bench`

mod calibration;
mod display;
mod find_screen;
mod lens;
mod machines;
mod nudges;
mod same_screen;
mod sight_speed;
mod text;
mod tour;
mod transcripts;
mod upright;
mod widgets;

use super::{Exit, Failure, Output};

/// Repeat the measurements in the manual
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench display --seeds 20")]
pub struct Args {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    Calibration(calibration::Args),
    Display(display::Args),
    FindScreen(find_screen::Args),
    Lens(lens::Args),
    Machines(machines::Args),
    Nudges(nudges::Args),
    Transcripts(transcripts::Args),
    SameScreen(same_screen::Args),
    SightSpeed(sight_speed::Args),
    Text(text::Args),
    Tour(tour::Args),
    Upright(upright::Args),
    Widgets(widgets::WidgetsArgs),
    Targets(widgets::TargetsArgs),
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    match args.benchmark {
        Benchmark::Calibration(args) => calibration::run(args, output),
        Benchmark::Display(args) => display::run(args, output),
        Benchmark::FindScreen(args) => find_screen::run(args, output),
        Benchmark::Lens(args) => lens::run(args, output),
        Benchmark::Machines(args) => machines::run(args, output),
        Benchmark::Nudges(args) => nudges::run(args, output),
        Benchmark::Transcripts(args) => transcripts::run(args, output),
        Benchmark::SameScreen(args) => same_screen::run(args, output),
        Benchmark::SightSpeed(args) => sight_speed::run(args, output),
        Benchmark::Text(args) => text::run(args, output),
        Benchmark::Tour(args) => tour::run(args, output),
        Benchmark::Upright(args) => upright::run(args, output),
        Benchmark::Widgets(args) => widgets::widgets(args, output),
        Benchmark::Targets(args) => widgets::targets(args, output),
    }
}
