//! The graph of screens as thumbnails and wires.

use serde::Serialize;

use super::graph::{Node, ScreenGraph};
use super::layout::{self, Block, Point};
use super::picture::Picture;
use crate::run::Run;

/// The most screens drawn. The rest are counted.
pub const MOST_DRAWN: usize = 600;
/// A branch is cut after this many layers and goes on as a tree of its own, wherever there is room.
pub const LAYERS_PER_TREE: usize = 6;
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
    /// The scale at which the page shows it.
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
    /// Where it is drawn again, if its branch is cut here.
    continued_at: Option<Point>,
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
        let trees = Trees::new(nodes);
        let (Block { size, placed }, zoom) = trees.lay_out(cell);
        let screens = nodes.iter().enumerate().map(|(index, node)| DrawnScreen {
            name: node.name(),
            file: node.screen.frame.file(),
            at: placed[index].at,
            wire: placed[index].wire.clone(),
            continued_at: trees.copies[index].map(|copy| placed[copy].at),
            leads_to: node.leads_to.range(..nodes.len()).map(|&to| placed[to].at).collect(),
            found_at_step: node.screen.found_at_step,
            visits: node.visits,
            isomorphic_visits: node.isomorphic_visits,
            findings: node.findings,
        });
        let left_out = graph.nodes.len() - nodes.len();
        Some(Self { size, zoom, cell, label_height: LABEL_HEIGHT, screens: screens.collect(), left_out })
    }
}

fn cell_for(picture: &Picture) -> Point {
    let width = if picture.width > picture.height { LANDSCAPE_WIDTH } else { PORTRAIT_WIDTH };
    [width, width * picture.height / picture.width.max(1) + LABEL_HEIGHT]
}

/// The cells to lay out: one for each screen, and then a copy of each screen at which a branch is cut.
struct Trees {
    /// For each cell, the cell above it.
    parents: Vec<Option<usize>>,
    /// For each screen, the cell of its copy.
    copies: Vec<Option<usize>>,
}

impl Trees {
    fn new(nodes: &[Node]) -> Self {
        let mut parents = vec![None; nodes.len()];
        let mut copies = vec![None; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            let Some(parent) = node.parent.filter(|&parent| parent < nodes.len()) else { continue };
            let depth = nodes[parent].depth;
            if depth > 0 && depth.is_multiple_of(LAYERS_PER_TREE) && copies[parent].is_none() {
                copies[parent] = Some(parents.len());
                parents.push(None);
            }
            parents[index] = copies[parent].or(Some(parent));
        }
        Self { parents, copies }
    }

    /// The cells' places, and the zoom that they were laid out for.
    fn lay_out(&self, cell: Point) -> (Block, f64) {
        let at_zoom = |zoom: f64| (layout::lay_out(&self.parents, cell, (PAGE_WIDTH / zoom) as i32), zoom);
        let fits = |(block, zoom): &(Block, f64)| f64::from(block.size[1]) * zoom <= GOOD_HEIGHT;
        ZOOMS.into_iter().map(at_zoom).find(fits).unwrap_or_else(|| at_zoom(LEAST_ZOOM))
    }
}
