//! Letters, words and small icons on a flattened display that is about 320 pixels wide.

use opencv::core::{self, Mat, Rect};
use opencv::imgproc;
use opencv::prelude::*;

use crate::Result;
use crate::grey::morphed;

/// The boxes round marks that differ from their background by `contrast` grey levels, whether dark on
/// light or light on dark.
pub fn symbols(display: &Mat, contrast: f64) -> Result<Vec<Rect>> {
    let (mut background, mut difference) = (Mat::default(), Mat::default());
    imgproc::median_blur(display, &mut background, 25)?;
    core::absdiff(display, &background, &mut difference)?;
    let mut boxes = blobs(&difference, contrast)?;
    boxes.retain(|it| it.width.max(it.height) >= 4 && it.width.min(it.height) <= 72);
    Ok(boxes)
}

/// The boxes round clusters of thin strokes. The gaps between letters are thin too, so a word is one box.
pub fn words(display: &Mat) -> Result<Vec<Rect>> {
    let without_dark = morphed(display, imgproc::MORPH_CLOSE, 5)?;
    let without_light = morphed(display, imgproc::MORPH_OPEN, 5)?;
    let mut strokes = Mat::default();
    core::absdiff(&without_dark, &without_light, &mut strokes)?;
    blobs(&strokes, 32.0)
}

/// The boxes round the connected parts that are above `level`.
fn blobs(picture: &Mat, level: f64) -> Result<Vec<Rect>> {
    let [mut mask, mut labels, mut stats, mut centres] = std::array::from_fn(|_| Mat::default());
    imgproc::threshold(picture, &mut mask, level, 255.0, imgproc::THRESH_BINARY)?;
    let count = imgproc::connected_components_with_stats_def(&mask, &mut labels, &mut stats, &mut centres)?;
    let bounds =
        |label| Ok(stats.at_row::<i32>(label).map(|row| Rect::new(row[0], row[1], row[2], row[3]))?);
    (1..count).map(bounds).collect()
}
