//! How many of a web app's really tappable elements get a target, and how many targets are real.

use std::fmt;
use std::path::Path;

use calibration::ScreenRect;
use serde::Serialize;

use super::pages::Page;
use super::widgets::score::{rect, share};
use super::{BenchError, View};
use crate::vision::image_file;
use crate::vision::widgets::{Target, TargetKind, WidgetFinder};

/// A target with at least this likelihood is "likely".
const LIKELY: f32 = 0.5;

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
        let tappables: Vec<_> = page.truth.tappables.iter().copied().map(rect).collect();
        let mut targets = layout.targets;
        targets.retain(|target| target.kind != TargetKind::Key);
        all.add(&tappables, &targets);
        targets.retain(|target| target.likelihood >= LIKELY);
        likely.add(&tappables, &targets);
        count += 1;
    }
    Ok(TargetResults {
        pages: count,
        tappables: all.tappables,
        all: all.coverage(),
        likely: likely.coverage(),
    })
}
