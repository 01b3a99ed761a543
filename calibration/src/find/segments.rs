//! The long straight edges of a photo.

use opencv::core::{self, Mat, Vec4f, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use crate::Result;
use crate::grey::Grey;
use crate::line::{Line, Pixel};

/// Shorter segments are lettering and texture. In pixels, like the other lengths here.
const SHORTEST_SEGMENT: f64 = 14.0;
/// How far a segment may lie from an edge that it joins: enough for a lens to bend the edge.
const JOINING_DISTANCE: f64 = 2.2;
const MOST_EDGES: usize = 90;

/// Segments that lie on one line, all brighter on its right.
pub struct Edge {
    pub line: Line,
    segments: Vec<[Pixel; 2]>,
    /// Where each segment starts and ends along the line.
    spans: Vec<[f64; 2]>,
}

impl Edge {
    /// The share of the stretch between two points of the line on which the edge was seen.
    pub fn coverage(&self, from: Pixel, to: Pixel) -> f64 {
        let (a, b) = (self.line.along(from), self.line.along(to));
        let (start, end) = (a.min(b), a.max(b));
        let seen: f64 = self.spans.iter().map(|span| (span[1].min(end) - span[0].max(start)).max(0.0)).sum();
        (seen / (end - start)).min(1.0)
    }

    /// Long segments count for more, so that a row of letters does not pass for an edge.
    fn strength(&self) -> f64 {
        self.spans.iter().map(|span| (span[1] - span[0]).abs().powf(1.3)).sum()
    }

    fn accepts(&self, [from, to]: [Pixel; 2]) -> bool {
        // The line's direction is uncertain, so it is trusted less the further it is extended.
        let reach = self.line.along((from + to) / 2.0).abs();
        let tolerance = JOINING_DISTANCE + (0.004 * reach).min(1.5);
        self.line.offset(from).abs() < tolerance
            && self.line.offset(to).abs() < tolerance
            && self.line.direction.dot(&(to - from).normalize()) > 0.997
    }

    fn add(&mut self, segment: [Pixel; 2]) {
        self.segments.push(segment);
        let ends =
            self.segments.iter().flat_map(|&[from, to]| [from, to].map(|end| (end, (to - from).norm())));
        self.line = self.line.refitted(ends);
        self.spans = self.segments.iter().map(|ends| ends.map(|end| self.line.along(end))).collect();
    }
}

/// The strongest straight edges in a one-channel picture.
pub fn straight_edges(picture: &Mat) -> Result<Vec<Edge>> {
    let mut edges: Vec<Edge> = Vec::new();
    for segment in segments(picture)? {
        let index = edges.iter().position(|edge| edge.accepts(segment)).unwrap_or_else(|| {
            let line = Line::through(segment[0], segment[1]);
            edges.push(Edge { line, segments: Vec::new(), spans: Vec::new() });
            edges.len() - 1
        });
        edges[index].add(segment);
    }
    edges.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    edges.truncate(MOST_EDGES);
    Ok(edges)
}

/// Straight segments, longest first, each directed so that its brighter side is on the right.
fn segments(picture: &Mat) -> Result<Vec<[Pixel; 2]>> {
    // Lifting the shadows shows a black phone against a dim desk.
    let curve: Vec<u8> =
        (0..=255).map(|level| (255.0 * (f64::from(level) / 255.0).powf(0.7)) as u8).collect();
    let mut lifted = Mat::default();
    core::lut(picture, &Mat::from_slice(&curve)?, &mut lifted)?;
    let mut found = Vector::<Vec4f>::new();
    imgproc::create_line_segment_detector_def()?.detect_def(&lifted, &mut found)?;

    let grey = Grey::of(&lifted)?;
    let length = |[from, to]: &[Pixel; 2]| (to - from).norm();
    let mut segments: Vec<[Pixel; 2]> = found
        .iter()
        .map(|ends| [0, 2].map(|at| Pixel::new(ends[at].into(), ends[at + 1].into())))
        .filter(|segment| length(segment) >= SHORTEST_SEGMENT)
        .map(|[from, to]| if is_brighter_on_right(grey, from, to) { [from, to] } else { [to, from] })
        .collect();
    segments.sort_by(|a, b| length(b).total_cmp(&length(a)));
    segments.truncate(1500);
    Ok(segments)
}

fn is_brighter_on_right(grey: Grey, from: Pixel, to: Pixel) -> bool {
    let normal = Line::through(from, to).normal();
    let step_at = |tenth: u8| {
        let levels = grey.profile(from.lerp(&to, f64::from(tenth) / 10.0) - normal, 2.0 * normal, 2)?;
        Some(levels[1] - levels[0])
    };
    (1..10).filter_map(step_at).sum::<f64>() > 0.0
}
