//! Places a step from dark to bright to a fraction of a pixel.

use crate::grey::Grey;
use crate::line::{Pixel, median};

/// The spacing of samples across an edge, in pixels.
const SPACING: f64 = 0.5;
/// Samples on each side of an edge's middle that its blur may reach.
const REACH: usize = 8;
/// The least step that counts, in grey levels.
const FAINTEST: f64 = 8.0;

/// The levels across a rising edge, at one place.
pub struct Step {
    /// Where the middle sample was taken.
    middle: Pixel,
    /// The unit direction from dark to bright.
    across: Pixel,
    levels: Vec<f64>,
    dark: f64,
    bright: f64,
}

impl Step {
    /// The steepest rise within `range` pixels of `near`, going along `across`.
    pub fn find(picture: Grey, near: Pixel, across: Pixel, range: f64) -> Option<Self> {
        let half = (range / SPACING) as usize + REACH;
        let start = near - across * (half as f64 * SPACING);
        let levels = picture.profile(start, across * SPACING, 2 * half + 1)?;
        let rise = |at: usize| levels[at + 2] - levels[at - 2];
        let steepest = (REACH..levels.len() - REACH).max_by(|&a, &b| rise(a).total_cmp(&rise(b)))?;
        let middle = start + across * (steepest as f64 * SPACING);
        let levels = levels[steepest - REACH..=steepest + REACH].to_vec();
        let (dark, bright) = Self::plateaus(&levels);
        Some(Self { middle, across, levels, dark, bright }).filter(|step| step.contrast() >= FAINTEST)
    }

    /// The height of the step in grey levels.
    pub fn contrast(&self) -> f64 {
        self.bright - self.dark
    }

    /// Where half of the step's light is reached, with levels raised to `gamma` to make them linear.
    pub fn position(&self, gamma: f64) -> Pixel {
        self.middle + self.across * self.crossing(0.5, gamma)
    }

    /// The darkest level before the middle and the brightest after it, since a border or a rim may be thin.
    fn plateaus(levels: &[f64]) -> (f64, f64) {
        let smoothed = |at: usize| (levels[at] + levels[at + 1]) / 2.0;
        (
            (0..REACH).map(smoothed).fold(f64::MAX, f64::min),
            (REACH..2 * REACH).map(smoothed).fold(0.0, f64::max),
        )
    }

    /// Pixels from the middle sample to where `share` of the step's light is reached.
    fn crossing(&self, share: f64, gamma: f64) -> f64 {
        let wanted = self.dark.powf(gamma) * (1.0 - share) + self.bright.powf(gamma) * share;
        let level = wanted.powf(1.0 / gamma);
        let rising = (0..2 * REACH).filter(|&at| self.levels[at] <= level && self.levels[at + 1] > level);
        rising.min_by_key(|at| at.abs_diff(REACH)).map_or(0.0, |at| {
            let part = (level - self.levels[at]) / (self.levels[at + 1] - self.levels[at]);
            (at as f64 + part - REACH as f64) * SPACING
        })
    }
}

/// The exponent that makes these steps symmetrical.
///
/// A lens blurs light evenly, and the camera's tone curve then lifts the dark half of each edge,
/// which moves its apparent middle outwards by over half a pixel. Cameras' curves differ, so the
/// curve is measured from the edges themselves.
pub fn tone_gamma<'a>(steps: impl Iterator<Item = &'a Step> + Clone) -> f64 {
    let typical = median(steps.clone().map(Step::contrast));
    let skew = |gamma: f64| {
        let lean =
            |it: &Step| it.crossing(0.22, gamma) + it.crossing(0.78, gamma) - 2.0 * it.crossing(0.5, gamma);
        steps
            .clone()
            .filter(|step| step.contrast() >= 0.8 * typical)
            .map(|it| lean(it).clamp(-1.0, 1.0))
            .sum::<f64>()
    };
    let skews = (10..=24).map(|tenths| f64::from(tenths) / 10.0).map(|gamma| (gamma, skew(gamma).abs()));
    skews.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(gamma, _)| gamma)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean error on a slightly slanted edge that is blurred in linear light and encoded with `gamma`.
    fn bias(gamma: f64) -> f64 {
        let edge_at = |y: f64| 20.0 + 0.03 * y;
        let level = |at: usize| {
            let past = (at % 40) as f64 - edge_at((at / 40) as f64);
            let light = 0.004 + 0.4 * (1.0 + (0.9 * past).tanh());
            (255.0 * light.powf(1.0 / gamma)).round() as u8
        };
        let levels: Vec<u8> = (0..40 * 100).map(level).collect();
        let picture = Grey { width: 40, height: 100, levels: &levels };
        let step = |y: u8| Step::find(picture, Pixel::new(21.0, y.into()), Pixel::x(), 4.0).unwrap();
        let steps: Vec<Step> = (5..95).map(step).collect();
        let found = tone_gamma(steps.iter());
        steps.iter().map(|step| step.position(found)).map(|at| at.x - edge_at(at.y)).sum::<f64>() / 90.0
    }

    #[test]
    fn the_tone_curve_does_not_move_an_edge() {
        for gamma in [1.0, 1.6, 2.2] {
            assert!(bias(gamma).abs() < 0.2, "{} px with a gamma of {gamma}", bias(gamma));
        }
    }
}
