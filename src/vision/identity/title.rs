//! The lines that name a screen.

use super::mark::{Mark, PLAY};
use super::pairing::Side;

/// A line above this share of the height is sliding under the status bar.
const CUT_OFF: f32 = 0.055;
/// A heading lies in this share of the height from the top,
const HEADING_ZONE: f32 = 0.3;
/// and is this much taller than most text on its screen.
const HEADING_SIZE: f32 = 1.35;

/// In the first row that has words: those in the middle, or else the widest.
pub fn title<'a>(side: &Side<'a>) -> Option<&'a Mark> {
    let is_whole = |mark: &Mark| mark.y > CUT_OFF * side.screen.size[1];
    let words = side.marks.iter().copied().filter(|mark| mark.is_words() && is_whole(mark));
    let top = words.clone().next()?.y;
    let row = words.take_while(|mark| mark.y - top <= 2.0 * PLAY);
    let centred = row.clone().find(|mark| (mark.x() - side.screen.size[0] / 2.0).abs() <= 3.0 * PLAY);
    centred.or(row.max_by(|a, b| a.width.total_cmp(&b.width)))
}

/// The first large text in the body, which names the page where the title only names the app.
fn heading<'a>(side: &Side<'a>) -> Option<&'a Mark> {
    let mut words = side.marks.iter().copied().filter(|mark| mark.is_words() && side.is_in_body(mark));
    let mut heights: Vec<_> = words.clone().map(|mark| mark.height).collect();
    heights.sort_by(f32::total_cmp);
    let usual = heights.get(heights.len() / 2)?;
    words.find(|mark| mark.y < HEADING_ZONE * side.screen.size[1] && mark.height >= HEADING_SIZE * usual)
}

/// Whether the titles agree, or differ only because one page has scrolled.
pub fn same_title(one: &Side, two: &Side) -> bool {
    let (Some(first), Some(second)) = (title(one), title(two)) else {
        return title(one).is_none() && title(two).is_none();
    };
    let stays = |title: &Mark, side: &Side, other: &Side| {
        other.marks.iter().any(|it| side.is_level(title, it) && side.is_twin(title, it))
    };
    // Without a fixed bar, the first line of a scrolled page is one from further down the other.
    let came_from_below = |title: &Mark, side: &Side, other: &Side| {
        let was_there =
            |it: &&Mark| title.is_level_with(it, side.shift[1]) && (title.left - it.left).abs() <= PLAY;
        side.can_scroll() && side.shift[1] > PLAY && other.marks.iter().any(was_there)
    };
    first.looks_like(second)
        || (stays(first, one, two) && stays(second, two, one))
        || came_from_below(first, one, two)
        || came_from_below(second, two, one)
}

/// Whether each side's heading, if it has one, is on the other side too or has left its view.
pub fn same_heading(one: &Side, two: &Side) -> bool {
    [(one, two), (two, one)].into_iter().all(|(side, other)| {
        let has_twin = |mark| other.marks.iter().any(|it| side.is_twin(mark, it));
        heading(side).is_none_or(|mark| side.loses_from_view(mark, other) || has_twin(mark))
    })
}
