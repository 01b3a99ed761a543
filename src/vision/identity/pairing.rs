//! Lays one screen over another: which marks are in play, and how far they have moved.

use calibration::ScreenRect;

use super::Fingerprint;
use super::mark::{Mark, PLAY};

/// Shares of the height between which a page scrolls. Fixed bars lie beyond.
const BODY: std::ops::Range<f32> = 0.125..0.88;
/// Bars are much the same all over an app, so they say little about which page this is.
const BAR_WEIGHT: f32 = 0.35;

/// One screen's side of a comparison.
pub struct Side<'a> {
    pub screen: &'a Fingerprint,
    /// The marks in play, from the top down.
    pub marks: Vec<&'a Mark>,
    /// The top layer, if top layers are being compared.
    pub layer: Option<ScreenRect>,
    /// How far right and down its content lies on the other screen, in points.
    pub shift: [f32; 2],
}

/// Both sides. Where only one screen has a top layer, the detector may have missed the other's, so
/// that is looked for where the layer's words turn up.
pub fn sides<'a>(a: &'a Fingerprint, b: &'a Fingerprint) -> [Side<'a>; 2] {
    let floats = a.top_layer.is_some() || b.top_layer.is_some();
    // Fixed bars would vote for staying.
    let voters = |screen: &'a Fingerprint| {
        let mut marks = screen.front();
        marks.retain(|mark| mark.is_words() && (floats || BODY.contains(&(mark.y / screen.size[1]))));
        marks
    };
    let [right, down] = common_shift(&voters(a), &voters(b), floats);
    let side = |screen: &'a Fingerprint, other: &Fingerprint, shift: [f32; 2]| {
        let [dx, dy] = [0, 1].map(|axis| f64::from(-shift[axis] / screen.size[axis]));
        let moved =
            |at: ScreenRect| ScreenRect::new(at.left + dx, at.top + dy, at.right + dx, at.bottom + dy);
        let layer = screen.top_layer.or(other.top_layer.map(moved));
        Side { screen, marks: screen.marks_on(layer), layer, shift }
    };
    [side(a, b, [right, down]), side(b, a, [-right, -down])]
}

/// The move from `a` to `b` on which the most marks, and at least two, agree. Only what `floats` can move sideways.
fn common_shift(a: &[&Mark], b: &[&Mark], floats: bool) -> [f32; 2] {
    let mut moves = Vec::new();
    for from in a {
        let twins = b.iter().filter(|to| floats || (to.left - from.left).abs() <= PLAY);
        moves.extend(twins.filter(|to| from.looks_like(to)).map(|to| [to.left - from.left, to.y - from.y]));
    }
    let is_near =
        |a: &[f32; 2], b: &[f32; 2]| (a[0] - b[0]).abs() <= PLAY && (a[1] - b[1]).abs() <= PLAY / 2.0;
    let votes = |shift: &[f32; 2]| moves.iter().filter(|other| is_near(shift, other)).count();
    let rank = |shift: &[f32; 2]| (votes(shift), -(shift[0].hypot(shift[1]) as i32));
    moves.iter().copied().max_by_key(rank).filter(|shift| votes(shift) >= 2).unwrap_or_default()
}

impl<'a> Side<'a> {
    /// A screen on its own.
    pub fn alone(screen: &'a Fingerprint) -> Self {
        Self { screen, marks: screen.front(), layer: screen.top_layer, shift: [0.0; 2] }
    }

    pub fn is_in_body(&self, mark: &Mark) -> bool {
        self.layer.is_some() || BODY.contains(&(mark.y / self.screen.size[1]))
    }

    pub fn is_in_top_bar(&self, mark: &Mark) -> bool {
        mark.y < BODY.start * self.screen.size[1]
    }

    /// Pages do, and of layers only those that fill the height, such as drawers.
    pub fn can_scroll(&self) -> bool {
        self.layer.is_none_or(|layer| layer.height() > 0.7)
    }

    pub fn weight(&self, mark: &Mark) -> f32 {
        if self.is_in_body(mark) { mark.weight } else { BAR_WEIGHT * mark.weight }
    }

    /// Whether the move takes `mark` out of what `other` shows, so that its absence there means nothing.
    pub fn loses_from_view(&self, mark: &Mark, other: &Self) -> bool {
        let y = (mark.y + self.shift[1]) / other.screen.size[1];
        let keyboard_top = other.screen.keyboard.map_or(1.0, |keyboard| keyboard.top as f32);
        let view =
            if other.layer.is_some() { 0.06..0.92 } else { BODY.start..BODY.end.min(keyboard_top - 0.02) };
        self.shift[1].abs() > PLAY && other.can_scroll() && !view.contains(&y)
    }

    /// Whether `mark` and `other` are at one height, before the move or after it.
    pub fn is_level(&self, mark: &Mark, other: &Mark) -> bool {
        mark.is_level_with(other, 0.0) || mark.is_level_with(other, self.shift[1])
    }

    /// Whether `other` shows what `mark` does, in its column, at any height.
    pub fn is_twin(&self, mark: &Mark, other: &Mark) -> bool {
        let moved_sideways = (mark.left + self.shift[0] - other.left).abs() <= PLAY;
        (moved_sideways || mark.lines_up_with(other)) && mark.looks_like(other)
    }
}
