//! Measures a lens from photos of a printed chessboard.

use std::fmt;
use std::str::FromStr;

use nalgebra::Vector3;
use opencv::core::{self, Mat, Point2f, Point3f, Size, TermCriteria, Vector};
use opencv::imgproc;
use opencv::prelude::*;
use serde::Serialize;

opencv::not_opencv_branch_5! { use opencv::{calib3d as calib, calib3d as detect}; }
opencv::opencv_branch_5! { use opencv::{calib, objdetect as detect}; }

use crate::error::MIN_SIDE;
use crate::grey::{luma, resized};
use crate::line::{Pixel, median};
use crate::{CalibrationError, CameraPoint, Homography, Lens, Result};

/// The fewest different views that a lens is measured from.
pub const FEWEST_VIEWS: usize = 6;
/// The most views that are used, since the fit's time grows with the cube of their number.
const MOST_VIEWS: usize = 40;
/// The least angle between the two most differently tilted boards, in degrees.
const LEAST_TILT_DEG: f64 = 15.0;
/// The largest error that is accepted, as a share of the frame's diagonal: 2.2 pixels at 1080p.
const LARGEST_ERROR: f64 = 0.001;
/// Larger photos are searched at this size, in pixels, and refined at their own.
const SEARCH_SIZE: f64 = 1280.0;

/// A chessboard, by its inner corners. It is written and parsed as `9x6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    columns: u8,
    rows: u8,
}

impl Board {
    /// The board in `hardware-docs/chessboard.svg`.
    pub const SHIPPED: Self = Self { columns: 9, rows: 6 };

    /// The board's corners in a photo, or `None` unless all of them show.
    pub fn find(self, photo: &Mat) -> Result<Option<BoardView>> {
        let scale = (SEARCH_SIZE / f64::from(photo.cols().max(photo.rows()))).min(1.0);
        if scale * f64::from(photo.cols().min(photo.rows())) < f64::from(MIN_SIDE) {
            return Ok(None);
        }
        let grey = luma(photo)?;
        let flags =
            detect::CALIB_CB_ADAPTIVE_THRESH | detect::CALIB_CB_NORMALIZE_IMAGE | detect::CALIB_CB_FAST_CHECK;
        let (pattern, mut found) =
            (Size::new(self.columns.into(), self.rows.into()), Vector::<Point2f>::new());
        if !detect::find_chessboard_corners(&resized(&grey, scale)?, pattern, &mut found, flags)? {
            return Ok(None);
        }
        let mut corners: Vector<Point2f> = found.iter().map(|corner| corner / scale as f32).collect();
        // The window must hold no other corner.
        let spacing =
            corners.as_slice().windows(2).map(|pair| (pair[1] - pair[0]).norm()).fold(f64::MAX, f64::min);
        let reach = ((0.3 * spacing) as i32).clamp(2, (11.0 / scale) as i32);
        imgproc::corner_sub_pix(
            &grey,
            &mut corners,
            Size::new(reach, reach),
            Size::new(-1, -1),
            until_settled(1e-3)?,
        )?;
        let corners = corners.iter().map(|it| CameraPoint { x: it.x.into(), y: it.y.into() }).collect();
        Ok(Some(BoardView { board: self, size: [grey.cols() as u32, grey.rows() as u32], corners }))
    }

    /// The corners on the board itself, row by row, in squares.
    fn grid(self) -> impl Iterator<Item = [f64; 2]> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| [column.into(), row.into()]))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.columns, self.rows)
    }
}

impl FromStr for Board {
    type Err = CalibrationError;

    fn from_str(text: &str) -> Result<Self> {
        let count = |text: &str| text.parse().ok().filter(|count| (3..=30).contains(count));
        let board = text
            .split_once('x')
            .and_then(|(across, down)| Some(Self { columns: count(across)?, rows: count(down)? }));
        board.ok_or(CalibrationError::BadBoard)
    }
}

/// A chessboard in one photo.
#[derive(Clone, Debug)]
pub struct BoardView {
    board: Board,
    size: [u32; 2],
    corners: Vec<CameraPoint>,
}

impl BoardView {
    /// How far the board is from where it is in `other`, as a share of the frame's diagonal.
    fn distance(&self, other: &Self) -> f64 {
        // The corners may be numbered from either end.
        let gap = |(&a, &b): (&CameraPoint, &CameraPoint)| (Pixel::from(a) - Pixel::from(b)).norm();
        let forwards = self.corners.iter().zip(&other.corners).map(gap).fold(0.0, f64::max);
        let backwards = self.corners.iter().zip(other.corners.iter().rev()).map(gap).fold(0.0, f64::max);
        forwards.min(backwards) / self.diagonal()
    }

    /// Whether the board is somewhere that it is in none of `others`.
    fn differs_from(&self, others: &[Self]) -> bool {
        others.iter().all(|other| self.distance(other) > 0.03)
    }

    /// The root mean square distance in pixels between the corners and a flat board seen through `lens`.
    pub fn error_px(&self, lens: &Lens) -> f64 {
        let Some(pose) = self.pose(lens) else { return f64::INFINITY };
        let miss =
            |(on_board, &seen)| Pixel::from(lens.distort(pose.apply(on_board).into())) - Pixel::from(seen);
        let squares: f64 = self.board.grid().zip(&self.corners).map(|pair| miss(pair).norm_squared()).sum();
        (squares / self.corners.len() as f64).sqrt()
    }

