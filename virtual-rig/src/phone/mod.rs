//! The phone under test: an iOS-like or Android-like shell around a web app or a recorded app.
//!
//! The phone is lazy. Touches wait in a queue, and it lives through them only when somebody asks for
//! a picture or when they are too old to be asked about. So nothing is drawn that no camera sees.

mod app;
mod compositor;
mod device;
mod error;
mod finger;
mod geometry;
mod recorded;
mod sheet;
mod shell;
mod spec;
#[cfg(test)]
mod tests;
mod truth;
mod web;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use error::PhoneError;
pub use spec::{AppSource, Phase, PhoneSpec, Shell, TouchEvent};
pub use truth::{Foreground, Gesture, PageText, PageTruth, PhoneTruth};

use crate::picture::Picture;
use device::Device;

/// How far into the past a camera may look.
const MEMORY: Duration = Duration::from_millis(300);

/// A simulated phone. Times count from power-on.
pub struct Phone {
    device: Device,
    waiting: VecDeque<(Duration, TouchEvent)>,
    drawn: VecDeque<(Duration, Arc<Picture>)>,
}

impl Phone {
    /// Switches a phone on, with its app loaded in the background and the notes pad in front.
    pub fn new(spec: PhoneSpec) -> Result<Self, PhoneError> {
        Ok(Self { device: Device::new(&spec)?, waiting: VecDeque::new(), drawn: VecDeque::new() })
    }

    /// The display's width and height, in portrait.
    pub fn display_mm(&self) -> [f64; 2] {
        self.device.panel().size_mm()
    }

    /// Whether the phone has Android's three buttons in place of gestures.
    pub fn navigation_buttons(&self) -> bool {
        self.device.panel().buttons
    }

    /// The label under the app's icon on the launcher.
    pub fn app_name(&self) -> &str {
        self.device.app_name()
    }

    /// Reports what the digitiser felt. Events must come in time order.
    pub fn touch(&mut self, time: Duration, event: TouchEvent) {
        self.waiting.push_back((time, event));
    }

    /// Lets time pass.
    pub fn advance_to(&mut self, time: Duration) {
        self.live_until(time.saturating_sub(MEMORY));
    }

    /// What the panel showed at `time`, in portrait: the same `Arc` for as long as nothing changes.
    ///
    /// `time` may be up to 300 ms in the past. A time before one already asked about gets the
    /// picture last drawn by then.
    pub fn screen_at(&mut self, time: Duration) -> Arc<Picture> {
        if time < self.device.now()
            && let Some((_, picture)) = self.drawn.iter().rfind(|(drawn_at, _)| *drawn_at <= time)
        {
            return picture.clone();
        }
        self.live_until(time);
        let picture = self.device.picture();
        while self.drawn.get(1).is_some_and(|(drawn_at, _)| *drawn_at + MEMORY < time) {
            self.drawn.pop_front();
        }
        self.drawn.push_back((self.device.now(), picture.clone()));
        picture
    }

    /// Somebody unlocks the phone and opens the app, if there is one.
    pub fn open_app(&mut self, time: Duration) {
        self.live_until(time);
        self.device.open_by_hand(Foreground::App);
    }

    /// Somebody unlocks the phone and opens a blank note.
    pub fn open_notes(&mut self, time: Duration) {
        self.live_until(time);
        self.device.open_by_hand(Foreground::Notes);
    }

    /// Somebody locks the phone, or wakes and unlocks it.
    pub fn set_screen_on(&mut self, time: Duration, on: bool) {
        self.live_until(time);
        self.device.set_screen_on(on);
    }

    /// Somebody turns the content of the notes pad and of web apps, so that the panel's top is on its left.
    pub fn set_landscape(&mut self, time: Duration, landscape: bool) {
        self.live_until(time);
        self.device.set_landscape(landscape);
    }

    /// Sets how long the phone stays lit without a touch: five minutes at first, for ever with `None`.
    pub fn set_auto_lock(&mut self, after: Option<Duration>) {
        self.device.set_auto_lock(after);
    }

    /// What really happened, up to the latest picture taken or 300 ms ago, whichever is later.
    pub fn truth(&self) -> PhoneTruth {
        self.device.truth()
    }

    /// What a web app in front really shows, at the same moment as [`Self::truth`].
    pub fn inspect(&mut self) -> Option<PageTruth> {
        self.device.inspect()
    }

    fn live_until(&mut self, time: Duration) {
        while let Some((at, event)) = self.waiting.pop_front_if(|(at, _)| *at <= time) {
            self.device.pass_time_to(at);
            self.device.touch(event);
        }
        self.device.pass_time_to(time);
    }
}
