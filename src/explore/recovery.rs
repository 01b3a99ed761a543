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
/// An app's first screen may be a splash if it has no more targets than this, and is given this long to go.
const SPLASH_TARGETS: usize = 3;
const SPLASH: Duration = Duration::from_secs(6);
const MOST_RESTARTS: u32 = 3;
/// An icon's middle is this far above its label's.
const ICON_ABOVE_LABEL_MM: f64 = 7.0;

impl Explorer<'_> {
    /// Visits the home screen, so as to know it if the app closes, and comes back.
    pub fn learn_home_screen(&mut self) -> Result<(), Halt> {
        // Until then there is no telling whether this is the app.
        self.seen.private = true;
        self.whereabouts = Whereabouts::of(self.phone, &self.seen, None, self.app)?;
        let was_open = self.go_home("learn the home screen")?;
        if self.whereabouts == Whereabouts::LockScreen {
            return Err(RigError::Locked.into());
        }
        self.whereabouts = Whereabouts::HomeScreen;
        (self.home_screen, self.icon) = (Some(self.seen.glimpse.clone()), self.find_icon()?);
        if !was_open && self.icon.is_none() {
            // The app that was used last may be anybody's.
            return Err(RigError::AppNotOpening.into());
        }
        self.return_to_app()
    }

    /// By the link back to the app or by its icon, and else as the app used last.
    pub fn return_to_app(&mut self) -> Result<(), Halt> {
        for _ in 0..TRIES {
            let actions = match (self.whereabouts, self.icon) {
                (Whereabouts::LinkedApp(at), _) | (Whereabouts::HomeScreen, Some(at)) => {
                    vec![Action::tap(at)]
                }
                _ => System::of(self.phone).last_app(),
            };
            self.perform_all(actions, "open the app", true)?;
            if !self.seen.private {
                self.wait_out_splash()?;
                self.unanswered = (0, false);
                return self.take_bearings(Approach::Other);
            }
        }
        Err(RigError::AppNotOpening.into())
    }

    fn wait_out_splash(&mut self) -> Result<(), RigError> {
        if self.seen.layout.targets.len() > SPLASH_TARGETS {
            return Ok(());
        }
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
        // A dialog may rightly ignore both the back gesture and what lies behind it.
        let screen = self.model.trail.last().copied();
        let can_go_back =
            self.model.trail.len() > 1 && screen.is_some_and(|id| !self.model.screen(id).is_overlay);
        self.prove_stylus()?;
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
            return self.finish("no way leads to the targets that are left");
        }
        let back = System::of(self.phone).back().because("look for a way to untried targets");
        if self.restarts % 2 == 1 && self.step(back, Approach::Other)? != Some(Response::Unchanged) {
            return Ok(());
        }
        self.restart()
    }

    /// Closes the app and opens it again. Without its icon it could not be found again, so it is left open.
    fn restart(&mut self) -> Result<(), Halt> {
        if self.icon.is_none() || self.whereabouts != Whereabouts::App {
            return Ok(());
        }
        self.perform_all(System::of(self.phone).close_app(), "restart the app", false)?;
        if self.whereabouts != Whereabouts::HomeScreen {
            self.prove_stylus()?;
        }
        self.model.trail.clear();
        self.return_to_app()
    }

    /// Ends the run, unless it only seems done because the stylus has died.
    pub fn finish(&mut self, why: &'static str) -> Result<(), Halt> {
        if self.unanswered.0 >= UNANSWERED_IF_KNOWN {
            self.prove_stylus()?;
            self.return_to_app()?;
        }
        Err(Halt::Finished(why))
    }

    /// Leaves the app for the home screen, which no app can prevent.
    fn prove_stylus(&mut self) -> Result<(), Halt> {
        if self.go_home("see whether the stylus still works")? {
            Ok(())
        } else {
            Err(RigError::StylusDead.into())
        }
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

    /// Makes gestures that pass through the system's screens, and end in the app if `opens_app`. It
    /// stops if one does nothing, since the next would land on the wrong screen.
    fn perform_all(&mut self, actions: Vec<Action>, reason: &str, opens_app: bool) -> Result<(), Halt> {
        let count = actions.len();
        for (number, action) in (1..).zip(actions) {
            if self.insist(action.because(reason), !opens_app || number < count)? == Response::Unchanged {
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

    /// The app's icon on the home screen in view, unless its name is unknown or under two icons.
    fn find_icon(&mut self) -> Result<Option<ScreenPoint>, RigError> {
        let Some(name) = self.app.name.as_deref().map(normalised) else { return Ok(None) };
        let lines = self.phone.read(&self.seen, ScreenRect::WHOLE)?;
        let mut labels = lines.iter().filter(|line| same_label(&normalised(&line.text), &name));
        let label = labels.next().filter(|_| labels.next().is_none()).map(|line| line.bounds.centre());
        Ok(label.map(|at| ScreenPoint::new(at.x, at.y - ICON_ABOVE_LABEL_MM / self.phone.display_mm()[1])))
    }
}
