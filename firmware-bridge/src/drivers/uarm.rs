//! The uArm Swift Pro: tagged commands, whose replies may come in any order.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{BOOT_TIME, Basis, Build, Driver, Fix, Profile, REPLY_TIME, decimal, point_in};
use crate::motion::{Dynamics, Step};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, Result};

/// The event that ends a boot.
pub(super) const READY: &str = "@1";
/// The firmware's queue holds 20 commands and has no overflow check worth relying on.
const MOST_OUTSTANDING: usize = 12;
const LAST_TAG: u32 = 250;
const TOP_SPEED_MM_S: f64 = 100.0;
/// The firmware's delays run about a tenth short.
const DELAY_CORRECTION: f64 = 1.12;
/// The position comes from 12-bit encoders.
const TOLERANCE_MM: f64 = 2.0;
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Uarm {
    version: String,
    last_tag: u32,
    /// Commands not yet answered, by tag.
    outstanding: BTreeMap<u32, String>,
    /// Where the last travel should end, until the encoders have been asked.
    unchecked_travel: Option<ArmPoint>,
    restarted: bool,
}

impl Uarm {
    pub fn connect(wire: &mut Wire) -> Result<(Self, Fix)> {
        let booted = wire.after(BOOT_TIME);
        while wire.line(booted)?.is_some_and(|line| line != READY) {}
        let mut uarm = Self {
            version: String::new(),
            last_tag: 0,
            outstanding: BTreeMap::new(),
            unchecked_travel: None,
            restarted: false,
        };
        uarm.version =
            uarm.ask(wire, "P2203").or_else(|_| uarm.ask(wire, "P2203")).map_err(|error| match error {
                ArmError::Silent { .. } => ArmError::NotFound { firmware: "uArm" },
                other => other,
            })?;
        let position = uarm.engage(wire)?;
        Ok((uarm, Fix { position, basis: Basis::Measured }))
    }

    /// Firmware before 4 is built on Marlin: it answers a move once queued, and takes F in mm/min.
    fn is_old(&self) -> bool {
        self.version.trim_start_matches('V').starts_with(['1', '2', '3'])
    }

    fn engage(&mut self, wire: &mut Wire) -> Result<ArmPoint> {
        self.ask(wire, "M17")?;
        self.locate(wire)
    }

    fn locate(&mut self, wire: &mut Wire) -> Result<ArmPoint> {
        self.unchecked_travel = None;
        point_in(&self.ask(wire, "P2220")?).ok_or_else(|| {
            let problem = "its encoders give no position. Check its 12 V supply, then calibrate it with the maker's software";
            ArmError::Unsuitable(problem.to_owned())
        })
    }

    /// A move skips what it cannot reach and still says `ok`, so the stylus does not descend on its word.
    fn check_travel(&mut self, wire: &mut Wire, deadline: Duration) -> Result<()> {
        let Some(expected) = self.unchecked_travel else { return Ok(()) };
        let reported = self.wait_until(wire, deadline)?;
        if expected.distance(reported) <= TOLERANCE_MM {
            Ok(())
        } else {
            Err(ArmError::Misplaced { expected, reported })
        }
    }

    fn command_for(&self, step: Step) -> Option<String> {
        // `G1` even in travel: `G0` is not straight. From firmware 4, F is only roughly mm/s.
        let straight = |to: ArmPoint, speed_mm_s: f64| {
            let feed = if self.is_old() { speed_mm_s * 60.0 } else { speed_mm_s };
            format!("G1 X{} Y{} Z{} F{:.0}", decimal(to.x), decimal(to.y), decimal(to.z), feed.max(1.0))
        };
        match step {
            Step::Travel(to) => Some(straight(to, TOP_SPEED_MM_S)),
            Step::Move { to, speed_mm_s } => Some(straight(to, speed_mm_s)),
            Step::Dwell(wanted) => Some(format!("G2004 P{}", wanted.mul_f64(DELAY_CORRECTION).as_millis())),
            Step::PenDown | Step::PenUp | Step::Confirm => None,
        }
    }

    fn send(&mut self, wire: &mut Wire, command: &str) -> Result<u32> {
        self.last_tag = self.last_tag % LAST_TAG + 1;
        self.outstanding.insert(self.last_tag, command.to_owned());
        wire.send(format!("#{} {command}\n", self.last_tag).as_bytes())?;
        Ok(self.last_tag)
    }

