//! The virtual camera as the product meets it: frames at a fixed rate, each arriving late.

use std::time::Duration;

use virtual_rig::VirtualRig;

use super::{Computing, Simulation};
use crate::camera::{Camera, CameraError, Frame, Locks};

/// What [`Computing::Fixed`] charges for looking at one frame.
const FIXED_COST_PER_FRAME: Duration = Duration::from_millis(10);

pub(super) struct SimulatedCamera {
    simulation: Simulation,
    /// The delay that the product believes in, which need not be the true one.
    assumed_delay: Duration,
}

impl SimulatedCamera {
    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, assumed_delay: Duration::ZERO }
    }

    /// The newest frame that has arrived, once one seems to have been exposed after `time`.
    fn await_frame(&self, rig: &mut VirtualRig, time: Duration, deadline: Duration) -> Option<Frame> {
        let (period, delay) = (rig.camera().spec().frame_period, rig.camera().spec().delay);
        let arrived_by =
            |moment: Duration| moment.checked_sub(delay).map(|late| late.div_duration_f64(period));
        let first_wanted = arrived_by(time + self.assumed_delay).map_or(0, |count| (count + 1e-6) as u32 + 1);
        let newest = arrived_by(rig.now()).map_or(0, |count| count as u32);
        let exposure = period * first_wanted.max(newest);
        let arrival = exposure + delay;
        if arrival > deadline.max(rig.now()) {
            return None;
        }
        rig.advance_to(arrival);
        let image = rig.frame_at(exposure)?;
        if self.simulation.computing == Computing::Fixed {
            rig.advance_to(rig.now() + FIXED_COST_PER_FRAME);
        }
        Some(Frame { image, exposed_at: arrival.saturating_sub(self.assumed_delay) })
    }
}

impl Camera for SimulatedCamera {
    fn frame_after(&mut self, time: Duration, deadline: Duration) -> Result<Frame, CameraError> {
        self.simulation.with_rig(|rig| {
            let waited = deadline.saturating_sub(rig.now());
            self.await_frame(rig, time, deadline).ok_or_else(|| {
                rig.advance_to(deadline);
                CameraError::Silent { camera: "the virtual camera".into(), waited }
            })
        })
    }

    fn set_delay(&mut self, delay: Duration) {
        self.assumed_delay = delay;
    }

    fn lock_settings(&mut self) -> Locks {
        let locked = self.simulation.with_rig(|rig| rig.camera_mut().lock_settings());
        Locks { exposure: locked, focus: locked, white_balance: locked }
    }
}
