//! One-channel pictures: making them, and reading them between pixels.

use opencv::core::{self, Mat, Size, Vec3b, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use crate::error::MIN_SIDE;
use crate::line::{Pixel, quantile};
use crate::{CalibrationError, Homography, Result};

/// Refuses anything but an 8-bit BGR picture of a workable size.
pub fn check_picture(picture: &Mat) -> Result<()> {
    let is_usable = picture.typ() == Vec3b::opencv_type() && picture.cols().min(picture.rows()) >= MIN_SIDE;
    if is_usable { Ok(()) } else { Err(CalibrationError::UnusablePicture) }
}

/// Luma, which video compression keeps at full resolution.
pub fn luma(picture: &Mat) -> Result<Mat> {
    check_picture(picture)?;
    let mut grey = Mat::default();
    imgproc::cvt_color_def(picture, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    Ok(grey)
}

/// The brightest channel, in which deep red and blue stand out from black as much as white does.
pub fn brightest_channel(picture: &Mat) -> Result<Mat> {
    let mut channels = Vector::<Mat>::new();
    core::split(picture, &mut channels)?;
    let (mut two, mut all) = (Mat::default(), Mat::default());
    core::max(&channels.get(0)?, &channels.get(1)?, &mut two)?;
    core::max(&two, &channels.get(2)?, &mut all)?;
    Ok(all)
}

/// The picture at `scale` times its size.
pub fn resized(picture: &Mat, scale: f64) -> Result<Mat> {
    let method = if scale <= 0.6 { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
    let mut result = Mat::default();
    imgproc::resize(picture, &mut result, Size::default(), scale, scale, method)?;
    Ok(result)
}

/// A picture of `size` whose pixels come from where `source_of` puts them in `picture`, or are black.
pub fn warped(picture: &Mat, source_of: &Homography, size: Size) -> Result<Mat> {
    let rows = source_of.inverse().rows();
    let mut result = Mat::default();
    imgproc::warp_perspective_def(picture, &mut result, &Mat::from_slice_2d(&rows)?, size)?;
    Ok(result)
}

/// One of OpenCV's morphological operations, with a square of `side` pixels.
pub fn morphed(picture: &Mat, operation: i32, side: i32) -> Result<Mat> {
    let shape = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(side, side))?;
    let mut result = Mat::default();
    imgproc::morphology_ex_def(picture, &mut result, operation, &shape)?;
    Ok(result)
}

/// The picture turned clockwise.
pub fn turned(picture: &Mat, quarter_turns: u8) -> Result<Mat> {
    let mut result = Mat::default();
    match quarter_turns % 4 {
        0 => picture.copy_to(&mut result)?,
        1 => core::rotate(picture, &mut result, core::ROTATE_90_CLOCKWISE)?,
        2 => core::rotate(picture, &mut result, core::ROTATE_180)?,
        _ => core::rotate(picture, &mut result, core::ROTATE_90_COUNTERCLOCKWISE)?,
    }
    Ok(result)
}

/// The pixels of a continuous 8-bit picture.
#[derive(Clone, Copy)]
pub struct Grey<'a> {
    pub width: usize,
    pub height: usize,
    pub levels: &'a [u8],
}

impl<'a> Grey<'a> {
    pub fn of(picture: &'a Mat) -> Result<Self> {
        Ok(Self {
            width: picture.cols() as usize,
            height: picture.rows() as usize,
            levels: picture.data_typed()?,
        })
    }

    pub fn row(&self, y: usize) -> &'a [u8] {
        &self.levels[y * self.width..][..self.width]
    }

    /// The level above `share` of the pixels, from a sample of them.
    pub fn level_above(&self, share: f64) -> f64 {
        quantile(self.levels.iter().step_by(11).map(|&level| f64::from(level)), share)
    }

    /// The level between pixels, or `None` outside the picture.
    pub fn sample(&self, x: f64, y: f64) -> Option<f64> {
        let is_inside = x >= 0.0 && y >= 0.0 && x < (self.width - 1) as f64 && y < (self.height - 1) as f64;
        if !is_inside {
            return None;
        }
        let (column, row) = (x as usize, y as usize);
        let (right, down) = (x - column as f64, y - row as f64);
        let blend =
            |at: usize| f64::from(self.levels[at]) * (1.0 - right) + f64::from(self.levels[at + 1]) * right;
        let at = row * self.width + column;
        Some(blend(at) * (1.0 - down) + blend(at + self.width) * down)
    }

    /// `count` levels from `start` onwards in steps of `step`, each averaged over three pixels sideways.
    pub fn profile(&self, start: Pixel, step: Pixel, count: usize) -> Option<Vec<f64>> {
        let ([x, y], [dx, dy]): ([f64; 2], [f64; 2]) = (start.into(), step.into());
        let (side_x, side_y) = (-dy / dx.hypot(dy), dx / dx.hypot(dy));
        let level = |index: usize| {
            let (x, y) = (x + dx * index as f64, y + dy * index as f64);
            let beside = self.sample(x - side_x, y - side_y)? + self.sample(x + side_x, y + side_y)?;
            Some((self.sample(x, y)? + beside) / 3.0)
        };
        (0..count).map(level).collect()
    }
}
