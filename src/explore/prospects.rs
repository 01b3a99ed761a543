//! What experience says of each control: where it should lead, and whether it is worth a first try.

use std::collections::HashMap;

use super::control::{Control, Effect, Kind, MOST_FAILURES};
use super::model::Model;
use super::planner::Choice;
use super::screen::Screen;
use crate::run::ScreenId;

/// The share of touches that reveal something, before any is tried: on a page, and in a dialog.
const PAGE_YIELD: f64 = 0.4;
const OVERLAY_YIELD: f64 = 0.18;
/// How many tries those guesses count for.
const PRIOR_WEIGHT: f64 = 2.0;
/// Of rows that look alike, the rest are skipped once this many have led to a screen that another did.
const MOST_REPEATS: usize = 2;
/// What is left of a control's promise if it leads back, if it was tried on another screen, and for each
/// row like it that led nowhere new.
const EXIT_SHARE: f64 = 0.2;
const TWIN_SHARE: f64 = 0.1;
const OLD_NEWS_SHARE: f64 = 0.4;
/// What a scroll reveals takes a further touch to try.
const SCROLL_SHARE: f64 = 0.6;

/// The same control on several screens, such as a tab: its label, and its place to a tenth of the screen.
type TwinKey<'a> = (&'a str, i32, i32);

pub struct Prospects<'a> {
    trail: &'a [ScreenId],
    /// What each tried control did. One that opened a screen outranks its twin on that screen itself.
    twins: HashMap<TwinKey<'a>, Effect>,
}

impl<'a> Prospects<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut twins = HashMap::new();
        for control in model.screens().iter().flat_map(|screen| &screen.controls) {
            if let Some((key, effect)) = twin_key(control).zip(control.effect) {
                let known = twins.entry(key).or_insert(effect);
                if matches!(effect, Effect::Opens(_)) {
                    *known = effect;
                }
            }
        }
        Self { trail: &model.trail, twins }
    }

    /// Where `control` should lead, and the extra steps that the doubt about it is worth.
    pub fn destination(&self, screen: &Screen, control: &Control) -> Option<(ScreenId, f64)> {
        let is_forbidden = matches!(control.kind, Kind::Target(_)) && control.promise == 0.0;
        if control.failures >= MOST_FAILURES || is_forbidden {
            return None;
        }
        let depth = self.trail.iter().position(|&id| id == screen.id);
        let opener = depth.and_then(|depth| depth.checked_sub(1)).map(|depth| self.trail[depth]);
        let (to, doubt) = match (control.effect, control.kind) {
            (Some(Effect::Opens(to)), Kind::Back | Kind::Outside) => (opener.unwrap_or(to), 0.0),
            (Some(Effect::Opens(to)), _) => (to, 0.0),
            (Some(_), _) => return None,
            // Under a dialog, a back gesture may close the page instead.
            (None, Kind::Back) => (opener?, if screen.is_overlay { 0.8 } else { 0.1 }),
            (None, _) if control.is_exit() => (opener?, 0.5),
            (None, _) => match self.twins.get(&twin_key(control)?)? {
                &Effect::Opens(to) if control.is_in_bar() && to != screen.id => (to, 0.3),
                _ => return None,
            },
        };
        Some((to, doubt + 2.0 * f64::from(control.failures)))
    }

    /// Each untried control of `screen`, and the chance that it reveals something.
    pub fn untried(&self, screen: &Screen) -> Vec<(Choice, f64)> {
        let is_telling = |it: &&Control| it.effect.is_some() && it.is_plain_target();
        let tried: Vec<&Control> = screen.controls.iter().filter(is_telling).collect();
        let chance = |control: &Control| {
            // What a control has unfolded is a little screen of its own.
            let peers: Vec<&Control> =
                tried.iter().copied().filter(|other| other.behind == control.behind).collect();
            let is_side_show = screen.is_overlay
                || control.behind.is_some_and(|by| screen.controls[by].kind != Kind::PullUp);
            let first_yield = if is_side_show { OVERLAY_YIELD } else { PAGE_YIELD };
            let peer_yield = learnt_yield(&peers, first_yield);
            match control.kind {
                Kind::More => Some(peer_yield * SCROLL_SHARE),
                Kind::PullUp => Some(PAGE_YIELD),
                _ => {
                    let alike: Vec<&Control> =
                        peers.into_iter().filter(|other| other.is_like(control)).collect();
                    let repetition = if control.repeated { repetition_share(&alike)? } else { 1.0 };
                    Some(repetition * learnt_yield(&alike, (3.0 * peer_yield + first_yield) / 4.0))
                }
            }
        };
        let is_open = |it: &Control| it.effect.is_none() && it.promise > 0.0 && it.failures < MOST_FAILURES;
        let open = screen.controls.iter().enumerate().filter(|it| is_open(it.1));
        open.filter_map(|(index, control)| {
            let value =
                control.promise * self.novelty(control) * chance(control)? / f64::from(1 + control.failures);
            Some((Choice { screen: screen.id, control: index }, value))
        })
        .collect()
    }

    fn novelty(&self, control: &Control) -> f64 {
        match twin_key(control) {
            Some(key) if self.twins.contains_key(&key) => TWIN_SHARE,
            // An icon where the back arrow goes may be the menu.
            _ if control.is_exit() && !control.label.is_empty() => EXIT_SHARE,
            _ => 1.0,
        }
    }
}

fn learnt_yield(tried: &[&Control], prior: f64) -> f64 {
    let news: f64 = tried.iter().map(|control| control.news).sum();
    (news + PRIOR_WEIGHT * prior) / (tried.len() as f64 + PRIOR_WEIGHT)
}

/// What is left of a row's promise after the `rows` like it were tried. `None` if they keep opening the
/// same screen, as products do and a menu's entries do not.
fn repetition_share(rows: &[&Control]) -> Option<f64> {
    let mut screens: Vec<ScreenId> = rows.iter().filter_map(|row| row.effect?.screen()).collect();
    let (touches, fresh) = (screens.len(), rows.iter().filter(|row| row.news >= 1.0).count());
    screens.sort();
    screens.dedup();
    let repeats = touches - screens.len();
    // Each row that opened a new screen excuses one that did not.
    let old_news = (touches + usize::from(fresh > 0)).saturating_sub(2 * fresh);
    (repeats < MOST_REPEATS || repeats < screens.len()).then(|| OLD_NEWS_SHARE.powi(old_news as i32))
}

fn twin_key(control: &Control) -> Option<TwinKey<'_>> {
    let centre = control.bounds.centre();
    match control.kind {
        Kind::PullUp => Some((&control.label, -1, -1)),
        Kind::Target(_) if control.is_in_bar() || !control.label.is_empty() => {
            Some((&control.label, (centre.x * 10.0) as i32, (centre.y * 10.0) as i32))
        }
        _ => None,
    }
}
