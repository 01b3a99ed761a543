//! The conversation with a GRBL controller: counted lines, real-time bytes and status reports.

use std::collections::VecDeque;
use std::time::Duration;

use super::reply::{self, Reply, State, Status};
use crate::drivers::{BOOT_TIME, is_plausible};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, Result};

pub(super) const SOFT_RESET: u8 = 0x18;
/// Bytes beyond this many are dropped silently by the controller.
const RECEIVE_BUFFER: usize = 127;
const STATUS_TIME: Duration = Duration::from_millis(250);
/// Enough to outlast the half second of silence that follows an alarm.
const STATUS_TRIES: usize = 4;
/// The work offset is in at least one report of every 30.
const REPORTS_PER_OFFSET: usize = 31;
/// FluidNC logs its way through a boot that includes joining a Wi-Fi network.
const LONGEST_BOOT: Duration = Duration::from_secs(30);
const BRAKING_TIME: Duration = Duration::from_secs(5);
const BRAKING_POLL: Duration = Duration::from_millis(15);

#[derive(Debug)]
pub(super) struct Stream {
    /// Lines sent or about to be, oldest first, that have had neither `ok` nor `error`.
    unanswered: VecDeque<String>,
    /// Gathered into one write, so that a stalled host cannot split a tap.
    unsent: String,
    work_offset: Option<ArmPoint>,
    pub mm_per_unit: f64,
    /// A banner came that nobody asked for.
    pub restarted: bool,
}

impl Default for Stream {
    fn default() -> Self {
        Self {
            unanswered: VecDeque::new(),
            unsent: String::new(),
            work_offset: None,
            mm_per_unit: 1.0,
            restarted: false,
        }
    }
}

impl Stream {
    /// Adds a line, first waiting for room in the controller's buffer.
    pub fn push(&mut self, wire: &mut Wire, line: String, deadline: Duration) -> Result<()> {
        while self.unanswered.iter().chain([&line]).map(|line| line.len() + 1).sum::<usize>() > RECEIVE_BUFFER
        {
            self.next_line(wire, deadline)?;
        }
        // LF alone: GRBL would take CR LF for two lines.
        self.unsent.extend([&line, "\n"]);
        self.unanswered.push_back(line);
        Ok(())
    }

    pub fn flush(&mut self, wire: &mut Wire) -> Result<()> {
        if self.unsent.is_empty() { Ok(()) } else { wire.send(std::mem::take(&mut self.unsent).as_bytes()) }
    }

    pub fn await_answers(&mut self, wire: &mut Wire, deadline: Duration) -> Result<()> {
        while !self.unanswered.is_empty() {
            self.next_line(wire, deadline)?;
        }
        Ok(())
    }

    /// Sends one line and returns everything printed up to its `ok`.
    pub fn ask(&mut self, wire: &mut Wire, line: &str, patience: Duration) -> Result<Vec<String>> {
        let deadline = wire.after(patience);
        self.push(wire, line.to_owned(), deadline)?;
        let mut lines = Vec::new();
        while !self.unanswered.is_empty() {
            lines.push(self.next_line(wire, deadline)?);
        }
        Ok(lines)
    }

    /// Reads what came while nobody was listening. After a missed banner, moves would go far astray.
    pub fn catch_up(&mut self, wire: &mut Wire) -> Result<()> {
        let lines = wire.unread_lines()?;
        self.restarted |= lines.iter().any(|line| reply::is_banner(line));
        lines.iter().try_for_each(|line| self.take_in(line).map(drop))
    }

    fn next_line(&mut self, wire: &mut Wire, deadline: Duration) -> Result<String> {
        self.flush(wire)?;
        let line = wire.line(deadline)?.ok_or(ArmError::Silent { awaited: "answer a command" })?;
        self.take_in(&line)?;
        Ok(line)
    }

    /// An alarm fails the pending command whatever follows, because its `ok` may still come.
    fn take_in(&mut self, line: &str) -> Result<Option<Status>> {
        match reply::parse(line) {
            Reply::Ok => drop(self.unanswered.pop_front()),
            Reply::Error(reason) => {
                return Err(ArmError::Refused {
                    command: self.unanswered.pop_front().unwrap_or_default(),
                    reason,
                });
            }
            Reply::Alarm(cause) => return Err(ArmError::Alarm(cause)),
            Reply::Banner => {
                self.restarted = true;
                return Err(ArmError::Rebooted);
            }
            Reply::Status(status) => {
                self.work_offset = status.work_offset.or(self.work_offset);
                return Ok(Some(status));
            }
            Reply::Setting(..) | Reply::Other => {}
        }
        Ok(None)
    }

