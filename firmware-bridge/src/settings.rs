//! The `[machine]` table of `rig.toml`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{ArmError, ArmPoint, ArmXy, Result};

/// No coordinate of a desktop machine is further than this from its origin, in mm.
pub(crate) const FURTHEST_MM: f64 = 2000.0;
const LONGEST_PEN_COMMAND: usize = 40;
const LONGEST_SETTLE_MS: u64 = 2000;

/// The protocol that a machine speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MachineKind {
    /// GRBL 1.1 and 0.9, grblHAL, FluidNC and Tapster 3.
    Grbl,
    /// Marlin 2, as on most 3D printers.
    Marlin,
    /// Rotrics DexArm.
    Dexarm,
    /// Dobot Magician.
    Dobot,
    /// uArm Swift Pro.
    Uarm,
    /// The SO-101 arm, with Feetech STS3215 servos.
    So101,
}

impl MachineKind {
    /// Every kind.
    pub const ALL: [Self; 6] = [Self::Grbl, Self::Marlin, Self::Dexarm, Self::Dobot, Self::Uarm, Self::So101];

    /// The value of `kind` in `rig.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grbl => "grbl",
            Self::Marlin => "marlin",
            Self::Dexarm => "dexarm",
            Self::Dobot => "dobot",
            Self::Uarm => "uarm",
            Self::So101 => "so101",
        }
    }

    /// The baud rate used when `rig.toml` names none.
    pub fn default_baud(self) -> u32 {
        if self == Self::So101 { 1_000_000 } else { 115_200 }
    }
}

/// A machine and where it may go, in mm in the controller's machine coordinates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MachineSettings {
    /// The protocol.
    pub kind: MachineKind,
    /// The serial port's path.
    pub port: String,
    /// The baud rate, if not the kind's usual one.
    pub baud: Option<u32>,
    /// The level for DTR and RTS. Some boards stay in reset unless it is `false`.
    pub dtr: Option<bool>,
    /// Home on connecting. Without it, a gantry's head is taken to be at `park`.
    #[serde(default)]
    pub homing: bool,
    /// The firmware hides a delta or SCARA mechanism, whose errors are curved. Arms need not say so.
    #[serde(default)]
    pub jointed: bool,
    /// The lowest and highest X allowed.
    pub x_range: [f64; 2],
    /// The lowest and highest Y allowed.
    pub y_range: [f64; 2],
    /// Lifted and clear of the camera's view of the display. The machine is left here.
    pub park: ArmPoint,
    /// Roughly over the middle of the display.
    pub centre: ArmXy,
    /// The lowest Z allowed until the glass has been found. A pen has none.
    pub floor: Option<f64>,
    /// Present when the stylus is only ever up or down.
    pub pen: Option<PenSettings>,
    /// How an SO-101 was assembled.
    pub joints: Option<JointSettings>,
}

/// What the host's kinematics need to know about one SO-101.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct JointSettings {
    /// What servos 1 to 5 read in the middle of their ranges.
    pub zero_ticks: [u16; 5],
    /// How far the stylus's tip is beyond the gripper's fingertips, in mm.
    pub stylus_mm: f64,
}

impl Default for JointSettings {
    fn default() -> Self {
        Self { zero_ticks: [2048; 5], stylus_mm: 0.0 }
    }
}

/// A two-position stylus, moved by a servo or a solenoid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PenSettings {
    /// The line of G-code that lowers it.
    pub down: String,
    /// The line of G-code that raises it.
    pub up: String,
    /// The time that it takes to go from one position to the other.
    pub settle_ms: u64,
}

impl MachineSettings {
    /// The baud rate to open the port at.
    pub fn baud(&self) -> u32 {
        self.baud.unwrap_or(self.kind.default_baud())
    }

    /// Whether `position` is within `x_range` and `y_range`.
    pub fn contains(&self, position: ArmXy) -> bool {
        let within = |[low, high]: [f64; 2], value| (low..=high).contains(&value);
        within(self.x_range, position.x) && within(self.y_range, position.y)
    }

