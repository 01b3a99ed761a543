//! How well a lens measured on some chessboard photos explains the others.

use std::path::Path;

use calibration::{Board, BoardView, Lens, LensFit};
use serde::Serialize;

use super::{BenchError, Spread, images_in};
use crate::vision::image_file;

/// The outcome for one camera. Errors are each photo's root mean square, in pixels.
#[derive(Debug, Serialize)]
pub struct LensScore {
    /// How many photos there were.
    pub photos: usize,
    /// Those that showed the whole board.
    pub boards: usize,
    /// The fit to all of them.
    pub fit: LensFit,
    /// The error of each half of the photos through a lens measured on the other half.
    pub held_out_px: Spread,
    /// The error if the lens is taken to have no distortion.
    pub uncorrected_px: Spread,
}

/// Measures the lens from the photos of `board` in `folder`.
pub fn measure(folder: &Path, board: Board) -> Result<LensScore, BenchError> {
    let paths = images_in(folder)?;
    let mut views = Vec::new();
    for path in &paths {
        views.extend(board.find(&image_file::read(path)?)?);
    }
    let fit = Lens::from_chessboards(&views)?;
    let half = |first: usize| views.iter().skip(first).step_by(2).cloned().collect::<Vec<BoardView>>();
    let mut held_out = Vec::new();
    for first in [0, 1] {
        let lens = Lens::from_chessboards(&half(first))?.lens;
        held_out.extend(half(1 - first).iter().map(|view| view.error_px(&lens)));
    }
    let ideal = Lens::ideal(fit.lens.width, fit.lens.height);
    let uncorrected_px = Spread::of(views.iter().map(|view| view.error_px(&ideal)).collect());
    Ok(LensScore {
        photos: paths.len(),
        boards: views.len(),
        fit,
        held_out_px: Spread::of(held_out),
        uncorrected_px,
    })
}
