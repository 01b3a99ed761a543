//! Letters and small icons on a flattened display.

use opencv::core::{self, Mat, Rect};
use opencv::imgproc;
use opencv::prelude::*;

use crate::Result;
use crate::grey::morphed;

/// The boxes round marks that differ from their background by `contrast` grey levels, whether dark on
/// light or light on dark. Letters that touch come as one. The display is about 320 pixels wide.
pub fn symbols(display: &Mat, contrast: f64) -> Result<Vec<Rect>> {
    let (mut background, mut difference, mut ink) = (Mat::default(), Mat::default(), Mat::default());
    imgproc::median_blur(display, &mut background, 21)?;
    core::absdiff(display, &background, &mut difference)?;
    imgproc::threshold(&difference, &mut ink, contrast, 255.0, imgproc::THRESH_BINARY)?;
    let mut boxes = blobs(&morphed(&ink, imgproc::MORPH_CLOSE, 1, 1)?)?;
    boxes.retain(|it| it.width.max(it.height) >= 4 && it.width.min(it.height) <= 40);
    Ok(boxes)
}

/// The boxes round the connected parts of a mask.
pub fn blobs(mask: &Mat) -> Result<Vec<Rect>> {
    let (mut labels, mut stats, mut centres) = (Mat::default(), Mat::default(), Mat::default());
    let count = imgproc::connected_components_with_stats_def(mask, &mut labels, &mut stats, &mut centres)?;
    let bounds =
        |label| Ok(stats.at_row::<i32>(label).map(|row| Rect::new(row[0], row[1], row[2], row[3]))?);
    (1..count).map(bounds).collect()
}
