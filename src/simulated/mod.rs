//! The virtual rig as a clock, a serial link and a camera. Time passes only when one of them waits.

mod camera;
pub mod live;
mod station;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use firmware_bridge::{Clock, Link};
use rustix::time::{ClockId, clock_gettime};
use virtual_rig::phone::PhoneError;
use virtual_rig::{RigSpec, VirtualRig};

use crate::camera::Camera;
use camera::SimulatedCamera;
pub(crate) use station::APP_OPENING;
pub use station::{Score, Station, StationError, TapError};

/// How the product's own computing is charged to rig time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Computing {
    /// A constant for each frame taken, so that a seed repeats exactly.
    Fixed,
    /// The CPU time that each thread uses between its calls into the simulation.
    Measured,
}

/// A handle on one virtual rig. Its clones share the rig.
#[derive(Clone)]
pub struct Simulation {
    shared: Arc<Mutex<Shared>>,
    computing: Computing,
}

struct Shared {
    rig: VirtualRig,
    /// Each thread's CPU time when it last left the simulation.
    left_at: HashMap<ThreadId, Duration>,
    /// How often the port has been opened. Only the latest link works.
    connection: u64,
}

impl Simulation {
    /// Powers a rig on.
    pub fn start(spec: RigSpec, computing: Computing) -> Result<Self, PhoneError> {
        let shared = Shared { rig: VirtualRig::new(spec)?, left_at: HashMap::new(), connection: 0 };
        Ok(Self { shared: Arc::new(Mutex::new(shared)), computing })
    }

    /// Rig time.
    pub fn clock(&self) -> Arc<dyn Clock> {
        Arc::new(self.clone())
    }

    /// Opens the serial port anew, which reboots most controllers and closes any earlier link.
    pub fn link(&self) -> Box<dyn Link> {
        let connection = self.enter(|shared| {
            shared.connection += 1;
            shared.rig.open_port().ok().map(|()| shared.connection)
        });
        Box::new(SimulatedLink { simulation: self.clone(), connection })
    }

    /// Opens the camera.
    pub fn camera(&self) -> Box<dyn Camera> {
        Box::new(SimulatedCamera::new(self.clone()))
    }

    /// What a user would write after jogging this rig. Its port and camera source name no real device.
    pub fn rig_toml(&self) -> String {
        self.with_rig(|rig| rig.rig_toml("virtual", "virtual"))
    }

    /// Reaches the rig itself, to score a run, cause a fault or stand in for a person. It costs no rig time.
    pub fn with_rig<T>(&self, action: impl FnOnce(&mut VirtualRig) -> T) -> T {
        self.enter(|shared| action(&mut shared.rig))
    }

    fn enter<T>(&self, action: impl FnOnce(&mut Shared) -> T) -> T {
        // A panic elsewhere must not stop the gate from lifting the stylus as it unwinds.
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if self.computing == Computing::Fixed {
            return action(&mut shared);
        }
        let thread = thread::current().id();
        if let Some(&left_at) = shared.left_at.get(&thread) {
            let now = shared.rig.now() + thread_cpu_time().saturating_sub(left_at);
            shared.rig.advance_to(now);
        }
        let result = action(&mut shared);
        shared.left_at.insert(thread, thread_cpu_time());
        result
    }
}

impl Clock for Simulation {
    fn now(&self) -> Duration {
        self.with_rig(|rig| rig.now())
    }

    fn sleep(&self, duration: Duration) {
        self.with_rig(|rig| rig.advance_to(rig.now() + duration));
    }
}

struct SimulatedLink {
    simulation: Simulation,
    connection: Option<u64>,
}

impl SimulatedLink {
    /// As with a real port, a link that has failed stays dead even once the cable is back.
    fn with_port<T>(&mut self, action: impl FnOnce(&mut VirtualRig) -> io::Result<T>) -> io::Result<T> {
        let result = self.simulation.enter(|shared| match self.connection == Some(shared.connection) {
            true => action(&mut shared.rig),
            false => Err(io::Error::new(io::ErrorKind::BrokenPipe, "the port is closed")),
        });
        result.inspect_err(|_| self.connection = None)
    }
}

impl Link for SimulatedLink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.with_port(|rig| rig.write(bytes))
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.with_port(|rig| {
            rig.advance_until_readable(rig.now() + timeout);
            rig.read(buffer)
        })
    }
}

fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