    /// The first report after a reset. Whatever precedes it is left over from before, or from booting.
    pub fn await_status(&mut self, wire: &mut Wire) -> Result<Status> {
        for _ in 0..STATUS_TRIES {
            if let Some(status) = self.poll_ignoring_failures(wire, b"?")? {
                self.restarted = false;
                return Ok(status);
            }
        }
        Err(ArmError::Silent { awaited: "report its state" })
    }

    /// The state and the machine position in mm.
    pub fn locate(&mut self, wire: &mut Wire) -> Result<(State, ArmPoint)> {
        let mut silences = 0;
        for _ in 0..REPORTS_PER_OFFSET + STATUS_TRIES {
            match self.poll(wire)? {
                Some(status) => match self.position(status) {
                    Some(position) => return Ok((status.state, position)),
                    None => continue,
                },
                None if silences < STATUS_TRIES => silences += 1,
                None => return Err(ArmError::Silent { awaited: "report its position" }),
            }
        }
        Err(ArmError::Unsuitable("its status reports have no machine position. Set $10=1".to_owned()))
    }

    fn poll(&mut self, wire: &mut Wire) -> Result<Option<Status>> {
        wire.send(b"?")?;
        let deadline = wire.after(STATUS_TIME);
        while let Some(line) = wire.line(deadline)? {
            if let Some(status) = self.take_in(&line)? {
                return Ok(Some(status));
            }
        }
        Ok(None)
    }

    fn poll_ignoring_failures(&mut self, wire: &mut Wire, request: &[u8]) -> Result<Option<Status>> {
        wire.send(request)?;
        let deadline = wire.after(STATUS_TIME);
        while let Some(line) = wire.line(deadline)? {
            if let Ok(Some(status)) = self.take_in(&line) {
                return Ok(Some(status));
            }
        }
        Ok(None)
    }

    fn position(&self, status: Status) -> Option<ArmPoint> {
        let reported = status.machine.or_else(|| Some(status.work? + self.work_offset?))?;
        Some(reported.axes().map(|axis| axis * self.mm_per_unit).into()).filter(is_plausible)
    }

    /// Brakes, so that a reset loses no steps. Returns where the machine came to rest, if it said.
    pub fn hold(&mut self, wire: &mut Wire) -> Result<Option<ArmPoint>> {
        let deadline = wire.after(BRAKING_TIME);
        let (mut previous, mut silences) = (None, 0);
        while wire.now() < deadline && silences < 2 {
            let Some(status) = self.poll_ignoring_failures(wire, b"!?")? else {
                silences += 1;
                continue;
            };
            let position = self.position(status);
            match status.state {
                State::Held | State::Alarm => return Ok(position),
                State::Idle | State::Holding if previous == Some(position) => return Ok(position),
                _ => previous = Some(position),
            }
            let pause = wire.after(BRAKING_POLL);
            while let Some(line) = wire.line(pause)? {
                self.restarted |= reply::is_banner(&line);
            }
        }
        Ok(None)
    }

    /// Empties the controller's buffers, which also ends grblHAL's sticking errors. Returns the banner.
    pub fn reset(&mut self, wire: &mut Wire) -> Result<Option<String>> {
        self.unanswered.clear();
        self.unsent.clear();
        self.work_offset = None;
        wire.send(&[SOFT_RESET])?;
        self.await_banner(wire)
    }

    /// Discards everything up to the banner: stale `ok`s, and the errors of a blank EEPROM.
    pub fn await_banner(&mut self, wire: &mut Wire) -> Result<Option<String>> {
        let (mut deadline, latest) = (wire.after(BOOT_TIME), wire.after(LONGEST_BOOT));
        while let Some(line) = wire.line(deadline)? {
            if reply::is_greeting(&line) {
                return Ok(Some(line));
            }
            if line.starts_with("[MSG:INFO") {
                deadline = wire.after(BOOT_TIME).min(latest);
            }
        }
        Ok(None)
    }
}
