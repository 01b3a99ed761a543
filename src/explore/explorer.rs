//! The loop: choose, touch, see where that led, and write it down.

use std::collections::HashSet;
use std::time::Duration;

use calibration::{ScreenPoint, ScreenRect};

use super::model::{Approach, Arrival, Model};
use super::planner::{self, Choice, Plan};
use super::screen::{Effect, Kind, MOST_FAILURES, SCROLL};
use super::sight::Sight;
use super::symptoms::symptom;
use super::whereabouts::Whereabouts;
use super::{Budget, Exploration, Progress};
use crate::config::AppConfig;
use crate::operate::System;
use crate::phone::{Action, Glimpse, Observation, Phone, Stillness};
use crate::rig::RigError;
use crate::run::{self, Finding, FindingKind, Incident, Response, Run, RunError, RunLog, ScreenId, Visit};

const MODEL_KEY: &str = "screen/";
/// A walk that takes this many steps more than planned has gone wrong.
const WALK_SLACK: f64 = 3.0;
/// A screen that changes by itself this often in a row is touched regardless.
const MOST_LOOKS: u32 = 3;
/// What a new dialog or menu is worth, and a change that shows new controls, next to a new screen.
const OVERLAY_NEWS: f64 = 0.3;
const UNFOLDING_NEWS: f64 = 0.1;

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
struct Here {
    sight: Sight,
    arrival: Arrival,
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
    here: Option<Here>,
    /// The steps that may still pass before something new is tried.
    walk_left: Option<f64>,
    looks: u32,
    reported: HashSet<(String, Option<ScreenId>)>,
    seed: u64,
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

    fn advance(&mut self) -> Result<(), Halt> {
        let Some(here) = &self.here else { return self.return_to_app() };
        if self.seems_stuck() {
            return self.get_unstuck();
        }
        let visible: Vec<usize> = here.arrival.controls.iter().flatten().copied().collect();
        let at = here.arrival.screen;
        match planner::plan(&self.model, &visible, self.seed) {
            Plan::Exhausted if self.model.reopen_dead_targets() => Ok(()),
            Plan::Exhausted => self.finish("every target has been tried"),
            Plan::Stranded => self.start_afresh(),
            Plan::Go { goal, next, expected, steps } => {
                self.pace(goal, steps);
                self.operate(Choice { screen: at, control: next }, goal, expected)
            }
        }
    }

    /// Counts a step of the walk, and holds it against `goal` if that takes too long.
    fn pace(&mut self, goal: Choice, steps: f64) {
        // Goals take turns on a walk that goes in circles, so the allowance outlives any one of them.
        let left = self.walk_left.map_or(steps + WALK_SLACK, |left| left - 1.0);
        self.walk_left = (left > 0.0).then_some(left);
        if self.walk_left.is_none() {
            self.model.control_mut(goal.screen, goal.control).failures += 1;
            self.model.forget_trail();
        }
    }

