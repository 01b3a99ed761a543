//! Explores an app by sight: builds the graph of its screens, walks to the untried control that
//! promises most for the distance, and skips screens that are isomorphic to known ones.

mod control;
mod explorer;
mod model;
mod moves;
mod planner;
mod prospects;
mod recovery;
mod safety;
mod screen;
mod sight;
mod symptoms;
mod whereabouts;
mod words;

use std::path::Path;
use std::time::Duration;

use crate::config::AppConfig;
use crate::phone::Phone;
use crate::rig::RigError;
use crate::run::{Ending, Run, RunError, RunInfo, RunLog};
use explorer::{Explorer, Halt};

/// The name of this way of exploring, as runs record it.
pub const STRATEGY: &str = "default";

/// When to stop, counting a resumed run's earlier parts. With neither, it is when all has been tried.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    /// Gestures of any kind.
    pub actions: Option<u32>,
    /// Rig time, calibration aside.
    pub time: Option<Duration>,
}

/// How far a run has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// Gestures made.
    pub actions: u32,
    /// Distinct screens found.
    pub screens: usize,
    /// Rig time spent.
    pub time: Duration,
}

/// A run folder that is open for exploring.
pub struct Exploration {
    log: RunLog,
    seed: u64,
    /// Spent before this part of a resumed run.
    earlier_time: Duration,
}

impl Exploration {
    /// Starts a run in `dir`.
    pub fn create(dir: &Path, info: &RunInfo) -> Result<Self, RunError> {
        Ok(Self { log: RunLog::create(dir, info)?, seed: info.seed, earlier_time: Duration::ZERO })
    }

    /// Goes on with the run in `dir`, from the model that it had built.
    pub fn resume(dir: &Path) -> Result<Self, RunError> {
        let run = Run::open(dir)?;
        let earlier_time = Duration::try_from_secs_f64(run.rig_seconds).unwrap_or_default();
        Ok(Self { log: RunLog::reopen(dir)?, seed: run.info.seed, earlier_time })
    }

    /// Explores the app that `phone` shows. However that ends, the run folder says how.
    pub fn run(
        self,
        phone: &mut Phone,
        app: &AppConfig,
        budget: Budget,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), RigError> {
        let started = phone.now();
        let halt = match Explorer::new(&self, phone, app, budget, progress) {
            Ok(mut explorer) => explorer.run(),
            Err(error) => Halt::Failed(error),
        };
        let time = self.earlier_time + phone.now() - started;
        match halt {
            Halt::Finished(why) => Ok(self.log.end(&Ending::Finished(why.into()), time.as_secs_f64())?),
            Halt::Failed(error) => Err(self.fail(error, time)),
        }
    }

    /// Ends a run that `error` kept from starting, and hands the error back.
    pub fn abandon(self, error: RigError) -> RigError {
        self.fail(error, self.earlier_time)
    }

    fn fail(&self, error: RigError, time: Duration) -> RigError {
        let ending = if error.is_stop() { Ending::Interrupted } else { Ending::RigFailed(error.to_string()) };
        // If the log cannot take even this, the first error is still the one to tell.
        let _ = self.log.end(&ending, time.as_secs_f64());
        error
    }
}
