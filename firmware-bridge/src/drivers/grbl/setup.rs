//! What a GRBL controller's settings say about the machine. They are read and never written.

use std::collections::BTreeMap;
use std::time::Duration;

use super::reply::{self, Reply};
use crate::drivers::{Build, Profile};
use crate::motion::Dynamics;
use crate::{ArmError, MachineSettings, Result};

const MOTOR_RELEASE_MS: u32 = 1;
const JUNCTION_DEVIATION: u32 = 11;
const REPORT_INCHES: u32 = 13;
const SOFT_LIMITS: u32 = 20;
const HOMING_REVERSED_AXES: u32 = 23;
const LASER_MODE: u32 = 32;
const STEPS_PER_MM: u32 = 100;
const TOP_SPEED_MM_MIN: u32 = 110;
const ACCELERATION: u32 = 120;
/// The release delay that means "hold the motors for ever".
const NEVER_RELEASE: f64 = 255.0;

#[derive(Debug, Default)]
pub(super) struct Setup {
    firmware: String,
    values: BTreeMap<u32, f64>,
}

impl Setup {
    /// Reads the banner and the replies to `$I` and `$$`.
    pub fn from_lines(lines: &[String]) -> Self {
        let values = lines.iter().filter_map(|line| match reply::parse(line) {
            Reply::Setting(number, value) => Some((number, value)),
            _ => None,
        });
        Self { firmware: firmware_name(lines), values: values.collect() }
    }

    /// Refuses settings that would harm the phone or make every move fail.
    pub fn check(&self, settings: &MachineSettings) -> Result<()> {
        let z_homes_down =
            self.values.get(&HOMING_REVERSED_AXES).is_some_and(|&mask| mask as u32 & 0b100 != 0);
        let problem = if settings.homing && z_homes_down && settings.pen.is_none() {
            "$23 makes Z home downwards, into the phone. Move the switch to the top, or set \
             `machine.homing = false` in rig.toml"
        } else if !settings.homing && self.is_on(SOFT_LIMITS) {
            "its soft limits ($20) only work after homing. Set `machine.homing = true` in rig.toml, or $20=0"
        } else if settings.pen.is_some() && self.is_on(LASER_MODE) {
            "laser mode cuts the pen's output whenever the machine stands still. Set $32=0"
        } else {
            return Ok(());
        };
        Err(ArmError::Unsuitable(problem.to_owned()))
    }

    pub fn mm_per_reported_unit(&self) -> f64 {
        if self.is_on(REPORT_INCHES) { 25.4 } else { 1.0 }
    }

    /// FluidNC need not list any setting, so each has a modest stand-in.
    pub fn profile(&self, settings: &MachineSettings) -> Profile {
        let fluid = self.firmware.starts_with("FluidNC");
        let release_ms = self.values.get(&MOTOR_RELEASE_MS).filter(|ms| (0.0..NEVER_RELEASE).contains(ms));
        // A pen line waits out this delay itself, so the dwell after it gains nothing from it.
        let release_ms = release_ms.filter(|_| settings.pen.is_none());
        let coarsest_step_mm = 1.0 / self.per_axis(STEPS_PER_MM, 20.0).into_iter().fold(f64::MAX, f64::min);
        Profile {
            firmware: self.firmware.clone(),
            dynamics: Dynamics {
                speed_mm_s: self.per_axis(TOP_SPEED_MM_MIN, 3000.0).map(|mm_min| mm_min / 60.0),
                acceleration_mm_s2: self.per_axis(ACCELERATION, 300.0),
                junction_deviation_mm: Some(
                    self.values.get(&JUNCTION_DEVIATION).map_or(0.01, |mm| mm.max(0.0)),
                ),
                stop_cost: Duration::from_millis(release_ms.map_or(0, |&ms| ms as u64)),
                dwell_step: Duration::from_millis(if fluid { 1 } else { 50 }),
            },
            build: Build::declared_in(settings),
            tolerance_mm: 0.05 + coarsest_step_mm,
        }
    }

    fn is_on(&self, number: u32) -> bool {
        self.values.get(&number).is_some_and(|&value| value != 0.0)
    }

    fn per_axis(&self, first: u32, otherwise: f64) -> [f64; 3] {
        [0, 1, 2]
            .map(|axis| self.values.get(&(first + axis)).copied().filter(|&v| v >= 1.0).unwrap_or(otherwise))
    }
}

pub(in crate::drivers) fn firmware_name(lines: &[String]) -> String {
    let word_after = |marker: &str| {
        let rest = lines.iter().find_map(|line| Some(line.split_once(marker)?.1))?;
        rest.split([' ', ':', ']']).next()
    };
    let mentions = |name: &str| lines.iter().any(|line| line.to_lowercase().contains(name));
    let version = word_after("[VER:").or(word_after("Grbl ")).or(word_after("GrblHAL ")).unwrap_or_default();
    let name = if mentions("fluidnc") {
        format!("FluidNC {}", word_after("FluidNC ").unwrap_or(version))
    } else if mentions("grblhal") {
        format!("grblHAL {version}")
    } else {
        format!("GRBL {version}")
    };
    name.trim().to_owned()
}
