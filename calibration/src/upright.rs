//! Which way up the content of a display is.

use opencv::core::{Mat, Rect};

use crate::grey::luma;
use crate::line::ramp;
use crate::symbols::symbols;
use crate::{DisplayView, Rectifier, Result};

/// The display's shorter side while it is examined, in pixels.
const WIDTH: i32 = 320;

/// The quarter turns clockwise that make `view` upright. Its first side must be a short one.
pub fn upright_turns(frame: &Mat, view: &DisplayView) -> Result<u8> {
    let length = (f64::from(WIDTH) / view.aspect().clamp(0.3, 1.0)) as i32;
    let marks = symbols(&luma(&Rectifier::new(view, WIDTH, length).rectify(frame)?)?, 30.0)?;
    let flipped: Vec<Rect> = marks
        .iter()
        .map(|it| Rect::new(WIDTH - it.br().x, length - it.br().y, it.width, it.height))
        .collect();
    Ok(if status_bar(&flipped) > status_bar(&marks) { 2 } else { 0 })
}

/// How much the top of a picture is like a status bar: a row of small marks, thickest at the right.
fn status_bar(marks: &[Rect]) -> f64 {
    let row_score = |middle: i32| {
        let in_row = marks
            .iter()
            .filter(|it| it.y >= (middle - 9).max(1) && it.br().y <= middle + 9 && it.height >= 4);
        let covered = |from: i32, to: i32| {
            f64::from(in_row.clone().map(|it| (it.br().x.min(to) - it.x.max(from)).max(0)).sum::<i32>())
        };
        (ramp(covered(240, 316), 0.0, 35.0) + 0.5 * ramp(covered(4, 80), 0.0, 20.0))
            * ramp(f64::from(middle), 60.0, 10.0)
    };
    (6..32).map(row_score).fold(0.0, f64::max)
}
