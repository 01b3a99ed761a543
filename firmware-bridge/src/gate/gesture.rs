//! Plans strokes so that the phone feels what was asked for, in the least time.

use std::time::Duration;

use super::plan::Plan;
use super::press::{Linger, Plunge};
use crate::motion::Step;
use crate::{ArmError, ArmPoint, ArmXy, GlassPlane, Glide, Lift, PenSettings, Result, Stroke};

const MOST_STROKES: usize = 256;
const MOST_GLIDES: usize = 256;
const LONGEST_HOLD: Duration = Duration::from_secs(60);
const SLOWEST_GLIDE_MM_S: f64 = 1.0;

/// Android takes a contact this long for a long press.
const LONG_PRESS_S: f64 = 0.4;
/// Shorter than that, because a phone senses the tip a little before it reaches the glass.
const LONGEST_TAP_S: f64 = 0.32;
/// Phones join two taps that are 40 to 300 ms apart. These leave a margin at each end.
const SHORTEST_GAP_S: f64 = 0.08;
const LONGEST_GAP_S: f64 = 0.28;
/// Between the taps of a double tap, a pen is given this share of its time to rise.
const QUICK_PEN_SHARE: f64 = 2.0 / 3.0;

/// A fling holds its speed until it is this far above the plane.
const FLING_CLEAR_MM: f64 = 0.4;
const LONGEST_RUN_OUT_MM: f64 = 30.0;
const STEEPEST_FLING_SLOPE: f64 = 0.25;

const FASTER_Z: &str = "Raise the Z axis's speed and acceleration in the firmware";

impl Plan<'_> {
    pub fn touch(&mut self, strokes: &[Stroke]) -> Result<()> {
        check_sizes(strokes)?;
        let mut hopping = false;
        for (index, stroke) in strokes.iter().enumerate() {
            let end = stroke.path.last().map_or(stroke.start, |glide| glide.to);
            let follower = strokes.get(index + 1).filter(|_| stroke.quick_follow);
            if let Some(next) = follower {
                self.check_double_tap(end, next.start)?;
            }
            stroke.path.iter().try_for_each(|glide| self.limits.check_within(glide.to))?;
            if !hopping {
                self.travel(stroke.start)?;
            }
            hopping = follower.is_some_and(|next| next.start == end) && !is_fling(stroke);
            match &self.limits.settings.pen {
                Some(pen) => self.pen_stroke(stroke, pen, hopping),
                None => self.z_stroke(stroke, hopping)?,
            }
        }
        Ok(())
    }

    /// The shortest contact that the machine can make, in seconds.
    pub fn shortest_contact(&self) -> f64 {
        match &self.limits.settings.pen {
            Some(_) => self.dynamics.dwell_step.as_secs_f64(),
            None => 2.0 * self.press_from(self.limits.margins.hover).seconds_below(),
        }
    }

    /// Refuses if the stylus cannot leave the glass at `from` and be back on it at `to` in time.
    pub fn check_double_tap(&self, from: ArmXy, to: ArmXy) -> Result<()> {
        let (margins, in_place) = (self.limits.margins, from == to);
        let (one_way, remedy) = match &self.limits.settings.pen {
            Some(pen) => {
                (pen_rise(pen, in_place).as_secs_f64(), "Use a faster pen, with a lower `settle_ms`")
            }
            None if in_place => (self.press_from(margins.just_clear).seconds_above(), FASTER_Z),
            None => (self.press_from(margins.hover).seconds_above(), FASTER_Z),
        };
        let travel = self.dynamics.seconds(from.at(0.0), &[Step::Travel(to.at(0.0))])[0];
        check_time("a double tap", 2.0 * one_way + travel, LONGEST_GAP_S, remedy)
    }

    /// A pen line waits for motion to end, so a pen always leaves the glass at rest.
    fn pen_stroke(&mut self, stroke: &Stroke, pen: &PenSettings, hop: bool) {
        let (hold, rest) = holds(stroke);
        // The pen meets the glass before the end of its stroke, and that time counts towards the hold.
        let overlap = (pen.settle() / 3).min(hold / 2);
        self.steps.extend([Step::PenDown, Step::Dwell(pen.settle() + hold - overlap)]);
        for glide in &stroke.path {
            self.move_to(glide.to.at(self.position.z), glide.speed_mm_s);
        }
        if !rest.is_zero() {
            self.steps.push(Step::Dwell(rest));
        }
        self.steps.extend([Step::PenUp, Step::Dwell(pen_rise(pen, hop))]);
    }

    fn z_stroke(&mut self, stroke: &Stroke, hop: bool) -> Result<()> {
        let glass = self.limits.known_glass().ok_or(ArmError::NoGlass)?;
        let (hold, rest) = holds(stroke);
        let bottom = self.pressed(glass, stroke.start)?;
        let down = self.press_from(self.position.z - glass.z_at(stroke.start));
        let arrival = down.linger(hold, if stroke.path.is_empty() { 2 } else { 1 });
        if stroke.path.is_empty() && hold.as_secs_f64() < LONG_PRESS_S {
            check_time("a tap", self.shortest_contact(), LONGEST_TAP_S, FASTER_Z)?;
        }
        self.descend(bottom.z, down.speed_mm_s, arrival);
        if !stroke.path.is_empty() {
            self.steps.push(Step::Confirm);
        }
        self.pause(arrival);

        for (index, &glide) in stroke.path.iter().enumerate() {
            let end = self.pressed(glass, glide.to)?;
            if is_fling(stroke) && index + 1 == stroke.path.len() {
                self.fling(glass, glide);
            } else {
                self.move_to(end, glide.speed_mm_s);
            }
        }

        let end = self.position.xy();
        let top = if hop { glass.z_at(end) + self.limits.margins.just_clear } else { f64::INFINITY };
        let top = top.min(self.limits.travel_height(end));
        let up = self.press_from(top - glass.z_at(end));
        let departure = match arrival {
            Linger::Creep { .. } if stroke.path.is_empty() => arrival,
            _ => up.linger(rest, 1),
        };
        self.pause(departure);
        self.ascend(top.max(self.position.z), up.speed_mm_s, departure);
        Ok(())
    }

    /// Takes off like an aeroplane: the tip crosses the surface at the glide's end, still at speed, and
    /// brakes in the air. Each bend is gentle enough for the controller not to slow down.
    fn fling(&mut self, glass: GlassPlane, glide: Glide) {
        let from = self.position.xy();
        let length = from.distance(glide.to);
        if length < 1.0 {
            return;
        }
        let depth = self.limits.margins.press;
        let speed = glide.speed_mm_s.min(self.dynamics.top_speed(from.at(0.0), glide.to.at(0.0)));
        let [x_acceleration, y_acceleration, z_acceleration] = self.dynamics.acceleration_mm_s2;
        // `beyond` is measured along the glide from its end, and `height` from the plane.
        let point = |beyond: f64, height: f64| {
            let position = from.towards(glide.to, 1.0 + beyond / length);
            position.at(glass.z_at(position) + height)
        };
        let mut slope = depth / length;
        if let Some(deviation) = self.dynamics.junction_deviation_mm {
            let gentle =
                (8.0 * z_acceleration * deviation).sqrt().min(self.dynamics.speed_mm_s[2] / 2.0) / speed;
            let ramp = (depth / gentle.min(STEEPEST_FLING_SLOPE)).min(length * 0.6);
            self.move_to(point(-ramp, -depth), speed);
            self.move_to(point(0.0, 0.0), speed);
            slope = 2.0 * depth / ramp;
        }
        let braking = speed.powi(2) / (2.0 * x_acceleration.min(y_acceleration));
        let mut run_out = (FLING_CLEAR_MM / slope + braking).min(LONGEST_RUN_OUT_MM);
        while run_out > 0.0 && !self.limits.settings.contains(point(run_out, 0.0).xy()) {
            run_out = (run_out - 1.0).max(0.0);
        }
        let end = point(run_out, run_out * slope);
        self.move_to(end.xy().at(end.z.min(self.limits.settings.park.z)), speed);
    }

    fn pressed(&self, glass: GlassPlane, at: ArmXy) -> Result<ArmPoint> {
        let z = glass.z_at(at) - self.limits.margins.press;
        self.limits.check_descent(at, z)?;
        Ok(at.at(z))
    }

    /// The move between `height_mm` and the press depth, slow enough for the phone to feel a hop.
    fn press_from(&self, height_mm: f64) -> Plunge {
        self.plunge(height_mm, self.limits.margins.press, 2.0 * height_mm / SHORTEST_GAP_S)
    }
}

