//! The virtual rig as a device: run by the wall clock, behind a pseudo-terminal and an MJPEG URL.
//!
//! One thread runs the machine and its serial port, and nothing there ever waits for the phone or for a
//! frame. The caller's thread runs the phone and the camera, and a third serves the stream.

mod port;
mod request;
mod rig_file;
mod stream;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::Serialize;
use virtual_rig::phone::{Foreground, PhoneError};
use virtual_rig::{Fault, RigSpec, Robot, Stage, Truth, VirtualRig};

use port::Port;
pub use request::{BadRequest, Request};
use stream::Stream;

/// How often the machine's thread serves the port.
const SERIAL_PERIOD: Duration = Duration::from_millis(1);

/// Why a rig could not be offered as a device, or stopped being one.
#[derive(Debug, thiserror::Error)]
pub enum LiveError {
    /// The phone did not start.
    #[error(transparent)]
    Phone(#[from] PhoneError),
    /// The folder has a rig.toml of the user's own.
    #[error("{} was not written by `taprig virtual-rig`, and is left alone. Name another folder with --out", .0.display())]
    ForeignRigFile(PathBuf),
    /// The folder cannot be written to.
    #[error("cannot write {}: {}. Name another folder with --out", .0.display(), .1)]
    RigFile(PathBuf, io::Error),
    /// The stream's port cannot be had.
    #[error("cannot serve the camera on port {0}: {1}. Name another with --port, or 0 for any free one")]
    Listen(u16, io::Error),
    /// The system refused a pseudo-terminal.
    #[error(
        "cannot run a pseudo-terminal: {0}. Check that /dev/pts is mounted and the temporary folder writable"
    )]
    Terminal(io::Error),
    /// OpenCV cannot write JPEG.
    #[error("cannot encode a frame: {0}. Check that OpenCV was built with JPEG support")]
    Encode(#[from] opencv::Error),
}

/// Where clients find a live rig.
#[derive(Debug, Serialize)]
pub struct Addresses {
    /// The rig.toml that names the other two.
    pub rig: PathBuf,
    /// The serial port.
    pub port: PathBuf,
    /// The MJPEG stream.
    pub camera: String,
}

enum Event {
    Asked(Request),
    ClientLeft,
    PortFailed(io::Error),
}

/// A way to make requests of a [`LiveRig`] from any thread.
#[derive(Clone)]
pub struct Remote(Sender<Event>);

impl Remote {
    /// Does nothing once the rig has stopped.
    pub fn send(&self, request: Request) {
        let _ = self.0.send(Event::Asked(request));
    }
}

/// What the machine's thread works on.
struct Machine {
    robot: Robot,
    running: bool,
}

/// A running rig. Its machine answers at once; its phone and camera only during [`Self::run`].
pub struct LiveRig {
    addresses: Addresses,
    powered_on: Instant,
    machine: Arc<Mutex<Machine>>,
    serial_thread: Option<JoinHandle<()>>,
    stage: Stage,
    stream: Stream,
    events: Receiver<Event>,
    remote: Remote,
}

impl LiveRig {
    /// Powers a rig on and writes `folder/rig.toml` for it. An `http_port` of 0 takes any free one.
    /// From here on, SIGINT and SIGTERM stand for [`Request::Quit`].
    pub fn start(spec: RigSpec, folder: &Path, http_port: u16) -> Result<Self, LiveError> {
        let rig_file = rig_file::claim(folder)?;
        let (sender, events) = mpsc::channel();
        let remote = Remote(sender.clone());
        let stream =
            Stream::serve(http_port, remote.clone()).map_err(|error| LiveError::Listen(http_port, error))?;
        let port = Port::create().map_err(LiveError::Terminal)?;
        let mut rig = VirtualRig::new(spec)?;
        // As on any phone set up for testing; the rig may wait long for its first client.
        rig.phone_mut().set_auto_lock(None);
        let addresses = Addresses { rig: rig_file, port: port.path().into(), camera: stream.url() };
        rig_file::write(&addresses.rig, &rig.rig_toml(&addresses.port.to_string_lossy(), &addresses.camera))?;

        let (robot, stage) = rig.split();
        let machine = Arc::new(Mutex::new(Machine { robot, running: true }));
        let powered_on = Instant::now();
        let shared = machine.clone();
        let serial_thread = Some(thread::spawn(move || run_machine(&shared, port, powered_on, &sender)));
        Ok(Self { addresses, powered_on, machine, serial_thread, stage, stream, events, remote })
    }

