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
use landmarks::{Landmark, Outline, Plane, STATIONS};
use motion::{Motion, Sighting};

/// The display has not moved while its old place explains this share of what the best place explains.
const STILL_SHARE: f64 = 0.85;
/// The support below which the tracker is unsure.
const LEAST_SUPPORT: f64 = 0.36;
/// A move of less than this, in display widths, is believed only with [`CLEAR_SUPPORT`].
const SLIGHT: f64 = 0.005;
const CLEAR_SUPPORT: f64 = 0.7;
/// How far an edge is looked for from where the wide search puts it, in display widths.
const FAR: f64 = 0.012;
/// The same from where a fit puts it.
const NEAR: f64 = 0.005;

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
        let Some(nearby) = self.settle(picture, last.0, &[NEAR]) else { return Ok(None) };
        if nearby.hold == Hold::Corroborated && nearby.support > 0.6 && nearby.confirms(&last.0) {
            return Ok(Some(last.1.clone()));
        }
        let guesses = search::likely_motions(picture, &self.plane, &self.landmarks, &last.0);
        let searched = guesses.into_iter().filter_map(|guess| self.settle(picture, guess, &[FAR, NEAR]));
        // A phone has parallel edges that can stand in for each other, so a jump must explain clearly more.
        let best = searched.max_by(|a, b| a.support.total_cmp(&b.support));
        let found = best.filter(|best| STILL_SHARE * best.support > nearby.support).unwrap_or(nearby);
        if found.hold == Hold::Loose || found.support < LEAST_SUPPORT {
            return Ok(None);
        }
        let is_doubtful = found.motion.distance(&last.0) < SLIGHT && found.support < CLEAR_SUPPORT;
        if !is_doubtful && !found.confirms(&last.0) {
            *last = (found.motion, self.plane.view_after(&found.motion));
        }
        Ok(Some(last.1.clone()))
    }

    /// The motion that fits the edges near where `guess` puts them, looking within each of `ranges` in turn.
    fn settle(&self, picture: Grey, guess: Motion, ranges: &[f64]) -> Option<Found<'_>> {
        let mut motion = guess;
        let mut sightings = Vec::new();
        for &range in ranges {
            sightings = self.sight(picture, &motion, range);
            motion = motion.fitted(&sightings, range)?;
        }
        let agreeing = motion.explained(&sightings);
        let support = trust_in(agreeing.iter().copied()) / trust_in(&self.landmarks).max(1.0);
        Some(Found { motion, support, hold: hold(&agreeing, 0).min(hold(&agreeing, 1)), sightings })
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

/// A motion, and the evidence for it.
struct Found<'a> {
    motion: Motion,
    sightings: Vec<Sighting<'a>>,
    /// The share of the landmarks that agree with it, weighted by trust.
    support: f64,
    /// The weaker of its holds along the two axes.
    hold: Hold,
}

impl Found<'_> {
    /// Whether the display's `earlier` place explains the sightings about as well as this one.
    fn confirms(&self, earlier: &Motion) -> bool {
        let trust = |motion: Motion| trust_in(motion.explained(&self.sightings));
        trust(earlier.with_swelling_of(&self.motion)) >= STILL_SHARE * trust(self.motion)
    }
}

fn trust_in<'a>(landmarks: impl IntoIterator<Item = &'a Landmark>) -> f64 {
    landmarks.into_iter().map(|landmark| landmark.outline.trust()).sum()
}

/// How firmly the display is pinned along one axis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Loose,
    /// By one edge of the body, which the arm could imitate.
    Single,
    Corroborated,
}

/// The hold that `agreeing` landmarks have from two opposite sides.
fn hold(agreeing: &[&Landmark], axis: usize) -> Hold {
    let (mut edges, mut has_body_edge) = (0, false);
    for side in [axis, axis + 2] {
        for outline in Outline::ALL {
            let count = agreeing.iter().filter(|it| it.side == side && it.outline == outline).count();
            edges += usize::from(4 * count >= STATIONS);
            has_body_edge |= outline != Outline::Display && 5 * count >= 3 * STATIONS;
        }
    }
    match (edges, has_body_edge) {
        (2.., _) => Hold::Corroborated,
        (_, true) => Hold::Single,
        _ => Hold::Loose,
    }
}
