//! The lines that GRBL and its relatives print.

use crate::ArmPoint;
use crate::drivers::parse_number;

#[derive(Debug, PartialEq)]
pub(super) enum Reply {
    Ok,
    /// The reason, in words.
    Error(String),
    /// The cause and remedy, in words.
    Alarm(String),
    Banner,
    Status(Status),
    Setting(u32, f64),
    /// Messages, results of start-up lines and noise.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum State {
    Idle,
    Moving,
    /// Held, and at rest.
    Held,
    /// GRBL 0.9 does not say whether a hold has finished braking.
    Holding,
    Alarm,
}

/// A status report, in the controller's reporting unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Status {
    pub state: State,
    pub machine: Option<ArmPoint>,
    pub work: Option<ArmPoint>,
    pub work_offset: Option<ArmPoint>,
}

pub(super) fn parse(line: &str) -> Reply {
    if line == "ok" {
        Reply::Ok
    } else if let Some(code) = line.strip_prefix("error:") {
        Reply::Error(explain_error(code.trim()))
    } else if let Some(code) = line.strip_prefix("ALARM:") {
        Reply::Alarm(explain_alarm(code.trim()))
    } else if is_banner(line) {
        Reply::Banner
    } else {
        parse_status(line).or_else(|| parse_setting(line)).unwrap_or(Reply::Other)
    }
}

/// The line printed when the controller starts to listen. Boot noise may precede it.
pub(in crate::drivers) fn is_greeting(line: &str) -> bool {
    (line.contains("Grbl ") || line.contains("GrblHAL ")) && !line.starts_with('[')
}

/// Any sign of a restart. FluidNC's greeting can be changed, but the log before it cannot.
pub(super) fn is_banner(line: &str) -> bool {
    is_greeting(line) || line.starts_with("[MSG:INFO: FluidNC")
}

/// Reads both `<Idle|MPos:1,2,3|FS:0,0>` and the older `<Idle,MPos:1,2,3,WPos:1,2,3>`.
fn parse_status(line: &str) -> Option<Reply> {
    let body = line.strip_prefix('<')?.strip_suffix('>')?;
    let point = |name: &str| {
        let mut numbers = body.split_once(name)?.1.split([',', '|']).map(parse_number);
        Some(ArmPoint::new(numbers.next()??, numbers.next()??, numbers.next()??))
    };
    let state = match body.split(['|', ',']).next()? {
        "Idle" | "Check" | "Sleep" | "Tool" => State::Idle,
        "Hold:0" | "Door:0" | "Door:1" => State::Held,
        "Hold" | "Door" | "Queue" => State::Holding,
        state if state.starts_with("Alarm") => State::Alarm,
        _ => State::Moving,
    };
    Some(Reply::Status(Status {
        state,
        machine: point("MPos:"),
        work: point("WPos:"),
        work_offset: point("WCO:"),
    }))
}

/// Reads `$110=500.000`, which GRBL 0.9 follows with a description.
fn parse_setting(line: &str) -> Option<Reply> {
    let (number, value) = line.strip_prefix('$')?.split_once('=')?;
    Some(Reply::Setting(number.parse().ok()?, parse_number(value.split(' ').next()?)?))
}

fn explain_error(code: &str) -> String {
    let meaning = match code {
        "5" => "homing is off in the firmware. Set $22=1, or `machine.homing = false` in rig.toml",
        "9" => "it is locked by an alarm. Check the limit switches and start again",
        "13" => "the safety door is open. Close it",
        "20" => "it does not know the command. Check `machine.pen` in rig.toml, and the USB cable",
        _ => "the line was probably garbled on the way. Use a short, shielded USB cable",
    };
    format!("error {code}: {meaning}")
}

/// Codes from 10 up mean different things in each firmware, so they are not named.
fn explain_alarm(code: &str) -> String {
    let meaning = match code {
        "1" => "a limit switch was hit. Move the head off it, and narrow the ranges in rig.toml",
        "2" => {
            "a move went beyond the soft limits. Narrow `machine.x_range` and `machine.y_range` in rig.toml"
        }
        "3" => "it was reset while moving. Check the reset button and the wiring",
        "6" | "7" | "8" | "9" => "homing failed. Check the switches and their wires",
        _ => "see the firmware's list of alarms, and check the limit switches and the emergency stop",
    };
    format!("ALARM:{code}, {meaning}")
}
