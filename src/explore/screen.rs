//! What is known of one screen: its controls, and where each has led.

use calibration::{ScreenPoint, ScreenRect};
use serde::{Deserialize, Serialize};

use super::safety::declines;
use super::sight::{Labelled, Sight};
use super::words::same_label;
use crate::run::ScreenId;
use crate::vision::{Fingerprint, TargetKind, WidgetClass};

/// How far one scroll moves the content, in screen heights.
pub const SCROLL: f64 = 0.55;
/// A control that a walk has counted on in vain this often is counted on no more.
pub const MOST_FAILURES: u32 = 3;
/// Shares of the height that fixed bars may take at the top and the bottom.
const TOP_BAR: f64 = 0.13;
const BOTTOM_BAR: f64 = 0.88;
/// A swipe up from below this may be the gesture for home.
const HOME_BAR: f64 = 0.95;
/// Two targets without a label are one if their centres are this close, in widths and heights.
const SAME_PLACE: [f64; 2] = [0.05, 0.025];

/// Where a control has led.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Nowhere.
    None,
    /// To a change on the same screen.
    InPlace,
    /// To another screen.
    Opens(ScreenId),
    /// Out of the app.
    Leaves,
}

/// What a control is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Target(TargetKind),
    /// The system's back gesture.
    Back,
    /// A tap beside a dialog.
    Outside,
    /// Scrolling past the lowest part seen so far.
    More,
    /// Pulling up the bottom bar, which may be the top of a sheet.
    PullUp,
    /// Swiping to the next page of a pager.
    NextPage,
}

/// Something that can be done on a screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    pub kind: Kind,
    /// All its words, normalised, and its first line as it was read.
    pub label: String,
    pub caption: String,
    /// Where it was first seen, and how far the screen was scrolled then, in heights.
    pub bounds: ScreenRect,
    pub scrolled: f64,
    /// How likely it is to be worth a touch, from 0 to 1. Zero for one that must be left alone.
    pub promise: f64,
    /// It is one of several rows or cards that look alike.
    pub repeated: bool,
    /// The control that unfolded it, if it is not there when the screen opens.
    pub behind: Option<usize>,
    /// What it did the last time; `None` while untried.
    pub effect: Option<Effect>,
    /// How much its first touch revealed, from 0 to 1.
    pub news: f64,
    /// How often a walk counted on it in vain.
    pub failures: u32,
}

impl Control {
    fn synthetic(kind: Kind, bounds: ScreenRect, promise: f64) -> Self {
        Self {
            kind,
            label: String::new(),
            caption: String::new(),
            bounds,
            scrolled: 0.0,
            promise,
            repeated: false,
            behind: None,
            effect: None,
            news: 0.0,
            failures: 0,
        }
    }

    /// What the report calls it.
    pub fn name(&self) -> String {
        match self.kind {
            Kind::Target(_) if !self.caption.is_empty() => format!("\"{}\"", self.caption),
            Kind::Target(kind) => format!("an unlabelled {}", kind.name().replace('_', " ")),
            Kind::More => "scrolling down".into(),
            Kind::PullUp => "pulling up the bottom bar".into(),
            Kind::NextPage => "swiping left".into(),
            Kind::Back | Kind::Outside => "going back".into(),
        }
    }

    /// Whether it is expected to lead back to wherever this screen was opened from.
    pub fn is_exit(&self) -> bool {
        let centre = self.bounds.centre();
        match self.kind {
            Kind::Back | Kind::Outside => true,
            Kind::More | Kind::PullUp | Kind::NextPage => false,
            Kind::Target(_) => {
                declines(&self.label) || centre.x < 0.2 && centre.y < TOP_BAR && self.label.len() < 12
            }
        }
    }

    /// Whether it is a target that has no business closing the app.
    pub fn is_plain_target(&self) -> bool {
        matches!(self.kind, Kind::Target(_))
            && !self.is_exit()
            && !matches!(self.label.as_str(), "exit" | "quit")
    }

    /// Whether it sits where bars do, which stay put when the screen scrolls.
    pub fn is_in_bar(&self) -> bool {
        !(TOP_BAR..BOTTOM_BAR).contains(&self.bounds.centre().y)
    }

    /// Whether both are the same sort of thing in the same size, like two rows of a list.
    pub fn is_like(&self, other: &Self) -> bool {
        let close = |a: f64, b: f64| a.min(b) > 0.75 * a.max(b);
        self.kind == other.kind
            && close(self.bounds.height(), other.bounds.height())
            && (self.kind == Kind::Target(TargetKind::Control(WidgetClass::Text))
                || close(self.bounds.width(), other.bounds.width()))
    }

