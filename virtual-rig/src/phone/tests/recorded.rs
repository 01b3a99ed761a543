use opencv::core::{CV_8UC3, Mat, Scalar};
use opencv::imgcodecs::imwrite_def;
use serde_json::json;
use tempfile::TempDir;

use super::*;

const BACK: [f64; 2] = [0.22, 0.97];
const RECENTS: [f64; 2] = [0.78, 0.97];
const MIDDLE: [f64; 2] = [0.5, 0.5];

/// Four plain screens, of grey levels 0, 60, 120 and 180.
fn recording(start: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..4 {
        let grey =
            Mat::new_rows_cols_with_default(96, 54, CV_8UC3, Scalar::all(60.0 * f64::from(index))).unwrap();
        imwrite_def(folder.path().join(format!("{index}.png")).to_str().unwrap(), &grey).unwrap();
    }
    let app = json!({"start": start, "screens": {
        "first": {"image": "0.png", "hot_spots": [
            {"gesture": "tap", "box": [0.0, 0.3, 1.0, 0.7], "to": "large"},
            {"gesture": "tap", "box": [0.495, 0.495, 0.505, 0.505], "to": "small"},
            {"gesture": "swipe_up", "box": [0.0, 0.1, 1.0, 0.9], "to": "scrolled"}]},
        "large": {"image": "1.png"}, "small": {"image": "2.png"}, "scrolled": {"image": "3.png"}}});
    std::fs::write(folder.path().join("app.json"), app.to_string()).unwrap();
    folder
}

fn spec(folder: &TempDir) -> PhoneSpec {
    PhoneSpec {
        shell: Shell::Ios,
        app: AppSource::Recorded(folder.path().into()),
        seed: 1,
        slow_loading: false,
    }
}

#[test]
fn the_smallest_grown_hot_spot_for_the_gesture_wins() {
    let mut user = User::with(spec(&recording("first")));
    assert!(user.phone.navigation_buttons());
    user.tap([0.5, 0.2]);
    user.press(MIDDLE, ms(600));
    user.swipe([0.5, 0.4], [0.5, 0.8]);
    assert_eq!(user.screen(), "first");
    for x_mm in [3.0, 4.0] {
        user.tap([0.5 + x_mm / 68.0, 0.5]);
        user.tap(BACK);
    }
    user.swipe([0.5, 0.8], [0.5, 0.4]);
    assert_eq!(user.phone.truth().screens_reached, ["first", "small", "large", "scrolled"]);
}

#[test]
fn a_transition_takes_300_ms() {
    let mut user = User::with(spec(&recording("first")));
    user.press(MIDDLE, ms(90));
    let levels = [0, 150, 150].map(|step| colour_at(&user.wait(ms(step)), MIDDLE)[0]);
    assert_eq!(levels, [0, 60, 120]);
}

#[test]
fn back_leaves_from_the_first_screen_and_relaunching_costs_five_seconds() {
    let mut user = User::with(spec(&recording("first")));
    user.tap(BACK);
    assert_eq!(user.foreground(), Foreground::Launcher);
    user.press(RECENTS, ms(80));
    user.now += ms(150);
    user.press(RECENTS, ms(80));
    assert_eq!(colour_at(&user.wait(ms(4900)), [0.2, 0.3]), [255; 3]);
    assert_eq!(colour_at(&user.wait(ms(400)), [0.2, 0.3]), [0; 3]);
    assert!(user.phone.truth().in_app);
}

#[test]
fn slow_screens_take_between_300_ms_and_3_s() {
    let mut user = User::with(PhoneSpec { slow_loading: true, ..spec(&recording("first")) });
    user.press(MIDDLE, ms(90));
    assert_ne!(colour_at(&user.wait(ms(310)), [0.2, 0.3]), [120; 3]);
    assert_eq!(colour_at(&user.wait(ms(3000)), [0.2, 0.3]), [120; 3]);
}

#[test]
fn a_broken_recording_is_refused_with_the_reason() {
    let refusal = |folder| Phone::new(spec(folder)).err().unwrap().to_string();
    let (unlisted, corrupt) = (recording("nowhere"), recording("first"));
    std::fs::write(corrupt.path().join("2.png"), "words").unwrap();
    assert!(refusal(&unlisted).contains("\"nowhere\""));
    assert!(refusal(&corrupt).contains("2.png: it is not an image"));
}
