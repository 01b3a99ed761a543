//! `taprig bench find-screen`

use std::path::PathBuf;

use taprig::bench::{find_screen, images_in};

use crate::cli::{Exit, Failure, Output};

/// How often the display's corners are found within 1.5% of its diagonal
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  taprig bench find-screen photos/\n  taprig bench find-screen --staged screenshots/"
)]
pub struct Args {
    /// Photos with a labels.jsonl, whose lines have `image`, `corners` (or null) and `occluded`
    dir: PathBuf,
    /// The folder holds upright screenshots, to be put on synthetic phones and desks
    #[arg(long)]
    staged: bool,
    /// The first staged photo's seed
    #[arg(long, default_value_t = 1000, requires = "staged")]
    seed: u64,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let images = images_in(&args.dir).map_err(Failure::input)?;
    let progress = output.progress(images.len() as u64);
    let score = if args.staged {
        find_screen::on_staged(&images, args.seed, || progress.inc(1))
    } else {
        find_screen::on_photos(&args.dir, || progress.inc(1))
    };
    progress.finish_and_clear();
    let score = score.map_err(Failure::input)?;
    let failures: String = score.failures.iter().map(|name| format!("\nWrong: {name}")).collect();
    let for_people = format!(
        "Found {} of {} lit displays, and refused {} of {} dark ones\nError, % of the diagonal: {}\nCPU ms: {}{failures}",
        score.found, score.lit, score.dark_refused, score.dark, score.error_percent, score.cpu_ms
    );
    output.result(&score, for_people);
    Ok(Exit::Passed)
}
