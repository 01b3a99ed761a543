//! The Dobot Magician: binary frames and an indexed queue. Replies carry no errors, so alarms are polled.

pub(super) mod frame;

use std::time::Duration;

use self::frame::{Access, Frame, floats};
use super::{Basis, Build, Driver, Fix, HOMING_TIME, Profile};
use crate::motion::{Dynamics, Step};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, Result};

pub(super) const VERSION: u8 = 2;
const POSE: u8 = 10;
const ALARMS: u8 = 20;
const HOME: u8 = 31;
const CARTESIAN_LIMITS: u8 = 81;
const RATIOS: u8 = 83;
const MOVE: u8 = 84;
const WAIT: u8 = 110;
const START_QUEUE: u8 = 240;
const FORCE_STOP: u8 = 242;
const CLEAR_QUEUE: u8 = 245;
const CURRENT_INDEX: u8 = 246;
const FREE_SLOTS: u8 = 247;
const STRAIGHT_LINE: u8 = 2;

const TOP_SPEED_MM_S: f64 = 150.0;
const ACCELERATION_MM_S2: f64 = 500.0;
const ANSWER_TIME: Duration = Duration::from_millis(400);
/// Enough to outlast a boot.
const TRIES: usize = 8;
const POLL: Duration = Duration::from_millis(5);

pub(super) struct Dobot {
    firmware: String,
    /// The tool's rotation in degrees, which is kept as it was found.
    rotation: f64,
    /// The speed last queued, which holds until the next.
    speed_mm_s: Option<f64>,
    last_index: Option<u64>,
    /// An alarm said that the joints may not be where the controller thinks.
    slipped: bool,
}

impl Dobot {
    /// Its base has no absolute sensor, so the position is only rough until it has been homed.
    pub fn connect(wire: &mut Wire) -> Result<(Self, Fix)> {
        let version = ask(wire, VERSION, Access::Read, &[]).map_err(|error| match error {
            ArmError::Silent { .. } => ArmError::NotFound { firmware: "Dobot" },
            other => other,
        })?;
        let firmware = firmware_name(&version);
        let mut dobot = Self { firmware, rotation: 0.0, speed_mm_s: None, last_index: None, slipped: true };
        let fix = dobot.halt(wire)?;
        Ok((dobot, fix))
    }

    /// A queued command is never sent twice: a lost reply does not mean that it was not queued.
    fn enqueue(&mut self, wire: &mut Wire, id: u8, parameters: &[u8]) -> Result<()> {
        let index = exchange(wire, id, Access::Queue, parameters)?.and_then(|reply| reply.integer());
        self.last_index = Some(index.ok_or(ArmError::Silent { awaited: "accept a command" })?);
        Ok(())
    }

    fn commands_for(&mut self, step: Step) -> Vec<(u8, Vec<u8>)> {
        let (to, speed_mm_s) = match step {
            Step::Travel(to) => (to, TOP_SPEED_MM_S),
            Step::Move { to, speed_mm_s } => (to, speed_mm_s.min(TOP_SPEED_MM_S)),
            Step::Dwell(wanted) => return vec![(WAIT, (wanted.as_millis() as u32).to_le_bytes().to_vec())],
            Step::PenDown | Step::PenUp | Step::Confirm => return Vec::new(),
        };
        let mut commands = Vec::new();
        if self.speed_mm_s.replace(speed_mm_s) != Some(speed_mm_s) {
            let limits = [speed_mm_s, TOP_SPEED_MM_S, ACCELERATION_MM_S2, ACCELERATION_MM_S2];
            commands.push((CARTESIAN_LIMITS, floats(&limits)));
        }
        commands.push((MOVE, [vec![STRAIGHT_LINE], floats(&[to.x, to.y, to.z, self.rotation])].concat()));
        commands
    }

    /// Reads `id` until `enough` holds. The queue stands still while an alarm is set, so that is checked too.
    fn poll(
        &mut self,
        wire: &mut Wire,
        id: u8,
        deadline: Duration,
        enough: impl Fn(u64) -> bool,
    ) -> Result<u64> {
        loop {
            let value = ask(wire, id, Access::Read, &[])?.integer();
            if let Some(alarm) = self.read_alarms(wire)? {
                return Err(explain(alarm));
            }
            match value {
                Some(value) if enough(value) => return Ok(value),
                _ if wire.now() >= deadline => return Err(ArmError::Silent { awaited: "finish moving" }),
                _ => wire.pause(POLL)?,
            }
        }
    }

