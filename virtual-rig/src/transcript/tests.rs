//! Excerpts of what real firmware said, and of what the makers' clients send.

use super::{Recorded, Replay};

const GRBL_BANNER: &str = "0 < \\r\\n\n0 < Grbl 1.1h ['$' for help]\\r\\n\n";

/// The excerpt starts once the emulator has booted. Only so many replies may differ in their readings.
#[track_caller]
fn agrees(source: Recorded, other_readings: usize, excerpt: &str) {
    let mut replay = Replay::new(source);
    replay.play("").expect("an empty recording is valid");
    let agreement = replay.play(&excerpt.replace("BANNER", GRBL_BANNER)).expect("the excerpt is valid");
    assert!(agreement.replies > 0 && agreement.disagreements.is_empty(), "{agreement:#?}");
    assert!(agreement.other_readings.len() <= other_readings, "{agreement:#?}");
}

#[test]
fn wrong_missing_and_extra_replies_are_noticed() {
    let mut replay = Replay::new(Recorded::Grbl);
    assert!(!replay.play("").expect("valid").disagreements.is_empty(), "the banner is extra");
    let agreement = replay.play("0 > G5\\n\n1 < error:21\\r\\n\n1 > G21\\n\n2 < ok\\r\\n").expect("valid");
    assert_eq!((agreement.replies, agreement.identical, agreement.disagreements.len()), (2, 1, 2));
    assert_eq!(replay.play("# note\n12 ? what").expect_err("not traffic").0, 2);
}

#[test]
fn grbl_gives_the_recorded_errors() {
    let errors = [
        ("G1X-1", 22),
        ("G4", 28),
        ("G4P-1", 4),
        ("M400", 23),
        ("M115", 20),
        ("G0G1X1", 24),
        ("G90G91", 21),
        ("G0X1X2", 25),
        ("$H", 5),
        ("$20=1", 10),
        ("G0X1e-3", 20),
        ("G0XNaN", 2),
        ("N1G21*27", 1),
        ("G21P1", 36),
        ("G38.2F100", 26),
    ];
    agrees(
        Recorded::Grbl,
        0,
        &errors.map(|(line, code)| format!("0 > {line}\\n\n0 < error:{code}\\r\\n\n")).concat(),
    );
}

#[test]
fn grbl_is_idle_in_a_dwell_and_loses_what_overruns_its_buffer() {
    let (lines, oks) = (r"G21G90G94\n".repeat(20), "505 < ok\\r\\n\n".repeat(13));
    let excerpt = format!(
        r"0 > G4P0.5\n
          20 > ?
          25 < <Idle|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n
          50 > {lines}
          {oks}
          1252 > \n
          1253 < error:20\r\n"
    );
    agrees(Recorded::Grbl, 0, &excerpt);
}

#[test]
fn grbl_resets_cleanly_from_a_hold_and_alarms_in_motion() {
    let excerpt = r"0 > G1X-90F600\n
        3 < ok\r\n
        303 > !
        911 > ?
        915 < <Hold:0|MPos:-0.900,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>\r\n
        915 > \x18
        BANNER
        0 > G1X-15F600\n
        2 < ok\r\n
        300 > \x18
        326 < ALARM:3\r\n
        BANNER
        860 < [MSG:'$H'|'$X' to unlock]\r\n
        860 > G0X0\n
        862 < error:9\r\n";
    agrees(Recorded::Grbl, 1, excerpt);
}

#[test]
fn grbl_owes_an_ok_after_a_soft_limit() {
    let excerpt = r"0 > $22=1\n
        9 < ok\r\n
        9 > $20=1\n
        11 < ok\r\n
        11 > $J=G90X5F600\n
        14 < error:15\r\n
        14 > G0X5\n
        15 < ALARM:2\r\n
        517 < [MSG:Reset to continue]\r\n
        600 > ?
        1100 > \x18
        1101 < ok\r\n
        BANNER
        1130 < [MSG:'$H'|'$X' to unlock]\r\n";
    agrees(Recorded::Grbl, 0, excerpt);
}

#[test]
fn a_grblhal_error_sticks_until_an_empty_line() {
    let excerpt = r"0 > G5\n
        0 < error:28\r\n
        0 > G21\n
        0 < error:28\r\n
        0 > \n
        0 < ok\r\n
        0 > G21\r\n
        0 < ok\r\n";
    agrees(Recorded::GrblHal, 0, excerpt);
}

#[test]
fn marlin_checks_numbered_lines_and_reports_its_target() {
    let excerpt = r#"0 > N0 M110 N0*125\n
        0 < ok\n
        0 > N1 G1 X10 Y20 F3000*78\n
        0 < ok\n
        0 > N2 M400*99\n
        0 < Error:checksum mismatch, Last Line: 1\nResend: 2\nok\n
        0 > N5 M114*34\n
        0 < Error:Line Number is not Last Line Number+1, Last Line: 1\nResend: 2\nok\n
        0 > M114\n
        0 < X:10.000000 Y:20.000000 Z:0.000000 E:0.000000 Count X:800 Y:1600 Z:0\nok\n
        0 > g1 x1\n
        0 < echo:Unknown command: "g1 x1"\nok\n
        0 > G28 X\n
        0 < X:0.000000 Y:20.000000 Z:5.000000 E:0.000000 Count X:0 Y:1600 Z:20000\nok\n
        0 > G1 X-5 Y5 F3000\nM114\n
        0 < ok\nX:0.000000 Y:5.000000 Z:5.000000 E:0.000000 Count X:0 Y:400 Z:20000\nok\n
        0 > M112\n
        0 < Error:Printer halted. kill() called!\n
        0 > M114\n"#;
    agrees(Recorded::Marlin, 0, excerpt);
}

#[test]
fn uarm_tags_its_replies() {
    let excerpt = r"0 > #2 P2203\n
        0 < $2 ok V4.10.0\n
        0 > #8 M2200\n
        0 < $8 E20\n
        0 > #15 M2400 S0\n
        0 < $15 ok\n
        0 > #17 M2222 X200 Y0 Z50 P0\n
        0 < $17 ok V1\n
        0 > #11 G0 X900 Y0 Z50 F50\n
        0 < $11 E22\n
        0 > #22 G0 X200 Y0 Z50 F50\n
        0 < $22 E27\n";
    agrees(Recorded::Uarm, 0, excerpt);
}

#[test]
fn dobot_numbers_queued_commands_and_ignores_a_bad_checksum() {
    let excerpt = "> AA AA 02 F0 01 0F
        < AA AA 02 F0 01 0F
        > AA AA 06 6E 03 50 00 00 00 3E
        > AA AA 06 6E 03 50 00 00 00 3F
        < AA AA 0A 6E 03 01 00 00 00 00 00 00 00 8E";
    agrees(Recorded::Dobot, 0, excerpt);
}

#[test]
fn feetech_servos_answer_by_id() {
    let excerpt = "> FF FF 01 02 01 FB
        < FF FF 01 02 00 FC
        > FF FF 01 04 02 03 02 F3
        < FF FF 01 04 00 09 03 EE
        > FF FF 09 02 01 F3
        > FF FF 01 0A 03 29 32 00 08 00 00 E8 03 A3
        < FF FF 01 02 00 FC";
    agrees(Recorded::Feetech, 0, excerpt);
}
