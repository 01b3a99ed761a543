//! The recording was made without encoders, so replies with a real position are from the source.

use firmware_bridge::{ArmError, MachineKind};

use super::go;
use crate::script::{Script, settings};

fn uarm() -> Script {
    let script = Script::default();
    script
        .say("angle offset:0.0000\r\ndevice name : SwiftPro\r\nsoft ver : V4.10.0\r\nwork mode : 255\r\n@1\n")
        .always("#", "${} ok\n")
        .always("P2203", "${} ok V4.10.0\n")
        .always("M2200", "${} E20\n")
        .always("P2220", "${} ok X150.00 Y0.00 Z0.00\n");
    script
}

#[test]
fn encoders_that_read_nan_are_refused() {
    let script = uarm();
    script.always("P2220", "${} ok X  NAN Y  NAN Z  NAN\n");
    assert!(script.connect(&settings(MachineKind::Uarm)).err().unwrap().to_string().contains("encoders"));
}

#[test]
fn error_codes_are_explained() {
    for (code, meaning) in [("E22", "out of reach"), ("E27", "motors are released"), ("", "garbled")] {
        let script = uarm();
        let mut gate = script.connect(&settings(MachineKind::Uarm)).unwrap();
        script.once("G1", &format!("${{}} {code}\n"));
        let error = go(&mut gate, 190.0, 0.0).unwrap_err();
        assert!(matches!(error, ArmError::Refused { .. }) && error.to_string().contains(meaning), "{error}");
    }
}

#[test]
fn a_travel_that_says_ok_but_fell_short_is_not_followed_by_a_descent() {
    let script = uarm();
    let mut gate = script.connect(&settings(MachineKind::Uarm)).unwrap();
    assert!(matches!(gate.probe([190.0, 0.0].into(), -5.0), Err(ArmError::Misplaced { .. })));
    assert!(!script.take_sent().contains("Z-5"));
}

#[test]
fn only_firmware_before_4_is_polled_for_the_end_of_a_move() {
    for (version, polls, feed) in [("V4.10.0", 0, "F100\n"), ("V3.2.0", 2, "F6000\n")] {
        let script = uarm();
        script.always("P2203", &format!("${{}} ok {version}\n"));
        let mut gate = script.connect(&settings(MachineKind::Uarm)).unwrap();
        script.always("M2200", "${} ok V0\n").once("M2200", "@9 V0\n$249 ok\n${} ok V1\n");
        go(&mut gate, 151.0, 0.0).unwrap();
        let sent = script.take_sent();
        assert!(sent.matches("M2200").count() == polls && sent.contains(feed), "{sent}");
    }
}
