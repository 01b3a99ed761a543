//! Setting an emulator's replies beside recorded ones.

use serde::Serialize;

use super::Recorded;

/// Marlin's keep-alive. How many come depends on the speed of the computer that made the recording.
const KEEP_ALIVE: &[u8] = b"echo:busy: processing\n";

/// How far an emulator's replies agree with a recording's.
#[derive(Debug, Default, Serialize)]
pub struct Agreement {
    /// How many replies were recorded, without Marlin's keep-alives.
    pub replies: usize,
    /// How many of those the emulator gave byte for byte, in the same exchange and order.
    pub identical: usize,
    /// Those that differ only in a position or a speed, which depend on timing or on the starting pose.
    pub other_readings: Vec<Difference>,
    /// Those that differ otherwise or are missing, and replies that the emulator alone gave.
    pub disagreements: Vec<Difference>,
}

/// Two replies that are not the same. One that is absent is empty.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// The recording's.
    pub recorded: String,
    /// The emulator's.
    pub emulated: String,
}

impl Agreement {
    /// Scores the replies of one exchange.
    pub(super) fn add(&mut self, source: Recorded, recorded: &[&[u8]], emulated: &[&[u8]]) {
        let difference = |recorded, emulated| Difference {
            recorded: source.show(recorded),
            emulated: source.show(emulated),
        };
        let mut unmatched = emulated;
        self.replies += recorded.len();
        for &reply in recorded {
            let alike = |other: &&[u8]| source.without_readings(other) == source.without_readings(reply);
            let Some(index) = unmatched.iter().position(alike) else {
                self.disagreements.push(difference(reply, b""));
                continue;
            };
            self.disagreements.extend(unmatched[..index].iter().map(|extra| difference(b"", extra)));
            match unmatched[index] == reply {
                true => self.identical += 1,
                false => self.other_readings.push(difference(reply, unmatched[index])),
            }
            unmatched = &unmatched[index + 1..];
        }
        self.disagreements.extend(unmatched.iter().map(|extra| difference(b"", extra)));
    }
}

impl Recorded {
    /// The whole replies in `bytes`, without keep-alives.
    pub(super) fn split(self, mut bytes: &[u8]) -> Vec<&[u8]> {
        let length = |bytes: &[u8]| match self {
            Self::Dobot => bytes.get(2).map(|&length| usize::from(length) + 4),
            Self::Feetech => bytes.get(3).map(|&length| usize::from(length) + 4),
            _ => bytes.iter().position(|&byte| byte == b'\n').map(|end| end + 1),
        };
        let next = || bytes.split_off(..length(bytes)?);
        std::iter::from_fn(next).filter(|&reply| reply != KEEP_ALIVE).collect()
    }

    fn show(self, reply: &[u8]) -> String {
        match self {
            Self::Dobot | Self::Feetech => {
                reply.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
            }
            _ => String::from_utf8_lossy(reply).trim_end().to_owned(),
        }
    }

    /// A reply with its positions and speeds left out.
    fn without_readings(self, reply: &[u8]) -> Vec<u8> {
        match (self, reply) {
            // The pose, and how far the queue has got.
            (Self::Dobot, [_, _, _, 10 | 246, ..]) => reply[..5].to_vec(),
            // A servo's reply does not say which register it is from.
            (Self::Feetech, [_, _, _, 4 | 6, ..]) => reply[..5].to_vec(),
            _ => reply.split(|&byte| byte == b'|').flat_map(field_without_readings).collect(),
        }
    }
}

fn field_without_readings(field: &[u8]) -> impl Iterator<Item = u8> {
    let is_reading =
        ["MPos:", "WPos:", "WCO:", "FS:", "X:"].iter().any(|name| field.starts_with(name.as_bytes()));
    field
        .iter()
        .copied()
        .filter(move |byte| !(is_reading && (byte.is_ascii_digit() || *byte == b'-')))
        .chain([b'|'])
}
