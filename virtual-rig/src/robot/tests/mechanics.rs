//! What the mechanics and the stylus make of plain G-code.

use nalgebra::Vector2;

use super::{apart, booted, run_for, send, tip};
use crate::optics::{Camera, CameraSpec};
use crate::{Digitiser, Fault, Machine, Robot};

/// The reference gantry over the nominal centre, with work Z0 on the glass.
fn over_the_glass(seed: u64) -> Robot {
    let mut robot = booted(Robot::new(Machine::Grbl, seed));
    let height = -robot.glass_height(110.0, 0.0);
    send(&mut robot, &format!("G0X110F3000\nG92Z{height:.3}\n"));
    robot
}

#[test]
fn every_placement_starts_clear_and_has_the_display_under_the_centre() {
    for (machine, seed) in Machine::all().flat_map(|machine| (0..20).map(move |seed| (machine, seed))) {
        let robot = Robot::new(machine, seed);
        let phone = robot.phone_pose();
        let [x, y, _] = tip(&robot);
        assert!(
            !crate::placement::near_display(&phone, phone.world_to_display(x, y), 15.0),
            "{machine} {seed}"
        );
        assert!(phone.centre_mm[0].hypot(phone.centre_mm[1]) <= 8.0);
        let frame = machine.frame();
        let clearance = frame.park[2] - robot.glass_height(frame.centre[0], frame.centre[1]);
        assert!((clearance - 5.0).abs() < 0.15, "{machine} {seed}: {clearance}");
    }
}

#[test]
fn the_camera_sees_the_whole_display_past_the_parked_carriage() {
    for seed in 0..40 {
        let camera = Camera::new(CameraSpec::reference(), seed);
        let pixel = |world| Vector2::from(camera.project(world));
        let phone = Robot::new(Machine::Grbl, seed).phone_pose();
        let corners = [[0.0, 0.0], [68.0, 0.0], [68.0, 147.0], [0.0, 147.0]]
            .map(|at| pixel(phone.display_to_world(at)));
        assert!(
            corners.iter().all(|at| (0.0..1919.0).contains(&at.x) && (0.0..1079.0).contains(&at.y)),
            "seed {seed}"
        );
        for machine in Machine::all() {
            let [x, y, _] = tip(&Robot::new(machine, seed));
            // A circle around the 30 mm carriage, 40 mm up.
            for angle in (0..16).map(|step| f64::from(step) * std::f64::consts::TAU / 16.0) {
                let edge = pixel([x + 21.2 * angle.cos(), y + 21.2 * angle.sin(), 40.0]);
                let sides = [0, 1, 2, 3]
                    .map(|i| (corners[(i + 1) % 4] - corners[i]).perp(&(edge - corners[i])) > 0.0);
                assert!(sides.contains(&true) && sides.contains(&false), "{machine}, seed {seed}");
            }
        }
    }
}

#[test]
fn a_touch_registers_only_if_it_is_long_and_low_enough() {
    let mut robot = over_the_glass(1);
    send(&mut robot, "G1Z0.4\nG4P0.2\nG1Z2\n");
    assert!(robot.truth().touches.is_empty());
    send(&mut robot, "G1Z0.1\nG1Z2\n");
    assert_eq!((robot.truth().touches.len(), robot.truth().missed_touches), (1, 1));
    send(&mut robot, "G1Z-0.5\nG4P0.05\nG1Z2\n");
    let truth = robot.truth();
    assert!(truth.touches[1].registered && truth.stylus_lifted && !truth.dragged && !truth.glass_damaged);
    assert!((truth.deepest_mm - 0.45).abs() < 0.01, "backlash takes 0.05 mm: {}", truth.deepest_mm);
    assert_eq!(robot.progress().events.len(), 2);
}

#[test]
fn a_dead_stylus_touches_unnoticed() {
    let mut robot = over_the_glass(2);
    robot.inject(Fault::DeadStylus);
    send(&mut robot, "G1Z-0.5\nG4P0.2\nG1Z2\n");
    assert_eq!((robot.truth().missed_touches, robot.progress().events.len()), (1, 0));
}

#[test]
fn the_glass_breaks_beyond_the_spring() {
    let mut robot = over_the_glass(3);
    send(&mut robot, "G1Z-2\n");
    assert!(!robot.truth().glass_damaged && !robot.truth().stylus_lifted);
    send(&mut robot, "G1Z-2.1\n");
    assert!(robot.truth().glass_damaged);
}

