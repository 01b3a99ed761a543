//! The shape of the SO-101, from its maker's URDF. X is forward and Z up, in mm.

use crate::firmware::Vector;

const PAN_AXIS_X: f64 = 38.84;
/// Forward of the pan axis, and up.
const LIFT_AXIS: [f64; 2] = [30.40, 116.60];
/// Forward and up with all joints at zero.
const UPPER_ARM: [f64; 2] = [28.00, 112.57];
const FOREARM: [f64; 2] = [134.90, 5.20];
const WRIST_TO_TIP: f64 = 61.10 + 98.13;
const TIP_OFF_ROLL_AXIS: f64 = 7.9;

/// The gripper frame, where the stylus ends, for pan, lift, elbow, wrist and roll in radians.
pub(super) fn tip([pan, lift, elbow, wrist, roll]: [f64; 5]) -> Vector {
    let hand = [WRIST_TO_TIP, -TIP_OFF_ROLL_AXIS * roll.cos()];
    let [mut out, mut up] = LIFT_AXIS;
    for ([forward, upward], pitch) in
        [(UPPER_ARM, lift), (FOREARM, lift + elbow), (hand, lift + elbow + wrist)]
    {
        let (sin, cos) = pitch.sin_cos();
        out += forward * cos + upward * sin;
        up += upward * cos - forward * sin;
    }
    let left = -TIP_OFF_ROLL_AXIS * roll.sin();
    let (sin, cos) = (-pan).sin_cos();
    Vector::new(PAN_AXIS_X + out * cos - left * sin, out * sin + left * cos, up)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_poses_computed_from_the_urdf() {
        for (degrees, expected) in [
            ([0.0, 0.0, 0.0, 0.0, 0.0], [391.36, -0.01, 226.47]),
            ([0.0, 0.0, 0.0, 90.0, 0.0], [224.23, -0.01, 75.14]),
            ([30.0, 20.0, 10.0, 60.0, 0.0], [217.87, -103.38, -9.37]),
            ([-45.0, -30.0, 40.0, 80.0, 90.0], [137.85, 87.59, 50.56]),
        ] {
            let error = (tip(degrees.map(f64::to_radians)) - Vector::from(expected)).norm();
            assert!(error < 0.3, "{degrees:?} is {error} mm out");
        }
    }
}
