//! Feeds a jog from standard input, without ever being deaf to a stop.

use std::io::{self, IsTerminal, Write};
use std::process::{self, Stdio};

use firmware_bridge::{ArmError, Stop};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::command::{KEY_HELP, Keypad};
use super::{Command, Jog, Refusal};
use crate::commission::{CommissionError, Result};

const STOP_POLL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const AT_ONCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 0 };
const LONGEST_LINE_BYTES: usize = 1000;

/// Obeys keys if standard input is a terminal, and otherwise its lines, until it ends or says to quit.
pub fn follow_standard_input(jog: &mut Jog, stop: &Stop, messages: &mut dyn Write) -> Result<()> {
    if io::stdin().is_terminal() {
        follow_keys(jog, stop, messages)
    } else {
        follow_lines(jog, stop, messages)
    }
}

fn follow_keys(jog: &mut Jog, stop: &Stop, messages: &mut dyn Write) -> Result<()> {
    const CLEAR_LINE: &str = "\r\x1b[K";
    let _keys = SingleKeys::enable()?;
    let mut keypad = Keypad::new();
    writeln!(messages, "{KEY_HELP}")?;
    loop {
        // A held key repeats faster than the machine moves. Obeying the backlog would break the glass.
        while read_within(&AT_ONCE)?.is_some_and(|backlog| !backlog.is_empty()) {}
        let (across, height) = keypad.step_mm();
        write!(messages, "{CLEAR_LINE}{}   step {across} mm, in height {height} mm ", jog.position())?;
        let bytes = read(stop)?;
        write!(messages, "{CLEAR_LINE}")?;
        let command = if bytes.is_empty() { Some(Command::Quit) } else { keypad.press(&bytes) };
        match command.map(|command| (command, jog.obey(command))) {
            Some((Command::Quit, _)) => return Ok(()),
            Some((_, Ok(Some(news)))) => writeln!(messages, "{news}")?,
            Some((_, Err(CommissionError::Refused(refusal)))) => writeln!(messages, "Refused: {refusal}")?,
            Some((_, Err(error))) => return Err(error),
            Some((_, Ok(None))) | None => {}
        }
    }
}

/// Any refusal ends the script, because the lines after it assume that it was obeyed.
fn follow_lines(jog: &mut Jog, stop: &Stop, messages: &mut dyn Write) -> Result<()> {
    let (mut pending, mut ended) = (Vec::new(), false);
    while !ended {
        let bytes = read(stop)?;
        ended = bytes.is_empty();
        pending.extend(if ended { b"\n".to_vec() } else { bytes });
        while let Some(end) = pending.iter().position(|&byte| byte == b'\n') {
            let line = String::from_utf8_lossy(pending.drain(..=end).as_slice()).into_owned();
            let line = line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().trim();
            match (!line.is_empty()).then(|| line.parse()).transpose()? {
                Some(Command::Quit) => return Ok(()),
                Some(command) => {
                    let news = jog.obey(command)?;
                    writeln!(messages, "{}", news.unwrap_or_else(|| jog.position().to_string()))?;
                }
                None => {}
            }
        }
        if pending.len() > LONGEST_LINE_BYTES {
            return Err(Refusal::LongLine(LONGEST_LINE_BYTES).into());
        }
    }
    Ok(())
}

/// The next bytes, which are none at the end of the input.
fn read(stop: &Stop) -> Result<Vec<u8>> {
    while !stop.is_triggered() {
        if let Some(bytes) = read_within(&STOP_POLL)? {
            return Ok(bytes);
        }
    }
    Err(ArmError::Stopped.into())
}

fn read_within(timeout: &Timespec) -> io::Result<Option<Vec<u8>>> {
    let (stdin, mut buffer) = (io::stdin(), [0; 256]);
    match poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(timeout)) {
        Ok(0) | Err(rustix::io::Errno::INTR) => Ok(None),
        Ok(_) => Ok(Some(rustix::io::read(&stdin, &mut buffer).map(|count| buffer[..count].to_vec())?)),
        Err(error) => Err(error.into()),
    }
}

/// While this lives, the terminal passes on each key at once and does not echo it. Ctrl-C still works.
struct SingleKeys {
    saved: String,
}

impl SingleKeys {
    fn enable() -> io::Result<Self> {
        let keys = Self { saved: stty(&["-g"])? };
        stty(&["-icanon", "-echo", "min", "1"])?;
        Ok(keys)
    }
}

impl Drop for SingleKeys {
    fn drop(&mut self) {
        // This fails only if the terminal has gone.
        let _ = stty(&[self.saved.trim()]);
    }
}

fn stty(arguments: &[&str]) -> io::Result<String> {
    let output = process::Command::new("stty").args(arguments).stdin(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