    /// The lowest alarm that is set.
    fn read_alarms(&mut self, wire: &mut Wire) -> Result<Option<usize>> {
        let bitmap = ask(wire, ALARMS, Access::Read, &[])?.parameters;
        let set: Vec<usize> =
            (0..bitmap.len() * 8).filter(|bit| bitmap[bit / 8] >> (bit % 8) & 1 == 1).collect();
        // A target that was refused while planning moved nothing.
        self.slipped |= set.iter().any(|alarm| !(0x10..=0x15).contains(alarm));
        Ok(set.first().copied())
    }
}

impl Driver for Dobot {
    fn profile(&self) -> Profile {
        Profile {
            firmware: self.firmware.clone(),
            dynamics: Dynamics::stopping_after_each_move(TOP_SPEED_MM_S, ACCELERATION_MM_S2),
            build: Build::SteppedArm,
            tolerance_mm: 0.5,
        }
    }

    fn queue(&mut self, wire: &mut Wire, steps: &[Step], deadline: Duration) -> Result<()> {
        let commands: Vec<_> = steps.iter().flat_map(|&step| self.commands_for(step)).collect();
        let mut free = 0;
        for (id, parameters) in commands {
            if free == 0 {
                free = self.poll(wire, FREE_SLOTS, deadline, |free| free > 0)?;
            }
            self.enqueue(wire, id, &parameters)?;
            free -= 1;
        }
        Ok(())
    }

    fn wait_until(&mut self, wire: &mut Wire, deadline: Duration) -> Result<ArmPoint> {
        if let Some(last) = self.last_index {
            self.poll(wire, CURRENT_INDEX, deadline, |current| current >= last)?;
        }
        Ok(pose(wire)?.0)
    }

    fn halt(&mut self, wire: &mut Wire) -> Result<Fix> {
        ask(wire, FORCE_STOP, Access::Write, &[])?;
        ask(wire, CLEAR_QUEUE, Access::Write, &[])?;
        self.read_alarms(wire)?;
        ask(wire, ALARMS, Access::Write, &[])?;
        ask(wire, START_QUEUE, Access::Write, &[])?;
        ask(wire, RATIOS, Access::Write, &floats(&[100.0, 100.0]))?;
        (self.speed_mm_s, self.last_index) = (None, None);
        let position;
        (position, self.rotation) = pose(wire)?;
        let basis = if std::mem::take(&mut self.slipped) { Basis::Slipped } else { Basis::Continued };
        Ok(Fix { position, basis })
    }

    fn home(&mut self, wire: &mut Wire) -> Result<Option<Fix>> {
        self.enqueue(wire, HOME, &[0; 4])?;
        self.wait_until(wire, wire.after(HOMING_TIME))?;
        let position;
        (position, self.rotation) = pose(wire)?;
        Ok(Some(Fix { position, basis: Basis::Measured }))
    }
}

fn pose(wire: &mut Wire) -> Result<(ArmPoint, f64)> {
    let reply = ask(wire, POSE, Access::Read, &[])?;
    let read = || Some((ArmPoint::new(reply.float(0)?, reply.float(1)?, reply.float(2)?), reply.float(3)?));
    read().ok_or(ArmError::Silent { awaited: "report its position" })
}

/// Makes a request that is safe to repeat, until it is answered.
fn ask(wire: &mut Wire, id: u8, access: Access, parameters: &[u8]) -> Result<Frame> {
    for _ in 0..TRIES {
        if let Some(reply) = exchange(wire, id, access, parameters)? {
            return Ok(reply);
        }
    }
    Err(ArmError::Silent { awaited: "answer a command" })
}

fn exchange(wire: &mut Wire, id: u8, access: Access, parameters: &[u8]) -> Result<Option<Frame>> {
    wire.discard_unread()?;
    wire.send(&frame::encode(id, access, parameters))?;
    let deadline = wire.after(ANSWER_TIME);
    wire.receive(deadline, |received| {
        std::iter::from_fn(|| frame::cut(received)).find(|reply| reply.id == id)
    })
}

pub(super) fn firmware_name(version: &Frame) -> String {
    let numbers: Vec<String> = version.parameters.iter().take(3).map(u8::to_string).collect();
    format!("Dobot Magician {}", numbers.join("."))
}

fn explain(alarm: usize) -> ArmError {
    let meaning = match alarm {
        0x00 => return ArmError::Rebooted,
        0x10..=0x22 | 0x40..=0x49 => {
            "the target is out of reach. Move the phone, and narrow `machine.x_range` and `machine.y_range` in rig.toml"
        }
        0x30..=0x33 => "a joint went too fast. Move the phone further from the arm's base",
        0x50..=0x53 => "a joint lost steps. Clear what is in the arm's way, and home it",
        _ => "look it up in Dobot's list of alarms",
    };
    ArmError::Alarm(format!("{alarm:#04x}, {meaning}"))
}
