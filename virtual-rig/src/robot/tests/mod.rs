//! Whole machines, driven over their serial lines.

mod controllers;
mod mechanics;

use std::time::Duration;

use crate::Robot;

fn exchange(robot: &mut Robot, bytes: &[u8], milliseconds: u64) -> Vec<u8> {
    robot.write(bytes).expect("the cable is in");
    robot.advance_to(robot.now() + Duration::from_millis(milliseconds));
    let mut buffer = [0; 8192];
    let count = robot.read(&mut buffer).expect("the cable is in");
    buffer[..count].to_vec()
}

fn run_for(robot: &mut Robot, milliseconds: u64) -> String {
    String::from_utf8_lossy(&exchange(robot, b"", milliseconds)).into_owned()
}

fn send(robot: &mut Robot, lines: &str) -> String {
    robot.write(lines.as_bytes()).expect("the cable is in");
    run_for(robot, 4000)
}

fn booted(mut robot: Robot) -> Robot {
    run_for(&mut robot, 100);
    robot
}

fn tip(robot: &Robot) -> [f64; 3] {
    robot.arm_at(robot.now()).tip_mm
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
