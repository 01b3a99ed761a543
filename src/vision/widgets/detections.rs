//! From a head's answer for every cell to one detection for every object, and the vote among heads.

use calibration::ScreenRect;
use opencv::core::Size;

use super::sightings::share_inside;

/// Boxes that overlap more than this show the same object.
const SAME_OBJECT: f64 = 0.4;
/// So do boxes of one class, if this share of one lies in the other.
const NESTED: f64 = 0.7;
/// Boxes that overlap the best one more than this help to place it.
const SAME_PLACE: f64 = 0.6;
/// Bounds the work on a picture that is no screen.
const MAX_CANDIDATES: usize = 5000;

#[derive(Clone, Debug)]
pub(super) struct Detection {
    /// The cell of the grid that was surest of it.
    pub cell: usize,
    pub class: usize,
    pub score: f32,
    pub bounds: ScreenRect,
}

/// `cells` holds, for each cell, a box in pixels of the `input` and then a score for each class.
pub(super) fn detections(cells: &[f32], classes: usize, input: Size, faintest: f32) -> Vec<Detection> {
    let (width, height) = (f64::from(input.width), f64::from(input.height));
    let candidate = |(cell, values): (usize, &[f32])| {
        let (class, &score) = values[4..].iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let edge = |index: usize, side: f64| (f64::from(values[index]) / side).clamp(0.0, 1.0);
        let bounds = ScreenRect::new(edge(0, width), edge(1, height), edge(2, width), edge(3, height));
        (score >= faintest && bounds.area() > 0.0).then_some(Detection { cell, class, score, bounds })
    };
    let candidates = cells.chunks_exact(4 + classes).enumerate().filter_map(candidate).collect();
    let merged = |cluster: Vec<Detection>| Detection { bounds: mean_bounds(&cluster), ..cluster[0] };
    clusters(candidates).into_iter().map(merged).collect()
}

/// Keeps what at least two of the three detectors found, as the class that most of them named.
pub(super) fn vote(detectors: [Vec<Detection>; 3]) -> Vec<Detection> {
    let elected = |votes: Vec<Detection>| {
        let support =
            |class| votes.iter().filter(|vote| vote.class == class).map(|vote| 1.0 + vote.score).sum::<f32>();
        let winner = votes.iter().max_by(|a, b| support(a.class).total_cmp(&support(b.class)))?;
        // The second best score: two detectors must be sure for the widget to be.
        Some(Detection { score: votes.get(1)?.score, bounds: mean_bounds(&votes), ..*winner })
    };
    clusters(detectors.concat()).into_iter().filter_map(elected).collect()
}

/// Groups the candidates by object, each group with its best first.
fn clusters(mut candidates: Vec<Detection>) -> Vec<Vec<Detection>> {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates.truncate(MAX_CANDIDATES);
    let mut clusters: Vec<Vec<Detection>> = Vec::new();
    for candidate in candidates {
        match clusters.iter_mut().find(|cluster| same_object(&cluster[0], &candidate)) {
            Some(cluster) => cluster.push(candidate),
            None => clusters.push(vec![candidate]),
        }
    }
    clusters
}

/// The second test joins a line with its paragraph, and a part of a picture with the whole.
fn same_object(a: &Detection, b: &Detection) -> bool {
    let nested = || share_inside(&a.bounds, &b.bounds).max(share_inside(&b.bounds, &a.bounds)) > NESTED;
    a.bounds.overlap(&b.bounds) > SAME_OBJECT || (a.class == b.class && nested())
}

fn mean_bounds(cluster: &[Detection]) -> ScreenRect {
    let close = || cluster.iter().filter(|other| other.bounds.overlap(&cluster[0].bounds) > SAME_PLACE);
    let weight = |detection: &Detection| f64::from(detection.score).powi(2);
    let total: f64 = close().map(weight).sum();
    let mean =
        |edge: fn(&ScreenRect) -> f64| close().map(|d| weight(d) * edge(&d.bounds)).sum::<f64>() / total;
    ScreenRect::new(mean(|b| b.left), mean(|b| b.top), mean(|b| b.right), mean(|b| b.bottom))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(top: f64, class: usize, score: f32) -> Detection {
        Detection { cell: 0, class, score, bounds: ScreenRect::new(0.1, top, 0.5, top + 0.1) }
    }

    #[test]
    fn cells_that_see_one_object_give_one_box_between_theirs() {
        let cells = [
            [10.0, 20.0, 50.0, 40.0, 0.1, 0.8],
            [12.0, 20.0, 52.0, 40.0, 0.7, 0.1],
            [60.0, 90.0, 90.0, 99.0, 0.1, 0.2],
            [60.0, 90.0, 90.0, 250.0, 0.6, 0.0],
        ];
        let found = detections(cells.as_flattened(), 2, Size::new(100, 200), 0.3);
        assert_eq!(found.iter().map(|d| (d.cell, d.class)).collect::<Vec<_>>(), [(0, 1), (3, 0)]);
        assert!((0.105..0.11).contains(&found[0].bounds.left));
        assert_eq!(found[1].bounds.bottom, 1.0);
    }

    #[test]
    fn a_lone_detector_is_outvoted_on_presence_and_on_class() {
        let elected =
            vote([vec![at(0.1, 3, 0.9), at(0.6, 0, 0.99)], vec![at(0.11, 4, 0.5)], vec![at(0.1, 4, 0.45)]]);
        assert_eq!(elected.iter().map(|d| (d.class, d.score)).collect::<Vec<_>>(), [(4, 0.5)]);
    }
}
