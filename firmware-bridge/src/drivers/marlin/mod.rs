//! Marlin 2, and the Rotrics DexArm that is built on it.

mod dialogue;

use std::time::Duration;

use self::dialogue::Dialogue;
pub(super) use self::dialogue::{IDENTITY_MARK, is_boot};
use super::{
    BOOT_TIME, Basis, Build, Driver, Fix, HOMING_TIME, Profile, REPLY_TIME, decimal, point_in, word,
};
use crate::motion::{Dynamics, Step};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, MachineKind, MachineSettings, PenSettings, Result};

/// Nothing interrupts a dwell, so a long one is sent in pieces and a stop waits for only one of them.
const DWELL_PIECE: Duration = Duration::from_millis(200);
/// A DexArm starts by moving to Z0, so the glass must be at least this far below that.
const DEXARM_HIGHEST_FLOOR: f64 = -5.0;
const DEXARM_SPEED_MM_S: f64 = 100.0;

pub(super) struct Marlin {
    dialogue: Dialogue,
    profile: Profile,
    dexarm: bool,
    pen: Option<PenSettings>,
    /// The corners of the box that the firmware silently keeps moves in, once it is homed.
    soft_limits: Option<[ArmPoint; 2]>,
    target: ArmPoint,
}

impl Marlin {
    pub fn connect(wire: &mut Wire, settings: &MachineSettings) -> Result<(Self, Fix)> {
        let dexarm = settings.kind == MachineKind::Dexarm;
        if dexarm && settings.floor.is_some_and(|floor| floor > DEXARM_HIGHEST_FLOOR) {
            let problem =
                "must be below -5, because a DexArm starts by moving to Z0. Lower the phone".to_owned();
            return Err(ArmError::Settings { key: "floor", problem });
        }
        let booted = wire.after(BOOT_TIME);
        while wire.line(booted)?.is_some_and(|line| !is_boot(&line)) {}

        let mut dialogue = Dialogue::default();
        let identity = match dialogue.synchronise(wire, "")? {
            Some(identity) => identity,
            None => dialogue.synchronise(wire, "")?.ok_or(ArmError::NotFound { firmware: "Marlin" })?,
        };
        // Small builds leave out the settings report.
        let report = match dialogue.ask(wire, "M503", wire.after(REPLY_TIME)) {
            Err(ArmError::Refused { .. }) => Vec::new(),
            other => other?,
        };
        let mut marlin = Self {
            dialogue,
            profile: profile(&identity, &report, settings),
            dexarm,
            pen: settings.pen.clone(),
            soft_limits: None,
            target: ArmPoint::default(),
        };
        let fix = marlin.start(wire)?;
        Ok((marlin, fix))
    }

    /// Sets what a boot clears.
    fn start(&mut self, wire: &mut Wire) -> Result<Fix> {
        // Without `M84 S0` the motors let go after two idle minutes.
        for command in ["G21", "G90", "M84 S0"] {
            self.dialogue.ask(wire, command, wire.after(REPLY_TIME))?;
        }
        if self.dexarm {
            self.dialogue.ask(wire, "M1112", wire.after(HOMING_TIME))?;
        }
        self.soft_limits = None;
        let fix = self.fix(wire, if self.dexarm { Basis::Measured } else { Basis::Restarted })?;
        self.dialogue.restarted = false;
        Ok(fix)
    }

    fn fix(&mut self, wire: &mut Wire, basis: Basis) -> Result<Fix> {
        self.target = self.wait_until(wire, wire.after(HOMING_TIME))?;
        Ok(Fix { position: self.target, basis })
    }

    fn commands_for(&mut self, step: Step) -> Result<Vec<String>> {
        // Outputs switch at once, without waiting for motion.
        let pen = |line: Option<&String>| ["M400".to_owned()].into_iter().chain(line.cloned()).collect();
        Ok(match step {
            Step::Travel(to) => vec![self.move_to(to, self.profile.dynamics.top_speed(self.target, to))?],
            Step::Move { to, speed_mm_s } => vec![self.move_to(to, speed_mm_s)?],
            Step::Dwell(wanted) => {
                let pieces = wanted.div_duration_f64(DWELL_PIECE).ceil().max(1.0) as u32;
                vec![format!("G4 P{}", (wanted / pieces).as_micros().div_ceil(1000)); pieces as usize]
            }
            Step::PenDown => pen(self.pen.as_ref().map(|pen| &pen.down)),
            Step::PenUp => pen(self.pen.as_ref().map(|pen| &pen.up)),
            Step::Confirm => Vec::new(),
        })
    }

    /// Always `G1`: a DexArm's `G0` is not straight.
    fn move_to(&mut self, to: ArmPoint, speed_mm_s: f64) -> Result<String> {
        let within =
            |[low, high]: [ArmPoint; 2]| (low.x..=high.x).contains(&to.x) && (low.y..=high.y).contains(&to.y);
        if to.xy() != self.target.xy() && !self.soft_limits.is_none_or(within) {
            return Err(ArmError::Unreachable(to));
        }
        self.target = to;
        let z = if self.pen.is_some() { String::new() } else { format!(" Z{}", decimal(to.z)) };
        let feed_mm_min = (speed_mm_s * 60.0).clamp(1.0, 60_000.0);
        Ok(format!("G1 X{} Y{}{z} F{feed_mm_min:.0}", decimal(to.x), decimal(to.y)))
    }
}

