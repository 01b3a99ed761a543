//! The loop: choose, touch, see where that led, and write it down.

use std::collections::HashSet;
use std::time::Duration;

use calibration::{ScreenPoint, ScreenRect};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::model::{Approach, Arrival, Model, SCROLL};
use super::planner::{self, Choice, MOST_FAILURES, Plan};
use super::screen::{Effect, Kind};
use super::sight::Sight;
use super::symptoms::symptom;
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
/// A screen of which less than this share differs from the home screen is the home screen.
const HOME_SCREEN_SHARE: f64 = 0.03;
/// What a new dialog or menu is worth, and a change that shows new controls, next to a new screen.
const OVERLAY_NEWS: f64 = 0.4;
const UNFOLDING_NEWS: f64 = 0.15;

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
    pub model: Model,
    pub home_screen: Option<Glimpse>,
    /// Touches in a row that changed nothing, and whether one of them had worked before.
    pub unanswered: (u32, bool),
    /// Fresh starts since anything new was tried.
    pub restarts: u32,
    log: &'a RunLog,
    /// `None` outside the app.
    here: Option<Here>,
    /// The goal of the present walk, and the steps that it may still take.
    walk: Option<(Choice, f64)>,
    looks: u32,
    reported: HashSet<(String, Option<ScreenId>)>,
    random: ChaCha8Rng,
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
            phone,
            app,
            model: Model::of(run.log.states(MODEL_KEY)?),
            home_screen: None,
            unanswered: (0, false),
            restarts: 0,
            log: &run.log,
            here: None,
            walk: None,
            looks: 0,
            reported: earlier_findings.iter().map(|it| (it.kind.to_string(), it.screen)).collect(),
            random: ChaCha8Rng::seed_from_u64(run.seed),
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
        match planner::plan(&self.model, &visible, &mut self.random) {
            Plan::Exhausted => Err(Halt::Finished("every target has been tried")),
            Plan::Stranded => self.start_afresh(),
            Plan::Go { goal, next, steps } => {
                self.pace(goal, steps);
                self.operate(Choice { screen: at, control: next }, goal)
            }
        }
    }

    /// Counts a step of the walk, and holds it against `goal` if that takes too long.
    fn pace(&mut self, goal: Choice, steps: f64) {
        // Goals take turns on a walk that goes in circles, so the allowance outlives any one of them.
        let left = self.walk.map_or(steps + WALK_SLACK, |walk| walk.1 - 1.0);
        self.walk = Some((goal, left)).filter(|_| left > 0.0);
        if self.walk.is_none() {
            self.model.control_mut(goal.screen, goal.control).failures += 1;
            self.model.trail.drain(..self.model.trail.len().saturating_sub(1));
        }
    }

    /// Uses a control of the present screen, or scrolls towards it.
    fn operate(&mut self, choice: Choice, goal: Choice) -> Result<(), Halt> {
        let screen = self.model.screen(choice.screen);
        let (control, purpose) = (&screen.controls[choice.control], self.purpose(choice, goal));
        let target = self.here.as_ref().and_then(|here| {
            let index = here.arrival.controls.iter().position(|&it| it == Some(choice.control))?;
            Some(&here.sight.targets[index].target)
        });
        let scrolls = planner::scrolls_to(screen, control);
        let (action, approach) = match (control.kind, target) {
            (Kind::Back, _) => (System::of(self.phone).back(), Approach::Touch),
            (Kind::Outside, _) => (Action::tap(control.bounds.centre()), Approach::Touch),
            (_, Some(target)) => (Action::tap(target.touch_at).aimed_at(target.bounds), Approach::Touch),
            (Kind::More, _) if scrolls == 0.0 => (self.scroll(SCROLL), Approach::Scroll(SCROLL)),
            _ => return self.scroll_towards(choice, scrolls, purpose),
        };
        let known = control.effect;
        let Some(response) = self.step(action.because(purpose), approach)? else { return Ok(()) };
        let (effect, news) = self.effect_of(choice.screen, response);
        self.model.learn(choice.screen, choice.control, effect, news);
        self.save_screen(choice.screen)?;
        if known.is_none() && choice == goal {
            (self.walk, self.restarts) = (None, 0);
        }
        self.unanswered.1 |= effect == Effect::None && matches!(known, Some(Effect::Opens(_)));
        let control = &self.model.screen(choice.screen).controls[choice.control];
        if effect == Effect::Leaves && !control.is_exit() {
            let detail = format!("the app closed after a touch on {}", name(&control.label, control.kind));
            self.report(FindingKind::Crash, Some(choice.screen), detail)?;
        }
        Ok(())
    }

    /// Scrolls towards a control that is not in view, and gives it up if it is not where it should be.
    fn scroll_towards(&mut self, choice: Choice, scrolls: f64, purpose: String) -> Result<(), Halt> {
        let by = SCROLL.copysign(scrolls);
        let response = match scrolls == 0.0 {
            true => Some(Response::Unchanged),
            false => self.step(self.scroll(by).because(purpose), Approach::Scroll(by))?,
        };
        if response == Some(Response::Unchanged) {
            self.model.control_mut(choice.screen, choice.control).failures += MOST_FAILURES.div_ceil(2);
        }
        Ok(())
    }

    fn scroll(&self, by: f64) -> Action {
        let area = self.seen.layout.top_layer.unwrap_or(ScreenRect::WHOLE);
        let at = |offset: f64| ScreenPoint::new(area.centre().x, area.centre().y + offset * area.height());
        Action::scroll(at(by / 2.0), at(-by / 2.0))
    }

    fn purpose(&self, choice: Choice, goal: Choice) -> String {
        let screen = self.model.screen(goal.screen);
        let control = &screen.controls[goal.control];
        let what = name(&control.label, control.kind);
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
            _ => (Effect::InPlace, if arrival.revealed > 1 { UNFOLDING_NEWS } else { 0.0 }),
        }
    }

    /// Makes a gesture inside the app and takes in where it led. `None` if the screen had changed by
    /// itself, so that nothing was touched.
    pub fn step(&mut self, action: Action, approach: Approach) -> Result<Option<Response>, Halt> {
        let response = self.perform(action, false)?;
        let approach = match response {
            Some(Response::Unchanged) => Approach::Stayed,
            Some(_) => approach,
            None => Approach::Touch,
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
        self.check_budget()?;
        if self.looks >= MOST_LOOKS {
            self.seen.stillness = Stillness::Restless;
        }
        let Some(mut outcome) = self.phone.perform(action, &self.seen)? else {
            self.looks += 1;
            let private = self.seen.private;
            self.seen = self.phone.look()?;
            self.seen.private = private;
            return Ok(None);
        };
        self.looks = 0;
        outcome.seen.private = leaves || self.is_home_screen(&outcome.seen)?;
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

    /// Works out which screen is in view, and records it with any fault that it shows.
    pub fn take_bearings(&mut self, approach: Approach) -> Result<(), Halt> {
        let (step, from) = (self.log.step_count(), self.here.take().map(|here| here.arrival.screen));
        self.seen.private = self.is_home_screen(&self.seen)?;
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

    pub fn is_home_screen(&self, seen: &Observation) -> Result<bool, RigError> {
        let Some(home) = &self.home_screen else { return Ok(false) };
        Ok(home.change_to(&seen.glimpse)?.share() < HOME_SCREEN_SHARE)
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

fn name(label: &str, kind: Kind) -> String {
    const LONGEST: usize = 40;
    match kind {
        Kind::Target(_) if !label.is_empty() => {
            format!("\"{}\"", label.chars().take(LONGEST).collect::<String>())
        }
        Kind::Target(kind) => format!("an unlabelled {}", kind.name().replace('_', " ")),
        Kind::More => "scrolling down".into(),
        Kind::Back | Kind::Outside => "going back".into(),
    }
}
