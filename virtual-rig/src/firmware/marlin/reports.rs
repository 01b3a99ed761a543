//! What Marlin says about itself.

use super::{Marlin, Model};
use crate::firmware::{Board, Vector};

pub(super) const GREETING: &str = "start\necho:PowerUp\nMarlin 2.0.5.4\n\n\
    echo: Last Updated: 2020-07-09 | Author: (none, default config)\necho:Compiled: Jan  2 2027\n\
    echo: Free Memory: 0  PlannerBufferBytes: 1280\necho:Hardcoded Default Settings Loaded\n";

pub(super) const SOFT_LIMITS: &str =
    "echo:Soft endstops: ON  Min:  X0.000000 Y0.000000 Z0.000000   Max:  X200.000000 Y200.000000 Z200.000000";

const CAPABILITIES: [(&str, bool); 20] = [
    ("SERIAL_XON_XOFF", false),
    ("BINARY_FILE_TRANSFER", false),
    ("EEPROM", false),
    ("VOLUMETRIC", true),
    ("AUTOREPORT_TEMP", true),
    ("PROGRESS", false),
    ("PRINT_JOB", true),
    ("AUTOLEVEL", false),
    ("Z_PROBE", false),
    ("LEVELING_DATA", false),
    ("BUILD_PERCENT", false),
    ("SOFTWARE_POWER", false),
    ("TOGGLE_LIGHTS", false),
    ("CASE_LIGHT_BRIGHTNESS", false),
    ("EMERGENCY_PARSER", false),
    ("PROMPT_SUPPORT", false),
    ("AUTOREPORT_SD_STATUS", false),
    ("THERMAL_PROTECTION", true),
    ("MOTION_MODES", false),
    ("CHAMBER_TEMPERATURE", false),
];

/// The answer to M115.
pub(super) fn firmware(model: Model) -> String {
    let identity = "FIRMWARE_NAME:Marlin 2.0.5.4 (GitHub) SOURCE_CODE_URL:https://github.com/MarlinFirmware/Marlin \
        PROTOCOL_VERSION:1.0 MACHINE_TYPE:3D Printer EXTRUDER_COUNT:1 UUID:cede2a2f-41a2-4748-9b12-c55c62f367ff";
    let capabilities = CAPABILITIES.map(|(name, stock)| {
        format!("\nCap:{name}:{}", u8::from(stock || (model == Model::DexArm && name == "EMERGENCY_PARSER")))
    });
    identity.to_owned() + &capabilities.concat()
}

/// The answer to M119.
pub(super) fn switches(board: &Board) -> String {
    let [x, y, z] = board.switches.map(|closed| if closed { "TRIGGERED" } else { "open" });
    format!("Reporting endstop status\nx_min: {x}\ny_min: {y}\nz_min: {z}")
}

impl Marlin {
    /// The answer to M114: where the head is going, and not where it is.
    pub(super) fn position_report(&self) -> String {
        let decimals = if self.model == Model::Printer { 6 } else { 2 };
        let [x, y, z] = (self.modes.target + self.modes.shift).into();
        let steps = self.modes.target.component_mul(&self.planner.limits.steps_per_mm);
        let [count_x, count_y, count_z] = steps.map(|count| count.round() as i64).into();
        format!(
            "X:{x:.decimals$} Y:{y:.decimals$} Z:{z:.decimals$} E:{:.decimals$} Count X:{count_x} Y:{count_y} Z:{count_z}",
            self.modes.extruder
        )
    }

    /// The answer to M503.
    pub(super) fn settings_report(&self) -> String {
        let axes = |values: Vector| format!("X{:.6} Y{:.6} Z{:.6}", values.x, values.y, values.z);
        let limits = &self.planner.limits;
        [
            "echo:  G21    ; Units in mm (mm)\n",
            "echo:; Filament settings: Disabled\necho:  M200 D3.000000\necho:  M200 D0",
            "echo:; Steps per unit:",
            &format!("echo: M92 {} E500.000000", axes(limits.steps_per_mm)),
            "echo:; Maximum feedrates (units/s):",
            &format!("echo:  M203 {} E25.000000", axes(limits.speed_mm_s)),
            "echo:; Maximum Acceleration (units/s2):",
            &format!("echo:  M201 {} E10000.000000", axes(self.modes.axis_acceleration)),
            "echo:; Acceleration (units/s2): P<print_accel> R<retract_accel> T<travel_accel>",
            &format!("echo:  M204 P3000.000000 R3000.000000 T{:.6}", self.modes.travel_acceleration),
            "echo:; Advanced: B<min_segment_time_us> S<min_feedrate> T<min_travel_feedrate> J<junc_dev>",
            &format!("echo:  M205 B20000.000000 S0.000000 T0.000000 J{:.6}", limits.junction_deviation_mm),
            "echo:; Home offset:\necho:  M206 X0.000000 Y0.000000 Z0.000000",
            "echo:; PID settings:\necho:  M301 P22.200001 I1.080000 D114.000000",
        ]
        .join("\n")
    }
}
