//! Measures a display that shows a bright page, to a fraction of a pixel.

use opencv::core::{Mat, MatTraitConst};

use crate::edge::{Step, tone_gamma};
use crate::find::{Evidence, find_panel};
use crate::grey::{Grey, luma};
use crate::line::{Line, Pixel, corners_of, is_clockwise, median, robust_weight};
use crate::upright::upright_turns;
use crate::{CalibrationError, CameraPoint, DisplayView, Homography, Lens, Result, ScreenPoint};

/// Places at which each side is measured.
const STATIONS: usize = 120;
/// The share of the display's width that a rounded corner may take from each side.
const ROUNDING: f64 = 0.12;
/// The range of `k1` that is searched, from a wide action camera to slight pincushion.
const K1_RANGE: [f64; 2] = [-0.6, 0.3];

/// Measures the display in `frame`, which should show a mostly white page. `None` if none is lit.
///
/// Unless the lens is `known`, its distortion is taken from how the display's edges bend. `marked`
/// corners, clockwise from the upright top left, replace the search and say which end is the top;
/// they are drawn onto the edges that can be seen near them.
pub fn survey_display(
    frame: &Mat,
    known: Option<&Lens>,
    marked: Option<[CameraPoint; 4]>,
) -> Result<Option<DisplayView>> {
    let picture = luma(frame)?;
    let lens = known.copied().unwrap_or_else(|| Lens::ideal(frame.cols() as u32, frame.rows() as u32));
    lens.check_size(frame)?;
    let survey = Survey { picture: Grey::of(&picture)?, is_lens_known: known.is_some() };
    if let Some(corners) = marked {
        let points = corners.map(Pixel::from);
        if !is_clockwise(&points) || points.iter().any(|at| survey.picture.sample(at.x, at.y).is_none()) {
            return Err(CalibrationError::BadCorners);
        }
        return Ok(Some(survey.refine(DisplayView { lens, corners }, [true; 4])));
    }
    let Some(panel) = find_panel(frame)? else { return Ok(None) };
    let seen = panel.sides.map(|side| matches!(side.evidence, Evidence::Edge(_)));
    let view = survey.refine(DisplayView { lens, corners: panel.corners.map(CameraPoint::from) }, seen);
    Ok(Some(view.turned(upright_turns(frame, &view)?)))
}

struct Survey<'a> {
    picture: Grey<'a>,
    is_lens_known: bool,
}

impl Survey<'_> {
    /// Draws the sides that were `seen` onto their edges. The others keep their distance, and take
    /// their direction from the edge of the page inside them.
    fn refine(&self, rough: DisplayView, seen: [bool; 4]) -> DisplayView {
        let width = width_in_pixels(&rough);
        let mut page = rough.clone();
        let first = seen.map(|seen| if seen { 0.03 * width } else { 0.2 * width });
        for ranges in [first, [0.03 * width; 4], [2.5; 4]] {
            page = self.fit(&page, ranges);
        }
        let middle = |side: usize| page.to_screen(rough.to_camera(point_on_side(side, 0.5)));
        let found = [middle(0).y, middle(1).x, middle(2).y, middle(3).x];
        let [top, right, bottom, left] =
            std::array::from_fn(|side| if seen[side] { [0.0, 1.0, 1.0, 0.0][side] } else { found[side] });
        let display = Homography::scaling([right - left, bottom - top], [left, top]).then(&page.homography());
        DisplayView::from_homography(page.lens, &display)
    }

    /// The view that fits the edges within `ranges` pixels of each side of `view`.
    fn fit(&self, view: &DisplayView, ranges: [f64; 4]) -> DisplayView {
        let steps: [Vec<Step>; 4] = std::array::from_fn(|side| self.steps(view, side, ranges[side]));
        let gamma = tone_gamma(steps.iter().flatten());
        let traces: [Trace; 4] = std::array::from_fn(|side| Trace {
            ends: [view.corners[side], view.corners[(side + 1) % 4]],
            points: steps[side].iter().map(|step| CameraPoint::from(step.position(gamma))).collect(),
        });
        let lens = if self.is_lens_known { view.lens } else { straightening_lens(view.lens, &traces) };
        let corners = corners_of(&traces.each_ref().map(|trace| trace.straightened(&lens).0));
        if !is_clockwise(&corners) {
            return view.clone();
        }
        DisplayView { lens, corners: corners.map(|corner| lens.distort(CameraPoint::from(corner))) }
    }

    /// The edge along the straight part of one side, or nothing if too little of it shows.
    fn steps(&self, view: &DisplayView, side: usize, range: f64) -> Vec<Step> {
        let chord = Pixel::from(view.corners[(side + 1) % 4]) - Pixel::from(view.corners[side]);
        let inwards = Line::through(Pixel::zeros(), chord).normal();
        let skipped = ROUNDING * width_in_pixels(view) / chord.norm();
        let step_at = |station: usize| {
            let along = skipped + (1.0 - 2.0 * skipped) * station as f64 / (STATIONS - 1) as f64;
            Step::find(self.picture, Pixel::from(view.to_camera(point_on_side(side, along))), inwards, range)
        };
        let steps: Vec<Step> = (0..STATIONS).filter_map(step_at).collect();
        if steps.len() < STATIONS / 10 { Vec::new() } else { steps }
    }
}

