//! The explorer's state, and each step's round: touch, see where that led, and write it down.

use std::collections::HashSet;
use std::time::Duration;

use calibration::ScreenPoint;

use super::model::{Approach, Arrival, Model};
use super::sight::Sight;
use super::symptoms::symptom;
use super::whereabouts::Whereabouts;
use super::{Budget, Exploration, Progress};
use crate::config::AppConfig;
use crate::phone::{Action, Glimpse, Observation, Phone, Stillness};
use crate::rig::RigError;
use crate::run::{self, Finding, FindingKind, Incident, Response, Run, RunError, RunLog, ScreenId, Visit};

const MODEL_KEY: &str = "screen/";
/// A screen that changes by itself this often in a row is touched regardless.
const MOST_LOOKS: u32 = 3;

/// Why exploring ends.
pub(super) enum Halt {
    Finished(&'static str),
    Failed(RigError),
}

impl From<RigError> for Halt {
    fn from(error: RigError) -> Self {
        Self::Failed(error)
    }
}

impl From<RunError> for Halt {
    fn from(error: RunError) -> Self {
        Self::Failed(error.into())
    }
}

/// The explorer's place in the app.
pub(super) struct Here {
    pub sight: Sight,
    pub arrival: Arrival,
}

pub(super) struct Explorer<'a> {
    pub phone: &'a mut Phone,
    pub app: &'a AppConfig,
    pub seen: Observation,
    pub whereabouts: Whereabouts,
    pub model: Model,
    pub home_screen: Option<Glimpse>,
    /// Where the app is on the home screen, if that is known.
    pub icon: Option<ScreenPoint>,
    /// Touches in a row that changed nothing, and whether one of them had worked before.
    pub unanswered: (u32, bool),
    /// Fresh starts since anything new was tried.
    pub restarts: u32,
    log: &'a RunLog,
    /// `None` outside the app.
    pub here: Option<Here>,
    /// The steps that may still pass before something new is tried.
    pub walk_left: Option<f64>,
    looks: u32,
    reported: HashSet<(String, Option<ScreenId>)>,
    pub seed: u64,
    budget: Budget,
    started: Duration,
    earlier_time: Duration,
    progress: &'a mut dyn FnMut(Progress),
}

