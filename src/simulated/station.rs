//! A virtual rig with the part of the person played too: it has a `rig.toml`, and the app gets opened.

use std::time::Duration;

use calibration::ScreenPoint;
use firmware_bridge::Stop;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use tempfile::TempDir;
use virtual_rig::phone::PhoneError;
use virtual_rig::{RigSpec, Truth};

use super::{Computing, Simulation};
use crate::calibrate::{self, Calibration, ScreenStroke, Stage, percentile};
use crate::config::{AppConfig, RigConfig};
use crate::phone::Phone;
use crate::rig::{Devices, Rig, RigError};
use crate::vision::Eyes;

/// Taps that measure the true error, spread over the display up to this share from its edges.
const SCORING_TAPS: usize = 40;
const SCORING_MARGIN: f64 = 0.04;
/// How long the person waits for the app to open before starting the run.
pub(crate) const APP_OPENING: Duration = Duration::from_secs(3);

/// A virtual rig that could not be set up.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum StationError {
    #[error(transparent)]
    Phone(#[from] PhoneError),
    #[error("cannot make a temporary folder ({0}). Check that TMPDIR names a folder with room")]
    Folder(#[from] std::io::Error),
    #[error(
        "the virtual phone's browser died ({0}), so the run says nothing about the app. Free some memory and run again"
    )]
    BrowserDied(String),
    #[error(transparent)]
    Config(#[from] crate::config::ConfigError),
}

/// How far the stylus truly lands from its targets, in mm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TapError {
    /// The median.
    pub p50: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The worst.
    pub max: f64,
}

/// What a run really did, from the simulator's truth.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    /// How many distinct screens of the app were shown.
    pub screens_reached: usize,
    /// Their routes or ids.
    pub screens: Vec<String>,
    /// Descents that the phone did not notice, calibration aside.
    pub missed_touches: usize,
    /// Whether the stylus's spring ever ran out of travel.
    pub glass_damaged: bool,
    /// Whether the stylus ever met the glass while travelling.
    pub dragged: bool,
    /// The planted faults that were set off.
    pub faults_triggered: Vec<String>,
}

/// A simulation and the files that a user would keep beside it, which last as long as it does.
pub struct Station {
    /// The rig itself, for causing faults and reading the truth.
    pub simulation: Simulation,
    /// Its settings.
    pub config: RigConfig,
    seed: u64,
    /// Missed touches from before the app was opened: probing misses on purpose.
    missed_earlier: usize,
    _folder: TempDir,
}

impl Station {
    /// Powers a rig on, with a blank note on its phone.
    pub fn new(spec: RigSpec, computing: Computing) -> Result<Self, StationError> {
        let (seed, folder) = (spec.seed, tempfile::tempdir()?);
        let simulation = Simulation::start(spec, computing)?;
        let path = folder.path().join("rig.toml");
        std::fs::write(&path, simulation.rig_toml())?;
        let config = RigConfig::load(&path)?;
        Ok(Self { simulation, config, seed, missed_earlier: 0, _folder: folder })
    }

    /// Opens its port and camera.
    pub fn devices(&self) -> Devices {
        Devices {
            link: self.simulation.link(),
            camera: self.simulation.camera(),
            clock: self.simulation.clock(),
        }
    }

    /// Connects as to real devices.
    pub fn connect(&self, stop: Stop) -> Result<Rig, RigError> {
        Rig::connect(self.config.clone(), self.devices(), stop)
    }

    /// Calibrates, opens the app, and returns the phone ready to be touched.
    pub fn open_phone(
        &mut self,
        eyes: Eyes,
        stop: Stop,
        progress: &mut dyn FnMut(Stage),
    ) -> Result<Phone, RigError> {
        let mut rig = self.connect(stop)?;
        let calibration = calibrate::calibrate(&mut rig, None, self.seed, progress)?;
        self.open_app();
        Phone::open(rig, calibration, eyes)
    }

    /// Opens the app by hand.
    pub fn open_app(&mut self) {
        self.missed_earlier = self.truth().missed_touches;
        self.simulation.with_rig(|rig| rig.open_app());
        self.simulation.clock().sleep(APP_OPENING);
    }

    /// What a user would write in `app.toml`: the label of the app's icon.
    pub fn app(&self) -> AppConfig {
        let name = self.simulation.with_rig(|rig| rig.phone_mut().app_name().to_owned());
        AppConfig { name: Some(name), ..AppConfig::default() }
    }

    /// Taps random points of the whole display, and measures where the tip really lands.
    pub fn tap_error_mm(&self, rig: &mut Rig, calibration: &Calibration) -> Result<TapError, RigError> {
        let display_mm = self.simulation.with_rig(|rig| rig.phone_mut().display_mm());
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let mut errors = Vec::new();
        for _ in 0..SCORING_TAPS {
            let [x, y] = [(); 2].map(|()| random.random_range(SCORING_MARGIN..1.0 - SCORING_MARGIN));
            let earlier = self.truth().touches.len();
            calibration.queue(rig, &[ScreenStroke::tap(ScreenPoint::new(x, y))])?;
            rig.gate.wait()?;
            // A tap that never reaches the glass is as wrong as can be.
            errors.push(self.truth().touches.get(earlier).map_or(display_mm[1], |touch| {
                (touch.at_mm[0] - x * display_mm[0]).hypot(touch.at_mm[1] - y * display_mm[1])
            }));
        }
        let [p50, p95, max] = [0.5, 0.95, 1.0].map(|share| percentile(&errors, share));
        Ok(TapError { p50, p95, max })
    }

    /// All that has really happened.
    pub fn truth(&self) -> Truth {
        self.simulation.with_rig(|rig| rig.truth())
    }

    /// Refuses a run in which the virtual phone's browser died, since that looks like a frozen app.
    pub fn check_browser(&self) -> Result<(), StationError> {
        self.truth().phone.browser_failure.map_or(Ok(()), |cause| Err(StationError::BrowserDied(cause)))
    }

    /// The truth of a run in a few figures.
    pub fn score(&self) -> Score {
        let truth = self.truth();
        Score {
            screens_reached: truth.phone.screens_reached.len(),
            missed_touches: truth.missed_touches - self.missed_earlier,
            glass_damaged: truth.glass_damaged,
            dragged: truth.dragged,
            screens: truth.phone.screens_reached,
            faults_triggered: truth.phone.faults_triggered,
        }
    }
}
