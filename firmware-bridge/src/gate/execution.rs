//! Runs planned steps on the driver, and gets the stylus clear when anything goes wrong.

use std::time::Duration;

use super::trail::Trail;
use super::{Activity, Gate};
use crate::drivers::{Basis, Fix};
use crate::motion::Step;
use crate::{ArmError, ArmPoint, ArmXy, Result};

/// A halt and lift can itself meet a garbled line or a reboot, so it gets this many tries.
const RECOVERY_TRIES: usize = 3;

impl Gate {
    /// Takes over a controller that has just connected: lifts, then homes.
    pub(super) fn start(&mut self, fix: Fix) -> Result<()> {
        let park_height = self.limits.settings.park.z;
        self.adopt(fix);
        self.knows_position = fix.basis == Basis::Measured;
        self.knows_height = fix.basis != Basis::Restarted;
        self.activity = Activity::AtRest;
        self.despite_stop(|gate| gate.guarded(|gate| gate.lift(park_height)))?;
        if !self.limits.settings.homing {
            return Ok(());
        }
        self.guarded(|gate| {
            gate.activity = Activity::Queued;
            if let Some(fix) = gate.driver.home(&mut gate.wire)? {
                gate.adopt(fix);
                gate.knows_position = true;
            }
            gate.lift(park_height)
        })
    }

    /// Runs `action` unless stopped. If it fails, halts and lifts.
    pub(super) fn guarded(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let lift_height = |gate: &Self| gate.limits.travel_height(gate.position().xy());
        if self.activity == Activity::Upset {
            self.recover(lift_height)?;
        }
        match self.wire.check_stop().and_then(|()| action(self)) {
            Err(ArmError::Stopped) if self.is_resting_clear() => Err(ArmError::Stopped),
            // `Stopped` promises a lifted stylus, so a failure to lift takes its place.
            Err(ArmError::Stopped) => self.recover(lift_height).and(Err(ArmError::Stopped)),
            Err(cause) => {
                let _ = self.recover(lift_height);
                Err(cause)
            }
            Ok(()) => Ok(()),
        }
    }

    fn is_resting_clear(&self) -> bool {
        let position = self.position();
        self.activity == Activity::AtRest && position.z + 0.01 >= self.limits.travel_height(position.xy())
    }

    pub(super) fn send(&mut self, steps: &[Step]) -> Result<()> {
        let mut seconds = self.profile.dynamics.seconds(self.position(), steps).into_iter();
        // The trail grows only as steps are sent, so that it stays short if the controller fails.
        for batch in steps.split_inclusive(|step| *step == Step::Confirm) {
            let (now, writes, trail) = (self.wire.now(), self.wire.writes, self.trail.clone());
            for (step, seconds) in batch.iter().zip(&mut seconds) {
                let duration = Duration::try_from_secs_f64(seconds).unwrap_or_default();
                self.trail.extend(now, duration, step.target());
                self.planned += duration;
            }
            self.activity = Activity::Queued;
            let batch: Vec<Step> = batch.iter().map(|step| step.relative_to(self.origin)).collect();
            let queued = self.driver.queue(&mut self.wire, &batch, self.trail.deadline(now));
            if queued.is_err() && self.wire.writes == writes {
                self.trail = trail;
            }
            queued?;
            self.trail.accept(now);
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        if self.activity != Activity::AtRest {
            let deadline = self.trail.deadline(self.wire.now());
            let reported = self.driver.wait_until(&mut self.wire, deadline)?;
            let (expected, reported) = (self.position(), self.place(reported));
            if expected.distance(reported) > self.profile.tolerance_mm {
                return Err(ArmError::Misplaced { expected, reported });
            }
            self.trail = Trail::at_rest(expected);
        }
        self.activity = Activity::AtRest;
        self.planned = Duration::ZERO;
        Ok(())
    }

    /// Halts, learns where the head is, and lifts it to the height that `height` then gives.
    fn recover(&mut self, height: impl Fn(&Self) -> f64) -> Result<()> {
        let mut outcome = Ok(());
        for _ in 0..RECOVERY_TRIES {
            outcome = self.despite_stop(|gate| {
                let fix = gate.driver.halt(&mut gate.wire)?;
                gate.adopt(fix);
                gate.lift(height(gate))
            });
            if outcome.is_err() {
                self.activity = Activity::Upset;
            }
            if matches!(outcome, Ok(()) | Err(ArmError::Disconnected(_))) {
                break;
            }
        }
        outcome
    }

    fn lift(&mut self, z: f64) -> Result<()> {
        let mut plan = self.plan();
        plan.lift(z);
        let steps = plan.steps;
        self.activity = Activity::AtRest;
        self.send(&steps)?;
        self.finish()
    }

    /// Takes over the position of a controller that has just connected or halted.
    fn adopt(&mut self, fix: Fix) {
        match fix.basis {
            Basis::Measured => self.origin = ArmPoint::default(),
            Basis::MeasuredXy => self.origin = ArmXy::default().at(self.origin.z),
            Basis::Restarted => self.origin = self.trail.cautious_guess() - fix.position,
            Basis::Continued | Basis::Slipped => {}
        }
        self.limits.trusted &= fix.basis == Basis::Continued;
        self.trail = Trail::at_rest(self.place(fix.position));
    }

    /// A controller's position in the coordinates of `rig.toml`. A pen's Z is not ours to follow.
    fn place(&self, reported: ArmPoint) -> ArmPoint {
        let placed = reported + self.origin;
        if self.limits.settings.pen.is_some() { placed.xy().at(self.limits.settings.park.z) } else { placed }
    }

    pub(super) fn despite_stop(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let heeded = std::mem::replace(&mut self.wire.heeds_stop, false);
        let outcome = action(self);
        self.wire.heeds_stop = heeded;
        outcome
    }
}

impl Drop for Gate {
    /// The park height, and not just clear, because the next connection takes the head to be there.
    fn drop(&mut self) {
        let z = self.limits.settings.park.z;
        let lifted = self.activity == Activity::AtRest && self.despite_stop(|gate| gate.lift(z)).is_ok();
        if !lifted {
            let _ = self.recover(|_| z);
        }
    }
}
