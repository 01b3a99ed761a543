//! Picks the untried control that promises most for the walk to it, and the first step of that walk.

use std::collections::HashMap;

use petgraph::algo::{astar, dijkstra};
use petgraph::graph::{DiGraph, NodeIndex};
use rand::Rng;

use super::model::{Model, SCROLL};
use super::screen::{Control, Effect, Kind, Screen};
use crate::run::ScreenId;

/// A control that a walk has counted on in vain this often is counted on no more.
pub const MOST_FAILURES: u32 = 3;
/// The share of touches on a screen that reveal something, before any is tried, and that guess's weight.
const FIRST_YIELD: f64 = 0.45;
const PRIOR_WEIGHT: f64 = 2.0;
/// Of rows that look alike, the rest are skipped once this many have led to a screen that another did.
const MOST_REPEATS: usize = 2;
/// What is left of a control's promise if it leads back, or was already tried on another screen.
const EXIT_SHARE: f64 = 0.25;
const TWIN_SHARE: f64 = 0.12;
/// Seeds break ties by up to this share.
const JITTER: f64 = 0.1;

/// A control of a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub screen: ScreenId,
    pub control: usize,
}

/// What to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    /// Use `next`, on the present screen, which is `goal` or a step towards it.
    Go { goal: Choice, next: usize, steps: f64 },
    /// Untried controls remain, but no known way leads to any.
    Stranded,
    /// Everything has been tried.
    Exhausted,
}

/// The same control on several screens, such as a tab: its label, and its place to a tenth of the screen.
type TwinKey<'a> = (&'a str, i32, i32);

/// `visible` are the controls in view on the present screen, which is the last of the model's trail.
pub fn plan(model: &Model, visible: &[usize], random: &mut impl Rng) -> Plan {
    let Some(&here) = model.trail.last() else { return Plan::Stranded };
    let twins = tried_twins(model);
    let effort = |screen: &Screen, index: usize| {
        let in_view = screen.id == here && visible.contains(&index);
        1.0 + if in_view {
            0.0
        } else {
            scrolls_to(screen, &screen.controls[index])
                .abs()
                .max(f64::from(screen.id == here && is_target(screen, index)))
        }
    };
    let mut graph = DiGraph::<(), (usize, f64)>::new();
    model.screens().iter().for_each(|_| _ = graph.add_node(()));
    for screen in model.screens() {
        for (index, control) in screen.controls.iter().enumerate() {
            if let Some((to, doubt)) = destination(model, screen, control, &twins) {
                graph.add_edge(node(screen.id), node(to), (index, effort(screen, index) + doubt));
            }
        }
    }
    let distances = dijkstra(&graph, node(here), None, |edge| edge.weight().1);

    let (mut best, mut any_untried) = (None::<(f64, Choice, f64)>, false);
    for screen in model.screens() {
        for (control, value) in values(screen, &twins) {
            any_untried = true;
            let Some(distance) = distances.get(&node(screen.id)) else { continue };
            let steps = distance + effort(screen, control);
            let score = value / steps * (1.0 + JITTER * random.random::<f64>());
            if best.is_none_or(|best| score > best.0) {
                best = Some((score, Choice { screen: screen.id, control }, steps));
            }
        }
    }
    let Some((_, goal, steps)) = best else {
        return if any_untried { Plan::Stranded } else { Plan::Exhausted };
    };
    let path = astar(&graph, node(here), |at| at == node(goal.screen), |edge| edge.weight().1, |_| 0.0);
    let ways = path.and_then(|(_, path)| Some(graph.edges_connecting(path[0], *path.get(1)?)));
    let cheapest = ways.and_then(|ways| ways.min_by(|a, b| a.weight().1.total_cmp(&b.weight().1)));
    Plan::Go { goal, next: cheapest.map_or(goal.control, |way| way.weight().0), steps }
}

/// How many scrolls down (or up, if negative) bring `control` into view from where `screen` was left.
pub fn scrolls_to(screen: &Screen, control: &Control) -> f64 {
    let below = control.scrolled - screen.scrolled;
    let height = control.bounds.centre().y + below;
    match control.kind {
        Kind::More => (below / SCROLL - 0.3).ceil().max(0.0),
        Kind::Target(_) if below.abs() < 0.05 => 0.0,
        Kind::Target(_) if height > 0.88 => ((height - 0.88) / SCROLL).ceil(),
        Kind::Target(_) if height < 0.14 => ((height - 0.14) / SCROLL).floor(),
        _ => 0.0,
    }
}

fn is_target(screen: &Screen, index: usize) -> bool {
    matches!(screen.controls[index].kind, Kind::Target(_))
}

fn node(id: ScreenId) -> NodeIndex {
    NodeIndex::new(id.0 as usize)
}

