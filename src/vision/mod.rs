//! What is on a screen: its widgets, its text, and which screen it is.
//!
//! A screen is an upright 8-bit BGR image: a screenshot, or a rectified camera frame.

mod error;
pub mod image_file;
pub mod runtime;
pub mod widgets;

pub use error::VisionError;
pub use runtime::Runtime;
pub use widgets::{Layout, Method, Target, TargetKind, Widget, WidgetClass, WidgetFinder};
