//! An emulated controller, arm, camera and phone, as awkward as hardware.

pub mod phone;
mod picture;

pub use picture::Picture;
