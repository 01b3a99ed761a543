//! Feetech's servo bus: `FF FF id length instruction parameters... checksum`, one request at a time.

use std::time::Duration;

use crate::wire::Wire;
use crate::{ArmError, Result};

pub(in crate::drivers) const MODEL: u8 = 3;
pub(super) const MODE: u8 = 33;
pub(super) const TORQUE_ON: u8 = 40;
/// Followed by the goal position, a word that stays zero, and the speed.
pub(super) const ACCELERATION: u8 = 41;
pub(super) const GOAL_POSITION: u8 = 42;
pub(super) const TORQUE_LIMIT: u8 = 48;
pub(super) const PRESENT_POSITION: u8 = 56;

const HEADER: [u8; 2] = [0xFF, 0xFF];
const BROADCAST: u8 = 0xFE;
const READ: u8 = 0x02;
const SYNC_WRITE: u8 = 0x83;
/// No reply that is asked for is longer, so a longer length is noise and is not waited for.
const LONGEST_BODY: usize = 16;
const ANSWER_TIME: Duration = Duration::from_millis(50);
/// Reads on these buses fail now and then.
const TRIES: usize = 4;

/// A servo's answer to a read.
#[derive(Debug, PartialEq)]
pub(in crate::drivers) struct Reading {
    pub id: u8,
    /// Bits for faults: voltage, encoder, heat, current and overload.
    pub status: u8,
    pub bytes: Vec<u8>,
}

impl Reading {
    /// The first word, which is sign and magnitude.
    pub fn word(&self) -> i32 {
        let word = self.bytes.iter().take(2).rev().fold(0, |word, &byte| word << 8 | i32::from(byte));
        if word & 0x8000 == 0 { word } else { -(word & 0x7FFF) }
    }
}

pub(in crate::drivers) fn read(wire: &mut Wire, id: u8, address: u8, count: u8) -> Result<Reading> {
    let request = encode(id, READ, &[address, count]);
    // Some adapters echo the request, which is itself a sound frame.
    let echo = Reading { id, status: READ, bytes: vec![address, count] };
    let is_answer =
        |reading: &Reading| reading.id == id && reading.bytes.len() == count.into() && *reading != echo;
    for _ in 0..TRIES {
        wire.discard_unread()?;
        wire.send(&request)?;
        let answer = |received: &mut Vec<u8>| std::iter::from_fn(|| cut(received)).find(is_answer);
        if let Some(reading) = wire.receive(wire.after(ANSWER_TIME), answer)? {
            return Ok(reading);
        }
    }
    Err(ArmError::ServoSilent { id })
}

/// Writes at `address` on servos 1, 2 and so on. Nothing answers, however the servos are set up.
pub(super) fn write_all<const N: usize>(wire: &mut Wire, address: u8, values: &[[u8; N]]) -> Result<()> {
    wire.send(&sync_write(address, values))
}

fn sync_write<const N: usize>(address: u8, values: &[[u8; N]]) -> Vec<u8> {
    let mut parameters = vec![address, N as u8];
    for (id, value) in (1..).zip(values) {
        parameters.push(id);
        parameters.extend(value);
    }
    encode(BROADCAST, SYNC_WRITE, &parameters)
}

fn encode(id: u8, instruction: u8, parameters: &[u8]) -> Vec<u8> {
    let body = [&[id, parameters.len() as u8 + 2, instruction], parameters].concat();
    [&HEADER[..], &body, &[checksum(&body)]].concat()
}

/// Takes the first sound frame off `received`, dropping any noise before it.
fn cut(received: &mut Vec<u8>) -> Option<Reading> {
    while let &[first, second, id, length, ..] = received.as_slice() {
        let end = usize::from(length) + 4;
        if [first, second] == HEADER && id != 0xFF && (2..=LONGEST_BODY).contains(&length.into()) {
            let (&sum, body) = received.get(2..end)?.split_last()?;
            if checksum(body) == sum {
                let reading = Reading { id, status: body[2], bytes: body[3..].to_vec() };
                received.drain(..end);
                return Some(reading);
            }
        }
        received.remove(0);
    }
    None
}

fn checksum(body: &[u8]) -> u8 {
    !body.iter().fold(0u8, |sum, byte| sum.wrapping_add(*byte))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::hex;

    #[test]
    fn requests_match_those_of_the_makers_library() {
        assert_eq!(encode(1, READ, &[PRESENT_POSITION, 2]), hex("FF FF 01 04 02 38 02 BE"));
        let goals =
            [2048u16, 1024, 4095].map(u16::to_le_bytes).map(|[low, high]| [50, low, high, 0, 0, 0xE8, 0x03]);
        assert_eq!(
            sync_write(ACCELERATION, &goals),
            hex(
                "FF FF FE 1C 83 29 07 01 32 00 08 00 00 E8 03 02 32 00 04 00 00 E8 03 03 32 FF 0F 00 00 E8 03 BB"
            )
        );
    }

    #[test]
    fn the_reply_in_the_makers_manual_is_found_behind_noise() {
        let reading = cut(&mut hex("FF 00 FF FF FF 01 04 00 18 05 DD")).unwrap();
        assert_eq!((reading.id, reading.status, reading.word()), (1, 0, 1304));
    }

    #[test]
    fn negative_words_are_sign_and_magnitude() {
        assert_eq!(Reading { id: 1, status: 0, bytes: hex("64 80") }.word(), -100);
    }
}
