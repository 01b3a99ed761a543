//! A controller, its mechanics and a stylus over a pane of glass: a rig without camera or phone software.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use nalgebra::Vector2;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::controller::Controller;
use crate::fault::{NUDGE_DEG, NUDGE_MM};
use crate::firmware::{TICK, Vector};
use crate::mechanics::Mechanics;
use crate::optics::{ArmPose, PhonePose};
use crate::placement::{TABLE_Z_MM, any_direction, glass_under, place_phone};
use crate::stylus::Stylus;
use crate::wire::Mishap;
use crate::{Digitiser, Fault, Machine, Progress, StylusTruth, rig_toml};

/// How many past positions of the tip are kept, at most one a tick: far more than any camera's delay.
const TRAIL_LENGTH: usize = 2000;
const REFERENCE_DISPLAY_MM: [f64; 2] = [68.0, 147.0];

/// The moving half of a rig. It is cheap to run, and all that a test of a driver needs.
pub struct Robot {
    machine: Machine,
    controller: Controller,
    mechanics: Mechanics,
    stylus: Stylus,
    phone: PhonePose,
    random: ChaCha8Rng,
    now: Duration,
    /// When the tip came to each of its latest positions.
    trail: VecDeque<(Duration, Vector)>,
    cable_pulled: bool,
}

impl Robot {
    /// A machine over the reference phone's glass, which the seed places.
    pub fn new(machine: Machine, seed: u64) -> Self {
        Self::over(REFERENCE_DISPLAY_MM, Digitiser::Reference, machine, seed)
    }

    pub(crate) fn over(display_mm: [f64; 2], digitiser: Digitiser, machine: Machine, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let phone = place_phone(display_mm, &mut random);
        let mut mechanics = Mechanics::new(machine.frame(), &phone, &mut random);
        if machine.starts_off_park() {
            mechanics.slip_by(any_direction(&mut random) * random.random_range(2.0..4.0));
        }
        let mut robot = Self {
            machine,
            controller: machine.controller(),
            mechanics,
            stylus: Stylus::new(digitiser, ChaCha8Rng::from_rng(&mut random)),
            phone,
            random,
            now: Duration::ZERO,
            trail: VecDeque::new(),
            cable_pulled: false,
        };
        robot.mechanics.follow(&robot.controller.firmware.drive());
        robot.move_tip();
        robot
    }

    /// The time since power-on.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Runs until `time`, unless that has passed.
    pub fn advance_to(&mut self, time: Duration) {
        while self.controller.board.now + TICK <= time {
            self.tick();
        }
        self.now = self.now.max(time);
    }

    /// Runs until there is something to read, or `deadline`.
    pub fn advance_until_readable(&mut self, deadline: Duration) {
        while self.now < deadline && self.controller.arrived.is_empty() && !self.cable_pulled {
            self.advance_to(deadline.min(self.controller.board.now + TICK));
        }
    }

    /// The host opens the serial port, which reboots most boards.
    pub fn open_port(&mut self) -> io::Result<()> {
        self.check_cable().map(|()| self.controller.open_port())
    }

    /// False while the cable is pulled.
    pub fn is_plugged_in(&self) -> bool {
        !self.cable_pulled
    }

