//! A person's finger on the virtual phone. Places are fractions of the display.

use std::time::Duration;

use opencv::core::Mat;
use opencv::imgproc;
use opencv::prelude::*;
use virtual_rig::phone::{PageTruth, Phase, Phone, PhoneSpec, TouchEvent};

use crate::bench::BenchError;

pub struct Hand {
    phone: Phone,
    now: Duration,
}

impl Hand {
    /// Switches a phone on and opens its app.
    pub fn start(spec: &PhoneSpec) -> Result<Self, BenchError> {
        let mut hand = Self { phone: Phone::new(spec.clone())?, now: Duration::ZERO };
        hand.phone.set_auto_lock(None);
        hand.phone.open_app(hand.now);
        hand.wait(4000);
        Ok(hand)
    }

    pub fn page(&mut self) -> Option<PageTruth> {
        self.phone.inspect()
    }

    pub fn sees_keyboard(&self) -> bool {
        self.phone.truth().keyboard_shown
    }

    pub fn screenshot(&mut self) -> opencv::Result<Mat> {
        let picture = self.phone.screen_at(self.now);
        let (flat, mut bgr) = (Mat::from_slice(&picture.rgb)?, Mat::default());
        imgproc::cvt_color_def(&flat.reshape(3, picture.height as i32)?, &mut bgr, imgproc::COLOR_RGB2BGR)?;
        Ok(bgr)
    }

    pub fn tap(&mut self, at: [f64; 2]) {
        self.touch(Phase::Down, at, 80);
        self.touch(Phase::Up, at, 0);
        self.wait(2000);
    }

    /// Rests before it lifts, so that nothing coasts.
    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        const STEPS: u32 = 6;
        self.touch(Phase::Down, from, 40);
        for step in 1..=STEPS {
            let at =
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / f64::from(STEPS));
            self.touch(Phase::Move, at, if step == STEPS { 200 } else { 40 });
        }
        self.touch(Phase::Up, to, 0);
        self.wait(1000);
    }

    pub fn go_back(&mut self) {
        self.drag([0.01, 0.5], [0.6, 0.5]);
    }

    fn touch(&mut self, phase: Phase, [x, y]: [f64; 2], then_ms: u64) {
        let [width, height] = self.phone.display_mm();
        self.phone.touch(self.now, TouchEvent { phase, at_mm: [x * width, y * height] });
        self.now += Duration::from_millis(then_ms);
    }

    fn wait(&mut self, ms: u64) {
        self.now += Duration::from_millis(ms);
        self.phone.advance_to(self.now);
    }
}