    /// How far `target` is from where this should be on a screen that is `scrolled`, in tolerances.
    fn misplacement(&self, target: &Labelled, scrolled: f64) -> f64 {
        let (mine, seen) = (self.bounds.centre(), target.target.bounds.centre());
        let moved = (mine.y + self.scrolled - scrolled - seen.y).abs();
        let down = if self.is_in_bar() { moved.min((mine.y - seen.y).abs()) } else { moved };
        ((mine.x - seen.x).abs() / SAME_PLACE[0]).max(down / SAME_PLACE[1])
    }

    fn has_label(&self, target: &Labelled) -> bool {
        self.kind != Kind::PullUp && !self.label.is_empty() && same_label(&self.label, &target.label)
    }
}

/// A screen, with all its isomorphic variants.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Screen {
    pub id: ScreenId,
    pub title: String,
    pub fingerprints: Vec<Fingerprint>,
    pub controls: Vec<Control>,
    /// A dialog, a menu or the keyboard is open.
    pub is_overlay: bool,
    /// How far down it was when last seen, in heights.
    pub scrolled: f64,
}

impl Screen {
    /// A screen with its ways out and down, but no targets yet.
    pub fn new(id: ScreenId, sight: &Sight) -> Self {
        let mut controls = vec![Control::synthetic(Kind::Back, ScreenRect::WHOLE, 0.0)];
        controls.extend(
            sight.top_layer.and_then(beside).map(|spot| Control::synthetic(Kind::Outside, spot, 0.0)),
        );
        if sight.top_layer.is_none() && !sight.keyboard {
            controls.push(Control::synthetic(Kind::NextPage, ScreenRect::WHOLE, 0.15));
            controls.extend(bottom_bar(sight));
        }
        let mut screen = Self {
            id,
            title: sight.title.clone(),
            fingerprints: vec![sight.fingerprint.clone()],
            controls,
            is_overlay: sight.top_layer.is_some() || sight.keyboard,
            scrolled: 0.0,
        };
        screen.expect_more(sight);
        screen
    }

    /// Notes that there may be more below what `sight` shows. It is likely if the content runs to the bottom.
    pub fn expect_more(&mut self, sight: &Sight) {
        let area = sight.top_layer.unwrap_or(ScreenRect::WHOLE);
        let bottoms = sight
            .targets
            .iter()
            .map(|it| it.target.bounds.bottom)
            .chain(sight.lines.iter().map(|it| it.bounds.bottom));
        let runs_on = bottoms.into_iter().any(|bottom| (0.76..0.92).contains(&bottom));
        if area.height() > 0.6 && !sight.keyboard {
            let more = Control::synthetic(Kind::More, area, if runs_on { 0.8 } else { 0.05 });
            self.controls.push(Control { scrolled: self.scrolled, ..more });
        }
    }

    /// Works out how far the screen is scrolled from where known labels now are. Returns whether any were seen.
    pub fn locate_scroll(&mut self, sight: &Sight) -> bool {
        let shift_of = |target: &Labelled| {
            let mut namesakes = self.controls.iter().filter(|control| control.has_label(target));
            let control = namesakes.next().filter(|it| it.behind.is_none() && namesakes.next().is_none())?;
            let moved = control.bounds.centre().y - target.target.bounds.centre().y;
            (!control.is_in_bar()).then_some(control.scrolled + moved)
        };
        let mut shifts: Vec<f64> = sight.targets.iter().filter_map(shift_of).collect();
        shifts.sort_by(f64::total_cmp);
        shifts.get(shifts.len() / 2).map(|&shift| self.scrolled = shift).is_some()
    }

    /// The control that each target is: the nearest with its label, or else one of its kind in its place.
    /// Labels are only overruled by place if `loosely`, as on an isomorphic screen.
    pub fn identify(&self, sight: &Sight, loosely: bool) -> Vec<Option<usize>> {
        let mut claimed = vec![false; self.controls.len()];
        let mut identify = |target: &Labelled| {
            let cost = |control: &Control| {
                let misplacement = control.misplacement(target, self.scrolled);
                let in_place =
                    misplacement <= 1.0 && (loosely || control.label.is_empty() || target.label.is_empty());
                match control.kind {
                    Kind::Target(_) if control.has_label(target) => Some(misplacement.min(100.0)),
                    Kind::Target(kind)
                        if in_place && (kind == target.target.kind || control.label == target.label) =>
                    {
                        Some(100.0 + misplacement)
                    }
                    _ => None,
                }
            };
            let costs = self.controls.iter().enumerate().filter(|it| !claimed[it.0]);
            let (index, _) = costs
                .filter_map(|(index, control)| Some((index, cost(control)?)))
                .min_by(|a, b| a.1.total_cmp(&b.1))?;
            claimed[index] = true;
            Some(index)
        };
        sight.targets.iter().map(&mut identify).collect()
    }

