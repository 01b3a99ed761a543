//! What is on a screen: its widgets, its text, and which screen it is.
//!
//! A screen is an upright 8-bit BGR image: a screenshot, or a rectified camera frame.

mod error;
mod eyes;
pub mod identity;
pub mod image_file;
mod ink;
pub mod runtime;
#[cfg(test)]
mod sketch;
pub mod text;
pub mod widgets;

pub use error::VisionError;
pub use eyes::{Eyes, SightSettings};
pub use identity::{Fingerprint, ScreenIndex, Verdict};
pub use runtime::Runtime;
pub use text::TextLine;
pub use widgets::{Layout, Method, Target, TargetKind, Widget, WidgetClass, WidgetFinder};