    /// Sends a command that moves nothing, and returns the values in its reply.
    fn ask(&mut self, wire: &mut Wire, command: &str) -> Result<String> {
        let (tag, deadline) = (self.send(wire, command)?, wire.after(REPLY_TIME));
        loop {
            match self.next_reply(wire, deadline) {
                Ok(Some((answered, values))) if answered == tag => return Ok(values),
                Ok(_) => {}
                Err(error) => {
                    self.outstanding.remove(&tag);
                    return Err(error);
                }
            }
        }
    }

    fn await_at_most(&mut self, wire: &mut Wire, outstanding: usize, deadline: Duration) -> Result<()> {
        while self.outstanding.len() > outstanding {
            self.next_reply(wire, deadline)?;
        }
        Ok(())
    }

    fn next_reply(&mut self, wire: &mut Wire, deadline: Duration) -> Result<Option<(u32, String)>> {
        let line = wire.line(deadline)?.ok_or(ArmError::Silent { awaited: "answer a command" })?;
        self.take_in(&line)
    }

    fn take_in(&mut self, line: &str) -> Result<Option<(u32, String)>> {
        if line == READY {
            self.restarted = true;
            return Err(ArmError::Rebooted);
        }
        if line == "@5 V0" {
            return Err(ArmError::Alarm("its motor power is off. Check its 12 V supply".to_owned()));
        }
        let Some(reply) = line.strip_prefix('$') else { return Ok(None) };
        let (tag, result) = reply.split_once(' ').unwrap_or((reply, ""));
        let Some((tag, command)) = tag.parse().ok().and_then(|tag| self.outstanding.remove_entry(&tag))
        else {
            return Ok(None);
        };
        match result.strip_prefix("ok") {
            Some(values) => Ok(Some((tag, values.trim().to_owned()))),
            None => Err(ArmError::Refused { command, reason: explain(result) }),
        }
    }
}

impl Driver for Uarm {
    fn profile(&self) -> Profile {
        Profile {
            firmware: firmware_name(&self.version),
            dynamics: Dynamics::stopping_after_each_move(TOP_SPEED_MM_S, 500.0),
            build: Build::SteppedArm,
            tolerance_mm: TOLERANCE_MM,
        }
    }

    fn queue(&mut self, wire: &mut Wire, steps: &[Step], deadline: Duration) -> Result<()> {
        for line in wire.unread_lines()? {
            self.take_in(&line)?;
        }
        for &step in steps {
            match step {
                Step::Confirm => self.await_at_most(wire, 0, deadline)?,
                Step::Travel(to) => self.unchecked_travel = Some(to),
                _ => self.check_travel(wire, deadline)?,
            }
            self.await_at_most(wire, MOST_OUTSTANDING - 1, deadline)?;
            if let Some(command) = self.command_for(step) {
                self.send(wire, &command)?;
            }
        }
        Ok(())
    }

    fn wait_until(&mut self, wire: &mut Wire, deadline: Duration) -> Result<ArmPoint> {
        self.await_at_most(wire, 0, deadline)?;
        while self.is_old() && self.ask(wire, "M2200")? != "V0" {
            if wire.now() >= deadline {
                return Err(ArmError::Silent { awaited: "finish moving" });
            }
            wire.pause(POLL)?;
        }
        self.locate(wire)
    }

    fn halt(&mut self, wire: &mut Wire) -> Result<Fix> {
        self.outstanding.clear();
        // The blank line ends any half line that the controller holds.
        wire.send(b"\n")?;
        if self.is_old() {
            // It has no command to abort, so its queue has to run out.
            self.wait_until(wire, wire.after(Duration::from_secs(60)))?;
        } else {
            for hold_abort_resume in ["S1000 V0", "S1100", "S1000 V1"] {
                self.ask(wire, hold_abort_resume)?;
            }
        }
        let position = self.engage(wire)?;
        let basis = if std::mem::take(&mut self.restarted) { Basis::Measured } else { Basis::Continued };
        Ok(Fix { position, basis })
    }
}

pub(super) fn firmware_name(version: &str) -> String {
    format!("uArm Swift Pro {version}")
}

fn explain(code: &str) -> String {
    let meaning = match code {
        "E22" => {
            "out of reach. Move the phone, and narrow `machine.x_range` and `machine.y_range` in rig.toml"
        }
        "E26" => "an encoder has failed. Switch the arm off and on",
        "E27" => "its motors are released. Check its 12 V supply",
        _ => "the line was probably garbled on the way. Use a short, shielded USB cable",
    };
    format!("{code} {meaning}").trim().to_owned()
}
