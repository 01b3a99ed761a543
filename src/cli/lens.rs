//! `taprig lens`

use std::path::{Path, PathBuf};

use calibration::{Board, BoardView, Lens, LensFit};
use serde::Serialize;

use super::images::for_each_image;
use super::{Exit, Failure, Output};

/// Measure the camera's lens from photos of the chessboard in hardware-docs/chessboard.svg
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig lens chessboards/*.jpg --out lens.json")]
pub struct Args {
    /// Ten or more photos from the rig's camera, with the board in different places and tilts
    #[arg(required = true)]
    photos: Vec<PathBuf>,
    /// The board's inner corners, across and down
    #[arg(long, default_value_t = Board::SHIPPED)]
    board: Board,
    /// Where to write the lens
    #[arg(long, default_value = "lens.json", value_name = "FILE")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Measured<'a> {
    #[serde(flatten)]
    fit: &'a LensFit,
    file: String,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let (views, exit) = views_in_photos(&args, output)?;
    let fit = Lens::from_chessboards(&views).map_err(Failure::input)?;
    save(&fit.lens, &args.out)?;
    let file = args.out.display().to_string();
    let for_people = format!(
        "Measured from {} views, with an error of {:.2} pixels.\nName it in rig.toml, then run `taprig calibrate`:\n\n\
         [calibration]\nlens = {file:?}",
        fit.views, fit.error_px
    );
    output.result(&Measured { fit: &fit, file }, for_people);
    Ok(exit)
}

fn views_in_photos(args: &Args, output: &Output) -> Result<(Vec<BoardView>, Exit), Failure> {
    let mut views = Vec::new();
    let exit = for_each_image(&args.photos, output, |path, photo| {
        match args.board.find(photo).map_err(Failure::input)? {
            Some(view) => views.push(view),
            None => output.note(format_args!("{}: no whole {} board, skipped", path.display(), args.board)),
        }
        Ok(())
    })?;
    Ok((views, exit))
}

fn save(lens: &Lens, path: &Path) -> Result<(), Failure> {
    let json = serde_json::to_string_pretty(lens).map_err(Failure::input)?;
    std::fs::write(path, json + "\n").map_err(|error| {
        Failure::input(format!("cannot write {}: {error}; name another file with --out", path.display()))
    })
}
