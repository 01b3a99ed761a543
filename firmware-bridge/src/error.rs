//! Everything that can go wrong with a machine, each with its remedy.

use std::io;

use crate::{ArmPoint, ArmXy};

/// A failure of the machine, its link or a request. `Display` is the whole message.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ArmError {
    #[error("stopped on request; the stylus is lifted")]
    Stopped,

    #[error("rig.toml: `machine.{key}` {problem}")]
    Settings { key: &'static str, problem: String },

    #[error(
        "there is no serial port at {port}. Plug the machine in and switch it on, then run `taprig init` to \
         list the ports. If a port vanishes just after plugging in, brltty has taken it: `sudo apt remove brltty`"
    )]
    PortMissing { port: String },

    #[error(
        "you may not open {port}. Join the group that owns it with `sudo usermod -aG dialout $USER`, then log \
         out and in again"
    )]
    PortForbidden { port: String },

    #[error(
        "{port} is in use. Close the other program (another taprig, a G-code sender, ModemManager); \
         `fuser -v {port}` names it"
    )]
    PortBusy { port: String },

    #[error(
        "{port} cannot be used as a serial port ({reason}). Check `machine.port` and `machine.baud` in rig.toml"
    )]
    PortUnusable { port: String, reason: String },

    #[error(
        "the link to the machine broke ({0}). Check that the stylus is off the glass, then check the USB cable \
         and the power"
    )]
    Disconnected(#[from] io::Error),

    #[error(
        "no {firmware} controller answers on this port. Check its power, and `machine.kind`, `machine.port` \
         and `machine.baud` in rig.toml; some boards need `machine.dtr = false`"
    )]
    NotFound { firmware: &'static str },

    #[error(
        "the controller did not {awaited} in time. Check that the stylus is off the glass, then check the \
         power and the USB cable"
    )]
    Silent { awaited: &'static str },

    #[error(
        "the controller restarted in mid-run and lost its position. This is usually a weak power supply or \
         noise on the USB cable: use a short, shielded one, away from the motor wires. If touches miss \
         afterwards, run `taprig calibrate`"
    )]
    Rebooted,

    #[error(
        "servo {id} does not answer. Check the arm's power and the cable to that servo. New servos all have id \
         1, and must be numbered 1 to 6 from the base, one at a time"
    )]
    ServoSilent { id: u8 },

    #[error("the controller raised an alarm: {0}")]
    Alarm(String),

    #[error("the controller refused `{command}`: {reason}")]
    Refused { command: String, reason: String },

    #[error("the controller is not set up for this rig: {0}")]
    Unsuitable(String),

    #[error(
        "the machine stopped at {reported} instead of {expected}. A limit in the firmware cut the move short, \
         something is in the way, or a command was garbled. Keep `machine.x_range` and `machine.y_range` \
         within its reach, and check the cable"
    )]
    Misplaced { expected: ArmPoint, reported: ArmPoint },

    #[error(
        "{0} is outside the machine's workspace. Move the phone towards the middle, or widen \
         `machine.x_range` and `machine.y_range` in rig.toml"
    )]
    OutsideWorkspace(ArmXy),

    #[error(
        "the arm cannot reach {0}. Move the phone, and narrow `machine.x_range` and `machine.y_range` in rig.toml"
    )]
    Unreachable(ArmPoint),

    #[error(
        "Z{z:.2} is below the lowest height allowed there, Z{limit:.2}. If the glass really is lower, set \
         the floor again with `taprig jog`, then run `taprig calibrate`"
    )]
    TooDeep { z: f64, limit: f64 },

    #[error(
        "the park height is only {clearance_mm:.1} mm above the glass, so the stylus would drag. Set it \
         about 5 mm above with `taprig jog`, then run `taprig calibrate`"
    )]
    ParkTooLow { clearance_mm: f64 },

    #[error("rig.toml has no `machine.floor`, so the stylus may not descend. Set it with `taprig jog`")]
    NoFloor,

    #[error("the height of the glass is not known. Run `taprig calibrate`")]
    NoGlass,

    #[error(
        "the machine's position is not known after a start, restart or alarm, so it may not touch the phone. \
         Start the command again, so that the camera finds the arm"
    )]
    PositionUnknown,

    #[error(
        "this machine is too slow for {gesture}: it needs {needed_ms} ms and may take {allowed_ms} ms. {remedy}"
    )]
    TooSlow { gesture: &'static str, needed_ms: u32, allowed_ms: u32, remedy: &'static str },

    #[error("the machine cannot make this move: {0}")]
    BadRequest(&'static str),
}
