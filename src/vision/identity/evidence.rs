//! Measures what two fingerprints have in common.

use calibration::ScreenRect;
use serde::Serialize;

use super::Fingerprint;
use super::mark::{Mark, PLAY, ratio};
use super::pairing::{Side, sides};
use super::title::{same_heading, same_title};
use crate::vision::WidgetClass;

/// Smaller images are icons. A share of the screen's area: about 45 points square.
const SMALLEST_PICTURE: f64 = 0.005;

/// What two screens have in common. Shares run from 0 to 1, and count marks by their weight.
///
/// All but `unchanged` look only at the top layer, if there is one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// How many of the two have a top layer.
    pub top_layers: u8,
    /// Whether both or neither have a keyboard.
    pub same_keyboard: bool,
    /// The share of marks that are in the same place on both: on the whole screen, a top layer or a
    /// keyboard, whichever has least.
    pub unchanged: f32,
    /// Whether their titles agree, or one has scrolled away.
    pub same_title: bool,
    /// Whether the large text near the top agrees, if they have any.
    pub same_heading: bool,
    /// The share of marks that both have, leaving out those that scrolled out of view.
    pub shared: f32,
    /// The share of marks that have a counterpart in the same place, whatever it says.
    pub aligned: f32,
    /// The same for the sparser screen alone, which may be a shorter list.
    pub contained: f32,
    /// How many lines of one screen are in columns that the other lacks, as a menu's would be.
    pub foreign_lines: f32,
    /// How many times more contrast the shared marks have on one screen, as when the other is dimmed.
    pub fading: f32,
    /// How many lines of the body say the same in the same place, as labels do.
    pub labels: f32,
    /// How many say something else in the same place, as values do.
    pub values: f32,
    /// How many buttons in the body of one screen say what none does on the other.
    pub other_buttons: f32,
    /// The share of the screen that has pictures in the same places on both.
    pub pictures: f32,
    /// The share of the screen that has pictures anywhere, on the one that has least.
    pub pictured: f32,
    /// The share of the marks in the top bar that both have.
    pub top_bar: f32,
}

impl Evidence {
    /// The order makes no difference.
    pub fn between(a: &Fingerprint, b: &Fingerprint) -> Self {
        // Ties are broken in favour of the first screen, so which is first must not be the caller's choice.
        let key = |screen: &Fingerprint| screen.marks.iter().map(|mark| mark.y * mark.weight).sum::<f32>();
        let (a, b) = if key(a) <= key(b) { (a, b) } else { (b, a) };
        let [one, two] = sides(a, b);
        let (first, second) = (Tally::of(&one, &two), Tally::of(&two, &one));
        Self {
            top_layers: u8::from(a.top_layer.is_some()) + u8::from(b.top_layer.is_some()),
            same_keyboard: a.keyboard.is_some() == b.keyboard.is_some(),
            unchanged: unchanged(a, b),
            same_title: same_title(&one, &two),
            same_heading: same_heading(&one, &two),
            shared: share(first.shared + second.shared, first.in_view + second.in_view),
            aligned: share(first.aligned + second.aligned, first.in_view + second.in_view),
            contained: share(first.aligned, first.in_view).max(share(second.aligned, second.in_view)),
            foreign_lines: first.foreign.max(second.foreign),
            fading: ratio(first.contrast, second.contrast),
            labels: first.labels.min(second.labels),
            values: first.values.min(second.values),
            other_buttons: first.other_buttons.max(second.other_buttons),
            pictures: matched_pictures(&one, &two).min(matched_pictures(&two, &one)),
            pictured: area(pictures(a)).min(area(pictures(b))),
            top_bar: share(first.shared_top_bar + second.shared_top_bar, first.top_bar + second.top_bar),
        }
    }
}

/// The weights of one side's marks, by what the other side has for them.
#[derive(Default)]
struct Tally {
    in_view: f32,
    shared: f32,
    aligned: f32,
    foreign: f32,
    /// The mean over the shared marks, and not a weight.
    contrast: f32,
    labels: f32,
    values: f32,
    other_buttons: f32,
    top_bar: f32,
    shared_top_bar: f32,
}

