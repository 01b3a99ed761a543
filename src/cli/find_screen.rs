//! `taprig find-screen`

use std::path::PathBuf;

use calibration::{draw_corners, find_display};
use serde::Serialize;

use super::images::{for_each_image, save_drawing};
use super::{Exit, Failure, Output};

/// Find the lit display in photos: its corners, clockwise from the top left of the upright content
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig find-screen rig.jpg --draw checked/")]
pub struct Args {
    /// JPEG, PNG or WebP photos
    #[arg(required = true)]
    photos: Vec<PathBuf>,
    /// Save each photo with the display outlined, and its top edge in red, in this folder
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,
}

#[derive(Serialize)]
struct Found {
    image: String,
    corners: Option<[[f64; 2]; 4]>,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    for_each_image(&args.photos, output, |path, photo| {
        let corners = find_display(photo).map_err(Failure::input)?;
        if let (Some(folder), Some(corners)) = (&args.draw, corners) {
            save_drawing(folder, path, "screen", &draw_corners(photo, corners).map_err(Failure::input)?)?;
        }
        let tenths =
            corners.map(|corners| corners.map(|at| [at.x, at.y].map(|it| (it * 10.0).round() / 10.0)));
        let found = Found { image: path.display().to_string(), corners: tenths };
        let told = tenths.map_or("no lit display".into(), |corners| format!("{corners:?}"));
        output.result(&found, format_args!("{}: {told}", found.image));
        Ok(())
    })
}