impl<'a> Explorer<'a> {
    pub fn new(
        run: &'a Exploration,
        phone: &'a mut Phone,
        app: &'a AppConfig,
        budget: Budget,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Result<Self, RigError> {
        run.log.set_calibration(&phone.calibration().summary)?;
        let earlier_findings = Run::open(run.log.dir())?.findings;
        Ok(Self {
            started: phone.now(),
            seen: phone.look()?,
            whereabouts: Whereabouts::App,
            phone,
            app,
            model: Model::of(run.log.states(MODEL_KEY)?),
            home_screen: None,
            icon: None,
            unanswered: (0, false),
            restarts: 0,
            log: &run.log,
            here: None,
            walk_left: None,
            looks: 0,
            reported: earlier_findings.iter().map(|it| (it.kind.to_string(), it.screen)).collect(),
            seed: run.seed,
            budget,
            earlier_time: run.earlier_time,
            progress,
        })
    }

    pub fn run(&mut self) -> Halt {
        let mut outcome = self.learn_home_screen();
        loop {
            match outcome {
                Ok(()) => outcome = self.advance(),
                Err(halt) => return halt,
            }
        }
    }

    /// Makes a gesture inside the app and takes in where it led. `None` if the screen had changed by
    /// itself, so that nothing was touched.
    pub fn step(&mut self, action: Action, approach: Approach) -> Result<Option<Response>, Halt> {
        let response = self.perform(action, false)?;
        let approach = match response {
            Some(Response::Unchanged) => Approach::Stayed,
            Some(_) => approach,
            None => Approach::Other,
        };
        self.unanswered = if approach == Approach::Stayed {
            (self.unanswered.0 + 1, self.unanswered.1)
        } else {
            (0, false)
        };
        self.take_bearings(approach)?;
        Ok(response)
    }

    /// Makes a gesture and logs it. If it `leaves` the app, no frame of what follows is kept.
    pub fn perform(&mut self, action: Action, leaves: bool) -> Result<Option<Response>, Halt> {
        if self.whereabouts == Whereabouts::LockScreen {
            return Err(RigError::Locked.into());
        }
        self.check_budget()?;
        if self.looks >= MOST_LOOKS {
            self.seen.stillness = Stillness::Restless;
        }
        let Some(mut outcome) = self.phone.perform(action, &self.seen)? else {
            self.looks += 1;
            let mut seen = self.phone.look()?;
            self.place(&mut seen, leaves)?;
            self.seen = seen;
            return Ok(None);
        };
        self.looks = 0;
        self.place(&mut outcome.seen, leaves)?;
        let rig_s = self.run_time(outcome.began).as_secs_f64();
        let actions = outcome.record(self.log, &self.seen, rig_s)?;
        self.seen = outcome.seen;
        for detail in self.phone.take_incidents() {
            self.log.add_incident(&Incident { rig_s, detail })?;
        }
        let time = self.run_time(self.phone.now());
        (self.progress)(Progress { actions, screens: self.model.screens().len(), time });
        Ok(Some(outcome.response))
    }

    /// Works out whether `seen` is in the app. If it is not, or `may_not_be`, it is private.
    pub fn place(&mut self, seen: &mut Observation, may_not_be: bool) -> Result<(), RigError> {
        self.whereabouts = Whereabouts::of(self.phone, seen, self.home_screen.as_ref(), self.app)?;
        seen.private = may_not_be || self.whereabouts != Whereabouts::App;
        Ok(())
    }

    /// Works out which screen is in view, and records it with any fault that it shows.
    pub fn take_bearings(&mut self, approach: Approach) -> Result<(), Halt> {
        let (step, from) = (self.log.step_count(), self.here.take().map(|here| here.arrival.screen));
        let Some(frame) = self.seen.save(self.log)? else {
            return Ok(self.log.add_visit(&Visit { step, from, to: None, isomorphic: false })?);
        };
        let sight = Sight::of(self.phone, &self.seen)?;
        let arrival = self.model.arrive(&sight, approach, self.app);
        let id = arrival.screen;
        if arrival.is_new {
            let found_at_rig_s = self.run_time(self.seen.exposed_at).as_secs_f64();
            self.log.add_screen(&run::Screen {
                id,
                title: sight.title.clone(),
                frame,
                found_at_step: step,
                found_at_rig_s,
            })?;
        }
        self.save_screen(id)?;
        self.log.add_visit(&Visit { step, from, to: Some(id), isomorphic: arrival.isomorphic })?;
        arrival.skipped.iter().try_for_each(|skipped| self.log.add_skipped(skipped))?;
        if let Some((kind, detail)) = symptom(self.seen.stillness, &sight) {
            self.report(kind, Some(id), detail)?;
        }
        self.here = Some(Here { sight, arrival });
        Ok(())
    }

    /// Records a fault of the app, once for each kind and screen.
    pub fn report(
        &mut self,
        kind: FindingKind,
        screen: Option<ScreenId>,
        detail: String,
    ) -> Result<(), Halt> {
        if self.reported.insert((kind.to_string(), screen)) {
            let (step, frame) = (self.log.step_count(), self.seen.save(self.log)?);
            self.log.add_finding(&Finding {
                kind,
                step,
                screen,
                frame,
                detail,
                wall_time: jiff::Timestamp::now(),
            })?;
        }
        Ok(())
    }

    pub fn save_screen(&self, id: ScreenId) -> Result<(), RunError> {
        self.log.put_state(&format!("{MODEL_KEY}{:08}", id.0), self.model.screen(id))
    }

    fn check_budget(&self) -> Result<(), Halt> {
        if self.budget.actions.is_some_and(|actions| self.log.step_count() >= actions) {
            Err(Halt::Finished("the actions are used up"))
        } else if self.budget.time.is_some_and(|time| self.run_time(self.phone.now()) >= time) {
            Err(Halt::Finished("the time is up"))
        } else {
            Ok(())
        }
    }

    /// A moment on the rig's clock as time into the run.
    fn run_time(&self, moment: Duration) -> Duration {
        self.earlier_time + moment.saturating_sub(self.started)
    }
}
