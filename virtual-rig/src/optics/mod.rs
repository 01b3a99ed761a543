//! The camera of the virtual rig, and everything that it sees.
//!
//! A frame is built in three layers, each kept until its inputs change: the stage (table, phone,
//! glare and the warped screen), the arm with its shadow, and the sensor's response.

mod arm;
mod automatics;
mod body;
mod camera;
mod photograph;
mod projection;
mod scene;
mod sensor;
mod shape;
mod spec;
mod sprite;
mod stage;
mod table;
#[cfg(test)]
mod tests;

pub use camera::Camera;
pub use photograph::photograph;
pub use scene::{ArmPose, PhonePose, Scene};
pub use spec::CameraSpec;
