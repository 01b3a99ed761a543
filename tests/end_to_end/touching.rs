//! Gestures as the virtual phone understands them, and staying calibrated while it is disturbed.

use calibration::{ScreenPoint, ScreenRect};
use taprig::bench::nudges;
use taprig::operate::System;
use taprig::phone::{Action, Outcome, Phone};
use taprig::rig::RigError;
use taprig::run::Response;
use taprig::simulated::Station;
use virtual_rig::phone::{Foreground, Gesture};
use virtual_rig::{AppSource, Fault, RigSpec, Shell};

use crate::support::{eyes, garden, phone, station};

const LOW: ScreenPoint = ScreenPoint::new(0.5, 0.7);
const HIGH: ScreenPoint = ScreenPoint::new(0.5, 0.3);

/// Looks and acts, and looks again if the screen has moved on in between.
fn perform(phone: &mut Phone, action: Action) -> Outcome {
    let mut attempt = |_| {
        let seen = phone.look().unwrap();
        phone.perform(action.clone(), &seen).unwrap()
    };
    (0..3).find_map(&mut attempt).expect("the screen comes to rest")
}

fn tap_error_mm(station: &Station, phone: &mut Phone, at: ScreenPoint) -> f64 {
    perform(phone, Action::tap(at));
    let [width, height] = station.simulation.with_rig(|rig| rig.phone_mut().display_mm());
    let landed = station.truth().touches.last().unwrap().at_mm;
    (landed[0] - at.x * width).hypot(landed[1] - at.y * height)
}

fn height_of(phone: &mut Phone, words: &str) -> f64 {
    let seen = phone.look().unwrap();
    let lines = phone.read(&seen, ScreenRect::WHOLE).unwrap();
    lines
        .iter()
        .find(|line| line.text.contains(words))
        .unwrap_or_else(|| panic!("{lines:?}"))
        .bounds
        .centre()
        .y
}

#[test]
fn each_gesture_is_taken_for_what_it_is_meant_to_be() {
    for shell in [Shell::Ios, Shell::Android] {
        let (station, mut phone) = phone(RigSpec { shell, ..RigSpec::reference(AppSource::None, 2) });
        station.simulation.with_rig(|rig| rig.open_notes());
        let system = System::of(&phone);
        let gestures = [
            (Action::tap(LOW), Gesture::Tap),
            (Action::long_press(HIGH), Gesture::LongPress),
            (Action::double_tap(ScreenPoint::CENTRE), Gesture::DoubleTap),
            (Action::scroll(LOW, HIGH), Gesture::Drag),
            (Action::drag(HIGH, LOW), Gesture::Drag),
            (Action::fling(LOW, HIGH), Gesture::Fling),
            (system.home(), Gesture::Home),
            (system.last_app().remove(0), Gesture::LastApp),
        ];
        for (action, meant) in gestures {
            perform(&mut phone, action);
            assert_eq!(station.truth().phone.gestures.last(), Some(&meant), "{shell:?}");
        }
        assert_eq!(station.truth().phone.foreground, Foreground::Notes);
        assert!(!station.truth().dragged);
    }
}

#[test]
fn a_web_page_scrolls_exactly_answers_a_tap_and_goes_back() {
    let (station, mut phone) = phone(RigSpec::reference(AppSource::HealthyDemo, 2));
    let before = height_of(&mut phone, "Popular");
    let scrolled = perform(&mut phone, Action::scroll(LOW, ScreenPoint::new(0.5, 0.55)));
    assert_eq!(scrolled.response, Response::Changed);
    // The phone keeps back its touch slop, about 0.012 of the height.
    let moved = before - height_of(&mut phone, "Popular");
    assert!((0.13..0.155).contains(&moved), "{moved}");

    let home = station.truth().phone.screen;
    assert_eq!(perform(&mut phone, Action::tap(ScreenPoint::new(0.3, 0.45))).response, Response::Changed);
    assert_ne!(station.truth().phone.screen, home);
    let back = System::of(&phone).back();
    perform(&mut phone, back);
    assert_eq!(station.truth().phone.screen, home);
}

