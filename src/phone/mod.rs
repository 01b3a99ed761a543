//! The phone on a calibrated rig: look at it, touch it, and wait for it to settle.

mod action;
mod alignment;
mod glimpse;
mod settling;

use std::cell::Cell;
use std::time::Duration;

use calibration::{ScreenPoint, ScreenRect, content_turns};
use opencv::core::Mat;

pub use action::Action;
pub use glimpse::{Change, Glimpse};

use crate::calibrate::Calibration;
use crate::camera::Frame;
use crate::config::PhoneSettings;
use crate::rig::{Rig, RigError};
use crate::run::{FrameId, Response, RunLog, Step, Timings};
use crate::vision::{Eyes, Fingerprint, Layout, TextLine};
use alignment::Alignment;
use settling::Expectation;

/// Whether the screen came to rest with something on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stillness {
    /// It stopped changing.
    Settled,
    /// It kept changing, as a video does.
    Restless,
    /// It stayed all but empty, with something small turning on it.
    Spinning,
    /// It stayed empty.
    Blank,
}

/// The screen at one moment, with the arm out of the way.
#[derive(Debug)]
pub struct Observation {
    /// The upright, rectified picture.
    pub screen: Mat,
    /// When it was exposed, in rig time.
    pub exposed_at: Duration,
    /// Its widgets and targets. [`Phone::read`] gives its text.
    pub layout: Layout,
    /// For comparing it with other moments.
    pub glimpse: Glimpse,
    /// How the wait for it ended.
    pub stillness: Stillness,
    /// Keeps the picture out of the run folder, as for anything outside the app.
    pub private: bool,
    saved_as: Cell<Option<FrameId>>,
}

/// A gesture that has been queued. Pass it to [`Phone::settle`].
#[must_use]
pub struct Pending {
    action: Action,
    before: Glimpse,
    began: Duration,
    /// As planned.
    travel: Duration,
    contact: Duration,
}

/// What a gesture led to.
#[derive(Debug)]
pub struct Outcome {
    /// What was done.
    pub action: Action,
    /// How the screen answered.
    pub response: Response,
    /// The screen afterwards.
    pub seen: Observation,
    /// When the arm set off, in rig time.
    pub began: Duration,
    /// Where the time went.
    pub timings: Timings,
}

/// A phone that can be seen and touched.
pub struct Phone {
    rig: Rig,
    alignment: Alignment,
    eyes: Eyes,
    /// How long after a touch an unchanged screen is given to answer. It grows for a slow app.
    patience: Duration,
    last_touch_ended: Duration,
    /// When the last look ended, from which the caller's thinking is counted.
    last_seen: Duration,
}

impl Phone {
    /// Finds the arm and the display with the camera. It touches nothing.
    pub fn open(mut rig: Rig, calibration: Calibration, eyes: Eyes) -> Result<Self, RigError> {
        let alignment = Alignment::start(&mut rig, calibration)?;
        let now = rig.now();
        Ok(Self {
            rig,
            alignment,
            eyes,
            patience: settling::FIRST_PATIENCE,
            last_touch_ended: now,
            last_seen: now,
        })
    }

    /// Rig time.
    pub fn now(&self) -> Duration {
        self.rig.now()
    }

    /// The phone's system.
    pub fn settings(&self) -> PhoneSettings {
        self.rig.config.phone
    }

    /// The upright screen's width and height.
    pub fn display_mm(&self) -> [f64; 2] {
        self.alignment.display_mm()
    }

    /// The calibration, with any nudges corrected.
    pub fn calibration(&self) -> &Calibration {
        &self.alignment.calibration
    }

    /// The nudges and lost steps that have been corrected since the last call.
    pub fn take_incidents(&mut self) -> Vec<String> {
        std::mem::take(&mut self.alignment.incidents)
    }

    /// Waits for the screen to be still, and finds what is on it.
    pub fn look(&mut self) -> Result<Observation, RigError> {
        let arrived = self.rig.withdraw(self.calibration().lookout)?;
        let (frame, stillness) = self.watch(arrived, None)?;
        self.observe(frame, stillness)
    }

    /// Gives the screen up to `patience` to move on from `seen`, and then looks.
    pub fn look_for_change(
        &mut self,
        seen: &Observation,
        patience: Duration,
    ) -> Result<Observation, RigError> {
        let now = self.now();
        let expectation = Expectation { before: &seen.glimpse, touched: None, until: now + patience };
        let (frame, stillness) = self.watch(now, Some(expectation))?;
        self.observe(frame, stillness)
    }

    /// Queues `action`, unless the screen is no longer the `expected` one. Then it touches nothing and
    /// returns `None`: look again.
    pub fn touch(&mut self, action: Action, expected: &Observation) -> Result<Option<Pending>, RigError> {
        let frame = self.rig.frame_after(expected.exposed_at)?;
        let frame = self.alignment.correct(&mut self.rig, frame)?;
        let before = Glimpse::of(&self.alignment.rectify(&frame.image)?)?;
        if expected.stillness != Stillness::Restless
            && expected.glimpse.change_to(&before)?.share() > settling::STALE_SHARE
        {
            self.note_late_answer(frame.exposed_at);
            return Ok(None);
        }
        let began = self.now();
        let strokes: Vec<_> =
            action.strokes.iter().map(|stroke| self.alignment.as_calibrated(stroke)).collect();
        let travel = self.alignment.calibration.queue(&mut self.rig, &strokes)?;
        let contact = self.rig.gate.estimate().saturating_sub(travel);
        Ok(Some(Pending { action, before, began, travel, contact }))
    }

