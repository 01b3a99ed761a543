//! Gathering the frames of the binary protocols, which start with one byte twice and carry their length.

use std::time::Duration;

/// After this much silence, half a frame is given up.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) struct Gatherer {
    start: u8,
    /// The index of the length byte.
    length_at: usize,
    /// How many bytes of a frame the length does not count.
    uncounted: usize,
    bytes: Vec<u8>,
    last_byte_at: Duration,
}

impl Gatherer {
    pub fn new(start: u8, length_at: usize, uncounted: usize) -> Self {
        Self { start, length_at, uncounted, bytes: Vec::new(), last_byte_at: Duration::ZERO }
    }

    /// Gives a whole frame, unchecked, at its last byte.
    pub fn push(&mut self, byte: u8, now: Duration) -> Option<Vec<u8>> {
        if now - std::mem::replace(&mut self.last_byte_at, now) > PATIENCE {
            self.bytes.clear();
        }
        self.bytes.push(byte);
        if self.bytes.len() <= 2 && byte != self.start {
            self.bytes.clear();
        }
        let length = usize::from(*self.bytes.get(self.length_at)?) + self.uncounted;
        (self.bytes.len() >= length).then(|| std::mem::take(&mut self.bytes))
    }
}

/// The low byte of a sum.
pub(super) fn byte_sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}
