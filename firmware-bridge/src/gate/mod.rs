//! The one way to move a machine.

mod gesture;
mod limits;
mod plan;
mod press;
mod trail;

use std::sync::Arc;
use std::time::Duration;

use self::limits::{Limits, Margins};
use self::plan::Plan;
use self::trail::Trail;
use crate::drivers::{self, Basis, Build, Driver, Fix, Profile};
use crate::motion::Step;
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, ArmXy, Clock, GlassPlane, Link, MachineSettings, Result, Stop, Stroke};

/// A halt and lift can itself meet a garbled line or a reboot, so it gets this many tries.
const RECOVERY_TRIES: usize = 3;

/// What a connected machine can do.
#[derive(Debug, Clone, PartialEq)]
pub struct Abilities {
    /// The firmware's name and version, as it gave them.
    pub firmware: String,
    /// The stylus is only ever up or down.
    pub two_position_pen: bool,
    /// It was homed, or has absolute encoders.
    pub knows_position: bool,
    /// It is an arm with joints, whose errors are not affine.
    pub jointed: bool,
    /// It is quick enough for a double tap.
    pub double_tap: bool,
    /// It can leave the glass while moving. Otherwise a fling is a swipe that lifts as it stops.
    pub fling: bool,
    /// How far under the glass plane a touch goes.
    pub press_depth_mm: f64,
    /// How far over the glass plane the stylus travels.
    pub hover_mm: f64,
    /// The top speed of the slower of X and Y.
    pub top_speed_mm_s: f64,
    /// The shortest contact that it can make.
    pub shortest_touch: Duration,
}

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

    /// What this machine can do.
    pub fn abilities(&self) -> Abilities {
        let (plan, pen) = (self.plan(), self.limits.settings.pen.is_some());
        let [x_speed, y_speed, _] = self.profile.dynamics.speed_mm_s;
        Abilities {
            firmware: self.profile.firmware.clone(),
            two_position_pen: pen,
            knows_position: self.knows_position,
            jointed: self.profile.build != Build::Gantry,
            double_tap: plan.check_double_tap(ArmXy::default(), ArmXy::default()).is_ok(),
            fling: !pen,
            press_depth_mm: self.limits.margins.press,
            hover_mm: self.limits.margins.hover,
            top_speed_mm_s: x_speed.min(y_speed),
            shortest_touch: Duration::from_secs_f64(plan.shortest_contact()),
        }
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

    /// Takes over a controller that has just connected: lifts, then homes.
    fn start(&mut self, fix: Fix) -> Result<()> {
        let park_height = self.limits.settings.park.z;
        self.adopt(fix);
        self.knows_position = fix.basis == Basis::Measured;
        self.activity = Activity::AtRest;
        self.despite_stop(|gate| gate.guarded(|gate| gate.lift(park_height)))?;
        if !self.limits.settings.homing {
            return Ok(());
        }
        self.guarded(|gate| {
            gate.activity = Activity::Queued;
            if let Some(fix) = gate.driver.home(&mut gate.wire)? {
                gate.adopt(fix);
                gate.knows_position = true;
            }
            gate.lift(park_height)
        })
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
        self.guarded(|gate| gate.send(&steps))
    }

    /// Runs `action` unless stopped. If it fails, halts and lifts.
    fn guarded(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let lift_height = |gate: &Self| gate.limits.travel_height(gate.position().xy());
        if self.activity == Activity::Upset {
            self.recover(lift_height)?;
        }
        match self.wire.check_stop().and_then(|()| action(self)) {
            Err(ArmError::Stopped) if self.is_resting_clear() => Err(ArmError::Stopped),
            // `Stopped` promises a lifted stylus, so a failure to lift takes its place.
            Err(ArmError::Stopped) => self.recover(lift_height).and(Err(ArmError::Stopped)),
            Err(cause) => {
                let _ = self.recover(lift_height);
                Err(cause)
            }
            Ok(()) => Ok(()),
        }
    }

    fn is_resting_clear(&self) -> bool {
        let position = self.position();
        self.activity == Activity::AtRest && position.z + 0.01 >= self.limits.travel_height(position.xy())
    }

    fn send(&mut self, steps: &[Step]) -> Result<()> {
        let mut seconds = self.profile.dynamics.seconds(self.position(), steps).into_iter();
        // Travel is accepted before the descent after it is sent.
        for batch in steps.split_inclusive(|step| matches!(step, Step::Travel(_))) {
            let now = self.wire.now();
            for (step, seconds) in batch.iter().zip(&mut seconds) {
                let duration = Duration::try_from_secs_f64(seconds).unwrap_or_default();
                self.trail.extend(now, duration, step.target());
                self.planned += duration;
            }
            self.activity = Activity::Queued;
            let batch: Vec<Step> = batch.iter().map(|step| step.relative_to(self.origin)).collect();
            self.driver.queue(&mut self.wire, &batch, self.trail.deadline(now))?;
            self.trail.forget_passed(now);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        if self.activity != Activity::AtRest {
            let deadline = self.trail.deadline(self.wire.now());
            let reported = self.driver.wait_until(&mut self.wire, deadline)?;
            let (expected, reported) = (self.position(), self.place(reported));
            if expected.distance(reported) > self.profile.tolerance_mm {
                return Err(ArmError::Misplaced { expected, reported });
            }
            self.trail = Trail::at_rest(expected);
        }
        self.activity = Activity::AtRest;
        self.planned = Duration::ZERO;
        Ok(())
    }

    /// Halts, learns where the head is, and lifts it to the height that `height` then gives.
    fn recover(&mut self, height: impl Fn(&Self) -> f64) -> Result<()> {
        let mut outcome = Ok(());
        for _ in 0..RECOVERY_TRIES {
            outcome = self.despite_stop(|gate| {
                let fix = gate.driver.halt(&mut gate.wire)?;
                gate.adopt(fix);
                gate.lift(height(gate))
            });
            if outcome.is_err() {
                self.activity = Activity::Upset;
            }
            if matches!(outcome, Ok(()) | Err(ArmError::Disconnected(_))) {
                break;
            }
        }
        outcome
    }

    fn lift(&mut self, z: f64) -> Result<()> {
        let mut plan = self.plan();
        plan.lift(z);
        let steps = plan.steps;
        self.activity = Activity::AtRest;
        self.send(&steps)?;
        self.finish()
    }

    /// Takes over the position of a controller that has just connected or halted.
    fn adopt(&mut self, fix: Fix) {
        match fix.basis {
            Basis::Measured => self.origin = ArmPoint::default(),
            Basis::MeasuredXy => self.origin = ArmXy::default().at(self.origin.z),
            Basis::Restarted => self.origin = self.trail.cautious_guess() - fix.position,
            Basis::Continued | Basis::Slipped => {}
        }
        self.limits.trusted &= fix.basis == Basis::Continued;
        self.trail = Trail::at_rest(self.place(fix.position));
    }

    /// A controller's position in the coordinates of `rig.toml`. A pen's Z is not ours to follow.
    fn place(&self, reported: ArmPoint) -> ArmPoint {
        let placed = reported + self.origin;
        if self.limits.settings.pen.is_some() { placed.xy().at(self.limits.settings.park.z) } else { placed }
    }

    fn despite_stop(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let heeded = std::mem::replace(&mut self.wire.heeds_stop, false);
        let outcome = action(self);
        self.wire.heeds_stop = heeded;
        outcome
    }
}

impl Drop for Gate {
    /// The park height, and not just clear, because the next connection takes the head to be there.
    fn drop(&mut self) {
        let z = self.limits.settings.park.z;
        let lifted = self.activity == Activity::AtRest && self.despite_stop(|gate| gate.lift(z)).is_ok();
        if !lifted {
            let _ = self.recover(|_| z);
        }
    }
}
