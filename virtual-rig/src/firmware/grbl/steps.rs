//! Carrying out a line, step by step. While a step waits, no further line is read.

use std::time::Duration;

use super::settings::{HOMING_DEBOUNCE_MS, HOMING_FEED, HOMING_SEEK, PULL_OFF, SOFT_LIMITS, TRAVEL};
use super::{Grbl, Outputs, State, say};
use crate::firmware::planner::Pace;
use crate::firmware::{Board, TICK, Vector};

pub(super) enum Step {
    Say(String),
    /// Waits for all motion to end.
    Drain,
    Dwell(Duration),
    /// Waits without answering even `?`.
    Pause(Duration),
    /// Waits with interrupts off, so that bytes which arrive are lost.
    WriteEeprom(Duration),
    Switch(Outputs),
    /// Has the next status report include the work offset.
    ReportOffset,
    Move(Vector, Pace),
    Probe {
        target: Vector,
        pace: Pace,
        must_touch: bool,
    },
    AwaitContact {
        must_touch: bool,
    },
    /// Waits for a hold to bring the head to rest, and drops the queue.
    Brake,
    ReportProbe {
        touched: bool,
    },
    /// Homing: moves one axis by a distance in mm, at a speed in mm/min.
    Nudge {
        axis: usize,
        by: f64,
        feed: f64,
    },
    AwaitSwitch(usize),
    FinishHoming,
    Alarm(u8),
    /// Answers nothing until the host resets.
    AwaitReset,
    Restart,
}

impl Step {
    pub fn write_eeprom() -> [Self; 2] {
        [Self::Drain, Self::WriteEeprom(Duration::from_millis(4))]
    }
}

impl Grbl {
    /// Runs steps until one has to wait.
    pub(super) fn run_steps(&mut self, board: &mut Board) {
        while let Some(step) = self.steps.pop_front() {
            if let Some(unfinished) = self.run_step(step, board) {
                self.steps.push_front(unfinished);
                return;
            }
        }
    }

    /// Gives back what is left of a step that has to wait.
    fn run_step(&mut self, step: Step, board: &mut Board) -> Option<Step> {
        match step {
            Step::Say(line) => say(board, &line),
            Step::Drain => return (self.is_moving() || self.state == State::Hold).then_some(step),
            Step::Dwell(_) if self.state == State::Hold => return Some(step),
            Step::Dwell(left) => return left.checked_sub(TICK).map(Step::Dwell),
            Step::Pause(left) => return left.checked_sub(TICK).map(Step::Pause),
            Step::WriteEeprom(left) => {
                board.settings_written += u32::from(left < TICK);
                return left.checked_sub(TICK).map(Step::WriteEeprom);
            }
            Step::Switch(outputs) => self.switch(outputs),
            Step::ReportOffset => self.reports.offset_due_in = 0,
            Step::Move(target, _) if self.beyond_soft_limits(target) => self.hit_soft_limit(),
            Step::Move(..) if self.planner.queued() >= self.dialect.planner_blocks() => return Some(step),
            Step::Move(target, pace) => self.planner.push(target, pace),
            Step::Probe { .. } if self.probe_closed(board) => self.do_next([Step::Alarm(4)]),
            Step::Probe { target, pace, must_touch } => {
                self.do_next([Step::Move(target, pace), Step::AwaitContact { must_touch }]);
            }
            Step::AwaitContact { must_touch } => return self.await_contact(must_touch, board),
            Step::Brake if self.planner.speed_mm_s() > 0.0 => return Some(step),
            Step::Brake => self.drop_motion(),
            Step::ReportProbe { touched } => {
                self.last_probe.1 = touched;
                say(board, &self.probe_report());
            }
            Step::Nudge { axis, by, feed } => {
                self.planner.push(self.planner.end() + Vector::ith(axis, by), Pace::Feed(feed / 60.0));
            }
            Step::AwaitSwitch(axis) if board.switches[axis] => self.planner.abort(),
            Step::AwaitSwitch(_) if self.planner.is_empty() => self.fail_homing(),
            Step::AwaitSwitch(_) | Step::AwaitReset => return Some(step),
            Step::FinishHoming => self.finish_homing(board),
            Step::Alarm(code) => self.raise_alarm(code, board),
            Step::Restart => self.restart(board),
        }
        None
    }

    fn do_next<const N: usize>(&mut self, steps: [Step; N]) {
        steps.into_iter().rev().for_each(|step| self.steps.push_front(step));
    }

    fn switch(&mut self, outputs: Outputs) {
        self.outputs = outputs;
        self.reports.overrides_due_in = 0;
    }

    pub(super) fn beyond_soft_limits(&self, target: Vector) -> bool {
        let travel = self.settings.axes(TRAVEL);
        self.settings.is_on(SOFT_LIMITS) && (0..3).any(|axis| !(-travel[axis]..=0.0).contains(&target[axis]))
    }

    fn hit_soft_limit(&mut self) {
        self.planner.set_hold(true);
        self.do_next([Step::Brake, Step::Alarm(2)]);
    }

    fn raise_alarm(&mut self, code: u8, board: &mut Board) {
        self.drop_motion();
        self.state = State::Alarm(code);
        say(board, &self.dialect.alarm(code));
        if code <= 2 {
            self.switch(Outputs::default());
            self.do_next([Step::Say(self.dialect.message("Reset to continue")), Step::AwaitReset]);
        }
        self.do_next([Step::Pause(self.dialect.alarm_pause())]);
    }

    fn await_contact(&mut self, must_touch: bool, board: &Board) -> Option<Step> {
        if self.probe_closed(board) {
            self.last_probe.0 = self.planner.position();
            self.planner.set_hold(true);
            self.do_next([Step::Brake, Step::ReportProbe { touched: true }]);
        } else if self.is_moving() {
            return Some(Step::AwaitContact { must_touch });
        } else if must_touch {
            self.do_next([Step::Alarm(5), Step::ReportProbe { touched: false }]);
        } else {
            self.last_probe.0 = self.planner.position();
            self.do_next([Step::ReportProbe { touched: false }]);
        }
        None
    }

    /// Z first. Each axis finds its switch quickly, backs off, and does both again slowly.
    pub(super) fn begin_homing(&mut self) -> Vec<Step> {
        self.state = State::Home;
        let [pull_off, seek, slow] =
            [PULL_OFF, HOMING_SEEK, HOMING_FEED].map(|number| self.settings.get(number));
        let debounce = Duration::from_millis(self.settings.get(HOMING_DEBOUNCE_MS) as u64);
        let mut steps = Vec::new();
        for axis in [2, 0, 1] {
            for (by, feed) in [(1.5 * self.settings.axes(TRAVEL)[axis], seek), (5.0 * pull_off, slow)] {
                steps.extend([
                    Step::Nudge { axis, by, feed },
                    Step::AwaitSwitch(axis),
                    Step::Dwell(debounce),
                ]);
                steps.extend([Step::Nudge { axis, by: -pull_off, feed: seek }, Step::Drain]);
            }
        }
        steps.push(Step::FinishHoming);
        steps
    }

    fn finish_homing(&mut self, board: &mut Board) {
        self.planner.redefine(Vector::repeat(-self.settings.get(PULL_OFF)));
        self.drop_motion();
        self.report_if_asked(board);
        self.state = State::Ready;
    }

    fn fail_homing(&mut self) {
        self.steps = [Step::Alarm(9), Step::Say("ok".into()), Step::Restart].into();
    }
}
