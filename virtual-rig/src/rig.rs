//! The whole rig, as one passive state machine.

use std::io;
use std::time::Duration;

use opencv::core::Mat;

use crate::optics::{Camera, CameraSpec};
use crate::phone::{AppSource, Phone, PhoneError, PhoneSpec, Shell};
use crate::{Digitiser, Fault, Machine, Robot, Stage, Truth, rig_toml};

/// How often the phone and the camera's autofocus hear from the robot.
const STRIDE: Duration = Duration::from_millis(40);

/// What a rig is made of.
#[derive(Clone, Debug)]
pub struct RigSpec {
    /// The controller and its mechanics.
    pub machine: Machine,
    /// The phone's system. A recorded app is always on Android.
    pub shell: Shell,
    /// The app that the phone can open.
    pub app: AppSource,
    /// Whether the app's screens take 0.3 to 3 s to load.
    pub slow_loading: bool,
    /// The phone's touch sensor.
    pub digitiser: Digitiser,
    /// The camera.
    pub camera: CameraSpec,
    /// Decides where the phone and the machine stand, and all noise.
    pub seed: u64,
}

impl RigSpec {
    /// The rig behind every published figure.
    pub fn reference(app: AppSource, seed: u64) -> Self {
        Self {
            machine: Machine::Grbl,
            shell: Shell::Ios,
            app,
            slow_loading: false,
            digitiser: Digitiser::Reference,
            camera: CameraSpec::reference(),
            seed,
        }
    }

    /// What many users own: a servo pen, no switches, a poor camera and a slow phone.
    pub fn cheap(app: AppSource, seed: u64) -> Self {
        Self {
            machine: Machine::GrblPen,
            shell: Shell::Android,
            slow_loading: true,
            digitiser: Digitiser::Cheap,
            camera: CameraSpec::cheap(),
            ..Self::reference(app, seed)
        }
    }
}

/// A machine, a camera and a phone. Nothing happens until it is advanced; time counts from power-on.
pub struct VirtualRig {
    robot: Robot,
    stage: Stage,
    shell: Shell,
    /// Faults to come, the soonest last.
    scheduled: Vec<(Duration, Fault)>,
}

impl VirtualRig {
    /// Powers a rig on, with the phone showing its notes pad.
    pub fn new(spec: RigSpec) -> Result<Self, PhoneError> {
        let RigSpec { machine, shell, app, slow_loading, digitiser, camera, seed } = spec;
        let shell = if matches!(app, AppSource::Recorded(_)) { Shell::Android } else { shell };
        let phone = Phone::new(PhoneSpec { shell, app, seed, slow_loading })?;
        let robot = Robot::over(phone.display_mm(), digitiser, machine, seed);
        Ok(Self {
            robot,
            stage: Stage::new(phone, Camera::new(camera, seed), seed),
            shell,
            scheduled: Vec::new(),
        })
    }

    /// The time since power-on.
    pub fn now(&self) -> Duration {
        self.robot.now()
    }

    /// Runs until `time`, unless that has passed.
    pub fn advance_to(&mut self, time: Duration) {
        self.advance_with(Robot::advance_to, time);
    }

    /// Runs until there is something to read, or `deadline`.
    pub fn advance_until_readable(&mut self, deadline: Duration) {
        self.advance_with(Robot::advance_until_readable, deadline);
    }

    /// The host opens the serial port, which reboots most boards.
    pub fn open_port(&mut self) -> io::Result<()> {
        self.robot.open_port()
    }

    /// Bytes from the host.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.robot.write(bytes)
    }

    /// Takes as many of the bytes that have reached the host as fit, without waiting.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.robot.read(buffer)
    }

    /// Renders the frame exposed at a time at most 300 ms ago, unless the camera is dead.
    pub fn frame_at(&mut self, exposed_at: Duration) -> Option<Mat> {
        self.advance_to(exposed_at);
        self.stage.frame(exposed_at, self.robot.phone_pose(), self.robot.arm_at(exposed_at))
    }

    /// What really happened so far.
    pub fn truth(&self) -> Truth {
        Truth::new(self.now(), self.robot.truth().clone(), self.stage.phone.truth())
    }

    /// A rig.toml with what a user would know after jogging the machine.
    pub fn rig_toml(&self, port: &str, camera_source: &str) -> String {
        let os = if matches!(self.shell, Shell::Ios) { "ios" } else { "android" };
        let navigation = if self.stage.phone.navigation_buttons() { "buttons" } else { "gestures" };
        self.robot.machine_toml(port)
            + "\n"
            + &rig_toml::camera_and_phone_tables(camera_source, os, navigation)
    }

    /// The machine, for its true poses.
    pub fn robot(&self) -> &Robot {
        &self.robot
    }

    /// The camera, for its timing and its true projection.
    pub fn camera(&self) -> &Camera {
        &self.stage.camera
    }

    /// The camera, for locking its settings.
    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.stage.camera
    }

    /// The phone, for doing what a person at the rig would.
    pub fn phone_mut(&mut self) -> &mut Phone {
        &mut self.stage.phone
    }

    /// A person opens the app, now.
    pub fn open_app(&mut self) {
        self.stage.phone.open_app(self.robot.now());
    }

    /// A person opens the notes pad, now.
    pub fn open_notes(&mut self) {
        self.stage.phone.open_notes(self.robot.now());
    }

    /// Slides the phone along world X and Y, and turns it anticlockwise.
    pub fn nudge_phone(&mut self, dx_mm: f64, dy_mm: f64, turn_deg: f64) {
        self.robot.nudge_phone(dx_mm, dy_mm, turn_deg);
    }

    /// Slides the camera along world X and Y, and turns it.
    pub fn nudge_camera(&mut self, dx_mm: f64, dy_mm: f64, turn_deg: f64) {
        self.stage.camera.nudge(dx_mm, dy_mm, turn_deg);
    }

    /// Causes a fault now.
    pub fn inject(&mut self, fault: Fault) {
        self.robot.inject(fault);
        self.stage.inject(self.robot.now(), fault);
    }

    /// Causes a fault when the rig reaches `time`, whatever is going on then.
    pub fn inject_at(&mut self, time: Duration, fault: Fault) {
        let index = self.scheduled.partition_point(|entry| entry.0 > time);
        self.scheduled.insert(index, (time, fault));
    }

    /// Ends a lasting fault.
    pub fn repair(&mut self, fault: Fault) {
        self.robot.repair(fault);
        self.stage.repair(self.robot.now(), fault);
    }

    /// The two halves, to be run on threads of their own. Faults that are still to come are dropped.
    pub fn split(self) -> (Robot, Stage) {
        (self.robot, self.stage)
    }

    /// `advance` may stop short of the time that it is given.
    fn advance_with(&mut self, advance: fn(&mut Robot, Duration), time: Duration) {
        loop {
            let next_fault = self.scheduled.last().map_or(time, |next| next.0);
            let stride_end = time.min(next_fault).min(self.now() + STRIDE);
            advance(&mut self.robot, stride_end);
            let now = self.now();
            self.stage.catch_up(self.robot.progress());
            while let Some((_, fault)) = self.scheduled.pop_if(|next| next.0 <= now) {
                self.inject(fault);
            }
            if now >= time || now < stride_end {
                return;
            }
        }
    }
}
