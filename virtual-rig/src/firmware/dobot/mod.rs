//! The Dobot Magician: binary requests, most of which go through a queue. Replies cannot carry an error.

mod motion;

use std::collections::VecDeque;
use std::time::Duration;

use super::packet::{Gatherer, byte_sum};
use super::planner::{Limits, Planner};
use super::{Board, Drive, Firmware, TICK, Vector};
use motion::Speeds;

const QUEUE_SLOTS: usize = 32;
const WRITE: u8 = 1;
const QUEUED: u8 = 2;
/// The alarm that says the arm was reset. It alone does not stop the queue.
const WAS_RESET: u128 = 1;

mod id {
    pub const SERIAL_NUMBER: u8 = 0;
    pub const NAME: u8 = 1;
    pub const VERSION: u8 = 2;
    pub const POSE: u8 = 10;
    pub const ALARMS: u8 = 20;
    pub const HOME: u8 = 31;
    pub const CARTESIAN_LIMITS: u8 = 81;
    pub const JUMP: u8 = 82;
    pub const RATIOS: u8 = 83;
    pub const PTP: u8 = 84;
    pub const CP_SETTINGS: u8 = 90;
    pub const CP: u8 = 91;
    pub const WAIT: u8 = 110;
    pub const START: u8 = 240;
    pub const STOP: u8 = 241;
    pub const FORCE_STOP: u8 = 242;
    pub const CLEAR: u8 = 245;
    pub const CURRENT_INDEX: u8 = 246;
    pub const FREE_SLOTS: u8 = 247;
}

struct Queued {
    index: u64,
    id: u8,
    parameters: Vec<u8>,
}

pub(crate) struct Dobot {
    planner: Planner,
    gatherer: Gatherer,
    queue: VecDeque<Queued>,
    started: bool,
    /// The last index given out.
    issued: u64,
    /// The index of the last command to have finished.
    finished: u64,
    /// The index of what is under way: one command, or the last of a run of blended moves.
    running: Option<u64>,
    blending: bool,
    wait: Duration,
    /// Bit n is alarm n.
    alarms: u128,
    speeds: Speeds,
}

impl Dobot {
    pub fn new(start: Vector) -> Self {
        Self {
            planner: Planner::new(Limits::even(motion::TOP_SPEED, motion::TOP_ACCELERATION), start),
            gatherer: Gatherer::new(0xAA, 2, 4),
            queue: VecDeque::new(),
            started: false,
            issued: 0,
            finished: 0,
            running: None,
            blending: false,
            wait: Duration::ZERO,
            alarms: WAS_RESET,
            speeds: Speeds::default(),
        }
    }

    /// Gives the parameters of the reply.
    fn request(&mut self, id: u8, control: u8, parameters: &[u8], board: &mut Board) -> Vec<u8> {
        if control & WRITE == 0 {
            return self.read(id);
        }
        if control & QUEUED == 0 {
            self.write(id, parameters, board);
            return Vec::new();
        }
        // A full queue drops the command, and the reply repeats the last index.
        if self.queue.len() < QUEUE_SLOTS {
            self.issued += 1;
            self.queue.push_back(Queued { index: self.issued, id, parameters: parameters.to_vec() });
        }
        self.issued.to_le_bytes().to_vec()
    }

    fn read(&self, id: u8) -> Vec<u8> {
        match id {
            id::SERIAL_NUMBER => b"DT0000000000".to_vec(),
            id::NAME => b"Magician".to_vec(),
            id::VERSION => vec![3, 7, 0],
            id::POSE => self.pose().iter().flat_map(|&value| (value as f32).to_le_bytes()).collect(),
            id::ALARMS => self.alarms.to_le_bytes().to_vec(),
            id::CURRENT_INDEX => self.finished.to_le_bytes().to_vec(),
            id::FREE_SLOTS => ((QUEUE_SLOTS - self.queue.len()) as u32).to_le_bytes().to_vec(),
            _ => Vec::new(),
        }
    }

    fn write(&mut self, id: u8, parameters: &[u8], board: &mut Board) {
        match (id, parameters) {
            (id::SERIAL_NUMBER | id::NAME, _) => board.settings_written += 1,
            (id::ALARMS, _) => self.alarms = 0,
            (id::START | id::STOP, _) => self.started = id == id::START,
            (id::FORCE_STOP, _) => self.force_stop(),
            (id::CLEAR, _) => self.queue.clear(),
            (id::WAIT, &[a, b, c, d]) => {
                self.wait = Duration::from_millis(u32::from_le_bytes([a, b, c, d]).into())
            }
            (id::HOME, _) => self.home(),
            (id::PTP, [mode, rest @ ..]) => self.point_to_point(*mode, &floats(rest)),
            (id::CP, [mode, rest @ ..]) => self.blended_move(*mode, &floats(rest)),
            _ => self.speeds.set(id, &floats(parameters)),
        }
    }

    fn force_stop(&mut self) {
        self.planner.abort();
        self.started = false;
        self.running = None;
        self.wait = Duration::ZERO;
    }

    /// The next command, if it may begin now.
    fn next_command(&mut self) -> Option<Queued> {
        let blends = self.blending && self.queue.front()?.id == id::CP;
        let free = self.started && self.alarms & !WAS_RESET == 0 && (self.running.is_none() || blends);
        self.queue.pop_front_if(|_| free)
    }
}

impl Firmware for Dobot {
    fn boot(&mut self, _: &mut Board) {
        *self = Self::new(self.planner.motors());
    }

    fn cut_power(&mut self) {
        self.force_stop();
    }

    fn receive(&mut self, byte: u8, board: &mut Board) {
        let Some(frame) = self.gatherer.push(byte, board.now) else { return };
        // A corrupt frame is ignored.
        if let [id, control, ref parameters @ .., _] = frame[3..]
            && byte_sum(&frame[3..]) == 0
        {
            let body = [vec![id, control], self.request(id, control, parameters, board)].concat();
            board.send(
                [&[0xAA, 0xAA, body.len() as u8], &body[..], &[byte_sum(&body).wrapping_neg()]].concat(),
            );
        }
    }

    fn tick(&mut self, board: &mut Board) {
        self.planner.tick();
        self.wait = self.wait.saturating_sub(TICK);
        if self.planner.is_empty() && self.wait.is_zero() {
            self.finished = self.running.take().unwrap_or(self.finished);
        }
        if let Some(command) = self.next_command() {
            self.running = Some(command.index);
            self.blending = command.id == id::CP;
            self.write(command.id, &command.parameters, board);
        }
    }

    fn drive(&self) -> Drive {
        self.planner.drive()
    }
}

/// The whole floats in `bytes`, up to the first that is not finite.
fn floats(bytes: &[u8]) -> Vec<f64> {
    let values = bytes.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes)));
    values.take_while(|value| value.is_finite()).collect()
}