impl Driver for Marlin {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn queue(&mut self, wire: &mut Wire, steps: &[Step], deadline: Duration) -> Result<()> {
        self.dialogue.catch_up(wire)?;
        let commands = steps.iter().map(|&step| self.commands_for(step)).collect::<Result<Vec<_>>>()?;
        commands.iter().flatten().try_for_each(|command| self.dialogue.ask(wire, command, deadline).map(drop))
    }

    fn wait_until(&mut self, wire: &mut Wire, deadline: Duration) -> Result<ArmPoint> {
        // `M114` gives the target at once, even in mid-move.
        self.dialogue.ask(wire, "M400", deadline)?;
        for _ in 0..2 {
            let lines = self.dialogue.ask(wire, "M114", wire.after(REPLY_TIME))?;
            let mut reports = lines.iter().filter(|line| line.starts_with("X:"));
            if let Some(position) = reports.find_map(|line| point_in(line.split("Count").next()?)) {
                return Ok(position);
            }
        }
        Err(ArmError::Silent { awaited: "report its position" })
    }

    fn halt(&mut self, wire: &mut Wire) -> Result<Fix> {
        self.dialogue.synchronise(wire, "M410")?.ok_or(ArmError::Silent { awaited: "stop" })?;
        // A quick stop does not brake, so steps may be lost.
        if self.dialogue.restarted { self.start(wire) } else { self.fix(wire, Basis::Slipped) }
    }

    fn home(&mut self, wire: &mut Wire) -> Result<Option<Fix>> {
        if self.dexarm {
            return Ok(None);
        }
        // Never Z, whose switch is down at the bed, under the phone.
        self.dialogue.ask(wire, "G28 X Y", wire.after(HOMING_TIME))?;
        // Homing raises Z. Left there, the head would be higher at each start than it is taken to be.
        let down_again = Step::Travel(self.wait_until(wire, wire.after(REPLY_TIME))?.xy().at(self.target.z));
        self.queue(wire, &[down_again], wire.after(REPLY_TIME))?;
        self.soft_limits = match self.dialogue.ask(wire, "M211", wire.after(REPLY_TIME)) {
            Err(ArmError::Refused { .. }) => None,
            other => soft_limits(&other?.join(" ")),
        };
        self.fix(wire, Basis::MeasuredXy).map(Some)
    }
}

fn soft_limits(report: &str) -> Option<[ArmPoint; 2]> {
    let (state, limits) = report.split_once("Min:")?;
    let (low, high) = limits.split_once("Max:")?;
    state.to_uppercase().contains(" ON").then_some([point_in(low)?, point_in(high)?])
}

/// Reads the reply to `M503`. What it lacks takes Marlin's stock value.
fn profile(identity: &str, report: &[String], settings: &MachineSettings) -> Profile {
    let dexarm = settings.kind == MachineKind::Dexarm;
    let setting = |command: &str, letter: char, stock: f64| {
        let value = report.iter().find_map(|line| word(line.split_once(command)?.1, letter));
        value.filter(|&value| value >= 0.001).unwrap_or(stock)
    };
    let per_axis = |command, [x, y, z]: [f64; 3]| {
        [setting(command, 'X', x), setting(command, 'Y', y), setting(command, 'Z', z)]
            .map(|value| value.max(0.5))
    };
    let travel_acceleration = setting("M204", 'T', if dexarm { 200.0 } else { 3000.0 }).max(1.0);
    // A DexArm's per-axis figures are for its joints, not its tip.
    let (speed_mm_s, acceleration) = if dexarm {
        ([DEXARM_SPEED_MM_S; 3], [travel_acceleration; 3])
    } else {
        (per_axis("M203", [300.0, 300.0, 5.0]), per_axis("M201", [3000.0, 3000.0, 100.0]))
    };
    Profile {
        firmware: firmware_name(identity, dexarm),
        dynamics: Dynamics {
            speed_mm_s,
            acceleration_mm_s2: acceleration.map(|axis| axis.min(travel_acceleration)),
            junction_deviation_mm: Some(setting("M205", 'J', 0.013)),
            stop_cost: Duration::ZERO,
            dwell_step: Duration::from_millis(1),
        },
        build: if dexarm { Build::SteppedArm } else { Build::declared_in(settings) },
        tolerance_mm: 0.1,
    }
}

pub(super) fn firmware_name(identity: &str, dexarm: bool) -> String {
    let fields = identity.split_once(IDENTITY_MARK).map_or("", |(_, fields)| fields);
    let name = fields.split(' ').take_while(|word| !word.contains([':', '('])).collect::<Vec<_>>().join(" ");
    if dexarm { format!("DexArm ({name})") } else { name }
}
