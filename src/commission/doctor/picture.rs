//! Checks of the camera's picture. A `screen` is a rectified one.

use calibration::{CameraPoint, DisplayView, ScreenRect};
use opencv::core::{Mat, Rect, Size};
use opencv::prelude::*;
use opencv::{Result, imgproc};

use super::{Check, Topic};
use crate::calibrate::percentile;
use crate::camera::{Frame, Locks};

const LEAST_FPS: f64 = 20.0;
/// Across the display's shorter side. With fewer, small text is a few pixels high.
const LEAST_DISPLAY_PX: f64 = 300.0;
/// Shares of an edge's contrast that are crossed within two pixels: 0.89 with 0.7 px of blur, 0.66 with 1.8.
const SOFT_FOCUS: f64 = 0.72;
const LOST_FOCUS: f64 = 0.5;
/// In grey levels.
const LEAST_EDGE_CONTRAST: u8 = 40;
const CLIPPED_LEVEL: f64 = 252.0;
const DIMMEST_WHITE: f64 = 120.0;
const MOST_GLARE: f64 = 30.0;
/// Shares of the display, and of its brightness.
const MOST_CLIPPED: f64 = 0.25;
const MOST_FLICKER: f64 = 0.08;
/// Glare and flicker are measured on the means of cells, which noise and text hardly move.
const CELLS: Size = Size::new(20, 40);

pub fn frame_rate(frames: &[Frame]) -> Check {
    let gap_s = |pair: &[Frame]| pair[1].exposed_at.saturating_sub(pair[0].exposed_at).as_secs_f64();
    // The longer gaps may be frames that this computer was too busy to take.
    let fps = 1.0 / quantile(frames.windows(2).map(gap_s), 0.25).max(1e-3);
    Topic::FrameRate.passed(format!("{fps:.0} frames a second")).warn_if(
        fps < LEAST_FPS,
        "Every step will wait longer. Webcams slow down in dim light and on a crowded USB bus: add light, or use another port",
    )
}

pub fn display(view: &DisplayView) -> Check {
    let distance = |a: CameraPoint, b: CameraPoint| (a.x - b.x).hypot(a.y - b.y);
    let [width, height] = [1, 3].map(|corner| distance(view.corners[0], view.corners[corner]));
    Topic::Display.passed(format!("{width:.0} x {height:.0} camera pixels")).warn_if(
        width.min(height) < LEAST_DISPLAY_PX,
        "Small text will be misread. Bring the camera closer, or use one with more pixels",
    )
}

pub fn focus(screen: &Mat) -> Result<Check> {
    const REMEDY: &str =
        "Focus the camera on the glass and wipe its lens. A fixed lens may need more distance";
    let grey = grey(screen)?;
    let contrast = filtered(&grey, imgproc::MORPH_GRADIENT, 13)?;
    let steepest = filtered(&filtered(&grey, imgproc::MORPH_GRADIENT, 3)?, imgproc::MORPH_DILATE, 11)?;
    let edges: Vec<_> = (steepest.data_bytes()?.iter().zip(contrast.data_bytes()?))
        .filter(|&(_, &contrast)| contrast >= LEAST_EDGE_CONTRAST)
        .map(|(&steepest, &contrast)| f64::from(steepest) / f64::from(contrast))
        .collect();
    if edges.is_empty() {
        return Ok(Topic::Focus
            .passed("no edge on the screen is clear enough to measure")
            .warn_if(true, REMEDY));
    }
    let sharpness = quantile(edges, 0.5);
    let check = Topic::Focus.passed(format!("sharpness {sharpness:.2} of 1"));
    Ok(check.fail_if(sharpness < LOST_FOCUS, REMEDY).warn_if(sharpness < SOFT_FOCUS, REMEDY))
}

