//! Ink: the thin strokes on a screen, light or dark, and the marks that they form.
//!
//! A mark is a line of text, an icon, or some detail of a picture. Finding them needs no network.

mod marks;

use calibration::ScreenRect;
use opencv::core::{self, Mat, Rect, Size};
use opencv::imgproc::{self, MORPH_CLOSE, MORPH_DILATE, MORPH_OPEN};
use opencv::prelude::*;

use super::Layout;
pub(super) use marks::InkMark;

/// Screens are scaled to this short side, so that a pixel is about a typographic point.
const PHONE_WIDTH_PX: f64 = 440.0;
const TABLET_WIDTH_PX: f64 = 720.0;
const LONGEST_SIDE_PX: f64 = 4000.0;
/// Anything thicker is a surface.
const STROKE_PX: i32 = 9;
/// Anything longer and straight is a rule or an outline.
const RULE_PX: i32 = 45;
/// Grey levels that ink must stand out by, however clean the picture.
const FAINTEST_INK: f64 = 12.0;
const TALLEST_MARK_PX: i32 = 64;
/// More pieces than this are noise or a dense picture, and the smallest are dropped.
const MAX_PIECES: usize = 1500;

/// The ink of one screen.
pub(super) struct Ink {
    /// How far each pixel is from its background, in grey levels.
    pub strength: Mat,
    /// From the top down.
    pub marks: Vec<InkMark>,
}

impl Ink {
    /// The lines of text in `layout` decide which ink belongs together, where there are any.
    pub fn of(screen: &Mat, layout: &Layout) -> opencv::Result<Self> {
        let strength = without_rules(&distance_from_background(&scaled_grey(screen)?)?)?;
        let lines: Vec<_> = layout.text_lines.iter().map(|line| in_pixels(&strength, line)).collect();
        let marks = marks::gather(pieces(&strength)?, &lines);
        Ok(Self { strength, marks })
    }

    /// A box in the pixels of `strength` as fractions of the screen.
    pub fn on_screen(&self, area: Rect) -> ScreenRect {
        let (width, height) = (f64::from(self.strength.cols()), f64::from(self.strength.rows()));
        let [left, top, right, bottom] = [area.x, area.y, area.br().x, area.br().y].map(f64::from);
        ScreenRect::new(left / width, top / height, right / width, bottom / height)
    }
}

fn scaled_grey(screen: &Mat) -> opencv::Result<Mat> {
    let (width, height) = (f64::from(screen.cols()), f64::from(screen.rows()));
    let (short, long) = (width.min(height), width.max(height));
    let wanted = if long / short < 1.55 { TABLET_WIDTH_PX } else { PHONE_WIDTH_PX };
    let scale = (wanted / short).min(LONGEST_SIDE_PX / long);
    let size = Size::new(((width * scale).round() as i32).max(4), ((height * scale).round() as i32).max(4));
    let mut grey = Mat::default();
    imgproc::cvt_color_def(screen, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    resized(&grey, size, if scale < 0.75 { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR })
}

/// The background is the local median, held between the picture with its light strokes erased and
/// with its dark ones erased. Those two agree along the edge of a surface, which so leaves no ink.
fn distance_from_background(grey: &Mat) -> opencv::Result<Mat> {
    let samples = resized(grey, Size::new(grey.cols() / 4, grey.rows() / 4), imgproc::INTER_NEAREST)?;
    let [mut median, mut raised, mut background, mut distance] = <[Mat; 4]>::default();
    imgproc::median_blur(&samples, &mut median, 7)?;
    let median = resized(&median, grey.size()?, imgproc::INTER_LINEAR)?;
    core::max(&median, &morph(grey, MORPH_OPEN, STROKE_PX, STROKE_PX)?, &mut raised)?;
    core::min(&raised, &morph(grey, MORPH_CLOSE, STROKE_PX, STROKE_PX)?, &mut background)?;
    core::absdiff(grey, &background, &mut distance)?;
    Ok(distance)
}

fn without_rules(ink: &Mat) -> opencv::Result<Mat> {
    let [mut rules, mut rest] = <[Mat; 2]>::default();
    core::max(&morph(ink, MORPH_OPEN, RULE_PX, 1)?, &morph(ink, MORPH_OPEN, 1, RULE_PX)?, &mut rules)?;
    core::subtract_def(ink, &rules, &mut rest)?;
    Ok(rest)
}

/// Boxes around connected ink: words, mostly.
fn pieces(strength: &Mat) -> opencv::Result<Vec<Rect>> {
    let [mut share_of_peak, mut above_floor, mut above_share, mut inked] = <[Mat; 4]>::default();
    morph(strength, MORPH_DILATE, 15, 9)?.convert_to(&mut share_of_peak, -1, 0.35, 0.0)?;
    imgproc::threshold(strength, &mut above_floor, FAINTEST_INK, 255.0, imgproc::THRESH_BINARY)?;
    core::compare(strength, &share_of_peak, &mut above_share, core::CMP_GT)?;
    core::bitwise_and_def(&above_floor, &above_share, &mut inked)?;
    let [mut labels, mut stats, mut centres] = <[Mat; 3]>::default();
    let words = morph(&inked, MORPH_CLOSE, 3, 1)?;
    imgproc::connected_components_with_stats_def(&words, &mut labels, &mut stats, &mut centres)?;
    let boxes = stats.data_typed::<i32>()?.chunks_exact(5).skip(1).filter(|stat| stat[4] >= 3);
    let mut boxes: Vec<_> = boxes.map(|stat| Rect::new(stat[0], stat[1], stat[2], stat[3])).collect();
    boxes.retain(|piece| piece.height <= TALLEST_MARK_PX);
    boxes.sort_by_key(|piece| -piece.area());
    boxes.truncate(MAX_PIECES);
    Ok(boxes)
}

/// One of OpenCV's morphological operations, with a rectangle of that many pixels.
fn morph(image: &Mat, operation: i32, width: i32, height: i32) -> opencv::Result<Mat> {
    let kernel = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(width, height))?;
    let mut result = Mat::default();
    imgproc::morphology_ex_def(image, &mut result, operation, &kernel)?;
    Ok(result)
}

pub(super) fn resized(image: &Mat, size: Size, interpolation: i32) -> opencv::Result<Mat> {
    let mut result = Mat::default();
    imgproc::resize(image, &mut result, size, 0.0, 0.0, interpolation)?;
    Ok(result)
}

pub(super) fn blurred(image: &Mat, sigma_px: f64) -> opencv::Result<Mat> {
    let mut result = Mat::default();
    imgproc::gaussian_blur_def(image, &mut result, Size::default(), sigma_px)?;
    Ok(result)
}

/// The pixels of `screen` that `bounds` covers: at least one, and all on the screen.
pub(super) fn in_pixels(screen: &Mat, bounds: &ScreenRect) -> Rect {
    let span = |from: f64, to: f64, size: i32| {
        let start = ((from * f64::from(size)).round() as i32).clamp(0, size - 1);
        (start, ((to * f64::from(size)).round() as i32).clamp(start + 1, size) - start)
    };
    let (x, width) = span(bounds.left, bounds.right, screen.cols());
    let (y, height) = span(bounds.top, bounds.bottom, screen.rows());
    Rect::new(x, y, width, height)
}
