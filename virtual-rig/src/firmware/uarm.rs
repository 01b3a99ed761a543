//! The uArm Swift Pro's firmware 4.10.

use std::collections::VecDeque;
use std::time::Duration;

use super::links::{Links, straight_path};
use super::number::Command;
use super::planner::{Limits, Pace, Planner};
use super::{Board, Drive, Firmware, TICK, Vector, merge};

const LINKS: Links = Links { rear_mm: 142.0, fore_mm: 159.0, tool_mm: [70.0, 32.0], forward_deg: 0.0 };
const QUEUE_SLOTS: usize = 20;
const SLOT_BYTES: usize = 50;
/// F is not a speed in any unit. No move of the real arm has been timed, so this is made up, and not round.
const MM_S_PER_FEED: f64 = 1.3;
/// G2004 waits this share of what it is asked to.
const DELAY_SHARE: f64 = 0.9;
/// The work mode read from an EEPROM that has never been written, in which nothing is within reach.
const NO_WORK_MODE: u8 = 255;

/// An `ok` with its values, or an error code.
type Answer = Result<String, u8>;

/// A command and the `$n ` that its reply starts with, if it came with a number.
struct Request {
    tag: String,
    text: String,
}

pub(crate) struct Uarm {
    planner: Planner,
    line: String,
    /// G and M commands, run one at a time.
    queue: VecDeque<Request>,
    /// The tag of the move under way, which is answered at its end.
    moving: Option<String>,
    delay: Duration,
    /// The one P or S command that can be outstanding, and how long its answer will take.
    query: Option<(Request, Duration)>,
    feed: f64,
    work_mode: u8,
    motors_on: bool,
    reports_stops: bool,
}

impl Uarm {
    pub fn new(start: Vector) -> Self {
        Self {
            planner: Planner::new(Limits::even(260.0, 500.0), start),
            line: String::new(),
            queue: VecDeque::new(),
            moving: None,
            delay: Duration::ZERO,
            query: None,
            feed: 0.0,
            work_mode: 0,
            motors_on: false,
            reports_stops: false,
        }
    }

    pub fn with_blank_eeprom(self) -> Self {
        Self { work_mode: NO_WORK_MODE, ..self }
    }

    fn accept(&mut self, line: &str, board: &mut Board) {
        let (tag, text) = match line.strip_prefix('#').map(|rest| rest.split_once(' ').unwrap_or((rest, "")))
        {
            Some((number, text)) => (format!("${number} "), text),
            None => (String::new(), line),
        };
        let request = Request { tag, text: text.chars().take(SLOT_BYTES - 1).collect() };
        match text.chars().next() {
            Some('G' | 'M') if self.queue.len() == QUEUE_SLOTS => board.send("E23 buffer full\n"),
            Some('G' | 'M') => self.queue.push_back(request),
            Some('P' | 'S') => {
                let reads_encoders = text.starts_with("P2220");
                self.query = Some((request, Duration::from_millis(if reads_encoders { 55 } else { 1 })));
            }
            _ if request.tag.is_empty() => {}
            _ => board.send(format!("{}\n", request.tag.trim_end())),
        }
    }

    fn run(&mut self, request: Request, board: &mut Board) {
        let was_moving = !self.planner.is_empty();
        let answer = Command::parse(&request.text).ok_or(20).and_then(|command| self.answer(&command, board));
        match answer {
            Ok(_) if !was_moving && !self.planner.is_empty() => self.moving = Some(request.tag),
            Ok(values) => board.send(format!("{}ok{values}\n", request.tag)),
            Err(code) => board.send(format!("{}E{code}\n", request.tag)),
        }
    }

