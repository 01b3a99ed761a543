use nalgebra::Rotation3;
use opencv::core::{Scalar, Vec3b};

use super::*;

fn true_lens() -> Lens {
    Lens { focal: 500.0, radial: [-0.18, 0.04, 0.0], ..Lens::ideal(640, 480) }
}

/// The map from the board to undistorted pixels in the `index`th of a ring of poses.
fn pose(index: u8, tilt: f64) -> Homography {
    let (sin, cos) = (f64::from(index) * 0.8).sin_cos();
    let turn = Rotation3::from_euler_angles(tilt * sin, tilt * cos, 0.2 * sin);
    let project = |[x, y]: [f64; 2]| {
        let point = turn * Vector3::new(x - 4.0, y - 2.5, 0.0) + Vector3::new(2.5 * cos, 2.0 * sin, 15.0);
        ([x, y], (point.xy() * true_lens().focal / point.z + Pixel::from(true_lens().centre)).into())
    };
    Homography::fit(&Board::SHIPPED.grid().map(project).collect::<Vec<_>>()).unwrap()
}

fn exact_view(index: u8, tilt: f64) -> BoardView {
    let pose = pose(index, tilt);
    let corners = Board::SHIPPED.grid().map(|at| true_lens().distort(pose.apply(at).into())).collect();
    BoardView { board: Board::SHIPPED, size: [640, 480], corners }
}

fn photo(index: u8) -> Mat {
    let (lens, to_board) = (true_lens(), pose(index, 0.45).inverse());
    let mut photo =
        Mat::new_rows_cols_with_default(480, 640, Vec3b::opencv_type(), Scalar::all(220.0)).unwrap();
    for (at, pixel) in photo.data_typed_mut::<Vec3b>().unwrap().iter_mut().enumerate() {
        let [x, y] = to_board.apply(lens.undistort([(at % 640) as f64, (at / 640) as f64].into()).into());
        if (-1.0..9.0).contains(&x) && (-1.0..6.0).contains(&y) {
            let wave = |it: f64| (8.0 * (it * std::f64::consts::PI).sin()).clamp(-1.0, 1.0);
            *pixel = Vec3b::all((125.0 + 95.0 * wave(x) * wave(y)) as u8);
        }
    }
    photo
}

#[test]
fn photos_of_a_board_give_the_lens() {
    let views: Vec<BoardView> =
        (0..8).filter_map(|index| Board::SHIPPED.find(&photo(index)).unwrap()).collect();
    let fit = Lens::from_chessboards(&views).unwrap();
    assert!((fit.lens.focal - 500.0).abs() < 5.0 && fit.error_px < 0.2, "{fit:?}");
    let point = CameraPoint { x: 80.0, y: 70.0 };
    assert!(
        (Pixel::from(fit.lens.undistort(point)) - Pixel::from(true_lens().undistort(point))).norm() < 0.7
    );
}

#[test]
fn live_views_are_kept_once_the_board_rests() {
    let (mut collector, photos) = (BoardCollector::new(Board::SHIPPED), [photo(0), photo(1)]);
    let kept = [0, 1, 1, 1, 0, 0].map(|index| collector.offer(&photos[index]).unwrap());
    assert_eq!(kept, [false, false, true, false, false, true]);
}

#[test]
fn repeated_views_count_once() {
    let views: Vec<BoardView> = (0..12).map(|index| exact_view(index % 3, 0.45)).collect();
    assert!(matches!(Lens::from_chessboards(&views), Err(CalibrationError::TooFewViews { found: 3 })));
    assert!(matches!(Lens::from_chessboards(&[]), Err(CalibrationError::TooFewViews { found: 0 })));
}

#[test]
fn a_board_that_only_slides_is_refused() {
    let views: Vec<BoardView> = (0..8).map(|index| exact_view(index, 0.01)).collect();
    assert!(matches!(Lens::from_chessboards(&views), Err(CalibrationError::SimilarViews { .. })));
}

#[test]
fn one_spoilt_view_is_left_out_and_many_are_refused() {
    let mut views: Vec<BoardView> = (0..8).map(|index| exact_view(index, 0.45)).collect();
    let spoil = |view: &mut BoardView| view.corners.iter_mut().step_by(2).for_each(|corner| corner.y += 4.0);
    spoil(&mut views[0]);
    assert_eq!(Lens::from_chessboards(&views).unwrap().views, 7);
    views[1..].iter_mut().for_each(spoil);
    assert!(matches!(Lens::from_chessboards(&views), Err(CalibrationError::BadLensFit { .. })));
}
