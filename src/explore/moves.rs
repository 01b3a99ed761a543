//! Carries out the planner's choices, and learns from what they do.

use calibration::{ScreenPoint, ScreenRect};

use super::control::{Effect, Kind, MOST_FAILURES};
use super::explorer::{Explorer, Halt, Here};
use super::model::Approach;
use super::planner::{self, Choice, Plan};
use super::safety::may_swipe;
use super::screen::SCROLL;
use super::whereabouts::Whereabouts;
use crate::operate::System;
use crate::phone::Action;
use crate::run::{FindingKind, Response, ScreenId};

/// A walk that takes this many steps more than planned has gone wrong.
const WALK_SLACK: f64 = 3.0;
/// What a new dialog or menu is worth, and a change that shows new controls, next to a new screen.
const OVERLAY_NEWS: f64 = 0.3;
const UNFOLDING_NEWS: f64 = 0.1;

impl Explorer<'_> {
    /// Takes one step towards the most promising control.
    pub fn advance(&mut self) -> Result<(), Halt> {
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
            Kind::NextPage if !may_swipe(sight) => return None,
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
}
