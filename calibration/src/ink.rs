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
const MARK_SIZE: std::ops::Range<f64> = 0.005..0.09;
/// A blank page may have this many dots of up to this size in its middle. More, or larger, are content.
const MOST_STRAYS: usize = 8;
const STRAY_SIZE: f64 = 0.03;
const MIDDLE: ScreenRect = ScreenRect::new(0.1, 0.25, 0.9, 0.75);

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

    /// The dots in the middle of the page if they are few, as setting the floor or a test of the stylus leaves.
    pub fn stray_dots(&self) -> Result<Vec<ScreenPoint>> {
        let blots = self.blots(&self.contrast)?;
        let is_stray = |blot: &&Blot| blot.size <= STRAY_SIZE && MIDDLE.contains(blot.centre);
        let strays: Vec<_> = blots.iter().filter(is_stray).map(|blot| blot.centre).collect();
        Ok(if strays.len() <= MOST_STRAYS { strays } else { Vec::new() })
    }

    /// The tallest band, from side to side, with nothing but [stray dots](Self::stray_dots) in it.
    pub fn blank_band(&self) -> Result<ScreenRect> {
        let (ink, strays) = (Grey::of(&self.contrast)?, self.stray_dots()?);
        let (rim, height) = ((ink.width as f64 * RIM) as usize, ink.height as f64);
        let reach = STRAY_SIZE * ink.width.min(ink.height) as f64;
        let is_inked = |y: usize| {
            let is_stray = |x: usize| {
                strays
                    .iter()
                    .any(|dot| (dot.x * ink.width as f64 - x as f64).hypot(dot.y * height - y as f64) < reach)
            };
            (rim..ink.width - rim).filter(|&x| ink.row(y)[x] > 0 && !is_stray(x)).count() > 2
        };
        let mut bounds = vec![0];
        bounds.extend((0..ink.height).filter(|&y| is_inked(y)));
        bounds.push(ink.height);
        let band = bounds.windows(2).max_by_key(|pair| pair[1] - pair[0]).unwrap_or(&[0, 0]);
        Ok(ScreenRect::new(0.0, band[0] as f64 / height, 1.0, band[1] as f64 / height))
    }

    /// The centres of the dots inside `area` that are not in `earlier`.
    pub fn marks_since(&self, earlier: &Self, area: ScreenRect) -> Result<Vec<ScreenPoint>> {
        let blots = self.blots(&morphed(&earlier.contrast, imgproc::MORPH_DILATE, 3)?)?;
        let is_mark =
            |blot: &&Blot| MARK_SIZE.contains(&blot.size) && !blot.is_old && area.contains(blot.centre);
        Ok(blots.iter().filter(is_mark).map(|blot| blot.centre).collect())
    }

    /// Each patch of ink, and whether it is in `old` too.
    fn blots(&self, old: &Mat) -> Result<Vec<Blot>> {
        let mut labels = Mat::default();
        let mut sums =
            vec![Sums::default(); imgproc::connected_components_def(&self.contrast, &mut labels)? as usize];
        let (ink, old) = (Grey::of(&self.contrast)?, old.data_bytes()?);
        for (index, &label) in labels.data_typed::<i32>()?.iter().enumerate().filter(|it| *it.1 > 0) {
            sums[label as usize].add(
                [index % ink.width, index / ink.width],
                ink.levels[index],
                old[index] > 0,
            );
        }
        Ok(sums[1..].iter().map(|sums| sums.blot([ink.width as f64, ink.height as f64])).collect())
    }
}

/// One connected patch of ink.
struct Blot {
    centre: ScreenPoint,
    /// The side of a square of its area, as a share of the display's shorter side.
    size: f64,
    is_old: bool,
}

/// The running sums over a blot's pixels.
#[derive(Clone, Default)]
struct Sums {
    pixels: u32,
    old_pixels: u32,
    weight: f64,
    moments: [f64; 2],
}

impl Sums {
    fn add(&mut self, [x, y]: [usize; 2], contrast: u8, is_old: bool) {
        let weight = f64::from(contrast);
        self.pixels += 1;
        self.old_pixels += u32::from(is_old);
        self.weight += weight;
        self.moments[0] += weight * (x as f64 + 0.5);
        self.moments[1] += weight * (y as f64 + 0.5);
    }

    fn blot(&self, [width, height]: [f64; 2]) -> Blot {
        Blot {
            centre: ScreenPoint::new(
                self.moments[0] / self.weight / width,
                self.moments[1] / self.weight / height,
            ),
            size: f64::from(self.pixels).sqrt() / width.min(height),
            is_old: self.old_pixels * 3 >= self.pixels,
        }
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
    fn the_blank_band_lies_between_the_toolbars_despite_a_stray_dot() {
        let band =
            Ink::of(&page(230.0, 40.0, &[(60, 90), (200, 440), (300, 810)])).unwrap().blank_band().unwrap();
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
