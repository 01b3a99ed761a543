//! The `$` commands.

use super::settings::{HOMING, REPORT_INCHES};
use super::steps::Step;
use super::{Dialect, Grbl, State};
use crate::firmware::number::leading_number;

const HELP: &str = "[HLP:$$ $# $G $I $N $x=val $Nx=line $J=line $SLP $C $X $H ~ ! ? ctrl-x]";

impl Grbl {
    /// Takes the line without its `$`.
    pub(super) fn system_command(&mut self, command: &str) -> Result<Vec<Step>, u8> {
        if let Some(jog) = command.strip_prefix("J=").filter(|_| self.dialect != Dialect::Legacy) {
            return self.jog(jog);
        }
        let busy = self.is_moving() || self.state == State::Hold;
        let lines = match command {
            "" => vec![HELP.into()],
            "G" => vec![self.modes_report()],
            "X" => self.unlock(),
            _ if busy => return Err(8),
            "$" => self.settings.listing(self.dialect),
            "#" => self.offsets_report(),
            "I" => self.dialect.build_info().iter().map(|&line| line.into()).collect(),
            "N" => vec!["$N0=".into(), "$N1=".into()],
            "H" if self.settings.is_on(HOMING) => return Ok(self.begin_homing()),
            "H" => return Err(5),
            _ if ["RST=", "I=", "N0=", "N1="].iter().any(|start| command.starts_with(start)) => {
                return Ok(Step::write_eeprom().into());
            }
            _ => return self.store_setting(command),
        };
        Ok(lines.into_iter().map(Step::Say).collect())
    }

    fn unlock(&mut self) -> Vec<String> {
        if !matches!(self.state, State::Alarm(_)) {
            return Vec::new();
        }
        self.state = State::Ready;
        vec![self.dialect.message("Caution: Unlocked")]
    }

    fn jog(&mut self, text: &str) -> Result<Vec<Step>, u8> {
        if !(self.state == State::Jog || self.state == State::Ready && !self.is_moving()) {
            return Err(8);
        }
        let (target, pace) = self.interpret_jog(text)?;
        if self.beyond_soft_limits(target) {
            return Err(15);
        }
        self.state = State::Jog;
        self.modes.position = target;
        Ok(vec![Step::Move(target, pace)])
    }

    fn store_setting(&mut self, assignment: &str) -> Result<Vec<Step>, u8> {
        let (number, rest) = leading_number(assignment).ok_or(2)?;
        let (value, rest) = leading_number(rest.strip_prefix('=').ok_or(3)?).ok_or(2)?;
        if !rest.is_empty() {
            return Err(3);
        }
        let number = number as u16;
        if self.dialect == Dialect::Hal && number == 14 {
            // The control inputs' mask, of which this build has none: out of range.
            return Err(52);
        }
        self.settings.store(number, value)?;
        self.planner.limits = self.settings.limits();
        if number == REPORT_INCHES {
            self.reports.offset_due_in = 0;
        }
        Ok(Step::write_eeprom().into())
    }
}
