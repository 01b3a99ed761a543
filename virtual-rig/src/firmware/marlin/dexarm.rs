//! What the DexArm adds to Marlin.

use super::{Marlin, Step};
use crate::firmware::links::{Links, straight_path};
use crate::firmware::number::Command;
use crate::firmware::planner::Pace;
use crate::firmware::{Board, Vector};

const LINKS: Links = Links { rear_mm: 150.0, fore_mm: 150.0, tool_mm: [105.0, 0.0], forward_deg: 90.0 };
const HOME: Vector = Vector::new(0.0, 300.0, 0.0);
const HEIGHTS_MM: std::ops::RangeInclusive<f64> = -127.0..=167.0;

impl Marlin {
    /// None leaves the command to Marlin proper.
    pub(super) fn dexarm_command(&mut self, command: &Command, board: &mut Board) -> Option<Vec<Step>> {
        Some(match (command.letter, command.number) {
            ('G', 0 | 1) => self.arm_move(command),
            ('G', 28) | ('M', 1112) => self.initialise(),
            ('M', 114) => vec![Step::ReportPosition, Step::Say(self.joints_report())],
            ('M', 888 | 889) => {
                board.settings_written += 1;
                Vec::new()
            }
            ('M', 2000 | 2001) => {
                self.modes.straight_rapids = command.number == 2000;
                Vec::new()
            }
            ('M', 2010) => vec![Step::Say("Firmware V2.2.9".into())],
            _ => return None,
        })
    }

    /// Reads the joint encoders, and goes to the home pose.
    fn initialise(&mut self) -> Vec<Step> {
        let measured = self.planner.motors();
        self.planner.redefine(measured);
        self.modes.homed = [true; 3];
        self.modes.target = HOME;
        let path = LINKS.joint_path(measured, HOME).unwrap_or_else(|| vec![HOME]);
        let moves = path.into_iter().map(|point| Step::Move(point, Pace::Feed(50.0)));
        [Step::Say("M1112".into())].into_iter().chain(moves).chain([Step::Drain]).collect()
    }

    fn arm_move(&mut self, command: &Command) -> Vec<Step> {
        let refuse = |line: &str| vec![Step::Say(line.into())];
        if self.modes.homed != [true; 3] {
            return refuse("Send M1112 or click HOME to initialize DexArm first before any motion.");
        }
        let (from, to) = (self.modes.target, self.destination(command));
        if to.y < 0.0 {
            return refuse("Y beyond limit.....");
        }
        if !HEIGHTS_MM.contains(&to.z) {
            return refuse("Z beyond limit.....");
        }
        let path = if command.number == 0 && !self.modes.straight_rapids {
            LINKS.joint_path(from, to).unwrap_or_default()
        } else if straight_path(from, to).all(|point| LINKS.reaches(point)) {
            vec![to]
        } else {
            straight_path(from, to).take_while(|&point| LINKS.reaches(point)).collect()
        };
        self.modes.target = path.last().copied().unwrap_or(from);
        let mut steps: Vec<_> =
            path.into_iter().map(|point| Step::Move(point, Pace::Feed(self.modes.feed_mm_s))).collect();
        if (self.modes.target - to).norm() > 1e-6 {
            steps.extend(refuse("XY beyond limit....."));
        }
        steps
    }

    fn joints_report(&self) -> String {
        let [a, b, c] = LINKS.joints(self.planner.motors()).unwrap_or_default().map(f64::to_degrees).into();
        format!("DEXARM Theta A:{a:.2}  Theta B:{b:.2}  Theta C:{c:.2}")
    }
}
