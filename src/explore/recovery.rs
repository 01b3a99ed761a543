//! Getting into the app, and back to it after it has closed, frozen or trapped the explorer.

use std::time::Duration;

use calibration::{ScreenPoint, ScreenRect};

use super::explorer::{Explorer, Halt};
use super::model::Approach;
use super::whereabouts::Whereabouts;
use super::words::{normalised, same_label};
use crate::operate::System;
use crate::phone::Action;
use crate::rig::RigError;
use crate::run::{FindingKind, Response};

/// Touches in a row that change nothing before the stylus and the app are put to the test: few if one of
/// them used to work, many otherwise, since a screen may simply have dead buttons.
const UNANSWERED_IF_KNOWN: u32 = 3;
const UNANSWERED: u32 = 14;
/// Any one touch may be lost.
const TRIES: usize = 3;
/// How long an app's first screen is suspected of being a splash.
const SPLASH: Duration = Duration::from_millis(1500);
const MOST_RESTARTS: u32 = 3;
/// An icon's middle is this far above its label's.
const ICON_ABOVE_LABEL_MM: f64 = 7.0;

impl Explorer<'_> {
    /// Visits the home screen, so as to know it if the app closes, and comes back.
    pub fn learn_home_screen(&mut self) -> Result<(), Halt> {
        // Until then there is no telling whether this is the app.
        self.seen.private = true;
        self.whereabouts = Whereabouts::of(self.phone, &self.seen, None, self.app)?;
        self.go_home("learn the home screen")?;
        self.home_screen = Some(self.seen.glimpse.clone());
        if self.whereabouts != Whereabouts::LockScreen {
            self.whereabouts = Whereabouts::HomeScreen;
        }
        self.return_to_app()
    }

    /// From the home screen: by the app's icon if its name is known, and else as the app used last.
    pub fn return_to_app(&mut self) -> Result<(), Halt> {
        for _ in 0..TRIES {
            let actions = self
                .icon()?
                .map_or_else(|| System::of(self.phone).last_app(), |icon| vec![Action::tap(icon)]);
            self.perform_all(actions, "open the app")?;
            if !self.seen.private {
                self.wait_out_splash()?;
                self.unanswered = (0, false);
                return self.take_bearings(Approach::Other);
            }
        }
        Err(RigError::AppNotOpening.into())
    }

    fn wait_out_splash(&mut self) -> Result<(), RigError> {
        let mut seen = self.phone.look_for_change(&self.seen, SPLASH)?;
        self.place(&mut seen, false)?;
        self.seen = seen;
        Ok(())
    }

    pub fn seems_stuck(&self) -> bool {
        let (count, used_to_work) = self.unanswered;
        count >= if used_to_work { UNANSWERED_IF_KNOWN } else { UNANSWERED }
    }

    /// Tells dead buttons from a frozen app, and that from a dead stylus.
    pub fn get_unstuck(&mut self) -> Result<(), Halt> {
        let (count, used_to_work) = self.unanswered;
        let back = System::of(self.phone).back().because("see whether the app still answers");
        if self.step(back, Approach::Other)? != Some(Response::Unchanged) {
            return Ok(());
        }
        let (screen, can_go_back) = (self.model.trail.last().copied(), self.model.trail.len() > 1);
        if !self.go_home("see whether the stylus still works")? {
            return Err(RigError::StylusDead.into());
        }
        self.return_to_app()?;
        if used_to_work && can_go_back && self.model.trail.last().copied() == screen {
            let detail =
                format!("{} touches in a row did nothing, though the phone itself answered", count + 1);
            self.report(FindingKind::Freeze, screen, detail)?;
        }
        self.restart()
    }

    /// No known way leads to anything untried: go back, or failing that restart the app.
    pub fn start_afresh(&mut self) -> Result<(), Halt> {
        self.restarts += 1;
        if self.restarts > 2 * MOST_RESTARTS {
            return Err(Halt::Finished("no way leads to the targets that are left"));
        }
        let back = System::of(self.phone).back().because("look for a way to untried targets");
        if self.restarts % 2 == 1 && self.step(back, Approach::Other)? != Some(Response::Unchanged) {
            return Ok(());
        }
        self.restart()
    }

    /// Closes the app and opens it again. Without its name it could not be found again, so it is left open.
    fn restart(&mut self) -> Result<(), Halt> {
        if self.app.name.is_none() || self.whereabouts != Whereabouts::App {
            self.unanswered = (0, false);
            return Ok(());
        }
        self.perform_all_outside(System::of(self.phone).close_app(), "restart the app")?;
        if self.whereabouts != Whereabouts::HomeScreen {
            self.go_home("restart the app")?;
        }
        self.model.trail.clear();
        self.return_to_app()
    }

    /// Returns whether the screen changed, which it does not if the home screen was showing.
    fn go_home(&mut self, reason: &str) -> Result<bool, Halt> {
        for _ in 0..TRIES {
            if self.insist(System::of(self.phone).home().because(reason), true)? != Response::Unchanged {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes gestures that pass through the system's screens, the last of which ends in the app.
    fn perform_all(&mut self, mut actions: Vec<Action>, reason: &str) -> Result<(), Halt> {
        let last = actions.pop();
        self.perform_all_outside(actions, reason)?;
        last.map(|action| self.insist(action.because(reason), false)).transpose().map(drop)
    }

    /// Stops early if one does nothing, since the next would land on the wrong screen.
    fn perform_all_outside(&mut self, actions: Vec<Action>, reason: &str) -> Result<(), Halt> {
        for action in actions {
            if self.insist(action.because(reason), true)? == Response::Unchanged {
                break;
            }
        }
        Ok(())
    }

    /// Makes a system gesture, which means the same whatever the screen has changed to.
    fn insist(&mut self, action: Action, leaves: bool) -> Result<Response, Halt> {
        loop {
            if let Some(response) = self.perform(action.clone(), leaves)? {
                return Ok(response);
            }
        }
    }

    /// What to tap to get to the app: its icon on the home screen, or the link to it in another app.
    fn icon(&mut self) -> Result<Option<ScreenPoint>, RigError> {
        if let Whereabouts::LinkedApp(link) = self.whereabouts {
            return Ok(Some(link));
        }
        let Some(name) = self.app.name.as_deref().map(normalised) else { return Ok(None) };
        let lines = self.phone.read(&self.seen, ScreenRect::WHOLE)?;
        let label = lines
            .iter()
            .find(|line| same_label(&normalised(&line.text), &name))
            .map(|line| line.bounds.centre());
        Ok(label.map(|at| ScreenPoint::new(at.x, at.y - ICON_ABOVE_LABEL_MM / self.phone.display_mm()[1])))
    }
}
