//! `taprig bench lens`

use std::path::PathBuf;

use calibration::Board;
use taprig::bench::lens;

use crate::cli::{Exit, Failure, Output};

/// How well a lens measured on half of some chessboard photos explains the other half
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench lens chessboards/ --board 8x6")]
pub struct Args {
    /// At least 12 photos of a chessboard from one camera
    dir: PathBuf,
    /// The board's inner corners, across and down
    #[arg(long, default_value_t = Board::SHIPPED)]
    board: Board,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let score = lens::measure(&args.dir, args.board).map_err(Failure::input)?;
    let for_people = format!(
        "Board found in {} of {} photos; the fit's error is {:.2} px\nHeld out, px: {}\nUncorrected, px: {}",
        score.boards, score.photos, score.fit.error_px, score.held_out_px, score.uncorrected_px
    );
    output.result(&score, for_people);
    Ok(Exit::Passed)
}
