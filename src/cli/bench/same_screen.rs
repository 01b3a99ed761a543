//! `taprig bench same-screen`

use std::path::PathBuf;

use taprig::bench::View;
use taprig::bench::same_screen::{self, MethodScore};

use crate::cli::{Exit, Failure, Output};

/// F1 of each way to tell whether two screenshots show the same screen
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench same-screen tours/* --view clean")]
pub struct Args {
    /// Folders from `bench tour`, or with a groups.jsonl whose lines have `image`, `app` and `group`
    #[arg(required = true)]
    dirs: Vec<PathBuf>,
    /// How the screenshots are seen
    #[arg(long, value_enum, default_value = "camera")]
    view: View,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let progress = output.progress(0);
    let scores = same_screen::measure(&args.dirs, args.view, || progress.inc(1));
    progress.finish_and_clear();
    for score in scores.map_err(Failure::input)? {
        output.result(&score, told(&score));
    }
    Ok(Exit::Passed)
}

fn told(score: &MethodScore) -> String {
    let MethodScore { method, shipped, .. } = score;
    let mut text = format!(
        "{method:?}: F1 {:.3} as shipped ({} pairs joined rightly and {} wrongly, {} parted wrongly)",
        shipped.f1, shipped.joined, shipped.wrongly_joined, shipped.wrongly_parted
    );
    text.extend(score.by_app.iter().map(|(app, tally)| format!("\n  {:.3} on {app}", tally.f1)));
    text.extend(
        score.cross_app.map(|tally| format!("\n  {:.3} with thresholds from the other apps", tally.f1)),
    );
    text.extend(score.seen_twice.map(|share| format!("\n  {:.1}% match when seen twice", 100.0 * share)));
    text
}
