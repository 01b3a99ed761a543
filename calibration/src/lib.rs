//! The geometry between a camera, a display and an arm: maths on images and points. It drives nothing.

mod frames;

pub use frames::{CameraPoint, ScreenPoint, ScreenRect};
