use super::*;

fn on_notes(shell: Shell) -> User {
    User::new(shell, AppSource::None)
}

#[test]
fn a_tap_leaves_a_millimetre_dot_where_it_landed_in_either_orientation() {
    for landscape in [false, true] {
        let mut user = on_notes(Shell::Ios);
        user.phone.set_landscape(user.now, landscape);
        let before = user.wait(ms(500));
        user.tap([0.3, 0.6]);
        let after = user.wait(ms(0));
        let (width, pixels_per_mm) = (after.width as usize, f64::from(after.width) / 68.0);
        let inked: Vec<_> =
            (0..after.rgb.len() / 3).filter(|i| before.rgb[3 * i] - after.rgb[3 * i] > 114).collect();
        let mean_mm = |of: &dyn Fn(usize) -> usize| {
            inked.iter().map(|i| of(*i) as f64 + 0.5).sum::<f64>() / inked.len() as f64 / pixels_per_mm
        };
        let diameter_mm = 2.0 * (inked.len() as f64 / std::f64::consts::PI).sqrt() / pixels_per_mm;
        assert!((diameter_mm - 1.0).abs() < 0.1, "{diameter_mm}");
        assert!((mean_mm(&|i| i % width) - 0.3 * 68.0).abs() < 0.1);
        assert!((mean_mm(&|i| i / width) - 0.6 * 147.0).abs() < 0.15);
    }
}

#[test]
fn the_camera_sees_the_past_and_one_picture_while_nothing_changes() {
    let mut user = on_notes(Shell::Android);
    let blank = user.wait(ms(100));
    user.now += ms(200);
    user.swipe([0.3, 0.5], [0.7, 0.5]);
    assert!(colour_at(&user.wait(ms(0)), [0.5, 0.5])[0] < 60);
    assert!(!Arc::ptr_eq(&blank, &user.wait(ms(0))));

    let line = user.wait(ms(100));
    user.now += ms(200);
    user.press([0.5, 0.7], ms(90));
    user.phone.advance_to(user.now);
    assert!(Arc::ptr_eq(&line, &user.phone.screen_at(user.now - ms(100))));
    assert!(!Arc::ptr_eq(&line, &user.phone.screen_at(user.now)));
}

#[test]
fn touches_are_told_apart_by_each_systems_rules() {
    use Gesture::*;
    for (shell, after_450_ms, after_1_5_mm) in [(Shell::Ios, Tap, Tap), (Shell::Android, LongPress, Drag)] {
        let mut user = on_notes(shell);
        user.press([0.5, 0.5], ms(80));
        user.now += ms(200);
        user.tap([0.5, 0.5]);
        user.press([0.5, 0.5], ms(450));
        user.wait(ms(400));
        user.stroke([0.5, 0.5], [0.5 + 1.5 / 68.0, 0.5], ms(50));
        user.stroke([0.5, 0.7], [0.5, 0.3], ms(60));
        user.swipe([0.5, 0.7], [0.5, 0.3]);
        assert_eq!(user.phone.truth().gestures, [Tap, DoubleTap, after_450_ms, after_1_5_mm, Drag, Fling]);
    }
}

#[test]
fn system_gestures_start_only_at_the_edges() {
    let mut user = on_notes(Shell::Android);
    user.swipe([0.15, 0.5], [0.8, 0.5]);
    assert_eq!(user.foreground(), Foreground::Notes);
    user.swipe([0.99, 0.5], [0.4, 0.5]);
    assert_eq!(user.foreground(), Foreground::Launcher);
    user.swipe_to_last_app();
    assert_eq!(user.foreground(), Foreground::Notes);
    user.swipe([0.3, 0.01], [0.3, 0.5]);
    assert_eq!(user.foreground(), Foreground::Shade);
    user.swipe_home();
    user.stroke([0.5, 0.99], [0.5, 0.6], ms(400));
    assert_eq!(user.foreground(), Foreground::Switcher);
    assert_eq!(user.phone.truth().marks, 1);
}

#[test]
fn an_idle_phone_locks_until_a_tap_and_a_swipe() {
    let mut user = on_notes(Shell::Ios);
    assert!(user.wait(Duration::from_secs(301)).rgb.iter().all(|level| *level == 0));
    user.tap([0.5, 0.5]);
    assert_eq!(user.foreground(), Foreground::LockScreen);
    user.swipe_home();
    assert_eq!((user.foreground(), user.phone.truth().marks), (Foreground::Notes, 0));
}
