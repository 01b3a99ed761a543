//! Turns requests into steps. A plan is checked whole before any of it is sent.

use std::time::Duration;

use super::limits::Limits;
use super::press::{CREEP_MM, Linger, Plunge};
use crate::motion::{Dynamics, Step};
use crate::settings::FURTHEST_MM;
use crate::{ArmError, ArmPoint, ArmXy, Result};

/// How long a probe stays within `PROBE_BAND_MM` of its height.
const PROBE_TIME: Duration = Duration::from_millis(120);
const PROBE_BAND_MM: f64 = 0.2;
const JOG_DESCENT_MM_S: f64 = 5.0;
/// Moves shorter than this are left out.
const NEGLIGIBLE_MM: f64 = 0.001;

pub(super) struct Plan<'a> {
    pub limits: &'a Limits,
    pub dynamics: Dynamics,
    /// Where the steps so far end.
    pub position: ArmPoint,
    pub steps: Vec<Step>,
}

impl Plan<'_> {
    /// Rises straight up to `z`, unless already there or higher.
    pub fn rise_to(&mut self, z: f64) {
        if z > self.position.z {
            self.move_z(z, f64::INFINITY);
        }
    }

    /// Gets clear of the glass, whatever state the stylus was left in.
    pub fn lift(&mut self, z: f64) {
        match &self.limits.settings.pen {
            Some(pen) => self.steps.extend([Step::PenUp, Step::Dwell(pen.settle())]),
            None => self.rise_to(z),
        }
    }

    pub fn travel(&mut self, to: ArmXy) -> Result<()> {
        self.limits.check_within(to)?;
        self.travel_to(to.at(self.limits.travel_height(to)));
        Ok(())
    }

    /// Goes to a point at or above travel height.
    pub fn travel_to(&mut self, to: ArmPoint) {
        self.rise_to(self.limits.travel_height(self.position.xy()));
        // A line between two points above a plane stays above it. With no plane, stay high until there.
        if self.limits.known_glass().is_none() {
            self.rise_to(to.z);
            self.push(Step::Travel(to.xy().at(self.position.z)));
        }
        self.push(Step::Travel(to));
    }

    pub fn probe(&mut self, at: ArmXy, z: f64) -> Result<()> {
        self.travel(at)?;
        if let Some(pen) = &self.limits.settings.pen {
            self.steps.extend([Step::PenDown, Step::Dwell(pen.settle() + PROBE_TIME)]);
            self.lift(z);
            return Ok(());
        }
        self.limits.check_descent(at, z)?;
        let top = self.position.z;
        if z + PROBE_BAND_MM >= top {
            // The stylus is already that low, and has been for longer than a dab.
            return Ok(());
        }
        let linger = self.plunge(top - z - PROBE_BAND_MM, PROBE_BAND_MM, f64::INFINITY).linger(PROBE_TIME, 2);
        self.descend(z, f64::INFINITY, linger);
        self.pause(linger);
        self.ascend(top, f64::INFINITY, linger);
        Ok(())
    }

    pub fn jog(&mut self, to: ArmPoint) -> Result<()> {
        self.limits.check_within(to.xy())?;
        if !(-FURTHEST_MM..=FURTHEST_MM).contains(&to.z) {
            return Err(ArmError::BadRequest("the height must be within 2000 mm of zero"));
        }
        let z = if self.limits.settings.pen.is_some() { self.position.z } else { to.z };
        self.rise_to(z);
        self.push(Step::Travel(to.xy().at(self.position.z)));
        self.move_z(z, JOG_DESCENT_MM_S);
        Ok(())
    }

    pub fn plunge(&self, height_mm: f64, depth_mm: f64, speed_mm_s: f64) -> Plunge {
        let speed_mm_s = speed_mm_s.min(self.dynamics.speed_mm_s[2]);
        Plunge { dynamics: self.dynamics, height_mm, depth_mm, speed_mm_s }
    }

    pub fn descend(&mut self, z: f64, speed_mm_s: f64, linger: Linger) {
        if let Linger::Creep { speed_mm_s: creep } = linger {
            self.move_z(z + CREEP_MM, speed_mm_s);
            self.move_z(z, creep);
        }
        self.move_z(z, speed_mm_s);
    }

    pub fn pause(&mut self, linger: Linger) {
        if let Linger::Dwell(time) = linger {
            self.steps.push(Step::Dwell(time));
        }
    }

    pub fn ascend(&mut self, z: f64, speed_mm_s: f64, linger: Linger) {
        if let Linger::Creep { speed_mm_s: creep } = linger {
            self.move_z(self.position.z + CREEP_MM, creep);
        }
        self.move_z(z, speed_mm_s);
    }

    fn move_z(&mut self, z: f64, speed_mm_s: f64) {
        self.move_to(self.position.xy().at(z), speed_mm_s);
    }

    pub fn move_to(&mut self, to: ArmPoint, speed_mm_s: f64) {
        self.push(Step::Move { to, speed_mm_s: speed_mm_s.min(self.dynamics.top_speed(self.position, to)) });
    }

    fn push(&mut self, step: Step) {
        if let Some(to) = step.target().filter(|to| to.distance(self.position) >= NEGLIGIBLE_MM) {
            self.position = to;
            match step {
                Step::Travel(_) => self.steps.extend([Step::Confirm, step, Step::Confirm]),
                _ => self.steps.push(step),
            }
        }
    }
}
