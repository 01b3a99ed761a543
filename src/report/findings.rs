//! What a person should look into: faults of the app, and targets that were left alone.

use std::collections::BTreeMap;

use serde::Serialize;

use super::graph::ScreenGraph;
use super::picture::Picture;
use crate::run::{Finding, Run, Skipped};

/// The most entries that one list shows. The rest are counted.
pub const MOST_SHOWN: usize = 120;

/// The head of a list that may be too long to read.
#[derive(Serialize)]
pub struct Shortened<T> {
    shown: Vec<T>,
    left_out: usize,
}

impl<T> Shortened<T> {
    pub fn new(all: impl ExactSizeIterator<Item = T>) -> Self {
        Self { left_out: all.len().saturating_sub(MOST_SHOWN), shown: all.take(MOST_SHOWN).collect() }
    }
}

/// One fault, however often it was seen. The pictures are of the first time.
#[derive(Serialize)]
pub struct FindingCard<'a> {
    first: &'a Finding,
    title: String,
    steps: Vec<u32>,
    /// The screens on the shortest known way to it, its own last.
    route: Vec<String>,
    gesture: Option<String>,
    touch: Option<Picture>,
    evidence: Picture,
}

/// Findings of one kind, screen and detail as one card, gravest first and then earliest first.
pub fn grouped<'a>(run: &'a Run, graph: &ScreenGraph) -> Shortened<FindingCard<'a>> {
    let mut groups: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in &run.findings {
        groups.entry((finding.kind, finding.screen, &finding.detail)).or_default().push(finding);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| (group[0].kind, group[0].step));
    Shortened::new(groups.iter().map(|group| {
        let first = group[0];
        let step = run.step(first.step);
        FindingCard {
            first,
            title: first.kind.to_string(),
            steps: group.iter().map(|finding| finding.step).collect(),
            route: first.screen.map(|screen| graph.route_to(screen)).unwrap_or_default(),
            gesture: step.map(|step| step.gesture.to_string()),
            touch: step.map(|step| Picture::of_touch(run, step)),
            evidence: Picture::new(run, first.frame.or(step.and_then(|step| step.after))),
        }
    }))
}

#[derive(Serialize)]
pub struct SkippedCard<'a> {
    skipped: &'a Skipped,
    screen: Option<String>,
    picture: Option<Picture>,
}

pub fn skipped<'a>(run: &'a Run, graph: &ScreenGraph) -> Shortened<SkippedCard<'a>> {
    Shortened::new(run.skipped.iter().map(|skipped| {
        let node = graph.node(skipped.screen);
        let picture = node.map(|node| Picture::new(run, Some(node.screen.frame)));
        SkippedCard {
            skipped,
            screen: node.map(|node| node.name()),
            picture: picture.map(|picture| picture.with_target(Some(skipped.target))),
        }
    }))
}
