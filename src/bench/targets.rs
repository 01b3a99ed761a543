//! How many of a web app's really tappable elements get a target, and how many targets are real.

use std::fmt;
use std::path::Path;

use calibration::ScreenRect;
use serde::Serialize;

use super::tour::shots_in;
use super::widgets::score::{rect, share};
use super::{BenchError, View};
use crate::vision::image_file;
use crate::vision::widgets::{Target, TargetKind, WidgetFinder};

/// A target with at least this likelihood is "likely".
const LIKELY: f32 = 0.5;

/// A screenshot of a tour, with the boxes of what is really tappable on it.
#[derive(Debug)]
pub struct Page {
    image: String,
    tappables: Vec<ScreenRect>,
}

/// The pages of the tour in `folder`. One that was reached several times counts once.
pub fn pages_in(folder: &Path) -> Result<Vec<Page>, BenchError> {
    let mut pages: Vec<Page> = Vec::new();
    for shot in shots_in(folder)? {
        let truth =
            shot.page.ok_or_else(|| BenchError::data(folder, "it is not from `taprig bench tour`"))?;
        let tappables: Vec<_> = truth.tappables.into_iter().map(rect).collect();
        if pages.iter().all(|page| page.tappables != tappables) {
            pages.push(Page { image: shot.image, tappables });
        }
    }
    Ok(pages)
}

/// One finder's results on one app's pages.
#[derive(Debug, Serialize)]
pub struct TargetResults {
    /// How many pages were scored.
    pub pages: usize,
    /// The tappable elements in view on them.
    pub tappables: u32,
    /// All targets.
    pub all: Coverage,
    /// Those with a likelihood of 0.5 or more.
    pub likely: Coverage,
}

/// How some targets and the tappable elements agree.
#[derive(Debug, Serialize)]
pub struct Coverage {
    /// The share of tappable elements with a target's touch point inside.
    pub covered: f64,
    /// The share of targets whose touch point is inside a tappable element.
    pub precision: f64,
}

impl fmt::Display for TargetResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} tappable elements on {} pages", self.tappables, self.pages)?;
        [("all targets", &self.all), ("likely targets", &self.likely)].into_iter().try_for_each(
            |(name, of)| {
                writeln!(f, "  {name:15} cover {:.3}, and {:.3} of them are real", of.covered, of.precision)
            },
        )
    }
}

#[derive(Default)]
struct Counts {
    tappables: u32,
    covered: u32,
    targets: u32,
    real: u32,
}

impl Counts {
    fn add(&mut self, tappables: &[ScreenRect], targets: &[Target]) {
        let hits = |tappable: &ScreenRect, target: &Target| tappable.contains(target.touch_at);
        self.tappables += tappables.len() as u32;
        self.covered += tappables.iter().filter(|&area| targets.iter().any(|t| hits(area, t))).count() as u32;
        self.targets += targets.len() as u32;
        self.real += targets.iter().filter(|&t| tappables.iter().any(|area| hits(area, t))).count() as u32;
    }

    fn coverage(&self) -> Coverage {
        Coverage { covered: share(self.covered, self.tappables), precision: share(self.real, self.targets) }
    }
}

/// Scores `finder` on `pages`, whose images are in `folder`. The keyboard is no part of a page.
pub fn run<'a>(
    finder: &mut WidgetFinder,
    folder: &Path,
    pages: impl Iterator<Item = &'a Page>,
    view: View,
) -> Result<TargetResults, BenchError> {
    let (mut all, mut likely, mut count) = (Counts::default(), Counts::default(), 0);
    for (seed, page) in (0..).zip(pages) {
        let layout = finder.find(&view.of(&image_file::read(&folder.join(&page.image))?, seed))?;
        let mut targets = layout.targets;
        targets.retain(|target| target.kind != TargetKind::Key);
        all.add(&page.tappables, &targets);
        targets.retain(|target| target.likelihood >= LIKELY);
        likely.add(&page.tappables, &targets);
        count += 1;
    }
    Ok(TargetResults {
        pages: count,
        tappables: all.tappables,
        all: all.coverage(),
        likely: likely.coverage(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_counts_by_where_it_is_touched_and_not_by_its_box() {
        let target = |y| Target {
            bounds: ScreenRect::WHOLE,
            kind: TargetKind::Row,
            touch_at: calibration::ScreenPoint::new(0.5, y),
            likelihood: 1.0,
            group: None,
            checked: None,
            disabled: false,
        };
        let mut counts = Counts::default();
        counts.add(&[rect([0.0, 0.1, 1.0, 0.2]), rect([0.0, 0.5, 1.0, 0.6])], &[0.12, 0.18, 0.3].map(target));
        assert_eq!((counts.coverage().covered, counts.coverage().precision), (0.5, 0.667));
    }
}
