//! The drivers against replies recorded from real firmware, run in processor simulators: GRBL 1.1h,
//! grblHAL, Marlin 2.0.5.4 and uArm 4.10.0. Tests that use other text say where it comes from.

mod grbl;
mod marlin;
mod uarm;

use firmware_bridge::{ArmError, ArmXy, Gate};

fn go(gate: &mut Gate, x: f64, y: f64) -> Result<(), ArmError> {
    gate.travel(ArmXy::new(x, y))?;
    gate.wait()
}
