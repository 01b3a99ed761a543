//! The SO-101 arm. Its servos have no queue and no straight lines, so the host streams goals to them,
//! and `queue` returns only when the steps have run.

pub(super) mod bus;
mod kinematics;

use std::array;
use std::f64::consts::TAU;
use std::time::Duration;

use self::kinematics::{Angles, Kinematics};
use super::{Basis, Build, Driver, Fix, Profile};
use crate::motion::{Dynamics, Step};
use crate::wire::Wire;
use crate::{ArmError, ArmPoint, JointSettings, MachineSettings, Result};

pub(super) const STS3215: i32 = 777;
pub(super) const FIRMWARE_NAME: &str = "SO-101 (Feetech STS3215)";
/// The gripper, servo 6, is left alone.
const JOINTS: usize = 5;
const TICKS_PER_RADIAN: f64 = 4096.0 / TAU;
/// Half of the servos' strength, in thousandths: enough to carry the arm, and kinder to the glass.
const TORQUE_LIMIT: u16 = 500;

const DYNAMICS: Dynamics = Dynamics::stopping_after_each_move(100.0, 500.0);
const GOAL_PERIOD: Duration = Duration::from_millis(10);
/// Under its own weight a joint rests short of its goal by up to this much.
const SAG_TICKS: i32 = 20;
/// A joint this near its goal has arrived, without waiting to see it stand still.
const ARRIVED_TICKS: i32 = 1;
const SETTLING_TIME: Duration = Duration::from_secs(1);
/// The pace of the one move that is not a straight line: about 35° a second.
const UNFOLDING_TICKS_PER_GOAL: i32 = 4;

type Ticks = [i32; JOINTS];

pub(super) struct So101 {
    kinematics: Kinematics,
    joints: JointSettings,
    park: ArmPoint,
    /// Where the last move ended, and the goals that took it there.
    target: ArmPoint,
    goal: Ticks,
}

impl So101 {
    pub fn connect(wire: &mut Wire, settings: &MachineSettings) -> Result<(Self, Fix)> {
        for id in 1..=JOINTS as u8 {
            if bus::read(wire, id, bus::MODEL, 2)?.word() != STS3215 {
                return Err(ArmError::Unsuitable(format!(
                    "servo {id} is not an STS3215. Check `machine.kind` in rig.toml"
                )));
            }
            if bus::read(wire, id, bus::MODE, 1)?.word() != 0 {
                return Err(ArmError::Unsuitable(format!(
                    "servo {id} is not in position mode. Set its mode to 0"
                )));
            }
        }
        let joints = settings.joints.unwrap_or_default();
        let kinematics = Kinematics { stylus_mm: joints.stylus_mm };
        let mut arm =
            Self { kinematics, joints, park: settings.park, target: settings.park, goal: [0; JOINTS] };
        let position = arm.halt(wire)?.position;
        Ok((arm, Fix { position, basis: Basis::Measured }))
    }

    fn angles(&self, ticks: Ticks) -> Angles {
        array::from_fn(|joint| {
            f64::from(ticks[joint] - i32::from(self.joints.zero_ticks[joint])) / TICKS_PER_RADIAN
        })
    }

    fn tip(&self, ticks: Ticks) -> ArmPoint {
        self.kinematics.tip(self.angles(ticks))
    }

    /// The goals that put the tip nearest to `tip`. A tick is 0.4 mm at full reach, and rounding each
    /// joint by itself would let their errors add up.
    fn goal_for(&self, tip: ArmPoint) -> Result<Ticks> {
        let angles = self.kinematics.angles(tip).ok_or(ArmError::Unreachable(tip))?;
        let below: Ticks = array::from_fn(|joint| {
            (angles[joint] * TICKS_PER_RADIAN).floor() as i32 + i32::from(self.joints.zero_ticks[joint])
        });
        let roundings = (0..16).map(|ups: i32| array::from_fn(|joint| below[joint] + (ups >> joint & 1)));
        roundings
            .filter(|ticks: &Ticks| ticks.iter().all(|tick| (0..4096).contains(tick)))
            .min_by(|a, b| self.tip(*a).distance(tip).total_cmp(&self.tip(*b).distance(tip)))
            .ok_or(ArmError::Unreachable(tip))
    }

    /// Sends one goal a period, then waits for the servos, which lag. A host that stalls only slows it.
    fn follow(&mut self, wire: &mut Wire, goals: &[Ticks]) -> Result<()> {
        for &goal in goals {
            self.set_goal(wire, goal)?;
            wire.pause(GOAL_PERIOD)?;
        }
        let deadline = wire.after(SETTLING_TIME);
        let mut previous = None;
        loop {
            let present = present(wire, true)?;
            let short_by = widest_gap(present, self.goal);
            if short_by <= ARRIVED_TICKS || (short_by <= SAG_TICKS && previous == Some(present)) {
                return Ok(());
            }
            if wire.now() >= deadline {
                return Err(ArmError::Misplaced {
                    expected: self.tip(self.goal),
                    reported: self.tip(present),
                });
            }
            previous = Some(present);
            // Writes are not answered, so the last one may have been lost.
            self.set_goal(wire, self.goal)?;
            wire.pause(GOAL_PERIOD)?;
        }
    }

    fn set_goal(&mut self, wire: &mut Wire, goal: Ticks) -> Result<()> {
        self.goal = goal;
        bus::write_all(wire, bus::GOAL_POSITION, &goal.map(|tick| (tick as u16).to_le_bytes()))
    }

