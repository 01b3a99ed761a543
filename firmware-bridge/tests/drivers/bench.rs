//! A gate joined to an emulated machine, on simulated time.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use firmware_bridge::{ArmXy, Clock, Gate, GlassPlane, Glide, Lift, Link, MachineSettings, Stop, Stroke};
use virtual_rig::{Fault, Machine, Robot, StylusTruth, Touch};

/// Something that happens while the gate is busy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Stop,
    Fault(Fault),
}

pub struct World {
    pub robot: Robot,
    pub stop: Stop,
    /// Everything that the host has sent, with when.
    pub sent: Vec<(Duration, Vec<u8>)>,
    pub coming: Option<(Duration, Event)>,
}

impl World {
    /// Runs until `time`, or until `advance` returns early.
    fn run(&mut self, time: Duration, advance: fn(&mut Robot, Duration)) {
        if let Some((due, event)) = self.coming.filter(|(due, _)| *due <= time) {
            advance(&mut self.robot, due);
            if self.robot.now() >= due {
                self.coming = None;
                match event {
                    Event::Stop => self.stop.trigger(),
                    Event::Fault(fault) => self.robot.inject(fault),
                }
            }
        }
        advance(&mut self.robot, time);
    }
}

/// The emulated machine, as both the clock and the link.
#[derive(Clone)]
pub struct Emulator(Arc<Mutex<World>>);

impl Emulator {
    pub fn new(machine: Machine, seed: u64) -> Self {
        let mut robot = Robot::new(machine, seed);
        robot.advance_to(Duration::from_secs(3));
        Self(Arc::new(Mutex::new(World { robot, stop: Stop::default(), sent: Vec::new(), coming: None })))
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn settings(&self) -> MachineSettings {
        machine_table(&self.world().robot.machine_toml("emulated")).unwrap()
    }

    pub fn open(&self) -> Box<dyn Link> {
        self.world().robot.open_port().unwrap();
        Box::new(self.clone())
    }

    pub fn stop(&self) -> Stop {
        self.world().stop.clone()
    }

    pub fn truth(&self) -> StylusTruth {
        self.world().robot.truth().clone()
    }

    /// Where the tip really is, in the world's frame.
    pub fn tip(&self) -> [f64; 3] {
        let world = self.world();
        world.robot.arm_at(world.robot.now()).tip_mm
    }

    pub fn schedule(&self, delay: Duration, event: Event) {
        let due = self.now() + delay;
        self.world().coming = Some((due, event));
    }
}

impl Clock for Emulator {
    fn now(&self) -> Duration {
        self.world().robot.now()
    }

    fn sleep(&self, duration: Duration) {
        let end = self.now() + duration;
        self.world().run(end, Robot::advance_to);
    }
}

impl Link for Emulator {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let now = self.now();
        let mut world = self.world();
        world.sent.push((now, bytes.to_vec()));
        world.robot.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let end = self.now() + timeout;
        let mut world = self.world();
        world.run(end, Robot::advance_until_readable);
        world.robot.read(buffer)
    }
}

pub struct Bench {
    pub gate: Gate,
    pub emulator: Emulator,
    pub settings: MachineSettings,
    pub glass: GlassPlane,
}

impl Bench {
    /// Connected, and nothing more.
    pub fn connect(machine: Machine, seed: u64) -> Self {
        let emulator = Emulator::new(machine, seed);
        let settings = emulator.settings();
        let gate = Gate::connect(emulator.open(), Arc::new(emulator.clone()), emulator.stop(), &settings)
            .unwrap_or_else(|error| panic!("{machine} did not connect: {error}"));
        let glass = true_plane(&emulator.world().robot, settings.centre);
        Self { gate, emulator, settings, glass }
    }

    /// As after a calibration, hovering over the middle of the display.
    pub fn calibrated(machine: Machine, seed: u64) -> Self {
        let mut bench = Self::connect(machine, seed);
        bench.gate.assume_position(bench.gate.position());
        bench.gate.set_glass(Some(bench.glass));
        bench.gate.travel(bench.settings.centre).unwrap();
        bench.gate.wait().unwrap();
        bench
    }

    /// A position relative to the middle of the display. Up to 22 mm each way is on it, however it lies.
    pub fn near_centre(&self, dx: f64, dy: f64) -> ArmXy {
        ArmXy::new(self.settings.centre.x + dx, self.settings.centre.y + dy)
    }

    /// Performs a gesture, and returns what the glass felt.
    pub fn perform(&mut self, strokes: &[Stroke]) -> Vec<Touch> {
        let before = self.emulator.truth().touches.len();
        if let Err(error) = self.gate.touch(strokes).and_then(|()| self.gate.wait()) {
            panic!("{error}\n{}", self.gate.transcript());
        }
        self.emulator.truth().touches.split_off(before)
    }

    #[track_caller]
    pub fn assert_unharmed(&self) {
        let truth = self.emulator.truth();
        assert!(
            truth.stylus_lifted && !truth.dragged && !truth.glass_damaged && truth.settings_written == 0,
            "{truth:#?}\n{}",
            self.gate.transcript()
        );
    }
}

fn true_plane(robot: &Robot, ArmXy { x, y }: ArmXy) -> GlassPlane {
    const SPAN: f64 = 20.0;
    let slope_x = (robot.glass_height(x + SPAN, y) - robot.glass_height(x - SPAN, y)) / (2.0 * SPAN);
    let slope_y = (robot.glass_height(x, y + SPAN) - robot.glass_height(x, y - SPAN)) / (2.0 * SPAN);
    GlassPlane { z_at_origin: robot.glass_height(x, y) - slope_x * x - slope_y * y, slope_x, slope_y }
}

/// The `[machine]` table of a rig.toml.
pub fn machine_table(rig_toml: &str) -> Result<MachineSettings, toml::de::Error> {
    rig_toml.parse::<toml::Table>()?["machine"].clone().try_into()
}

pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn tap(at: ArmXy) -> Stroke {
    Stroke::press(at, ms(90))
}

pub fn double_tap(at: ArmXy) -> [Stroke; 2] {
    [Stroke { quick_follow: true, ..tap(at) }, tap(at)]
}

pub fn swipe(start: ArmXy, to: ArmXy, speed_mm_s: f64, lift: Lift) -> Stroke {
    Stroke { start, hold: ms(60), path: vec![Glide { to, speed_mm_s }], lift, quick_follow: false }
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ArmXy::from(a).distance(b.into())
}
