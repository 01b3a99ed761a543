//! The steps that drivers carry out, and how long a machine takes over them.

use std::time::Duration;

use crate::ArmPoint;

/// One thing for a controller to do. Moves are straight lines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// A move through the air at top speed.
    Travel(ArmPoint),
    Move {
        to: ArmPoint,
        speed_mm_s: f64,
    },
    /// Stand still for at least this long.
    Dwell(Duration),
    PenDown,
    PenUp,
    /// What follows is safe only if everything before was accepted. Controllers carry on after a
    /// line that they refuse or never get, which could send the stylus sideways without its lift.
    Confirm,
}

impl Step {
    pub fn target(self) -> Option<ArmPoint> {
        match self {
            Self::Travel(to) | Self::Move { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The same step in a frame whose origin is at `origin`.
    pub fn relative_to(self, origin: ArmPoint) -> Self {
        match self {
            Self::Travel(to) => Self::Travel(to - origin),
            Self::Move { to, speed_mm_s } => Self::Move { to: to - origin, speed_mm_s },
            other => other,
        }
    }
}

/// How a machine moves. Arrays are for X, Y and Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Dynamics {
    pub speed_mm_s: [f64; 3],
    pub acceleration_mm_s2: [f64; 3],
    /// How far the planner may imagine a corner to be rounded. `None` if it stops after every move.
    pub junction_deviation_mm: Option<f64>,
    /// What coming to a stop adds to a dwell.
    pub stop_cost: Duration,
    /// Dwells are rounded up to a multiple of this.
    pub dwell_step: Duration,
}

impl Dynamics {
    /// A machine with the same limits in every direction, and no look-ahead.
    pub const fn stopping_after_each_move(speed_mm_s: f64, acceleration_mm_s2: f64) -> Self {
        Self {
            speed_mm_s: [speed_mm_s; 3],
            acceleration_mm_s2: [acceleration_mm_s2; 3],
            junction_deviation_mm: None,
            stop_cost: Duration::ZERO,
            dwell_step: Duration::from_millis(1),
        }
    }

    /// What to ask of the controller so that the machine stands still for at least `wanted`.
    pub fn dwell_to_request(&self, wanted: Duration) -> Duration {
        let steps = wanted.saturating_sub(self.stop_cost).as_micros().div_ceil(self.dwell_step.as_micros());
        self.dwell_step * steps as u32
    }

    /// The top speed on the line from `from` to `to`, in mm/s.
    pub fn top_speed(&self, from: ArmPoint, to: ArmPoint) -> f64 {
        limit_along(direction(to - from), self.speed_mm_s)
    }

    /// The seconds that each step takes, from rest at `start` to rest, as a look-ahead planner runs them.
    pub fn seconds(&self, start: ArmPoint, steps: &[Step]) -> Vec<f64> {
        self.legs(start, steps).iter().map(Leg::seconds).collect()
    }

    /// Where the tip is after each `period` of one step, from rest to rest. The last point is its end.
    pub fn sample(&self, start: ArmPoint, step: Step, period: Duration) -> Vec<ArmPoint> {
        let leg = self.leg(start, step);
        let count = (leg.seconds() / period.as_secs_f64()).ceil() as u32;
        (1..=count)
            .map(|index| leg.position_from_rest(leg.seconds() * f64::from(index) / f64::from(count)))
            .collect()
    }

    fn legs(&self, start: ArmPoint, steps: &[Step]) -> Vec<Leg> {
        let mut position = start;
        let mut legs: Vec<Leg> = Vec::with_capacity(steps.len());
        for &step in steps {
            let mut leg = self.leg(position, step);
            leg.entry_mm_s = legs.last().map_or(0.0, |previous| self.junction_speed(previous, &leg));
            position = leg.to;
            legs.push(leg);
        }
        let mut next_entry = 0.0;
        for leg in legs.iter_mut().rev() {
            leg.exit_mm_s = next_entry;
            leg.entry_mm_s = leg.entry_mm_s.min(leg.reachable_from(next_entry));
            next_entry = leg.entry_mm_s;
        }
        let mut previous_exit = 0.0;
        for leg in &mut legs {
            leg.entry_mm_s = previous_exit;
            leg.exit_mm_s = leg.exit_mm_s.min(leg.reachable_from(previous_exit));
            previous_exit = leg.exit_mm_s;
        }
        legs
    }

    fn leg(&self, from: ArmPoint, step: Step) -> Leg {
        let to = step.target().unwrap_or(from);
        let still = Leg { from, to, ..Leg::default() };
        let moving = |speed_mm_s: f64| Leg {
            cruise_mm_s: speed_mm_s.min(self.top_speed(from, to)),
            acceleration_mm_s2: limit_along(direction(to - from), self.acceleration_mm_s2),
            ..still
        };
        match step {
            Step::Dwell(wanted) => Leg { pause: self.stop_cost + self.dwell_to_request(wanted), ..still },
            Step::Travel(_) if to != from => moving(f64::INFINITY),
            Step::Move { speed_mm_s, .. } if to != from => moving(speed_mm_s),
            _ => still,
        }
    }

    /// The speed at which a circle tangent to both legs, and within the junction deviation of their
    /// corner, could be followed.
    fn junction_speed(&self, before: &Leg, after: &Leg) -> f64 {
        let slower = before.cruise_mm_s.min(after.cruise_mm_s);
        let Some(deviation) = self.junction_deviation_mm.filter(|_| slower > 0.0) else { return 0.0 };
        let (incoming, outgoing) = (direction(before.to - before.from), direction(after.to - after.from));
        let half_turn_cos = (incoming + outgoing).distance(ArmPoint::default()) / 2.0;
        if half_turn_cos > 1.0 - 1e-9 {
            return slower;
        }
        let acceleration = limit_along(direction(outgoing - incoming), self.acceleration_mm_s2);
        slower.min((acceleration * deviation * half_turn_cos / (1.0 - half_turn_cos)).sqrt())
    }
}

/// One step with its trapezoid of speed. A leg that stays in place has only a pause.
#[derive(Debug, Clone, Copy, Default)]
struct Leg {
    from: ArmPoint,
    to: ArmPoint,
    entry_mm_s: f64,
    cruise_mm_s: f64,
    exit_mm_s: f64,
    acceleration_mm_s2: f64,
    pause: Duration,
}

impl Leg {
    fn length(&self) -> f64 {
        self.from.distance(self.to)
    }

    /// The speed at one end after accelerating all the way from `speed` at the other.
    fn reachable_from(&self, speed: f64) -> f64 {
        (speed.powi(2) + 2.0 * self.acceleration_mm_s2 * self.length()).sqrt()
    }

    fn peak_speed(&self) -> f64 {
        let ends = (self.entry_mm_s.powi(2) + self.exit_mm_s.powi(2)) / 2.0;
        self.cruise_mm_s.min((ends + self.acceleration_mm_s2 * self.length()).sqrt())
    }

    fn position_from_rest(&self, seconds: f64) -> ArmPoint {
        let peak = self.peak_speed();
        if peak <= 0.0 {
            return self.to;
        }
        let covered = |time: f64| {
            let ramp = time.min(peak / self.acceleration_mm_s2);
            (self.acceleration_mm_s2 * ramp.powi(2) / 2.0 + peak * (time - ramp)) / self.length()
        };
        // The second half mirrors the first.
        let left = self.seconds() - seconds;
        let share = if seconds <= left { covered(seconds) } else { 1.0 - covered(left) };
        self.from.xy().towards(self.to.xy(), share).at(self.from.z + (self.to.z - self.from.z) * share)
    }

    fn seconds(&self) -> f64 {
        let peak = self.peak_speed();
        if peak <= 0.0 {
            return self.pause.as_secs_f64();
        }
        // Each ramp costs this much more than covering its distance at the peak speed would.
        let ramp_cost = |end: f64| (peak - end).powi(2) / (2.0 * self.acceleration_mm_s2 * peak);
        self.length() / peak + ramp_cost(self.entry_mm_s) + ramp_cost(self.exit_mm_s)
    }
}

fn direction(vector: ArmPoint) -> ArmPoint {
    let length = vector.distance(ArmPoint::default());
    vector.axes().map(|axis| axis / length).into()
}

/// The largest rate along a unit vector that keeps every axis within its own limit.
fn limit_along(direction: ArmPoint, limits: [f64; 3]) -> f64 {
    direction
        .axes()
        .iter()
        .zip(limits)
        .map(|(share, limit)| limit / share.abs())
        .fold(f64::INFINITY, f64::min)
}
