//! Writing a run as it goes.

use std::cell::Cell;
use std::io::Write;
use std::path::Path;

use opencv::core::{Mat, MatTraitConst, Vector};
use opencv::imgcodecs;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::database::{Database, End};
use super::folder::{self, WriterLock};
use super::{
    CalibrationSummary, Ending, Finding, FrameId, FrameSize, Incident, RunError, RunInfo, Screen, Skipped,
    Step, Visit,
};

const JPEG_QUALITY: i32 = 82;

/// The one writer of a run folder.
///
/// Whatever a method has returned from outlives the process, however that ends. A step is also
/// flushed to the disk, with every record before it, so that it outlives a power cut.
#[derive(Debug)]
pub struct RunLog {
    database: Database,
    step_count: Cell<u32>,
    _lock: WriterLock,
}

impl RunLog {
    /// Starts a run in `dir`, which is made if need be and must not hold an earlier one.
    pub fn create(dir: &Path, info: &RunInfo) -> Result<Self, RunError> {
        folder::create(dir)?;
        Self::start(Database::create(dir, info)?)
    }

    /// Goes on with the run in `dir`, which then has no ending until it is given another.
    pub fn reopen(dir: &Path) -> Result<Self, RunError> {
        let log = Self::start(Database::open(dir)?)?;
        log.database.clear::<End>()?;
        Ok(log)
    }

    fn start(database: Database) -> Result<Self, RunError> {
        let lock = WriterLock::take(database.dir())?;
        database.batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        let step_count = Cell::new(database.last_number::<Step>()?);
        Ok(Self { database, step_count, _lock: lock })
    }

    /// The run folder.
    pub fn dir(&self) -> &Path {
        self.database.dir()
    }

    /// How many steps the run has, those from before it was reopened included.
    pub fn step_count(&self) -> u32 {
        self.step_count.get()
    }

    /// Keeps a picture of the display as a JPEG file.
    pub fn save_frame(&self, image: &Mat) -> Result<FrameId, RunError> {
        let mut jpeg = Vector::new();
        let settings = Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, JPEG_QUALITY]);
        imgcodecs::imencode(".jpg", image, &mut jpeg, &settings)
            .map_err(|error| RunError::unrecordable("a frame", error))?;

        // The file comes first, so that no record names a frame that is half written.
        let id = FrameId(self.database.last_number::<FrameSize>()? + 1);
        let path = self.dir().join(id.file());
        let file = folder::private_file().create(true).truncate(true).open(&path);
        file.and_then(|mut file| file.write_all(jpeg.as_slice()))
            .map_err(|error| RunError::storage(&path, error))?;
        let size = FrameSize { width: image.cols().unsigned_abs(), height: image.rows().unsigned_abs() };
        self.database.append(&size).map(FrameId)
    }

    /// Records a step and returns its number, from 1. A secret one loses its strokes and its target.
    pub fn add_step(&self, step: &Step) -> Result<u32, RunError> {
        let mut step = step.clone();
        if step.secret {
            step.strokes.clear();
            step.target = None;
        }
        self.database.batch("PRAGMA synchronous = FULL")?;
        let number = self.database.append(&step)?;
        self.step_count.set(number);
        self.database.batch("PRAGMA synchronous = NORMAL")?;
        Ok(number)
    }

    /// Records a screen that is new to the run. A later record with the same id replaces it.
    pub fn add_screen(&self, screen: &Screen) -> Result<(), RunError> {
        self.database.append(screen).map(drop)
    }

    /// Records where a step led.
    pub fn add_visit(&self, visit: &Visit) -> Result<(), RunError> {
        self.database.append(visit).map(drop)
    }

    /// Records a fault of the app.
    pub fn add_finding(&self, finding: &Finding) -> Result<(), RunError> {
        self.database.append(finding).map(drop)
    }

    /// Records trouble with the rig.
    pub fn add_incident(&self, incident: &Incident) -> Result<(), RunError> {
        self.database.append(incident).map(drop)
    }

    /// Records a target that was left alone for safety.
    pub fn add_skipped(&self, skipped: &Skipped) -> Result<(), RunError> {
        self.database.append(skipped).map(drop)
    }

    /// Records the calibration that is in use from now on.
    pub fn set_calibration(&self, calibration: &CalibrationSummary) -> Result<(), RunError> {
        self.database.append(calibration).map(drop)
    }

    /// Records how the run ended, and the rig seconds that it took in all, calibration aside.
    pub fn end(&self, ending: &Ending, rig_seconds: f64) -> Result<(), RunError> {
        self.database.append(&End { ending: ending.clone(), rig_seconds }).map(drop)
    }

    /// Keeps something that is needed to resume, in place of whatever `key` held.
    pub fn put_state(&self, key: &str, value: &impl Serialize) -> Result<(), RunError> {
        self.database.put_state(key, value)
    }

    /// What [`put_state`](Self::put_state) keeps under the keys that start with `key_prefix`. Keys sort
    /// as text, so pad numbers in them with zeros.
    pub fn states<T: DeserializeOwned>(&self, key_prefix: &str) -> Result<Vec<T>, RunError> {
        self.database.states(key_prefix)
    }
}

impl Drop for RunLog {
    fn drop(&mut self) {
        // Leaves one file, which can be copied, or read from a disk that is read-only. This fails
        // harmlessly while a reader has the log open.
        let _ = self.database.batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
    }
}
