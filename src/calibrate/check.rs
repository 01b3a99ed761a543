//! Tries a fitted map on points that it has not seen, and refuses a bad one with the likely cause.

use calibration::{Glass, ScreenPoint, TouchMap};
use rand::Rng;

use super::page::Page;
use super::probing::tap_and_read;
use crate::rig::{Rig, RigError};
use crate::run::{CalibrationSummary, CheckedPoint};

const ROWS: usize = 5;
/// Keyboard keys are about 5 mm wide.
const WORST_ERROR_MM: f64 = 2.2;

/// Taps a random point in each cell of a grid two wide, and measures where the marks fall.
pub(super) fn check(
    rig: &mut Rig,
    page: &mut Page,
    map: &TouchMap,
    glass: Option<&Glass>,
    random: &mut impl Rng,
) -> Result<CalibrationSummary, RigError> {
    let display_mm = map.display_mm();
    let room = page.room(display_mm);
    let aim_in = |cell: usize| {
        let (row, column) = (ROWS - 1 - cell / 2, cell.div_ceil(2) % 2);
        let x = room.left + room.width() * (column as f64 + random.random::<f64>()) / 2.0;
        let y = room.top + room.height() * (row as f64 + random.random::<f64>()) / ROWS as f64;
        page.reserve(ScreenPoint::new(x, y), display_mm)
    };
    let aims: Vec<_> = (0..2 * ROWS).filter_map(aim_in).collect();
    let marks = tap_and_read(rig, page, map, glass, &aims)?;
    let checked = |(&at, mark): (&ScreenPoint, Option<ScreenPoint>)| {
        let mark = mark?;
        Some(CheckedPoint {
            at,
            error_mm: [(mark.x - at.x) * display_mm[0], (mark.y - at.y) * display_mm[1]],
        })
    };
    let checks: Vec<_> = aims.iter().zip(marks).filter_map(checked).collect();
    let p95_mm = judge(&checks)?;
    Ok(CalibrationSummary { p95_mm, display_mm, made_at: jiff::Timestamp::now(), checks })
}

/// The 95th percentile of the errors, if it is tolerable.
fn judge(checks: &[CheckedPoint]) -> Result<f64, RigError> {
    let errors: Vec<f64> = checks.iter().map(|check| check.error_mm[0].hypot(check.error_mm[1])).collect();
    let error_mm = percentile(&errors, 0.95);
    if error_mm <= WORST_ERROR_MM {
        return Ok(error_mm);
    }
    let mean =
        |axis: usize| checks.iter().map(|check| check.error_mm[axis]).sum::<f64>() / checks.len() as f64;
    let likely_cause = if mean(0).hypot(mean(1)) > 0.7 * percentile(&errors, 0.5) {
        "They are all off the same way, so the phone or the camera moved, or a motor skipped steps. Fix \
         them firmly and calibrate again on a fresh page"
    } else {
        "They scatter, so something is loose. Check the stylus in its holder and the belts, and calibrate \
         again on a fresh page"
    };
    Err(RigError::BadFit { error_mm, likely_cause })
}

/// The value that `share` of `values` do not exceed, interpolated. Zero if there are none.
pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = share * sorted.len().saturating_sub(1) as f64;
    let at = |index: f64| sorted.get(index as usize).copied().unwrap_or_default();
    at(rank.floor()) + rank.fract() * (at(rank.ceil()) - at(rank.floor()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(error: impl Fn(f64) -> [f64; 2]) -> Result<f64, String> {
        let point = |index| CheckedPoint { at: ScreenPoint::CENTRE, error_mm: error(f64::from(index)) };
        judge(&(0..10).map(point).collect::<Vec<_>>()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_shift_and_a_scatter_are_told_apart_and_small_errors_pass() {
        assert!((verdict(|index| [0.1 * index, 0.0]).unwrap() - 0.855).abs() < 1e-9);
        assert!(verdict(|index| [3.0, 0.3 * index.sin()]).unwrap_err().contains("skipped steps"));
        assert!(
            verdict(|index| [3.0 * (2.0 * index).cos(), 3.0 * (2.0 * index).sin()])
                .unwrap_err()
                .contains("loose")
        );
    }
}
