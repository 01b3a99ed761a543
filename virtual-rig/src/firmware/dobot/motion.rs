//! The Magician's moves, and the settings that pace them.

use super::{Dobot, id};
use crate::firmware::Vector;
use crate::firmware::links::{Links, straight_path};
use crate::firmware::planner::{Limits, Pace};

const LINKS: Links = Links { rear_mm: 135.0, fore_mm: 147.0, tool_mm: [60.0, 0.0], forward_deg: 0.0 };
pub(super) const TOP_SPEED: f64 = 320.0;
pub(super) const TOP_ACCELERATION: f64 = 1000.0;
const NO_SOLUTION: u32 = 0x11;
const NO_SOLUTION_ON_THE_WAY: u32 = 0x21;

/// In mm/s and mm/s².
pub(super) struct Speeds {
    speed: f64,
    acceleration: f64,
    /// Percentages of the two above.
    ratios: [f64; 2],
    jump_mm: f64,
    blended_speed: f64,
    blended_acceleration: f64,
}

impl Default for Speeds {
    fn default() -> Self {
        let (blended_speed, blended_acceleration) = (100.0, 100.0);
        Self {
            speed: 200.0,
            acceleration: 200.0,
            ratios: [50.0; 2],
            jump_mm: 20.0,
            blended_speed,
            blended_acceleration,
        }
    }
}

impl Speeds {
    pub fn set(&mut self, id: u8, values: &[f64]) {
        match (id, values) {
            (id::CARTESIAN_LIMITS, &[speed, _, acceleration, _]) => {
                (self.speed, self.acceleration) = (speed, acceleration)
            }
            (id::JUMP, &[height, _]) => self.jump_mm = height,
            (id::RATIOS, &[speed, acceleration]) => self.ratios = [speed.min(100.0), acceleration.min(100.0)],
            (id::CP_SETTINGS, &[acceleration, speed, _]) => {
                (self.blended_speed, self.blended_acceleration) = (speed, acceleration);
            }
            _ => {}
        }
    }
}

impl Dobot {
    /// X, Y, Z, the tool's turn, and the four joints in degrees.
    pub(super) fn pose(&self) -> [f64; 8] {
        let [x, y, z] = self.planner.position().into();
        let [swing, lean, dip] =
            LINKS.joints(self.planner.position()).unwrap_or_default().map(f64::to_degrees).into();
        [x, y, z, 0.0, swing, lean, dip, -swing]
    }

    pub(super) fn point_to_point(&mut self, mode: u8, values: &[f64]) {
        let &[a, b, c, _] = values else { return };
        let (from, given) = (self.planner.end(), Vector::new(a, b, c));
        let to = match mode {
            0..=2 => given,
            3..=5 => LINKS.tip(given.map(f64::to_radians)),
            6 => LINKS.tip(LINKS.joints(from).unwrap_or_default() + given.map(f64::to_radians)),
            _ => from + given,
        };
        let lift = Vector::z() * self.speeds.jump_mm;
        let path = match mode {
            0 | 3 => LINKS
                .joint_path(from + lift, to + lift)
                .map(|over| [vec![from + lift], over, vec![to]].concat()),
            1 | 4 | 6 | 8 => LINKS.joint_path(from, to),
            _ => LINKS.reaches(to).then(|| straight_path(from, to).collect()),
        };
        let [speed_share, acceleration_share] = self.speeds.ratios.map(|percent| percent / 100.0);
        self.follow(path, self.speeds.speed * speed_share, self.speeds.acceleration * acceleration_share);
    }

    pub(super) fn blended_move(&mut self, mode: u8, values: &[f64]) {
        let &[x, y, z, ref speed @ ..] = values else { return };
        let from = self.planner.end();
        let to = Vector::new(x, y, z) + if mode == 0 { from } else { Vector::zeros() };
        let speed = speed.first().copied().filter(|&speed| speed > 0.0).unwrap_or(self.speeds.blended_speed);
        let path = LINKS.reaches(to).then(|| straight_path(from, to).collect());
        self.follow(path, speed, self.speeds.blended_acceleration);
    }

    /// Rises, swings to its switch and comes back to face forward.
    pub(super) fn home(&mut self) {
        let poses = [self.planner.end(), Vector::new(0.0, 200.0, 100.0), Vector::new(200.0, 0.0, 100.0)];
        let legs: Option<Vec<_>> = poses.windows(2).map(|leg| LINKS.joint_path(leg[0], leg[1])).collect();
        self.follow(legs.map(|legs| legs.concat()), 60.0, 200.0);
    }

    /// A move that cannot be made still counts as finished: only the alarms tell.
    fn follow(&mut self, path: Option<Vec<Vector>>, speed: f64, acceleration: f64) {
        let Some(mut path) = path else {
            self.alarms |= 1 << NO_SOLUTION;
            return;
        };
        if let Some(first_bad) = path.iter().position(|&point| !LINKS.reaches(point)) {
            self.alarms |= 1 << NO_SOLUTION_ON_THE_WAY;
            path.truncate(first_bad);
        }
        self.planner.limits = Limits::even(TOP_SPEED, acceleration.clamp(1.0, TOP_ACCELERATION));
        self.planner.push_path(path, Pace::Feed(speed));
    }
}
