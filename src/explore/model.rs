//! The graph of screens, and the explorer's place in it.

use super::control::{Control, Effect};
use super::safety::objections;
use super::screen::{SCROLL, Screen};
use super::sight::Sight;
use super::words::{normalised, same_label};
use crate::config::AppConfig;
use crate::run::{ScreenId, Skipped};
use crate::vision::ScreenIndex;

/// An endless feed is given up on this far down.
const DEEPEST_SCROLL: f64 = 12.0;
/// Pictures of one screen that are remembered, and controls: a calendar or a feed never runs out of either.
const MOST_FINGERPRINTS: usize = 32;
const MOST_CONTROLS: usize = 300;
/// The least promise of a target that is tried a second time.
const WORTH_RETRYING: f64 = 0.3;
/// A known screen shows other content if less than this share of its labels are known.
const FAMILIAR_SHARE: f64 = 0.6;
/// Fewer labels than this prove nothing: a page's title is also a row of the menu that opens it.
const FEWEST_LABELS: usize = 4;
/// Controls whose middles are this close, in screen heights, are in one row.
const SAME_ROW: f64 = 0.02;

/// How the explorer came to see a screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Approach {
    /// By using this control of the screen before.
    Control(usize),
    /// By a system gesture, or because the screen changed by itself.
    Other,
    /// By scrolling this many heights down, which seldom leaves the screen.
    Scroll(f64),
    /// By a touch that changed nothing.
    Stayed,
}

/// What an observation turned out to be.
pub struct Arrival {
    pub screen: ScreenId,
    pub is_new: bool,
    /// A known screen with other content, whose targets are skipped.
    pub isomorphic: bool,
    /// For each target of the sight, the control that it is.
    pub controls: Vec<Option<usize>>,
    /// How many controls were added.
    pub revealed: usize,
    /// Those of them that must be left alone.
    pub skipped: Vec<Skipped>,
}

#[derive(Default)]
pub struct Model {
    screens: Vec<Screen>,
    index: ScreenIndex,
    /// The screens that going back should lead through, ending with the present one.
    pub trail: Vec<ScreenId>,
}

impl Model {
    /// The model that an earlier run had built. `screens` are in the order of their ids.
    pub fn of(screens: Vec<Screen>) -> Self {
        let mut index = ScreenIndex::default();
        for screen in &screens {
            screen.fingerprints.iter().for_each(|fingerprint| index.insert(fingerprint.clone(), screen.id.0));
        }
        Self { screens, index, trail: Vec::new() }
    }

    pub fn screens(&self) -> &[Screen] {
        &self.screens
    }

    pub fn screen(&self, id: ScreenId) -> &Screen {
        &self.screens[id.0 as usize]
    }

    pub fn control_mut(&mut self, id: ScreenId, index: usize) -> &mut Control {
        &mut self.screens[id.0 as usize].controls[index]
    }

    /// Works out which screen `sight` shows, and learns its targets unless it is isomorphic to a known one.
    pub fn arrive(&mut self, sight: &Sight, approach: Approach, app: &AppConfig) -> Arrival {
        let from = self.trail.last().copied();
        let (id, is_new) = self.recognise(sight, approach);
        match self.trail.iter().position(|&earlier| earlier == id) {
            Some(depth) => self.trail.truncate(depth + 1),
            None => self.trail.push(id),
        }
        let screen = &mut self.screens[id.0 as usize];
        let stayed = from == Some(id);
        if !screen.locate_scroll(sight) {
            screen.scrolled = match approach {
                Approach::Scroll(by) if stayed => (screen.scrolled + by).max(0.0),
                _ if stayed => screen.scrolled,
                _ => 0.0,
            };
        }
        let behind = if let Approach::Control(index) = approach { stayed.then_some(index) } else { None };
        let isomorphic = !is_new && !stayed && !is_familiar(screen, sight);
        let mut controls = screen.identify(sight, isomorphic);
        let (known, mut skipped) = (screen.controls.len(), Vec::new());
        for ((control, target), objection) in
            controls.iter_mut().zip(&sight.targets).zip(objections(app, sight))
        {
            if control.is_none() && !isomorphic && screen.controls.len() < MOST_CONTROLS {
                *control = Some(screen.add(target, objection.is_none(), behind));
                let (target, label) = (target.target.bounds, target.caption.clone());
                skipped.extend(objection.clone().map(|reason| Skipped { screen: id, target, label, reason }));
            }
            // The same place may hold a harmless button on one variant of a screen and a harmful one on another.
            *control = control.filter(|_| objection.is_none());
        }
        let revealed = screen.controls.len() - known;
        if revealed > 0 && (screen.deepest_scroll() + SCROLL / 2.0..DEEPEST_SCROLL).contains(&screen.scrolled)
        {
            screen.expect_more(sight);
        }
        Arrival { screen: id, is_new, isomorphic, controls, revealed, skipped }
    }