#[test]
fn nothing_is_touched_on_a_screen_that_has_changed_since_the_look() {
    let (_folder, app) = garden();
    let (station, mut phone) = phone(RigSpec::reference(app, 2));
    let (seen, touches) = (phone.look().unwrap(), station.truth().touches.len());
    station.simulation.with_rig(|rig| rig.open_notes());
    station.simulation.clock().sleep(std::time::Duration::from_secs(1));
    assert!(phone.perform(Action::tap(LOW), &seen).unwrap().is_none());
    assert_eq!(station.truth().touches.len(), touches);
}

#[test]
fn nudges_and_lost_steps_are_told_apart_and_corrected() {
    let (_folder, app) = garden();
    let faults = [
        (Fault::NudgedPhone, "phone"),
        (Fault::NudgedCamera, "camera"),
        (Fault::SkippedSteps, "arm"),
        (Fault::PushedArm, "arm"),
    ];
    for (spec, tolerance_mm) in [(RigSpec::reference(app.clone(), 5), 0.6), (RigSpec::cheap(app, 6), 1.0)] {
        let (station, mut phone) = phone(spec);
        let dead_spot = ScreenPoint::new(0.9, 0.8);
        for (fault, culprit) in faults {
            station.simulation.with_rig(|rig| rig.inject(fault));
            let error_mm = tap_error_mm(&station, &mut phone, dead_spot);
            let incidents = phone.take_incidents();
            assert!(error_mm < tolerance_mm, "{fault:?}: {error_mm} mm, {incidents:?}");
            assert!(
                incidents.len() == 1 && incidents[0].starts_with(&format!("The {culprit} ")),
                "{incidents:?}"
            );
        }
        assert!(!station.truth().glass_damaged);
    }
}

#[test]
fn a_nudge_in_the_middle_of_a_run_costs_at_most_one_touch() {
    for trial in nudges::trials(&RigSpec::reference(AppSource::None, 1)).unwrap() {
        assert!(trial.passed() && trial.errors_mm.len() == 6, "{trial:?}");
    }
}

#[test]
fn the_camera_finds_an_arm_that_was_moved_between_runs() {
    let (_folder, app) = garden();
    let mut station = station(RigSpec::cheap(app, 7));
    let calibration =
        station.open_phone(eyes(), Default::default(), &mut |_| ()).unwrap().calibration().clone();
    station.simulation.with_rig(|rig| rig.inject(Fault::PushedArm));
    let mut phone = Phone::open(station.connect(Default::default()).unwrap(), calibration, eyes()).unwrap();
    assert!(tap_error_mm(&station, &mut phone, ScreenPoint::new(0.9, 0.8)) < 1.0);
}

#[test]
fn a_phone_and_a_camera_that_both_moved_stop_the_touching() {
    let (_folder, app) = garden();
    let (station, mut phone) = phone(RigSpec::reference(app, 5));
    station.simulation.with_rig(|rig| {
        rig.nudge_phone(4.0, 0.0, 0.0);
        rig.nudge_camera(0.0, 4.0, 2.0);
    });
    assert!(matches!(phone.look(), Err(RigError::Moved(_))));
}

#[test]
fn touches_follow_the_app_into_landscape() {
    let (station, mut phone) = phone(RigSpec::reference(AppSource::HealthyDemo, 3));
    station.simulation.with_rig(|rig| rig.inject(Fault::Landscape));
    station.simulation.clock().sleep(std::time::Duration::from_secs(1));
    let seen = phone.look().unwrap();
    assert!(phone.display_mm()[0] > phone.display_mm()[1]);
    let lines = phone.read(&seen, ScreenRect::WHOLE).unwrap();
    let tab = lines.iter().find(|line| line.text == "Account").unwrap_or_else(|| panic!("{lines:?}"));
    perform(&mut phone, Action::tap(tab.bounds.centre()));
    assert!(station.truth().phone.screen.contains("account"), "{}", station.truth().phone.screen);
}
