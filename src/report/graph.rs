//! The screens of a run, how they connect, and the shortest way to each.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::run::{Run, Screen, ScreenId};

/// A screen and its links. Other screens are named by their index in [`ScreenGraph::nodes`].
pub struct Node<'a> {
    pub screen: &'a Screen,
    /// The other screens that one step led to.
    pub leads_to: BTreeSet<usize>,
    /// The screen before it on the shortest way from the start; none if no known step leads there.
    pub parent: Option<usize>,
    /// The number of steps on that way.
    pub depth: usize,
    pub visits: usize,
    pub isomorphic_visits: usize,
    pub findings: usize,
}

impl Node<'_> {
    pub fn name(&self) -> String {
        match self.screen.title.trim() {
            "" => format!("Screen {}", self.screen.id.0),
            title => title.to_owned(),
        }
    }
}

pub struct ScreenGraph<'a> {
    /// In the order in which they were found.
    pub nodes: Vec<Node<'a>>,
    indices: HashMap<ScreenId, usize>,
}

impl<'a> ScreenGraph<'a> {
    pub fn new(run: &'a Run) -> Self {
        let indices: HashMap<_, _> = run.screens.iter().map(|screen| screen.id).zip(0..).collect();
        let index_of = |id: Option<ScreenId>| indices.get(&id?).copied();
        let unlinked = |screen| Node {
            screen,
            leads_to: BTreeSet::new(),
            parent: None,
            depth: 0,
            visits: 0,
            isomorphic_visits: 0,
            findings: 0,
        };
        let mut nodes: Vec<_> = run.screens.iter().map(unlinked).collect();
        for visit in &run.visits {
            let Some(to) = index_of(visit.to) else { continue };
            nodes[to].isomorphic_visits += usize::from(visit.isomorphic);
            nodes[to].visits += usize::from(visit.from != visit.to);
            if let Some(from) = index_of(visit.from).filter(|&from| from != to) {
                nodes[from].leads_to.insert(to);
            }
        }
        for index in run.findings.iter().filter_map(|finding| index_of(finding.screen)) {
            nodes[index].findings += 1;
        }
        choose_parents(&mut nodes);
        Self { nodes, indices }
    }

    pub fn node(&self, id: ScreenId) -> Option<&Node<'a>> {
        self.indices.get(&id).map(|&index| &self.nodes[index])
    }

    /// The names of the screens on the shortest known way to one, its own last.
    pub fn route_to(&self, id: ScreenId) -> Vec<String> {
        let backwards = std::iter::successors(self.node(id), |node| Some(&self.nodes[node.parent?]));
        let mut route: Vec<_> = backwards.map(Node::name).collect();
        route.reverse();
        route
    }
}

/// Searches breadth first from the first screen, and then from the earliest that is still unreached.
fn choose_parents(nodes: &mut [Node]) {
    let mut reached = vec![false; nodes.len()];
    for root in 0..nodes.len() {
        if std::mem::replace(&mut reached[root], true) {
            continue;
        }
        let mut queue = VecDeque::from([root]);
        while let Some(from) = queue.pop_front() {
            let fresh: Vec<_> = nodes[from].leads_to.iter().copied().filter(|&to| !reached[to]).collect();
            for to in fresh {
                reached[to] = true;
                nodes[to].parent = Some(from);
                nodes[to].depth = nodes[from].depth + 1;
                queue.push_back(to);
            }
        }
    }
}
