//! What each command does. All of them end in `ok`, even those that fail.

use std::time::Duration;

use super::{Marlin, Model, Step, reports};
use crate::firmware::number::Command;
use crate::firmware::planner::Pace;
use crate::firmware::{Board, Vector, merge};

/// Each axis runs from 0 to here.
const BED_MM: f64 = 200.0;
/// Homing first raises Z to here.
const HOMING_HEIGHT_MM: f64 = 5.0;

impl Marlin {
    pub(super) fn interpret(&mut self, line: &str, board: &mut Board) -> Vec<Step> {
        let steps = Command::parse(line).and_then(|command| match self.model {
            Model::DexArm => self.dexarm_command(&command, board).or_else(|| self.command(&command, board)),
            Model::Printer => self.command(&command, board),
        });
        steps.unwrap_or_else(|| vec![Step::Say(format!("echo:Unknown command: \"{line}\""))])
    }

    fn command(&mut self, command: &Command, board: &mut Board) -> Option<Vec<Step>> {
        let say = |text: &str| vec![Step::Say(text.into())];
        Some(match (command.letter, command.number) {
            ('G', 0 | 1) => self.linear_move(command),
            ('G', 4) => vec![Step::Drain, Step::Dwell(dwell(command))],
            ('G', 28) => self.home(command),
            ('M', 18 | 84) if !command.has('S') => vec![Step::Drain, Step::ReleaseMotors],
            ('M', 105) => say("T:25.00 /0.00 @:0"),
            ('M', 114) => vec![Step::ReportPosition],
            ('M', 115) => say(&reports::firmware(self.model)),
            ('M', 119) => say(&reports::switches(board)),
            ('M', 211) => say(reports::SOFT_LIMITS),
            ('M', 400 | 410) => vec![Step::Drain],
            ('M', 503) => say(&self.settings_report()),
            _ => self.set_mode(command, board).then(Vec::new)?,
        })
    }

    /// False for an unknown command.
    fn set_mode(&mut self, command: &Command, board: &mut Board) -> bool {
        let (modes, limits) = (&mut self.modes, &mut self.planner.limits);
        let per_axis = |before| merge(before, command.axes(), |_, value| value);
        match (command.letter, command.number) {
            ('G', 21) | ('M', 17 | 106 | 107 | 110 | 112) => {}
            ('G', 90 | 91) => modes.relative = command.number == 91,
            ('G', 92) => {
                modes.shift = merge(modes.shift, command.axes(), |axis, value| value - modes.target[axis])
            }
            ('M', 18 | 84) => {
                modes.release_motors_after = Duration::from_secs(command.value('S').unwrap_or(0.0) as u64)
            }
            ('M', 201) => modes.axis_acceleration = per_axis(modes.axis_acceleration),
            ('M', 203) => limits.speed_mm_s = per_axis(limits.speed_mm_s),
            ('M', 204) => {
                modes.travel_acceleration =
                    command.value('T').or(command.value('S')).unwrap_or(modes.travel_acceleration);
            }
            ('M', 205) => {
                limits.junction_deviation_mm = command.value('J').unwrap_or(limits.junction_deviation_mm)
            }
            ('M', 500) => board.settings_written += 1,
            _ => return false,
        }
        limits.acceleration_mm_s2 = modes.axis_acceleration.map(|limit| limit.min(modes.travel_acceleration));
        true
    }

    /// Takes the feed rate of G0 or G1, and gives its target in native coordinates.
    pub(super) fn destination(&mut self, command: &Command) -> Vector {
        let modes = &mut self.modes;
        modes.feed_mm_s =
            command.value('F').filter(|&feed| feed > 0.0).map_or(modes.feed_mm_s, |feed| feed / 60.0);
        let origin = if modes.relative { modes.target } else { -modes.shift };
        merge(modes.target, command.axes(), |axis, value| origin[axis] + value)
    }

    fn linear_move(&mut self, command: &Command) -> Vec<Step> {
        let wanted = self.destination(command);
        let modes = &mut self.modes;
        // Soft limits clamp without a word, and only on axes that have homed.
        modes.target =
            wanted.zip_map(&modes.homed.into(), |at, homed| if homed { at.clamp(0.0, BED_MM) } else { at });
        let mut steps = vec![Step::Move(modes.target, Pace::Feed(modes.feed_mm_s))];
        if let Some(extruder) = command.value('E').filter(|&extruder| extruder != modes.extruder) {
            modes.extruder = extruder;
            steps.push(Step::Say("echo: cold extrusion prevented".into()));
        }
        steps
    }

    /// Z homes at the middle of the bed, down to the bed itself, whatever lies on it.
    fn home(&self, command: &Command) -> Vec<Step> {
        let named = ['X', 'Y', 'Z'].map(|letter| command.has(letter));
        let wanted = |axis: usize| named[axis] || named == [false; 3];
        let raised = self.modes.target.z.max(HOMING_HEIGHT_MM);
        let mut steps = vec![Step::Drain, Step::MoveAxes([None, None, Some(raised)]), Step::Drain];
        steps.extend((0..2).filter(|&axis| wanted(axis)).map(Step::Home));
        if wanted(2) {
            steps.extend([
                Step::MoveAxes([Some(BED_MM / 2.0), Some(BED_MM / 2.0), None]),
                Step::Drain,
                Step::Home(2),
            ]);
        }
        steps.push(Step::ReportPosition);
        steps
    }
}

/// P is in whole milliseconds and S in seconds.
fn dwell(command: &Command) -> Duration {
    let milliseconds = command.value('S').map(|seconds| seconds * 1000.0).or(command.value('P'));
    Duration::from_millis(milliseconds.unwrap_or(0.0) as u64)
}