    /// Gives each target that did nothing one more chance, since a touch can be lost. Returns whether
    /// there was any.
    pub fn reopen_dead_targets(&mut self) -> bool {
        let is_doubtful = |it: &&mut Control| {
            it.effect == Some(Effect::None) && it.failures == 0 && it.promise >= WORTH_RETRYING
        };
        let controls = self.screens.iter_mut().flat_map(|screen| &mut screen.controls).filter(is_doubtful);
        controls.map(|control| (control.effect, control.failures) = (None, 1)).count() > 0
    }

    /// Stops expecting anything of going back, after it has led somewhere else.
    pub fn forget_trail(&mut self) {
        self.trail.drain(..self.trail.len().saturating_sub(1));
    }

    /// Records what a control did. `news` counts only the first time.
    pub fn learn(&mut self, id: ScreenId, index: usize, effect: Effect, news: f64) {
        let control = self.control_mut(id, index);
        match control.effect {
            None => control.news = news,
            // One lost touch must not erase a way that is known to work.
            Some(Effect::Opens(_)) if !matches!(effect, Effect::Opens(_) | Effect::Leaves) => {
                return control.failures += 1;
            }
            Some(known @ Effect::Opens(_)) if known != effect && !control.is_exit() => control.failures += 1,
            Some(_) => {}
        }
        control.effect = Some(effect);
    }

    fn recognise(&mut self, sight: &Sight, approach: Approach) -> (ScreenId, bool) {
        let matched = match (approach, self.trail.last()) {
            (Approach::Control(index), Some(&from)) if sight.is_blank => self.blank_behind(from, index),
            _ => self
                .index
                .nearest(&sight.fingerprint)
                .filter(|found| found.1.same)
                .map(|found| ScreenId(found.0)),
        };
        let is_overlay = sight.top_layer.is_some() || sight.keyboard;
        let here = self.trail.last().copied().filter(|&here| match approach {
            Approach::Control(_) | Approach::Other => false,
            Approach::Scroll(_) => {
                let has_left = matched.is_some_and(|other| {
                    is_familiar(self.screen(other), sight) && !is_familiar(self.screen(here), sight)
                });
                self.screen(here).is_overlay == is_overlay && !has_left
            }
            Approach::Stayed => true,
        });
        let Some(id) = here.or(matched).or_else(|| self.namesake(sight, is_overlay)) else {
            let id = ScreenId(self.screens.len() as u32);
            self.screens.push(Screen::new(id, sight));
            self.index.insert(sight.fingerprint.clone(), id.0);
            return (id, true);
        };
        let screen = &mut self.screens[id.0 as usize];
        if matched != Some(id) && screen.fingerprints.len() < MOST_FINGERPRINTS {
            screen.fingerprints.push(sight.fingerprint.clone());
            self.index.insert(sight.fingerprint.clone(), id.0);
        }
        (id, false)
    }

    /// All empty screens look alike, so one is known only by the row that leads to it.
    fn blank_behind(&self, from: ScreenId, index: usize) -> Option<ScreenId> {
        let controls = &self.screen(from).controls;
        let height = controls[index].bounds.centre().y;
        let in_row = controls.iter().filter(|it| (it.bounds.centre().y - height).abs() < SAME_ROW);
        in_row.filter_map(|it| it.effect?.screen()).find(|&id| self.screen(id).is_blank)
    }

    /// A screen on the trail with the same title and labels, though it looks different: a row has
    /// unfolded, say, or it was left scrolled.
    fn namesake(&self, sight: &Sight, is_overlay: bool) -> Option<ScreenId> {
        if sight.targets.iter().filter(|it| !it.label.is_empty()).count() < FEWEST_LABELS {
            return None;
        }
        let title = normalised(&sight.title);
        self.trail.iter().rev().copied().find(|&id| {
            let screen = self.screen(id);
            let same_title = !title.is_empty() && same_label(&normalised(&screen.title), &title);
            screen.is_overlay == is_overlay && same_title && is_familiar(screen, sight)
        })
    }
}

/// Whether most labels in sight are known on `screen`.
fn is_familiar(screen: &Screen, sight: &Sight) -> bool {
    let labels: Vec<&str> =
        sight.targets.iter().map(|it| it.label.as_str()).filter(|it| !it.is_empty()).collect();
    let known =
        labels.iter().filter(|label| screen.controls.iter().any(|control| same_label(&control.label, label)));
    known.count() as f64 >= FAMILIAR_SHARE * labels.len() as f64
}
