//! Holding the emulators to recordings: the host's side is played to an emulator, and the replies compared.
//!
//! A recording has a line for each message: `MS > BYTES` from the host and `MS < BYTES` from the device, with
//! `\r`, `\n` and `\xNN` escapes, or `> HEX` and `< HEX` for the binary protocols. Lines that start with `#` or
//! `=` are notes, of which `# MCU hardware reset` reboots the emulator.

mod compare;
mod recording;
#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::Machine;
use crate::controller::{Controller, Port};
use crate::firmware::grbl::{Dialect, Grbl, Settings, settings};
use crate::firmware::marlin::{Marlin, Model};
use crate::firmware::uarm::Uarm;
use crate::firmware::{Firmware, Vector};
pub use compare::{Agreement, Difference};
pub use recording::BadLine;
use recording::{Cause, Exchange};

/// The longest wait for a reply, and the longest pause that is replayed.
const PATIENCE: Duration = Duration::from_secs(30);
/// How far from the starting point the limit switches and the probe's contact are, in mm.
const SWITCHES_MM: f64 = 5.0;
const PROBE_Z_MM: f64 = -5.0;

/// What a recording was made of. The firmware was new from the factory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    /// GRBL 1.1h.
    Grbl,
    /// grblHAL.
    GrblHal,
    /// Marlin 2.0.5.4.
    Marlin,
    /// uArm Swift Pro 4.10.
    Uarm,
    /// A Dobot Magician's client.
    Dobot,
    /// A client of Feetech servos.
    Feetech,
}

impl Recorded {
    /// Goes by a file's name, up to its first hyphen or dot.
    pub fn from_file_name(name: &str) -> Option<Self> {
        Some(match name.split(['-', '.']).next()? {
            "grbl" => Self::Grbl,
            "grblhal" => Self::GrblHal,
            "marlin" => Self::Marlin,
            "uarm" => Self::Uarm,
            "dobot" => Self::Dobot,
            "feetech" => Self::Feetech,
            _ => return None,
        })
    }

    fn controller(self) -> Controller {
        let start = Vector::zeros();
        let grbl = |dialect, settings| Box::new(Grbl::new(dialect, settings, start).with_blank_eeprom());
        let firmware: Box<dyn Firmware> = match self {
            Self::Grbl => grbl(Dialect::Grbl, Settings::stock()),
            Self::GrblHal => grbl(Dialect::Hal, Settings::stock().with(settings::REPORT_MASK, 511.0)),
            Self::Marlin => Box::new(Marlin::new(Model::Printer, start)),
            Self::Uarm => Box::new(Uarm::new(Vector::new(200.0, 0.0, 150.0)).with_blank_eeprom()),
            Self::Dobot => return Machine::Dobot.controller(),
            Self::Feetech => return Machine::So101.controller(),
        };
        Controller::new(firmware, Port { boot_time: Duration::ZERO, ..Machine::Grbl.port() })
    }
}

/// An emulator being played recordings. Its state carries over from each to the next.
pub struct Replay {
    source: Recorded,
    controller: Controller,
}

impl Replay {
    /// Powers the emulator on.
    pub fn new(source: Recorded) -> Self {
        Self { source, controller: source.controller() }
    }

    /// Plays the text of one recording.
    pub fn play(&mut self, recording: &str) -> Result<Agreement, BadLine> {
        let exchanges = recording::parse(recording)?;
        let pauses = exchanges.iter().skip(1).map(|next| next.pause).chain([Duration::from_millis(100)]);
        let mut agreement = Agreement::default();
        for (Exchange { cause, replies, .. }, pause_after) in exchanges.iter().zip(pauses) {
            match cause {
                Cause::PowerOn => {}
                Cause::Reboot => self.controller.reboot(),
                Cause::Sent(bytes) => self.controller.from_host.send(bytes),
            }
            let recorded = replies.concat();
            let recorded = self.source.split(&recorded);
            let emulated = self.listen(recorded.len(), pause_after);
            agreement.add(self.source, &recorded, &self.source.split(&emulated));
        }
        Ok(agreement)
    }

    /// Waits for `count` replies as the recording's host did, and then for as long as it paused.
    fn listen(&mut self, count: usize, pause: Duration) -> Vec<u8> {
        let deadline = self.controller.board.now + PATIENCE;
        while self.controller.board.now < deadline
            && self.source.split(&self.controller.arrived).len() < count
        {
            self.tick();
        }
        let end = self.controller.board.now + pause.min(PATIENCE);
        while self.controller.board.now < end || !self.controller.to_host.is_idle() {
            self.tick();
        }
        std::mem::take(&mut self.controller.arrived)
    }

    fn tick(&mut self) {
        let motors = self.controller.firmware.drive().motors;
        let towards_switches = if self.source == Recorded::Marlin { -motors } else { motors };
        // Marlin's recording moves to X-5 before it homes.
        let distance = if self.source == Recorded::Marlin { 2.0 * SWITCHES_MM } else { SWITCHES_MM };
        self.controller.board.switches = towards_switches.map(|position| position >= distance).into();
        self.controller.board.probe = motors.z <= PROBE_Z_MM;
        self.controller.tick();
    }
}
