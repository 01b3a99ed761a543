//! What is drawn on a plain page: the room that is left, the marks that a stylus made, the arm in the way.
//!
//! Every picture here is a rectified one.

use opencv::core::{self, Mat};
use opencv::imgproc;
use opencv::prelude::*;

use crate::grey::{Grey, luma, morphed, resized};
use crate::{Result, ScreenPoint, ScreenRect};

/// Ink differs from the paper around it by at least this share of the lighter of the two.
const LEAST_CONTRAST: f32 = 0.22;
/// Levels below this are mostly the sensor's noise, so contrast is never measured against less.
const DIMMEST_LEVEL: f32 = 90.0;
/// Paper is the median over a square of this share of the display's shorter side.
const PAPER_WINDOW: f64 = 0.05;
/// The bezel bleeds this far into the picture, as a share of its width.
const RIM: f64 = 0.04;
/// A mark is between these shares of the display's shorter side across.
const MARK_SIZE: [f64; 2] = [0.005, 0.09];

/// How strongly each pixel of a picture stands out from the paper around it.
pub struct Ink {
    /// Contrast in 255ths, and zero where it is too faint to be ink.
    contrast: Mat,
}

impl Ink {
    /// Finds dark ink on light paper, and light on dark.
    pub fn of(picture: &Mat) -> Result<Self> {
        let grey = luma(picture)?;
        let window = (f64::from(grey.cols().min(grey.rows())) * PAPER_WINDOW) as i32 | 1;
        let mut contrast = Mat::default();
        imgproc::median_blur(&grey, &mut contrast, window.max(3))?;
        for (paper, &level) in contrast.data_bytes_mut()?.iter_mut().zip(grey.data_bytes()?) {
            let share = f32::from(level.abs_diff(*paper)) / f32::from(level.max(*paper)).max(DIMMEST_LEVEL);
            *paper = if share < LEAST_CONTRAST { 0 } else { (share * 255.0) as u8 };
        }
        Ok(Self { contrast })
    }

    /// The tallest band, from side to side, with nothing drawn in it.
    pub fn blank_band(&self) -> Result<ScreenRect> {
        let ink = Grey::of(&self.contrast)?;
        let rim = (ink.width as f64 * RIM) as usize;
        let is_inked = |y: usize| ink.row(y)[rim..ink.width - rim].iter().filter(|&&it| it > 0).count() > 2;
        let mut bounds = vec![0];
        bounds.extend((0..ink.height).filter(|&y| is_inked(y)));
        bounds.push(ink.height);
        let band = bounds.windows(2).max_by_key(|pair| pair[1] - pair[0]).unwrap_or(&[0, 0]);
        Ok(ScreenRect::new(0.0, band[0] as f64 / ink.height as f64, 1.0, band[1] as f64 / ink.height as f64))
    }

    /// The centres of the dots inside `area` that are not in `earlier`.
    pub fn marks_since(&self, earlier: &Self, area: ScreenRect) -> Result<Vec<ScreenPoint>> {
        let mut labels = Mat::default();
        let count = imgproc::connected_components_def(&self.contrast, &mut labels)?;
        let mut blots = vec![Blot::default(); count as usize];
        let old = morphed(&earlier.contrast, imgproc::MORPH_DILATE, 3)?;
        let (ink, old) = (Grey::of(&self.contrast)?, old.data_bytes()?);
        for (index, &label) in labels.data_typed::<i32>()?.iter().enumerate().filter(|it| *it.1 > 0) {
            blots[label as usize].add(
                [index % ink.width, index / ink.width],
                ink.levels[index],
                old[index] > 0,
            );
        }
        let size = [ink.width as f64, ink.height as f64];
        let is_dot = |blot: &&Blot| {
            (MARK_SIZE[0]..MARK_SIZE[1]).contains(&(f64::from(blot.pixels).sqrt() / size[0].min(size[1])))
        };
        let fresh = blots.iter().filter(is_dot).filter(|blot| blot.old_pixels * 3 < blot.pixels);
        Ok(fresh.map(|blot| blot.centre(size)).filter(|&at| area.contains(at)).collect())
    }
}

