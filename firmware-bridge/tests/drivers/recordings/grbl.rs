use firmware_bridge::{ArmError, ArmXy, GlassPlane, MachineKind, MachineSettings, PenSettings};

use super::go;
use crate::bench::tap;
use crate::script::{Script, settings};

const BANNER: &str = "\r\nGrbl 1.1h ['$' for help]\r\n";
const LOCKED: &str = "[MSG:'$H'|'$X' to unlock]\r\n";
const STOCK: &str = "$1=25\r\n$10=1\r\n$11=0.010\r\n$13=0\r\n$20=0\r\n$22=0\r\n$23=0\r\n$32=0\r\n$100=250.000\r\n\
    $101=250.000\r\n$102=250.000\r\n$110=500.000\r\n$111=500.000\r\n$112=500.000\r\n$120=10.000\r\n$121=10.000\r\n\
    $122=10.000\r\n";

/// Stock GRBL with some settings changed, just after it has booted.
fn grbl(changed_settings: &str) -> Script {
    let script = Script::default();
    script
        .say(BANNER)
        .always("\n", "ok\r\n")
        .always("\x18", BANNER)
        .always("?", "<Idle|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n")
        .always("$I", "[VER:1.1h.20190830:]\r\n[OPT:V,15,128]\r\nok\r\n")
        .always("$$", &format!("{STOCK}{changed_settings}ok\r\n"));
    script
}

fn plain() -> MachineSettings {
    settings(MachineKind::Grbl)
}

fn with_pen() -> MachineSettings {
    let pen = PenSettings { down: "M3 S90".into(), up: "M5".into(), settle_ms: 150 };
    MachineSettings { floor: None, pen: Some(pen), ..plain() }
}

#[test]
fn the_errors_of_a_blank_eeprom_are_not_taken_for_answers() {
    let script = Script::default();
    script.say("error:7\r\n$0=10\r\n$132=200.000\r\n").say(BANNER).say(">:error:7\r\n>:error:7\r\n");
    script.always("\n", "ok\r\n").always("?", "<Idle|MPos:0.000,0.000,0.000|FS:0,0|Ov:100,100,100>\r\n");
    assert_eq!(script.connect(&plain()).unwrap().abilities().firmware, "GRBL 1.1h");
    assert_eq!(script.take_sent(), "?$I\n$$\n?G21G90G94\n");
}

#[test]
fn stock_acceleration_is_too_slow_for_a_tap_and_says_so() {
    let mut gate = grbl("").connect(&plain()).unwrap();
    gate.assume_position(gate.position());
    gate.set_glass(Some(GlassPlane { z_at_origin: -5.0, slope_x: 0.0, slope_y: 0.0 }));
    assert!(!gate.abilities().double_tap);
    let error = gate.touch(&[tap(ArmXy::new(0.0, 0.0))]).unwrap_err();
    assert!(error.to_string().contains("too slow for a tap: it needs 632 ms"), "{error}");
}

#[test]
fn idle_is_not_taken_for_the_end_of_a_move() {
    let script = grbl("");
    let mut gate = script.connect(&plain()).unwrap();
    script.always("?", "<Idle|MPos:-5.000,-2.000,0.000|FS:0,0>\r\n").once("G4P0", "");
    assert!(matches!(go(&mut gate, -5.0, -2.0), Err(ArmError::Silent { .. })));
}

#[test]
fn inches_and_work_positions_are_converted() {
    let script = grbl("$13=1\r\n");
    let mut gate = script.connect(&plain()).unwrap();
    script.always("?", "<Idle|MPos:-0.2362,-0.0787,0.0000|Bf:15,128|FS:0.0,0|WCO:0.0000,0.0000,0.0000>\r\n");
    go(&mut gate, -6.0, -2.0).unwrap();

    let script = grbl("");
    let mut gate = script.connect(&plain()).unwrap();
    script.always("?", "<Idle|WPos:0.000,0.000,0.000|Bf:15,128|FS:0,0>\r\n");
    script.once("?", "<Idle|MPos:-6.000,-2.000,0.000|FS:0,0|WCO:-6.000,-2.000,0.000>\r\n");
    go(&mut gate, -6.0, -2.0).unwrap();
    assert!(
        matches!(go(&mut gate, -9.0, -2.0), Err(ArmError::Misplaced { reported, .. }) if reported.x == -6.0)
    );
}

