//! The meaning of a line of G-code: the modes that it sets and the steps that it asks for.

use super::steps::Step;
use super::words::{Group, Words};
use super::{Dialect, Grbl, Outputs};
use crate::firmware::planner::Pace;
use crate::firmware::{Vector, merge};

/// What the interpreter remembers between lines, and forgets at every reset. Commands are in tenths.
#[derive(Clone, Copy, Default)]
pub(super) struct Modes {
    pub motion: u16,
    pub relative: bool,
    pub inches: bool,
    /// 0 for G54.
    pub work_offset: usize,
    pub feed_mm_min: f64,
    pub outputs: Outputs,
    pub g92: Vector,
    /// Where the last line left the head, in machine coordinates.
    pub position: Vector,
}

type Axes = [Option<f64>; 3];

/// One line being worked out. Nothing of it takes effect unless all of it is valid.
struct Line {
    words: Words,
    modes: Modes,
    work_offsets: [Vector; 6],
    axes: Axes,
    steps: Vec<Step>,
}

impl Grbl {
    pub(super) fn interpret(&mut self, text: &str) -> Result<Vec<Step>, u8> {
        if self.dialect == Dialect::Hal && text == "G5" {
            // grblHAL knows splines, and misses their words.
            return Err(28);
        }
        let mut line = self.begin(text)?;
        line.set_outputs();
        line.run_non_modal(self.dialect)?;
        line.run_motion()?;
        if line.words.command(Group::Stopping).is_some() {
            line.end_program(self.dialect);
        }
        if !line.words.all_used() {
            return Err(36);
        }
        if line.offset() != self.work_offset() {
            line.steps.splice(0..0, [Step::Drain, Step::ReportOffset]);
        }
        self.modes = line.modes;
        self.settings.work_offsets = line.work_offsets;
        Ok(line.steps)
    }

    /// The target and pace of `$J=`, which changes no mode.
    pub(super) fn interpret_jog(&self, text: &str) -> Result<(Vector, Pace), u8> {
        let mut line = self.begin(text)?;
        if line.words.command(Group::Motion).is_some() {
            return Err(16);
        }
        if !text.contains('F') {
            return Err(22);
        }
        Ok((line.take_target().ok_or(26)?, Pace::Feed(line.modes.feed_mm_min / 60.0)))
    }

    /// Machine position minus work position.
    pub(super) fn work_offset(&self) -> Vector {
        self.settings.work_offsets[self.modes.work_offset] + self.modes.g92
    }

    fn begin(&self, text: &str) -> Result<Line, u8> {
        let mut words = Words::parse(text)?;
        let mut modes = self.modes;
        modes.inches = words.command(Group::Units).map_or(modes.inches, |units| units == 200);
        modes.relative = words.command(Group::Distance).map_or(modes.relative, |distance| distance == 910);
        modes.motion = words.command(Group::Motion).unwrap_or(modes.motion);
        if let Some(tenths) = words.command(Group::WorkOffset) {
            modes.work_offset = usize::from(tenths - 540) / 10;
        }
        let unit_mm = if modes.inches { 25.4 } else { 1.0 };
        modes.feed_mm_min = words.take('F').map_or(modes.feed_mm_min, |feed| feed * unit_mm);
        let axes = ['X', 'Y', 'Z'].map(|letter| words.take(letter).map(|value| value * unit_mm));
        words.take('N');
        words.take('T');
        Ok(Line { words, modes, work_offsets: self.settings.work_offsets, axes, steps: Vec::new() })
    }
}

impl Line {
    fn offset(&self) -> Vector {
        self.work_offsets[self.modes.work_offset] + self.modes.g92
    }

    fn set_outputs(&mut self) {
        let before = self.modes.outputs;
        let outputs = &mut self.modes.outputs;
        outputs.speed = self.words.take('S').unwrap_or(outputs.speed);
        outputs.spindle = self.words.command(Group::Spindle).map_or(outputs.spindle, |tenths| tenths != 50);
        outputs.flood = self.words.command(Group::Coolant).map_or(outputs.flood, |tenths| tenths == 80);
        if *outputs != before {
            self.steps.extend([Step::Drain, Step::Switch(*outputs)]);
        }
    }

