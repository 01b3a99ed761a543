//! The measurements behind the figures in the manual.

pub mod display;
pub mod find_screen;
pub mod lens;
mod support;
pub mod transcripts;
pub mod upright;

pub use support::{BenchError, Spread, cpu_time, images_in};
