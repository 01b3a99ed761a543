//! Reading a recording of a serial line.

use std::time::Duration;

/// A line of a recording that is neither a note nor traffic.
#[derive(Debug, thiserror::Error)]
#[error("line {0} is not `MS > BYTES`, `MS < BYTES`, `> HEX`, `< HEX` or a `#` note")]
pub struct BadLine(pub usize);

pub(super) enum Cause {
    PowerOn,
    Reboot,
    Sent(Vec<u8>),
}

/// Something that the host did, and the replies that came before it did anything else.
pub(super) struct Exchange {
    /// The time since the line before.
    pub pause: Duration,
    pub cause: Cause,
    pub replies: Vec<Vec<u8>>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Exchange>, BadLine> {
    let mut exchanges = Vec::new();
    let mut current = Exchange { pause: Duration::ZERO, cause: Cause::PowerOn, replies: Vec::new() };
    let mut previous_ms = 0;
    for (index, line) in text.lines().map(str::trim_start).enumerate() {
        let (pause_ms, cause) = if line.starts_with("# MCU hardware reset") {
            (0, Cause::Reboot)
        } else if line.is_empty() || line.starts_with(['#', '=']) {
            continue;
        } else {
            let (time_ms, direction, bytes) = traffic(line).ok_or(BadLine(index + 1))?;
            let pause_ms = time_ms.saturating_sub(std::mem::replace(&mut previous_ms, time_ms));
            if direction == "<" {
                current.replies.push(bytes);
                continue;
            }
            (pause_ms, Cause::Sent(bytes))
        };
        let next = Exchange { pause: Duration::from_millis(pause_ms.into()), cause, replies: Vec::new() };
        exchanges.push(std::mem::replace(&mut current, next));
    }
    exchanges.push(current);
    Ok(exchanges)
}

/// The time in ms, which binary recordings lack, the direction and the bytes.
fn traffic(line: &str) -> Option<(u32, &str, Vec<u8>)> {
    let (first, rest) = line.split_once(' ')?;
    if matches!(first, "<" | ">") {
        let bytes: Option<_> = rest.split_whitespace().map(|hex| u8::from_str_radix(hex, 16).ok()).collect();
        return Some((0, first, bytes?));
    }
    let (direction, escaped) =
        rest.split_once(' ').filter(|(direction, _)| matches!(*direction, "<" | ">"))?;
    Some((first.parse().ok()?, direction, unescape(escaped)?))
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, length) = match escape.bytes().next()? {
            b'r' => (b'\r', 1),
            b'n' => (b'\n', 1),
            b'\\' => (b'\\', 1),
            b'x' => (u8::from_str_radix(escape.get(1..3)?, 16).ok()?, 3),
            _ => return None,
        };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Some(bytes)
}
