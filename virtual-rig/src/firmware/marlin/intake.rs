//! From received bytes to commands, by way of line numbers and checksums.

use std::collections::VecDeque;

const RECEIVE_BYTES: usize = 128;
/// The rest of a longer line is cut off without a word.
const LINE_LENGTH: usize = 95;

pub(super) enum Received {
    Command(String),
    /// The three lines that answer a bad one, the last of which is `ok`.
    Rejected(String),
}

#[derive(Default)]
pub(super) struct Intake {
    received: VecDeque<u8>,
    /// The line that the main loop is gathering.
    line: Line,
    /// The line that is arriving, which can be well ahead of it.
    arriving: Line,
    last_number: i64,
}

impl Intake {
    /// Buffers a byte. At the end of a line, gives its command unchecked, as the emergency parser sees it.
    pub fn receive(&mut self, byte: u8) -> Option<String> {
        if self.received.len() < RECEIVE_BYTES {
            self.received.push_back(byte);
        }
        self.arriving.push(byte).map(|line| bare_command(&line).to_owned())
    }

    pub fn next_line(&mut self) -> Option<Received> {
        let line = std::iter::from_fn(|| self.received.pop_front()).find_map(|byte| self.line.push(byte))?;
        Some(match self.check_numbering(&line) {
            Ok(()) => Received::Command(bare_command(&line).to_owned()),
            Err(problem) => {
                self.received.clear();
                let last = self.last_number;
                Received::Rejected(format!("Error:{problem}, Last Line: {last}\nResend: {}\nok\n", last + 1))
            }
        })
    }

    fn check_numbering(&mut self, line: &str) -> Result<(), &'static str> {
        let renumbered =
            line.split_once("M110").map(|(_, rest)| rest.split_once('N').map(|(_, n)| integer(n)));
        let Some(numbered) = line.strip_prefix('N') else {
            self.last_number = renumbered.flatten().unwrap_or(self.last_number);
            return Ok(());
        };
        let number = renumbered.flatten().unwrap_or(integer(numbered));
        if renumbered.is_none() && number != self.last_number + 1 {
            return Err("Line Number is not Last Line Number+1");
        }
        let (covered, checksum) = line.rsplit_once('*').ok_or("No Checksum with line number")?;
        if integer(checksum) != i64::from(covered.bytes().fold(0, |sum, byte| sum ^ byte)) {
            return Err("checksum mismatch");
        }
        self.last_number = number;
        Ok(())
    }
}

#[derive(Default)]
struct Line {
    text: String,
    in_comment: bool,
}

impl Line {
    /// Gives the line at its end, unless it is empty.
    fn push(&mut self, byte: u8) -> Option<String> {
        match byte {
            b'\n' | b'\r' => {
                return Some(std::mem::take(self).text.trim_start().to_owned())
                    .filter(|line| !line.is_empty());
            }
            b';' => self.in_comment = true,
            _ if self.in_comment || self.text.len() >= LINE_LENGTH => {}
            _ => self.text.push(if byte.is_ascii() { byte.into() } else { '?' }),
        }
        None
    }
}

/// A line without its number and checksum.
fn bare_command(line: &str) -> &str {
    let command =
        line.strip_prefix('N').map_or(line, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    command.split('*').next().unwrap_or_default().trim()
}

/// As C's `strtol` reads it: zero if there is none.
fn integer(text: &str) -> i64 {
    crate::firmware::number::leading_number(text).map_or(0, |(number, _)| number as i64)
}
