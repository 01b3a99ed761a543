//! GRBL 1.1 and its relatives: the 0.9 servo fork, grblHAL, FluidNC and Tapster 3.

mod reply;
mod setup;
mod stream;

use std::time::Duration;

use self::reply::State;
pub(super) use self::reply::is_greeting;
use self::setup::Setup;
pub(super) use self::setup::firmware_name;
use self::stream::Stream;
use super::{Basis, Driver, Fix, HOMING_TIME, Profile, REPLY_TIME, decimal};
use crate::motion::{Dynamics, Step};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, MachineSettings, PenSettings, Result};

const ORIGIN: ArmPoint = ArmPoint::new(0.0, 0.0, 0.0);

pub(super) struct Grbl {
    stream: Stream,
    profile: Profile,
    pen: Option<PenSettings>,
    homing: bool,
    /// Where the last queued move ends.
    target: ArmPoint,
}

impl Grbl {
    pub fn connect(wire: &mut Wire, settings: &MachineSettings) -> Result<(Self, Fix)> {
        let mut stream = Stream::default();
        let mut greeting = stream.await_banner(wire)?;
        if greeting.is_none() {
            // The board did not reboot, so it may still be busy with another program's moves.
            stream.hold(wire)?;
            greeting = stream.reset(wire)?;
        }
        stream.await_status(wire).map_err(|error| match error {
            ArmError::Silent { .. } => ArmError::NotFound { firmware: "GRBL" },
            other => other,
        })?;
        let mut lines = Vec::from_iter(greeting);
        lines.extend(stream.ask(wire, "$I", REPLY_TIME)?);
        lines.extend(stream.ask(wire, "$$", REPLY_TIME)?);
        let setup = Setup::from_lines(&lines);
        setup.check(settings)?;
        stream.mm_per_unit = setup.mm_per_reported_unit();

        let (pen, homing) = (settings.pen.clone(), settings.homing);
        let mut grbl = Self { stream, profile: setup.profile(settings), pen, homing, target: ORIGIN };
        let (state, position) = grbl.stream.locate(wire)?;
        let fix = grbl.make_ready(wire, state, Fix { position, basis: Basis::Restarted })?;
        Ok((grbl, fix))
    }

    /// Unlocks, sets the modes that a reset clears, and homes if the position is in doubt.
    fn make_ready(&mut self, wire: &mut Wire, state: State, mut fix: Fix) -> Result<Fix> {
        if state == State::Alarm {
            self.stream.ask(wire, "$X", REPLY_TIME)?;
        }
        self.stream.ask(wire, "G21G90G94", REPLY_TIME)?;
        if self.homing && fix.basis != Basis::Continued {
            self.home(wire)?;
            fix = Fix { position: self.stream.locate(wire)?.1, basis: Basis::Measured };
        }
        self.target = fix.position;
        Ok(fix)
    }

    /// Homing raises Z before it moves X and Y, but knows nothing of a pen.
    fn home(&mut self, wire: &mut Wire) -> Result<()> {
        if let Some(pen) = &self.pen {
            self.stream.ask(wire, &pen.up, REPLY_TIME)?;
            self.stream.ask(wire, &dwell(&self.profile.dynamics, pen.settle()), pen.settle() + REPLY_TIME)?;
        }
        let homed = self.stream.ask(wire, "$H", HOMING_TIME);
        if homed.is_err() {
            // Only a reset interrupts homing.
            wire.send_despite_stop(&[stream::SOFT_RESET])?;
        }
        homed.map(drop)
    }

    fn line_for(&mut self, step: Step) -> Option<String> {
        match step {
            Step::Travel(to) => self.axis_words(to).map(|axes| format!("G53G0{axes}")),
            Step::Move { to, speed_mm_s } => {
                self.axis_words(to).map(|axes| format!("G53G1{axes}F{:.0}", (speed_mm_s * 60.0).max(1.0)))
            }
            Step::Dwell(wanted) => Some(dwell(&self.profile.dynamics, wanted)),
            Step::PenDown => self.pen.as_ref().map(|pen| pen.down.clone()),
            Step::PenUp => self.pen.as_ref().map(|pen| pen.up.clone()),
            Step::Confirm => None,
        }
    }

    /// Names only the axes that move, so that a whole tap fits in the controller's receive buffer.
    fn axis_words(&mut self, to: ArmPoint) -> Option<String> {
        let from = std::mem::replace(&mut self.target, to);
        let names = if self.pen.is_some() { "XY" } else { "XYZ" };
        let moves = names.chars().zip(from.axes().map(decimal)).zip(to.axes().map(decimal));
        let words: String =
            moves.filter(|((_, from), to)| from != to).map(|((name, _), to)| format!("{name}{to}")).collect();
        (!words.is_empty()).then_some(words)
    }
}

impl Driver for Grbl {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn queue(&mut self, wire: &mut Wire, steps: &[Step], deadline: Duration) -> Result<()> {
        self.stream.catch_up(wire)?;
        for &step in steps {
            match self.line_for(step) {
                Some(line) => self.stream.push(wire, line, deadline)?,
                None if step == Step::Confirm => self.stream.await_answers(wire, deadline)?,
                None => {}
            }
        }
        self.stream.flush(wire)
    }

    fn wait_until(&mut self, wire: &mut Wire, deadline: Duration) -> Result<ArmPoint> {
        // `Idle` is also reported during a dwell and before a move starts. Only this `ok` is proof.
        self.stream.push(wire, "G4P0".to_owned(), deadline)?;
        self.stream.await_answers(wire, deadline)?;
        let (_, position) = self.stream.locate(wire)?;
        if position == ORIGIN && position.xy().distance(self.target.xy()) > self.profile.tolerance_mm {
            // The count is back at zero, so there was a banner and it was lost.
            self.stream.restarted = true;
            return Err(ArmError::Rebooted);
        }
        Ok(position)
    }

    fn halt(&mut self, wire: &mut Wire) -> Result<Fix> {
        let held_at = self.stream.hold(wire)?;
        self.stream.reset(wire)?;
        let (state, position) = self.stream.locate(wire)?;
        let undisturbed =
            !self.stream.restarted && held_at.is_some_and(|held| held.distance(position) < 0.01);
        let basis = match state {
            State::Idle if undisturbed => Basis::Continued,
            // A reboot zeroes the count; a reset button or an alarm keeps it.
            _ if position == ORIGIN && !undisturbed => Basis::Restarted,
            _ => Basis::Slipped,
        };
        let fix = self.make_ready(wire, state, Fix { position, basis })?;
        self.stream.restarted = false;
        Ok(fix)
    }
}

fn dwell(dynamics: &Dynamics, wanted: Duration) -> String {
    format!("G4P{}", decimal(dynamics.dwell_to_request(wanted).as_secs_f64()))
}