    fn pose(&self, lens: &Lens) -> Option<Homography> {
        let ideal = self.corners.iter().map(|&corner| lens.undistort(corner).into());
        Homography::fit(&self.board.grid().zip(ideal).collect::<Vec<_>>())
    }

    /// The way the board faces. A typical focal length stands in for the fitted one, which is
    /// arbitrary when no board is tilted.
    fn facing(&self, lens: &Lens) -> Option<Vector3<f64>> {
        let [across, down] = Lens::ideal(lens.width, lens.height).axes_of(&self.pose(lens)?);
        Some(across.cross(&down).normalize())
    }

    fn diagonal(&self) -> f64 {
        f64::from(self.size[0]).hypot(self.size[1].into())
    }
}

/// Picks views out of live frames: those in which the board is held still somewhere new.
pub struct BoardCollector {
    board: Board,
    previous: Option<BoardView>,
    views: Vec<BoardView>,
}

impl BoardCollector {
    /// Starts with no views.
    pub fn new(board: Board) -> Self {
        Self { board, previous: None, views: Vec::new() }
    }

    /// Looks at the next frame, which should be a few tenths of a second after the last one.
    /// Returns whether it was kept.
    pub fn offer(&mut self, frame: &Mat) -> Result<bool> {
        let previous = std::mem::replace(&mut self.previous, self.board.find(frame)?);
        let is_still = |view: &&BoardView| previous.as_ref().is_some_and(|it| view.distance(it) < 0.002);
        let kept = self.previous.as_ref().filter(is_still).filter(|view| view.differs_from(&self.views));
        self.views.extend(kept.cloned());
        Ok(kept.is_some())
    }

    /// The views that were kept.
    pub fn views(&self) -> &[BoardView] {
        &self.views
    }
}

/// A measured lens, and how good the measurement is.
#[derive(Clone, Debug, Serialize)]
pub struct LensFit {
    /// The lens.
    pub lens: Lens,
    /// The root mean square distance between where corners were seen and where the fit puts them.
    pub error_px: f64,
    /// How many views it rests on, without repeats and those that fitted badly.
    pub views: usize,
}

impl Lens {
    /// Measures a lens from views of a flat board. Refuses too few views, too similar ones or a bad fit.
    pub fn from_chessboards(views: &[BoardView]) -> Result<LensFit> {
        let mut kept: Vec<BoardView> = Vec::new();
        for view in views {
            if view.size != views[0].size {
                return Err(CalibrationError::MixedSizes);
            }
            if kept.len() < MOST_VIEWS && view.differs_from(&kept) {
                kept.push(view.clone());
            }
        }
        // A photo taken while the board moved fits far worse than the rest.
        let first = calibrate(&kept, 0)?.lens;
        let limit = 3.0 * median(kept.iter().map(|view| view.error_px(&first))).max(0.3);
        kept.retain(|view| view.error_px(&first) <= limit);
        // A third term swings wildly beyond the corners that were seen, so it has to earn its place.
        let (plain, rich) = (calibrate(&kept, calib::CALIB_FIX_K3)?, calibrate(&kept, 0)?);
        let fit = if rich.error_px < 0.85 * plain.error_px { rich } else { plain };

        let facings: Vec<Vector3<f64>> = kept.iter().filter_map(|view| view.facing(&fit.lens)).collect();
        let cosines = facings.iter().flat_map(|a| facings.iter().map(|b| a.dot(b).abs()));
        let tilt_deg = cosines.fold(1.0, f64::min).acos().to_degrees();
        if tilt_deg < LEAST_TILT_DEG {
            return Err(CalibrationError::SimilarViews { tilt_deg });
        }
        let is_good = fit.error_px < LARGEST_ERROR * views[0].diagonal();
        if is_good { Ok(fit) } else { Err(CalibrationError::BadLensFit { error_px: fit.error_px }) }
    }
}

fn calibrate(views: &[BoardView], flags: i32) -> Result<LensFit> {
    if views.len() < FEWEST_VIEWS {
        return Err(CalibrationError::TooFewViews { found: views.len() });
    }
    let on_board =
        |view: &BoardView| view.board.grid().map(|[x, y]| Point3f::new(x as f32, y as f32, 0.0)).collect();
    let seen =
        |view: &BoardView| view.corners.iter().map(|it| Point2f::new(it.x as f32, it.y as f32)).collect();
    let [width, height] = views[0].size;
    let mut camera = Mat::eye(3, 3, f64::opencv_type())?.to_mat()?;
    let mut distortion = Mat::default();
    let error_px = calib::calibrate_camera(
        &views.iter().map(on_board).collect::<Vector<Vector<Point3f>>>(),
        &views.iter().map(seen).collect::<Vector<Vector<Point2f>>>(),
        Size::new(width as i32, height as i32),
        &mut camera,
        &mut distortion,
        &mut core::no_array(),
        &mut core::no_array(),
        flags | calib::CALIB_FIX_ASPECT_RATIO | calib::CALIB_ZERO_TANGENT_DIST,
        until_settled(1e-9)?,
    )?;
    let (camera, terms) = (camera.data_typed::<f64>()?, distortion.data_typed::<f64>()?);
    let centre = CameraPoint { x: camera[2], y: camera[5] };
    let lens = Lens { width, height, focal: camera[0], centre, radial: [terms[0], terms[1], terms[4]] };
    Ok(LensFit { lens, error_px, views: views.len() })
}

fn until_settled(change: f64) -> Result<TermCriteria> {
    Ok(TermCriteria::new(core::TermCriteria_COUNT + core::TermCriteria_EPS, 40, change)?)
}

#[cfg(test)]
mod tests;
