//! One observation as the explorer needs it: its title, and its targets with their labels.

use calibration::ScreenRect;

use super::words::normalised;
use crate::phone::{Observation, Phone, Stillness};
use crate::rig::RigError;
use crate::vision::{Fingerprint, Target, TargetKind, TextLine};

/// Titles lie between these shares of the height.
const STATUS_BAR: f64 = 0.045;
const TITLE_BAND: f64 = 0.2;
/// Lines read with less confidence than this are mostly icons.
const LEAST_CONFIDENCE: f32 = 0.6;
/// A top layer with more targets than this is a menu or a drawer, whose entries stand on their own.
const MOST_DIALOG_BUTTONS: usize = 3;

/// A target and the words on it.
pub struct Labelled {
    pub target: Target,
    /// Normalised, and empty for an icon.
    pub label: String,
    /// Its first line of words, as it was read.
    pub caption: String,
}

pub struct Sight {
    pub fingerprint: Fingerprint,
    pub title: String,
    pub targets: Vec<Labelled>,
    pub lines: Vec<TextLine>,
    /// The dialog, sheet, menu or drawer that is open.
    pub top_layer: Option<ScreenRect>,
    pub keyboard: bool,
    pub is_blank: bool,
}

impl Sight {
    pub fn of(phone: &mut Phone, seen: &Observation) -> Result<Self, RigError> {
        let layout = &seen.layout;
        let above_keys =
            ScreenRect { bottom: layout.keyboard.map_or(1.0, |keys| keys.top), ..ScreenRect::WHOLE };
        let lines = phone.read(seen, layout.top_layer.unwrap_or(above_keys))?;
        let labelled = |target: &Target| Labelled {
            label: text_within(&lines, target.bounds),
            caption: caption(&lines, target.bounds),
            target: target.clone(),
        };
        let targets = layout.targets.iter().filter(|it| it.kind != TargetKind::Key).map(labelled).collect();
        Ok(Self {
            fingerprint: phone.fingerprint(seen)?,
            title: title(&lines, layout.top_layer.map_or(0.0, |layer| layer.top)),
            targets,
            lines,
            top_layer: layout.top_layer,
            keyboard: layout.keyboard.is_some(),
            is_blank: seen.stillness == Stillness::Blank,
        })
    }

    /// All the text of the open dialog, normalised, if what is open asks a question.
    pub fn dialog_text(&self) -> Option<String> {
        let layer = self.top_layer?;
        let asks = self.lines.iter().any(|line| line.text.ends_with(['?', '？']));
        let buttons = self.targets.iter().filter(|it| it.target.likelihood >= 0.5).count();
        (asks || buttons <= MOST_DIALOG_BUTTONS).then(|| self.text_within(layer))
    }

    /// The words in a part of the screen, normalised.
    pub fn text_within(&self, bounds: ScreenRect) -> String {
        text_within(&self.lines, bounds)
    }
}

fn caption(lines: &[TextLine], bounds: ScreenRect) -> String {
    let mut worded = lines_within(lines, bounds).filter(|text| text.chars().any(char::is_alphabetic));
    worded.next().or_else(|| lines_within(lines, bounds).next()).unwrap_or_default().into()
}

fn text_within(lines: &[TextLine], bounds: ScreenRect) -> String {
    normalised(&lines_within(lines, bounds).collect::<Vec<_>>().join(" "))
}

/// A lone character beside words is an icon that was read as one, and would be read differently next time.
fn lines_within(lines: &[TextLine], bounds: ScreenRect) -> impl Iterator<Item = &str> {
    let inside = lines
        .iter()
        .filter(move |line| bounds.contains(line.bounds.centre()) && line.confidence >= LEAST_CONFIDENCE);
    let is_alone = inside.clone().count() == 1;
    inside.map(|line| line.text.as_str()).filter(move |text| is_alone || text.chars().count() > 1)
}

/// The line near `top` that is tallest, highest and most central.
fn title(lines: &[TextLine], top: f64) -> String {
    let prominence = |line: &TextLine| {
        let centre = line.bounds.centre();
        line.bounds.height() * (1.0 - (centre.x - 0.5).abs()) * (1.0 - 4.0 * (centre.y - top))
    };
    let is_title = |line: &&TextLine| {
        (STATUS_BAR..top + TITLE_BAND).contains(&line.bounds.centre().y)
            && line.text.chars().filter(|it| it.is_alphabetic()).count() > 1
    };
    let best = lines.iter().filter(is_title).max_by(|a, b| prominence(a).total_cmp(&prominence(b)));
    best.map(|line| line.text.clone()).unwrap_or_default()
}
