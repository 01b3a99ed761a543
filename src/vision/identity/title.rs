//! The lines that name a screen.

use super::mark::{Mark, PLAY};
use super::pairing::Side;

/// A heading lies in this share of the height from the top,
const HEADING_ZONE: f32 = 0.3;
/// and is this much taller than most text on its screen.
const HEADING_SIZE: f32 = 1.35;

/// In the first row that has words: those in the middle, or else the widest.
pub fn title<'a>(side: &Side<'a>) -> Option<&'a Mark> {
    let words = side.marks.iter().copied().filter(|mark| mark.is_words());
    let top = words.clone().next()?.y;
    let row = words.take_while(|mark| mark.y - top <= 2.0 * PLAY);
    let centred = row.clone().find(|mark| (mark.x() - side.screen.size[0] / 2.0).abs() <= 3.0 * PLAY);
    centred.or(row.max_by(|a, b| a.width.total_cmp(&b.width)))
}

/// The first large text in the body, which names the page where the title only names the app.
pub fn heading<'a>(side: &Side<'a>) -> Option<&'a Mark> {
    let mut words = side.marks.iter().copied().filter(|mark| mark.is_words() && side.is_in_body(mark));
    let mut heights: Vec<_> = words.clone().map(|mark| mark.height).collect();
    heights.sort_by(f32::total_cmp);
    let usual = heights.get(heights.len() / 2)?;
    words.find(|mark| mark.y < HEADING_ZONE * side.screen.size[1] && mark.height >= HEADING_SIZE * usual)
}
