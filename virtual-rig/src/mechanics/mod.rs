//! From turning motors to a tip in the world, by way of end stops, backlash, skew and a mounting.

mod mount;
mod pen;
mod warp;

use nalgebra::Vector2;
use rand::Rng;

use crate::firmware::{Drive, Vector};
use crate::optics::PhonePose;
use mount::Mount;
pub(crate) use pen::Pen;
use warp::Warp;

/// How far above the glass the tip is at `park`.
const PARK_HEIGHT_MM: f64 = 5.0;
const OUT_OF_SQUARE_DEG: f64 = 0.3;
/// How far outside the ranges that the user noted the end stops are.
const OVERTRAVEL_MM: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Linkage {
    Gantry,
    /// An arm on a base at machine X0 Y0.
    Jointed,
    /// Jointed too, but mounted as a gantry is.
    Delta,
}

/// Limit switches, one on each axis.
#[derive(Clone, Copy)]
pub(crate) enum Switches {
    None,
    /// At the positive ends, as GRBL has them.
    AtMaximum([f64; 3]),
    /// At the negative ends, as a printer has them.
    AtMinimum([f64; 3]),
}

/// How a machine is built and set up. Lengths are mm in its own coordinates, as they are once it has homed.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub linkage: Linkage,
    pub switches: Switches,
    pub pen: Option<Pen>,
    pub x_range: [f64; 2],
    pub y_range: [f64; 2],
    pub park: [f64; 3],
    /// Over the nominal middle of the display.
    pub centre: [f64; 2],
}

pub(crate) struct Mechanics {
    frame: Frame,
    mount: Mount,
    warp: Option<Warp>,
    /// Where the belts are, minus where the motors would have them: every step ever lost.
    slip: Vector,
    belts: Vector,
    /// Trails the belts by up to half of the backlash.
    head: Vector,
    /// How far the pen has dropped, from 0 to 1.
    pen_drop: f64,
    pen_lowering: bool,
}

impl Mechanics {
    pub fn new(frame: Frame, phone: &PhonePose, random: &mut impl Rng) -> Self {
        let mount = Mount::new(&frame, phone, random);
        let warp = (frame.linkage != Linkage::Gantry).then(|| Warp::new(phone, mount.towards_base(), random));
        let park = frame.park.into();
        Self {
            frame,
            mount,
            warp,
            slip: Vector::zeros(),
            belts: park,
            head: park,
            pen_drop: 0.0,
            pen_lowering: false,
        }
    }

    /// Follows the motors for one tick. False if nothing moved.
    pub fn follow(&mut self, drive: &Drive) -> bool {
        let before = (self.belts, self.pen_drop);
        self.belts = self.within_end_stops(drive.motors + self.slip);
        if self.belts != drive.motors + self.slip {
            self.slip = self.belts - drive.motors;
        }
        let play = if self.frame.linkage == Linkage::Gantry { 0.1 } else { 0.3 } / 2.0;
        self.head = self.head.zip_map(&self.belts, |head, belt| head.clamp(belt - play, belt + play));
        if let Some(pen) = self.frame.pen {
            self.pen_lowering = pen.target(drive.pen_output) > 0.5;
            self.pen_drop = pen.follow(self.pen_drop, drive.pen_output);
        }
        before != (self.belts, self.pen_drop)
    }

    /// Moves the head without the controller's knowing.
    pub fn slip_by(&mut self, sideways_mm: Vector2<f64>) {
        self.slip += sideways_mm.push(0.0);
    }

    /// Where the tip would be in the world if nothing were in its way, given the height of the glass under it.
    pub fn tip(&self, glass_z: impl Fn(Vector) -> Option<f64>) -> Vector {
        let holder = self.to_world(self.head);
        let dropped = holder.z - self.pen_drop * pen::STROKE_MM;
        let resting = glass_z(holder).map_or(dropped, |glass| (glass - pen::PRESS_MM).min(holder.z));
        Vector::new(holder.x, holder.y, dropped.max(resting))
    }

    /// Whether a two-position pen has been told to rise.
    pub fn pen_is_rising(&self) -> bool {
        self.frame.pen.is_some() && !self.pen_lowering
    }

    pub fn switches_closed(&self) -> [bool; 3] {
        [0, 1, 2].map(|axis| match self.frame.switches {
            Switches::None => false,
            Switches::AtMaximum(at) => self.belts[axis] >= at[axis],
            Switches::AtMinimum(at) => self.belts[axis] <= at[axis],
        })
    }

    /// The world direction from the head to the arm's base, in degrees anticlockwise from X.
    pub fn reaches_from_deg(&self, tip: Vector) -> f64 {
        let direction = match self.frame.linkage {
            Linkage::Jointed => (self.mount.to_world(Vector::zeros()) - tip).xy(),
            Linkage::Gantry | Linkage::Delta => self.mount.towards_base(),
        };
        direction.y.atan2(direction.x).to_degrees()
    }

    pub fn to_world(&self, head: Vector) -> Vector {
        let skew = (head.y - self.frame.centre[1]) * OUT_OF_SQUARE_DEG.to_radians().sin();
        let world = self.mount.to_world(head + Vector::x() * skew);
        self.warp.as_ref().map_or(world, |warp| world + warp.at(world.xy()))
    }

    fn within_end_stops(&self, belts: Vector) -> Vector {
        if self.frame.linkage != Linkage::Gantry {
            return belts;
        }
        let Frame { x_range, y_range, park, .. } = self.frame;
        let clamp =
            |value: f64, [low, high]: [f64; 2]| value.clamp(low - OVERTRAVEL_MM, high + OVERTRAVEL_MM);
        let z_range = [park[2] - 10.0, park[2] + 20.0];
        Vector::new(clamp(belts.x, x_range), clamp(belts.y, y_range), clamp(belts.z, z_range))
    }
}