    /// Bytes from the host. They reach the controller at the line's speed.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.check_cable().map(|()| self.controller.from_host.send(bytes))
    }

    /// How many bytes from the host have yet to go down the line.
    pub fn backlog(&self) -> usize {
        self.controller.from_host.backlog()
    }

    /// Takes as many of the bytes that have reached the host as fit, without waiting.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check_cable()?;
        let arrived = &mut self.controller.arrived;
        let count = arrived.len().min(buffer.len());
        buffer[..count].copy_from_slice(arrived.drain(..count).as_slice());
        Ok(count)
    }

    /// Causes a fault. Those of the camera and the phone's software are nothing to a robot.
    pub fn inject(&mut self, fault: Fault) {
        let direction = any_direction(&mut self.random);
        match fault {
            Fault::DeadStylus => self.stylus.dead = true,
            Fault::PulledCable => {
                self.cable_pulled = true;
                self.controller.from_host.clear();
            }
            Fault::Reboot => self.controller.reboot(),
            Fault::LostLine => self.controller.from_host.mishap = Some(Mishap::Lost),
            Fault::GarbledLine => self.controller.from_host.mishap = Some(Mishap::Garbled),
            Fault::LostReply => self.controller.to_host.mishap = Some(Mishap::Lost),
            Fault::GarbledReply => self.controller.to_host.mishap = Some(Mishap::Garbled),
            Fault::SkippedSteps => {
                let axis = direction.iamax();
                self.mechanics.slip_by(Vector2::ith(axis, 3.0_f64.copysign(direction[axis])));
            }
            Fault::PushedArm => self.mechanics.slip_by(direction * 8.0),
            Fault::NudgedPhone => {
                self.nudge_phone(
                    direction.x * NUDGE_MM,
                    direction.y * NUDGE_MM,
                    NUDGE_DEG.copysign(direction.x),
                );
            }
            Fault::ThickerPhone => {
                self.phone.centre_mm = (direction * 4.0).push(2.0).into();
                self.nudge_phone(0.0, 0.0, 2.0 * direction.y);
            }
            Fault::DeadCamera | Fault::NudgedCamera | Fault::ScreenOff | Fault::Landscape => {}
        }
    }

    /// Ends a lasting fault.
    pub fn repair(&mut self, fault: Fault) {
        self.stylus.dead &= fault != Fault::DeadStylus;
        self.cable_pulled &= fault != Fault::PulledCable;
    }

    /// Slides the phone along world X and Y, and turns it anticlockwise.
    pub fn nudge_phone(&mut self, dx_mm: f64, dy_mm: f64, turn_deg: f64) {
        self.phone.centre_mm[0] += dx_mm;
        self.phone.centre_mm[1] += dy_mm;
        self.phone.heading_deg += turn_deg;
        self.move_tip();
    }

    /// Truth: what the stylus has done.
    pub fn truth(&self) -> &StylusTruth {
        &self.stylus.truth
    }

    /// Truth: where the phone lies.
    pub fn phone_pose(&self) -> PhonePose {
        self.phone
    }

    /// Truth: where the arm was at a time within the last two seconds.
    pub fn arm_at(&self, time: Duration) -> ArmPose {
        const SPAN: Duration = Duration::from_millis(4);
        let tip = self.tip_at(time);
        let velocity = (tip - self.tip_at(time.saturating_sub(SPAN))) / SPAN.as_secs_f64();
        let on_or_above_glass = glass_under(&self.phone, tip).map_or(tip.z, |glass| glass.max(tip.z));
        ArmPose {
            tip_mm: [tip.x, tip.y, on_or_above_glass],
            velocity_mm_s: velocity.into(),
            reaches_from_deg: self.mechanics.reaches_from_deg(tip),
        }
    }

    /// Truth: the machine Z at which the tip meets the glass over a machine X and Y, in the coordinates of
    /// rig.toml and if no step has been lost. A test without a camera gets its glass plane from this.
    pub fn glass_height(&self, x: f64, y: f64) -> f64 {
        let world = self.mechanics.to_world(Vector::new(x, y, 0.0));
        self.phone.glass_z(world.x, world.y) - world.z
    }

    /// The `[machine]` table of a rig.toml.
    pub fn machine_toml(&self, port: &str) -> String {
        let [x, y] = self.machine.frame().centre;
        rig_toml::machine_table(self.machine, port, self.glass_height(x, y))
    }

    /// Takes what a [`crate::Stage`] needs in order to catch up.
    pub fn progress(&mut self) -> Progress {
        Progress {
            now: self.now,
            events: std::mem::take(&mut self.stylus.events),
            arm: self.arm_at(self.now),
        }
    }

    fn check_cable(&self) -> io::Result<()> {
        match self.cable_pulled {
            true => Err(io::Error::new(io::ErrorKind::BrokenPipe, "the device is gone")),
            false => Ok(()),
        }
    }

    fn tick(&mut self) {
        self.controller.tick();
        self.stylus.truth.settings_written = self.controller.board.settings_written;
        if self.mechanics.follow(&self.controller.firmware.drive()) || self.stylus.in_contact() {
            self.move_tip();
        }
    }

    fn move_tip(&mut self) {
        let now = self.controller.board.now.max(self.now);
        let tip = self.mechanics.tip(|point| glass_under(&self.phone, point));
        let travelling = self.controller.firmware.drive().rapid || self.mechanics.pen_is_rising();
        self.stylus.update(now, tip, travelling, &self.phone);
        self.controller.board.switches = self.mechanics.switches_closed();
        self.controller.board.probe = tip.z < glass_under(&self.phone, tip).unwrap_or(TABLE_Z_MM);
        if self.trail.len() == TRAIL_LENGTH {
            self.trail.pop_front();
        }
        self.trail.push_back((now, tip));
    }

    fn tip_at(&self, time: Duration) -> Vector {
        self.trail[self.trail.partition_point(|entry| entry.0 <= time).saturating_sub(1)].1
    }
}
