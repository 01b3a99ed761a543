//! The wide search for a display that is no longer where it was.

use nalgebra::Rotation2;

use super::landmarks::{Landmark, Plane, SCAN_SPACING, outwards};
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

/// The shifts and turns from `start` that bring most landmarks onto edges.
///
/// A shift along a side does not move that side, so for each turn the two shifts are found apart.
pub fn likely_motions(picture: Grey, plane: &Plane, landmarks: &[Landmark], start: &Motion) -> Vec<Motion> {
    let map = start.homography();
    let ballot = |landmark| {
        let &Landmark { outline, side, at, rising } = landmark;
        let first = at - outwards(side) * f64::from(REACH) * SCAN_SPACING;
        let [from, towards] =
            [first, first + outwards(side)].map(|point| Pixel::from(map.apply(point.into())));
        let slopes = plane.scan(picture, from, (towards - from).normalize(), 2 * REACH as usize + 1);
        let vote = |slope: f64| outline.trust() * slope.max(0.0) / (slope.abs() + 12.0);
        let sign = rising.dot(&outwards(side));
        Ballot { landmark, votes: slopes.into_iter().map(|slope| vote(slope * sign)).collect() }
    };
    let ballots: Vec<Ballot> = landmarks.iter().map(ballot).collect();
    let candidates = (-TURNS..=TURNS).map(|step| {
        let turn = f64::from(step) * TURN_STEP;
        (turn, [0, 1].map(|axis| best_shifts(&ballots, turn, axis)))
    });
    let votes = |(_, [xs, ys]): &(f64, [[Peak; 3]; 2])| xs[0].votes + ys[0].votes;
    let Some((turn, [xs, ys])) = candidates.max_by(|a, b| votes(a).total_cmp(&votes(b))) else {
        return Vec::new();
    };
    let motion = |(x, y): (usize, usize)| {
        let [from, to] = [[0.0; 2], [xs[x].shift, ys[y].shift]].map(|point| Pixel::from(map.apply(point)));
        // Each scan crosses the turned side, so the shifts were measured along the turned axes.
        start.nudged(Rotation2::new(turn) * (to - from), turn)
    };
    let is_rival =
        |&(x, y): &(usize, usize)| xs[x].votes > 0.6 * xs[0].votes && ys[y].votes > 0.6 * ys[0].votes;
    [(0, 0), (1, 0), (0, 1), (2, 0), (0, 2)].into_iter().filter(is_rival).map(motion).collect()
}

#[derive(Clone, Copy)]
struct Peak {
    shift: f64,
    votes: f64,
}

/// The three separate shifts along the x or y axis with most votes after `turn`, best first.
fn best_shifts(ballots: &[Ballot], turn: f64, axis: usize) -> [Peak; 3] {
    let mut totals = [0.0_f64; 2 * SHIFTS as usize + 1];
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
    std::array::from_fn(|_| {
        let best = (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        let peak = Peak { shift: (best as f64 - f64::from(SHIFTS)) * SCAN_SPACING, votes: totals[best] };
        totals.iter_mut().take(best + 4).skip(best.saturating_sub(3)).for_each(|total| *total = 0.0);
        peak
    })
}
