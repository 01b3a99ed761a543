//! The numbered `$` settings, as an EEPROM keeps them.

use std::collections::BTreeMap;

use super::Dialect;
use crate::firmware::Vector;
use crate::firmware::planner::Limits;

pub(crate) const IDLE_DELAY_MS: u16 = 1;
pub(crate) const INVERT_LIMITS: u16 = 5;
pub(crate) const INVERT_PROBE: u16 = 6;
pub(crate) const REPORT_MASK: u16 = 10;
pub(crate) const JUNCTION_DEVIATION: u16 = 11;
pub(crate) const REPORT_INCHES: u16 = 13;
pub(crate) const SOFT_LIMITS: u16 = 20;
pub(crate) const HARD_LIMITS: u16 = 21;
pub(crate) const HOMING: u16 = 22;
pub(crate) const HOMING_FEED: u16 = 24;
pub(crate) const HOMING_SEEK: u16 = 25;
pub(crate) const HOMING_DEBOUNCE_MS: u16 = 26;
pub(crate) const PULL_OFF: u16 = 27;
/// The first of three, for X, Y and Z, as are those below.
pub(crate) const STEPS_PER_MM: u16 = 100;
pub(crate) const TOP_SPEED: u16 = 110;
pub(crate) const ACCELERATION: u16 = 120;
pub(crate) const TRAVEL: u16 = 130;

/// Number, stock value, decimals shown, and the description that 0.9 appends.
const STOCK: [(u16, f64, usize, &str); 34] = [
    (0, 10.0, 0, "step pulse, usec"),
    (1, 25.0, 0, "step idle delay, msec"),
    (2, 0.0, 0, "step port invert mask:00000000"),
    (3, 0.0, 0, "dir port invert mask:00000000"),
    (4, 0.0, 0, "step enable invert, bool"),
    (5, 0.0, 0, "limit pins invert, bool"),
    (6, 0.0, 0, "probe pin invert, bool"),
    (10, 1.0, 0, "status report mask:00000011"),
    (11, 0.01, 3, "junction deviation, mm"),
    (12, 0.002, 3, "arc tolerance, mm"),
    (13, 0.0, 0, "report inches, bool"),
    (20, 0.0, 0, "soft limits, bool"),
    (21, 0.0, 0, "hard limits, bool"),
    (22, 0.0, 0, "homing cycle, bool"),
    (23, 0.0, 0, "homing dir invert mask:00000000"),
    (24, 25.0, 3, "homing feed, mm/min"),
    (25, 500.0, 3, "homing seek, mm/min"),
    (26, 250.0, 0, "homing debounce, msec"),
    (27, 1.0, 3, "homing pull-off, mm"),
    (30, 1000.0, 0, ""),
    (31, 0.0, 0, ""),
    (32, 0.0, 0, ""),
    (100, 250.0, 3, "x, step/mm"),
    (101, 250.0, 3, "y, step/mm"),
    (102, 250.0, 3, "z, step/mm"),
    (110, 500.0, 3, "x max rate, mm/min"),
    (111, 500.0, 3, "y max rate, mm/min"),
    (112, 500.0, 3, "z max rate, mm/min"),
    (120, 10.0, 3, "x accel, mm/sec^2"),
    (121, 10.0, 3, "y accel, mm/sec^2"),
    (122, 10.0, 3, "z accel, mm/sec^2"),
    (130, 200.0, 3, "x max travel, mm"),
    (131, 200.0, 3, "y max travel, mm"),
    (132, 200.0, 3, "z max travel, mm"),
];

pub(crate) struct Settings {
    values: BTreeMap<u16, f64>,
    /// The origins of G54 to G59, in machine coordinates.
    pub work_offsets: [Vector; 6],
}

impl Settings {
    pub fn stock() -> Self {
        let values = STOCK.iter().map(|&(number, value, ..)| (number, value)).collect();
        Self { values, work_offsets: [Vector::zeros(); 6] }
    }

    pub fn with(mut self, number: u16, value: f64) -> Self {
        self.values.insert(number, value);
        self
    }

    pub fn with_axes(self, first: u16, [x, y, z]: [f64; 3]) -> Self {
        self.with(first, x).with(first + 1, y).with(first + 2, z)
    }

    pub(super) fn get(&self, number: u16) -> f64 {
        self.values[&number]
    }

    pub(super) fn is_on(&self, number: u16) -> bool {
        self.get(number) != 0.0
    }

    pub(super) fn axes(&self, first: u16) -> Vector {
        Vector::new(self.get(first), self.get(first + 1), self.get(first + 2))
    }

    /// Carries out `$number=value`, or gives the error code.
    pub(super) fn store(&mut self, number: u16, value: f64) -> Result<(), u8> {
        if value < 0.0 {
            return Err(4);
        }
        if number == SOFT_LIMITS && value != 0.0 && !self.is_on(HOMING) {
            return Err(10);
        }
        *self.values.get_mut(&number).ok_or(3)? = value;
        Ok(())
    }

    pub(super) fn limits(&self) -> Limits {
        Limits {
            speed_mm_s: self.axes(TOP_SPEED) / 60.0,
            acceleration_mm_s2: self.axes(ACCELERATION),
            junction_deviation_mm: self.get(JUNCTION_DEVIATION),
            steps_per_mm: self.axes(STEPS_PER_MM).map(|steps| steps.max(1e-3)),
        }
    }

    /// The answer to `$$`.
    pub(super) fn listing(&self, dialect: Dialect) -> Vec<String> {
        let line = |&(number, _, decimals, description): &(u16, f64, usize, &str)| {
            let line = format!("${number}={:.decimals$}", self.get(number));
            match dialect {
                Dialect::Legacy => (!description.is_empty()).then(|| format!("{line} ({description})")),
                // Its configuration is a YAML file, of which few numbers are mirrored.
                Dialect::FluidNc => matches!(number, 10 | 20..=23 | 30 | 32 | 100..).then_some(line),
                Dialect::Grbl | Dialect::Hal => Some(line),
            }
        };
        STOCK.iter().filter_map(line).collect()
    }
}
