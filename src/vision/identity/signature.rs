//! The look of one mark in 128 numbers, by which the same words are recognised without being read.

use opencv::core::{Mat, Rect, Size};
use opencv::imgproc;
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use crate::vision::ink::resized;

const COLUMNS: i32 = 32;
const BANDS: i32 = 4;
pub const LENGTH: usize = (COLUMNS * BANDS) as usize;
/// The length of the stored vector, which leaves its largest entries room in a byte.
const NORM: f32 = 350.0;
/// The bands span this many standard deviations of the ink's height.
const SPAN: f64 = 3.8;

/// Ink in a grid over the mark, less each band's mean. Colour, polarity and scale play no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature(Vec<i8>);

impl Signature {
    /// The signature of the mark in `area` of smoothed ink, and the height of its letters in pixels.
    ///
    /// Heights come from the ink's moments, which are steadier than a box's edges.
    pub fn of(ink: &Mat, area: Rect) -> opencv::Result<(Self, f64)> {
        let moments = imgproc::moments_def(&ink.roi(area)?)?;
        let mass = moments.m00.max(1.0);
        let (middle, height) = (f64::from(area.y) + moments.m01 / mass, SPAN * (moments.mu02 / mass).sqrt());
        let samples = Size::new(COLUMNS * (area.width / 48 + 1), 2 * BANDS);
        let step_x = f64::from(area.width) / f64::from(samples.width);
        let step_y = height / f64::from(samples.height);
        let to_ink = [
            [step_x, 0.0, f64::from(area.x) + (step_x - 1.0) / 2.0],
            [0.0, step_y, middle + (step_y - height) / 2.0],
        ];
        let (to_ink, mut strip) = (Mat::from_slice_2d(&to_ink)?, Mat::default());
        imgproc::warp_affine_def(ink, &mut strip, &inverse(&to_ink)?, samples)?;
        let grid = resized(&strip, Size::new(COLUMNS, BANDS), imgproc::INTER_AREA)?;
        Ok((Self::from_grid(grid.data_typed()?), height))
    }

    fn from_grid(grid: &[u8]) -> Self {
        let mut values = Vec::with_capacity(LENGTH);
        for band in grid.chunks_exact(COLUMNS as usize) {
            let mean = band.iter().map(|&cell| f32::from(cell)).sum::<f32>() / COLUMNS as f32;
            values.extend(band.iter().map(|&cell| f32::from(cell) - mean));
        }
        let gain = NORM / values.iter().map(|value| value * value).sum::<f32>().sqrt().max(1.0);
        Self(values.iter().map(|value| (value * gain).round() as i8).collect())
    }

    /// Near 1 for the same words, and near 0 for others.
    pub fn correlation(&self, other: &Self) -> f32 {
        let product: i32 = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        product as f32 / (NORM * NORM)
    }

    pub fn values(&self) -> &[i8] {
        &self.0
    }
}

fn inverse(affine: &Mat) -> opencv::Result<Mat> {
    let mut inverse = Mat::default();
    imgproc::invert_affine_transform(affine, &mut inverse)?;
    Ok(inverse)
}
