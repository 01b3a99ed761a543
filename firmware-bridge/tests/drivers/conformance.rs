//! What every driver must do. A machine joins the suite by being in `Machine::all`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use firmware_bridge::{ArmError, Clock, Gate, Lift, MachineKind, MachineSettings, Stroke, identify};
use virtual_rig::{Fault, Machine};

use crate::bench::{Bench, Emulator, Event, distance, double_tap, ms, swipe, tap};

/// Runs `check` on every machine, and names all that fail.
pub fn on_every_machine(check: impl Fn(Machine)) {
    let fails = |&machine: &Machine| catch_unwind(AssertUnwindSafe(|| check(machine))).is_err();
    let failed: Vec<Machine> = Machine::all().filter(fails).collect();
    assert!(failed.is_empty(), "failed on {failed:?}");
}

/// How far an uncalibrated machine's 30 mm may be from the glass's.
fn slack_mm(bench: &Bench) -> f64 {
    if bench.gate.abilities().jointed { 3.0 } else { 0.4 }
}

#[test]
fn connecting_touches_nothing_and_writes_no_setting() {
    on_every_machine(|machine| {
        let bench = Bench::connect(machine, 1);
        assert_eq!(bench.emulator.truth().touches, []);
        assert_eq!(bench.gate.is_position_trusted(), bench.gate.abilities().knows_position);
        assert!(bench.gate.abilities().knows_position || !bench.settings.homing);
        bench.assert_unharmed();
    });
}

#[test]
fn taps_register_where_they_were_aimed() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 2);
        let corners =
            [(-15.0, -15.0), (15.0, -15.0), (15.0, 15.0)].map(|(x, y)| tap(bench.near_centre(x, y)));
        let touches = bench.perform(&corners);
        assert_eq!(touches.len(), 3);
        let cycle_s = touches[2].began_s - touches[1].began_s;
        println!("{machine}: {:.3} s of contact, {cycle_s:.2} s from tap to tap", touches[2].contact_s);
        for touch in &touches {
            assert!(touch.registered && touch.contact_s < 0.35 && touch.slid_mm < 1.3, "{touch:?}");
        }
        for side in touches.windows(2) {
            let length = distance(side[0].at_mm, side[1].at_mm);
            assert!((length - 30.0).abs() < slack_mm(&bench), "{length}");
        }
        bench.assert_unharmed();
    });
}

#[test]
fn a_long_press_lasts_as_asked() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 3);
        let touches = bench.perform(&[Stroke::press(bench.settings.centre, ms(800))]);
        assert!(matches!(&touches[..], [touch] if (0.77..1.1).contains(&touch.contact_s)), "{touches:?}");
    });
}

#[test]
fn a_double_tap_is_in_time_or_refused() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 4);
        let strokes = double_tap(bench.settings.centre);
        if bench.gate.abilities().double_tap {
            let [first, second] = &bench.perform(&strokes)[..] else { panic!("not two touches") };
            let gap_s = second.began_s - first.began_s - first.contact_s;
            assert!(first.registered && second.registered && (0.04..0.3).contains(&gap_s), "{gap_s}");
        } else {
            assert!(matches!(bench.gate.touch(&strokes), Err(ArmError::TooSlow { .. })));
            assert_eq!(bench.emulator.truth().touches, []);
        }
        bench.assert_unharmed();
    });
}

#[test]
fn an_exact_scroll_stops_before_it_lifts() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 5);
        let scroll =
            swipe(bench.near_centre(0.0, -15.0), bench.near_centre(0.0, 15.0), 50.0, Lift::AtRest(ms(120)));
        let touches = bench.perform(&[scroll]);
        let [touch] = &touches[..] else { panic!("{touches:?}") };
        assert!((distance(touch.at_mm, touch.end_mm) - 30.0).abs() < slack_mm(&bench), "{touch:?}");
        assert!(touch.end_speed_mm_s < 8.0 && (0.75..1.4).contains(&touch.contact_s), "{touch:?}");
        bench.assert_unharmed();
    });
}