    /// Holds the arm where it is. The goal goes first, or the arm would leap to an old one.
    fn engage(&mut self, wire: &mut Wire, present: Ticks) -> Result<()> {
        // Zero acceleration and speed mean the highest: the pace is set by the stream of goals.
        let goals =
            present.map(|tick| (tick as u16).to_le_bytes()).map(|[low, high]| [0, low, high, 0, 0, 0, 0]);
        for _ in 0..2 {
            bus::write_all(wire, bus::ACCELERATION, &goals)?;
            bus::write_all(wire, bus::TORQUE_LIMIT, &[TORQUE_LIMIT.to_le_bytes(); JOINTS])?;
        }
        if bus::read(wire, 1, bus::GOAL_POSITION, 2)?.word() != present[0] {
            return Err(ArmError::ServoSilent { id: 1 });
        }
        self.goal = present;
        bus::write_all(wire, bus::TORQUE_ON, &[[1]; JOINTS])
    }

    /// Brings an arm that was left slack to point straight down, without lowering its tip on the way.
    fn unfold(&mut self, wire: &mut Wire) -> Result<()> {
        let (start, tip) = (self.goal, self.tip(self.goal));
        if self.goal_for(tip).is_ok_and(|upright| widest_gap(start, upright) <= 2 * SAG_TICKS) {
            self.target = tip;
            return Ok(());
        }
        let lowest = tip.z.min(self.park.z) - 0.5;
        for end_tip in [tip.xy().at(tip.z.max(self.park.z)), self.park] {
            let Ok(end) = self.goal_for(end_tip) else { continue };
            let count = widest_gap(start, end) / UNFOLDING_TICKS_PER_GOAL + 1;
            let between = |index: i32| {
                array::from_fn(|joint| start[joint] + (end[joint] - start[joint]) * index / count)
            };
            let goals: Vec<Ticks> = (1..=count).map(between).collect();
            if goals.iter().all(|&goal| self.tip(goal).z >= lowest) {
                self.target = end_tip;
                return self.follow(wire, &goals);
            }
        }
        let problem = "the arm cannot unfold from where it lies without dipping. Switch it off, hold it with the \
                       stylus pointing down, and start again; check `machine.joints` and `machine.park` in rig.toml";
        Err(ArmError::Unsuitable(problem.to_owned()))
    }
}

impl Driver for So101 {
    fn profile(&self) -> Profile {
        // Arrival is judged joint by joint, as each move ends.
        Profile {
            firmware: FIRMWARE_NAME.to_owned(),
            dynamics: DYNAMICS,
            build: Build::ServoArm,
            tolerance_mm: 25.0,
        }
    }

    fn queue(&mut self, wire: &mut Wire, steps: &[Step], _deadline: Duration) -> Result<()> {
        if !is_engaged(wire)? {
            return Err(ArmError::Rebooted);
        }
        let mut position = self.target;
        let mut paths = Vec::new();
        for &step in steps {
            let tips = DYNAMICS.sample(position, step, GOAL_PERIOD);
            paths.push(tips.into_iter().map(|tip| self.goal_for(tip)).collect::<Result<Vec<_>>>()?);
            position = step.target().unwrap_or(position);
        }
        self.target = position;
        paths.iter().filter(|goals| !goals.is_empty()).try_for_each(|goals| self.follow(wire, goals))
    }

    fn wait_until(&mut self, wire: &mut Wire, _deadline: Duration) -> Result<ArmPoint> {
        Ok(self.tip(present(wire, true)?))
    }

    fn halt(&mut self, wire: &mut Wire) -> Result<Fix> {
        let basis = if is_engaged(wire)? { Basis::Continued } else { Basis::Measured };
        let mut present = present(wire, false)?;
        // Holding a sagging arm where it is would let it sag as far again, perhaps into the glass.
        if basis == Basis::Continued && widest_gap(present, self.goal) <= SAG_TICKS {
            present = self.goal;
        }
        self.engage(wire, present)?;
        self.unfold(wire)?;
        Ok(Fix { position: self.target, basis })
    }
}

/// Servos let go when their power dips.
fn is_engaged(wire: &mut Wire) -> Result<bool> {
    (1..=JOINTS as u8)
        .try_fold(true, |all, id| Ok(all && bus::read(wire, id, bus::TORQUE_ON, 1)?.word() == 1))
}

fn present(wire: &mut Wire, heed_faults: bool) -> Result<Ticks> {
    let mut ticks = [0; JOINTS];
    for (id, tick) in (1..).zip(&mut ticks) {
        let reading = bus::read(wire, id, bus::PRESENT_POSITION, 2)?;
        if heed_faults && reading.status != 0 {
            return Err(ArmError::Alarm(format!("servo {id} {}", explain(reading.status))));
        }
        *tick = reading.word().clamp(0, 4095);
    }
    Ok(ticks)
}

fn widest_gap(a: Ticks, b: Ticks) -> i32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max().unwrap_or_default()
}

fn explain(status: u8) -> &'static str {
    match status.trailing_zeros() {
        0 => "has the wrong voltage. Check the power supply",
        1 => "has an encoder fault. Switch the arm off and on",
        2 => "is too hot. Let it cool",
        _ => "is overloaded. Clear what is in the arm's way",
    }
}
