//! Which way up the content of a display is.

mod cues;

use opencv::core::{Mat, MatTraitConst};

use crate::grey::{luma, resized, turned};
use crate::symbols::words;
use crate::{DisplayView, Homography, Rectifier, Result};
use cues::{BROW, bars_of, brow, lettering, top_evidence};
pub(crate) use cues::{STRIP, system_bars};

/// The display's shorter side while it is examined, in pixels.
pub(crate) const WIDTH: i32 = 320;
/// The length of lettering that shows its direction, in pixels: two or three words.
const ENOUGH_LETTERING: f64 = 70.0;
/// The lead in evidence that one end needs over the other to be called the top.
const CLEAR_LEAD: f64 = 0.35;

/// The quarter turns clockwise that [`DisplayView::turned`] needs to make the content of a rectified
/// picture upright, or `None` if unsure. Phones do not show apps upside down in portrait, so a tall
/// picture never gives 2.
pub fn content_turns(rectified: &Mat) -> Result<Option<u8>> {
    let grey = luma(rectified)?;
    let screen = resized(&grey, f64::from(WIDTH) / f64::from(grey.cols().min(grey.rows())))?;
    Ok(match reading_direction(&screen)? {
        None => None,
        Some(Direction::Across) if screen.rows() > screen.cols() => Some(0),
        Some(Direction::Across) => Some(if lead_of(&screen, 2)? > 3.0 * CLEAR_LEAD { 2 } else { 0 }),
        Some(Direction::Down) => {
            let lead = lead_of(&screen, 1)?;
            (lead.abs() > CLEAR_LEAD).then_some(if lead > 0.0 { 1 } else { 3 })
        }
    })
}

/// The likeliest quarter turns clockwise that make `view` upright. Its first side must be a short one.
pub(crate) fn upright_turns(frame: &Mat, view: &DisplayView) -> Result<u8> {
    let length = (f64::from(WIDTH) / view.aspect().clamp(0.3, 1.0)) as i32;
    let screen = flattened(frame, view, length)?;
    let (turns, lead) = if reading_direction(&screen)? == Some(Direction::Down) {
        (1, lead_of(&screen, 1)?)
    } else {
        (0, lead_of(&screen, 0)? + brow_beyond(frame, view)? - brow_beyond(frame, &view.turned(2))?)
    };
    Ok(if lead >= 0.0 { turns } else { turns + 2 })
}

/// How much the phone's body beyond the top of `view` is like a brow, and not a chin.
fn brow_beyond(frame: &Mat, view: &DisplayView) -> Result<f64> {
    let depth = f64::from(BROW) / f64::from(WIDTH) * view.aspect();
    let beyond = Homography::scaling([1.0, depth], [0.0, -depth]).then(&view.homography());
    brow(&flattened(frame, &DisplayView::from_homography(view.lens, &beyond), BROW)?)
}

/// Twice the size and then halved, so that a large photo's fine detail does not alias.
fn flattened(frame: &Mat, view: &DisplayView, height: i32) -> Result<Mat> {
    resized(&luma(&Rectifier::new(view, 2 * WIDTH, 2 * height).rectify(frame)?)?, 0.5)
}

#[derive(PartialEq)]
enum Direction {
    Across,
    Down,
}

/// The way that lines of text run. It takes much more evidence to say that they run down, since
/// charts and bar codes have upright strokes too.
fn reading_direction(screen: &Mat) -> Result<Option<Direction>> {
    let boxes = words(screen)?;
    let across: f64 = boxes.iter().map(|it| lettering(it.width, it.height)).sum();
    let down: f64 = boxes.iter().map(|it| lettering(it.height, it.width)).sum();
    if down <= across {
        return Ok((across > ENOUGH_LETTERING).then_some(Direction::Across));
    }
    let bars = |turns: u8| bars_of(&turned(screen, turns)?);
    let bars_lead = bars(1)?.max(bars(3)?) - bars(0)?.max(bars(2)?);
    let by_lettering = down > ENOUGH_LETTERING + 2.5 * across && bars_lead > -0.7;
    let by_bars = down > 0.5 * ENOUGH_LETTERING + 1.5 * across && bars_lead > 1.0;
    Ok((by_lettering || by_bars).then_some(Direction::Down))
}

/// How much likelier the screen is to be upright after `turns` than the other way up.
fn lead_of(screen: &Mat, turns: u8) -> Result<f64> {
    Ok(top_evidence(&turned(screen, turns)?)? - top_evidence(&turned(screen, turns + 2)?)?)
}
