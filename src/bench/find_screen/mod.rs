//! How often the display is found in photos, real or staged.

pub mod staged;

use std::path::{Path, PathBuf};

use calibration::{CameraPoint, find_display};
use opencv::core::Mat;
use serde::{Deserialize, Serialize};

use super::{BenchError, Spread, cpu_time};
use crate::vision::image_file;

/// How far a corner may be from its label, in percent of the display's diagonal.
const TOLERANCE_PERCENT: f64 = 1.5;

/// The outcome over a set of photos.
#[derive(Debug, Serialize)]
pub struct FindScore {
    /// Photos of a lit, uncovered display.
    pub lit: usize,
    /// Those in which all four corners were within 1.5% of the diagonal, in upright order.
    pub found: usize,
    /// Photos of a display that is off.
    pub dark: usize,
    /// Those that gave no corners.
    pub dark_refused: usize,
    /// The worst corner's error in each lit photo that gave corners, in percent of the diagonal.
    pub error_percent: Spread,
    /// Time for each photo.
    pub cpu_ms: Spread,
    /// The photos that went wrong.
    pub failures: Vec<String>,
}

/// One line of `labels.jsonl`.
#[derive(Deserialize)]
struct Label {
    image: String,
    corners: Option<[[f64; 2]; 4]>,
    #[serde(default)]
    occluded: bool,
}

/// Scores the photos that `labels.jsonl` in `folder` lists, except those with a covered display.
pub fn on_photos(folder: &Path, mut on_each: impl FnMut()) -> Result<FindScore, BenchError> {
    let path = folder.join("labels.jsonl");
    let text = std::fs::read_to_string(&path).map_err(|error| BenchError::data(&path, error))?;
    let mut trials = Vec::new();
    for label in serde_json::Deserializer::from_str(&text).into_iter::<Label>() {
        let Label { image, corners, occluded } = label.map_err(|error| BenchError::data(&path, error))?;
        if !occluded {
            let photo = image_file::read(&folder.join(&image))?;
            trials.push(Trial::run(image, &photo, corners.map(|corners| corners.map(Into::into)))?);
            on_each();
        }
    }
    Ok(score(&trials))
}

/// Scores one staged photo of each screenshot, with seeds counting up from `first_seed`.
pub fn on_staged(
    screenshots: &[PathBuf],
    first_seed: u64,
    mut on_each: impl FnMut(),
) -> Result<FindScore, BenchError> {
    let mut trials = Vec::new();
    for (path, index) in screenshots.iter().zip(0..) {
        let seed = first_seed.wrapping_add(index);
        let staged = staged::stage(&image_file::read(path)?, seed)?;
        trials.push(Trial::run(
            format!("{} with seed {seed}", path.display()),
            &staged.photo,
            staged.corners,
        )?);
        on_each();
    }
    Ok(score(&trials))
}

/// The worst corner's distance from the truth, in percent of the display's diagonal.
pub fn error_percent(found: [CameraPoint; 4], truth: [CameraPoint; 4]) -> f64 {
    let distance = |a: CameraPoint, b: CameraPoint| (a.x - b.x).hypot(a.y - b.y);
    let worst = found.into_iter().zip(truth).map(|(a, b)| distance(a, b)).fold(0.0, f64::max);
    100.0 * worst / distance(truth[0], truth[2])
}

struct Trial {
    name: String,
    is_lit: bool,
    is_right: bool,
    error_percent: Option<f64>,
    cpu_ms: f64,
}

impl Trial {
    fn run(name: String, photo: &Mat, truth: Option<[CameraPoint; 4]>) -> Result<Self, BenchError> {
        let started = cpu_time();
        let found = find_display(photo)?;
        let cpu_ms = (cpu_time() - started).as_secs_f64() * 1000.0;
        let error_percent = found.zip(truth).map(|(found, truth)| error_percent(found, truth));
        let is_right = error_percent.map_or(found == truth, |error| error <= TOLERANCE_PERCENT);
        Ok(Self { name, is_lit: truth.is_some(), is_right, error_percent, cpu_ms })
    }
}

fn score(trials: &[Trial]) -> FindScore {
    let count = |test: fn(&Trial) -> bool| trials.iter().filter(|trial| test(trial)).count();
    FindScore {
        lit: count(|trial| trial.is_lit),
        found: count(|trial| trial.is_lit && trial.is_right),
        dark: count(|trial| !trial.is_lit),
        dark_refused: count(|trial| !trial.is_lit && trial.is_right),
        error_percent: Spread::of(trials.iter().filter_map(|trial| trial.error_percent).collect()),
        cpu_ms: Spread::of(trials.iter().map(|trial| trial.cpu_ms).collect()),
        failures: trials.iter().filter(|trial| !trial.is_right).map(|trial| trial.name.clone()).collect(),
    }
}
