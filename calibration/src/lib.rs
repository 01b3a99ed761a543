//! The geometry between a camera, a display and an arm: maths on images and points. It drives nothing.

mod arm;
mod chessboard;
mod draw;
mod edge;
mod error;
mod find;
mod frames;
mod grey;
mod homography;
mod ink;
mod lens;
mod line;
mod surroundings;
mod survey;
mod symbols;
mod track;
mod upright;
mod view;

pub use arm::{Carriage, CarriageFinder, Contact, Glass, GlassSearch, TouchMap, Wiggle};
pub use chessboard::{Board, BoardCollector, BoardView, LensFit};
pub use draw::draw_corners;
pub use error::{CalibrationError, Result};
pub use find::find_display;
pub use frames::{CameraPoint, ScreenPoint, ScreenRect};
pub use homography::Homography;
pub use ink::{Ink, covered_share};
pub use lens::Lens;
pub use surroundings::{Nudged, what_was_nudged, without_display};
pub use survey::survey_display;
pub use track::DisplayTracker;
pub use upright::content_turns;
pub use view::{DisplayView, Rectifier};
