//! The wide search for a display that is no longer where it was.

use super::landmarks::{Landmark, Outline, Plane, SCAN_SPACING, outwards};
use super::motion::Motion;
use crate::grey::Grey;
use crate::line::Pixel;

/// The largest shift each way, in steps of [`SCAN_SPACING`]: over a fifth of the display's width.
const SHIFTS: i32 = 75;
/// The largest turn each way, in steps of [`TURN_STEP`]: 8°.
const TURNS: i32 = 28;
/// In radians. It moves the ends of a phone by under two scan steps.
const TURN_STEP: f64 = 0.005;
/// How far a scan goes each way, in its own steps: the largest shift with the largest turn.
const REACH: i32 = 135;

/// One landmark's evidence for each distance that its edge may have moved outwards.
struct Ballot<'a> {
    landmark: &'a Landmark,
    votes: Vec<f64>,
}

/// The shift and turn from `start` that brings most landmarks onto edges.
///
/// A shift along a side does not move that side, so for each turn the two shifts are found apart.
pub fn best_motion(picture: Grey, plane: &Plane, landmarks: &[Landmark], start: &Motion) -> Motion {
    let map = start.homography();
    let ballot = |landmark| {
        let &Landmark { outline, side, at, rising } = landmark;
        let first = at - outwards(side) * f64::from(REACH) * SCAN_SPACING;
        let [from, towards] =
            [first, first + outwards(side)].map(|point| Pixel::from(map.apply(point.into())));
        let slopes = plane.scan(picture, from, (towards - from).normalize(), 2 * REACH as usize + 1);
        // An app can draw anything like the display's edge, but nothing outside it.
        let trust = if outline == Outline::Body { 1.0 } else { 0.6 };
        let vote = |slope: f64| trust * slope.max(0.0) / (slope.abs() + 12.0);
        let sign = rising.dot(&outwards(side));
        Ballot { landmark, votes: slopes.into_iter().map(|slope| vote(slope * sign)).collect() }
    };
    let ballots: Vec<Ballot> = landmarks.iter().map(ballot).collect();
    let candidates = (-TURNS..=TURNS).map(|step| {
        let turn = f64::from(step) * TURN_STEP;
        let [(x, votes_x), (y, votes_y)] = [0, 1].map(|axis| best_shift(&ballots, turn, axis));
        (Pixel::new(x, y), turn, votes_x + votes_y)
    });
    let Some((shift, turn, _)) = candidates.max_by(|a, b| a.2.total_cmp(&b.2)) else { return *start };
    let [from, to] = [Pixel::zeros(), shift].map(|point| Pixel::from(map.apply(point.into())));
    // Each scan crosses the turned side, so the shifts were measured along the turned axes.
    start.nudged(nalgebra::Rotation2::new(turn) * (to - from), turn)
}

/// The shift along the x or y axis with most votes after `turn`, and those votes.
fn best_shift(ballots: &[Ballot], turn: f64, axis: usize) -> (f64, f64) {
    let mut totals = [0.0; 2 * SHIFTS as usize + 1];
    for Ballot { landmark, votes } in ballots {
        let normal = outwards(landmark.side);
        if normal[axis] == 0.0 {
            continue;
        }
        let slant =
            normal.dot(&landmark.at) * (1.0 / turn.cos() - 1.0) + turn.tan() * landmark.at.perp(&normal);
        let (middle, sign) = (REACH + (slant / SCAN_SPACING).round() as i32, normal[axis] as i32);
        for (total, shift) in totals.iter_mut().zip(-SHIFTS..) {
            *total += votes.get((middle + sign * shift) as usize).unwrap_or(&0.0);
        }
    }
    let best = totals.into_iter().zip(-SHIFTS..).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or((0.0, 0.0), |(votes, shift)| (f64::from(shift) * SCAN_SPACING, votes))
}
