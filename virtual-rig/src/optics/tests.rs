use std::sync::Arc;
use std::time::Duration;

use opencv::core::{self, Mat, Rect, Scalar, Vec3b};
use opencv::prelude::*;

use super::*;
use crate::picture::Picture;

const PHONE: PhonePose = PhonePose {
    centre_mm: [2.0, -1.0, 0.3],
    heading_deg: 97.0,
    tilt_deg: [0.6, -0.7],
    display_mm: [68.0, 147.0],
};
const PARKED: ArmPose =
    ArmPose { tip_mm: [-130.0, 0.0, 5.0], velocity_mm_s: [0.0; 3], reaches_from_deg: 180.0 };

/// A grey-scale picture at `px_per_mm`, whose level depends on the position in mm.
fn picture(px_per_mm: u32, level: impl Fn([f64; 2]) -> u8) -> Arc<Picture> {
    let (width, height) = (68 * px_per_mm, 147 * px_per_mm);
    let mm = |pixel: u32| (f64::from(pixel) + 0.5) / f64::from(px_per_mm);
    let rgb = (0..width * height).flat_map(|i| [level([mm(i % width), mm(i / width)]); 3]).collect();
    Arc::new(Picture { width, height, rgb })
}

fn shoot(camera: &mut Camera, millis: u64, screen: &Arc<Picture>, arm: ArmPose) -> Mat {
    camera.render(Duration::from_millis(millis), &Scene { phone: PHONE, screen, arm })
}

fn patch([x, y]: [f64; 2], reach: i32) -> Rect {
    Rect::new(x.round() as i32 - reach, y.round() as i32 - reach, 2 * reach + 1, 2 * reach + 1)
}

fn green(frame: &Mat, at: [f64; 2], reach: i32) -> f64 {
    core::mean_def(&frame.roi(patch(at, reach)).unwrap()).unwrap()[1]
}

/// Centre of whatever is brighter than the rim of the patch around `near`.
fn bright_centre(frame: &Mat, near: [f64; 2]) -> [f64; 2] {
    let area = patch(near, 12);
    let floor = green(frame, [near[0] + 14.0, near[1]], 1) + 15.0;
    let mut sums = [0.0; 3];
    for y in area.y..area.y + area.height {
        for x in area.x..area.x + area.width {
            let weight = (f64::from(frame.at_2d::<Vec3b>(y, x).unwrap()[1]) - floor).max(0.0);
            sums = [sums[0] + weight * f64::from(x), sums[1] + weight * f64::from(y), sums[2] + weight];
        }
    }
    [sums[0] / sums[2], sums[1] / sums[2]]
}

#[test]
fn dots_appear_within_a_tenth_of_a_pixel_of_their_projection() {
    let dots = [[8.0, 8.0], [60.0, 9.0], [34.0, 73.0], [9.0, 139.0], [60.0, 138.0]];
    let mut camera = Camera::new(CameraSpec::reference(), 1);
    for px_per_mm in [6, 17] {
        let on_dot = |[x, y]: [f64; 2]| dots.iter().any(|dot| (x - dot[0]).hypot(y - dot[1]) < 1.0);
        let frame = shoot(&mut camera, 0, &picture(px_per_mm, |at| if on_dot(at) { 200 } else { 0 }), PARKED);
        for dot in dots {
            let expected = camera.project(PHONE.display_to_world(dot));
            let seen = bright_centre(&frame, expected);
            assert!((seen[0] - expected[0]).hypot(seen[1] - expected[1]) < 0.1, "{seen:?} for {expected:?}");
        }
        camera.nudge(4.0, -3.0, 3.0);
    }
}

#[test]
fn the_projection_has_the_reference_figures() {
    let camera = Camera::new(CameraSpec { off_vertical_deg: 0.0, ..CameraSpec::reference() }, 2);
    let [x, y] = camera.project([110.0, 0.0, 0.0]);
    // Focal length 1101.45 / tan 39 degrees = 1360.2 px; the point is at radius 0.5, bent by k1.
    assert!(((x - 959.5).hypot(y - 539.5) - 1360.2 * 0.5 * 0.975).abs() < 0.1);
    assert!(x > 1600.0 && camera.project([0.0, 50.0, 0.0])[1] < 300.0, "world X is right and Y is up");
}

#[test]
fn display_and_world_coordinates_agree() {
    let [x, y, z] = PHONE.display_to_world([5.0, 140.0]);
    let back = PHONE.world_to_display(x, y);
    assert!((back[0] - 5.0).hypot(back[1] - 140.0) < 1e-9 && (z - PHONE.glass_z(x, y)).abs() < 1e-9);
    let upright = PhonePose { centre_mm: [0.0; 3], heading_deg: 0.0, tilt_deg: [0.0; 2], ..PHONE };
    assert_eq!(upright.display_to_world([0.0, 0.0]), [-34.0, 73.5, 0.0]);
}