#[test]
fn tiny_numbers_have_no_exponent_and_step_rounding_is_no_fault() {
    let script = grbl("");
    let mut gate = script.connect(&plain()).unwrap();
    script.always("?", "<Idle|MPos:-1.000,0.000,0.000|Bf:15,128|FS:0,0|Ov:100,100,100>\r\n").take_sent();
    go(&mut gate, -1.001, 1e-7).unwrap();
    assert_eq!(script.take_sent(), "G53G0X-1.001\nG4P0\n?");
}

#[test]
fn a_soft_limit_alarm_is_reset_and_its_late_ok_is_dropped() {
    let script = grbl("");
    let mut gate = script.connect(&plain()).unwrap();
    gate.assume_position(gate.position());
    script
        .once("G53", "ALARM:2\r\n[MSG:Reset to continue]\r\n")
        .always("?", "<Alarm|MPos:-3.500,-1.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n")
        .always("!?", "")
        .once("\x18", &format!("ok\r\n{BANNER}{LOCKED}"))
        .always("$X", "[MSG:Caution: Unlocked]\r\nok\r\n")
        .take_sent();
    assert!(go(&mut gate, 5.0, 0.0).unwrap_err().to_string().contains("soft limits"));
    assert!(script.take_sent().ends_with("\x18?$X\nG21G90G94\n"));
    assert_eq!((gate.position().x, gate.is_position_trusted()), (-3.5, false));
}

#[test]
fn a_reset_waits_until_a_hold_has_finished_braking() {
    let script = grbl("");
    let mut gate = script.connect(&plain()).unwrap();
    gate.assume_position(gate.position());
    script
        .once("G53", "error:22\r\n")
        .always("?", "<Idle|MPos:-5.396,-2.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n")
        .once("!?", "<Hold:0|MPos:-5.396,-2.000,0.000|FS:0,0>\r\n")
        .once("!?", "<Hold:1|MPos:-3.988,-2.000,0.000|FS:600,0|Ov:100,100,100>\r\n")
        .take_sent();
    assert!(matches!(go(&mut gate, -9.0, -2.0), Err(ArmError::Refused { .. })));
    assert!(script.take_sent().contains("!?!?\x18"));
    assert_eq!((gate.position().x, gate.is_position_trusted()), (-5.396, true));
}

#[test]
fn homing_outlasts_its_late_status_report() {
    let script = grbl("$20=1\r\n$22=1\r\n");
    script
        .say(LOCKED)
        .always("?", "<Idle|MPos:-1.000,-1.000,-1.000|FS:0,0>\r\n")
        .once("?", "<Alarm|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n")
        .once("?", "<Alarm|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n")
        .always("$H", "<Home|MPos:-1.000,-1.000,-1.000|FS:0,0|Ov:100,100,100>\r\nok\r\n");
    let gate = script
        .connect(&MachineSettings { homing: true, park: [-5.0, -5.0, -2.0].into(), ..plain() })
        .unwrap();
    assert_eq!((gate.position(), gate.is_position_trusted()), ([-1.0; 3].into(), true));
}

#[test]
fn harmful_settings_are_refused_before_anything_moves() {
    for (changed, settings, named) in [
        ("$22=1\r\n$23=7\r\n", MachineSettings { homing: true, ..plain() }, "into the phone"),
        ("$20=1\r\n$22=1\r\n", plain(), "homing = true"),
        ("$32=1\r\n", with_pen(), "$32=0"),
    ] {
        let script = grbl(changed);
        let error = script.connect(&settings).err().unwrap();
        assert!(error.to_string().contains(named), "{error}");
        assert_eq!(script.take_sent(), "?$I\n$$\n");
    }
}

