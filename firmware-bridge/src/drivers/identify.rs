//! Finds out which firmware is on a port, with questions that move nothing on any of them.

use std::sync::Arc;
use std::time::Duration;

use super::dobot::frame::{self, Access};
use super::so101::bus;
use super::{BOOT_TIME, dobot, grbl, marlin, so101, uarm};
use crate::wire::Wire;
use crate::{ArmError, Clock, Link, MachineKind, Result, Stop};

const ANSWER_TIME: Duration = Duration::from_millis(500);
/// Marlin may show a boot screen before it listens.
const MARLIN_ANSWER_TIME: Duration = Duration::from_secs(3);

/// The controller found on a port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    /// The value for `machine.kind`.
    pub kind: MachineKind,
    /// The baud rate at which it answered.
    pub baud: u32,
    /// Its name and version, as it gave them.
    pub firmware: String,
}

type Question = fn(&mut Wire) -> Result<Option<(MachineKind, String)>>;

/// Text comes before binary frames, some of whose bytes GRBL would take for real-time commands.
const QUESTIONS: [(u32, Duration, &[Question]); 3] = [
    (115_200, BOOT_TIME, &[ask_grbl, ask_uarm, ask_marlin, ask_dobot]),
    (250_000, BOOT_TIME, &[ask_marlin]),
    (1_000_000, Duration::ZERO, &[ask_so101]),
];

/// Identifies the controller on one port, or gives `None` after about 15 seconds.
///
/// `open` opens that port at a baud rate, which reboots most Arduino-style boards. Nothing is moved
/// and no setting is written.
pub fn identify(
    mut open: impl FnMut(u32) -> Result<Box<dyn Link>>,
    clock: Arc<dyn Clock>,
    stop: Stop,
) -> Result<Option<Identity>> {
    for (attempt, (baud, boot_time, questions)) in QUESTIONS.into_iter().enumerate() {
        let link = match open(baud) {
            // The port opened before, so it is this baud rate that it cannot do.
            Err(ArmError::PortUnusable { .. }) if attempt > 0 => continue,
            other => other?,
        };
        let mut wire = Wire::new(link, clock.clone(), stop.clone());
        let booted = |line: &str| grbl::is_greeting(line) || marlin::is_boot(line) || line == uarm::READY;
        lines_until(&mut wire, boot_time, booted)?;
        for question in questions {
            if let Some((kind, firmware)) = question(&mut wire)? {
                return Ok(Some(Identity { kind, baud, firmware }));
            }
        }
    }
    Ok(None)
}

/// A GRBL that is held answers only the `?`.
fn ask_grbl(wire: &mut Wire) -> Result<Option<(MachineKind, String)>> {
    wire.send(b"?$I\n")?;
    let lines = lines_until(wire, ANSWER_TIME, |_| false)?;
    let found = lines.iter().any(|line| line.starts_with('<') && line.contains("Pos:"));
    Ok(found.then(|| (MachineKind::Grbl, grbl::firmware_name(&lines))))
}

fn ask_uarm(wire: &mut Wire) -> Result<Option<(MachineKind, String)>> {
    wire.send(b"#1 P2203\n")?;
    let lines = lines_until(wire, ANSWER_TIME, |line| line.starts_with("$1 "))?;
    let version = lines.iter().find_map(|line| line.strip_prefix("$1 ok "));
    Ok(version.map(|version| (MachineKind::Uarm, uarm::firmware_name(version))))
}

/// A DexArm gives itself away in its position report.
fn ask_marlin(wire: &mut Wire) -> Result<Option<(MachineKind, String)>> {
    wire.send(b"\nM114\nM115\n")?;
    let lines = lines_until(wire, MARLIN_ANSWER_TIME, |line| line.contains(marlin::IDENTITY_MARK))?;
    let dexarm = lines.iter().any(|line| line.to_uppercase().contains("DEXARM"));
    let kind = if dexarm { MachineKind::Dexarm } else { MachineKind::Marlin };
    let identity = lines.last().filter(|line| line.contains(marlin::IDENTITY_MARK));
    Ok(identity.map(|identity| (kind, marlin::firmware_name(identity, dexarm))))
}

fn ask_dobot(wire: &mut Wire) -> Result<Option<(MachineKind, String)>> {
    wire.send(&frame::encode(dobot::VERSION, Access::Read, &[]))?;
    let reply = wire.receive(wire.after(ANSWER_TIME), frame::cut)?;
    // A port that only echoes gives back a frame with no parameters.
    let version = reply.filter(|reply| !reply.parameters.is_empty());
    Ok(version.map(|version| (MachineKind::Dobot, dobot::firmware_name(&version))))
}

fn ask_so101(wire: &mut Wire) -> Result<Option<(MachineKind, String)>> {
    match bus::read(wire, 1, bus::MODEL, 2) {
        Ok(model) if model.word() == so101::STS3215 => {
            Ok(Some((MachineKind::So101, so101::FIRMWARE_NAME.to_owned())))
        }
        Ok(_) | Err(ArmError::ServoSilent { .. }) => Ok(None),
        Err(other) => Err(other),
    }
}

/// The lines up to and including the first for which `is_last` holds, or all that come within `patience`.
fn lines_until(wire: &mut Wire, patience: Duration, is_last: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let deadline = wire.after(patience);
    let mut lines: Vec<String> = Vec::new();
    while !lines.last().is_some_and(|line| is_last(line)) {
        let Some(line) = wire.line(deadline)? else { break };
        lines.push(line);
    }
    Ok(lines)
}
