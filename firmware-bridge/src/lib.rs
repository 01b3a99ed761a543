//! Drivers for machines that tap phones, behind one motion gate.
//!
//! Callers hold a [`Gate`]. It checks every target, plans strokes from the machine's own speed and
//! acceleration, and lifts the stylus on every way out. The drivers beneath it only normalise a
//! controller, and are private so that nothing can go round the gate.
//!
//! Lengths are millimetres in the machine's coordinates, with Z up. All waiting goes through
//! [`Link::read`] and [`Clock`], so the same code runs on simulated time.

mod clock;
mod drivers;
mod error;
mod gate;
mod geometry;
mod link;
mod motion;
mod settings;
mod stop;
mod stroke;
#[cfg(test)]
mod testing;
mod wire;

pub use clock::{Clock, WallClock};
pub use drivers::{Identity, identify};
pub use error::ArmError;
pub use gate::{Abilities, Gate};
pub use geometry::{ArmPoint, ArmXy, GlassPlane};
pub use link::{Link, SerialLink};
pub use settings::{JointSettings, MachineKind, MachineSettings, PenSettings};
pub use stop::Stop;
pub use stroke::{Glide, Lift, Stroke};

type Result<T> = std::result::Result<T, ArmError>;
