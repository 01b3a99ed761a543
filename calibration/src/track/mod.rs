//! Follows a calibrated display when the phone or the camera is nudged.
//!
//! What an app shows changes, so only two outlines are followed: the phone's body, and the display's
//! edge wherever the app is bright enough to show it.

mod landmarks;
mod motion;
mod search;

use std::sync::{Mutex, PoisonError};

use opencv::core::Mat;

use crate::grey::{Grey, luma};
use crate::{DisplayView, Result};
use landmarks::{Landmark, Outline, Plane};
use motion::{Motion, Sighting};

/// Movement of every corner below which the display has not moved, in display widths (0.15 mm on a phone).
const STILL: f64 = 0.0022;
/// How far from its expected place an edge is looked for, pass by pass, in display widths.
const PASSES: [f64; 2] = [0.012, 0.005];

/// Finds a display again in later frames from the same camera.
pub struct DisplayTracker {
    plane: Plane,
    landmarks: Vec<Landmark>,
    /// The camera's tone curve, as [`crate::edge::tone_gamma`] measures it.
    gamma: f64,
    /// The last answer, which the next search starts from.
    last: Mutex<(Motion, DisplayView)>,
}

impl DisplayTracker {
    /// Learns the phone's outlines from a frame in which the display is at `view` and not covered.
    pub fn new(reference: &Mat, view: &DisplayView) -> Result<Self> {
        view.lens.check_size(reference)?;
        let plane = Plane::of(view);
        let (landmarks, gamma) = landmarks::learn(Grey::of(&luma(reference)?)?, &plane);
        Ok(Self { plane, landmarks, gamma, last: Mutex::new((Motion::default(), view.clone())) })
    }

    /// Where the display is in `frame`, turned like the reference view, or `None` if unsure.
    ///
    /// While nothing moves, the answer equals the last one exactly. It follows nudges of up to a
    /// fifth of the display's width and 8° at a time.
    pub fn locate(&self, frame: &Mat) -> Result<Option<DisplayView>> {
        self.plane.lens.check_size(frame)?;
        let grey = luma(frame)?;
        let picture = Grey::of(&grey)?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let nearby = self.settle(picture, last.0).filter(|found| found.1 == Certainty::Corroborated);
        let searched =
            || self.settle(picture, search::best_motion(picture, &self.plane, &self.landmarks, &last.0));
        let Some((motion, _)) = nearby.or_else(searched) else { return Ok(None) };
        if motion.distance(&last.0, self.plane.half_size) > STILL {
            *last = (motion, self.plane.view_after(&motion));
        }
        Ok(Some(last.1.clone()))
    }

    /// The motion that fits the edges near where `guess` puts them, if enough of them agree.
    fn settle(&self, picture: Grey, guess: Motion) -> Option<(Motion, Certainty)> {
        let mut motion = guess;
        let mut sightings = Vec::new();
        for range in PASSES {
            sightings = self.sight(picture, &motion, range);
            motion = motion.fitted(&sightings, range)?;
        }
        let agreeing: Vec<&Landmark> =
            sightings.iter().filter(|it| motion.explains(it)).map(|it| it.landmark).collect();
        let [across, down] = [0, 1].map(|axis| certainty(&agreeing, axis));
        Some((motion, across?.min(down?)))
    }

    fn sight(&self, picture: Grey, motion: &Motion, range: f64) -> Vec<Sighting<'_>> {
        let map = motion.homography();
        let seen_at = |landmark: &Landmark| {
            let step =
                self.plane.step(picture, map.apply(landmark.at.into()).into(), landmark.rising, range)?;
            Some(self.plane.point_at(step.position(self.gamma)))
        };
        self.landmarks
            .iter()
            .filter_map(|landmark| Some(Sighting { landmark, at: seen_at(landmark)? }))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// Along one axis only a single edge was seen, which something else could imitate.
    Alone,
    /// Two separate edges agree along each axis.
    Corroborated,
}

/// How well the landmarks that agree pin the display between one pair of opposite sides.
fn certainty(agreeing: &[&Landmark], axis: usize) -> Option<Certainty> {
    let shares = |outline: Outline| {
        [axis, axis + 2].map(|side| {
            let count = agreeing.iter().filter(|it| it.side == side && it.outline == outline).count();
            count as f64 / landmarks::STATIONS as f64
        })
    };
    let (body, display) = (shares(Outline::Body), shares(Outline::Display));
    if body.iter().chain(&display).filter(|&&share| share >= 0.25).count() >= 2 {
        Some(Certainty::Corroborated)
    } else {
        body.iter().any(|&share| share >= 0.6).then_some(Certainty::Alone)
    }
}
