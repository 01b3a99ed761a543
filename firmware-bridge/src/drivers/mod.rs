//! One module per protocol. A driver only normalises a controller: limits and planning are the gate's.

mod grbl;

use std::time::Duration;

use crate::motion::{Dynamics, Step};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, MachineKind, MachineSettings, Result};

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
    /// It follows on from earlier reports.
    Continued,
    /// It follows on, but steps may have been lost.
    Slipped,
    /// The count began again from wherever the head was.
    Restarted,
}

/// Finds the controller, reads its settings and homes it if asked to.
pub(crate) fn connect(wire: &mut Wire, settings: &MachineSettings) -> Result<(Box<dyn Driver>, Fix)> {
    fn boxed((driver, fix): (impl Driver + 'static, Fix)) -> (Box<dyn Driver>, Fix) {
        (Box::new(driver), fix)
    }
    match settings.kind {
        MachineKind::Grbl => grbl::Grbl::connect(wire, settings).map(boxed),
        other => {
            Err(ArmError::Settings { key: "kind", problem: format!("\"{}\" has no driver", other.name()) })
        }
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
