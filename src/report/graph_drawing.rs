//! The graph of screens as thumbnails and wires.

use serde::Serialize;

use super::graph::{Node, ScreenGraph};
use super::layout::{self, Placed, Point};
use super::picture::Picture;
use crate::run::Run;

/// The most screens drawn. The rest are counted.
pub const MOST_DRAWN: usize = 600;
/// The room that the page has for the drawing, in CSS pixels.
const PAGE_WIDTH: f64 = 1130.0;
/// The drawing takes the greatest zoom that keeps it within this height, in CSS pixels.
const GOOD_HEIGHT: f64 = 1100.0;
const ZOOMS: [f64; 4] = [1.4, 1.2, 1.0, 0.85];
/// Any smaller, and the labels could not be read.
const LEAST_ZOOM: f64 = 0.72;
const PORTRAIT_WIDTH: i32 = 92;
const LANDSCAPE_WIDTH: i32 = 168;
const LABEL_HEIGHT: i32 = 20;

#[derive(Serialize)]
pub struct GraphDrawing {
    size: Point,
    /// How much the page may enlarge it.
    zoom: f64,
    /// The size of a thumbnail and its label.
    cell: Point,
    label_height: i32,
    screens: Vec<DrawnScreen>,
    left_out: usize,
}

#[derive(Serialize)]
struct DrawnScreen {
    name: String,
    file: String,
    at: Point,
    wire: Vec<Point>,
    /// The cells of the screens that it leads to.
    leads_to: Vec<Point>,
    found_at_step: u32,
    visits: usize,
    isomorphic_visits: usize,
    findings: usize,
}

impl GraphDrawing {
    /// None if the run found no screen.
    pub fn new(run: &Run, graph: &ScreenGraph) -> Option<Self> {
        let nodes = &graph.nodes[..graph.nodes.len().min(MOST_DRAWN)];
        let cell = cell_for(&Picture::new(run, Some(nodes.first()?.screen.frame)));
        let parents: Vec<_> =
            nodes.iter().map(|node| node.parent.filter(|&parent| parent < nodes.len())).collect();
        let lay_out = |zoom: f64| layout::lay_out(&parents, cell, (PAGE_WIDTH / zoom) as i32);
        let fits = |&zoom: &f64| f64::from(lay_out(zoom).size[1]) * zoom <= GOOD_HEIGHT;
        let zoom = ZOOMS.into_iter().find(fits).unwrap_or(LEAST_ZOOM);
        let mut block = lay_out(zoom);
        block.placed.sort_by_key(|placed| placed.node);
        let screens = nodes.iter().zip(&block.placed).map(|(node, at)| draw(node, at, &block.placed));
        Some(Self {
            size: block.size,
            zoom,
            cell,
            label_height: LABEL_HEIGHT,
            screens: screens.collect(),
            left_out: graph.nodes.len() - nodes.len(),
        })
    }
}

fn cell_for(picture: &Picture) -> Point {
    let width = if picture.width > picture.height { LANDSCAPE_WIDTH } else { PORTRAIT_WIDTH };
    [width, width * picture.height / picture.width.max(1) + LABEL_HEIGHT]
}

fn draw(node: &Node, placed: &Placed, all: &[Placed]) -> DrawnScreen {
    DrawnScreen {
        name: node.name(),
        file: node.screen.frame.file(),
        at: placed.at,
        wire: placed.wire.clone(),
        leads_to: node.leads_to.iter().filter_map(|&to| Some(all.get(to)?.at)).collect(),
        found_at_step: node.screen.found_at_step,
        visits: node.visits,
        isomorphic_visits: node.isomorphic_visits,
        findings: node.findings,
    }
}