    /// Uses a control of the present screen, or does what should bring it into view.
    fn operate(&mut self, choice: Choice, goal: Choice, expected: Option<ScreenId>) -> Result<(), Halt> {
        let purpose = self.purpose(choice, goal);
        let control = self.model.screen(choice.screen).controls[choice.control].clone();
        let Some((action, approach)) = self.gesture_for(choice) else { return self.uncover(choice, purpose) };
        let Some(response) = self.step(action.because(purpose), approach)? else { return Ok(()) };
        let (effect, news) = self.effect_of(choice.screen, response);
        self.model.learn(choice.screen, choice.control, effect, news);
        self.save_screen(choice.screen)?;
        if control.effect.is_none() && choice == goal {
            (self.walk_left, self.restarts) = (None, 0);
        }
        match effect {
            Effect::None => self.unanswered.1 |= matches!(control.effect, Some(Effect::Opens(_))),
            Effect::Opens(to) if control.is_exit() && expected.is_some_and(|it| it != to) => {
                self.model.forget_trail()
            }
            Effect::Leaves if control.is_plain_target() && self.whereabouts == Whereabouts::HomeScreen => {
                let detail = format!("the app closed after a touch on {}", control.name());
                self.report(FindingKind::Crash, Some(choice.screen), detail)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The gesture that uses a control of the present screen, if it is in view.
    fn gesture_for(&self, choice: Choice) -> Option<(Action, Approach)> {
        let screen = self.model.screen(choice.screen);
        let (control, Here { sight, arrival }) = (&screen.controls[choice.control], self.here.as_ref()?);
        let middle = control.bounds.centre();
        let action = match control.kind {
            Kind::Back => System::of(self.phone).back(),
            Kind::Outside => Action::tap(middle),
            Kind::PullUp => Action::swipe(middle, ScreenPoint::new(middle.x, middle.y - 0.35)),
            Kind::NextPage => Action::fling(ScreenPoint::new(0.82, 0.45), ScreenPoint::new(0.2, 0.45)),
            Kind::More => return (screen.scrolls_to(choice.control) == 0.0).then(|| self.scroll(SCROLL)),
            Kind::Target(_) => {
                let index = arrival.controls.iter().position(|&it| it == Some(choice.control))?;
                let target = &sight.targets[index].target;
                Action::tap(target.touch_at).aimed_at(target.bounds)
            }
        };
        Some((action, Approach::Control(choice.control)))
    }

    /// Scrolls towards a control or unfolds it. If that cannot be done or does not help, it counts against it.
    fn uncover(&mut self, choice: Choice, purpose: String) -> Result<(), Halt> {
        let screen = self.model.screen(choice.screen);
        let scrolls = screen.scrolls_to(choice.control);
        let unfolding = screen.controls[choice.control]
            .behind
            .and_then(|control| self.gesture_for(Choice { control, ..choice }));
        let unfolds = unfolding.is_some();
        let response = match unfolding.or((scrolls != 0.0).then(|| self.scroll(SCROLL.copysign(scrolls)))) {
            Some((action, approach)) => self.step(action.because(purpose), approach)?,
            None => Some(Response::Unchanged),
        };
        let in_view = self.model.trail.last() == Some(&choice.screen) && self.gesture_for(choice).is_some();
        if response == Some(Response::Unchanged) || response.is_some() && unfolds && !in_view {
            self.model.control_mut(choice.screen, choice.control).failures += MOST_FAILURES.div_ceil(2);
        }
        Ok(())
    }

    fn scroll(&self, by: f64) -> (Action, Approach) {
        let area = self.seen.layout.top_layer.unwrap_or(ScreenRect::WHOLE);
        let at = |offset: f64| ScreenPoint::new(area.centre().x, area.centre().y + offset * area.height());
        (Action::scroll(at(by / 2.0), at(-by / 2.0)), Approach::Scroll(by * area.height()))
    }

    fn purpose(&self, choice: Choice, goal: Choice) -> String {
        let screen = self.model.screen(goal.screen);
        let what = screen.controls[goal.control].name();
        if choice == goal { format!("try {what}") } else { format!("walk to {what} on \"{}\"", screen.title) }
    }

    fn effect_of(&self, from: ScreenId, response: Response) -> (Effect, f64) {
        let Some(Here { arrival, .. }) = &self.here else { return (Effect::Leaves, 0.0) };
        let to = arrival.screen;
        match response {
            _ if arrival.is_new => {
                (Effect::Opens(to), if self.model.screen(to).is_overlay { OVERLAY_NEWS } else { 1.0 })
            }
            _ if to != from => (Effect::Opens(to), 0.0),
            Response::Unchanged => (Effect::None, 0.0),
            _ => (Effect::InPlace, if arrival.revealed > 2 { UNFOLDING_NEWS } else { 0.0 }),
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

    fn save_screen(&self, id: ScreenId) -> Result<(), RunError> {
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
