//! The conversation with a Marlin controller: numbered lines, one outstanding at a time.
//!
//! With a single line outstanding the command queue always has room, which builds without the
//! emergency parser need in order to see a quick stop.

use std::time::Duration;

use crate::wire::Wire;
use crate::{ArmError, Result};

const RESEND_TRIES: usize = 4;
/// A quick stop is silent for up to three seconds, and so is a board that is showing its boot screen.
const SYNC_TIME: Duration = Duration::from_secs(5);
pub(in crate::drivers) const IDENTITY_MARK: &str = "FIRMWARE_NAME:";

#[derive(Debug, Default)]
pub(super) struct Dialogue {
    next_number: u32,
    /// The controller has booted since this was last cleared.
    pub restarted: bool,
}

impl Dialogue {
    /// Gets in step whatever was outstanding: sends `first`, then drops every reply up to the one to
    /// `M115`, which it returns. `None` if that never comes.
    pub fn synchronise(&mut self, wire: &mut Wire, first: &str) -> Result<Option<String>> {
        // The blank line ends any half line that the controller holds.
        wire.send(format!("\n{first}\nM115\n").as_bytes())?;
        let deadline = wire.after(SYNC_TIME);
        let mut identity = None;
        while let Some(line) = wire.line(deadline)? {
            self.restarted |= is_boot(&line);
            if line.contains(IDENTITY_MARK) {
                identity = Some(line);
            } else if is_ok(&line) && identity.is_some() {
                self.next_number = 0;
                self.ask(wire, "M110 N0", wire.after(SYNC_TIME))?;
                return Ok(identity);
            }
        }
        Ok(None)
    }

    /// Sends one command, again if it arrives garbled, and returns everything printed up to its `ok`.
    pub fn ask(&mut self, wire: &mut Wire, command: &str, deadline: Duration) -> Result<Vec<String>> {
        let number = self.next_number;
        for _ in 0..RESEND_TRIES {
            wire.send(numbered(number, command).as_bytes())?;
            let lines = self.lines_until_ok(wire, deadline)?;
            // The `ok` after a request to resend is not success.
            let wanted =
                lines.iter().find_map(|line| line.strip_prefix("Resend:")?.trim().parse::<u32>().ok());
            if wanted.is_some_and(|wanted| wanted == number || number == 0) {
                continue;
            }
            if wanted == Some(1) && number > 2 {
                self.restarted = true;
                return Err(ArmError::Rebooted);
            }
            self.next_number += 1;
            return match lines.iter().find_map(|line| refusal(line)) {
                Some(reason) => Err(ArmError::Refused { command: command.to_owned(), reason }),
                None => Ok(lines),
            };
        }
        let reason = "it arrived garbled four times. Use a short, shielded USB cable".to_owned();
        Err(ArmError::Refused { command: command.to_owned(), reason })
    }

    /// Reads what came while nobody was listening.
    pub fn catch_up(&mut self, wire: &mut Wire) -> Result<()> {
        wire.unread_lines()?.iter().try_for_each(|line| self.check(line))
    }

    fn lines_until_ok(&mut self, wire: &mut Wire, deadline: Duration) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        loop {
            let line = wire.line(deadline)?.ok_or(ArmError::Silent { awaited: "answer a command" })?;
            self.check(&line)?;
            if is_ok(&line) {
                return Ok(lines);
            }
            lines.push(line);
        }
    }

    fn check(&mut self, line: &str) -> Result<()> {
        if is_boot(line) {
            self.restarted = true;
            Err(ArmError::Rebooted)
        } else if line.contains("kill() called") || line.contains("Printer stopped") {
            Err(ArmError::Alarm(format!(
                "\"{line}\". Switch it off, check the end stops, and switch it on again"
            )))
        } else if line.contains("busy: paused") {
            Err(ArmError::Alarm("it is waiting for a person. Press the button on its panel".to_owned()))
        } else {
            Ok(())
        }
    }
}

/// Boot noise may precede the word.
pub(in crate::drivers) fn is_boot(line: &str) -> bool {
    line.ends_with("start") && !line.contains(' ')
}

/// Other messages contain `ok`, so it is never searched for.
fn is_ok(line: &str) -> bool {
    line == "ok" || line.starts_with("ok ")
}

/// Marlin reports a failure in passing and then says `ok` all the same.
fn refusal(line: &str) -> Option<String> {
    let lower = line.to_lowercase();
    let remedy = if line.contains("Unknown command") {
        "Check `machine.kind` and `machine.pen` in rig.toml"
    } else if lower.contains("home") && lower.contains("first") {
        "This build moves only after homing. Set `machine.homing = true` in rig.toml"
    } else if line.starts_with("Send M1112") {
        "This is a DexArm that has not been started. Set `machine.kind = \"dexarm\"` in rig.toml"
    } else if line.contains("beyond limit") {
        "Move the phone nearer, and narrow `machine.x_range` and `machine.y_range` in rig.toml"
    } else if line.starts_with("Error:") {
        "Check the USB cable"
    } else {
        return None;
    };
    Some(format!("\"{line}\". {remedy}"))
}

fn numbered(number: u32, command: &str) -> String {
    let line = format!("N{number} {command}");
    let checksum = line.bytes().fold(0, |sum, byte| sum ^ byte);
    format!("{line}*{checksum}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksums_match_those_that_real_marlin_accepted() {
        assert_eq!(numbered(0, "M110 N0"), "N0 M110 N0*125\n");
        assert_eq!(numbered(1, "G1 X10 Y20 F3000"), "N1 G1 X10 Y20 F3000*78\n");
        assert_eq!(numbered(2, "M400"), "N2 M400*37\n");
        assert_eq!(numbered(3, "M114"), "N3 M114*36\n");
    }
}
