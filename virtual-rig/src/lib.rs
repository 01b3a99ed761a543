//! An emulated controller, arm, camera and phone, as awkward as hardware.
//!
//! [`VirtualRig`] is the whole of it; [`Robot`] is the machine alone, for testing a driver. The crate uses
//! nothing of taprig's, so that a mistake in the product cannot cancel in the simulator.

mod controller;
mod fault;
mod firmware;
mod machine;
mod mechanics;
mod names;
pub mod optics;
pub mod phone;
mod picture;
mod placement;
mod rig;
mod rig_toml;
mod robot;
mod stage;
mod stylus;
pub mod transcript;
mod truth;
mod wire;

pub use fault::Fault;
pub use machine::Machine;
pub use names::UnknownName;
pub use phone::{AppSource, Shell};
pub use picture::Picture;
pub use rig::{RigSpec, VirtualRig};
pub use robot::Robot;
pub use stage::{Progress, Stage};
pub use stylus::Digitiser;
pub use truth::{StylusTruth, Touch, Truth};