#[test]
fn a_fling_leaves_the_glass_moving() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 6);
        let fling = swipe(bench.near_centre(0.0, -22.0), bench.near_centre(0.0, 12.0), 100.0, Lift::InMotion);
        let touches = bench.perform(&[fling]);
        let [touch] = &touches[..] else { panic!("{touches:?}") };
        assert!(touch.registered && touch.slid_mm > 20.0, "{touch:?}");
        assert!(touch.end_speed_mm_s > 50.0 || !bench.gate.abilities().fling, "{touch:?}");
        bench.assert_unharmed();
    });
}

#[test]
fn a_path_longer_than_any_buffer_arrives_whole() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 7);
        let mut circle =
            swipe(bench.near_centre(15.0, 0.0), bench.near_centre(15.0, 0.0), 60.0, Lift::AtRest(ms(0)));
        circle.path = (1..=48)
            .map(|step| (f64::from(step) * 7.5).to_radians().sin_cos())
            .map(|(sin, cos)| firmware_bridge::Glide {
                to: bench.near_centre(15.0 * cos, 15.0 * sin),
                speed_mm_s: 60.0,
            })
            .collect();
        let touches = bench.perform(&[circle]);
        let [touch] = &touches[..] else { panic!("{touches:?}") };
        assert!(touch.slid_mm > 85.0 && distance(touch.at_mm, touch.end_mm) < 1.5, "{touch:?}");
    });
}

#[test]
fn waiting_ends_when_the_motion_does() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 8);
        let started = bench.emulator.now();
        bench.gate.travel(bench.settings.park.xy()).unwrap();
        let estimate = bench.gate.estimate();
        bench.gate.wait().unwrap();
        let (taken, tip) = (bench.emulator.now() - started, bench.emulator.tip());
        bench.emulator.sleep(ms(1000));
        let later = bench.emulator.tip();
        assert!(
            distance([tip[0], tip[1]], [later[0], later[1]]) < 0.5,
            "it moved on from {tip:?} to {later:?}"
        );
        assert!(taken.abs_diff(estimate) < estimate / 3, "{taken:?} against an estimate of {estimate:?}");
    });
}

#[test]
fn a_stop_cuts_a_press_short_and_latches() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 9);
        let press = [Stroke::press(bench.settings.centre, ms(20_000))];
        let stopped_at = bench.emulator.now() + ms(1000);
        bench.emulator.schedule(ms(1000), Event::Stop);
        let outcome = bench.gate.touch(&press).and_then(|()| bench.gate.wait());
        assert!(matches!(outcome, Err(ArmError::Stopped)), "{outcome:?}");
        let reacted_at =
            bench.emulator.world().sent.iter().map(|sent| sent.0).find(|&time| time >= stopped_at);
        assert!(reacted_at.unwrap() <= stopped_at + ms(20));
        assert!(bench.emulator.truth().touches[0].contact_s < 5.0, "{}", bench.gate.transcript());
        bench.assert_unharmed();

        assert!(matches!(bench.gate.travel(bench.near_centre(10.0, 0.0)), Err(ArmError::Stopped)));
        bench.gate.park().unwrap();
        assert_eq!(bench.gate.position(), bench.settings.park);
        bench.emulator.stop().clear();
        bench.gate.assume_position(bench.gate.position());
        let again = bench.perform(&[tap(bench.settings.centre)]);
        assert!(distance(again[0].at_mm, bench.emulator.truth().touches[0].at_mm) < 1.0);
    });
}

#[test]
fn a_panic_in_mid_press_lifts_to_the_park_height() {
    on_every_machine(|machine| {
        let Bench { mut gate, emulator, settings, .. } = Bench::calibrated(machine, 10);
        let clock = emulator.clone();
        let crash = move || {
            gate.touch(&[Stroke::press(settings.centre, ms(3000))]).unwrap();
            clock.sleep(ms(500));
            std::panic::resume_unwind(Box::new("a bug elsewhere"));
        };
        assert!(catch_unwind(AssertUnwindSafe(crash)).is_err());
        assert_eq!(emulator.truth().touches.len(), 1);
        assert!(emulator.tip()[2] > 3.5, "{:?}", emulator.tip());
    });
}

