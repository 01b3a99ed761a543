//! How gestures come out on the reference rig, in simulated time. `--nocapture` prints the figures.

use firmware_bridge::{Clock, Lift, Stroke};
use virtual_rig::Machine;

use crate::bench::{Bench, distance, double_tap, ms, swipe, tap};

/// The digitiser senses the tip this far above the glass, which lengthens a contact by about 15 ms.
const SENSED_EARLY_S: f64 = 0.015;

#[test]
fn a_tap_is_one_write_with_no_dwell() {
    let mut bench = Bench::calibrated(Machine::Grbl, 1);
    let (started, writes) = (bench.emulator.now(), bench.emulator.world().sent.len());
    bench.gate.touch(&[tap(bench.settings.centre)]).unwrap();
    assert_eq!(bench.emulator.now(), started, "the caller is free to look at frames meanwhile");
    let sent = bench.emulator.world().sent.split_off(writes);
    assert!(matches!(&sent[..], [(_, bytes)] if !String::from_utf8_lossy(bytes).contains("G4")), "{sent:?}");

    bench.gate.wait().unwrap();
    let (contact_s, taken) = (bench.emulator.truth().touches[0].contact_s, bench.emulator.now() - started);
    println!("tap: {contact_s:.3} s of contact, {taken:?} from hover to hover");
    assert!((0.08..=0.1).contains(&(contact_s - SENSED_EARLY_S)), "{contact_s}");
    assert!(taken < ms(340), "{taken:?}");
}

#[test]
fn contacts_between_a_tap_and_a_long_press_last_as_asked() {
    let mut bench = Bench::calibrated(Machine::Grbl, 2);
    for hold in [120, 170, 250, 330, 600, 1500] {
        let contact_s = bench.perform(&[Stroke::press(bench.settings.centre, ms(hold))])[0].contact_s;
        println!("{hold} ms asked: {contact_s:.3} s");
        assert!(
            (-0.005..0.075).contains(&(contact_s - ms(hold).as_secs_f64())),
            "{hold} ms gave {contact_s}"
        );
    }
}

#[test]
fn a_double_tap_has_room_on_both_sides() {
    let mut bench = Bench::calibrated(Machine::Grbl, 3);
    let touches = bench.perform(&double_tap(bench.settings.centre));
    let gap_s = touches[1].began_s - touches[0].began_s - touches[0].contact_s;
    println!("double tap: {gap_s:.3} s apart");
    assert!((0.08..0.2).contains(&gap_s), "{gap_s}");
}

#[test]
fn a_fling_leaves_at_the_speed_asked_near_the_end_of_its_path() {
    let mut bench = Bench::calibrated(Machine::Grbl, 4);
    for speed in [40.0, 100.0, 150.0] {
        let fling = swipe(bench.near_centre(0.0, -22.0), bench.near_centre(0.0, 18.0), speed, Lift::InMotion);
        let touch = bench.perform(&[fling]).remove(0);
        let length = distance(touch.at_mm, touch.end_mm);
        println!("fling at {speed} mm/s: left at {:.0} mm/s after {length:.1} mm", touch.end_speed_mm_s);
        assert!(
            (touch.end_speed_mm_s / speed - 1.0).abs() < 0.1 && (40.0..45.0).contains(&length),
            "{touch:?}"
        );
    }
}

#[test]
fn a_run_of_taps_takes_as_long_as_estimated() {
    let mut bench = Bench::calibrated(Machine::Grbl, 5);
    let started = bench.emulator.now();
    for index in 0..20 {
        bench.gate.touch(&[tap(bench.near_centre(0.0, if index % 2 == 0 { 20.0 } else { -20.0 }))]).unwrap();
    }
    let estimate = bench.gate.estimate();
    bench.gate.wait().unwrap();
    let taken = bench.emulator.now() - started;
    println!("20 taps 40 mm apart: {taken:?}, estimated {estimate:?}");
    assert!(taken.abs_diff(estimate) < estimate / 20, "{taken:?} against {estimate:?}");
}
