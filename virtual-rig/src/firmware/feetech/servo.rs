//! One STS3215: its registers, and the position loop behind them.

use crate::firmware::TICK;

const MODEL: usize = 3;
const ID: usize = 5;
const ANSWERS_WRITES: usize = 8;
const LOWEST: usize = 9;
const HIGHEST: usize = 11;
/// Registers below this one are kept in EEPROM.
const TORQUE: usize = 40;
const ACCELERATION: usize = 41;
const GOAL: usize = 42;
const SPEED: usize = 46;
const TORQUE_LIMIT: usize = 48;
const LOCK: usize = 55;
/// Registers from this one on cannot be written.
const POSITION: usize = 56;
const PRESENT_SPEED: usize = 58;
const VOLTAGE: usize = 62;
const TEMPERATURE: usize = 63;
const MOVING: usize = 66;
const REGISTERS: usize = 71;

pub(super) const MIDDLE_TICK: f64 = 2048.0;
/// In ticks a second, and ticks a second squared: what a setting of zero means.
const TOP_SPEED: f64 = 3000.0;
const TOP_ACCELERATION: f64 = 25_400.0;
/// The time constant with which the horn trails the servo's own speed profile.
const LAG_SECONDS: f64 = 0.02;
const RECENTRE: u8 = 128;

pub(super) struct Servo {
    registers: [u8; REGISTERS],
    /// The horn's true angle, in ticks.
    pub angle: f64,
    /// True ticks minus reported ones, which re-centring changes for good.
    offset: f64,
    /// Where the speed profile has got to, and how fast it is going.
    profile: f64,
    speed: f64,
    pub deferred: Option<Vec<u8>>,
}

impl Servo {
    pub fn new(id: u8, angle: f64) -> Self {
        let mut servo = Self {
            registers: [0; REGISTERS],
            angle,
            offset: 0.0,
            profile: angle,
            speed: 0.0,
            deferred: None,
        };
        for (address, value) in
            [(ID, id), (ANSWERS_WRITES, 1), (21, 32), (22, 32), (34, 20), (35, 200), (36, 80)]
        {
            servo.registers[address] = value;
        }
        servo.set_word(MODEL, 777);
        servo.set_word(HIGHEST, 4095);
        servo.power_up();
        servo
    }

    /// Torque is off, and the goal is stale: turning torque on without writing one makes the arm lunge.
    pub fn power_up(&mut self) {
        self.registers[TORQUE..].fill(0);
        self.set_word(GOAL, MIDDLE_TICK as u16);
        self.set_word(TORQUE_LIMIT, 1000);
        for (address, value) in [(LOCK, 1), (VOLTAGE, 74), (TEMPERATURE, 31)] {
            self.registers[address] = value;
        }
    }

    pub fn id(&self) -> u8 {
        self.registers[ID]
    }

    pub fn answers_writes(&self) -> bool {
        self.registers[ANSWERS_WRITES] != 0
    }

    pub fn is_limp(&self) -> bool {
        self.registers[TORQUE] == 0
    }

    pub fn read(&mut self, address: u8, count: u8) -> Vec<u8> {
        self.set_word(POSITION, sign_and_magnitude(self.angle - self.offset));
        self.set_word(PRESENT_SPEED, sign_and_magnitude(self.speed));
        self.registers[MOVING] = u8::from(self.speed != 0.0);
        let addresses = (usize::from(address)..).take(count.min(250).into());
        addresses.map(|address| self.registers.get(address).copied().unwrap_or(0)).collect()
    }

    /// Takes an address and the bytes to put there. True if the change will outlive a power cycle.
    pub fn write(&mut self, parameters: &[u8]) -> bool {
        let [address, bytes @ ..] = parameters else { return false };
        let address = usize::from(*address);
        let stored = address < TORQUE && self.registers[LOCK] == 0;
        for (register, byte) in self.registers[..POSITION].iter_mut().skip(address).zip(bytes) {
            *register = *byte;
        }
        let recentred = self.registers[TORQUE] == RECENTRE;
        if recentred {
            self.offset = self.angle - MIDDLE_TICK;
            self.registers[TORQUE] = 0;
        }
        stored || recentred
    }

    pub fn tick(&mut self) {
        if self.is_limp() {
            (self.profile, self.speed) = (self.angle, 0.0);
            return;
        }
        let goal = self.word(GOAL).min(self.word(HIGHEST)).max(self.word(LOWEST)) + self.offset;
        if self.angle == goal && self.profile == goal {
            return;
        }
        self.advance_profile(goal);
        self.angle += (self.profile - self.angle) * TICK.as_secs_f64() / LAG_SECONDS;
        if (self.profile - self.angle).abs() < 1e-3 {
            self.angle = self.profile;
        }
    }

    fn advance_profile(&mut self, goal: f64) {
        let seconds = TICK.as_secs_f64();
        let or_top = |setting: f64, top: f64| if setting == 0.0 { top } else { setting.min(top) };
        let acceleration = or_top(f64::from(self.registers[ACCELERATION]) * 100.0, TOP_ACCELERATION);
        let left = goal - self.profile;
        let wanted =
            (2.0 * acceleration * left.abs()).sqrt().min(or_top(self.word(SPEED), TOP_SPEED)).copysign(left);
        self.speed = wanted.clamp(self.speed - acceleration * seconds, self.speed + acceleration * seconds);
        self.profile += self.speed * seconds;
        if (goal - self.profile) * left <= 0.0 {
            (self.profile, self.speed) = (goal, 0.0);
        }
    }

    fn word(&self, address: usize) -> f64 {
        let word = u16::from_le_bytes([self.registers[address], self.registers[address + 1]]);
        f64::from(word & 0x7FFF) * if word & 0x8000 == 0 { 1.0 } else { -1.0 }
    }

    fn set_word(&mut self, address: usize, word: u16) {
        self.registers[address..address + 2].copy_from_slice(&word.to_le_bytes());
    }
}

fn sign_and_magnitude(value: f64) -> u16 {
    let rounded = value.round();
    (rounded.abs() as u16 & 0x7FFF) | if rounded < 0.0 { 0x8000 } else { 0 }
}