#[test]
fn a_reboot_is_noticed_before_the_next_touch() {
    on_every_machine(|machine| {
        for unnoticed_for in [ms(10), ms(5000)] {
            let mut bench = Bench::calibrated(machine, 11);
            let stroke = [tap(bench.near_centre(10.0, 10.0))];
            bench.emulator.world().robot.inject(Fault::Reboot);
            bench.emulator.sleep(unnoticed_for);
            let outcome = bench.gate.touch(&stroke).and_then(|()| bench.gate.wait());
            assert!(outcome.is_err() && !bench.gate.is_position_trusted(), "{}", bench.gate.transcript());
            assert!(matches!(bench.gate.touch(&stroke), Err(ArmError::PositionUnknown)));
            // An SO-101 goes limp, and sinks onto the phone by itself.
            assert!(bench.emulator.truth().touches.len() <= usize::from(machine == Machine::So101));

            bench.gate.assume_position(bench.gate.position());
            let first = Bench::calibrated(machine, 11).perform(&stroke);
            let touches = bench.perform(&stroke);
            assert!(touches[0].registered && distance(touches[0].at_mm, first[0].at_mm) < 1.0, "{touches:?}");
            bench.assert_unharmed();
        }
    });
}

#[test]
fn a_lost_or_garbled_message_is_survived_or_reported() {
    on_every_machine(|machine| {
        for fault in [Fault::LostLine, Fault::GarbledLine, Fault::LostReply, Fault::GarbledReply] {
            let mut bench = Bench::calibrated(machine, 12);
            let stroke = [tap(bench.near_centre(15.0, 0.0))];
            bench.emulator.world().robot.inject(fault);
            let outcome = bench.gate.touch(&stroke).and_then(|()| bench.gate.wait());
            bench.assert_unharmed();

            bench.gate.assume_position(bench.gate.position());
            let meant = bench.perform(&stroke)[0].at_mm;
            let touches = bench.emulator.truth().touches;
            assert!(touches.len() == 2 || outcome.is_err(), "{fault:?} lost a touch in silence");
            assert!(touches.iter().all(|touch| distance(touch.at_mm, meant) < 1.0), "{fault:?}: {touches:?}");
        }
    });
}

#[test]
fn after_a_pulled_cable_reconnecting_keeps_the_height() {
    on_every_machine(|machine| {
        let mut bench = Bench::calibrated(machine, 13);
        let stroke = [tap(bench.settings.centre)];
        let before = bench.perform(&stroke);
        bench.emulator.world().robot.inject(Fault::PulledCable);
        assert!(matches!(bench.gate.touch(&stroke), Err(ArmError::Disconnected(_))));

        bench.emulator.world().robot.repair(Fault::PulledCable);
        bench.gate.reconnect(bench.emulator.open()).unwrap();
        assert!(!bench.gate.is_position_trusted());
        bench.gate.assume_position(bench.gate.position());
        let after = bench.perform(&stroke);
        assert!(after.len() == 1 && (after[0].deepest_mm - before[0].deepest_mm).abs() < 0.3, "{after:?}");
        bench.assert_unharmed();
    });
}

#[test]
fn identifying_names_the_kind_and_moves_nothing() {
    on_every_machine(|machine| {
        let emulator = Emulator::new(machine, 14);
        let (settings, tip) = (emulator.settings(), emulator.tip());
        let identity =
            identify(|_| Ok(emulator.open()), Arc::new(emulator.clone()), emulator.stop()).unwrap();
        assert_eq!(identity.map(|identity| identity.kind), Some(settings.kind));
        assert_eq!((emulator.tip(), emulator.truth().settings_written), (tip, 0));
    });
}

#[test]
fn the_wrong_kind_in_rig_toml_is_refused_without_harm() {
    on_every_machine(|machine| {
        let emulator = Emulator::new(machine, 15);
        let right = emulator.settings();
        let kind = if right.kind == MachineKind::Grbl { MachineKind::Marlin } else { MachineKind::Grbl };
        let wrong = MachineSettings { kind, joints: None, ..right };
        let outcome = Gate::connect(emulator.open(), Arc::new(emulator.clone()), emulator.stop(), &wrong);
        assert!(matches!(outcome, Err(ArmError::NotFound { .. })), "{:?}", outcome.err());
        assert_eq!(emulator.truth().touches, []);
    });
}
