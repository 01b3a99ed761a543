//! The transport that every driver shares: buffering, deadlines, the stop latch and a transcript.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use crate::{ArmError, Clock, Link, Result, Stop};

/// The longest that one read blocks, and so the longest that a stop goes unseen.
const READ_SLICE: Duration = Duration::from_millis(10);
const READ_SIZE: usize = 4096;
/// No controller prints a longer line, so anything longer is noise and is cut here.
const LONGEST_LINE: usize = 512;
const TRANSCRIPT_ENTRIES: usize = 400;

pub(crate) struct Wire {
    link: Box<dyn Link>,
    clock: Arc<dyn Clock>,
    stop: Stop,
    /// Cleared while halting, lifting and parking, which must happen whatever the latch says.
    pub heeds_stop: bool,
    /// How many writes have succeeded.
    pub writes: u64,
    received: Vec<u8>,
    transcript: VecDeque<(Duration, char, Vec<u8>)>,
}

impl Wire {
    pub fn new(link: Box<dyn Link>, clock: Arc<dyn Clock>, stop: Stop) -> Self {
        Self {
            link,
            clock,
            stop,
            heeds_stop: true,
            writes: 0,
            received: Vec::new(),
            transcript: VecDeque::new(),
        }
    }

    pub fn replace_link(&mut self, link: Box<dyn Link>) {
        self.link = link;
        self.received.clear();
    }

    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    /// The deadline that is `patience` from now.
    pub fn after(&self, patience: Duration) -> Duration {
        self.now() + patience
    }

    pub fn check_stop(&self) -> Result<()> {
        if self.heeds_stop && self.stop.is_triggered() { Err(ArmError::Stopped) } else { Ok(()) }
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.check_stop()?;
        self.send_despite_stop(bytes)
    }

    pub fn send_despite_stop(&mut self, bytes: &[u8]) -> Result<()> {
        self.record('>', bytes);
        self.link.write(bytes)?;
        self.writes += 1;
        Ok(())
    }

    /// The next message that `cut` can take off the front of the bytes received, or `None` at the
    /// deadline. Nothing is read after the deadline, so a babbling controller cannot hold a caller.
    pub fn receive<T>(
        &mut self,
        deadline: Duration,
        mut cut: impl FnMut(&mut Vec<u8>) -> Option<T>,
    ) -> Result<Option<T>> {
        loop {
            if let Some(message) = cut(&mut self.received) {
                return Ok(Some(message));
            }
            self.check_stop()?;
            let left = deadline.saturating_sub(self.now());
            if left.is_zero() {
                return Ok(None);
            }
            self.read(left.min(READ_SLICE))?;
        }
    }

    /// The next line that is not blank, without its ending, or `None` at the deadline.
    pub fn line(&mut self, deadline: Duration) -> Result<Option<String>> {
        self.receive(deadline, cut_line)
    }

    /// The lines that arrived while nobody was listening. It does not wait.
    pub fn unread_lines(&mut self) -> Result<Vec<String>> {
        self.read(Duration::ZERO)?;
        Ok(std::iter::from_fn(|| cut_line(&mut self.received)).collect())
    }

    /// Drops whatever has arrived, so that a late reply is not taken for the answer to the next request.
    pub fn discard_unread(&mut self) -> Result<()> {
        self.read(Duration::ZERO)?;
        self.received.clear();
        Ok(())
    }

    /// Waits, watching the stop latch. What arrives meanwhile is kept.
    pub fn pause(&mut self, duration: Duration) -> Result<()> {
        self.receive(self.after(duration), |_| None::<()>).map(drop)
    }

    fn read(&mut self, timeout: Duration) -> Result<()> {
        let mut buffer = [0; READ_SIZE];
        let count = self.link.read(&mut buffer, timeout)?;
        self.record('<', &buffer[..count]);
        self.received.extend_from_slice(&buffer[..count]);
        Ok(())
    }

    fn record(&mut self, direction: char, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if self.transcript.len() == TRANSCRIPT_ENTRIES {
            self.transcript.pop_front();
        }
        self.transcript.push_back((self.now(), direction, bytes.to_vec()));
    }

    /// Recent traffic: milliseconds, `>` for sent or `<` for received, and the escaped bytes.
    pub fn transcript(&self) -> String {
        self.transcript.iter().fold(String::new(), |mut text, (time, direction, bytes)| {
            let _ = writeln!(text, "{:>8} {direction} {}", time.as_millis(), bytes.escape_ascii());
            text
        })
    }

    pub fn forget_transcript(&mut self) {
        self.transcript.clear();
    }
}

/// Takes one line, keeping only printable ASCII because lines end up in messages on a terminal.
fn cut_line(received: &mut Vec<u8>) -> Option<String> {
    loop {
        let ending = received.iter().take(LONGEST_LINE).position(|byte| matches!(byte, b'\n' | b'\r'));
        let end = ending.or((received.len() >= LONGEST_LINE).then_some(LONGEST_LINE - 1))?;
        let printable = received.drain(..=end).filter(|byte| (b' '..=b'~').contains(byte));
        let line: String = printable.map(char::from).collect();
        if !line.trim().is_empty() {
            return Some(line.trim().to_owned());
        }
    }
}
