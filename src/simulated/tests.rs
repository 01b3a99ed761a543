use std::time::Duration;

use virtual_rig::{AppSource, Fault, RigSpec};

use super::{Computing, Simulation, thread_cpu_time};
use crate::camera::CameraError;

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn start(computing: Computing) -> Simulation {
    Simulation::start(RigSpec::reference(AppSource::None, 1), computing).expect("no browser is needed")
}

#[test]
fn reading_waits_only_until_the_first_byte() {
    let simulation = start(Computing::Fixed);
    let mut link = simulation.link();
    assert_eq!(link.read(&mut [0; 64], ms(1000)).unwrap(), 0, "the bootloader is still running");
    assert!(link.read(&mut [0; 64], ms(5000)).unwrap() > 0);
    assert_eq!(simulation.clock().now(), ms(1500));
}

#[test]
fn a_link_dies_with_its_cable_and_a_new_one_works() {
    let simulation = start(Computing::Fixed);
    let mut link = simulation.link();
    simulation.with_rig(|rig| rig.inject_at(ms(700), Fault::PulledCable));
    assert!(link.read(&mut [0; 64], ms(5000)).is_err());
    assert_eq!(simulation.clock().now(), ms(700));
    simulation.with_rig(|rig| rig.repair(Fault::PulledCable));
    assert!(link.write(b"?").is_err());
    assert!(simulation.link().write(b"?").is_ok());
}

#[test]
fn frames_are_dated_by_the_delay_that_the_product_assumes() {
    let simulation = start(Computing::Fixed);
    let (clock, mut camera) = (simulation.clock(), simulation.camera());
    let frame = camera.frame_after(ms(1010), ms(5000)).unwrap();
    assert_eq!((frame.exposed_at.as_millis(), clock.now().as_millis()), (1033, 1043));
    camera.set_delay(ms(100));
    let frame = camera.frame_after(ms(2010), ms(5000)).unwrap();
    assert_eq!((frame.exposed_at.as_millis(), clock.now().as_millis()), (2033, 2143));
    assert_eq!(camera.frame_after(frame.exposed_at, ms(5000)).unwrap().exposed_at.as_millis(), 2066);
}

#[test]
fn a_dead_camera_is_silent_until_the_deadline() {
    let simulation = start(Computing::Fixed);
    simulation.with_rig(|rig| rig.inject(Fault::DeadCamera));
    let outcome = simulation.camera().frame_after(ms(0), ms(3000));
    assert!(matches!(outcome, Err(CameraError::Silent { .. })));
    assert_eq!(simulation.clock().now(), ms(3000));
}

#[test]
fn only_measured_computing_costs_rig_time() {
    let cost = |computing| {
        let clock = start(computing).clock();
        let (before, cpu_before) = (clock.now(), thread_cpu_time());
        while thread_cpu_time() < cpu_before + ms(20) {}
        clock.now() - before
    };
    assert!(cost(Computing::Measured) >= ms(20));
    assert_eq!(cost(Computing::Fixed), Duration::ZERO);
}
