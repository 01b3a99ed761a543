//! Marlin 2.0.5, on a printer or on a Rotrics DexArm.

mod commands;
mod dexarm;
mod intake;
mod reports;

use std::collections::VecDeque;
use std::time::Duration;

use super::planner::{Limits, Pace, Planner};
use super::{Board, Drive, Firmware, TICK, Vector};
use intake::{Intake, Received};

const COMMAND_SLOTS: usize = 4;
const PLANNER_BLOCKS: usize = 15;
/// From standstill, a move waits this long for others to follow it, unless enough are queued.
const FIRST_MOVE_DELAY: Duration = Duration::from_millis(100);
const ENOUGH_MOVES: usize = 3;
const BUSY_PERIOD: Duration = Duration::from_secs(2);
/// How far the head creeps once its motors let go.
const DRIFT_MM: Vector = Vector::new(0.6, -0.4, 0.0);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Model {
    Printer,
    DexArm,
}

enum Step {
    Say(String),
    Drain,
    Dwell(Duration),
    Move(Vector, Pace),
    /// Runs an axis into its switch, where it becomes zero.
    Home(usize),
    AwaitSwitch(usize),
    /// Goes to a place on some axes, from wherever homing has left the others.
    MoveAxes([Option<f64>; 3]),
    ReportPosition,
    ReleaseMotors,
}

pub(crate) struct Marlin {
    model: Model,
    planner: Planner,
    intake: Intake,
    /// Lines accepted and not yet begun.
    commands: VecDeque<String>,
    /// What is left to do of the current command.
    steps: VecDeque<Step>,
    modes: Modes,
    timers: Timers,
    killed: bool,
}

/// What a reboot forgets.
#[derive(Default)]
struct Modes {
    relative: bool,
    feed_mm_s: f64,
    /// Where the last move was told to go.
    target: Vector,
    /// What G92 adds to the native position.
    shift: Vector,
    extruder: f64,
    homed: [bool; 3],
    /// M201 and M204: a move takes the lower.
    axis_acceleration: Vector,
    travel_acceleration: f64,
    /// Zero never releases them.
    release_motors_after: Duration,
    /// A DexArm's M2000.
    straight_rapids: bool,
}

#[derive(Default)]
struct Timers {
    first_move: Duration,
    /// After M410, moves are thrown away for a second.
    cleaning: Duration,
    since_busy: Duration,
    since_received: Duration,
    /// None while the motors are off.
    since_moved: Option<Duration>,
}

impl Marlin {
    pub fn new(model: Model, start: Vector) -> Self {
        Self {
            model,
            planner: Planner::new(model.limits(), start),
            intake: Intake::default(),
            commands: VecDeque::new(),
            steps: VecDeque::new(),
            modes: Modes::default(),
            timers: Timers::default(),
            killed: false,
        }
    }

    /// Carries out M410 and M112, which do not wait their turn.
    fn heed_emergency(&mut self, line: &str, board: &mut Board) {
        match line {
            "M410" => {
                self.planner.abort();
                self.modes.target = self.planner.position();
                self.timers.cleaning = Duration::from_secs(1);
            }
            "M112" => self.kill(board),
            _ => {}
        }
    }

    fn kill(&mut self, board: &mut Board) {
        say(board, "Error:Printer halted. kill() called!");
        self.cut_power();
        self.killed = true;
    }

    fn take_in_lines(&mut self, board: &mut Board) {
        while self.commands.len() + usize::from(!self.steps.is_empty()) < COMMAND_SLOTS && !self.killed {
            match self.intake.next_line() {
                Some(Received::Command(line)) => {
                    if self.model == Model::Printer {
                        self.heed_emergency(&line, board);
                    }
                    self.commands.push_back(line);
                }
                Some(Received::Rejected(complaint)) => board.send(complaint),
                None => return,
            }
        }
    }

    fn run_commands(&mut self, board: &mut Board) {
        while !self.killed {
            if let Some(step) = self.steps.pop_front() {
                if let Some(unfinished) = self.run_step(step, board) {
                    return self.steps.push_front(unfinished);
                }
            } else if let Some(line) = self.commands.pop_front() {
                self.timers.since_busy = Duration::ZERO;
                self.steps = self.interpret(&line, board).into();
                self.steps.push_back(Step::Say("ok".into()));
            } else {
                return;
            }
        }
    }

