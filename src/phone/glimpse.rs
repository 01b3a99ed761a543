//! Small pictures of the screen, for telling change from the camera's flicker.

use calibration::ScreenPoint;
use opencv::core::{self, Mat, Rect, Size, Vec3f};
use opencv::imgproc;
use opencv::prelude::*;

/// Each cell is this many pixels of the rectified screen across: about 0.6 mm.
const CELL: i32 = 4;
/// The status bar's share of the height. Its clock and signal change by themselves.
const STATUS_BAR: f64 = 0.05;
/// Differences broader than this many cells are the light: glare, dimming bands, the arm's shadow.
const LIGHTING_CELLS: i32 = 13;
/// A cell has changed if it differs this much from its neighbourhood's change, or this much outright.
const SHARP_LEVELS: f32 = 15.0;
const OUTRIGHT_LEVELS: f32 = 55.0;
/// Automatic exposure changes brightness by at most this factor between two looks.
const MOST_GAIN: f64 = 1.6;

/// Shares of the cells. Transitions alter more than the first, and a blinking cursor less than the second.
const CHANGED_SHARE: f64 = 0.002;
const MOVING_SHARE: f64 = 0.0008;
/// A switch or a checkbox alters few cells, but near the touch.
const NEAR_CELLS: f64 = 16.0;
const CHANGED_NEAR_CELLS: usize = 6;

/// A screen without its status bar, at a quarter of its size.
#[derive(Clone, Debug)]
pub struct Glimpse {
    cells: Mat,
    /// Rows left out at the top.
    skipped: i32,
}

/// The cells in which two glimpses differ.
pub struct Change {
    /// In cells of the whole screen.
    cells: Vec<[f64; 2]>,
    size: [f64; 2],
}

impl Glimpse {
    /// Shrinks a rectified screen.
    pub fn of(screen: &Mat) -> opencv::Result<Self> {
        let size = Size::new(screen.cols() / CELL, screen.rows() / CELL);
        let whole_cells = Mat::roi(screen, Rect::new(0, 0, size.width * CELL, size.height * CELL))?;
        let (mut small, mut levels, mut cells) = (Mat::default(), Mat::default(), Mat::default());
        imgproc::resize(&whole_cells, &mut small, size, 0.0, 0.0, imgproc::INTER_AREA)?;
        let skipped = (f64::from(size.height) * STATUS_BAR) as i32;
        // The outermost cells mix with the bezel.
        let inside = Mat::roi(&small, Rect::new(1, skipped, size.width - 2, size.height - skipped - 1))?;
        inside.convert_to_def(&mut levels, core::CV_32F)?;
        imgproc::gaussian_blur_def(&levels, &mut cells, Size::new(3, 3), 0.0)?;
        Ok(Self { cells, skipped })
    }

    /// What differs in `later`, apart from exposure and lighting. After a rotation, everything does.
    pub fn change_to(&self, later: &Self) -> opencv::Result<Change> {
        let (width, height) = (self.cells.cols(), self.cells.rows());
        let size = [f64::from(width + 2), f64::from(height + self.skipped + 1)];
        let place =
            |index: usize| [index as i32 % width + 1, index as i32 / width + self.skipped].map(f64::from);
        if later.cells.size()? != self.cells.size()? {
            return Ok(Change { cells: (0..self.cells.total()).map(place).collect(), size });
        }
        let (was, is) = (core::mean_def(&self.cells)?, core::mean_def(&later.cells)?);
        let gains =
            [0, 1, 2].map(|channel| (was[channel] / is[channel].max(1.0)).clamp(1.0 / MOST_GAIN, MOST_GAIN));
        let mut difference = self.cells.try_clone()?;
        for (cell, new) in
            difference.data_typed_mut::<Vec3f>()?.iter_mut().zip(later.cells.data_typed::<Vec3f>()?)
        {
            (0..3).for_each(|channel| cell[channel] -= new[channel] * gains[channel] as f32);
        }
        let mut lighting = Mat::default();
        imgproc::blur_def(&difference, &mut lighting, Size::new(LIGHTING_CELLS, LIGHTING_CELLS))?;
        let differs = |(all, broad): (&Vec3f, &Vec3f)| {
            (0..3).any(|it| {
                all[it].abs() > OUTRIGHT_LEVELS
                    || (all[it] - broad[it]).abs().min(all[it].abs()) > SHARP_LEVELS
            })
        };
        let pairs = difference.data_typed::<Vec3f>()?.iter().zip(lighting.data_typed::<Vec3f>()?);
        Ok(Change {
            cells: pairs.enumerate().filter(|it| differs(it.1)).map(|it| place(it.0)).collect(),
            size,
        })
    }