/// Where `control` should lead, and the extra steps that the doubt about it is worth.
fn destination(
    model: &Model,
    screen: &Screen,
    control: &Control,
    twins: &HashMap<TwinKey, Effect>,
) -> Option<(ScreenId, f64)> {
    let is_forbidden = matches!(control.kind, Kind::Target(_)) && control.promise == 0.0;
    if control.failures >= MOST_FAILURES || is_forbidden {
        return None;
    }
    let depth = model.trail.iter().position(|&id| id == screen.id);
    let opener = depth.and_then(|depth| depth.checked_sub(1)).map(|depth| model.trail[depth]);
    let doubt = 2.0 * f64::from(control.failures);
    match (control.effect, control.kind) {
        (Some(Effect::Opens(to)), Kind::Back | Kind::Outside) if control.failures == 0 => {
            Some((opener.unwrap_or(to), doubt))
        }
        (Some(Effect::Opens(to)), _) => Some((to, doubt)),
        (Some(_), _) => None,
        // Under a dialog, a back gesture may close the page instead.
        (None, Kind::Back) => Some((opener?, doubt + if screen.is_overlay { 0.8 } else { 0.1 })),
        (None, _) if control.is_exit() => Some((opener?, doubt + 0.5)),
        (None, _) => match twins.get(&twin_key(control)?) {
            Some(&Effect::Opens(to)) if control.is_in_bar() && to != screen.id => Some((to, doubt + 0.3)),
            _ => None,
        },
    }
}

/// Each untried control of `screen`, and the chance that it reveals something.
fn values<'a>(
    screen: &'a Screen,
    twins: &'a HashMap<TwinKey, Effect>,
) -> impl Iterator<Item = (usize, f64)> + 'a {
    let tried: Vec<&Control> = screen
        .controls
        .iter()
        .filter(|it| it.effect.is_some() && it.promise > 0.0 && it.kind != Kind::More && !it.is_exit())
        .collect();
    let screen_yield = learnt_yield(&tried, FIRST_YIELD);
    let is_open = |control: &Control| {
        control.effect.is_none() && control.promise > 0.0 && control.failures < MOST_FAILURES
    };
    screen.controls.iter().enumerate().filter(move |it| is_open(it.1)).filter_map(move |(index, control)| {
        if control.kind == Kind::More {
            // What a scroll reveals takes a further touch to try.
            return Some((index, control.promise * screen_yield * 0.6));
        }
        let alike: Vec<&Control> = tried.iter().copied().filter(|other| other.is_like(control)).collect();
        if control.repeated && is_feed(&alike) {
            return None;
        }
        let is_twin = twin_key(control).is_some_and(|key| twins.contains_key(&key));
        let share = if is_twin {
            TWIN_SHARE
        } else if control.is_exit() {
            EXIT_SHARE
        } else {
            1.0
        };
        let chance = learnt_yield(&alike, (screen_yield + FIRST_YIELD) / 2.0);
        Some((index, control.promise * share * chance / f64::from(1 + control.failures)))
    })
}

fn learnt_yield(tried: &[&Control], prior: f64) -> f64 {
    (tried.iter().map(|control| control.news).sum::<f64>() + PRIOR_WEIGHT * prior)
        / (tried.len() as f64 + PRIOR_WEIGHT)
}

/// Whether these rows keep opening the same screen, as products do and a menu's entries do not.
fn is_feed(rows: &[&Control]) -> bool {
    let mut opened: Vec<ScreenId> = rows
        .iter()
        .filter_map(|row| if let Some(Effect::Opens(to)) = row.effect { Some(to) } else { None })
        .collect();
    let touches = opened.len();
    opened.sort();
    opened.dedup();
    let repeats = touches - opened.len();
    repeats >= MOST_REPEATS && repeats >= opened.len()
}

fn twin_key(control: &Control) -> Option<TwinKey<'_>> {
    let centre = control.bounds.centre();
    let is_recognisable =
        matches!(control.kind, Kind::Target(_)) && (control.is_in_bar() || !control.label.is_empty());
    is_recognisable.then_some((control.label.as_str(), (centre.x * 10.0) as i32, (centre.y * 10.0) as i32))
}

/// What each control did, by its key. One that opened a screen outranks its twin on that screen itself.
fn tried_twins(model: &Model) -> HashMap<TwinKey<'_>, Effect> {
    let mut twins = HashMap::new();
    for control in model.screens().iter().flat_map(|screen| &screen.controls) {
        if let Some((key, effect)) = twin_key(control).zip(control.effect) {
            let known = twins.entry(key).or_insert(effect);
            if matches!(effect, Effect::Opens(_)) {
                *known = effect;
            }
        }
    }
    twins
}