    fn run_non_modal(&mut self, dialect: Dialect) -> Result<(), u8> {
        match self.words.command(Group::NonModal) {
            Some(40) => {
                let seconds = self.words.take('P').ok_or(28)?;
                self.steps.extend([Step::Drain, Step::Dwell(dialect.dwell(seconds))]);
            }
            Some(100) => self.store_work_offset()?,
            Some(280 | 300) => self.go_to_stored_point(),
            Some(281 | 301) => self.steps.extend(Step::write_eeprom()),
            Some(920) => {
                let origin = self.modes.position - self.work_offsets[self.modes.work_offset];
                let axes = self.take_axes().ok_or(26)?;
                self.modes.g92 = merge(self.modes.g92, axes, |axis, value| origin[axis] - value);
                if dialect == Dialect::Hal {
                    self.steps.extend(Step::write_eeprom());
                }
            }
            Some(921) => self.modes.g92 = Vector::zeros(),
            Some(530) if self.modes.motion > 10 => return Err(30),
            _ => {}
        }
        Ok(())
    }

    fn store_work_offset(&mut self) -> Result<(), u8> {
        let axes = self.take_axes().ok_or(26)?;
        let (kind, number) = self.words.take('L').zip(self.words.take('P')).ok_or(28)?;
        let index = (number as usize).checked_sub(1).unwrap_or(self.modes.work_offset);
        let here = self.modes.position - self.modes.g92;
        let offset = self.work_offsets.get_mut(index).ok_or(29)?;
        *offset = match kind as u8 {
            2 => merge(*offset, axes, |_, value| value),
            20 => merge(*offset, axes, |axis, value| here[axis] - value),
            _ => return Err(20),
        };
        self.steps.extend(Step::write_eeprom());
        Ok(())
    }

    /// G28 and G30 are no homing, but a rapid to a stored point, which here is machine zero.
    fn go_to_stored_point(&mut self) {
        let axes = self.axes;
        let stored = match self.take_target() {
            Some(via) => {
                self.steps.push(Step::Move(via, Pace::Rapid));
                merge(via, axes, |_, _| 0.0)
            }
            None => Vector::zeros(),
        };
        self.steps.push(Step::Move(stored, Pace::Rapid));
        self.modes.position = stored;
    }

    fn run_motion(&mut self) -> Result<(), u8> {
        let target = self.take_target();
        let motion = self.modes.motion;
        if target.is_none() && self.words.command(Group::Motion).is_none() {
            return Ok(());
        }
        let feed = Pace::Feed(self.modes.feed_mm_min / 60.0);
        match (motion, target) {
            (800, Some(_)) => return Err(31),
            (10 | 382 | 383, _) if self.modes.feed_mm_min == 0.0 => return Err(22),
            (382 | 383, None) => return Err(26),
            (382 | 383, Some(target)) => {
                self.steps
                    .extend([Step::Drain, Step::Probe { target, pace: feed, must_touch: motion == 382 }]);
            }
            (_, Some(target)) => {
                self.steps.push(Step::Move(target, if motion == 0 { Pace::Rapid } else { feed }))
            }
            (_, None) => {}
        }
        self.modes.position = target.unwrap_or(self.modes.position);
        Ok(())
    }

    fn end_program(&mut self, dialect: Dialect) {
        self.modes = Modes { motion: 10, relative: false, work_offset: 0, ..self.modes };
        self.modes.outputs = Outputs::default();
        self.steps.extend([
            Step::Drain,
            Step::Switch(Outputs::default()),
            Step::Say(dialect.message("Pgm End")),
        ]);
    }

    fn take_axes(&mut self) -> Option<Axes> {
        Some(std::mem::take(&mut self.axes)).filter(|axes| axes.iter().any(Option::is_some))
    }

    /// The axis words as machine coordinates.
    fn take_target(&mut self) -> Option<Vector> {
        let origin = match self.words.command(Group::NonModal) {
            Some(530) => Vector::zeros(),
            _ if self.modes.relative => self.modes.position,
            _ => self.offset(),
        };
        Some(merge(self.modes.position, self.take_axes()?, |axis, value| origin[axis] + value))
    }
}