    /// Where clients find it.
    pub fn addresses(&self) -> &Addresses {
        &self.addresses
    }

    /// A way to make requests.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Runs until [`Request::Quit`]. The truth is reported after each request, that one included.
    pub fn run(&mut self, mut report: impl FnMut(&Truth)) -> Result<(), LiveError> {
        let period = self.stage.camera.spec().frame_period;
        let mut next_exposure = Duration::ZERO;
        loop {
            let event = self.events.recv_timeout(next_exposure.saturating_sub(self.powered_on.elapsed()));
            let now = self.catch_up();
            match event {
                Ok(Event::Asked(request)) => {
                    self.obey(request, now);
                    report(&self.truth());
                    if request == Request::Quit {
                        return Ok(());
                    }
                }
                Ok(Event::ClientLeft) => self.open_app_after_calibration(now),
                Ok(Event::PortFailed(error)) => return Err(LiveError::Terminal(error)),
                Err(_) => {
                    // Exposures that passed while the last frame was being made are skipped.
                    let exposure = period * now.div_duration_f64(period) as u32;
                    self.expose(exposure)?;
                    next_exposure = exposure + period;
                }
            }
        }
    }

    /// Brings the phone up to the present, and gives that time.
    fn catch_up(&mut self) -> Duration {
        let (progress, now) = {
            let robot = &mut lock(&self.machine).robot;
            robot.advance_to(self.powered_on.elapsed());
            (robot.progress(), robot.now())
        };
        self.stage.catch_up(progress);
        now
    }

    fn expose(&mut self, time: Duration) -> Result<(), LiveError> {
        if !self.stream.is_watched() {
            return Ok(());
        }
        let (phone, arm) = {
            let robot = &lock(&self.machine).robot;
            (robot.phone_pose(), robot.arm_at(time))
        };
        let Some(frame) = self.stage.frame(time, phone, arm) else { return Ok(()) };
        Ok(self.stream.deliver_at(self.powered_on + time + self.stage.camera.spec().delay, &frame)?)
    }

    fn obey(&mut self, request: Request, now: Duration) {
        match request {
            Request::OpenApp => self.stage.phone.open_app(now),
            Request::OpenNotes => self.stage.phone.open_notes(now),
            Request::Cause(fault) => {
                lock(&self.machine).robot.inject(fault);
                self.stage.inject(now, fault);
            }
            Request::Repair => {
                for &(_, fault) in Fault::NAMES {
                    lock(&self.machine).robot.repair(fault);
                    self.stage.repair(now, fault);
                }
            }
            Request::Truth | Request::Quit => {}
        }
    }

    /// What a person does once calibration has left its marks and ended.
    fn open_app_after_calibration(&mut self, now: Duration) {
        let phone = self.stage.phone.truth();
        if phone.foreground == Foreground::Notes && phone.marks > 0 {
            self.stage.phone.open_app(now);
        }
    }

    fn truth(&self) -> Truth {
        let phone = self.stage.phone.truth();
        let robot = &lock(&self.machine).robot;
        Truth::new(robot.now(), robot.truth().clone(), phone)
    }
}

impl Drop for LiveRig {
    fn drop(&mut self) {
        lock(&self.machine).running = false;
        // The thread removes the port's path as it ends.
        let _ = self.serial_thread.take().map(JoinHandle::join);
    }
}

fn run_machine(machine: &Mutex<Machine>, mut port: Port, powered_on: Instant, events: &Sender<Event>) {
    loop {
        thread::sleep(SERIAL_PERIOD);
        let Machine { robot, running: true } = &mut *lock(machine) else { return };
        robot.advance_to(powered_on.elapsed());
        let had_client = port.has_client();
        if let Err(error) = port.serve(robot) {
            let _ = events.send(Event::PortFailed(error));
            return;
        }
        if had_client && !port.has_client() && robot.is_plugged_in() {
            let _ = events.send(Event::ClientLeft);
        }
    }
}

fn lock(machine: &Mutex<Machine>) -> MutexGuard<'_, Machine> {
    machine.lock().unwrap_or_else(PoisonError::into_inner)
}
