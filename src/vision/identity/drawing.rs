//! Shows what a method saw on a screen, for people to check.

use calibration::ScreenRect;
use opencv::core::{self, Mat, Scalar};
use opencv::imgproc::{self, FILLED, LINE_8};
use opencv::prelude::*;

use super::mark::Mark;
use super::pairing::Side;
use super::title::title;
use super::{Description, Fingerprint};
use crate::vision::ink::in_pixels;
use crate::vision::widgets::draw::overlay;
use crate::vision::{Layout, VisionError};

const RED: Scalar = Scalar::new(30.0, 30.0, 235.0, 0.0);
const GREEN: Scalar = Scalar::new(90.0, 158.0, 0.0, 0.0);
const BLUE: Scalar = Scalar::new(230.0, 100.0, 0.0, 0.0);

/// For a fingerprint: its title in red, the other marks that count in green, and widgets and layers in
/// blue. For the wireframe method, the widgets. For a hash, its set bits as light cells.
pub fn draw(screen: &Mat, layout: &Layout, description: &Description) -> Result<Mat, VisionError> {
    Ok(match description {
        Description::Fingerprint(fingerprint) => draw_fingerprint(screen, fingerprint)?,
        Description::Feature(_) => overlay(screen, layout)?,
        Description::Hash(hash) => draw_hash(screen, *hash)?,
    })
}

fn draw_fingerprint(screen: &Mat, fingerprint: &Fingerprint) -> opencv::Result<Mat> {
    let [width, height] = fingerprint.size;
    let around = |mark: &Mark| {
        let (top, bottom) = (mark.y - mark.height / 2.0, mark.y + mark.height / 2.0);
        let edges = [mark.left / width, top / height, (mark.left + mark.width) / width, bottom / height];
        let [left, top, right, bottom] = edges.map(f64::from);
        ScreenRect::new(left, top, right, bottom)
    };
    let widgets = fingerprint.widgets.iter().map(|widget| widget.1);
    let blue = widgets.chain(fingerprint.top_layer).chain(fingerprint.keyboard).map(|bounds| (bounds, BLUE));
    let green = fingerprint.front().into_iter().map(|mark| (around(mark), GREEN));
    let red = title(&Side::alone(fingerprint)).map(|mark| (around(mark), RED));
    let mut drawing = screen.try_clone()?;
    let thickness = 1 + screen.cols().min(screen.rows()) / 500;
    for (bounds, colour) in blue.chain(green).chain(red) {
        imgproc::rectangle(&mut drawing, in_pixels(screen, &bounds), colour, thickness, LINE_8, 0)?;
    }
    Ok(drawing)
}

fn draw_hash(screen: &Mat, hash: u64) -> opencv::Result<Mat> {
    let mut cells = screen.try_clone()?;
    for bit in 0..64 {
        let (left, top) = (f64::from(bit % 8) / 8.0, f64::from(bit / 8) / 8.0);
        let cell = in_pixels(screen, &ScreenRect::new(left, top, left + 0.125, top + 0.125));
        let level = if hash >> (63 - bit) & 1 == 1 { 255.0 } else { 0.0 };
        imgproc::rectangle(&mut cells, cell, Scalar::all(level), FILLED, LINE_8, 0)?;
    }
    let mut drawing = Mat::default();
    core::add_weighted_def(screen, 0.5, &cells, 0.5, 0.0, &mut drawing)?;
    Ok(drawing)
}
