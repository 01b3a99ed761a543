//! What benchmarks share: their errors, their input folders and their statistics.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use opencv::core::Mat;
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;
use serde::de::DeserializeOwned;
use virtual_rig::optics::photograph;

use crate::vision::VisionError;

/// Why a benchmark could not run.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    /// A folder or a labels file is missing or malformed.
    #[error("cannot use {}: {reason}; `--help` says what this benchmark needs", path.display())]
    Data {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// An image could not be read or examined.
    #[error(transparent)]
    Vision(#[from] VisionError),
    /// The geometry failed.
    #[error(transparent)]
    Calibration(#[from] calibration::CalibrationError),
    /// The virtual phone did not start.
    #[error(transparent)]
    Phone(#[from] virtual_rig::phone::PhoneError),
}

impl BenchError {
    /// The data at `path` cannot be used.
    pub fn data(path: &Path, reason: impl fmt::Display) -> Self {
        Self::Data { path: path.into(), reason: reason.to_string() }
    }
}

impl From<opencv::Error> for BenchError {
    fn from(error: opencv::Error) -> Self {
        Self::Vision(error.into())
    }
}

/// The JPEG and PNG files in `folder`, in order of name. A folder without any is an error.
pub fn images_in(folder: &Path) -> Result<Vec<PathBuf>, BenchError> {
    let is_image = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| ["jpg", "jpeg", "png"].iter().any(|kind| it.eq_ignore_ascii_case(kind)))
    };
    let entries = std::fs::read_dir(folder).map_err(|error| BenchError::data(folder, error))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_image).collect();
    paths.sort();
    if paths.is_empty() { Err(BenchError::data(folder, "it holds no JPEG or PNG files")) } else { Ok(paths) }
}

/// The entries of a file with a JSON object on each line. A file without any is an error.
pub fn read_json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, BenchError> {
    let text = std::fs::read_to_string(path).map_err(|error| BenchError::data(path, error))?;
    let entries: Result<Vec<T>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    let entries = entries.map_err(|error| BenchError::data(path, error))?;
    if entries.is_empty() { Err(BenchError::data(path, "it is empty")) } else { Ok(entries) }
}

/// How a screenshot reaches the code under test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// As it is.
    Clean,
    /// On the virtual phone, through the reference camera, rectified.
    Camera,
}

impl View {
    /// What the code under test gets to see. `seed` varies the pose and the light.
    pub fn of(self, screenshot: &Mat, seed: u64) -> Mat {
        match self {
            Self::Clean => screenshot.clone(),
            Self::Camera => photograph(screenshot, seed),
        }
    }
}

/// The processor time that this process has used, which a busy machine does not inflate.
pub fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// A summary of measurements. With none, its figures are not numbers, and null in JSON.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// How many there were.
    pub count: usize,
    /// Their median.
    pub median: f64,
    /// Their 95th percentile.
    pub p95: f64,
    /// The largest.
    pub max: f64,
}

impl Spread {
    /// Summarises `values` by nearest rank.
    pub fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let count = values.len();
        let at = |percent: usize| {
            (count * percent).div_ceil(100).checked_sub(1).map_or(f64::NAN, |rank| values[rank])
        };
        Self { count, median: at(50), p95: at(95), max: at(100) }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "median {:.2}, p95 {:.2}, max {:.2} of {}", self.median, self.p95, self.max, self.count)
    }
}