pub fn exposure(screen: &Mat) -> Result<Check> {
    let levels = levels(&grey(screen)?)?;
    let clipped = levels.iter().filter(|&&level| level >= CLIPPED_LEVEL).count() as f64 / levels.len() as f64;
    // High enough to be the text on a dark page.
    let white = quantile(levels, 0.998);
    Ok(Topic::Exposure
        .passed(format!(
            "white is level {white:.0} of 255, and {:.0}% of the display is clipped",
            clipped * 100.0
        ))
        .warn_if(
            clipped > MOST_CLIPPED,
            "Pale controls will vanish. Dim the phone, or light the table so that the camera exposes less",
        )
        .warn_if(white < DIMMEST_WHITE, "Turn the phone's brightness up and its automatic brightness off"))
}

pub fn locks(locks: Locks) -> Check {
    let all = [("exposure", locks.exposure), ("focus", locks.focus), ("white balance", locks.white_balance)];
    let free: Vec<_> = all.into_iter().filter(|(_, locked)| !locked).map(|(name, _)| name).collect();
    if free.is_empty() {
        return Topic::Locks.passed("exposure, focus and white balance are locked");
    }
    Topic::Locks.passed(format!("taprig cannot lock: {}", free.join(", "))).warn_if(
        true,
        "The passing arm may upset them, which slows each step. Set them to manual in the camera's own settings if it has any",
    )
}

/// How much the display's brightness swings over consecutive `screens`.
pub fn flicker(screens: &[Mat]) -> Result<Check> {
    let films = screens.iter().map(cells).collect::<Result<Vec<_>>>()?;
    let swing = |cell: usize| {
        let [low, high] = [0.0, 1.0].map(|share| quantile(films.iter().map(|cells| cells[cell]), share));
        (high - low) / high.max(DIMMEST_WHITE)
    };
    let swing = quantile((0..CELLS.area() as usize).map(swing), 0.5);
    Ok(Topic::Flicker.passed(format!("brightness swings by {:.1}%", swing * 100.0)).warn_if(
        swing > MOST_FLICKER,
        "Screens may never seem to settle. Turn the phone's brightness up, as OLED panels dim by pulsing, and \
         switch off flickering lamps",
    ))
}

/// The brightest patch within the `blank` band of a page, against the rest of that band.
pub fn glare(screen: &Mat, blank: ScreenRect) -> Result<Check> {
    let row = |share: f64| (share * f64::from(screen.rows())) as i32;
    let band = screen.roi(Rect::new(0, row(blank.top), screen.cols(), row(blank.height())))?;
    let cells = cells(&band.try_clone()?)?;
    let [usual, brightest] = [0.5, 0.995].map(|share| quantile(cells.iter().copied(), share));
    let excess = brightest - usual;
    Ok(Topic::Glare.passed(format!("the brightest patch is {excess:.0} levels above the page")).warn_if(
        excess > MOST_GLARE || brightest >= CLIPPED_LEVEL && excess > MOST_GLARE / 2.0,
        "The glass reflects a lamp or a window. Move or shade it, or lean the camera away from it",
    ))
}

fn grey(screen: &Mat) -> Result<Mat> {
    let mut grey = Mat::default();
    imgproc::cvt_color_def(screen, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    Ok(grey)
}

fn filtered(grey: &Mat, operation: i32, side: i32) -> Result<Mat> {
    let square = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(side, side))?;
    let mut result = Mat::default();
    imgproc::morphology_ex_def(grey, &mut result, operation, &square)?;
    Ok(result)
}

fn cells(screen: &Mat) -> Result<Vec<f64>> {
    let mut small = Mat::default();
    imgproc::resize(&grey(screen)?, &mut small, CELLS, 0.0, 0.0, imgproc::INTER_AREA)?;
    levels(&small)
}

fn levels(grey: &Mat) -> Result<Vec<f64>> {
    Ok(grey.data_bytes()?.iter().map(|&level| f64::from(level)).collect())
}

fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    percentile(&Vec::from_iter(values), share)
}
