//! Finds widgets without a network: flood fill gives the plain rectangles, and contours the ink on them.
//!
//! The screen is scaled to a typical phone's width, so that lengths here are in points.

use calibration::ScreenRect;
use opencv::core::{self, Mat, Point, Rect, Size, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use super::maps::{fractions, patches};
use super::network::resized;
use super::sightings::{Container, Sighting, Sightings};
use super::targets::SHORT_SIDE_PT;
use super::{TargetKind, Widget, WidgetClass};

/// Differences in grey level: one that stops a flood, and one that is ink.
const FAINT_EDGE: f64 = 7.0;
const STRONG_EDGE: f64 = 40.0;
const FEWEST_KEYS: usize = 18;
/// This method cannot tell how sure it is.
const SCORE: f32 = 0.5;

pub(super) fn look(screen: &Mat, aspect: f64) -> opencv::Result<Sightings> {
    let side = |ratio: f64| (SHORT_SIDE_PT * ratio.clamp(1.0, 12.0)).round() as i32;
    let size = Size::new(side(aspect), side(1.0 / aspect));
    let mut grey = Mat::default();
    imgproc::cvt_color_def(&resized(screen, size)?, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    let mut smooth = Mat::default();
    imgproc::gaussian_blur_def(&grey, &mut smooth, Size::new(3, 3), 0.0)?;
    let edges = morphed(&smooth, imgproc::MORPH_GRADIENT, 3, 3)?;
    let (plates, marks) = (plates(&edges)?, marks(&edges)?);

    let on_screen = |rect: Rect| fractions(rect, size.width, size.height).intersection(&ScreenRect::WHOLE);
    let controls: Vec<_> =
        plates.iter().filter_map(|&plate| Some((plate, control(plate, &marks, size)?))).collect();
    let loose = marks.iter().filter(|(mark, _)| !controls.iter().any(|(plate, _)| overlaps(*plate, *mark)));
    let widgets = controls.iter().chain(loose).map(|&(rect, class)| sighting(class, on_screen(rect)));
    let containers = plates.iter().filter(|&&plate| controls.iter().all(|(other, _)| *other != plate));
    let containers = containers
        .filter_map(|&plate| Some(Container { kind: container(plate, size)?, bounds: on_screen(plate) }));
    let lines = marks.iter().filter(|(_, class)| *class == WidgetClass::Text);
    Ok(Sightings {
        widgets: widgets.collect(),
        containers: containers.collect(),
        text_lines: lines.map(|&(line, _)| on_screen(line)).collect(),
        top_layer: lit_panel(&plates, &grey)?.map(on_screen),
        keyboard: keyboard(&plates, size).map(on_screen),
        system_bars: Vec::from_iter(status_bar(aspect)),
        ..Sightings::default()
    })
}

fn morphed(image: &Mat, operation: i32, width: i32, height: i32) -> opencv::Result<Mat> {
    let kernel = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(width, height))?;
    let mut result = Mat::default();
    imgproc::morphology_ex_def(image, &mut result, operation, &kernel)?;
    Ok(result)
}

fn thresholded(image: &Mat, level: f64, kind: i32) -> opencv::Result<Mat> {
    let mut mask = Mat::default();
    imgproc::threshold(image, &mut mask, level, 255.0, kind)?;
    Ok(mask)
}

/// Floods every plain area at once, and keeps those that fill most of their box.
fn plates(edges: &Mat) -> opencv::Result<Vec<Rect>> {
    let floods = patches(&thresholded(edges, FAINT_EDGE, imgproc::THRESH_BINARY_INV)?)?;
    let is_plate =
        |(rect, area): &(Rect, i32)| rect.width.min(rect.height) >= 20 && 5 * area > 2 * rect.area();
    Ok(floods.into_iter().filter(is_plate).map(|(rect, _)| grown(rect, 2)).collect())
}

/// Lines of text, icons and pictures: the contours of strong edges, less rules and outlines.
fn marks(edges: &Mat) -> opencv::Result<Vec<(Rect, WidgetClass)>> {
    let mut ink = thresholded(edges, STRONG_EDGE, imgproc::THRESH_BINARY)?;
    let thick = morphed(&morphed(&ink, imgproc::MORPH_OPEN, 7, 7)?, imgproc::MORPH_DILATE, 15, 9)?;
    for (width, height) in [(45, 1), (1, 27)] {
        let mut rules = Mat::default();
        core::subtract_def(&morphed(&ink, imgproc::MORPH_OPEN, width, height)?, &thick, &mut rules)?;
        ink.set_to(&0.0, &rules)?;
    }
    let words = morphed(&ink, imgproc::MORPH_CLOSE, 11, 1)?;
    let mut contours = Vector::<Vector<Point>>::new();
    imgproc::find_contours_def(&words, &mut contours, imgproc::RETR_EXTERNAL, imgproc::CHAIN_APPROX_SIMPLE)?;
    let boxes =
        contours.iter().map(|contour| imgproc::bounding_rect(&contour)).collect::<Result<Vec<_>, _>>()?;
    Ok(boxes.into_iter().filter_map(|mark| Some((mark, class_by_shape(mark)?))).collect())
}

fn class_by_shape(Rect { width, height, .. }: Rect) -> Option<WidgetClass> {
    match height {
        _ if height < 9 || width < 7 => None,
        ..=38 if 2 * width > 3 * height => Some(WidgetClass::Text),
        ..=64 if width <= 64 && 4 * width > height => Some(WidgetClass::IconButton),
        _ => (width.min(height) > 38).then_some(WidgetClass::Image),
    }
}

/// A finger-high plate is a button if its content is in the middle, and otherwise a field.
fn control(plate: Rect, marks: &[(Rect, WidgetClass)], screen: Size) -> Option<WidgetClass> {
    if !(28..=66).contains(&plate.height) || plate.width > screen.width - 12 {
        return None;
    }
    let inside = marks.iter().map(|&(mark, _)| mark).filter(|&mark| (mark & grown(plate, -3)) == mark);
    let content = inside.reduce(|a, b| a | b)?;
    let (before, after) = (content.x - plate.x, plate.br().x - content.br().x);
    if (before - after).abs() < 12 {
        return (content.width < 250).then_some(WidgetClass::TextButton);
    }
    (plate.width > 120 && after > 40 && content.height < 30).then_some(WidgetClass::TextField)
}

fn container(plate: Rect, screen: Size) -> Option<TargetKind> {
    let is_bar = plate.y < 70 || plate.br().y > screen.height - 40;
    match plate.height {
        36..=110 if 10 * plate.width > 8 * screen.width && !is_bar => Some(TargetKind::Row),
        90..=330 if (100..screen.width - 12).contains(&plate.width) => Some(TargetKind::Card),
        _ => None,
    }
}

/// A dialog or sheet: the wide plates that are far brighter than the dimmed top of the screen.
fn lit_panel(plates: &[Rect], grey: &Mat) -> opencv::Result<Option<Rect>> {
    let whole = Rect::new(0, 0, grey.cols(), grey.rows());
    let mut panel = None;
    for &plate in plates.iter().filter(|plate| plate.width > 120) {
        if core::mean_def(&grey.roi(plate & whole)?)?[0] > 185.0 {
            panel = Some(panel.map_or(plate, |panel| panel | plate) & whole);
        }
    }
    let Some(panel) = panel.filter(|panel| panel.height > 90 && panel.y > whole.height / 6) else {
        return Ok(None);
    };
    // The status bar is not dimmed.
    let below_status_bar = whole.height / 18;
    let above = grey.roi(Rect::new(0, below_status_bar, whole.width, panel.y - 8 - below_status_bar))?;
    let mut brightest = 0.0;
    core::min_max_loc(&above, None, Some(&mut brightest), None, None, &core::no_array())?;
    Ok((brightest < 180.0).then_some(panel))
}

fn keyboard(plates: &[Rect], screen: Size) -> Option<Rect> {
    let is_key =
        |plate: &&Rect| plate.y > screen.height / 2 && plate.width < 48 && (34..60).contains(&plate.height);
    let tops: Vec<_> = plates.iter().filter(is_key).map(|key| key.y).collect();
    let top = tops.iter().min().filter(|_| tops.len() >= FEWEST_KEYS)?;
    Some(Rect::new(0, *top, screen.width, screen.height - top))
}

/// Tall phones have a deeper one, around the camera; in landscape there is mostly none.
fn status_bar(aspect: f64) -> Option<ScreenRect> {
    (aspect < 1.0).then(|| ScreenRect::new(0.0, 0.0, 1.0, if aspect < 0.5 { 0.048 } else { 0.036 }))
}

fn sighting(class: WidgetClass, bounds: ScreenRect) -> Sighting {
    let tappable = match class {
        WidgetClass::Text if bounds.width() > 0.6 => 0.1,
        WidgetClass::Text | WidgetClass::Image => 0.35,
        WidgetClass::IconButton => 0.45,
        _ => 0.9,
    };
    Sighting { widget: Widget { class, bounds, score: SCORE, checked: None, disabled: false }, tappable }
}

fn grown(rect: Rect, by: i32) -> Rect {
    Rect::new(rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by)
}

/// Whether most of `mark` lies on `plate`.
fn overlaps(plate: Rect, mark: Rect) -> bool {
    2 * (plate & mark).area() > mark.area()
}
