//! How well widgets are found on labelled screenshots, clean or through the virtual camera.

pub(super) mod score;

use std::fmt;
use std::path::Path;
use std::time::Instant;

use calibration::ScreenRect;
use opencv::core::Mat;
use opencv::prelude::*;
use serde::Serialize;

pub use score::{LabelledScreen, Scores, Tally};

use super::{BenchError, Spread, View, cpu_time, read_json_lines};
use crate::vision::image_file;
use crate::vision::widgets::{Widget, WidgetFinder};
use score::Mark;

/// One finder's results on one set of screens.
#[derive(Debug, Serialize)]
pub struct WidgetResults {
    /// How many screens were scored.
    pub images: usize,
    /// How right it was.
    #[serde(flatten)]
    pub scores: Scores,
    /// The processor time for a screen, over all threads.
    pub cpu_ms: Spread,
    /// The time that a caller waited.
    pub wall_ms: Spread,
}

impl fmt::Display for WidgetResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { images, scores, cpu_ms, wall_ms } = self;
        writeln!(f, "{images} images, {:.1} ms each ({:.1} ms of CPU)", wall_ms.median, cpu_ms.median)?;
        let overall =
            [("box", &scores.boxes), ("box and class", &scores.box_and_class), ("tap", &scores.tap)];
        let classes = scores.by_class.iter().map(|(class, tally)| (class.name(), tally));
        let states =
            [("checked", &scores.checked), ("disabled", &scores.disabled), ("top layer", &scores.top_layer)];
        let mut rows =
            overall.into_iter().chain(classes).chain(states).filter(|(_, t)| **t != Tally::default());
        rows.try_for_each(|(name, tally)| writeln!(f, "  {name:14} {tally}"))
    }
}

/// The labelled screens in `folder` whose name contains any of `only`, or all if that is empty.
pub fn labelled_screens(folder: &Path, only: &[String]) -> Result<Vec<LabelledScreen>, BenchError> {
    let mut screens: Vec<LabelledScreen> = read_json_lines(&folder.join("labels.jsonl"))?;
    screens.retain(|screen| only.is_empty() || only.iter().any(|part| screen.image.contains(part)));
    if screens.is_empty() { Err(BenchError::data(folder, "no image has such a name")) } else { Ok(screens) }
}

/// Scores `finder` on `screens`, whose images are in `folder`.
pub fn run<'a>(
    finder: &mut WidgetFinder,
    folder: &Path,
    screens: impl Iterator<Item = &'a LabelledScreen>,
    view: View,
) -> Result<WidgetResults, BenchError> {
    let (mut scores, mut cpu, mut wall) = (Scores::default(), Vec::new(), Vec::new());
    for (seed, screen) in (0..).zip(screens) {
        let screenshot = image_file::read(&folder.join(&screen.image))?;
        let seen = view.of(&screenshot, seed);
        let started = (cpu_time(), Instant::now());
        let mut layout = finder.find(&seen)?;
        cpu.push((cpu_time() - started.0).as_secs_f64() * 1e3);
        wall.push(started.1.elapsed().as_secs_f64() * 1e3);
        layout.widgets.sort_by(|a, b| b.score.total_cmp(&a.score));
        let found: Vec<_> = layout.widgets.iter().map(|widget| mark(widget, &screenshot)).collect();
        scores.add(screen, &found, layout.top_layer.map(|layer| in_pixels(layer, &screenshot)));
    }
    Ok(WidgetResults { images: cpu.len(), scores, cpu_ms: Spread::of(cpu), wall_ms: Spread::of(wall) })
}

fn mark(&Widget { class, bounds, checked, disabled, .. }: &Widget, image: &Mat) -> Mark {
    Mark { class, bounds: in_pixels(bounds, image), nested: false, checked, disabled: Some(disabled) }
}

fn in_pixels(bounds: ScreenRect, image: &Mat) -> ScreenRect {
    let (width, height) = (f64::from(image.cols()), f64::from(image.rows()));
    ScreenRect::new(bounds.left * width, bounds.top * height, bounds.right * width, bounds.bottom * height)
}
