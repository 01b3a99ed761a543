//! Tells taps, long presses, drags and flings apart, by the real systems' rules.

use std::time::Duration;

use super::geometry::{Point, from_mm};
use super::{Gesture, Shell};

/// Points a second under which a lift is not a fling.
const SLOWEST_FLING: f64 = 50.0;
const VELOCITY_WINDOW: Duration = Duration::from_millis(100);
/// A finger that rests this long before it lifts has no velocity.
const REST: Duration = Duration::from_millis(40);
const DOUBLE_TAP_GAP: std::ops::RangeInclusive<Duration> =
    Duration::from_millis(40)..=Duration::from_millis(300);

/// How far a tap may wander, in points.
pub fn slop(shell: Shell) -> f64 {
    shell.pick(10.0, from_mm(1.3))
}

/// One contact with the glass, from down to up.
#[derive(Debug, Clone)]
pub struct Finger {
    shell: Shell,
    trail: Vec<(Duration, Point)>,
    /// It has left the slop.
    pub dragging: bool,
    /// It stayed in the slop for long enough to be a long press.
    pub held: bool,
}

impl Finger {
    pub fn down(shell: Shell, time: Duration, at: Point) -> Self {
        Self { shell, trail: vec![(time, at)], dragging: false, held: false }
    }

    pub fn move_to(&mut self, time: Duration, at: Point) {
        self.trail.push((time, at));
        self.dragging |= self.travel().length() > slop(self.shell);
    }

    pub fn start(&self) -> Point {
        self.trail[0].1
    }

    pub fn at(&self) -> Point {
        self.latest().1
    }

    pub fn travel(&self) -> Point {
        self.at() - self.start()
    }

    /// When this becomes a long press, unless it has already or no longer can.
    pub fn long_press_due(&self) -> Option<Duration> {
        let hold = Duration::from_millis(self.shell.pick(500, 400));
        (!self.dragging && !self.held).then(|| self.trail[0].0 + hold)
    }

    /// Points a second at the latest event; zero unless that is fast enough for a fling.
    pub fn fling_velocity(&self) -> Point {
        let flies = |window| self.velocity_over(window).length() > SLOWEST_FLING;
        let flung = self.dragging && flies(REST) && flies(VELOCITY_WINDOW);
        if flung { self.velocity_over(VELOCITY_WINDOW) } else { Point::default() }
    }

    /// Whether it has been nearly still for the last `span`.
    pub fn has_paused(&self, span: Duration) -> bool {
        self.velocity_over(span).length() < SLOWEST_FLING
    }

    /// What a finished touch was, given the tap before it if the last touch was one.
    pub fn gesture(&self, last_tap: Option<&Finger>) -> Gesture {
        if self.dragging {
            if self.fling_velocity() == Point::default() { Gesture::Drag } else { Gesture::Fling }
        } else if self.held {
            Gesture::LongPress
        } else if last_tap.is_some_and(|first| self.doubles(first)) {
            Gesture::DoubleTap
        } else {
            Gesture::Tap
        }
    }

    fn doubles(&self, first: &Finger) -> bool {
        let gap = self.trail[0].0.saturating_sub(first.latest().0);
        DOUBLE_TAP_GAP.contains(&gap)
            && (self.start() - first.start()).length() < self.shell.pick(45.0, 100.0)
    }

    fn latest(&self) -> (Duration, Point) {
        self.trail[self.trail.len() - 1]
    }

    fn velocity_over(&self, window: Duration) -> Point {
        let (now, at) = self.latest();
        let (then, from) =
            *self.trail.iter().rfind(|(time, _)| *time + window <= now).unwrap_or(&self.trail[0]);
        (at - from).times(1.0 / now.saturating_sub(then).as_secs_f64().max(0.001))
    }
}
