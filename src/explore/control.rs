//! One thing that can be done on a screen, and what it has done.

use calibration::ScreenRect;
use serde::{Deserialize, Serialize};

use super::safety::declines;
use super::sight::Labelled;
use super::words::same_label;
use crate::run::ScreenId;
use crate::vision::{TargetKind, WidgetClass};

/// A control that a walk has counted on in vain this often is counted on no more.
pub const MOST_FAILURES: u32 = 3;
/// Shares of the height that fixed bars may take at the top and the bottom.
pub const TOP_BAR: f64 = 0.13;
pub const BOTTOM_BAR: f64 = 0.88;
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

impl Effect {
    /// The screen that it opens.
    pub fn screen(self) -> Option<ScreenId> {
        if let Self::Opens(to) = self { Some(to) } else { None }
    }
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
    /// A control with no words, seen before any scrolling.
    pub fn new(kind: Kind, bounds: ScreenRect, promise: f64) -> Self {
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
    pub fn misplacement(&self, target: &Labelled, scrolled: f64) -> f64 {
        let (mine, seen) = (self.bounds.centre(), target.target.bounds.centre());
        let moved = (mine.y + self.scrolled - scrolled - seen.y).abs();
        let down = if self.is_in_bar() { moved.min((mine.y - seen.y).abs()) } else { moved };
        ((mine.x - seen.x).abs() / SAME_PLACE[0]).max(down / SAME_PLACE[1])
    }

    pub fn has_label(&self, target: &Labelled) -> bool {
        self.kind != Kind::PullUp && !self.label.is_empty() && same_label(&self.label, &target.label)
    }
}
