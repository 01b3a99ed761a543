//! An SO-101: six Feetech servos on one bus. There is no queue and no straight line; those are the host's job.

mod servo;
mod so101;

use std::f64::consts::TAU;

use super::packet::{Gatherer, byte_sum};
use super::{Board, Drive, Firmware, TICK};
use servo::{MIDDLE_TICK, Servo};

const BROADCAST: u8 = 0xFE;
const PING: u8 = 0x01;
const READ: u8 = 0x02;
const WRITE: u8 = 0x03;
const DEFERRED_WRITE: u8 = 0x04;
const RUN_DEFERRED: u8 = 0x05;
const SYNC_READ: u8 = 0x82;
const SYNC_WRITE: u8 = 0x83;
/// Instructions that restore parameters or alter the position's calibration.
const DESTRUCTIVE: [u8; 3] = [0x06, 0x0A, 0x0B];

/// Ticks from the middle that put the tip at X150 Y120 Z15, pointing straight down.
const PARKED: [f64; 6] = [-537.0, -54.0, 362.0, 716.0, 0.0, 0.0];
/// How fast the limp shoulder gives way, in ticks a second.
const FALL_SPEED: f64 = 150.0;
/// Real buses drop a reply now and then. This one drops one in so many.
const REPLIES_PER_LOSS: u32 = 499;

pub(crate) struct So101 {
    servos: Vec<Servo>,
    gatherer: Gatherer,
    replies: u32,
    drive: Drive,
}

impl So101 {
    pub fn parked() -> Self {
        let servos: Vec<_> =
            (1..).zip(PARKED).map(|(id, ticks)| Servo::new(id, MIDDLE_TICK + ticks)).collect();
        Self { drive: drive_of(&servos), servos, gatherer: Gatherer::new(0xFF, 3, 4), replies: 0 }
    }

    fn request(&mut self, id: u8, instruction: u8, parameters: &[u8], board: &mut Board) {
        match (id, instruction, parameters) {
            (BROADCAST, SYNC_READ, [address, count, ids @ ..]) => {
                ids.iter().for_each(|&id| self.request(id, READ, &[*address, *count], board));
            }
            (BROADCAST, SYNC_WRITE, [address, count, entries @ ..]) => {
                for entry in entries.chunks_exact(usize::from(*count) + 1) {
                    self.instruct(entry[0], WRITE, &[&[*address], &entry[1..]].concat(), board);
                }
            }
            _ => {
                let replies = self.instruct(id, instruction, parameters, board);
                if id != BROADCAST || instruction == PING {
                    replies.into_iter().for_each(|(id, values)| self.reply(id, &values, board));
                }
            }
        }
    }

    /// Gives the id and values of each reply that is due.
    fn instruct(
        &mut self,
        id: u8,
        instruction: u8,
        parameters: &[u8],
        board: &mut Board,
    ) -> Vec<(u8, Vec<u8>)> {
        let obey = |servo: &mut Servo| {
            let stored = match (instruction, parameters) {
                (PING, _) => return Some((servo.id(), Vec::new())),
                (READ, &[address, count]) => return Some((servo.id(), servo.read(address, count))),
                (WRITE, _) => servo.write(parameters),
                (DEFERRED_WRITE, _) => {
                    servo.deferred = Some(parameters.to_vec());
                    false
                }
                (RUN_DEFERRED, _) => servo.deferred.take().is_some_and(|parameters| servo.write(&parameters)),
                _ => DESTRUCTIVE.contains(&instruction),
            };
            board.settings_written += u32::from(stored);
            servo.answers_writes().then(|| (servo.id(), Vec::new()))
        };
        self.servos.iter_mut().filter(|servo| id == BROADCAST || servo.id() == id).filter_map(obey).collect()
    }

    fn reply(&mut self, id: u8, values: &[u8], board: &mut Board) {
        self.replies = (self.replies + 1) % REPLIES_PER_LOSS;
        if self.replies != 0 {
            let body = [&[id, values.len() as u8 + 2, 0], values].concat();
            board.send([&[0xFF, 0xFF], &body[..], &[!byte_sum(&body)]].concat());
        }
    }

    fn angles(&self) -> [f64; 5] {
        std::array::from_fn(|joint| self.servos[joint].angle)
    }
}

impl Firmware for So101 {
    fn boot(&mut self, _: &mut Board) {}

    fn cut_power(&mut self) {
        self.servos.iter_mut().for_each(Servo::power_up);
    }

    fn receive(&mut self, byte: u8, board: &mut Board) {
        let Some(frame) = self.gatherer.push(byte, board.now) else { return };
        if let [id, _, instruction, ref parameters @ .., _] = frame[2..]
            && byte_sum(&frame[2..]) == 0xFF
        {
            self.request(id, instruction, parameters, board);
        }
    }

    fn tick(&mut self, board: &mut Board) {
        let before = self.angles();
        // Without torque the arm sinks until its tip rests on the table or the phone.
        let shoulder = &mut self.servos[1];
        if shoulder.is_limp() && !board.probe {
            shoulder.angle = (shoulder.angle + FALL_SPEED * TICK.as_secs_f64()).min(1.5 * MIDDLE_TICK);
        }
        self.servos.iter_mut().for_each(Servo::tick);
        if self.angles() != before {
            self.drive = drive_of(&self.servos);
        }
    }

    fn drive(&self) -> Drive {
        self.drive
    }
}

fn drive_of(servos: &[Servo]) -> Drive {
    let radians = std::array::from_fn(|joint| (servos[joint].angle - MIDDLE_TICK) * TAU / 4096.0);
    Drive { motors: so101::tip(radians), pen_output: 0.0, rapid: false }
}
