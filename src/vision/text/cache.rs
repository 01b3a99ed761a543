//! Remembers readings by what the line looked like, wherever on the screen it was.
//!
//! No two camera frames have the same pixels, so a hash is of no use. A remembered line is aligned with
//! the new one to a fraction of a pixel, and must then agree everywhere: one changed digit is a miss.

use std::collections::VecDeque;

use opencv::core::{self, Mat, Point, Point2f, Rect, Size};
use opencv::imgproc;
use opencv::prelude::*;

use super::{Reading, crop};
use crate::vision::ink::{blurred, resized};

const CAPACITY: usize = 2000;
/// How far the edges of one line's box may wander between frames.
const PLAY_PX: i32 = 3;
const OUTLINE: Size = Size::new(16, 1);
/// How many of the likeliest entries get the costly comparison.
const TRIES: usize = 3;
/// The largest difference at any pixel, as a share of the line's contrast. It is strict, because a miss
/// only costs time and a false hit gives stale text.
const TOLERANCE: f64 = 0.12;

/// What a line looks like.
pub struct Appearance {
    /// Grey and smoothed, with twice the play around the line.
    patch: Mat,
    /// The patch in a few numbers, for choosing which entries to compare.
    outline: Vec<f32>,
}

impl Appearance {
    pub fn of(screen: &Mat, line: Rect) -> opencv::Result<Self> {
        let around = crop::with_margin(screen, line, Size::new(2 * PLAY_PX, 2 * PLAY_PX))?;
        let patch = blurred(&crop::grey(&around)?, 0.8)?;
        let outline = standardised(&resized(&patch, OUTLINE, imgproc::INTER_AREA)?)?.data_typed()?.to_vec();
        Ok(Self { patch, outline })
    }

    /// How alike the outlines are, unless the sizes rule out a match.
    fn likeness(&self, other: &Self) -> Option<f32> {
        let (a, b) = (&self.patch, &other.patch);
        let fits = (a.cols() - b.cols()).abs() < PLAY_PX && (a.rows() - b.rows()).abs() < PLAY_PX;
        fits.then(|| self.outline.iter().zip(&other.outline).map(|(a, b)| a * b).sum())
    }

    fn shows_the_same_as(&self, remembered: &Self) -> opencv::Result<bool> {
        let size = remembered.patch.size()? - Size::new(2 * PLAY_PX, 2 * PLAY_PX);
        let line = remembered.patch.roi(Rect::new(PLAY_PX, PLAY_PX, size.width, size.height))?.try_clone()?;
        let half = Point2f::new(size.width as f32 - 1.0, size.height as f32 - 1.0) / 2.0;
        let mut aligned = Mat::default();
        let centre = best_position(&self.patch, &line)? + half;
        imgproc::get_rect_sub_pix(&self.patch, size, centre, &mut aligned, core::CV_32F)?;

        let (line, aligned) = (standardised(&line)?, standardised(&aligned)?);
        let (mut darkest, mut lightest) = (0.0, 0.0);
        core::min_max_loc(&line, Some(&mut darkest), Some(&mut lightest), None, None, &core::no_array())?;
        let difference = core::norm2(&line, &aligned, core::NORM_INF, &core::no_array())?;
        Ok(difference <= TOLERANCE * (lightest - darkest))
    }
}

/// Readings, the most recently used first.
#[derive(Default)]
pub struct ReadingCache {
    entries: VecDeque<(Appearance, Reading)>,
}

impl ReadingCache {
    pub fn recall(&mut self, line: &Appearance) -> opencv::Result<Option<Reading>> {
        let likeness = |(index, (known, _)): (usize, &(Appearance, _))| Some((index, line.likeness(known)?));
        let mut likely: Vec<_> = self.entries.iter().enumerate().filter_map(likeness).collect();
        likely.sort_by(|a, b| b.1.total_cmp(&a.1));
        for &(index, _) in likely.iter().take(TRIES) {
            if line.shows_the_same_as(&self.entries[index].0)?
                && let Some((known, reading)) = self.entries.remove(index)
            {
                self.remember(known, reading.clone());
                return Ok(Some(reading));
            }
        }
        Ok(None)
    }

    pub fn remember(&mut self, line: Appearance, reading: Reading) {
        self.entries.push_front((line, reading));
        self.entries.truncate(CAPACITY);
    }
}

/// With mean 0 and deviation 1, which takes out the camera's exposure.
fn standardised(image: &Mat) -> opencv::Result<Mat> {
    let [mut mean, mut deviation, mut result] = <[Mat; 3]>::default();
    core::mean_std_dev_def(image, &mut mean, &mut deviation)?;
    let gain = 1.0 / deviation.at::<f64>(0)?.max(0.5);
    image.convert_to(&mut result, core::CV_32F, gain, -gain * mean.at::<f64>(0)?)?;
    Ok(result)
}

/// Where in `image` the top left corner of `part` fits best, to a fraction of a pixel.
fn best_position(image: &Mat, part: &Mat) -> opencv::Result<Point2f> {
    let (mut scores, mut best) = (Mat::default(), Point::default());
    imgproc::match_template_def(image, part, &mut scores, imgproc::TM_CCOEFF_NORMED)?;
    core::min_max_loc(&scores, None, None, None, Some(&mut best), &core::no_array())?;
    let score = |dx: i32, dy: i32| scores.at_2d::<f32>(best.y + dy, best.x + dx).ok().copied();
    let summit = |dx: i32, dy: i32| {
        let (before, at, after) = (score(-dx, -dy)?, score(0, 0)?, score(dx, dy)?);
        Some((after - before) / (2.0 * (2.0 * at - before - after).max(1e-6)))
    };
    Ok(Point2f::new(best.x as f32 + summit(1, 0).unwrap_or(0.0), best.y as f32 + summit(0, 1).unwrap_or(0.0)))
}
