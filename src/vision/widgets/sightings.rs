//! What a method saw, and the rules, common to all methods, that make a [`Layout`] of it.

use std::cmp::Ordering;

use calibration::ScreenRect;

use super::targets::targets;
use super::{Layout, TargetKind, Widget};

/// A sighting under this score is no widget, but may still be worth a touch.
pub(super) const SURE: f32 = 0.4;

/// On an upright phone, this much is status bar even if it was not recognised.
const LEAST_STATUS_BAR: ScreenRect = ScreenRect::new(0.0, 0.0, 1.0, 0.028);

/// A possible widget.
#[derive(Clone, Debug)]
pub(super) struct Sighting {
    pub widget: Widget,
    /// How much it looks made to be touched, from 0 to 1: a link rather than a heading.
    pub tappable: f32,
}

/// A row or a card.
#[derive(Clone, Debug)]
pub(super) struct Container {
    pub kind: TargetKind,
    pub bounds: ScreenRect,
}

#[derive(Debug, Default)]
pub(super) struct Sightings {
    pub widgets: Vec<Sighting>,
    pub containers: Vec<Container>,
    pub text_lines: Vec<ScreenRect>,
    /// The blue stretches of those lines.
    pub links: Vec<ScreenRect>,
    pub top_layer: Option<ScreenRect>,
    pub keyboard: Option<ScreenRect>,
    /// The status bar and Android's three buttons.
    pub system_bars: Vec<ScreenRect>,
}

impl Sightings {
    /// `aspect` is the screen's width over its height.
    pub fn into_layout(mut self, aspect: f64) -> Layout {
        self.system_bars.extend((0.4..0.6).contains(&aspect).then_some(LEAST_STATUS_BAR));
        self.drop_unreachable();
        self.widgets.sort_by(|a, b| reading_order(&a.widget.bounds, &b.widget.bounds));
        self.text_lines.sort_by(reading_order);
        Layout {
            targets: targets(&self, aspect),
            widgets: self.widgets.into_iter().map(|seen| seen.widget).filter(|w| w.score >= SURE).collect(),
            top_layer: self.top_layer,
            keyboard: self.keyboard,
            text_lines: self.text_lines,
        }
    }

    fn drop_unreachable(&mut self) {
        let reachable = |bounds: &ScreenRect| {
            let holds = |area: &ScreenRect| area.contains(bounds.centre());
            let in_front =
                self.top_layer.as_ref().is_none_or(holds) || self.keyboard.as_ref().is_some_and(holds);
            in_front && !self.system_bars.iter().any(holds)
        };
        self.widgets.retain(|seen| reachable(&seen.widget.bounds));
        self.containers.retain(|container| reachable(&container.bounds));
        self.text_lines.retain(reachable);
        self.links.retain(reachable);
    }
}

/// Top to bottom, and left to right within bands of about a line's height.
pub(super) fn reading_order(a: &ScreenRect, b: &ScreenRect) -> Ordering {
    let band = |bounds: &ScreenRect| (bounds.centre().y * 80.0) as i32;
    band(a).cmp(&band(b)).then(a.left.total_cmp(&b.left))
}

/// The share of `inner` that lies in `outer`.
pub(super) fn share_inside(inner: &ScreenRect, outer: &ScreenRect) -> f64 {
    inner.intersection(outer).area() / inner.area().max(f64::MIN_POSITIVE)
}