/// Points seen on one side of the display.
struct Trace {
    /// The side's corners as last estimated.
    ends: [CameraPoint; 2],
    points: Vec<CameraPoint>,
}

impl Trace {
    /// The side as a line in undistorted pixels, and how badly the points fit it.
    fn straightened(&self, lens: &Lens) -> (Line, f64) {
        let [from, to] = self.ends.map(|end| Pixel::from(lens.undistort(end)));
        let points: Vec<Pixel> =
            self.points.iter().map(|&point| Pixel::from(lens.undistort(point))).collect();
        let Some(mut line) = outermost_line(&points, Line::through(from, to)) else {
            return (Line::through(from, to), 0.0);
        };
        for limit in [2.0, 1.0, 0.6] {
            let weighted =
                points.iter().map(|&point| (point, robust_weight(line.offset(point), limit) + 1e-9));
            line = line.refitted(weighted);
        }
        (line, points.iter().map(|&point| (line.offset(point) / 0.25).powi(2).min(100.0).ln_1p()).sum())
    }
}

/// The outermost line that many of `points` lie on, since a notch can be wider than the edge beside it.
fn outermost_line(points: &[Pixel], rough: Line) -> Option<Line> {
    let count = points.len();
    let spans =
        (0..count / 3).step_by(4).flat_map(|first| [[first, count - 1 - first], [first, first + count / 2]]);
    let candidates: Vec<(Line, usize)> = spans
        .map(|[first, last]| Line::through(points[first], points[last]))
        .filter(|line| line.direction.dot(&rough.direction) > 0.998)
        .map(|line| (line, points.iter().filter(|&&point| line.offset(point).abs() < 1.0).count()))
        .collect();
    let most = candidates.iter().map(|candidate| candidate.1).max()?;
    let merit = |(line, votes): &(Line, usize)| {
        let outside = points.iter().filter(|&&point| line.offset(point) < -2.0).count();
        *votes as f64 - if *votes * 4 > most { 2.0 * outside as f64 } else { f64::MAX }
    };
    candidates.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|candidate| candidate.0)
}

/// `lens` with the `k1` that makes the traces straightest.
fn straightening_lens(lens: Lens, traces: &[Trace; 4]) -> Lens {
    let with = |k1: f64| Lens { radial: [k1, 0.0, 0.0], ..lens };
    // The last term settles it for a small display in mid-frame, whose edges hardly bend.
    let cost =
        |k1: f64| traces.iter().map(|trace| trace.straightened(&with(k1)).1).sum::<f64>() + 10.0 * k1 * k1;
    let [mut low, mut high] = K1_RANGE;
    let mut best = 0.0;
    for _ in 0..4 {
        let spacing = (high - low) / 10.0;
        let costs = (0..=10).map(|index| low + spacing * f64::from(index)).map(|k1| (k1, cost(k1)));
        best = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(best, |(k1, _)| k1);
        (low, high) = (best - spacing, best + spacing);
    }
    with(best)
}

fn point_on_side(side: usize, along: f64) -> ScreenPoint {
    let [x, y] = [[along, 0.0], [1.0, along], [1.0 - along, 1.0], [0.0, 1.0 - along]][side];
    ScreenPoint::new(x, y)
}

fn width_in_pixels(view: &DisplayView) -> f64 {
    let side =
        |index: usize| (Pixel::from(view.corners[(index + 1) % 4]) - Pixel::from(view.corners[index])).norm();
    median([side(0), side(2)]).min(median([side(1), side(3)]))
}
