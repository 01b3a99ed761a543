//! One direction of a serial line: bytes take their time, and can be lost or garbled.

use std::collections::VecDeque;

use crate::firmware::TICK;

/// A start bit, eight data bits and a stop bit.
const BITS_PER_BYTE: f64 = 10.0;

/// What befalls the next message.
#[derive(Clone, Copy)]
pub(crate) enum Mishap {
    Lost,
    Garbled,
}

/// How a protocol divides bytes into messages.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    Lines,
    /// Binary frames, each taken to be sent in one piece.
    Packets,
}

pub(crate) struct Wire {
    bytes_per_tick: f64,
    framing: Framing,
    waiting: VecDeque<u8>,
    /// How far the next byte has got, from 0 to 1.
    progress: f64,
    pub mishap: Option<Mishap>,
}

impl Wire {
    pub fn new(baud: u32, framing: Framing) -> Self {
        let bytes_per_tick = f64::from(baud) / BITS_PER_BYTE * TICK.as_secs_f64();
        Self { bytes_per_tick, framing, waiting: VecDeque::new(), progress: 0.0, mishap: None }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        // A lone byte is a real-time command or an empty line, and is let through.
        let Some(mishap) = self.mishap.take_if(|_| bytes.len() > 1) else {
            return self.waiting.extend(bytes);
        };
        let line_end =
            bytes.iter().position(|&byte| byte == b'\n').filter(|_| self.framing == Framing::Lines);
        let (message, rest) = bytes.split_at(line_end.map_or(bytes.len(), |end| end + 1));
        if let Mishap::Garbled = mishap {
            let mut message = message.to_vec();
            let middle = (message.len() - 1) / 2;
            message[middle] = if self.framing == Framing::Lines { b'#' } else { message[middle] ^ 0x10 };
            self.waiting.extend(message);
        }
        self.waiting.extend(rest);
    }

    /// The bytes that reach the far end within one tick.
    pub fn tick(&mut self) -> impl Iterator<Item = u8> {
        let progress = self.progress + self.bytes_per_tick;
        let count = (progress as usize).min(self.waiting.len());
        self.progress = if count < self.waiting.len() { progress.fract() } else { 0.0 };
        self.waiting.drain(..count)
    }

    pub fn backlog(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}
