//! The three classic 64-bit image hashes, as baselines.

use opencv::core::{self, Mat, Rect, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::vision::ink::resized;

/// Which pixels of an 8 x 8 thumbnail are lighter than their mean.
pub fn average(screen: &Mat) -> opencv::Result<u64> {
    let thumbnail = thumbnail(screen, 8, 8)?;
    let pixels = thumbnail.data_typed::<f32>()?;
    let mean = pixels.iter().sum::<f32>() / 64.0;
    Ok(pack(pixels.iter().map(|&pixel| pixel > mean)))
}

/// Which pixels of a 9 x 8 thumbnail are lighter than the one on their left.
pub fn difference(screen: &Mat) -> opencv::Result<u64> {
    let thumbnail = thumbnail(screen, 9, 8)?;
    let rows = thumbnail.data_typed::<f32>()?.chunks_exact(9);
    Ok(pack(rows.flat_map(|row| row.windows(2).map(|pair| pair[1] > pair[0]))))
}

/// Which of the 8 x 8 lowest frequencies of a 32 x 32 thumbnail are above their median.
pub fn perceptual(screen: &Mat) -> opencv::Result<u64> {
    let mut spectrum = Mat::default();
    core::dct_def(&thumbnail(screen, 32, 32)?, &mut spectrum)?;
    let lowest = spectrum.roi(Rect::new(0, 0, 8, 8))?.try_clone()?;
    let values = lowest.data_typed::<f32>()?;
    let mut sorted = values.to_vec();
    sorted.sort_by(f32::total_cmp);
    Ok(pack(values.iter().map(|&value| value > sorted[31])))
}

/// The share of bits that agree.
pub fn similarity(a: u64, b: u64) -> f32 {
    (a ^ b).count_zeros() as f32 / 64.0
}

fn thumbnail(screen: &Mat, width: i32, height: i32) -> opencv::Result<Mat> {
    let [mut grey, mut values] = <[Mat; 2]>::default();
    imgproc::cvt_color_def(screen, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    resized(&grey, Size::new(width, height), imgproc::INTER_AREA)?
        .convert_to_def(&mut values, core::CV_32F)?;
    Ok(values)
}

fn pack(bits: impl Iterator<Item = bool>) -> u64 {
    bits.fold(0, |hash, bit| hash << 1 | u64::from(bit))
}
