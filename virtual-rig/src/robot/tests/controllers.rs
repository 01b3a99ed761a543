//! The traps of each controller, and what falling into them does to the phone.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{apart, booted, exchange, run_for, send, tip};
use crate::{Fault, Machine, Robot};

fn robot(machine: Machine) -> Robot {
    booted(Robot::new(machine, 1))
}

fn milliseconds_until_reply(robot: &mut Robot, line: &str) -> usize {
    exchange(robot, line.as_bytes(), 0);
    (1..10_000).find(|_| !run_for(robot, 1).is_empty()).expect("a reply comes")
}

fn dobot_frame(id: u8, control: u8, parameters: &[u8]) -> Vec<u8> {
    let body = [&[id, control], parameters].concat();
    let sum = body.iter().fold(0_u8, |sum, &byte| sum.wrapping_sub(byte));
    [&[0xAA, 0xAA, body.len() as u8], &body[..], &[sum]].concat()
}

fn dobot_move([x, y, z]: [f32; 3]) -> Vec<u8> {
    dobot_frame(84, 3, &[&[2], [x, y, z, 0.0].map(f32::to_le_bytes).as_flattened()].concat())
}

fn servo_frame(id: u8, instruction: u8, parameters: &[u8]) -> Vec<u8> {
    let body = [&[id, parameters.len() as u8 + 2, instruction], parameters].concat();
    let sum = body.iter().fold(0xFF_u8, |sum, &byte| sum.wrapping_sub(byte));
    [&[0xFF, 0xFF], &body[..], &[sum]].concat()
}

#[test]
fn grbl_rounds_a_dwell_up_to_50_ms_and_fluidnc_does_not() {
    let dwells = |machine| {
        let mut robot = robot(machine);
        ["G4P0\n", "G4P0.05\n", "G4P0.051\n"].map(|line| milliseconds_until_reply(&mut robot, line) - 1)
    };
    assert_eq!(dwells(Machine::Grbl), [0, 50, 100]);
    assert_eq!(dwells(Machine::FluidNc), [0, 50, 51]);
}

#[test]
fn the_sixteenth_move_waits_for_a_slot() {
    let mut robot = robot(Machine::Grbl);
    send(&mut robot, "G91G1F120\n");
    let waits: Vec<_> = (0..16).map(|_| milliseconds_until_reply(&mut robot, "X1\n")).collect();
    assert!(waits[..15] == [1; 15] && waits[15] > 450, "{waits:?}");
}

#[test]
fn the_servo_fork_speaks_in_words_and_commas() {
    let mut robot = robot(Machine::GrblServo);
    assert_eq!(send(&mut robot, "G1X1\n"), "error: Undefined feed rate\r\n");
    assert_eq!(send(&mut robot, "?"), "<Idle,MPos:0.000,0.000,0.000,WPos:0.000,0.000,0.000>\r\n");
}

#[test]
fn a_written_setting_is_counted_and_eats_the_bytes_behind_it() {
    let mut robot = robot(Machine::Grbl);
    assert_eq!(send(&mut robot, "$120=900.0\nG21G90G94\n"), "ok\r\n");
    assert_eq!(robot.truth().settings_written, 1);
}

#[test]
fn a_bare_g28_breaks_the_phone_on_a_printer() {
    let mut robot = robot(Machine::Marlin);
    send(&mut robot, "G28 X Y\n");
    run_for(&mut robot, 5000);
    assert!(robot.truth().touches.is_empty());
    send(&mut robot, "G28\n");
    run_for(&mut robot, 10_000);
    assert!(robot.truth().glass_damaged);
}

#[test]
fn a_printer_drifts_after_two_idle_minutes_unless_told_to_hold() {
    let drift = |setting| {
        let mut robot = robot(Machine::Marlin);
        send(&mut robot, &format!("{setting}G1 X20 F3000\n"));
        let before = tip(&robot);
        run_for(&mut robot, 121_000);
        apart(before, tip(&robot))
    };
    assert!(drift("") > 0.5);
    assert_eq!(drift("M84 S0\n"), 0.0);
}

