//! An arm, a camera and a clock, used together.

mod error;
mod height_record;

use std::sync::Arc;
use std::time::Duration;

use firmware_bridge::{ArmError, ArmXy, Clock, Gate, Link, SerialLink, Stop, WallClock};

pub use error::RigError;
pub use height_record::HeightRecord;

use crate::camera::{self, Camera, Frame, Locks};
use crate::config::RigConfig;

/// A camera that sends nothing for this long is dead.
pub(crate) const CAMERA_PATIENCE: Duration = Duration::from_secs(5);
/// How long autofocus hunts after the arm has passed.
const REFOCUS: Duration = Duration::from_millis(500);

/// What a rig is reached through: real devices, or a simulation's.
pub struct Devices {
    /// The link to the controller.
    pub link: Box<dyn Link>,
    /// The camera above the phone.
    pub camera: Box<dyn Camera>,
    /// The time that both keep.
    pub clock: Arc<dyn Clock>,
}

impl Devices {
    /// Opens the serial port and the camera that `config` names.
    pub fn open(config: &RigConfig) -> Result<Self, RigError> {
        let clock: Arc<dyn Clock> = Arc::new(WallClock::new());
        let link = Box::new(SerialLink::open(&config.machine)?);
        Ok(Self { link, camera: camera::open(&config.camera, clock.clone())?, clock })
    }
}

/// A connected rig. Dropping it parks the arm, where the next connection expects it.
pub struct Rig {
    /// The way to move the arm. Call [`Rig::before_descending`] ahead of anything that lowers the stylus.
    pub gate: Gate,
    /// The camera.
    pub camera: Box<dyn Camera>,
    /// Which of the camera's automatic settings could be switched off.
    pub locks: Locks,
    /// The rig's settings.
    pub config: RigConfig,
    clock: Arc<dyn Clock>,
    stop: Stop,
    height: HeightRecord,
}

impl Rig {
    /// Connects to the controller and waits for a first frame.
    pub fn connect(config: RigConfig, devices: Devices, stop: Stop) -> Result<Self, RigError> {
        let Devices { link, mut camera, clock } = devices;
        let mut gate = Gate::connect(link, clock.clone(), stop.clone(), &config.machine)?;
        let height = HeightRecord::recover(&config, &mut gate)?;
        camera.frame_after(Duration::ZERO, clock.now() + CAMERA_PATIENCE)?;
        let locks = camera.lock_settings();
        Ok(Self { gate, camera, locks, config, clock, stop, height })
    }

    /// Rig time.
    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    /// The newest frame, once one was exposed after `time`.
    pub fn frame_after(&mut self, time: Duration) -> Result<Frame, RigError> {
        if self.stop.is_triggered() {
            return Err(ArmError::Stopped.into());
        }
        Ok(self.camera.frame_after(time, time.max(self.now()) + CAMERA_PATIENCE)?)
    }

    /// As [`Rig::frame_after`], but gives a camera whose focus could not be locked time to regain it.
    pub fn sharp_frame_after(&mut self, time: Duration) -> Result<Frame, RigError> {
        self.frame_after(if self.locks.focus { time } else { time + REFOCUS })
    }

    /// Notes on disk that the stylus is about to leave the park height, in case the process is killed.
    pub fn before_descending(&mut self) -> Result<(), RigError> {
        self.height.set_lowered(true)
    }

    /// Goes to the park height over `position` and waits. Returns the time of arrival.
    pub fn withdraw(&mut self, position: ArmXy) -> Result<Duration, RigError> {
        self.gate.withdraw(position)?;
        self.gate.wait()?;
        self.height.set_lowered(false)?;
        Ok(self.now())
    }

    /// Withdraws to `position`, and takes a frame exposed after the arm stopped there.
    pub fn look_from(&mut self, position: ArmXy) -> Result<Frame, RigError> {
        let arrived = self.withdraw(position)?;
        self.frame_after(arrived)
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        // After a restart or an alarm the gate's height is only a cautious guess, so the record stays.
        if self.gate.park().is_ok() && self.gate.is_position_trusted() {
            let _ = self.height.set_lowered(false);
        }
    }
}
