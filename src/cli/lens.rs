//! `taprig lens`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use calibration::{Board, BoardCollector, BoardView, Lens, LensFit};
use firmware_bridge::{Clock, WallClock};
use serde::Serialize;
use taprig::camera::{self, CameraSettings};

use super::images::for_each_image;
use super::{Exit, Failure, Output};

/// Live collection ends with this many views, or after this long with those it has.
const LIVE_VIEWS: usize = 15;
const LIVE_LIMIT: Duration = Duration::from_secs(180);
/// The time between two frames that must agree, and the longest wait for one.
const FRAME_GAP: Duration = Duration::from_millis(300);
const FRAME_PATIENCE: Duration = Duration::from_secs(10);

/// Measure the camera's lens from photos of the chessboard in hardware-docs/chessboard.svg
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  taprig lens --camera /dev/video0\n  taprig lens chessboards/*.jpg --out lens.json"
)]
pub struct Args {
    /// Ten or more photos from the rig's camera, with the board in different places and tilts
    #[arg(required_unless_present = "camera")]
    photos: Vec<PathBuf>,
    /// Take the photos live from this camera, named as `source` is in rig.toml
    #[arg(long, value_name = "SOURCE", conflicts_with = "photos")]
    camera: Option<String>,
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
    let (views, exit) = match args.camera.clone() {
        Some(source) => (live_views(&CameraSettings { source }, args.board, output)?, Exit::Passed),
        None => views_in_photos(&args, output)?,
    };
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

fn live_views(settings: &CameraSettings, board: Board, output: &Output) -> Result<Vec<BoardView>, Failure> {
    let clock = Arc::new(WallClock::new());
    let mut camera = camera::open(settings, clock.clone()).map_err(Failure::rig)?;
    output.note(
        "Hold the board still for a moment in each part of the picture, tilted a different way each time.",
    );
    let mut collector = BoardCollector::new(board);
    while collector.views().len() < LIVE_VIEWS && clock.now() < LIVE_LIMIT {
        let now = clock.now();
        let frame = camera.frame_after(now + FRAME_GAP, now + FRAME_PATIENCE).map_err(Failure::rig)?;
        if collector.offer(&frame.image).map_err(Failure::rig)? {
            // Every view must be through the same focus.
            camera.lock_settings();
            output.note(format_args!("View {} of {LIVE_VIEWS}", collector.views().len()));
        }
    }
    Ok(collector.views().to_vec())
}

fn save(lens: &Lens, path: &Path) -> Result<(), Failure> {
    let json = serde_json::to_string_pretty(lens).map_err(Failure::input)?;
    std::fs::write(path, json + "\n").map_err(|error| {
        Failure::input(format!("cannot write {}: {error}; name another file with --out", path.display()))
    })
}