    /// Gives back what is left of a step that has to wait.
    fn run_step(&mut self, step: Step, board: &mut Board) -> Option<Step> {
        let cleaning = !self.timers.cleaning.is_zero();
        match step {
            Step::Say(line) => say(board, &line),
            Step::Drain => return (cleaning || !self.planner.is_empty()).then_some(step),
            Step::Dwell(left) => return left.checked_sub(TICK).map(Step::Dwell),
            Step::Move(..) if cleaning => {}
            Step::Move(..) if self.planner.queued() >= PLANNER_BLOCKS => return Some(step),
            Step::Move(target, pace) => self.queue_move(target, pace),
            Step::Home(axis) => {
                self.queue_move(
                    self.planner.end() - Vector::ith(axis, 300.0),
                    Pace::Feed([50.0, 50.0, 4.0][axis]),
                );
                return Some(Step::AwaitSwitch(axis));
            }
            Step::AwaitSwitch(axis) if board.switches[axis] => self.zero_axis(axis),
            Step::AwaitSwitch(_) if self.planner.is_empty() => self.kill(board),
            Step::AwaitSwitch(_) => return Some(step),
            Step::MoveAxes(axes) => {
                self.modes.target = Vector::from_fn(|axis, _| axes[axis].unwrap_or(self.modes.target[axis]));
                self.queue_move(self.modes.target, Pace::Feed(50.0));
            }
            Step::ReportPosition => say(board, &self.position_report()),
            Step::ReleaseMotors => self.release_motors(),
        }
        None
    }

    fn queue_move(&mut self, target: Vector, pace: Pace) {
        if self.planner.is_empty() {
            self.timers.first_move = FIRST_MOVE_DELAY;
        }
        self.planner.push(target, pace);
    }

    fn zero_axis(&mut self, axis: usize) {
        self.modes.target = self.planner.position();
        self.modes.target[axis] = 0.0;
        self.modes.shift[axis] = 0.0;
        self.modes.homed[axis] = true;
        self.planner.redefine(self.modes.target);
    }

    fn release_motors(&mut self) {
        if self.timers.since_moved.take().is_some() {
            self.planner.drift(DRIFT_MM);
        }
    }

    fn run_motors(&mut self) {
        let timers = &mut self.timers;
        timers.cleaning = timers.cleaning.saturating_sub(TICK);
        let enough = self.planner.queued() >= ENOUGH_MOVES;
        timers.first_move = if enough { Duration::ZERO } else { timers.first_move.saturating_sub(TICK) };
        if self.planner.is_empty() {
            timers.since_moved = timers.since_moved.map(|idle| idle + TICK);
        } else if timers.first_move.is_zero() {
            timers.since_moved = Some(Duration::ZERO);
            self.planner.tick();
        }
        let limit = self.modes.release_motors_after;
        if !limit.is_zero() && timers.since_moved.is_some_and(|idle| idle >= limit) {
            self.release_motors();
        }
    }

    fn keep_host_alive(&mut self, board: &mut Board) {
        let (timer, period, line) = match (self.steps.is_empty(), self.model) {
            (false, _) => (&mut self.timers.since_busy, BUSY_PERIOD, "echo:busy: processing"),
            (true, Model::DexArm) => (&mut self.timers.since_received, Duration::from_secs(1), "wait"),
            (true, Model::Printer) => return,
        };
        *timer += TICK;
        if *timer >= period {
            *timer = Duration::ZERO;
            say(board, line);
        }
    }
}

impl Model {
    fn limits(self) -> Limits {
        let (speed, acceleration, steps) = match self {
            Self::Printer => ([300.0, 300.0, 5.0], [3000.0, 3000.0, 100.0], [80.0, 80.0, 4000.0]),
            Self::DexArm => ([300.0; 3], [1000.0; 3], [100.0; 3]),
        };
        Limits {
            speed_mm_s: speed.into(),
            acceleration_mm_s2: acceleration.into(),
            junction_deviation_mm: 0.013,
            steps_per_mm: steps.into(),
        }
    }
}

impl Firmware for Marlin {
    fn boot(&mut self, board: &mut Board) {
        self.planner.limits = self.model.limits();
        self.planner.redefine(Vector::zeros());
        self.modes = Modes {
            feed_mm_s: 25.0,
            axis_acceleration: self.planner.limits.acceleration_mm_s2,
            travel_acceleration: 3000.0,
            release_motors_after: Duration::from_secs(if self.model == Model::Printer { 120 } else { 0 }),
            ..Modes::default()
        };
        self.killed = false;
        board.send(reports::GREETING);
        say(board, &self.settings_report());
    }

    fn cut_power(&mut self) {
        self.planner.abort();
        self.intake = Intake::default();
        self.commands.clear();
        self.steps.clear();
        self.timers = Timers::default();
    }

    fn receive(&mut self, byte: u8, board: &mut Board) {
        if self.killed {
            return;
        }
        self.timers.since_received = Duration::ZERO;
        // Only the DexArm is built with the emergency parser, which sees lines as they arrive.
        if let Some(line) = self.intake.receive(byte).filter(|_| self.model == Model::DexArm) {
            self.heed_emergency(&line, board);
        }
    }

    fn tick(&mut self, board: &mut Board) {
        if self.killed {
            return;
        }
        self.run_motors();
        self.take_in_lines(board);
        self.run_commands(board);
        self.keep_host_alive(board);
    }

    fn drive(&self) -> Drive {
        self.planner.drive()
    }
}

fn say(board: &mut Board, line: &str) {
    board.send(line);
    board.send("\n");
}
