//! The phone's software and the camera that watches it: the half of a rig that is slow to run.

use std::time::Duration;

use opencv::core::Mat;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::Fault;
use crate::fault::{NUDGE_DEG, NUDGE_MM};
use crate::optics::{ArmPose, Camera, PhonePose, Scene};
use crate::phone::{Phone, TouchEvent};
use crate::placement::any_direction;

/// What a robot has done since it was last asked.
pub struct Progress {
    pub(crate) now: Duration,
    pub(crate) events: Vec<(Duration, TouchEvent)>,
    pub(crate) arm: ArmPose,
}

/// A phone and a camera, which follow a [`crate::Robot`] and never act on it.
pub struct Stage {
    /// The phone, for doing what a person at the rig would.
    pub phone: Phone,
    /// The camera, for its timing and its true projection.
    pub camera: Camera,
    camera_dead: bool,
    random: ChaCha8Rng,
}

impl Stage {
    pub(crate) fn new(phone: Phone, camera: Camera, seed: u64) -> Self {
        Self { phone, camera, camera_dead: false, random: ChaCha8Rng::seed_from_u64(!seed) }
    }

    /// Follows a robot to where it has got.
    pub fn catch_up(&mut self, progress: Progress) {
        for (time, event) in progress.events {
            self.phone.touch(time, event);
        }
        self.phone.advance_to(progress.now);
        self.camera.notice_arm(progress.now, &progress.arm);
    }

    /// Renders the frame exposed at a time within the last 300 ms, unless the camera is dead.
    pub fn frame(&mut self, exposed_at: Duration, phone: PhonePose, arm: ArmPose) -> Option<Mat> {
        if self.camera_dead {
            return None;
        }
        let screen = self.phone.screen_at(exposed_at);
        Some(self.camera.render(exposed_at, &Scene { phone, screen: &screen, arm }))
    }

    /// Causes a fault, if it is one of the camera or of the phone's software.
    pub fn inject(&mut self, now: Duration, fault: Fault) {
        if fault == Fault::NudgedCamera {
            let slide = any_direction(&mut self.random) * NUDGE_MM;
            self.camera.nudge(slide.x, slide.y, NUDGE_DEG.copysign(slide.x));
        }
        self.set_lasting(now, fault, true);
    }

    /// Ends a lasting fault.
    pub fn repair(&mut self, now: Duration, fault: Fault) {
        self.set_lasting(now, fault, false);
    }

    fn set_lasting(&mut self, now: Duration, fault: Fault, present: bool) {
        match fault {
            Fault::DeadCamera => self.camera_dead = present,
            Fault::ScreenOff => self.phone.set_screen_on(now, !present),
            Fault::Landscape => self.phone.set_landscape(now, present),
            _ => {}
        }
    }
}
