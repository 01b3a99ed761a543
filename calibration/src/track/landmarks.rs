//! The places on a phone's outlines that are followed, and the plane in which they are measured.

use super::motion::Motion;
use crate::edge::{Step, tone_gamma};
use crate::grey::Grey;
use crate::line::{Pixel, median};
use crate::{DisplayView, Homography, Lens};

/// Landmarks on each side of each outline.
pub const STATIONS: usize = 32;
/// How much of each end of a side may be rounded. In display widths, like the other lengths here.
const ROUNDING: f64 = 0.14;
/// How far beyond the display the body may end: the chin of a phone with a home button.
const WIDEST_BEZEL: f64 = 0.4;
/// How far beyond that a rim or a case may end.
const WIDEST_RIM: f64 = 0.07;
/// The spacing of samples in a scan across a side.
pub const SCAN_SPACING: f64 = 0.003;

/// The display's plane at calibration, with its origin in the display's middle and its shorter side as the unit.
pub struct Plane {
    pub lens: Lens,
    pub half_size: Pixel,
    to_ideal: Homography,
    from_ideal: Homography,
}

impl Plane {
    pub fn of(view: &DisplayView) -> Self {
        let size = Pixel::new(view.aspect().max(1.0), view.aspect().recip().max(1.0));
        let to_ideal = Homography::scaling([1.0 / size.x, 1.0 / size.y], [0.5; 2]).then(&view.homography());
        Self { lens: view.lens, half_size: size / 2.0, to_ideal, from_ideal: to_ideal.inverse() }
    }

    pub fn view_after(&self, motion: &Motion) -> DisplayView {
        let from_screen = Homography::scaling((2.0 * self.half_size).into(), (-self.half_size).into());
        DisplayView::from_homography(self.lens, &from_screen.then(&motion.homography()).then(&self.to_ideal))
    }

    /// The point of the plane that is seen at `pixel`.
    pub fn point_at(&self, pixel: Pixel) -> Pixel {
        self.from_ideal.apply(self.lens.undistort(pixel.into()).into()).into()
    }

    /// The edge within `range` of `near` that gets brighter towards `rising`.
    pub fn step(&self, picture: Grey, near: Pixel, rising: Pixel, range: f64) -> Option<Step> {
        let pixel = self.pixel_of(near);
        let reach = self.pixel_of(near + rising * range) - pixel;
        Step::find(picture, pixel, reach.normalize(), reach.norm())
    }

    /// The slope of the levels at `count` places from `start` towards `direction`; 0 outside the frame.
    pub fn scan(&self, picture: Grey, start: Pixel, direction: Pixel, count: usize) -> Vec<f64> {
        let level = |index: usize| {
            let pixel = self.pixel_of(start + direction * (index as f64 - 1.0) * SCAN_SPACING);
            picture.sample(pixel.x, pixel.y)
        };
        let levels: Vec<Option<f64>> = (0..count + 2).map(level).collect();
        levels.windows(3).map(|it| it[2].zip(it[0]).map_or(0.0, |(after, before)| after - before)).collect()
    }

    fn pixel_of(&self, point: Pixel) -> Pixel {
        self.lens.distort(self.to_ideal.apply(point.into()).into()).into()
    }

    /// Evenly spaced points on the straight part of one of the display's sides.
    fn stations(&self, side: usize) -> impl Iterator<Item = Pixel> + Clone {
        let along = outwards(side + 1).component_mul(&self.half_size.add_scalar(-ROUNDING));
        let middle = outwards(side).component_mul(&self.half_size);
        (0..STATIONS).map(move |index| middle + along * (2.0 * index as f64 / (STATIONS - 1) as f64 - 1.0))
    }
}

/// The direction out of the display across its top, right, bottom or left side.
pub fn outwards(side: usize) -> Pixel {
    [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]][side % 4].into()
}

/// One of the edges that run along each side, from the inside out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    Display,
    /// The first edge outside the display: the end of the black glass or border.
    Bezel,
    /// The next, if it is close enough to be the phone's own: its rim or its case.
    Rim,
}

impl Outline {
    pub const ALL: [Self; 3] = [Self::Display, Self::Bezel, Self::Rim];

    /// An app can draw something like the display's edge, but nothing outside it.
    pub fn trust(self) -> f64 {
        if self == Self::Display { 0.5 } else { 1.0 }
    }
}

/// A place on an outline, as it was at calibration.
pub struct Landmark {
    pub outline: Outline,
    pub side: usize,
    pub at: Pixel,
    /// The direction from dark to bright.
    pub rising: Pixel,
}

/// The landmarks in a reference frame, and the camera's tone curve.
pub fn learn(picture: Grey, plane: &Plane) -> (Vec<Landmark>, f64) {
    let mut found = Vec::new();
    for side in 0..4 {
        let edges = [(0.0, -1.0)].into_iter().chain(body_edges(picture, plane, side));
        for (outline, (distance, sign)) in Outline::ALL.into_iter().zip(edges) {
            let rising = outwards(side) * sign;
            for station in plane.stations(side) {
                let at = station + outwards(side) * distance;
                let step = plane.step(picture, at, rising, 0.005);
                found.extend(step.map(|step| (Landmark { outline, side, at, rising }, step)));
            }
        }
    }
    let gamma = tone_gamma(found.iter().map(|(_, step)| step));
    let placed = |(landmark, step): (Landmark, Step)| Landmark {
        at: plane.point_at(step.position(gamma)),
        ..landmark
    };
    (found.into_iter().map(placed).collect(), gamma)
}

/// How far outside one side the body's edges are, each with 1 if it is brighter beyond or -1 if darker.
/// They are the nearest clear edges that run the whole side, since those further out may be the desk's.
fn body_edges(picture: Grey, plane: &Plane, side: usize) -> Vec<(f64, f64)> {
    let count = (WIDEST_BEZEL / SCAN_SPACING) as usize;
    let scans: Vec<Vec<f64>> =
        plane.stations(side).map(|at| plane.scan(picture, at, outwards(side), count)).collect();
    let slopes: Vec<f64> = (0..count).map(|index| median(scans.iter().map(|scan| scan[index]))).collect();
    let is_peak = |&index: &usize| {
        let [before, here, after] =
            [index - 1, index, index + 1].map(|at| slopes[at] * slopes[index].signum());
        here > before && here >= after
    };
    let peaks = (2..count - 1).filter(is_peak).map(|index| (index as f64 * SCAN_SPACING, slopes[index]));
    let peaks: Vec<(f64, f64)> = peaks.filter(|&(distance, slope)| slope > 0.0 || distance > 0.012).collect();
    let least = (0.4 * peaks.iter().map(|peak| peak.1.abs()).fold(0.0, f64::max)).clamp(6.0, 14.0);
    let mut clear =
        peaks.into_iter().filter(|peak| peak.1.abs() >= least).map(|(at, slope)| (at, slope.signum()));
    let Some(first) = clear.next() else { return Vec::new() };
    // A border as thin as this lies inside a pale bezel, whose own end is still to come.
    let is_thin = first.0 < 0.02;
    let second = clear.next().filter(|second| is_thin || second.0 < first.0 + WIDEST_RIM);
    [first].into_iter().chain(second).collect()
}