    /// How many scrolls down (or up, if negative) bring a control into view from where the screen was left.
    pub fn scrolls_to(&self, index: usize) -> f64 {
        let control = &self.controls[index];
        let below = control.scrolled - self.scrolled;
        let height = control.bounds.centre().y + below;
        match control.kind {
            Kind::More => (below / SCROLL - 0.3).ceil().max(0.0),
            Kind::Target(_) if below.abs() < 0.05 => 0.0,
            Kind::Target(_) if height > BOTTOM_BAR => ((height - BOTTOM_BAR) / SCROLL).ceil(),
            Kind::Target(_) if height < TOP_BAR => ((height - TOP_BAR) / SCROLL).floor(),
            _ => 0.0,
        }
    }

    /// Adds a control for `target` and returns its index.
    pub fn add(
        &mut self,
        Labelled { target, label, caption }: &Labelled,
        allowed: bool,
        behind: Option<usize>,
    ) -> usize {
        let promise =
            if allowed && !target.disabled { f64::from(target.likelihood) * worth(target.kind) } else { 0.0 };
        let control = Control::synthetic(Kind::Target(target.kind), target.bounds, promise);
        self.controls.push(Control {
            label: label.clone(),
            caption: caption.clone(),
            scrolled: self.scrolled,
            repeated: target.group.is_some(),
            behind,
            ..control
        });
        self.controls.len() - 1
    }
}

/// Pulling up a row of controls at the bottom. It is named by them, so that it is tried on one screen only.
fn bottom_bar(sight: &Sight) -> Option<Control> {
    let items: Vec<_> = sight
        .targets
        .iter()
        .filter(|it| {
            (BOTTOM_BAR..HOME_BAR).contains(&it.target.bounds.centre().y)
                && it.target.bounds.width() < 0.5
                && it.target.likelihood >= 0.4
        })
        .collect();
    let bounds = items.iter().map(|it| it.target.bounds).reduce(|all, one| all.union(&one))?;
    let bounds = ScreenRect { left: 0.0, right: 1.0, ..bounds };
    let label = items.iter().map(|it| it.label.as_str()).max_by_key(|label| label.len())?.into();
    (items.len() > 1).then(|| Control { label, ..Control::synthetic(Kind::PullUp, bounds, 0.7) })
}

/// How often a working control of this kind opens another screen, next to a list row.
fn worth(kind: TargetKind) -> f64 {
    match kind {
        TargetKind::Row | TargetKind::Card | TargetKind::Control(WidgetClass::TextButton) => 1.0,
        TargetKind::Control(WidgetClass::IconButton | WidgetClass::Text | WidgetClass::Image) => 0.85,
        TargetKind::Control(WidgetClass::TextField) => 0.2,
        TargetKind::Control(WidgetClass::Radio | WidgetClass::Checkbox | WidgetClass::Switch) => 0.12,
        TargetKind::Control(WidgetClass::Slider) | TargetKind::Key => 0.03,
    }
}

/// A spot outside `layer` and clear of the system's edges, if there is room for one.
fn beside(layer: ScreenRect) -> Option<ScreenRect> {
    const ROOM: f64 = 0.14;
    let spots = [
        (layer.top - 0.08, ScreenPoint::new(0.5, (layer.top + 0.12) / 2.0)),
        (0.92 - layer.bottom, ScreenPoint::new(0.5, (layer.bottom + 0.9) / 2.0)),
        (1.0 - layer.right, ScreenPoint::new((layer.right + 1.0) / 2.0, 0.5)),
        (layer.left, ScreenPoint::new(layer.left / 2.0, 0.5)),
    ];
    let (_, at) = spots.into_iter().filter(|spot| spot.0 >= ROOM).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(ScreenRect::new(at.x - 0.03, at.y - 0.015, at.x + 0.03, at.y + 0.015))
}
