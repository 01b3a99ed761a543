//! Calibration on simulated time, scored from the simulator's truth.

use firmware_bridge::Stop;
use taprig::bench::calibration::trial;
use taprig::calibrate::{Calibration, Stage, calibrate};
use taprig::rig::{Rig, RigError};
use taprig::simulated::Station;
use virtual_rig::{AppSource, Fault, Machine, RigSpec};

use crate::support::station;

fn reference(seed: u64) -> Station {
    station(RigSpec::reference(AppSource::None, seed))
}

fn calibrated(station: &Station) -> (Rig, Calibration) {
    let mut rig = station.connect(Stop::default()).unwrap();
    let calibration = calibrate(&mut rig, None, 0, &mut |_| ()).unwrap();
    (rig, calibration)
}

/// Causes `fault` as `stage` begins.
fn refusal(station: &Station, stage: Stage, fault: Fault) -> RigError {
    let mut rig = station.connect(Stop::default()).unwrap();
    let mut sabotage =
        |now| station.simulation.with_rig(|rig| (now == stage).then(|| rig.inject(fault))).unwrap_or(());
    let error = calibrate(&mut rig, None, 0, &mut sabotage).unwrap_err();
    drop(rig);
    let truth = station.truth();
    assert!(truth.stylus_lifted && !truth.glass_damaged && !truth.dragged, "{truth:?}");
    error
}

#[test]
fn the_reference_rig_is_true_to_a_third_of_a_millimetre() {
    for seed in [2, 5, 14] {
        let trial = trial(&reference(seed), seed).unwrap();
        assert!(
            trial.tap_error_mm.p95 <= 0.3 && trial.deepest_mm < 1.6 && !trial.dragged,
            "{seed}: {trial:?}"
        );
    }
}

#[test]
fn a_dead_stylus_stops_at_the_floor_on_every_machine() {
    for machine in Machine::all() {
        let station = station(RigSpec { machine, ..RigSpec::reference(AppSource::None, 4) });
        let error = refusal(&station, Stage::Display, Fault::DeadStylus);
        assert!(matches!(error, RigError::NoMark), "{machine:?}: {error}");
    }
}

#[test]
fn a_stylus_that_dies_half_way_is_not_pressed_deeper_and_deeper() {
    for seed in 0..4 {
        let error = refusal(&reference(seed), Stage::Glass, Fault::DeadStylus);
        assert!(matches!(error, RigError::FewMarks { .. }), "{error}");
    }
}

#[test]
fn skipped_steps_spoil_the_check_and_are_named() {
    let error = refusal(&reference(1), Stage::Check, Fault::SkippedSteps).to_string();
    assert!(error.contains("skipped steps"), "{error}");
}

#[test]
fn a_page_with_dots_on_it_is_refused_untouched() {
    let station = reference(3);
    let (mut rig, _) = calibrated(&station);
    let touches = station.truth().touches.len();
    assert!(matches!(calibrate(&mut rig, None, 0, &mut |_| ()), Err(RigError::PageNotBlank)));
    assert_eq!(station.truth().touches.len(), touches);
}

#[test]
fn the_dot_from_setting_the_floor_is_no_hindrance() {
    let station = reference(3);
    let mut rig = station.connect(Stop::default()).unwrap();
    let machine = &station.config.machine;
    rig.gate.jog(machine.centre.at(machine.floor.unwrap() + 0.8)).unwrap();
    rig.look_from(machine.park.xy()).unwrap();
    assert_eq!(station.truth().phone.marks, 1);
    calibrate(&mut rig, None, 0, &mut |_| ()).unwrap();
}

#[test]
fn a_thicker_phone_needs_only_the_short_part() {
    let station = reference(3);
    let (rig, first) = calibrated(&station);
    drop(rig);
    let first_touches = station.truth().touches.len();
    station.simulation.with_rig(|rig| {
        rig.inject(Fault::ThickerPhone);
        rig.open_notes();
    });
    let mut rig = station.connect(Stop::default()).unwrap();
    let second = calibrate(&mut rig, Some(&first), 0, &mut |_| ()).unwrap();
    assert!(second.shortened && station.truth().touches.len() - first_touches < first_touches);
    assert!(station.tap_error_mm(&mut rig, &second).unwrap().p95 <= 0.3);
    assert!(!station.truth().glass_damaged);
}

#[test]
fn a_raised_display_is_safe_from_a_dead_stylus_on_the_old_floor() {
    let station = reference(5);
    let (mut rig, first) = calibrated(&station);
    station.simulation.with_rig(|rig| {
        rig.inject(Fault::ThickerPhone);
        rig.inject(Fault::DeadStylus);
        rig.open_notes();
    });
    assert!(matches!(calibrate(&mut rig, Some(&first), 0, &mut |_| ()), Err(RigError::NoMark)));
    assert!(!station.truth().glass_damaged, "{} mm", station.truth().deepest_mm);
}

#[test]
fn a_stored_calibration_is_void_once_the_floor_changes() {
    let mut station = reference(6);
    let (_rig, calibration) = calibrated(&station);
    calibration.save(&station.config).unwrap();
    assert_eq!(Calibration::load(&station.config).unwrap().touch, calibration.touch);
    station.config.machine.floor = Some(-4.0);
    assert!(matches!(Calibration::load(&station.config), Err(RigError::BadCalibration { .. })));
}

#[test]
fn after_a_kill_with_the_stylus_down_it_is_lifted_and_nothing_is_touched() {
    let station = reference(6);
    let (mut rig, _) = calibrated(&station);
    rig.before_descending().unwrap();
    rig.gate.jog(station.config.machine.centre.at(-5.3)).unwrap();
    std::mem::forget(rig);
    assert!(!station.truth().stylus_lifted);
    for _ in 0..2 {
        assert!(matches!(station.connect(Stop::default()), Err(RigError::HeightUnknown)));
        assert!(station.truth().stylus_lifted && !station.truth().glass_damaged);
    }
}