#[test]
fn the_arm_hides_the_screen_shades_it_and_leaves_no_trace() {
    let white = picture(2, |_| 255);
    let mut camera = Camera::new(CameraSpec::reference(), 3);
    camera.lock_settings();
    let clear = shoot(&mut camera, 0, &white, PARKED);
    let arm = ArmPose { tip_mm: [0.0, 0.0, 2.0], velocity_mm_s: [90.0, 40.0, 0.0], ..PARKED };
    let covered = shoot(&mut camera, 0, &white, arm);
    let dimming =
        |at: [f64; 3]| green(&covered, camera.project(at), 2) / green(&clear, camera.project(at), 2);
    for hidden in [[13.0, -5.0, 40.0], [0.0, 13.0, 40.0], [-40.0, -8.0, 40.0]] {
        assert!(dimming(hidden) < 0.8, "{hidden:?}");
    }
    assert_eq!(dimming([55.0, 0.0, 0.0]), 1.0);
    let beside = [[-35.0, 12.5, 40.0], [-35.0, -12.5, 40.0], [17.5, 0.0, 40.0]].map(dimming);
    assert!(beside.iter().all(|&left| left > 0.75) && beside.iter().any(|&left| left < 0.97), "{beside:?}");
    assert_eq!(shoot(&mut camera, 0, &white, PARKED).data_bytes().unwrap(), clear.data_bytes().unwrap());
}

#[test]
fn exposure_adapts_late_unless_it_is_locked() {
    let (white, dark) = (picture(1, |_| 255), picture(1, |_| 0));
    for (spec, adapts) in [(CameraSpec::reference(), false), (CameraSpec::cheap(), true)] {
        let mut camera = Camera::new(spec, 4);
        shoot(&mut camera, 0, &white, PARKED);
        assert_eq!(camera.lock_settings(), !adapts);
        let [soon, later] =
            [66, 2000].map(|millis| green(&shoot(&mut camera, millis, &dark, PARKED), [960.0, 100.0], 60));
        assert_eq!(later / soon > 1.1, adapts, "{soon} then {later}");
    }
}

#[test]
fn cheap_focus_hunts_after_the_arm_passes_and_then_recovers() {
    let stripes = picture(6, |[x, _]| if x.fract() < 0.5 { 220 } else { 0 });
    let mut camera = Camera::new(CameraSpec::cheap(), 5);
    let contrast = |camera: &mut Camera, millis| {
        let frame = shoot(camera, millis, &stripes, PARKED);
        let (mut mean, mut deviation) = (Scalar::default(), Scalar::default());
        core::mean_std_dev_def(&frame.roi(patch([960.0, 540.0], 30)).unwrap(), &mut mean, &mut deviation)
            .unwrap();
        deviation[1]
    };
    let sharp = contrast(&mut camera, 0);
    let passing = ArmPose { tip_mm: [0.0, 0.0, 2.0], velocity_mm_s: [150.0, 0.0, 0.0], ..PARKED };
    camera.notice_arm(Duration::from_millis(950), &passing);
    assert!(contrast(&mut camera, 1085) < 0.5 * sharp);
    assert!(contrast(&mut camera, 2000) > 0.95 * sharp);
}

#[test]
fn no_two_frames_are_alike_but_a_seed_repeats() {
    let white = picture(1, |_| 255);
    let film = || {
        let mut camera = Camera::new(CameraSpec::reference(), 6);
        [0, 33].map(|millis| shoot(&mut camera, millis, &white, PARKED))
    };
    let ([first, second], [again, _]) = (film(), film());
    let rms = |a: &Mat, b: &Mat| core::norm2_def(a, b).unwrap() / (a.total() as f64 * 3.0).sqrt();
    assert_eq!(rms(&first, &again), 0.0);
    assert!((2.5..4.5).contains(&rms(&first, &second)), "{}", rms(&first, &second));
}

#[test]
fn a_photograph_keeps_shape_and_place_but_not_black_or_white() {
    for (width, height, expected) in [(540, 960, (440, 782)), (960, 540, (782, 440))] {
        let mut screenshot =
            Mat::new_rows_cols_with_default(height, width, Vec3b::opencv_type(), Scalar::all(0.0)).unwrap();
        screenshot.roi_mut(Rect::new(130, 220, 10, 10)).unwrap().set_to_def(&Scalar::all(255.0)).unwrap();
        let photo = photograph(&screenshot, 7);
        assert_eq!((photo.cols(), photo.rows()), expected);
        let dot = [135.0, 225.0].map(|px| px * 440.0 / 540.0 - 0.5);
        let seen = bright_centre(&photo, dot);
        assert!((seen[0] - dot[0]).hypot(seen[1] - dot[1]) < 0.25, "{seen:?} for {dot:?}");
        assert!(green(&photo, [300.0, 300.0], 20) > 15.0);
    }
}
