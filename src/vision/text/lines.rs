//! Where the lines of text are: the detector's lines fitted to the ink, and the ink that it missed.

use calibration::ScreenRect;
use opencv::core::Mat;

use super::{Reading, TextLine};
use crate::vision::ink::Ink;
use crate::vision::{Layout, WidgetClass};

/// More would take many seconds to read, and no phone shows as many.
const MAX_LINES: usize = 300;
/// The heights at which a narrow mark may be a lone digit.
const DIGIT_PX: std::ops::Range<i32> = 9..18;

/// A box that may hold a line of text.
pub struct Candidate {
    pub bounds: ScreenRect,
    /// Whether the detector saw text here. If not, it may as well be an icon or part of a picture.
    detected: bool,
}

impl Candidate {
    /// The line, if `reading` is text. Engines make letters out of anything.
    pub fn into_line(self, Reading { text, confidence }: Reading) -> Option<TextLine> {
        let text = without_chevron(&text);
        let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
        let needed = match (self.detected, letters) {
            (true, _) => 0.3,
            (false, 2..) => 0.7,
            // A lone letter is most often an icon, but a lone digit is a count.
            (false, 1) if text.starts_with(|c: char| c.is_ascii_digit()) => 0.9,
            (false, _) => return None,
        };
        let line = TextLine { text: text.into(), bounds: self.bounds, confidence };
        (!text.is_empty() && confidence >= needed).then_some(line)
    }
}

/// The arrow before "Back" or after "More" is an icon, unlike that in "<5 min" or a pair of brackets.
fn without_chevron(text: &str) -> &str {
    let (left, right) = (['<', '‹', '〈'], ['>', '›', '〉']);
    let after =
        text.strip_prefix(left).map(str::trim_start).filter(|rest| rest.starts_with(char::is_alphabetic));
    let before =
        text.strip_suffix(right).map(str::trim_end).filter(|rest| rest.ends_with(char::is_alphabetic));
    after.or(before).filter(|rest| !rest.contains(left) && !rest.contains(right)).unwrap_or(text)
}

/// The candidates on `screen`, in reading order.
pub fn find(screen: &Mat, layout: &Layout) -> opencv::Result<Vec<Candidate>> {
    let ink = Ink::of(screen, layout)?;
    let is_on_control = |bounds: &ScreenRect| {
        let mut controls =
            layout.widgets.iter().filter(|it| it.class == WidgetClass::IconButton || it.class.is_toggle());
        controls.any(|control| control.bounds.intersection(bounds).area() > 0.6 * bounds.area())
    };
    let textlike = ink.marks.iter().filter(|mark| {
        mark.is_detected || mark.area.width >= mark.area.height || DIGIT_PX.contains(&mark.area.height)
    });
    let mut candidates: Vec<_> = textlike
        .map(|mark| Candidate { bounds: ink.on_screen(mark.area), detected: mark.is_detected })
        .filter(|candidate| candidate.detected || !is_on_control(&candidate.bounds))
        .flat_map(|line| {
            cut_between_buttons(line.bounds, layout)
                .into_iter()
                .map(move |bounds| Candidate { bounds, ..line })
        })
        .collect();
    candidates.truncate(MAX_LINES);
    sort_for_reading(&mut candidates);
    Ok(candidates)
}

/// The labels of neighbouring buttons, such as a launcher's, can be as close as words are.
fn cut_between_buttons(line: ScreenRect, layout: &Layout) -> Vec<ScreenRect> {
    let is_under = |button: &ScreenRect| {
        let shared = button.intersection(&line);
        shared.height() > 0.5 * line.height() && shared.width() > 0.6 * button.width()
    };
    let buttons = layout.widgets.iter().filter(|widget| widget.class == WidgetClass::TextButton);
    let mut buttons: Vec<_> = buttons.map(|button| button.bounds).filter(is_under).collect();
    buttons.sort_by(|a, b| a.left.total_cmp(&b.left));
    let neighbours = buttons.windows(2).filter(|pair| pair[0].right < pair[1].centre().x);
    let cuts = neighbours.map(|pair| (pair[0].right + pair[1].left) / 2.0);
    let edges: Vec<_> = [line.left].into_iter().chain(cuts).chain([line.right]).collect();
    edges.windows(2).map(|pair| ScreenRect { left: pair[0], right: pair[1], ..line }).collect()
}

/// Row by row, and from left to right among the lines that are level with a row's first.
fn sort_for_reading(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| a.bounds.centre().y.total_cmp(&b.bounds.centre().y));
    let mut rest = candidates;
    while let Some(first) = rest.first() {
        let bottom = first.bounds.bottom;
        let length = rest.iter().take_while(|next| next.bounds.centre().y <= bottom).count().max(1);
        let (row, below) = rest.split_at_mut(length);
        row.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
        rest = below;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::Widget;

    #[test]
    fn a_line_across_two_buttons_is_two_labels() {
        let button = |left| {
            let bounds = ScreenRect::new(left, 0.0, left + 0.25, 0.25);
            Widget { class: WidgetClass::TextButton, bounds, score: 1.0, checked: None, disabled: false }
        };
        let layout = Layout { widgets: vec![button(0.0), button(0.25), button(0.75)], ..Layout::default() };
        let labels = cut_between_buttons(ScreenRect::new(0.0, 0.2, 0.5, 0.22), &layout);
        assert_eq!(
            labels.iter().map(|it| (it.left, it.right)).collect::<Vec<_>>(),
            [(0.0, 0.25), (0.25, 0.5)]
        );
    }

    #[test]
    fn only_a_lone_chevron_beside_a_word_is_dropped() {
        let read = ["<Back", "See all >", "<5 min", "<none>", "a > b"].map(without_chevron);
        assert_eq!(read, ["Back", "See all", "<5 min", "<none>", "a > b"]);
    }
}
