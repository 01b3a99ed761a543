//! The calibration's errors, as arrows on an outline of the display. Lengths are millimetres.

use serde::Serialize;

use crate::run::CalibrationSummary;

/// Each checked point has a ring of this radius, to judge its arrow by.
const RING_MM: f64 = 0.5;
/// How long the ring's radius or the longest arrow is drawn, whichever is the greater.
const LONGEST_DRAWN_MM: f64 = 6.0;

#[derive(Serialize)]
pub struct ErrorMap<'a> {
    calibration: &'a CalibrationSummary,
    magnification: f64,
    ring_mm: f64,
    worst_mm: f64,
    arrows: Vec<Arrow>,
}

#[derive(Serialize)]
struct Arrow {
    from: [f64; 2],
    to: [f64; 2],
    error_mm: f64,
}

impl<'a> ErrorMap<'a> {
    pub fn new(calibration: &'a CalibrationSummary) -> Self {
        let length = |[x, y]: [f64; 2]| x.hypot(y);
        let worst_mm = calibration.checks.iter().map(|check| length(check.error_mm)).fold(0.0, f64::max);
        let magnification = (LONGEST_DRAWN_MM / worst_mm.max(RING_MM)).floor().max(1.0);
        let arrows = calibration.checks.iter().map(|check| {
            let from = [check.at.x * calibration.display_mm[0], check.at.y * calibration.display_mm[1]];
            let to = [0, 1].map(|axis| from[axis] + check.error_mm[axis] * magnification);
            Arrow { from, to, error_mm: length(check.error_mm) }
        });
        Self { calibration, magnification, ring_mm: RING_MM, worst_mm, arrows: arrows.collect() }
    }
}
