//! What the gate refuses. A refusal sends nothing.

use std::time::Duration;

use firmware_bridge::{ArmError, ArmXy, Gate, GlassPlane, Lift, Stroke};
use virtual_rig::Machine;

use crate::bench::{Bench, ms, swipe, tap};

#[track_caller]
fn refusal(bench: &mut Bench, request: impl FnOnce(&mut Gate) -> Result<(), ArmError>) -> ArmError {
    let writes = bench.emulator.world().sent.len();
    let error = request(&mut bench.gate).unwrap_err();
    assert_eq!(bench.emulator.world().sent.len(), writes, "{error}");
    error
}

#[test]
fn nothing_touches_until_the_position_and_the_glass_are_known() {
    let mut bench = Bench::connect(Machine::Grbl, 1);
    let centre = bench.settings.centre;
    assert!(matches!(refusal(&mut bench, |gate| gate.probe(centre, -4.0)), ArmError::PositionUnknown));
    bench.gate.travel(centre).unwrap();
    bench.gate.assume_position(bench.gate.position());
    assert!(matches!(refusal(&mut bench, |gate| gate.touch(&[tap(centre)])), ArmError::NoGlass));
}

#[test]
fn probes_stop_at_the_floor_and_then_a_millimetre_under_the_plane() {
    let mut bench = Bench::calibrated(Machine::Grbl, 2);
    let (centre, floor) = (bench.settings.centre, bench.settings.floor.unwrap());
    let glass = bench.glass.z_at(centre);
    for z in [glass - 1.01, f64::NAN, f64::NEG_INFINITY] {
        assert!(matches!(refusal(&mut bench, |gate| gate.probe(centre, z)), ArmError::TooDeep { .. }));
    }
    bench.gate.set_glass(None);
    assert!(matches!(refusal(&mut bench, |gate| gate.probe(centre, floor - 0.01)), ArmError::TooDeep { .. }));
    bench.gate.probe(centre, floor).and_then(|()| bench.gate.wait()).unwrap();
    assert!(bench.emulator.truth().touches[0].registered);
    assert_eq!(bench.gate.position().z, bench.settings.park.z);
    bench.assert_unharmed();
}

#[test]
fn a_probe_that_only_reaches_the_glass_registers() {
    let mut bench = Bench::calibrated(Machine::Grbl, 3);
    let centre = bench.settings.centre;
    bench.gate.probe(centre, bench.glass.z_at(centre)).and_then(|()| bench.gate.wait()).unwrap();
    let touch = &bench.emulator.truth().touches[0];
    assert!(touch.registered && (0.09..0.15).contains(&touch.contact_s), "{touch:?}");
}

#[test]
fn one_bad_stroke_refuses_the_whole_gesture() {
    let mut bench = Bench::calibrated(Machine::Grbl, 4);
    let (centre, near) = (bench.settings.centre, bench.near_centre(5.0, 0.0));
    for outside in [ArmXy::new(231.0, 0.0), ArmXy::new(f64::NAN, 0.0)] {
        let strokes = [tap(centre), swipe(centre, outside, 50.0, Lift::InMotion)];
        assert!(matches!(refusal(&mut bench, |gate| gate.touch(&strokes)), ArmError::OutsideWorkspace(_)));
        assert!(matches!(refusal(&mut bench, |gate| gate.travel(outside)), ArmError::OutsideWorkspace(_)));
    }
    for strokes in [
        vec![Stroke::press(centre, Duration::MAX)],
        vec![swipe(centre, near, 0.0, Lift::InMotion)],
        vec![swipe(centre, near, f64::NAN, Lift::InMotion)],
        vec![swipe(centre, near, 50.0, Lift::AtRest(Duration::MAX))],
        vec![tap(centre); 257],
        vec![Stroke::press(centre, ms(50_000)); 4],
    ] {
        assert!(matches!(refusal(&mut bench, |gate| gate.touch(&strokes)), ArmError::BadRequest(_)));
    }
}

#[test]
fn a_fling_brakes_within_the_workspace() {
    let mut bench = Bench::calibrated(Machine::Grbl, 5);
    bench.perform(&[swipe(
        bench.near_centre(0.0, 70.0),
        bench.near_centre(0.0, 108.0),
        150.0,
        Lift::InMotion,
    )]);
    assert!(bench.settings.contains(bench.gate.position().xy()));
}

#[test]
fn travel_never_rises_above_the_park_height() {
    let mut bench = Bench::calibrated(Machine::Grbl, 6);
    let centre = bench.settings.centre;
    bench.gate.set_glass(Some(GlassPlane { z_at_origin: -0.5, slope_x: 0.0, slope_y: 0.0 }));
    bench.gate.travel(centre).unwrap();
    assert_eq!(bench.gate.position().z, bench.settings.park.z);
    assert!(matches!(refusal(&mut bench, |gate| gate.touch(&[tap(centre)])), ArmError::ParkTooLow { .. }));
}

#[test]
fn a_jog_may_pass_the_floor_and_travel_then_lifts_first() {
    let mut bench = Bench::connect(Machine::Grbl, 7);
    let low = bench.settings.centre.at(bench.settings.floor.unwrap() - 0.2);
    bench.gate.jog(low).unwrap();
    assert!(!bench.emulator.truth().stylus_lifted);
    bench.gate.park().unwrap();
    bench.assert_unharmed();
}

#[test]
fn a_double_tap_across_a_distance_is_refused_as_too_slow() {
    let mut bench = Bench::calibrated(Machine::Grbl, 8);
    let strokes =
        [Stroke { quick_follow: true, ..tap(bench.settings.centre) }, tap(bench.near_centre(20.0, 0.0))];
    assert!(matches!(refusal(&mut bench, |gate| gate.touch(&strokes)), ArmError::TooSlow { .. }));
}

#[test]
fn the_transcript_can_be_emptied_of_secret_strokes() {
    let mut bench = Bench::calibrated(Machine::Grbl, 9);
    bench.perform(&[Stroke::press(ArmXy::new(123.25, 4.0), ms(90))]);
    assert!(bench.gate.transcript().contains("X123.25"));
    bench.gate.forget_transcript();
    assert_eq!(bench.gate.transcript(), "");
}