    fn answer(&mut self, command: &Command, board: &mut Board) -> Answer {
        let flag = |on: bool| Ok(format!(" V{}", u8::from(on)));
        let value = |letter| command.value(letter).ok_or(21);
        match (command.letter, command.number) {
            ('P', 2201) => return Ok(" SwiftPro".into()),
            ('P', 2203) => return Ok(" V4.10.0".into()),
            ('P', 2204) => return Ok(" V4.0.5".into()),
            ('P', 2220) => return Ok(self.position_report()),
            ('P', 2233) => return flag(false),
            ('P', 2234) => return flag(self.motors_on),
            ('P', 2400) => return Ok(format!(" V{}", self.work_mode)),
            ('M', 2222) => return flag(self.reaches(Vector::new(value('X')?, value('Y')?, value('Z')?))),
            ('G', 0 | 1 | 2204) => self.begin_move(command)?,
            ('G', 2004) => self.delay = Duration::from_millis((value('P')? * DELAY_SHARE) as u64),
            ('M', 17 | 2019) => self.motors_on = command.number == 17,
            ('M', 204) => board.settings_written += 1,
            ('M', 2122) => self.reports_stops = value('V')? != 0.0,
            ('M', 2400) => {
                self.work_mode = value('S')? as u8;
                board.settings_written += 1;
            }
            ('S', 1000) => self.planner.set_hold(value('V')? == 0.0),
            ('S', 1100) => self.abort(),
            _ => return Err(20),
        }
        Ok(String::new())
    }

    fn begin_move(&mut self, command: &Command) -> Result<(), u8> {
        let from = self.planner.end();
        let origin = if command.number == 2204 { from } else { Vector::zeros() };
        let to = merge(from, command.axes(), |axis, value| origin[axis] + value);
        self.feed = command.value('F').unwrap_or(self.feed);
        let (path, feed) = match command.number {
            1 => (
                straight_path(from, to).filter(|&point| self.reaches(point)).collect(),
                self.feed.clamp(1.0, 100.0),
            ),
            _ => (LINKS.joint_path(from, to).filter(|_| self.reaches(to)).ok_or(22)?, self.feed),
        };
        if !self.motors_on {
            return Err(27);
        }
        if feed > 0.0 {
            self.planner.push_path(path, Pace::Feed(feed * MM_S_PER_FEED));
        }
        Ok(())
    }

    fn reaches(&self, point: Vector) -> bool {
        self.work_mode != NO_WORK_MODE && LINKS.reaches(point)
    }

    fn position_report(&self) -> String {
        if self.work_mode == NO_WORK_MODE {
            return " X  NAN Y  NAN Z  NAN".into();
        }
        let [x, y, z] = self.planner.position().into();
        format!(" X{x:.2} Y{y:.2} Z{z:.2}")
    }

    /// Commands that are dropped get no reply.
    fn abort(&mut self) {
        self.planner.abort();
        self.queue.clear();
        self.moving = None;
        self.delay = Duration::ZERO;
    }
}

impl Firmware for Uarm {
    fn boot(&mut self, board: &mut Board) {
        self.motors_on = self.work_mode != NO_WORK_MODE;
        self.reports_stops = false;
        self.feed = 0.0;
        board.send(
            "angle offset:0.0000\r\ndevice name : SwiftPro\r\nsoft ver : V4.10.0\r\napi ver : V4.0.5\r\n",
        );
        board.send(format!("work mode : {}\r\n@1\n", self.work_mode));
    }

    fn cut_power(&mut self) {
        self.abort();
        self.line.clear();
        self.query = None;
    }

    fn receive(&mut self, byte: u8, board: &mut Board) {
        if matches!(byte, b'\n' | b'\r') {
            let line = std::mem::take(&mut self.line);
            self.accept(&line, board);
        } else if self.line.len() < 2 * SLOT_BYTES {
            self.line.push(byte.into());
        }
    }

    fn tick(&mut self, board: &mut Board) {
        match self.query.take() {
            Some((request, Duration::ZERO)) => self.run(request, board),
            waiting => self.query = waiting.map(|(request, left)| (request, left - TICK)),
        }
        self.planner.tick();
        self.delay = self.delay.saturating_sub(TICK);
        if !self.planner.is_empty() || !self.delay.is_zero() {
            return;
        }
        if let Some(tag) = self.moving.take() {
            board.send(format!("{tag}ok\n"));
            board.send(if self.reports_stops { "@9 V0\n" } else { "" });
        }
        if let Some(request) = self.queue.pop_front() {
            self.run(request, board);
        }
    }

    fn drive(&self) -> Drive {
        self.planner.drive()
    }
}
