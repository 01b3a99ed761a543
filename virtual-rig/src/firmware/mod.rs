//! Emulated controllers. Each speaks its real wire protocol and turns motors; none knows of the phone.

pub(crate) mod dobot;
pub(crate) mod feetech;
pub(crate) mod grbl;
mod links;
pub(crate) mod marlin;
mod number;
mod packet;
mod planner;
pub(crate) mod uarm;

use std::time::Duration;

/// A position or a direction in a machine's own coordinates, in mm with Z up.
pub(crate) type Vector = nalgebra::Vector3<f64>;

/// The step in which controllers and mechanics advance.
pub(crate) const TICK: Duration = Duration::from_millis(1);

/// What a controller can reach besides its motors: its clock, serial output, inputs and EEPROM.
#[derive(Default)]
pub(crate) struct Board {
    pub now: Duration,
    /// Bytes on their way to the serial line.
    pub sent: Vec<u8>,
    /// Whether the limit switch of X, Y and Z is closed.
    pub switches: [bool; 3],
    /// Whether the probe input is closed.
    pub probe: bool,
    /// How many commands have changed something that outlives a power cycle.
    pub settings_written: u32,
}

impl Board {
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.sent.extend_from_slice(bytes.as_ref());
    }
}

/// What a controller is asking of the mechanics.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Drive {
    /// Where perfect mechanics would have the head. Zeroing the controller's counters does not change it.
    pub motors: Vector,
    /// The level of the output that works a pen, in the controller's own units; 0 when off.
    pub pen_output: f64,
    /// Whether the move under way is a rapid, which is never meant to touch.
    pub rapid: bool,
}

/// A controller's program.
pub(crate) trait Firmware: Send {
    /// Starts from nothing but what is stored, and greets the host.
    fn boot(&mut self, board: &mut Board);
    /// Stops dead, as the processor does when it is reset. `boot` follows.
    fn cut_power(&mut self);
    /// Takes one byte from the serial line.
    fn receive(&mut self, byte: u8, board: &mut Board);
    /// Runs for one [`TICK`].
    fn tick(&mut self, board: &mut Board);
    fn drive(&self) -> Drive;
}

/// `base`, with each axis that has a word replaced by what `meaning` makes of the word.
fn merge(base: Vector, words: [Option<f64>; 3], meaning: impl Fn(usize, f64) -> f64) -> Vector {
    Vector::from_fn(|axis, _| words[axis].map_or(base[axis], |value| meaning(axis, value)))
}
