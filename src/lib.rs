//! Tests any phone with a camera and a stylus on a robot arm.

pub mod bench;
pub mod calibrate;
pub mod camera;
pub mod commission;
pub mod config;
pub mod explore;
pub mod operate;
pub mod phone;
pub mod report;
pub mod rig;
pub mod run;
pub mod setup;
pub mod simulated;
pub mod vision;
