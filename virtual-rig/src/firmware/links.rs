//! The kinematics inside a desktop arm's firmware: a turning base, two links, and a tool held level.

use std::f64::consts::PI;

use super::Vector;

/// The length of the straight pieces that stand in for a curved path.
const SEGMENT_MM: f64 = 4.0;
/// The elbow cannot fold the wrist closer to the shoulder than this.
const FOLDED_MM: f64 = 70.0;

/// Lengths are round figures for each maker's arm, good for reach and for the bow of a joint move.
#[derive(Clone, Copy)]
pub(super) struct Links {
    pub rear_mm: f64,
    pub fore_mm: f64,
    /// What the shoulder's offset and the tool add to the reach and to the height.
    pub tool_mm: [f64; 2],
    /// The direction in which the arm faces, anticlockwise from X.
    pub forward_deg: f64,
}

impl Links {
    /// In radians: the base's swing, the rear link's lean from upright, and the fore link's dip below level.
    pub fn joints(&self, tip: Vector) -> Option<Vector> {
        let swing = (tip.y.atan2(tip.x) - self.forward_deg.to_radians() + PI).rem_euclid(2.0 * PI) - PI;
        let (out, up) = (tip.xy().norm() - self.tool_mm[0], tip.z - self.tool_mm[1]);
        let span = out.hypot(up);
        let reachable =
            swing.abs() <= PI / 2.0 && out > 0.0 && (FOLDED_MM..self.rear_mm + self.fore_mm).contains(&span);
        let corner =
            |near: f64, far: f64| ((near * near + span * span - far * far) / (2.0 * near * span)).acos();
        let rise = up.atan2(out);
        let lean = PI / 2.0 - rise - corner(self.rear_mm, self.fore_mm);
        reachable.then(|| Vector::new(swing, lean, corner(self.fore_mm, self.rear_mm) - rise))
    }

    pub fn tip(&self, joints: Vector) -> Vector {
        let [swing, lean, dip] = joints.into();
        let out = self.tool_mm[0] + self.rear_mm * lean.sin() + self.fore_mm * dip.cos();
        let up = self.tool_mm[1] + self.rear_mm * lean.cos() - self.fore_mm * dip.sin();
        let (sin, cos) = (swing + self.forward_deg.to_radians()).sin_cos();
        Vector::new(out * cos, out * sin, up)
    }

    pub fn reaches(&self, tip: Vector) -> bool {
        self.joints(tip).is_some()
    }

    /// The curve that the tip follows when all joints turn evenly. It bows sideways and in height.
    pub fn joint_path(&self, from: Vector, to: Vector) -> Option<Vec<Vector>> {
        let (start, end) = (self.joints(from)?, self.joints(to)?);
        Some(fractions(from, to).map(|fraction| self.tip(start.lerp(&end, fraction))).collect())
    }
}

/// Points along a straight line, ending at `to`.
pub(super) fn straight_path(from: Vector, to: Vector) -> impl Iterator<Item = Vector> {
    fractions(from, to).map(move |fraction| from.lerp(&to, fraction))
}

fn fractions(from: Vector, to: Vector) -> impl Iterator<Item = f64> {
    let count = ((to - from).norm() / SEGMENT_MM).ceil().clamp(1.0, 500.0) as u32;
    (1..=count).map(move |index| f64::from(index) / f64::from(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARM: Links = Links { rear_mm: 135.0, fore_mm: 147.0, tool_mm: [60.0, 0.0], forward_deg: 0.0 };

    #[test]
    fn a_joint_move_ends_on_target_but_bows_on_the_way() {
        let (from, to) = (Vector::new(160.0, -80.0, -20.0), Vector::new(280.0, 80.0, -20.0));
        let path = ARM.joint_path(from, to).expect("both ends are in reach");
        assert!((path[path.len() - 1] - to).norm() < 1e-9);
        assert!((path[path.len() / 2].z - to.z).abs() > 1.0);
        assert!(!ARM.reaches(Vector::new(350.0, 0.0, 0.0)) && !ARM.reaches(Vector::new(-200.0, 0.0, 0.0)));
    }
}