#[test]
fn a_swipe_is_no_drag_but_a_rapid_or_a_low_approach_is() {
    let dragged = |lines| {
        let mut robot = over_the_glass(4);
        send(&mut robot, lines);
        robot.truth().dragged
    };
    assert!(!dragged("G1Z-0.5\nG1X125\nG1Z2\n"));
    assert!(dragged("G1Z-0.5\nG0X125\nG1Z2\n"));
    assert!(dragged("G1Z0.5\nG1X125Z-0.3\n"));
}

#[test]
fn backlash_and_skew_are_the_reference_figures() {
    let mut robot = over_the_glass(5);
    let from_below = tip(&robot);
    send(&mut robot, "G0X120\nG0X110\n");
    assert!((apart(from_below, tip(&robot)) - 0.1).abs() < 1e-6);
    let corners = ["G0X60Y-10\nG0Y0\n", "G0X60Y100\n", "G0X50Y-10\nG0Y0\nG0X160.1\nG0X160\n"].map(|lines| {
        send(&mut robot, lines);
        tip(&robot)
    });
    let [along_y, along_x] =
        [1, 2].map(|end| (corners[end][1] - corners[0][1]).atan2(corners[end][0] - corners[0][0]));
    assert!(((along_y - along_x).cos().abs().asin().to_degrees() - 0.3).abs() < 0.01);
}

#[test]
fn an_end_stop_loses_steps_without_the_controller_knowing() {
    let mut robot = booted(Robot::new(Machine::Grbl, 6));
    let start = tip(&robot);
    assert!(send(&mut robot, "G0X-25\nG0X0\n").ends_with("ok\r\nok\r\n"));
    assert!(send(&mut robot, "?").contains("MPos:0.000,0.000,0.000"));
    assert!((apart(start, tip(&robot)) - 10.0).abs() < 0.1);
}

#[test]
fn opening_the_port_swallows_input_and_zeroes_the_position_where_the_head_is() {
    let mut robot = over_the_glass(7);
    let before = tip(&robot);
    robot.open_port().expect("the cable is in");
    assert_eq!(send(&mut robot, "G0X5\n"), "\r\nGrbl 1.1h ['$' for help]\r\n");
    assert!(send(&mut robot, "?").contains("MPos:0.000,0.000,0.000"));
    assert_eq!(before, tip(&robot));
}

#[test]
fn homing_finds_the_same_place_from_anywhere() {
    let mut robot = booted(Robot::new(Machine::GrblHoming, 8));
    assert_eq!(send(&mut robot, "G0X-5\n"), "error:9\r\n");
    let home = |robot: &mut Robot| {
        assert_eq!(send(robot, "$H\n") + &run_for(robot, 10_000), "ok\r\n");
        tip(robot)
    };
    let first = home(&mut robot);
    send(&mut robot, "G0X-100Y-50\n");
    robot.inject(Fault::PushedArm);
    assert!(apart(first, home(&mut robot)) < 0.03);
}

#[test]
fn a_pen_needs_time_to_rise_and_cannot_break_the_glass() {
    let tap_then_travel = |wait| {
        let mut robot = booted(Robot::new(Machine::GrblPen, 9));
        send(&mut robot, &format!("G0X110\nM3S90\nG4P0.2\nM5\n{wait}G0X130\n"));
        assert!(robot.truth().touches[0].registered && robot.truth().deepest_mm < 0.31);
        robot.truth().dragged
    };
    assert!(tap_then_travel(""));
    assert!(!tap_then_travel("G4P0.15\n"));
}

#[test]
fn the_cheap_digitiser_loses_one_touch_in_a_hundred() {
    let mut robot = booted(Robot::over([68.0, 147.0], Digitiser::Cheap, Machine::GrblSolenoid, 10));
    send(&mut robot, "G53G0X110\n");
    for _ in 0..1000 {
        robot.write(b"M3S1000\nG4P0.1\nM5\n").expect("the cable is in");
        run_for(&mut robot, 150);
    }
    assert_eq!(robot.truth().touches.len(), 1000);
    assert!((4..=20).contains(&robot.truth().missed_touches), "{}", robot.truth().missed_touches);
}

#[test]
fn line_faults_strike_once() {
    let mut robot = booted(Robot::new(Machine::Grbl, 11));
    let replies = [Fault::LostLine, Fault::GarbledLine, Fault::LostReply, Fault::GarbledReply].map(|fault| {
        robot.inject(fault);
        send(&mut robot, "G21G90\n") + &send(&mut robot, "G21\n")
    });
    assert_eq!(replies, ["ok\r\n", "error:1\r\nok\r\n", "ok\r\n", "o#\r\nok\r\n"]);
    robot.inject(Fault::PulledCable);
    assert!(robot.write(b"?").is_err() && robot.open_port().is_err());
}
