//! The motion that has been queued and may not have happened yet.

use std::collections::VecDeque;
use std::time::Duration;

use crate::ArmPoint;

/// How far behind its plan a machine that still answers is taken to be, at most.
const LAG: Duration = Duration::from_millis(500);
/// Added to every deadline, for the link and the firmware's own pauses.
const SLACK: Duration = Duration::from_secs(2);

/// Points that the head passes, each with its planned time. There is always at least one.
#[derive(Debug)]
pub(super) struct Trail(VecDeque<(Duration, ArmPoint)>);

impl Trail {
    pub fn at_rest(position: ArmPoint) -> Self {
        Self(VecDeque::from([(Duration::ZERO, position)]))
    }

    pub fn end(&self) -> ArmPoint {
        self.last().1
    }

    fn last(&self) -> (Duration, ArmPoint) {
        self.0[self.0.len() - 1]
    }

    /// Adds a step that takes `duration` and cannot start before `now`.
    pub fn extend(&mut self, now: Duration, duration: Duration, target: Option<ArmPoint>) {
        let (due, end) = self.last();
        self.0.push_back((due.max(now) + duration, target.unwrap_or(end)));
    }

    /// When to give up on a machine that has not finished.
    pub fn deadline(&self, now: Duration) -> Duration {
        now + self.last().0.saturating_sub(now) * 3 + SLACK
    }

    /// Forgets the points that a machine which answered at `now` must have left behind.
    pub fn forget_passed(&mut self, now: Duration) {
        while self.0.get(1).is_some_and(|&(due, _)| due + LAG < now) {
            self.0.pop_front();
        }
    }

    /// Where to take the head to be when the controller has forgotten. The height is the lowest that
    /// it can be, so that an error makes later touches fall short of the glass and not go through it.
    pub fn cautious_guess(&self) -> ArmPoint {
        self.end().xy().at(self.0.iter().map(|(_, point)| point.z).fold(f64::INFINITY, f64::min))
    }

    pub fn shift(&mut self, by: ArmPoint) {
        self.0.iter_mut().for_each(|(_, point)| *point = *point + by);
    }
}
