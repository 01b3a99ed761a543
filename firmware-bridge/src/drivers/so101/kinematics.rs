//! The SO-101's geometry, from the maker's URDF. X is forward from the base and Z is up.

use std::f64::consts::FRAC_PI_2;

use crate::ArmPoint;

/// Pan, lift, elbow, wrist and roll, in radians from mid-range. Positive pan swings towards -Y, and
/// the next three pitch downwards.
pub(super) type Angles = [f64; 5];

const LIMITS_DEG: [[f64; 2]; 5] =
    [[-110.0, 110.0], [-100.0, 100.0], [-96.8, 96.8], [-95.0, 95.0], [-157.2, 162.8]];
const PAN_AXIS_X_MM: f64 = 38.84;
/// Links as (forward, up) in mm, with every joint at zero.
const PAN_TO_LIFT: [f64; 2] = [30.40, 116.60];
const LIFT_TO_ELBOW: [f64; 2] = [28.00, 112.57];
const ELBOW_TO_WRIST: [f64; 2] = [134.90, 5.20];
const WRIST_TO_GRIPPER_MM: f64 = 61.10 + 98.13;
const GRIPPER_BELOW_ROLL_AXIS_MM: f64 = 7.9;

#[derive(Debug, Clone, Copy)]
pub(super) struct Kinematics {
    /// How far the stylus's tip is beyond the gripper frame.
    pub stylus_mm: f64,
}

impl Kinematics {
    pub fn tip(&self, [pan, lift, elbow, wrist, roll]: Angles) -> ArmPoint {
        let tool = [WRIST_TO_GRIPPER_MM + self.stylus_mm, -GRIPPER_BELOW_ROLL_AXIS_MM * roll.cos()];
        let links = [
            PAN_TO_LIFT,
            pitched(LIFT_TO_ELBOW, lift),
            pitched(ELBOW_TO_WRIST, lift + elbow),
            pitched(tool, lift + elbow + wrist),
        ];
        let [forward, up] = [0, 1].map(|axis| links.iter().map(|link| link[axis]).sum::<f64>());
        let left = -GRIPPER_BELOW_ROLL_AXIS_MM * roll.sin();
        let (sin, cos) = pan.sin_cos();
        ArmPoint::new(PAN_AXIS_X_MM + forward * cos + left * sin, left * cos - forward * sin, up)
    }

    /// The angles that put the tip at `tip`, pointing straight down, with the elbow up.
    pub fn angles(&self, tip: ArmPoint) -> Option<Angles> {
        let pan = (-tip.y).atan2(tip.x - PAN_AXIS_X_MM);
        // From the lift axis to the wrist.
        let forward = tip.y.hypot(tip.x - PAN_AXIS_X_MM) + GRIPPER_BELOW_ROLL_AXIS_MM - PAN_TO_LIFT[0];
        let up = tip.z + WRIST_TO_GRIPPER_MM + self.stylus_mm - PAN_TO_LIFT[1];
        let (span, span_elevation) = polar([forward, up]);
        let (upper, upper_elevation) = polar(LIFT_TO_ELBOW);
        let (fore, fore_elevation) = polar(ELBOW_TO_WRIST);

        // The law of cosines gives NaN out of reach, which no limit contains.
        let off_span =
            |near: f64, far: f64| ((span.powi(2) + near.powi(2) - far.powi(2)) / (2.0 * span * near)).acos();
        let lift = upper_elevation - (span_elevation + off_span(upper, fore));
        let fore_pitch = fore_elevation - (span_elevation - off_span(fore, upper));
        let angles = [pan, lift, fore_pitch - lift, FRAC_PI_2 - fore_pitch, 0.0];
        let allowed = |(angle, [low, high]): (&f64, [f64; 2])| (low..=high).contains(&angle.to_degrees());
        angles.iter().zip(LIMITS_DEG).all(allowed).then_some(angles)
    }
}

fn pitched([forward, up]: [f64; 2], downwards: f64) -> [f64; 2] {
    let (sin, cos) = downwards.sin_cos();
    [forward * cos + up * sin, up * cos - forward * sin]
}

fn polar([forward, up]: [f64; 2]) -> (f64, f64) {
    (forward.hypot(up), up.atan2(forward))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tip_is_where_the_urdf_puts_it() {
        for (degrees, expected) in [
            ([0.0, 0.0, 0.0, 0.0, 0.0], [391.36, -0.01, 226.47]),
            ([0.0, 0.0, 0.0, 90.0, 0.0], [224.23, -0.01, 75.14]),
            ([30.0, 20.0, 10.0, 60.0, 0.0], [217.87, -103.38, -9.37]),
            ([-45.0, -30.0, 40.0, 80.0, 90.0], [137.85, 87.59, 50.56]),
        ] {
            let tip = Kinematics { stylus_mm: 0.0 }.tip(degrees.map(f64::to_radians));
            assert!(tip.distance(expected.into()) < 0.5, "{degrees:?} gave {tip}");
        }
    }

    #[test]
    fn angles_lead_back_to_the_tip_all_over_a_phone() {
        let arm = Kinematics { stylus_mm: 25.0 };
        for (x, y) in (160..=260).step_by(20).flat_map(|x| (-90..=90).step_by(30).map(move |y| (x, y))) {
            let tip = ArmPoint::new(x.into(), y.into(), 10.0);
            let angles = arm.angles(tip).unwrap();
            assert!(arm.tip(angles).distance(tip) < 1e-6);
            assert!((angles[1] + angles[2] + angles[3] - FRAC_PI_2).abs() < 1e-9);
        }
    }

    #[test]
    fn points_out_of_reach_have_no_angles() {
        for tip in [[400.0, 0.0, 10.0], [-200.0, 0.0, 10.0], [200.0, 0.0, 200.0], [f64::NAN, 0.0, 0.0]] {
            assert_eq!(Kinematics { stylus_mm: 0.0 }.angles(tip.into()), None, "{tip:?}");
        }
    }
}
