//! The measurements behind the figures in the manual.

pub mod calibration;
pub mod display;
pub mod find_screen;
mod hand;
pub mod lens;
pub mod machines;
pub mod nudges;
pub mod same_screen;
pub mod sight_speed;
mod support;
pub mod targets;
pub mod text;
pub mod tour;
pub mod transcripts;
pub mod upright;
pub mod widgets;

pub use support::{BenchError, Spread, View, cpu_time, images_in, read_json_lines};
