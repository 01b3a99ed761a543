//! Measures what two fingerprints have in common.

use serde::Serialize;

use super::fingerprint::{Fingerprint, Mark};

/// How far, in points, the same thing may seem to move between frames.
const PLAY: f32 = 5.0;
/// Signatures that correlate this well show the same words.
const SAME_LOOK: f32 = 0.72;

/// What two screens have in common. Shares run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// The share of all marks that are in the same place on both.
    pub unchanged: f32,
    /// Whether both or neither have a keyboard, and likewise a top layer.
    pub same_layers: bool,
    /// Whether they have the same title.
    pub same_title: bool,
    /// Whether both have a large picture.
    pub pictured: bool,
    /// The share of the front marks that both have, at any height.
    pub shared: f32,
    /// The share of the front marks that have a counterpart in the same place, whatever it says.
    pub aligned: f32,
}

impl Evidence {
    /// The order makes no difference.
    pub fn between(a: &Fingerprint, b: &Fingerprint) -> Self {
        let (front_a, front_b) = (a.front(), b.front());
        let (all_a, all_b): (Vec<_>, Vec<_>) = (a.marks.iter().collect(), b.marks.iter().collect());
        let floats = a.top_layer.is_some();
        let level = |m: &Mark, n: &Mark| (m.y - n.y).abs() <= PLAY;
        let in_column = |m: &Mark, n: &Mark| (m.left - n.left).abs() <= PLAY;
        Self {
            unchanged: share(&all_a, &all_b, |m, n| level(m, n) && in_column(m, n) && look_alike(m, n)),
            same_layers: floats == b.top_layer.is_some() && a.keyboard.is_some() == b.keyboard.is_some(),
            same_title: title(a).zip(title(b)).is_some_and(|(m, n)| look_alike(m, n)),
            pictured: [a, b].iter().all(|screen| screen.widgets.iter().any(|widget| widget.1.area() > 0.1)),
            shared: share(&front_a, &front_b, |m, n| (floats || in_column(m, n)) && look_alike(m, n)),
            aligned: share(&front_a, &front_b, |m, n| {
                level(m, n) && (in_column(m, n) || (m.x() - n.x()).abs() <= PLAY)
            }),
        }
    }
}

fn look_alike(a: &Mark, b: &Mark) -> bool {
    (a.width - b.width).abs() <= 3.0 + 0.03 * a.width.max(b.width)
        && a.signature.correlation(&b.signature) >= SAME_LOOK
}

fn share(a: &[&Mark], b: &[&Mark], fits: impl Fn(&Mark, &Mark) -> bool) -> f32 {
    let found = |from: &[&Mark], to: &[&Mark]| -> f32 {
        from.iter().filter(|m| to.iter().any(|n| fits(m, n))).map(|m| m.weight).sum()
    };
    let total: f32 = a.iter().chain(b).map(|m| m.weight).sum();
    if total > 0.0 { (found(a, b) + found(b, a)) / total } else { 1.0 }
}

/// In the first row that has words: those in the middle, or else the widest.
pub(super) fn title(screen: &Fingerprint) -> Option<&Mark> {
    let words: Vec<_> = screen.front().into_iter().filter(|mark| mark.is_words()).collect();
    let row = words.iter().copied().take_while(|mark| mark.y - words[0].y <= 2.0 * PLAY);
    let centred = row.clone().find(|mark| (mark.x() - screen.size[0] / 2.0).abs() <= 3.0 * PLAY);
    centred.or(row.max_by(|a, b| a.width.total_cmp(&b.width)))
}