    /// Gets the arm out of the way, and watches until the screen has answered or plainly will not.
    pub fn settle(&mut self, pending: Pending) -> Result<Outcome, RigError> {
        let Pending { action, before, began, travel, contact } = pending;
        let thinking = began.saturating_sub(self.last_seen);
        let arrived = self.rig.withdraw(self.calibration().lookout)?;
        if action.secret {
            self.rig.gate.forget_transcript();
        }
        self.last_touch_ended = (began + travel + contact).min(arrived);
        let touched: Option<ScreenPoint> = action.strokes.first().map(|stroke| stroke.start);
        let (frame, stillness) = self.watch(
            arrived,
            Some(Expectation { before: &before, touched, until: self.last_touch_ended + self.patience }),
        )?;
        let settled = self.now();
        let seen = self.observe(frame, stillness)?;
        let response = match stillness {
            Stillness::Restless | Stillness::Spinning => Response::NeverSettled,
            _ if before.change_to(&seen.glimpse)?.is_real(touched) => Response::Changed,
            _ => Response::Unchanged,
        };
        let timings = Timings {
            travel_s: (arrived - began).saturating_sub(contact).as_secs_f64(),
            contact_s: contact.as_secs_f64(),
            settle_s: (settled - arrived).as_secs_f64(),
            computing_s: (thinking + self.last_seen - settled).as_secs_f64(),
        };
        Ok(Outcome { action, response, seen, began, timings })
    }

    /// [`Phone::touch`] and [`Phone::settle`] together.
    pub fn perform(&mut self, action: Action, expected: &Observation) -> Result<Option<Outcome>, RigError> {
        self.touch(action, expected)?.map(|pending| self.settle(pending)).transpose()
    }

    /// The lines of text within a part of the screen. Lines that were read before cost nothing.
    pub fn read(&mut self, seen: &Observation, within: ScreenRect) -> Result<Vec<TextLine>, RigError> {
        Ok(self.eyes.read(&seen.screen, &seen.layout, within)?)
    }

    /// What tells this screen from others.
    pub fn fingerprint(&mut self, seen: &Observation) -> Result<Fingerprint, RigError> {
        Ok(self.eyes.fingerprint(&seen.screen, &seen.layout)?)
    }

    /// Turns with the content, if it looks turned and its text then reads better. Returns whether it did.
    fn follow_rotation(&mut self, frame: &Mat, screen: &Mat) -> Result<bool, RigError> {
        let Some(guess) = content_turns(screen)?.filter(|&turns| turns != 0) else { return Ok(false) };
        let mut best = (0, self.legibility(screen)?);
        for turns in [guess, (guess + 2) % 4] {
            let legibility = self.legibility(&self.alignment.rectify_turned(frame, turns)?)?;
            if legibility > best.1 {
                best = (turns, legibility);
            }
        }
        self.alignment.turn(best.0);
        Ok(best.0 != 0)
    }

    /// How many letters can be read with confidence.
    fn legibility(&mut self, screen: &Mat) -> Result<usize, RigError> {
        let layout = self.eyes.layout(screen)?;
        let lines = self.eyes.read(screen, &layout, ScreenRect::WHOLE)?;
        Ok(lines
            .iter()
            .filter(|line| line.confidence > 0.85)
            .map(|line| line.text.chars().count().saturating_sub(1))
            .sum())
    }

    fn observe(&mut self, frame: Frame, stillness: Stillness) -> Result<Observation, RigError> {
        let frame = self.alignment.correct(&mut self.rig, frame)?;
        let mut screen = self.alignment.rectify(&frame.image)?;
        if self.follow_rotation(&frame.image, &screen)? {
            screen = self.alignment.rectify(&frame.image)?;
        }
        let (layout, glimpse) = (self.eyes.layout(&screen)?, Glimpse::of(&screen)?);
        self.last_seen = self.now();
        Ok(Observation {
            screen,
            exposed_at: frame.exposed_at,
            layout,
            glimpse,
            stillness,
            private: false,
            saved_as: Cell::new(None),
        })
    }
}

impl Observation {
    /// Keeps the picture in the run folder, once, unless it is private.
    pub fn save(&self, log: &RunLog) -> Result<Option<FrameId>, RigError> {
        if self.saved_as.get().is_none() && !self.private {
            self.saved_as.set(Some(log.save_frame(&self.screen)?));
        }
        Ok(self.saved_as.get())
    }
}

impl Outcome {
    /// Writes the step to `log`, `rig_s` into the run, and returns its number.
    pub fn record(&self, log: &RunLog, before: &Observation, rig_s: f64) -> Result<u32, RigError> {
        let Action { gesture, strokes, target, reason, secret } = &self.action;
        let frame = |seen: &Observation| if *secret { Ok(None) } else { seen.save(log) };
        let (before, outside) = (frame(before)?, before.private);
        if self.response == Response::Unchanged && !outside {
            self.seen.saved_as.set(before);
        }
        Ok(log.add_step(&Step {
            rig_s,
            wall_time: jiff::Timestamp::now(),
            gesture: *gesture,
            strokes: strokes.iter().map(|stroke| stroke.points()).collect(),
            secret: *secret,
            target: *target,
            reason: reason.clone(),
            before,
            after: frame(&self.seen)?,
            response: self.response,
            timings: self.timings,
        })?)
    }
}
