//! One module per protocol. A driver only normalises a controller: limits and planning are the gate's.

mod dobot;
mod grbl;
mod identify;
mod marlin;
mod so101;
mod uarm;

use std::time::Duration;

pub use self::identify::{Identity, identify};
use crate::motion::{Dynamics, Step};
use crate::settings::FURTHEST_MM;
use crate::wire::Wire;
use crate::{ArmPoint, MachineKind, MachineSettings, Result};

/// How long a board may take to boot after its port is opened.
const BOOT_TIME: Duration = Duration::from_millis(2500);
/// How long the answer to a command that moves nothing may take.
const REPLY_TIME: Duration = Duration::from_secs(2);
const HOMING_TIME: Duration = Duration::from_secs(120);

/// A controller, in its own coordinates. After any error, the gate calls `halt` before anything else.
pub(crate) trait Driver: Send {
    fn profile(&self) -> Profile;

    /// Hands over `steps`, to run after those already queued. It returns when the controller has them
    /// all, which on some machines is not until they have run.
    fn queue(&mut self, wire: &mut Wire, steps: &[Step], deadline: Duration) -> Result<()>;

    /// Blocks until all motion has ended, and returns where the controller says that it is.
    fn wait_until(&mut self, wire: &mut Wire, deadline: Duration) -> Result<ArmPoint>;

    /// Stops, drops the queue, clears any alarm and leaves the controller ready for more steps.
    fn halt(&mut self, wire: &mut Wire) -> Result<Fix>;

    /// Homes a machine whose homing sweeps sideways. The gate calls it with the stylus lifted, if
    /// `rig.toml` asks for homing. `None` from a driver that has nothing left to do.
    fn home(&mut self, _wire: &mut Wire) -> Result<Option<Fix>> {
        Ok(None)
    }
}

/// What the gate needs to know about a machine.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Profile {
    pub firmware: String,
    pub dynamics: Dynamics,
    pub build: Build,
    /// How far a reported position may be from the commanded one without anything being wrong.
    pub tolerance_mm: f64,
}

/// The kind of mechanism, which sets how well it holds a height.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Build {
    Gantry,
    /// Joints driven by stepper motors.
    SteppedArm,
    /// Joints driven by hobby servos, which sag and have play.
    ServoArm,
}

impl Build {
    /// For firmware that takes Cartesian moves whatever it drives, so that only the user can say.
    fn declared_in(settings: &MachineSettings) -> Self {
        if settings.jointed { Self::SteppedArm } else { Self::Gantry }
    }
}

/// A position reported by a controller at rest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fix {
    pub position: ArmPoint,
    pub basis: Basis,
}

/// What a reported position is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Just measured, by homing or by encoders.
    Measured,
    /// X and Y were just homed, and Z follows on.
    MeasuredXy,
    /// It follows on from earlier reports.
    Continued,
    /// It follows on, but steps may have been lost.
    Slipped,
    /// The count began again from wherever the head was.
    Restarted,
}

/// Finds the controller, reads its settings and makes it ready for steps.
pub(crate) fn connect(wire: &mut Wire, settings: &MachineSettings) -> Result<(Box<dyn Driver>, Fix)> {
    fn boxed((driver, fix): (impl Driver + 'static, Fix)) -> (Box<dyn Driver>, Fix) {
        (Box::new(driver), fix)
    }
    match settings.kind {
        MachineKind::Grbl => grbl::Grbl::connect(wire, settings).map(boxed),
        MachineKind::Marlin | MachineKind::Dexarm => marlin::Marlin::connect(wire, settings).map(boxed),
        MachineKind::Dobot => dobot::Dobot::connect(wire).map(boxed),
        MachineKind::Uarm => uarm::Uarm::connect(wire).map(boxed),
        MachineKind::So101 => so101::So101::connect(wire, settings).map(boxed),
    }
}

/// A number for G-code: fixed-point, because controllers read an exponent as another word.
fn decimal(value: f64) -> String {
    let text = format!("{value:.3}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// A number from a controller. Nothing that one reports is huge, so a huge number is noise.
fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.abs() < 1e7)
}

/// The number after `letter` in text such as `X1.5 Y-2` or `X:1.5 Y:-2`.
fn word(text: &str, letter: char) -> Option<f64> {
    text.split(' ').find_map(|word| parse_number(word.strip_prefix(letter)?.trim_start_matches(':')))
}

fn point_in(text: &str) -> Option<ArmPoint> {
    Some(ArmPoint::new(word(text, 'X')?, word(text, 'Y')?, word(text, 'Z')?)).filter(is_plausible)
}

/// A position metres away is noise, and acting on it would send the head as far.
fn is_plausible(position: &ArmPoint) -> bool {
    position.axes().iter().all(|axis| axis.abs() <= FURTHEST_MM)
}
