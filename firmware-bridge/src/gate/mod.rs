//! The one way to move a machine.

mod abilities;
mod execution;
mod gesture;
mod limits;
mod plan;
mod press;
mod trail;

use std::sync::Arc;
use std::time::Duration;

pub use self::abilities::Abilities;
use self::limits::{Limits, Margins};
use self::plan::Plan;
use self::trail::{LONGEST_MOTION, Trail};
use crate::drivers::{self, Driver, Profile};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, ArmXy, Clock, GlassPlane, Link, MachineSettings, Result, Stop, Stroke};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Activity {
    AtRest,
    /// Steps have been queued since the last wait.
    Queued,
    /// Something failed and the stylus is not known to be lifted.
    Upset,
}

/// Stands between every caller and the driver.
///
/// It refuses targets outside the workspace or too far under the glass, and lifts before travel. If
/// anything fails or [`Stop`] is triggered, it halts and lifts before it returns the error. Dropping
/// it, in a panic too, lifts to the park height.
pub struct Gate {
    wire: Wire,
    driver: Box<dyn Driver>,
    profile: Profile,
    limits: Limits,
    knows_position: bool,
    knows_height: bool,
    /// Where the controller's origin is, in the coordinates of `rig.toml`.
    origin: ArmPoint,
    trail: Trail,
    activity: Activity,
    planned: Duration,
}

impl Gate {
    /// Finds the controller and reads its settings. It moves nothing, except to home if `settings`
    /// ask for that and to lift the stylus.
    pub fn connect(
        link: Box<dyn Link>,
        clock: Arc<dyn Clock>,
        stop: Stop,
        settings: &MachineSettings,
    ) -> Result<Self> {
        settings.validate()?;
        let mut wire = Wire::new(link, clock, stop);
        let (driver, fix) = drivers::connect(&mut wire, settings)?;
        let profile = driver.profile();
        let margins = Margins::of(profile.build);
        let mut gate = Self {
            wire,
            driver,
            profile,
            limits: Limits { settings: settings.clone(), margins, glass: None, trusted: false },
            knows_position: false,
            knows_height: false,
            origin: ArmPoint::default(),
            trail: Trail::at_rest(settings.park),
            activity: Activity::AtRest,
            planned: Duration::ZERO,
        };
        gate.start(fix)?;
        gate.limits.trusted = gate.knows_position;
        Ok(gate)
    }

    /// Carries on over a new link after [`ArmError::Disconnected`], and lifts.
    ///
    /// Unlike connecting anew, this remembers the height at which the head was left, which a machine
    /// that cannot home has no other way to know. The position is untrusted afterwards.
    pub fn reconnect(&mut self, link: Box<dyn Link>) -> Result<()> {
        self.wire.replace_link(link);
        self.activity = Activity::Upset;
        let (driver, fix) = drivers::connect(&mut self.wire, &self.limits.settings)?;
        self.profile = driver.profile();
        self.driver = driver;
        self.start(fix)
    }

    /// Where the queued motion ends.
    pub fn position(&self) -> ArmPoint {
        self.trail.end()
    }

    /// Whether the stylus may touch. It may not after an alarm, a reboot, or connecting to a machine
    /// that does not know its position, until [`Gate::assume_position`] is called.
    pub fn is_position_trusted(&self) -> bool {
        self.limits.trusted
    }

    /// Declares where the queued motion really ends, and trusts that. The offset stays on the host.
    pub fn assume_position(&mut self, position: ArmPoint) {
        self.limits.trusted = position.is_finite();
        if self.limits.trusted {
            let mut shift = position - self.position();
            if self.limits.settings.pen.is_some() {
                shift.z = 0.0;
            }
            self.origin = self.origin + shift;
            self.trail.shift(shift);
        }
    }

    /// Sets the glass plane. With none, travel is at the park height and probes stop at the floor.
    pub fn set_glass(&mut self, glass: Option<GlassPlane>) {
        self.limits.glass = glass.filter(|plane| plane.z_at(self.limits.settings.centre).abs() < 1e4);
    }

    /// Changes the park position, as when it is being set by hand.
    pub fn set_park(&mut self, park: ArmPoint) -> Result<()> {
        MachineSettings { park, floor: None, ..self.limits.settings.clone() }.validate()?;
        self.limits.settings.park = park;
        Ok(())
    }

    /// Queues a move through the air, lifting first if need be.
    pub fn travel(&mut self, to: ArmXy) -> Result<()> {
        self.request(|plan| plan.travel(to))
    }

    /// Queues a move to the park height over `to`, where the head is safe to leave and always looks the same.
    pub fn withdraw(&mut self, to: ArmXy) -> Result<()> {
        self.request(|plan| {
            plan.limits.check_within(to)?;
            plan.travel_to(to.at(plan.limits.settings.park.z));
            Ok(())
        })
    }

    /// Queues travel, a dab of about 120 ms at height `z`, and a lift. A pen ignores `z`.
    pub fn probe(&mut self, at: ArmXy, z: f64) -> Result<()> {
        self.request(|plan| plan.limits.check_trusted().and_then(|()| plan.probe(at, z)))
    }

    /// Queues travel and a whole gesture, which ends lifted. If any part is refused, none is sent.
    pub fn touch(&mut self, strokes: &[Stroke]) -> Result<()> {
        self.request(|plan| plan.limits.check_trusted().and_then(|()| plan.touch(strokes)))
    }

    /// Moves by hand, slowly downwards, and waits. The floor does not apply: this is how it is set.
    pub fn jog(&mut self, to: ArmPoint) -> Result<()> {
        self.request(|plan| plan.jog(to))?;
        self.wait()
    }

    /// Goes to the park position and waits, even while the stop is latched.
    pub fn park(&mut self) -> Result<()> {
        let go = |gate: &mut Self| {
            gate.request(|plan| {
                plan.travel_to(plan.limits.settings.park);
                Ok(())
            })?;
            gate.wait()
        };
        // A stop that comes on the way must still cut short a gesture queued earlier.
        match go(self) {
            Err(ArmError::Stopped) => self.despite_stop(go),
            other => other,
        }
    }

    /// Blocks until all motion has ended, and checks that it ended where it should.
    pub fn wait(&mut self) -> Result<()> {
        self.guarded(Self::finish)
    }

    /// The planned time for what has been queued since the last wait.
    pub fn estimate(&self) -> Duration {
        self.planned
    }

    /// The latest serial traffic, for bug reports.
    pub fn transcript(&self) -> String {
        self.wire.transcript()
    }

    /// Empties the transcript, which would otherwise show where secret strokes went.
    pub fn forget_transcript(&mut self) {
        self.wire.forget_transcript();
    }

    fn plan(&self) -> Plan<'_> {
        Plan {
            limits: &self.limits,
            dynamics: self.profile.dynamics,
            position: self.position(),
            steps: Vec::new(),
        }
    }

    fn request(&mut self, build: impl FnOnce(&mut Plan) -> Result<()>) -> Result<()> {
        // Recovering moves the head, so it comes before planning.
        self.guarded(|_| Ok(()))?;
        let mut plan = self.plan();
        build(&mut plan)?;
        let steps = plan.steps;
        if self.profile.dynamics.seconds(self.position(), &steps).iter().sum::<f64>()
            > LONGEST_MOTION.as_secs_f64()
        {
            return Err(ArmError::BadRequest("it would take over three minutes. Split it, or move faster"));
        }
        self.guarded(|gate| gate.send(&steps))
    }
}