#[test]
fn grblhal_is_recognised_and_its_empty_fields_are_skipped() {
    let script = Script::default();
    script
        .always("\n", "ok\r\n")
        .always("\x18", "\r\nGrblHAL 1.1f ['$' or '$HELP' for help]\r\n")
        .always("$I", "[VER:1.1f.20260817:]\r\n[OPT:VNML+,100,1024,3,0]\r\n[FIRMWARE:grblHAL]\r\nok\r\n")
        .always(
            "?",
            "<Alarm:3|MPos:-4.992,0.000,0.000|Bf:100,1023|FS:0,0|Pn:XYZP|WCO:0.000,0.000,0.000|A:|Sc:>\r\n",
        );
    let mut gate = script.connect(&plain()).unwrap();
    assert_eq!(gate.abilities().firmware, "grblHAL 1.1f.20260817");
    script
        .always("?", "<Idle|MPos:-2.000,0.000,0.000|Bf:100,1023|FS:0,0|Pn:XYZP|Ov:100,100,100|A:|TLR:0>\r\n");
    go(&mut gate, 2.992, 0.0).unwrap();
    assert!(script.take_sent().contains("$X\nG21G90G94\nG53G0X-2\n"));
}

/// The text is from the fork's source; no recording of it exists.
#[test]
fn the_servo_fork_of_0_9_is_understood() {
    let script = Script::default();
    script
        .say("\r\nGrbl 0.9i ['$' for help]\r\n")
        .always("\n", "ok\r\n")
        .always("$$", "$110=1200.000 (x max rate, mm/min)\r\n$111=1500.000 (y max rate, mm/min)\r\nok\r\n")
        .always("?", "<Idle,MPos:0.000,0.000,0.000,WPos:1.000,1.000,0.000>\r\n");
    let abilities = script.connect(&with_pen()).unwrap().abilities();
    assert_eq!((abilities.firmware.as_str(), abilities.top_speed_mm_s), ("GRBL 0.9i", 20.0));
    assert!(script.take_sent().contains("M5\nG4P0.15\n"), "a pen is raised on connecting");
}

/// The text is from FluidNC's source; no recording of it exists.
#[test]
fn fluidnc_needs_no_settings_and_its_boot_log_gives_away_a_restart() {
    let boot = "rst:0x1 (POWERON_RESET)\r\n[MSG:INFO: FluidNC v3.9.1]\r\nA banner of the owner's own\r\n";
    let script = Script::default();
    script.say(boot).always("\n", "ok\r\n").always("?", "<Idle|MPos:0.000,0.000,0.000|FS:0,0>\r\n");
    script.always("$I", "[VER:3.9 FluidNC v3.9.1:]\r\nok\r\n");
    let mut gate = script.connect(&plain()).unwrap();
    assert_eq!((gate.abilities().firmware.as_str(), gate.abilities().double_tap), ("FluidNC v3.9.1", true));
    script.say(boot).take_sent();
    assert!(matches!(go(&mut gate, 5.0, 0.0), Err(ArmError::Rebooted)));
    assert!(!script.take_sent().contains("X5"));
}

#[test]
fn a_pen_gets_all_of_its_settling_time() {
    let script = grbl("");
    let pen = PenSettings { down: "M3 S90".into(), up: "M5".into(), settle_ms: 170 };
    script.connect(&MachineSettings { pen: Some(pen), ..with_pen() }).unwrap();
    assert!(script.take_sent().contains("M5\nG4P0.2\n"));
}

#[test]
fn a_long_boot_is_waited_out_while_its_log_goes_on() {
    let script = Script::default();
    // About four seconds of text at the script's pace.
    script
        .say(&"[MSG:INFO: Connecting.]\r\n".repeat(1900))
        .say("Grbl 3.9 [FluidNC v3.9.1 (esp32) '$' for help]\r\n");
    script.always("\n", "ok\r\n").always("?", "<Idle|MPos:0.000,0.000,0.000|FS:0,0>\r\n");
    script.connect(&plain()).unwrap();
    assert!(script.take_sent().starts_with("?$I"));
}