    /// Checks that the values make sense together, and names the first key that does not.
    pub fn validate(&self) -> Result<()> {
        require(!self.port.is_empty(), "port", "is empty; `taprig init` lists the ports")?;
        require((1200..=4_000_000).contains(&self.baud()), "baud", "must be from 1200 to 4000000")?;
        for (key, [low, high]) in [("x_range", self.x_range), ("y_range", self.y_range)] {
            let sensible = -FURTHEST_MM <= low && low < high && high <= FURTHEST_MM;
            require(sensible, key, "must be [lowest, highest], in mm and within 2000 of zero")?;
        }
        let outside = "must lie within `x_range` and `y_range`; set it with `taprig jog`";
        require(self.contains(self.park.xy()), "park", outside)?;
        require(self.park.z.abs() <= FURTHEST_MM, "park", "must have a height within 2000 mm of zero")?;
        require(self.contains(self.centre), "centre", outside)?;
        if let Some(floor) = self.floor {
            require(self.pen.is_none(), "floor", "means nothing to a two-position pen; remove it")?;
            let sensible = (-FURTHEST_MM..self.park.z).contains(&floor);
            require(sensible, "floor", "must be below the height of `park`; set it with `taprig jog`")?;
        }
        if let Some(pen) = &self.pen {
            let gantry = matches!(self.kind, MachineKind::Grbl | MachineKind::Marlin);
            require(gantry, "pen", "is only for the kinds \"grbl\" and \"marlin\"; remove it")?;
            pen.validate()?;
        }
        if let Some(joints) = self.joints {
            require(self.kind == MachineKind::So101, "joints", "is only for the kind \"so101\"; remove it")?;
            require(
                joints.zero_ticks.iter().all(|&tick| tick < 4096),
                "joints.zero_ticks",
                "must be from 0 to 4095",
            )?;
            require(joints.stylus_mm.abs() <= 150.0, "joints.stylus_mm", "must be within 150 of zero")?;
        }
        Ok(())
    }
}

impl PenSettings {
    pub(crate) fn settle(&self) -> Duration {
        Duration::from_millis(self.settle_ms)
    }

    fn validate(&self) -> Result<()> {
        for (key, line) in [("pen.down", &self.down), ("pen.up", &self.up)] {
            let problem = "must be one line of at most 40 characters that switches an output (M3, M4, M5, M7, \
                           M8, M9, M42, M62 to M65, M106, M107, M280) or moves Z (G0, G1), such as \"M3 S90\"";
            require(is_pen_command(line), key, problem)?;
        }
        require(self.down != self.up, "pen.up", "must differ from `down`")?;
        require(self.settle_ms <= LONGEST_SETTLE_MS, "pen.settle_ms", "must be at most 2000")
    }
}

/// Pen lines go to the controller as written, so they must not be able to move X or Y, change
/// modes, write settings or carry real-time bytes.
fn is_pen_command(line: &str) -> bool {
    const OUTPUTS: [u32; 14] = [3, 4, 5, 7, 8, 9, 42, 62, 63, 64, 65, 106, 107, 280];
    let plain = line.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || " .-".contains(c));
    if !plain || line.len() > LONGEST_PEN_COMMAND || !line.starts_with(['G', 'M']) {
        return false;
    }
    let numbers = line.split(|c: char| c.is_ascii_uppercase()).skip(1).map(str::trim);
    line.chars().filter(char::is_ascii_uppercase).zip(numbers).all(|(letter, number)| match letter {
        'G' => matches!(number.parse(), Ok(0 | 1)),
        'M' => number.parse().is_ok_and(|code| OUTPUTS.contains(&code)),
        'S' | 'P' | 'Z' | 'F' => number.parse::<f64>().is_ok(),
        _ => false,
    })
}

fn require(holds: bool, key: &'static str, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(ArmError::Settings { key, problem: problem.to_owned() }) }
}
