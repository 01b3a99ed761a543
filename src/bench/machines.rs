//! A whole job on an emulated machine, in real time: through a pseudo-terminal and an MJPEG URL, and
//! with nothing to go by but the `rig.toml`.

use std::path::Path;
use std::thread;

use firmware_bridge::Stop;
use serde::Serialize;
use virtual_rig::{RigSpec, Truth};

use crate::calibrate::{Calibration, calibrate};
use crate::config::{AppConfig, RigConfig};
use crate::explore::{Budget, Exploration, STRATEGY};
use crate::phone::Phone;
use crate::rig::{Devices, Rig, RigError};
use crate::run::{Run, RunInfo};
use crate::simulated::APP_OPENING;
use crate::simulated::live::{LiveError, LiveRig, Remote, Request};
use crate::vision::Eyes;

/// How one machine did. What it never got to is absent or zero.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Trial {
    /// The 95th percentile of the calibration's own check, which includes the phone's noise.
    pub calibration_error_mm: Option<f64>,
    /// By the wall clock, from opening the port.
    pub calibration_seconds: Option<f64>,
    /// Gestures made while exploring.
    pub actions: usize,
    /// Distinct screens of the app that were shown. This and the next three are the simulator's truth.
    pub screens_reached: usize,
    /// Descents that the phone did not notice, calibration aside.
    pub missed_touches: usize,
    /// Whether the stylus's spring ever ran out of travel.
    pub glass_damaged: bool,
    /// Whether the stylus ever met the glass while travelling.
    pub dragged: bool,
    /// What ended the job early.
    pub failure: Option<String>,
}

impl Trial {
    /// Whether the job was finished, and did no harm.
    pub fn passed(&self) -> bool {
        self.failure.is_none() && !self.glass_damaged && !self.dragged
    }
}

/// Powers `spec` on, calibrates it, and explores for so many `actions`. All files go in the empty `folder`.
pub fn trial(spec: RigSpec, actions: u32, folder: &Path, stop: &Stop) -> Result<Trial, LiveError> {
    let seed = spec.seed;
    let mut live = LiveRig::start(spec, folder, 0)?;
    let (rig_file, remote) = (live.addresses().rig.clone(), live.remote());
    let running = thread::spawn(move || {
        let mut truths = Vec::new();
        live.run(|truth| truths.push(truth.clone())).map(|()| truths)
    });

    let mut trial = Trial::default();
    let job = Job { rig_file: &rig_file, run_folder: &folder.join("run"), seed, actions, stop };
    trial.failure = job.run(&remote, &mut trial).err().map(|error| error.to_string());
    remote.send(Request::Quit);
    let truths: Vec<Truth> = running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    // The first is from when the app was opened, if it ever was.
    if let (Some(first), Some(last)) = (truths.first(), truths.last()) {
        trial.screens_reached = last.phone.screens_reached.len();
        trial.missed_touches = last.missed_touches - first.missed_touches;
        (trial.glass_damaged, trial.dragged) = (last.glass_damaged, last.dragged);
    }
    Ok(trial)
}

/// `taprig calibrate` and then `taprig explore`, each on a connection of its own.
struct Job<'a> {
    rig_file: &'a Path,
    run_folder: &'a Path,
    seed: u64,
    actions: u32,
    stop: &'a Stop,
}

impl Job<'_> {
    fn run(&self, person: &Remote, trial: &mut Trial) -> Result<(), RigError> {
        let config = RigConfig::load(self.rig_file)?;
        let mut rig = self.connect(&config)?;
        let calibration = calibrate(&mut rig, None, self.seed, &mut |_| ())?;
        trial.calibration_seconds = Some(rig.now().as_secs_f64());
        trial.calibration_error_mm = Some(calibration.summary.p95_mm);
        calibration.save(&config)?;

        person.send(Request::OpenApp);
        drop(rig);
        thread::sleep(APP_OPENING);

        let exploration = Exploration::create(self.run_folder, &self.run_info())?;
        let eyes = Eyes::open(&config.sight)?;
        let mut phone = Phone::open(self.connect(&config)?, Calibration::load(&config)?, eyes)?;
        let budget = Budget { actions: Some(self.actions), time: None };
        let explored = exploration.run(&mut phone, &AppConfig::default(), budget, &mut |_| ());
        trial.actions = Run::open(self.run_folder)?.steps.len();
        explored
    }

    fn connect(&self, config: &RigConfig) -> Result<Rig, RigError> {
        Rig::connect(config.clone(), Devices::open(config)?, self.stop.clone())
    }

    fn run_info(&self) -> RunInfo {
        RunInfo {
            app: "The app on the phone".into(),
            strategy: STRATEGY.into(),
            seed: self.seed,
            simulated: true,
            started_at: jiff::Timestamp::now(),
        }
    }
}
