use firmware_bridge::{ArmError, MachineKind, MachineSettings};

use super::go;
use crate::script::{Script, settings};

const BOOT: &str = "start\necho:PowerUp\nMarlin 2.0.5.4\n\necho:Hardcoded Default Settings Loaded\n";
const IDENTITY: &str = "FIRMWARE_NAME:Marlin 2.0.5.4 (GitHub) SOURCE_CODE_URL:https://github.com/MarlinFirmware/Marlin \
    PROTOCOL_VERSION:1.0 MACHINE_TYPE:3D Printer EXTRUDER_COUNT:1\nCap:EEPROM:0\nCap:EMERGENCY_PARSER:0\nok\n";
const SETTINGS: &str = "echo:; Maximum feedrates (units/s):\necho:  M203 X300.000000 Y300.000000 Z5.000000 E25.000000\n\
    echo:  M201 X3000.000000 Y3000.000000 Z100.000000 E10000.000000\n\
    echo:  M204 P3000.000000 R3000.000000 T3000.000000\n\
    echo:  M205 B20000.000000 S0.000000 T0.000000 J0.013000\nok\n";
const AT_20_10: &str = "X:20.000000 Y:10.000000 Z:0.000000 E:0.000000 Count X:1600 Y:800 Z:0\nok\n";

fn marlin() -> Script {
    let script = Script::default();
    script
        .say(BOOT)
        .always("\n", "ok\n")
        .always("M115", IDENTITY)
        .always("M503", SETTINGS)
        .always("M114", "X:0.000000 Y:0.000000 Z:0.000000 E:0.000000 Count X:0 Y:0 Z:0\nok\n");
    script
}

#[test]
fn a_stock_printer_is_too_slow_for_a_double_tap_and_keeps_its_motors_on() {
    let script = marlin();
    let abilities = script.connect(&settings(MachineKind::Marlin)).unwrap().abilities();
    assert_eq!(abilities.firmware, "Marlin 2.0.5.4");
    assert_eq!((abilities.top_speed_mm_s, abilities.double_tap), (300.0, false));
    assert!(script.take_sent().contains("M84 S0"));
}

#[test]
fn the_ok_after_a_request_to_resend_is_not_success() {
    let script = marlin();
    let mut gate = script.connect(&settings(MachineKind::Marlin)).unwrap();
    script
        .once("G1", "Error:checksum mismatch, Last Line: 6\nResend: 7\nok\n")
        .always("M400", "echo:busy: processing\necho:busy: processing\nok\n")
        .always("M114", AT_20_10)
        .take_sent();
    go(&mut gate, 20.0, 10.0).unwrap();
    assert_eq!(script.take_sent().matches("N7 G1 X20 Y10").count(), 2);
}

#[test]
fn a_failure_that_ends_in_ok_is_a_failure() {
    let script = marlin();
    let mut gate = script.connect(&settings(MachineKind::Marlin)).unwrap();
    script.once("G1", "echo:Unknown command: \"g1 x1\"\nok\n");
    assert!(matches!(go(&mut gate, 20.0, 10.0), Err(ArmError::Refused { .. })));
}

#[test]
fn a_silently_clamped_move_is_noticed() {
    let script = marlin();
    let mut gate = script.connect(&settings(MachineKind::Marlin)).unwrap();
    script.always("M114", AT_20_10);
    assert!(matches!(go(&mut gate, 25.0, 10.0), Err(ArmError::Misplaced { .. })));
}

#[test]
fn homing_leaves_z_alone_and_moves_beyond_the_soft_limits_are_never_sent() {
    let script = marlin();
    let limits = "echo:Soft endstops: ON  Min:  X0.000000 Y0.000000 Z0.000000   Max:  X200.000000 Y200.000000 Z200.000000";
    script.always("M211", &format!("{limits}\nok\n"));
    let mut gate =
        script.connect(&MachineSettings { homing: true, ..settings(MachineKind::Marlin) }).unwrap();
    assert!(script.take_sent().contains(" G28 X Y*"));
    assert!(matches!(go(&mut gate, -5.0, 5.0), Err(ArmError::Unreachable(_))));
    assert!(!script.take_sent().contains("X-5"));
}

#[test]
fn a_killed_controller_names_the_remedy() {
    let script = marlin();
    let mut gate = script.connect(&settings(MachineKind::Marlin)).unwrap();
    script.always("\n", "").once("G1", "Error:Printer halted. kill() called!\n");
    assert!(go(&mut gate, 20.0, 10.0).unwrap_err().to_string().contains("Switch it off"));
}

/// The text is from the DexArm's source; no recording of it exists.
#[test]
fn a_dexarm_is_started_first_and_an_unreachable_move_is_a_failure() {
    let script = marlin();
    let mut gate = script.connect(&settings(MachineKind::Dexarm)).unwrap();
    assert!(script.take_sent().contains("M1112"));
    script.once("G1", "wait\nXY beyond limit.....\nok\n");
    assert!(go(&mut gate, 20.0, 10.0).unwrap_err().to_string().contains("beyond limit"));
}
