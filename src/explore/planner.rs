//! Picks the untried control that promises most for the walk to it, and the first step of that walk.

use std::hash::{DefaultHasher, Hash, Hasher};

use petgraph::algo::{astar, dijkstra};
use petgraph::graph::{DiGraph, NodeIndex};

use super::control::Kind;
use super::model::Model;
use super::prospects::Prospects;
use super::screen::Screen;
use crate::run::ScreenId;

/// Seeds break ties by up to this share.
const JITTER: f64 = 0.1;

/// A control of a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub screen: ScreenId,
    pub control: usize,
}

/// What to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    /// Use `next`, on the present screen. It is `goal`, or should lead to `expected` on the way there.
    Go { goal: Choice, next: usize, expected: Option<ScreenId>, steps: f64 },
    /// Untried controls remain, but no known way leads to any.
    Stranded,
    /// Everything has been tried.
    Exhausted,
}

/// A known way from one screen to another.
struct Way {
    control: usize,
    steps: f64,
}

/// `visible` are the controls in view on the present screen, which is the last of the model's trail.
pub fn plan(model: &Model, visible: &[usize], seed: u64) -> Plan {
    let Some(&here) = model.trail.last() else { return Plan::Stranded };
    let prospects = Prospects::of(model);
    let effort = |screen: &Screen, index: usize| {
        let scrolls = screen.scrolls_to(index).abs();
        match screen.controls[index].kind {
            Kind::Target(_) if screen.id == here && visible.contains(&index) => 1.0,
            Kind::Target(_) if screen.id == here || screen.controls[index].behind.is_some() => {
                1.0 + scrolls.max(1.0)
            }
            _ => 1.0 + scrolls,
        }
    };
    let mut graph = DiGraph::<(), Way>::new();
    model.screens().iter().for_each(|_| _ = graph.add_node(()));
    for screen in model.screens() {
        for (index, control) in screen.controls.iter().enumerate() {
            if let Some((to, doubt)) = prospects.destination(screen, control) {
                graph.add_edge(
                    node(screen.id),
                    node(to),
                    Way { control: index, steps: effort(screen, index) + doubt },
                );
            }
        }
    }

    let distances = dijkstra(&graph, node(here), None, |way| way.weight().steps);
    let untried: Vec<_> = model.screens().iter().flat_map(|screen| prospects.untried(screen)).collect();
    let reachable = untried.iter().filter_map(|&(goal, chance)| {
        let steps = distances.get(&node(goal.screen))? + effort(model.screen(goal.screen), goal.control);
        Some((chance / steps * jitter(goal, seed), goal, steps))
    });
    let Some((_, goal, steps)) = reachable.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return if untried.is_empty() { Plan::Exhausted } else { Plan::Stranded };
    };

    let path = astar(&graph, node(here), |at| at == node(goal.screen), |way| way.weight().steps, |_| 0.0);
    let first_way = path.and_then(|(_, path)| {
        let ways = graph.edges_connecting(path[0], *path.get(1)?).map(|way| way.weight());
        Some((ways.min_by(|a, b| a.steps.total_cmp(&b.steps))?.control, ScreenId(path[1].index() as u32)))
    });
    Plan::Go {
        goal,
        next: first_way.map_or(goal.control, |way| way.0),
        expected: first_way.map(|way| way.1),
        steps,
    }
}

fn node(id: ScreenId) -> NodeIndex {
    NodeIndex::new(id.0 as usize)
}

/// A factor that stays the same for a control throughout a run, so that a walk keeps its goal.
fn jitter(choice: Choice, seed: u64) -> f64 {
    let mut hasher = DefaultHasher::new();
    (choice, seed).hash(&mut hasher);
    1.0 + JITTER * hasher.finish() as f64 / u64::MAX as f64
}
