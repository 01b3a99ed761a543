//! The motion that has been queued and may not have happened yet.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{ArmPoint, ArmXy};

/// How far behind its plan a machine that still answers is taken to be, at most.
const LAG: Duration = Duration::from_millis(500);
/// Added to every deadline, for the link and the firmware's own pauses.
const SLACK: Duration = Duration::from_secs(2);
/// No request may be planned to take longer, and no wait lasts much longer.
pub(super) const LONGEST_MOTION: Duration = Duration::from_secs(180);

#[derive(Debug, Clone)]
pub(super) struct Trail {
    /// Points that the head passes, each with its planned time. There is always at least one.
    points: VecDeque<(Duration, ArmPoint)>,
    /// Where the steps that the controller has taken end.
    accepted: ArmXy,
}

impl Trail {
    pub fn at_rest(position: ArmPoint) -> Self {
        Self { points: VecDeque::from([(Duration::ZERO, position)]), accepted: position.xy() }
    }

    pub fn end(&self) -> ArmPoint {
        self.last().1
    }

    fn last(&self) -> (Duration, ArmPoint) {
        self.points[self.points.len() - 1]
    }

    /// Adds a step that takes `duration` and cannot start before `now`.
    pub fn extend(&mut self, now: Duration, duration: Duration, target: Option<ArmPoint>) {
        let (due, end) = self.last();
        self.points.push_back((due.max(now) + duration, target.unwrap_or(end)));
    }

    /// When to give up on a machine that has not finished.
    pub fn deadline(&self, now: Duration) -> Duration {
        now + (self.last().0.saturating_sub(now) * 3 + SLACK).min(LONGEST_MOTION * 2)
    }

    /// Notes that the controller was alive at `now` and took every step, and forgets the points passed.
    pub fn accept(&mut self, now: Duration) {
        self.accepted = self.end().xy();
        while self.points.get(1).is_some_and(|&(due, _)| due + LAG < now) {
            self.points.pop_front();
        }
    }

    /// Where to take the head to be when the controller has forgotten. The height is the lowest that
    /// it can be, so that an error makes later touches fall short of the glass and not go through it.
    pub fn cautious_guess(&self) -> ArmPoint {
        self.accepted.at(self.points.iter().map(|(_, point)| point.z).fold(f64::INFINITY, f64::min))
    }

    pub fn shift(&mut self, by: ArmPoint) {
        self.points.iter_mut().for_each(|(_, point)| *point = *point + by);
        self.accepted = (self.accepted.at(0.0) + by).xy();
    }
}
