//! The geometry between a camera, a display and an arm: maths on images and points. It drives nothing.

mod chessboard;
mod edge;
mod error;
mod find;
mod frames;
mod grey;
mod homography;
mod lens;
mod line;
mod survey;
mod symbols;
mod track;
mod upright;
mod view;

pub use chessboard::{Board, BoardView, LensFit};
pub use error::{CalibrationError, Result};
pub use find::find_display;
pub use frames::{CameraPoint, ScreenPoint, ScreenRect};
pub use homography::Homography;
pub use lens::Lens;
pub use survey::survey_display;
pub use track::DisplayTracker;
pub use upright::content_turns;
pub use view::{DisplayView, Rectifier};