/// One connected patch of ink.
#[derive(Clone, Default)]
struct Blot {
    pixels: u32,
    old_pixels: u32,
    weight: f64,
    moments: [f64; 2],
}

impl Blot {
    fn add(&mut self, [x, y]: [usize; 2], contrast: u8, is_old: bool) {
        let weight = f64::from(contrast);
        self.pixels += 1;
        self.old_pixels += u32::from(is_old);
        self.weight += weight;
        self.moments[0] += weight * (x as f64 + 0.5);
        self.moments[1] += weight * (y as f64 + 0.5);
    }

    fn centre(&self, size: [f64; 2]) -> ScreenPoint {
        ScreenPoint::new(self.moments[0] / self.weight / size[0], self.moments[1] / self.weight / size[1])
    }
}

/// The share of the display, from 0 to 1, in which `picture` is plainly not `page`, whatever the exposure.
pub fn covered_share(page: &Mat, picture: &Mat) -> Result<f64> {
    const SCALE: f64 = 0.25;
    const PLAIN_DIFFERENCE: f64 = 45.0;
    let (page, picture) = (resized(&luma(page)?, SCALE)?, resized(&luma(picture)?, SCALE)?);
    let level = |of: &Mat| Grey::of(of).map(|grey| grey.level_above(0.7).max(1.0));
    let (mut matched, mut difference, mut changed) = (Mat::default(), Mat::default(), Mat::default());
    picture.convert_to(&mut matched, -1, (level(&page)? / level(&picture)?).clamp(0.5, 2.0), 0.0)?;
    core::absdiff(&page, &matched, &mut difference)?;
    imgproc::threshold(&difference, &mut changed, PLAIN_DIFFERENCE, 255.0, imgproc::THRESH_BINARY)?;
    // Opening removes a clock that has ticked, and edges that shifted with the focus.
    let solid = morphed(&changed, imgproc::MORPH_OPEN, 3)?;
    Ok(f64::from(core::count_non_zero(&solid)?) / solid.total() as f64)
}

#[cfg(test)]
mod tests {
    use opencv::core::{CV_8UC3, Point, Rect, Scalar};

    use super::*;

    fn page(paper: f64, ink: f64, dots: &[(i32, i32)]) -> Mat {
        let mut page = Mat::new_rows_cols_with_default(900, 400, CV_8UC3, Scalar::all(paper)).unwrap();
        for &(x, y) in dots {
            imgproc::circle(&mut page, Point::new(x, y), 3, Scalar::all(ink), -1, imgproc::LINE_8, 0)
                .unwrap();
        }
        page
    }

    #[test]
    fn only_new_dots_are_marks_on_light_and_dark_paper() {
        for (paper, ink) in [(230.0, 40.0), (25.0, 220.0)] {
            let before = Ink::of(&page(paper, ink, &[(100, 300)])).unwrap();
            let after = Ink::of(&page(paper * 0.8, ink, &[(100, 300), (250, 600)])).unwrap();
            let marks = after.marks_since(&before, ScreenRect::WHOLE).unwrap();
            assert_eq!(marks.len(), 1);
            assert!((marks[0].x * 400.0 - 250.5).abs() < 0.1 && (marks[0].y * 900.0 - 600.5).abs() < 0.1);
        }
    }

    #[test]
    fn the_blank_band_lies_between_the_toolbars() {
        let band = Ink::of(&page(230.0, 40.0, &[(60, 90), (300, 810)])).unwrap().blank_band().unwrap();
        assert!((band.top - 0.103).abs() < 0.005 && (band.bottom - 0.897).abs() < 0.005, "{band:?}");
    }

    #[test]
    fn an_arm_covers_the_page_and_a_dimmer_exposure_does_not() {
        let (bright, mut dim) = (page(230.0, 0.0, &[]), page(150.0, 0.0, &[]));
        assert_eq!(covered_share(&bright, &dim).unwrap(), 0.0);
        imgproc::rectangle(&mut dim, Rect::new(0, 400, 200, 180), Scalar::all(50.0), -1, 8, 0).unwrap();
        assert!((covered_share(&bright, &dim).unwrap() - 0.1).abs() < 0.01);
    }
}
