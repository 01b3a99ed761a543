//! Rectangles in perspective, made of four straight edges.

use super::segments::Edge;
use crate::line::{Line, Pixel, corners_of, is_clockwise};

/// The narrowest display that can be found, in pixels of the working picture.
pub const NARROWEST: f64 = 60.0;
/// How many outlines of each shade are worth a closer look.
const MOST_QUADS: usize = 18;

/// How an outline's inside compares with what is around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inside {
    /// A lit page, or a pale phone.
    Brighter,
    /// A dark phone, or the black border round the display of a pale one.
    Darker,
}

/// An outline that may be a phone, its display or a part of that.
#[derive(Clone, Debug)]
pub struct Quad {
    /// Clockwise, starting with a short side.
    pub corners: [Pixel; 4],
    pub inside: Inside,
    /// How much of the outline was seen, from 0 to 1.
    pub support: f64,
}

impl Quad {
    pub fn width(&self) -> f64 {
        self.mean_side(0)
    }

    pub fn length(&self) -> f64 {
        self.mean_side(1)
    }

    fn mean_side(&self, first: usize) -> f64 {
        let side = |index: usize| (self.corners[(index + 1) % 4] - self.corners[index]).norm();
        (side(first) + side(first + 2)) / 2.0
    }

    fn promise(&self) -> f64 {
        self.support.powi(3) * (self.width() * self.length()).sqrt()
    }

    fn is_like(&self, other: &Self) -> bool {
        let is_shared =
            |corner: &Pixel| other.corners.iter().any(|it| (it - corner).norm() < 0.04 * self.width());
        self.corners.iter().all(is_shared)
    }
}

/// The most promising outlines of both shades.
pub fn outlines(edges: &[Edge]) -> Vec<Quad> {
    [Inside::Brighter, Inside::Darker].into_iter().flat_map(|inside| best_outlines(edges, inside)).collect()
}

/// An edge, directed so that the outline's inside is on its right.
type Side<'a> = (Line, &'a Edge);

fn best_outlines(edges: &[Edge], inside: Inside) -> Vec<Quad> {
    let sign = if inside == Inside::Brighter { 1.0 } else { -1.0 };
    let sides: Vec<Side> = edges
        .iter()
        .map(|edge| (Line { direction: edge.line.direction * sign, ..edge.line }, edge))
        .collect();
    let pairs: Vec<[Side; 2]> = (0..sides.len())
        .flat_map(|a| (0..a).map(move |b| [a, b]))
        .map(|pair| pair.map(|index| sides[index]))
        .filter(|[a, b]| are_facing(&a.0, &b.0))
        .collect();
    let mut quads: Vec<Quad> = (0..pairs.len())
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .filter_map(|(a, b)| enclosed(pairs[a], pairs[b], inside))
        .collect();
    quads.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    let mut best: Vec<Quad> = Vec::new();
    for quad in quads {
        if best.len() < MOST_QUADS && !best.iter().any(|kept| kept.is_like(&quad)) {
            best.push(quad);
        }
    }
    best
}

/// Whether two sides are opposite, within the 20° that perspective may put between them.
fn are_facing(a: &Line, b: &Line) -> bool {
    a.direction.dot(&b.direction) < -0.94 && a.offset(b.origin).min(b.offset(a.origin)) > NARROWEST
}

fn enclosed([a, c]: [Side; 2], [b, d]: [Side; 2], inside: Inside) -> Option<Quad> {
    let turn = (a.0.direction - c.0.direction).perp(&(b.0.direction - d.0.direction)) / 4.0;
    if turn.abs() < 0.93 {
        return None;
    }
    let sides = if turn > 0.0 { [a, b, c, d] } else { [a, d, c, b] };
    let corners = corners_of(&sides.map(|side| side.0));
    let mut quad = Quad { corners, inside, support: 1.0 };
    // Rounded corners leave the ends of each side bare.
    let rounding = 0.13 * quad.width().min(quad.length());
    for (index, (line, edge)) in sides.iter().enumerate() {
        let inset = line.direction * rounding;
        let coverage = edge.coverage(corners[index] + inset, corners[(index + 1) % 4] - inset);
        if coverage < 0.25 {
            return None;
        }
        quad.support *= coverage.powf(0.25);
    }
    if quad.width() > quad.length() {
        quad.corners.rotate_left(1);
    }
    (is_clockwise(&corners) && quad.length() < 3.0 * quad.width()).then_some(quad)
}
