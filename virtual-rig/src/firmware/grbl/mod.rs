//! The GRBL family: 1.1, 0.9, grblHAL and FluidNC.

mod dialect;
mod gcode;
mod report;
pub(crate) mod settings;
mod steps;
mod system;
mod words;

use std::collections::VecDeque;
use std::time::Duration;

use super::planner::Planner;
use super::{Board, Drive, Firmware, TICK, Vector};
pub(crate) use dialect::Dialect;
use gcode::Modes;
use report::Reports;
pub(crate) use settings::Settings;
use settings::{HARD_LIMITS, HOMING, IDLE_DELAY_MS};
use steps::Step;
use words::LineBuffer;

const SOFT_RESET: u8 = 0x18;
const CANCEL_JOG: u8 = 0x85;
const FULL_REPORT: u8 = 0x87;
/// The alarm that locks a machine with switches until it has homed, by grblHAL's number.
const HOMING_REQUIRED: u8 = 11;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Idle or running.
    Ready,
    Hold,
    Jog,
    Home,
    Alarm(u8),
}

/// The spindle and coolant outputs, to which pens are wired.
#[derive(Clone, Copy, Default, PartialEq)]
struct Outputs {
    spindle: bool,
    speed: f64,
    flood: bool,
}

impl Outputs {
    fn level(self) -> f64 {
        if self.spindle { self.speed } else { 0.0 }
    }
}

pub(crate) struct Grbl {
    dialect: Dialect,
    settings: Settings,
    planner: Planner,
    state: State,
    modes: Modes,
    outputs: Outputs,
    received: VecDeque<u8>,
    previous_byte: u8,
    line: LineBuffer,
    /// What is left to do of the current line.
    steps: VecDeque<Step>,
    reports: Reports,
    /// What is left of the `$1` delay that follows each stop.
    stopping: Duration,
    cancelling_jog: bool,
    switches_before: [bool; 3],
    last_probe: (Vector, bool),
    /// grblHAL repeats an error for every line of G-code until it is cleared.
    stuck_error: Option<u8>,
    /// Whether the position outlives a reboot, as with servos that have encoders.
    absolute: bool,
    /// A new board complains of its empty EEPROM when it first boots.
    blank_eeprom: bool,
}

impl Grbl {
    /// A controller with its head at `start`, which it forgets on booting.
    pub fn new(dialect: Dialect, settings: Settings, start: Vector) -> Self {
        Self {
            dialect,
            planner: Planner::new(settings.limits(), start),
            settings,
            state: State::Ready,
            modes: Modes::default(),
            outputs: Outputs::default(),
            received: VecDeque::new(),
            previous_byte: 0,
            line: LineBuffer::default(),
            steps: VecDeque::new(),
            reports: Reports::default(),
            stopping: Duration::ZERO,
            cancelling_jog: false,
            switches_before: [false; 3],
            last_probe: (Vector::zeros(), false),
            stuck_error: None,
            absolute: false,
            blank_eeprom: false,
        }
    }

    pub fn with_absolute_position(self) -> Self {
        Self { absolute: true, ..self }
    }

    pub fn with_blank_eeprom(self) -> Self {
        Self { blank_eeprom: true, ..self }
    }

    fn is_moving(&self) -> bool {
        !self.planner.is_empty() || !self.stopping.is_zero()
    }

    fn idle_delay(&self) -> Duration {
        match self.settings.get(IDLE_DELAY_MS) as u64 {
            255.. => Duration::ZERO,
            milliseconds => Duration::from_millis(milliseconds),
        }
    }

    fn drop_motion(&mut self) {
        self.planner.abort();
        self.stopping = Duration::ZERO;
        self.cancelling_jog = false;
        self.modes.position = self.planner.position();
    }

    fn hold(&mut self) {
        match self.state {
            State::Ready => self.state = State::Hold,
            State::Jog => self.cancelling_jog = true,
            _ => return,
        }
        self.planner.set_hold(true);
    }

    fn resume(&mut self, board: &mut Board) {
        if self.state != State::Hold || self.planner.speed_mm_s() > 0.0 {
            return;
        }
        self.state = State::Ready;
        self.planner.set_hold(false);
        if self.dialect == Dialect::Hal {
            say(board, "[MSG:]");
        }
    }

    fn soft_reset(&mut self) {
        // The line that crossed a soft limit still gets its `ok`, now.
        let owes_ok =
            self.state == State::Alarm(2) && self.steps.iter().any(|step| matches!(step, Step::AwaitReset));
        let alarm = match self.state {
            State::Home => Some(6),
            State::Hold if self.planner.speed_mm_s() == 0.0 => None,
            _ => (!self.planner.is_empty()).then_some(3),
        };
        self.drop_motion();
        self.outputs = Outputs::default();
        self.reports.asked = false;
        self.steps.clear();
        self.steps.extend(owes_ok.then(|| Step::Say("ok".into())));
        self.steps.push_back(Step::Pause(self.idle_delay()));
        self.steps.extend(alarm.map(Step::Alarm));
        self.steps.push_back(Step::Restart);
    }