fn is_fling(stroke: &Stroke) -> bool {
    stroke.lift == Lift::InMotion && !stroke.path.is_empty()
}

/// The time to stay still before the path and after it. With no path they are one.
fn holds(stroke: &Stroke) -> (Duration, Duration) {
    match stroke.lift {
        Lift::AtRest(rest) if stroke.path.is_empty() => (stroke.hold + rest, Duration::ZERO),
        Lift::AtRest(rest) => (stroke.hold, rest),
        Lift::InMotion => (stroke.hold, Duration::ZERO),
    }
}

fn pen_rise(pen: &PenSettings, hop: bool) -> Duration {
    if hop {
        pen.settle().mul_f64(QUICK_PEN_SHARE).max(Duration::from_secs_f64(SHORTEST_GAP_S))
    } else {
        pen.settle()
    }
}

fn check_time(gesture: &'static str, needed_s: f64, allowed_s: f64, remedy: &'static str) -> Result<()> {
    if needed_s <= allowed_s {
        return Ok(());
    }
    let ms = |seconds: f64| (seconds * 1000.0).round() as u32;
    Err(ArmError::TooSlow { gesture, needed_ms: ms(needed_s), allowed_ms: ms(allowed_s), remedy })
}

fn check_sizes(strokes: &[Stroke]) -> Result<()> {
    let too_long = |stroke: &Stroke| {
        stroke.hold > LONGEST_HOLD || matches!(stroke.lift, Lift::AtRest(rest) if rest > LONGEST_HOLD)
    };
    let too_slow = |glide: &Glide| glide.speed_mm_s < SLOWEST_GLIDE_MM_S || glide.speed_mm_s.is_nan();
    let problem = if strokes.len() > MOST_STROKES || strokes.iter().any(|s| s.path.len() > MOST_GLIDES) {
        "a gesture has at most 256 strokes, each of at most 256 straight parts"
    } else if strokes.iter().any(too_long) {
        "the stylus rests on the glass for at most 60 seconds"
    } else if strokes.iter().flat_map(|stroke| &stroke.path).any(too_slow) {
        "a swipe moves at 1 mm/s or more"
    } else {
        return Ok(());
    };
    Err(ArmError::BadRequest(problem))
}
