//! What is known of one screen: its controls, and how far down each lies.

use calibration::{ScreenPoint, ScreenRect};
use serde::{Deserialize, Serialize};

use super::control::{BOTTOM_BAR, Control, Kind, TOP_BAR};
use super::safety::may_swipe;
use super::sight::{Labelled, Sight};
use crate::run::ScreenId;
use crate::vision::{Fingerprint, TargetKind, WidgetClass};

/// How far one scroll moves the content, in screen heights.
pub const SCROLL: f64 = 0.55;
/// A swipe up from below this may be the gesture for home.
const HOME_BAR: f64 = 0.95;

/// A screen, with all its isomorphic variants.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Screen {
    pub id: ScreenId,
    pub title: String,
    pub fingerprints: Vec<Fingerprint>,
    pub controls: Vec<Control>,
    /// A dialog, a menu or the keyboard is open.
    pub is_overlay: bool,
    pub is_blank: bool,
    /// How far down it was when last seen, in heights.
    pub scrolled: f64,
}

impl Screen {
    /// A screen with its ways out and down, but no targets yet.
    pub fn new(id: ScreenId, sight: &Sight) -> Self {
        let mut controls = vec![Control::new(Kind::Back, ScreenRect::WHOLE, 0.0)];
        controls.extend(sight.top_layer.and_then(beside).map(|spot| Control::new(Kind::Outside, spot, 0.0)));
        if sight.top_layer.is_none() && !sight.keyboard {
            controls.extend(may_swipe(sight).then(|| Control::new(Kind::NextPage, ScreenRect::WHOLE, 0.15)));
            controls.extend(bottom_bar(sight));
        }
        let mut screen = Self {
            id,
            title: sight.title.clone(),
            fingerprints: vec![sight.fingerprint.clone()],
            controls,
            is_overlay: sight.top_layer.is_some() || sight.keyboard,
            is_blank: sight.is_blank,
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
            let more = Control::new(Kind::More, area, if runs_on { 0.8 } else { 0.05 });
            self.controls.push(Control { scrolled: self.scrolled, ..more });
        }
    }

    /// The furthest down that it has been seen, in heights.
    pub fn deepest_scroll(&self) -> f64 {
        self.controls.iter().filter(|it| it.kind == Kind::More).map(|it| it.scrolled).fold(0.0, f64::max)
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
        let promise = if allowed { f64::from(target.likelihood) * worth(target.kind) } else { 0.0 };
        let control = Control::new(Kind::Target(target.kind), target.bounds, promise);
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
    (items.len() > 1).then(|| Control { label, ..Control::new(Kind::PullUp, bounds, 0.7) })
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
