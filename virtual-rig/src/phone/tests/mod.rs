//! The phone as a finger and an eye meet it.

mod demo_shop;
mod recorded;
mod shell;
mod web;

use std::sync::Arc;
use std::time::Duration;

use super::*;

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Somebody holding a phone. Places are fractions of the display.
struct User {
    phone: Phone,
    now: Duration,
}

impl User {
    fn new(shell: Shell, app: AppSource) -> Self {
        Self::with(PhoneSpec { shell, app, seed: 1, slow_loading: false })
    }

    fn with(spec: PhoneSpec) -> Self {
        let mut user = Self { phone: Phone::new(spec).unwrap(), now: Duration::ZERO };
        user.phone.open_app(user.now);
        user.wait(ms(500));
        user
    }

    /// Waits, and looks.
    fn wait(&mut self, time: Duration) -> Arc<Picture> {
        self.now += time;
        self.phone.advance_to(self.now);
        self.phone.screen_at(self.now)
    }

    fn feel(&mut self, after: Duration, phase: Phase, [x, y]: [f64; 2]) {
        let [width, height] = self.phone.display_mm();
        self.now += after;
        self.phone.touch(self.now, TouchEvent { phase, at_mm: [x * width, y * height] });
    }

    fn press(&mut self, at: [f64; 2], hold: Duration) {
        self.feel(ms(0), Phase::Down, at);
        self.feel(hold, Phase::Up, at);
    }

    fn tap(&mut self, at: [f64; 2]) {
        self.press(at, ms(90));
        self.wait(ms(700));
    }

    /// Moves for 300 ms, rests, and lifts.
    fn stroke(&mut self, from: [f64; 2], to: [f64; 2], rest: Duration) {
        self.feel(ms(0), Phase::Down, from);
        for step in 1..=30 {
            let along = |axis: usize| from[axis] + (to[axis] - from[axis]) * f64::from(step) / 30.0;
            self.feel(ms(10), Phase::Move, [along(0), along(1)]);
        }
        self.feel(rest, Phase::Up, to);
        self.wait(ms(700));
    }

    fn swipe(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.stroke(from, to, ms(0));
    }

    fn swipe_back(&mut self) {
        self.swipe([0.01, 0.5], [0.6, 0.5]);
    }

    fn swipe_home(&mut self) {
        self.swipe([0.5, 0.99], [0.5, 0.6]);
    }

    fn swipe_to_last_app(&mut self) {
        self.swipe([0.2, 0.99], [0.8, 0.99]);
    }

    fn line(&mut self, text: &str) -> Option<[f64; 4]> {
        self.phone.inspect()?.text_lines.into_iter().find(|line| line.text == text).map(|line| line.bounds)
    }

    fn sees(&mut self, text: &str) -> bool {
        self.line(text).is_some()
    }

    fn place_of(&mut self, text: &str) -> [f64; 2] {
        let [x0, y0, x1, y1] =
            self.line(text).unwrap_or_else(|| panic!("no {text:?} in {:?}", self.phone.inspect()));
        [(x0 + x1) / 2.0, (y0 + y1) / 2.0]
    }

    fn tap_text(&mut self, text: &str) {
        let at = self.place_of(text);
        self.tap(at);
    }

    fn foreground(&self) -> Foreground {
        self.phone.truth().foreground
    }

    fn screen(&self) -> String {
        self.phone.truth().screen
    }
}

fn colour_at(picture: &Picture, [x, y]: [f64; 2]) -> [u8; 3] {
    let (x, y) = ((x * f64::from(picture.width)) as u32, (y * f64::from(picture.height)) as u32);
    picture.rgb.as_chunks().0[(y * picture.width + x) as usize]
}
