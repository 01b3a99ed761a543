//! The measurements behind the figures in the manual.

pub mod display;
pub mod find_screen;
pub mod lens;
pub mod pages;
mod support;
pub mod targets;
pub mod transcripts;
pub mod upright;
pub mod widgets;

pub use support::{BenchError, Spread, View, cpu_time, images_in, read_json_lines};