    /// The share of the screen's body, between its bars, that has any detail.
    pub fn detail(&self) -> opencv::Result<f64> {
        let (width, height) = (self.cells.cols(), self.cells.rows());
        let body =
            Mat::roi(&self.cells, Rect::new(2, height / 100, width - 4, height * 92 / 100))?.try_clone()?;
        let mut smooth = Mat::default();
        imgproc::blur_def(&body, &mut smooth, Size::new(7, 7))?;
        let pairs = body.data_typed::<Vec3f>()?.iter().zip(smooth.data_typed::<Vec3f>()?);
        let detailed =
            pairs.filter(|(cell, around)| (0..3).any(|it| (cell[it] - around[it]).abs() > SHARP_LEVELS));
        Ok(detailed.count() as f64 / body.total() as f64)
    }
}

impl Change {
    /// The share of the screen that changed.
    pub fn share(&self) -> f64 {
        self.cells.len() as f64 / (self.size[0] * self.size[1])
    }

    /// Whether more is going on than a cursor's blink.
    pub fn is_motion(&self) -> bool {
        self.share() > MOVING_SHARE
    }

    /// Whether the screen has changed, looking harder at the place that was `touched`.
    pub fn is_real(&self, touched: Option<ScreenPoint>) -> bool {
        let near = |at: ScreenPoint| {
            let (x, y) = (at.x * self.size[0], at.y * self.size[1]);
            self.cells.iter().filter(|cell| (cell[0] - x).hypot(cell[1] - y) < NEAR_CELLS).count()
        };
        self.share() > CHANGED_SHARE || touched.is_some_and(|at| near(at) >= CHANGED_NEAR_CELLS)
    }
}

#[cfg(test)]
mod tests {
    use opencv::core::{CV_8UC3, Scalar};

    use super::*;

    fn screen(paper: f64, boxes: &[(Rect, f64)]) -> Glimpse {
        let mut screen = Mat::new_rows_cols_with_default(952, 440, CV_8UC3, Scalar::all(paper)).unwrap();
        for &(rect, share) in [(Rect::new(40, 200, 300, 14), 0.2)].iter().chain(boxes) {
            imgproc::rectangle(&mut screen, rect, Scalar::all(paper * share), -1, imgproc::LINE_8, 0)
                .unwrap();
        }
        Glimpse::of(&screen).unwrap()
    }

    #[test]
    fn exposure_dimming_bands_and_the_clock_are_no_change() {
        let flicker = [(Rect::new(0, 400, 440, 90), 0.94), (Rect::new(40, 12, 50, 16), 0.1)];
        assert_eq!(screen(230.0, &[]).change_to(&screen(170.0, &flicker)).unwrap().share(), 0.0);
    }

    #[test]
    fn a_tick_in_a_checkbox_counts_only_where_it_was_touched() {
        let change =
            screen(230.0, &[]).change_to(&screen(230.0, &[(Rect::new(380, 600, 12, 12), 0.3)])).unwrap();
        assert!(change.is_real(Some(ScreenPoint::new(0.88, 0.64))));
        assert!(!change.is_real(Some(ScreenPoint::new(0.2, 0.2))));
    }
}
