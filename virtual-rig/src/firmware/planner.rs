//! A queue of straight moves with look-ahead: trapezoidal speed, and corners taken by junction deviation.

use std::collections::VecDeque;

use super::{Drive, TICK, Vector};

/// Distances below this, in mm, count as nothing.
const NEGLIGIBLE_MM: f64 = 1e-7;
/// Steps are prepared ahead, so that a hold takes this long to bite. GRBL's recordings show about 40 ms.
const HOLD_LAG_TICKS: u32 = 40;

/// What the motors are allowed.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub speed_mm_s: Vector,
    pub acceleration_mm_s2: Vector,
    pub junction_deviation_mm: f64,
    pub steps_per_mm: Vector,
}

impl Limits {
    /// The same on each axis, with steps too fine to matter.
    pub fn even(speed_mm_s: f64, acceleration_mm_s2: f64) -> Self {
        Self {
            speed_mm_s: Vector::repeat(speed_mm_s),
            acceleration_mm_s2: Vector::repeat(acceleration_mm_s2),
            junction_deviation_mm: 0.02,
            steps_per_mm: Vector::repeat(1000.0),
        }
    }
}

/// How fast a move is asked to go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Rapid,
    /// In mm/s. More than the limits allow is capped silently.
    Feed(f64),
}

struct Block {
    target: Vector,
    direction: Vector,
    remaining_mm: f64,
    speed: f64,
    acceleration: f64,
    /// The most that the corner before this block allows.
    corner_speed: f64,
    /// The most from which everything queued can still stop in time.
    entry_speed: f64,
    rapid: bool,
}

pub(super) struct Planner {
    pub limits: Limits,
    blocks: VecDeque<Block>,
    position: Vector,
    /// Motor position minus `position`: all that redefining the position has hidden.
    hidden: Vector,
    speed: f64,
    /// During a hold, how many ticks are left until braking begins.
    brakes_in: Option<u32>,
}

impl Planner {
    pub fn new(limits: Limits, position: Vector) -> Self {
        Self {
            limits,
            blocks: VecDeque::new(),
            position,
            hidden: Vector::zeros(),
            speed: 0.0,
            brakes_in: None,
        }
    }

    /// The step counters, in mm.
    pub fn position(&self) -> Vector {
        self.whole_steps(self.position)
    }

    /// Where the motors have turned to, whatever the counters have been told since.
    pub fn motors(&self) -> Vector {
        self.position + self.hidden
    }

    /// Where the queue ends.
    pub fn end(&self) -> Vector {
        self.blocks.back().map_or(self.position, |block| block.target)
    }

    pub fn queued(&self) -> usize {
        self.blocks.len()
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn speed_mm_s(&self) -> f64 {
        self.speed
    }

    pub fn drive(&self) -> Drive {
        let rapid = self.blocks.front().is_some_and(|block| block.rapid);
        Drive { motors: self.motors(), pen_output: 0.0, rapid }
    }

    /// Turns the motors without the counters' noticing.
    pub fn drift(&mut self, by: Vector) {
        self.hidden += by;
    }

    /// While held, the head brakes and stays still, and the queue is kept.
    pub fn set_hold(&mut self, holding: bool) {
        let lag = if self.speed > 0.0 { HOLD_LAG_TICKS } else { 0 };
        self.brakes_in = holding.then(|| self.brakes_in.unwrap_or(lag));
    }

    /// Stops without braking and forgets the queue.
    pub fn abort(&mut self) {
        self.blocks.clear();
        self.speed = 0.0;
        self.brakes_in = None;
    }

    /// Stops, and sets the counters without turning a motor.
    pub fn redefine(&mut self, position: Vector) {
        self.abort();
        self.hidden += self.position - position;
        self.position = position;
    }

    /// Queues a move. One that is shorter than a step is dropped.
    pub fn push(&mut self, target: Vector, pace: Pace) {
        let target = self.whole_steps(target);
        let Some(direction) = (target - self.end()).try_normalize(NEGLIGIBLE_MM) else { return };
        let top_speed = limit_along(self.limits.speed_mm_s, direction);
        let speed = match pace {
            Pace::Rapid => top_speed,
            Pace::Feed(speed) => speed.min(top_speed).max(1.0 / 60.0),
        };
        let corner_speed = self.blocks.back().map_or(0.0, |previous| {
            self.corner_speed(previous.direction, direction).min(previous.speed).min(speed)
        });
        self.blocks.push_back(Block {
            target,
            direction,
            remaining_mm: (target - self.end()).norm(),
            speed,
            acceleration: limit_along(self.limits.acceleration_mm_s2, direction),
            corner_speed,
            entry_speed: 0.0,
            rapid: pace == Pace::Rapid,
        });
        self.look_ahead();
    }

    pub fn push_path(&mut self, points: Vec<Vector>, pace: Pace) {
        points.into_iter().for_each(|point| self.push(point, pace));
    }

    /// Moves on by one tick.
    pub fn tick(&mut self) {
        let mut seconds = TICK.as_secs_f64();
        let braking = self.brakes_in.is_some_and(|ticks| ticks == 0 || self.speed == 0.0);
        self.brakes_in = self.brakes_in.map(|ticks| ticks.saturating_sub(1));
        while seconds > 0.0 && !(braking && self.speed == 0.0) {
            let exit_speed = self.blocks.get(1).map_or(0.0, |next| next.entry_speed);
            let Some(block) = self.blocks.front_mut() else { return };
            let phase = if braking { block.brake(self.speed) } else { block.plan(self.speed, exit_speed) };
            let spent = phase.seconds.min(seconds);
            let speed = if spent < phase.seconds {
                self.speed + (phase.end_speed - self.speed) * spent / phase.seconds
            } else {
                phase.end_speed
            };
            block.remaining_mm -= (self.speed + speed) / 2.0 * spent;
            self.position = block.target - block.direction * block.remaining_mm;
            self.speed = speed;
            seconds -= spent;
            if block.remaining_mm < NEGLIGIBLE_MM {
                self.position = block.target;
                self.speed = self.speed.min(exit_speed);
                self.blocks.pop_front();
            }
        }
    }

    fn whole_steps(&self, position: Vector) -> Vector {
        // Adding zero turns -0.0 into 0.0, as a counter has no negative zero.
        position.zip_map(&self.limits.steps_per_mm, |mm, steps| (mm * steps).round() / steps + 0.0)
    }

    /// The speed around a circle that touches both moves and passes the junction deviation from their corner.
    fn corner_speed(&self, before: Vector, after: Vector) -> f64 {
        let Some(turn) = (after - before).try_normalize(1e-3) else { return f64::INFINITY };
        let half_sine = ((1.0 + before.dot(&after)) / 2.0).max(0.0).sqrt();
        let radius = self.limits.junction_deviation_mm * half_sine / (1.0 - half_sine);
        (limit_along(self.limits.acceleration_mm_s2, turn) * radius).sqrt()
    }

    fn look_ahead(&mut self) {
        let mut exit_speed: f64 = 0.0;
        for block in self.blocks.iter_mut().rev() {
            let stoppable = (exit_speed.powi(2) + 2.0 * block.acceleration * block.remaining_mm).sqrt();
            block.entry_speed = block.corner_speed.min(stoppable);
            exit_speed = block.entry_speed;
        }
    }
}

/// A stretch of constant acceleration.
struct Phase {
    seconds: f64,
    end_speed: f64,
}

impl Block {
    fn plan(&self, speed: f64, exit_speed: f64) -> Phase {
        let reachable_squared = speed.powi(2) + 2.0 * self.acceleration * self.remaining_mm;
        let peak_squared = reachable_squared.min((reachable_squared + exit_speed.powi(2)) / 2.0);
        let peak = peak_squared.sqrt().min(self.speed);
        if peak > speed + 1e-9 {
            return Phase { seconds: (peak - speed) / self.acceleration, end_speed: peak };
        }
        let end_speed = exit_speed.min(speed);
        let cruise_mm = self.remaining_mm - (speed.powi(2) - end_speed.powi(2)) / (2.0 * self.acceleration);
        if cruise_mm > NEGLIGIBLE_MM {
            return Phase { seconds: cruise_mm / speed, end_speed: speed };
        }
        self.finish(speed, end_speed)
    }