impl Tally {
    fn of(side: &Side, other: &Side) -> Self {
        let (mut tally, mut contrasts) = (Self::default(), Vec::new());
        for &mark in &side.marks {
            let has_twin = other.marks.iter().any(|twin| side.is_twin(mark, twin));
            if !has_twin && side.loses_from_view(mark, other) {
                continue;
            }
            let is_counterpart =
                |it: &&Mark| side.is_level(mark, it) && mark.lines_up_with(it) && mark.is_sized_like(it);
            let is_aligned = other.marks.iter().any(is_counterpart);
            let is_line = mark.is_words() && side.is_in_body(mark);
            let weight_if = |condition: bool| if condition { side.weight(mark) } else { 0.0 };
            contrasts.extend(has_twin.then_some(mark.contrast));
            tally.in_view += side.weight(mark);
            tally.shared += weight_if(has_twin);
            tally.top_bar += weight_if(side.is_in_top_bar(mark));
            tally.shared_top_bar += weight_if(side.is_in_top_bar(mark) && has_twin);
            tally.aligned += weight_if(is_aligned);
            let is_field = is_line && is_aligned && !side.screen.is_on_button(mark);
            tally.labels += weight_if(is_field && has_twin);
            tally.values += weight_if(is_field && !has_twin);
            tally.other_buttons += weight_if(is_line && !has_twin && side.screen.is_on_button(mark));
            tally.foreign += weight_if(is_line && !is_aligned && !has_twin && !has_column_for(mark, other));
        }
        Self { contrast: share(contrasts.iter().sum(), contrasts.len() as f32), ..tally }
    }
}

/// Whether the body of `side` has text that starts where `mark` does, or is centred or set right as it is.
fn has_column_for(mark: &Mark, side: &Side) -> bool {
    let width = side.screen.size[0];
    let near = |a: f32, b: f32| (a - b).abs() <= PLAY;
    side.marks.iter().filter(|other| other.is_words() && side.is_in_body(other)).any(|other| {
        near(mark.left, other.left)
            || (near(mark.x(), width / 2.0) && near(other.x(), width / 2.0))
            || (mark.right() > 0.85 * width && near(mark.right(), other.right()))
    })
}

fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn unchanged(a: &Fingerprint, b: &Fingerprint) -> f32 {
    let changed = |screen: &Fingerprint, other: &Fingerprint, area: &ScreenRect| {
        let stays = |mark: &Mark| {
            other
                .marks
                .iter()
                .any(|it| mark.is_level_with(it, 0.0) && mark.lines_up_with(it) && mark.looks_like(it))
        };
        let marks = screen.marks.iter().filter(|mark| screen.lies_in(mark, area));
        marks.fold((0.0, 0.0), |(changed, all), mark| {
            (changed + if stays(mark) { 0.0 } else { mark.weight }, all + mark.weight)
        })
    };
    let areas = [Some(ScreenRect::WHOLE), a.top_layer, b.top_layer, a.keyboard, b.keyboard];
    areas.iter().flatten().fold(1.0, |least, area| {
        let (first, second) = (changed(a, b, area), changed(b, a, area));
        least.min(1.0 - share(first.0 + second.0, first.1 + second.1))
    })
}

fn pictures(screen: &Fingerprint) -> impl Iterator<Item = ScreenRect> {
    let images = screen.widgets.iter().filter(|(class, _)| *class == WidgetClass::Image);
    images.map(|image| image.1).filter(|bounds| bounds.area() >= SMALLEST_PICTURE)
}

fn matched_pictures(side: &Side, other: &Side) -> f32 {
    let down = f64::from(side.shift[1] / side.screen.size[1]);
    let is_matched = |picture: &ScreenRect| {
        let moved = ScreenRect { top: picture.top + down, bottom: picture.bottom + down, ..*picture };
        pictures(other.screen).any(|it| it.overlap(picture).max(it.overlap(&moved)) >= 0.4)
    };
    area(pictures(side.screen).filter(is_matched))
}

fn area(pictures: impl Iterator<Item = ScreenRect>) -> f32 {
    pictures.fold(0.0, |sum, picture| sum + picture.area() as f32)
}