    /// The end of every kind of reset.
    fn restart(&mut self, board: &mut Board) {
        let g92 = if self.dialect == Dialect::Hal { self.modes.g92 } else { Vector::zeros() };
        self.modes = Modes { g92, position: self.planner.position(), ..Modes::default() };
        self.reports = Reports { offset_due_in: (self.dialect == Dialect::Hal).into(), ..Reports::default() };
        self.received.clear();
        self.line = LineBuffer::default();
        self.stuck_error = None;
        say(board, "");
        say(board, self.dialect.banner());
        if self.settings.is_on(HARD_LIMITS) && self.switches_closed(board).contains(&true) {
            self.state = State::Alarm(1);
            say(board, &self.dialect.message("Check Limits"));
        }
        match self.state {
            State::Alarm(_) => say(board, &self.dialect.message("'$H'|'$X' to unlock")),
            _ => self.state = State::Ready,
        }
    }

    fn run_motors(&mut self) {
        if !self.stopping.is_zero() {
            self.stopping = self.stopping.saturating_sub(TICK);
        } else if !self.planner.is_empty() {
            self.planner.tick();
            if self.planner.is_empty() {
                self.stopping = self.idle_delay();
            }
        }
        if self.cancelling_jog && self.planner.speed_mm_s() == 0.0 {
            self.drop_motion();
        }
        if self.state == State::Jog && !self.is_moving() {
            self.state = State::Ready;
        }
    }

    fn watch_hard_limits(&mut self, board: &Board) {
        let changed = std::mem::replace(&mut self.switches_before, board.switches) != board.switches;
        if changed && self.settings.is_on(HARD_LIMITS) && !matches!(self.state, State::Home | State::Alarm(_))
        {
            self.steps = [Step::Alarm(1)].into();
        }
    }

    /// Reads up to the end of one line and starts on it. False if there is none.
    fn read_line(&mut self) -> bool {
        while let Some(byte) = self.received.pop_front() {
            let ends_crlf = std::mem::replace(&mut self.previous_byte, byte) == b'\r' && byte == b'\n';
            match byte {
                b'\n' if ends_crlf && self.dialect.crlf_is_one_line_end() => {}
                b'\n' | b'\r' => {
                    let outcome = self.line.take().and_then(|line| self.begin_line(&line));
                    self.stuck_error =
                        outcome.as_ref().err().copied().filter(|_| self.dialect == Dialect::Hal);
                    match outcome {
                        Ok(steps) => self.steps.extend(steps.into_iter().chain([Step::Say("ok".into())])),
                        Err(code) => self.steps.push_back(Step::Say(self.dialect.error(code))),
                    }
                    return true;
                }
                _ => self.line.push(byte, self.dialect.line_length()),
            }
        }
        false
    }

    fn begin_line(&mut self, line: &str) -> Result<Vec<Step>, u8> {
        match (line.strip_prefix('$'), self.stuck_error) {
            _ if line.is_empty() => Ok(Vec::new()),
            (Some(command), _) => self.system_command(command),
            (None, Some(code)) => Err(code),
            _ if matches!(self.state, State::Alarm(_) | State::Jog) => Err(9),
            _ => self.interpret(line),
        }
    }
}

impl Firmware for Grbl {
    fn boot(&mut self, board: &mut Board) {
        if !self.absolute {
            self.planner.redefine(Vector::zeros());
        }
        self.state = if self.settings.is_on(HOMING) { State::Alarm(HOMING_REQUIRED) } else { State::Ready };
        self.last_probe = (Vector::zeros(), false);
        board.send(self.dialect.boot_noise());
        let blank = std::mem::take(&mut self.blank_eeprom);
        if blank {
            say(board, "error:7");
        }
        let repairs_aloud = blank && self.dialect == Dialect::Grbl;
        if repairs_aloud {
            self.settings.listing(self.dialect).iter().for_each(|line| say(board, line));
        }
        self.restart(board);
        if repairs_aloud {
            // The two start-up lines are unreadable too.
            board.send(">:error:7\r\n>:error:7\r\n");
        }
    }

    fn cut_power(&mut self) {
        self.drop_motion();
        self.steps.clear();
        self.outputs = Outputs::default();
    }

    fn receive(&mut self, byte: u8, board: &mut Board) {
        if matches!(self.steps.front(), Some(Step::WriteEeprom(_))) {
            return;
        }
        match byte {
            b'?' => self.reports.asked = true,
            b'!' => self.hold(),
            b'~' => self.resume(board),
            SOFT_RESET => self.soft_reset(),
            CANCEL_JOG if self.state == State::Jog => self.hold(),
            FULL_REPORT if self.dialect == Dialect::Hal => {
                self.reports.asked = true;
                self.reports.asked_in_full = true;
            }
            // 0.9 has no real-time bytes up here, and takes them for text.
            0x80.. if self.dialect != Dialect::Legacy => {}
            _ if self.received.len() < self.dialect.receive_bytes() => self.received.push_back(byte),
            _ => {}
        }
    }

    fn tick(&mut self, board: &mut Board) {
        self.run_motors();
        self.watch_hard_limits(board);
        let silent = matches!(self.steps.front(), Some(Step::Pause(_) | Step::AwaitReset));
        if !silent && self.state != State::Home {
            self.report_if_asked(board);
        }
        self.run_steps(board);
        while self.steps.is_empty() && self.state != State::Hold && self.read_line() {
            self.run_steps(board);
        }
    }

    fn drive(&self) -> Drive {
        Drive { pen_output: self.outputs.level(), ..self.planner.drive() }
    }
}

fn say(board: &mut Board, line: &str) {
    board.send(line);
    board.send("\r\n");
}
