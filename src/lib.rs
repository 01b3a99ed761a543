//! Tests any phone with a camera and a stylus on a robot arm.

pub mod bench;
pub mod camera;
pub mod report;
pub mod run;
pub mod setup;
pub mod simulated;
pub mod vision;
