//! Finding, measuring and following the display, against the virtual camera and staged photos.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use calibration::{
    CalibrationError, CameraPoint, DisplayTracker, content_turns, find_display, survey_display,
};
use opencv::core::{self, Mat, Scalar, Vec3b};
use opencv::imgproc;
use opencv::prelude::*;
use taprig::bench::display;
use taprig::bench::find_screen::{error_percent, staged};
use taprig::vision::image_file;
use virtual_rig::Picture;
use virtual_rig::optics::{ArmPose, Camera, CameraSpec, PhonePose, Scene, photograph};
use virtual_rig::phone::{AppSource, Phone, PhoneSpec, Shell};

const POSE: PhonePose =
    PhonePose { centre_mm: [0.0; 3], heading_deg: 96.0, tilt_deg: [0.5, 0.0], display_mm: [68.0, 147.0] };

fn notes() -> Arc<Picture> {
    let spec = PhoneSpec { shell: Shell::Ios, app: AppSource::None, seed: 1, slow_loading: false };
    Phone::new(spec).unwrap().screen_at(Duration::ZERO)
}

fn screenshot() -> Mat {
    let (notes, mut bgr) = (notes(), Mat::default());
    let rgb =
        Mat::new_rows_cols_with_bytes::<Vec3b>(notes.height as i32, notes.width as i32, &notes.rgb).unwrap();
    imgproc::cvt_color_def(&rgb, &mut bgr, imgproc::COLOR_RGB2BGR).unwrap();
    bgr
}

fn frame(camera: &mut Camera, phone: PhonePose, screen: &Arc<Picture>) -> Mat {
    let arm = ArmPose { tip_mm: [-120.0, 0.0, 5.0], velocity_mm_s: [0.0; 3], reaches_from_deg: 180.0 };
    camera.render(Duration::ZERO, &Scene { phone, screen, arm })
}

fn true_corners(camera: &Camera) -> [CameraPoint; 4] {
    [[0.0, 0.0], [68.0, 0.0], [68.0, 147.0], [0.0, 147.0]]
        .map(|at| camera.project(POSE.display_to_world(at)).into())
}

#[test]
fn the_display_is_measured_and_followed_through_a_nudge() {
    for camera in [CameraSpec::reference(), CameraSpec::cheap()] {
        let score = display::measure(&camera, None, 100..104).unwrap();
        assert_eq!((score.survey_error_mm.count, score.unsure, score.false_moves), (4, 0, 0), "{score:?}");
        assert!(score.survey_error_mm.max < 0.12 && score.nudged_error_mm.max < 0.2, "{score:?}");
    }
}

#[test]
fn the_tracker_is_unsure_while_the_phone_is_out_of_reach() {
    let (mut camera, notes) = (Camera::new(CameraSpec::reference(), 3), notes());
    let reference = frame(&mut camera, POSE, &notes);
    let view = survey_display(&reference, None, None).unwrap().unwrap();
    let tracker = DisplayTracker::new(&reference, &view).unwrap();
    for centre_mm in [[35.0, 0.0, 0.0], [0.0, 30.0, 0.0], [-22.0, 0.0, 0.0]] {
        let moved = frame(&mut camera, PhonePose { centre_mm, ..POSE }, &notes);
        assert_eq!(tracker.locate(&moved).unwrap(), None, "at {centre_mm:?}");
    }
    assert_eq!(tracker.locate(&reference).unwrap(), Some(view));
}

#[test]
fn a_screen_that_is_off_is_not_surveyed() {
    let off = Arc::new(Picture { width: 8, height: 16, rgb: vec![0; 8 * 16 * 3] });
    for seed in 0..4 {
        let frame = frame(&mut Camera::new(CameraSpec::cheap(), seed), POSE, &off);
        assert_eq!(survey_display(&frame, None, None).unwrap(), None, "with seed {seed}");
    }
}

#[test]
fn marked_corners_are_drawn_onto_the_edges_or_refused() {
    let mut camera = Camera::new(CameraSpec::reference(), 4);
    let (frame, truth) = (frame(&mut camera, POSE, &notes()), true_corners(&camera));
    let mut marked = truth.map(|corner| CameraPoint { x: corner.x + 6.0, y: corner.y - 5.0 });
    let view = survey_display(&frame, None, Some(marked)).unwrap().unwrap();
    assert!(error_percent(view.corners, truth) < 0.08, "{view:?}");
    marked.reverse();
    assert!(matches!(survey_display(&frame, None, Some(marked)), Err(CalibrationError::BadCorners)));
}

#[test]
fn a_display_is_found_on_varied_phones_and_desks() {
    let screenshot = screenshot();
    let is_right = |&seed: &u64| {
        let staged = staged::stage(&screenshot, seed).unwrap();
        match (find_display(&staged.photo).unwrap(), staged.corners) {
            (Some(found), Some(truth)) => error_percent(found, truth) <= 1.5,
            (found, truth) => found == truth,
        }
    };
    let wrong: Vec<u64> = (0..16).filter(|seed| !is_right(seed)).collect();
    assert!(wrong.len() <= 1, "wrong with seeds {wrong:?}");
}

#[test]
fn sideways_content_is_turned_back() {
    let screen = photograph(&screenshot(), 1);
    assert_eq!(content_turns(&screen).unwrap().unwrap_or(0), 0);
    for (rotation, undoing) in [(core::ROTATE_90_COUNTERCLOCKWISE, 1), (core::ROTATE_90_CLOCKWISE, 3)] {
        let mut turned = Mat::default();
        core::rotate(&screen, &mut turned, rotation).unwrap();
        assert_eq!(content_turns(&turned).unwrap(), Some(undoing));
    }
}

#[test]
fn find_screen_answers_for_the_good_files_among_bad_ones() {
    let folder = tempfile::tempdir().unwrap();
    let mut camera = Camera::new(CameraSpec::reference(), 5);
    let dot = Mat::new_rows_cols_with_default(20, 20, Vec3b::opencv_type(), Scalar::all(255.0)).unwrap();
    image_file::write(&folder.path().join("dot.png"), &dot).unwrap();
    image_file::write(&folder.path().join("rig.jpg"), &frame(&mut camera, POSE, &notes())).unwrap();
    std::fs::write(folder.path().join("bad.jpg"), "not a picture").unwrap();
    let taprig = |args: &str| {
        Command::new(env!("CARGO_BIN_EXE_taprig"))
            .args(args.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap()
    };

    let output = taprig("find-screen --json --draw drawn bad.jpg dot.png rig.jpg");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("bad.jpg"));
    let lines: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    assert!(lines[0]["corners"].is_null());
    let corners: [[f64; 2]; 4] = serde_json::from_value(lines[1]["corners"].clone()).unwrap();
    assert!(error_percent(corners.map(Into::into), true_corners(&camera)) < 1.0);
    assert!(folder.path().join("drawn/rig.jpg.screen.png").exists());

    let output = taprig("lens dot.png rig.jpg");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("at least 6"));
    assert!(!folder.path().join("lens.json").exists());
}