#[test]
fn a_dexarm_says_ok_to_moves_that_it_skips() {
    let mut robot = robot(Machine::DexArm);
    let parked = tip(&robot);
    let replies = send(&mut robot, "G1 X0 Y300 F3000\n");
    assert!(replies.starts_with("Send M1112") && replies.contains("\nok\nwait\n") && tip(&robot) == parked);
    assert!(send(&mut robot, "M1112\n").contains("ok\n"));
    assert!(send(&mut robot, "G0 Y500\n").starts_with("XY beyond limit.....\nok\n"));
    assert!(send(&mut robot, "M114\n").starts_with("X:0.00 Y:300.00 Z:0.00"));
    assert!(apart(tip(&robot), [0.0; 3]) < 0.5 && robot.truth().touches.is_empty());
}

#[test]
fn a_uarm_answers_a_move_at_its_end_and_a_query_at_once() {
    let replies = send(&mut robot(Machine::Uarm), "#1 G1 X215 Y0 Z20 F100\n#2 P2234\n#3 G0 X200 F0\n");
    assert_eq!(replies, "$2 ok V1\n$1 ok\n$3 ok\n");
}

#[test]
fn a_dobot_runs_nothing_until_started_or_while_in_alarm() {
    let mut robot = robot(Machine::Dobot);
    let index_after = |robot: &mut Robot, frame: Vec<u8>| {
        exchange(robot, &frame, 5000);
        exchange(robot, &dobot_frame(246, 0, &[]), 10)[5]
    };
    assert_eq!(index_after(&mut robot, dobot_move([215.0, 0.0, -40.0])), 0);
    assert_eq!(index_after(&mut robot, dobot_frame(240, 1, &[])), 1);
    assert!(apart(tip(&robot), [0.0; 3]) < 0.5);
    assert_eq!(index_after(&mut robot, dobot_move([900.0, 0.0, -40.0])), 2, "out of reach, yet finished");
    assert_eq!(index_after(&mut robot, dobot_move([200.0, 0.0, -40.0])), 2);
    assert_eq!(index_after(&mut robot, dobot_frame(20, 1, &[])), 3);
}

#[test]
fn an_so101_sinks_beside_the_phone_and_lunges_for_a_stale_goal() {
    let mut robot = Robot::new(Machine::So101, 1);
    assert!((tip(&robot)[2] - 5.0).abs() < 2.5);
    run_for(&mut robot, 2000);
    assert!(tip(&robot)[2] < -7.5 && robot.truth().touches.is_empty());
    let resting = tip(&robot);
    let position = exchange(&mut robot, &servo_frame(1, 2, &[56, 2]), 5)[5..7].to_vec();
    exchange(&mut robot, &servo_frame(1, 3, &[&[42], &position[..]].concat()), 5);
    exchange(&mut robot, &servo_frame(1, 3, &[40, 1]), 500);
    assert_eq!(tip(&robot), resting);
    exchange(&mut robot, &servo_frame(3, 3, &[40, 1]), 500);
    assert!(apart(tip(&robot), resting) > 20.0);
}

#[test]
fn no_input_panics_a_controller_or_outlives_a_reboot() {
    let words = "G0 G1 G4 G10 G28 G38.2 G53 G91 G92 G20 M3 M2 M110 M201 M203 M410 M1112 M2400 $H $X $J= $110= $100= \
                 $24= N X Y Z F P L S #1 * - . 0 1 9 99999999999 ( ? ! ~ \x18";
    let words: Vec<_> = words.split_ascii_whitespace().chain(["\n"; 8]).chain([" ", "é"]).collect();
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for machine in Machine::all() {
        let mut robot = robot(machine);
        for round in 0..1500 {
            let noise: Vec<u8> = (0..random.random_range(0..20)).map(|_| random.random()).collect();
            let bytes = match machine {
                _ if round % 10 == 0 => noise,
                Machine::Dobot => {
                    let id = *[20, 31, 81, 83, 84, 91, 110, 240, 242].choose(&mut random).expect("not empty");
                    dobot_frame(id, random.random_range(0..4), &noise)
                }
                Machine::So101 => servo_frame(random.random_range(0..7), random.random_range(0..6), &noise),
                _ => (0..6).flat_map(|_| words.choose(&mut random).expect("not empty").bytes()).collect(),
            };
            exchange(&mut robot, &bytes, 25);
            assert!(tip(&robot).iter().all(|value| value.is_finite()), "{machine}");
        }
        robot.inject(Fault::Reboot);
        run_for(&mut robot, 2000);
        let question = match machine {
            Machine::Dobot => dobot_frame(10, 0, &[]),
            Machine::So101 => servo_frame(0xFE, 1, &[]),
            _ => b"#1 P2201\n".to_vec(),
        };
        assert!(!exchange(&mut robot, &question, 100).is_empty(), "{machine}");
    }
}