    fn brake(&self, speed: f64) -> Phase {
        let left_squared = speed.powi(2) - 2.0 * self.acceleration * self.remaining_mm;
        if left_squared > 0.0 {
            return self.finish(speed, left_squared.sqrt());
        }
        Phase { seconds: speed / self.acceleration, end_speed: 0.0 }
    }

    fn finish(&self, speed: f64, end_speed: f64) -> Phase {
        Phase { seconds: 2.0 * self.remaining_mm / (speed + end_speed), end_speed }
    }
}

/// The most along `direction` that keeps each axis within its own limit.
fn limit_along(per_axis: Vector, direction: Vector) -> f64 {
    per_axis.zip_map(&direction, |limit, share| limit.max(1e-3) / share.abs()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planner() -> Planner {
        let limits = Limits {
            speed_mm_s: Vector::new(150.0, 150.0, 50.0),
            acceleration_mm_s2: Vector::new(1000.0, 1000.0, 500.0),
            junction_deviation_mm: 0.01,
            steps_per_mm: Vector::repeat(80.0),
        };
        Planner::new(limits, Vector::zeros())
    }

    fn milliseconds_through(targets: &[[f64; 3]]) -> usize {
        let mut planner = planner();
        targets.iter().for_each(|&target| planner.push(target.into(), Pace::Rapid));
        let tick_and_finish = |_: &usize| {
            planner.tick();
            planner.is_empty()
        };
        (1..10_000).find(tick_and_finish).expect("the moves end")
    }

    #[test]
    fn a_move_takes_the_time_of_its_trapezoid() {
        // 100 / 150 s of cruising, and 150 / 1000 s lost to the two ramps.
        assert_eq!(milliseconds_through(&[[100.0, 0.0, 0.0]]), 817);
        // Too short for top speed: 2 * sqrt(2 / 500) s.
        assert_eq!(milliseconds_through(&[[0.0, 0.0, -2.0]]), 127);
    }

    #[test]
    fn straight_junctions_cost_nothing_and_corners_nearly_a_stop() {
        assert_eq!(milliseconds_through(&[[3.0, 0.0, 0.0], [97.0, 0.0, 0.0], [100.0, 0.0, 0.0]]), 817);
        let corner = milliseconds_through(&[[100.0, 0.0, 0.0], [100.0, 100.0, 0.0]]);
        let reversal = milliseconds_through(&[[100.0, 0.0, 0.0], [0.0, 0.0, 0.0]]);
        assert_eq!(reversal, 1634);
        assert!((1615..reversal).contains(&corner), "{corner}");
    }

    #[test]
    fn a_hold_brakes_and_keeps_the_queue() {
        let mut planner = planner();
        planner.push(Vector::new(100.0, 0.0, 0.0), Pace::Rapid);
        (0..300).for_each(|_| planner.tick());
        planner.set_hold(true);
        (0..1000).for_each(|_| planner.tick());
        assert_eq!(planner.position().x, 51.0, "33.75 mm run, 6 in the lag and 11.25 braking");
        planner.set_hold(false);
        (0..1000).for_each(|_| planner.tick());
        assert_eq!(planner.position().x, 100.0);
    }
}
