//! Dobot's frames: `AA AA length id control parameters... checksum`, with little-endian numbers.

const HEADER: [u8; 2] = [0xAA, 0xAA];
/// No reply that is asked for is longer, so a longer length is noise and is not waited for.
const LONGEST_BODY: usize = 66;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::drivers) enum Access {
    Read = 0,
    Write = 1,
    Queue = 3,
}

#[derive(Debug, PartialEq)]
pub(in crate::drivers) struct Frame {
    pub id: u8,
    pub parameters: Vec<u8>,
}

pub(in crate::drivers) fn encode(id: u8, access: Access, parameters: &[u8]) -> Vec<u8> {
    let body = [&[id, access as u8], parameters].concat();
    [&HEADER[..], &[body.len() as u8], &body, &[sum(&body).wrapping_neg()]].concat()
}

/// Takes the first sound frame off `received`, dropping any noise before it.
pub(in crate::drivers) fn cut(received: &mut Vec<u8>) -> Option<Frame> {
    while let [first, second, length, rest @ ..] = received.as_slice() {
        let length = usize::from(*length);
        if [*first, *second] == HEADER && (2..=LONGEST_BODY).contains(&length) {
            let checked = rest.get(..=length)?;
            if sum(checked) == 0 {
                let frame = Frame { id: checked[0], parameters: checked[2..length].to_vec() };
                received.drain(..length + 4);
                return Some(frame);
            }
        }
        received.remove(0);
    }
    None
}

pub(super) fn floats(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect()
}

impl Frame {
    pub fn float(&self, index: usize) -> Option<f64> {
        let bytes = self.parameters.get(index * 4..)?.first_chunk()?;
        Some(f64::from(f32::from_le_bytes(*bytes))).filter(|value| value.abs() < 1e4)
    }

    /// A count or index. Firmwares differ on whether some are 32 or 64 bits.
    pub fn integer(&self) -> Option<u64> {
        let value = self.parameters.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        matches!(self.parameters.len(), 4 | 8).then_some(value)
    }
}

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::hex;

    #[test]
    fn requests_match_those_of_pydobot() {
        assert_eq!(encode(10, Access::Read, &[]), hex("AA AA 02 0A 00 F6"));
        assert_eq!(encode(240, Access::Write, &[]), hex("AA AA 02 F0 01 0F"));
        assert_eq!(encode(110, Access::Queue, &80u32.to_le_bytes()), hex("AA AA 06 6E 03 50 00 00 00 3F"));
        assert_eq!(
            encode(84, Access::Queue, &[vec![2], floats(&[200.0, -25.5, 10.0, 0.0])].concat()),
            hex("AA AA 13 54 03 02 00 00 48 43 00 00 CC C1 00 00 20 41 00 00 00 00 2E")
        );
    }

    #[test]
    fn checksums_are_right_where_the_sum_wraps() {
        assert_eq!(encode(110, Access::Queue, &143u32.to_le_bytes()), hex("AA AA 06 6E 03 8F 00 00 00 00"));
        assert_eq!(encode(110, Access::Queue, &144u32.to_le_bytes()), hex("AA AA 06 6E 03 90 00 00 00 FF"));
    }

    #[test]
    fn a_frame_is_found_behind_noise_and_a_corrupt_frame() {
        let mut received = hex("00 AA AA 02 F0 01 10 AA AA AA 0A 54 03 05 00 00 00 00 00 00 00");
        assert_eq!(cut(&mut received), None, "the checksum has not arrived");
        received.push(0xA4);
        let frame = cut(&mut received).unwrap();
        assert_eq!((frame.id, frame.integer()), (84, Some(5)));
        assert!(received.is_empty());
    }
}
