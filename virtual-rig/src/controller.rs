//! A control board: its firmware, behind a bootloader and a serial line.

use std::time::Duration;

use crate::firmware::{Board, Firmware, TICK};
use crate::wire::{Framing, Wire};

/// What a host's serial driver keeps for a program that is not reading.
const HOST_BUFFER_BYTES: usize = 64 * 1024;

/// How a board behaves at its USB socket.
#[derive(Clone, Copy)]
pub(crate) struct Port {
    pub baud: u32,
    pub framing: Framing,
    /// Whether opening the port resets the processor, as the pulse on DTR does to an Arduino.
    pub reboots_on_open: bool,
    /// How long after a reset the bootloader swallows input.
    pub boot_time: Duration,
}

pub(crate) struct Controller {
    pub firmware: Box<dyn Firmware>,
    pub board: Board,
    pub from_host: Wire,
    pub to_host: Wire,
    /// What the host has yet to read.
    pub arrived: Vec<u8>,
    port: Port,
    boots_at: Option<Duration>,
}

impl Controller {
    /// A board that is about to boot, with no bootloader's delay.
    pub fn new(firmware: Box<dyn Firmware>, port: Port) -> Self {
        Self {
            firmware,
            board: Board::default(),
            from_host: Wire::new(port.baud, port.framing),
            to_host: Wire::new(port.baud, port.framing),
            arrived: Vec::new(),
            port,
            boots_at: Some(Duration::ZERO),
        }
    }

    pub fn open_port(&mut self) {
        self.to_host.clear();
        self.arrived.clear();
        if self.port.reboots_on_open {
            self.reboot();
        }
    }

    pub fn reboot(&mut self) {
        self.firmware.cut_power();
        self.to_host.clear();
        self.boots_at = Some(self.board.now + self.port.boot_time);
    }

    pub fn tick(&mut self) {
        let board = &mut self.board;
        board.now += TICK;
        if self.boots_at.take_if(|time| *time <= board.now).is_some() {
            self.firmware.boot(board);
        }
        if self.boots_at.is_some() {
            self.from_host.tick().for_each(drop);
            return;
        }
        if !self.from_host.is_idle() {
            self.from_host.tick().for_each(|byte| self.firmware.receive(byte, board));
        }
        self.firmware.tick(board);
        if !(board.sent.is_empty() && self.to_host.is_idle()) {
            self.to_host.send(&std::mem::take(&mut board.sent));
            self.arrived.extend(self.to_host.tick());
            self.arrived.truncate(HOST_BUFFER_BYTES);
        }
    }
}
