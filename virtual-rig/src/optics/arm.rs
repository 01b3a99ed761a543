//! The arm in front of the screen. Its sprites have their origin over the stylus and X towards the base.

use std::time::Duration;

use nalgebra::Vector3;
use opencv::core::Rect;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::ArmPose;
use super::projection::{Plane, Projection};
use super::shape::{Shape, mottle};
use super::sprite::{Colour, Sprite, shade};
use super::table::screw;

const CARRIAGE_MM: f32 = 30.0;
const BEAM_WIDTH_MM: f32 = 20.0;
/// Long enough to leave the picture from anywhere over the phone.
const BEAM_LENGTH_MM: f32 = 320.0;
/// Of both carriage and beam, over the nominal glass.
const HEIGHT_MM: f64 = 40.0;
const TIP_DIAMETER_MM: f32 = 7.0;
/// Room around each part for motion blur.
const MARGIN_MM: f32 = 2.2;
/// Coarser than the camera's pixels, because the arm is nearer than the plane of focus.
const TEXELS_PER_MM: f32 = 3.5;
/// The stylus is drawn as a pile of discs this far apart.
const SLICE_MM: f64 = 3.0;
const PLASTICS: [Colour; 3] = [[46.0, 47.0, 52.0], [36.0, 58.0, 112.0], [150.0, 148.0, 138.0]];

/// The painted parts of the arm.
pub struct Arm {
    beam: Sprite,
    carriage: Sprite,
    tip: Sprite,
    shaft: Sprite,
    shadow: Sprite,
    /// From under the carriage to its shadow, in the world.
    shadow_offset_mm: [f64; 3],
}

impl Arm {
    pub fn new(random: &mut impl Rng) -> Self {
        let (sin, cos) = random.random_range(0.0..std::f64::consts::TAU).sin_cos();
        Self {
            beam: beam(random.random()),
            carriage: carriage(*PLASTICS.choose(random).unwrap_or(&PLASTICS[0]), random.random()),
            tip: stylus_slice(TIP_DIAMETER_MM, [38.0, 38.0, 40.0]),
            shaft: stylus_slice(TIP_DIAMETER_MM - 0.5, [112.0, 112.0, 116.0]),
            shadow: shadow(),
            shadow_offset_mm: [18.0 * cos, 18.0 * sin, 0.0],
        }
    }

    /// Draws the shadow, the stylus and the arm over a BGR frame. Returns the areas touched.
    pub fn draw(
        &self,
        frame: &mut [u8],
        projection: &Projection,
        pose: &ArmPose,
        shutter: Duration,
    ) -> Vec<Rect> {
        let [x, y, tip_z] = pose.tip_mm;
        let at_height = |z: f64| Plane::level([x, y, z], pose.reaches_from_deg);
        let ground = at_height(0.0);
        let travel = Vector3::from(pose.velocity_mm_s) * shutter.as_secs_f64();
        let travel = travel.cap_magnitude(f64::from(2.0 * MARGIN_MM));
        let smear = [ground.x_axis, ground.y_axis].map(|axis| travel.dot(&axis) as f32);

        let mut touched = self.shadow.draw(frame, projection, &ground.shifted(self.shadow_offset_mm));
        let mut draw = |sprite: &Sprite, heights: &[f64]| {
            let smeared = (smear != [0.0; 2]).then(|| sprite.smeared(smear));
            for &z in heights {
                touched.extend(smeared.as_ref().unwrap_or(sprite).draw(frame, projection, &at_height(z)));
            }
        };
        let slices = (1..16).map(|slice| tip_z + f64::from(slice) * SLICE_MM).filter(|&z| z < HEIGHT_MM);
        draw(&self.tip, &[tip_z + SLICE_MM / 2.0]);
        draw(&self.shaft, &slices.skip(1).collect::<Vec<_>>());
        draw(&self.beam, &[HEIGHT_MM]);
        draw(&self.carriage, &[HEIGHT_MM]);
        touched
    }
}

fn beam_outline() -> Shape {
    Shape::rounded_box([BEAM_LENGTH_MM / 2.0, 0.0], [BEAM_LENGTH_MM, BEAM_WIDTH_MM], 0.0)
}

fn carriage_outline() -> Shape {
    Shape::rounded_box([0.0; 2], [CARRIAGE_MM; 2], 1.5)
}

/// A brushed aluminium extrusion with a toothed belt in its slot and the stylus's earth wire tied on.
fn beam(seed: u32) -> Sprite {
    let mut sprite = Sprite::new(beam_outline().grown(MARGIN_MM), TEXELS_PER_MM);
    sprite.fill(beam_outline(), [74.0, 74.0, 78.0]);
    sprite.paint(beam_outline().grown(-0.7), |at| {
        let sheen = 0.16 * mottle(at, [70.0, 30.0], seed) + 0.07 * mottle(at, [25.0, 0.5], seed);
        shade([142.0, 144.0, 150.0], 1.0 + sheen + at[1] * 0.008)
    });
    let slot = Shape::rounded_box([BEAM_LENGTH_MM / 2.0, 0.0], [BEAM_LENGTH_MM, 6.0], 0.0);
    sprite.paint(slot, |[x, _]| shade([36.0, 36.0, 38.0], 1.0 + 0.25 * (x * std::f32::consts::PI).sin()));
    let wire = |step: u8| [f32::from(step) * 5.0, 6.2 + 1.8 * (f32::from(step) * 0.4).sin()];
    for step in 0..63 {
        sprite.fill(Shape::rod(wire(step), wire(step + 1), 1.6), [140.0, 36.0, 30.0]);
    }
    for x in [42.0, 104.0, 166.0, 228.0] {
        screw(&mut sprite, [x + 20.0, -6.2], 4.5);
        sprite.fill(Shape::rounded_box([x, 0.0], [2.5, BEAM_WIDTH_MM], 0.3), [26.0, 26.0, 28.0]);
    }
    sprite
}

/// A printed block with four screws and the top of the stylus in its collar.
fn carriage(plastic: Colour, seed: u32) -> Sprite {
    let mut sprite = Sprite::new(carriage_outline().grown(MARGIN_MM), TEXELS_PER_MM);
    sprite.paint(carriage_outline(), |[x, y]| shade(plastic, 1.0 + (x + y) * 0.02));
    sprite.paint(carriage_outline().grown(-1.0), |at| {
        shade(plastic, 1.0 + 0.1 * mottle(at, [9.0, 0.6], seed) - at[0] * 0.006)
    });
    for centre in [[-10.5, -10.5], [10.5, -10.5], [-10.5, 10.5], [10.5, 10.5]] {
        screw(&mut sprite, centre, 5.0);
    }
    sprite.shadow(Shape::disc([0.6, 0.6], 13.0), 2.5, 0.6);
    sprite.paint(Shape::disc([0.0; 2], 11.0), |[x, y]| shade([150.0, 126.0, 66.0], 1.0 + (x - y) * 0.04));
    screw(&mut sprite, [0.0; 2], TIP_DIAMETER_MM);
    for (from, to) in [([1.5, 1.5], [7.0, 3.0]), ([7.0, 3.0], [14.2, 7.6])] {
        sprite.fill(Shape::rod(from, to, 1.6), [140.0, 36.0, 30.0]);
    }
    sprite
}

fn stylus_slice(diameter: f32, colour: Colour) -> Sprite {
    let disc = Shape::disc([0.0; 2], diameter);
    let mut sprite = Sprite::new(disc.grown(MARGIN_MM), TEXELS_PER_MM);
    sprite.paint(disc, |[x, y]| shade(colour, 1.0 + 0.5 * (x + y) / diameter));
    sprite
}

fn shadow() -> Sprite {
    const PENUMBRA_MM: f32 = 10.0;
    const OPACITY: f32 = 0.14;
    let extent =
        Shape::rounded_box([BEAM_LENGTH_MM / 2.0, 0.0], [BEAM_LENGTH_MM + CARRIAGE_MM, CARRIAGE_MM], 0.0);
    let mut sprite = Sprite::new(extent.grown(PENUMBRA_MM / 2.0), 1.0);
    let beyond_carriage = [(BEAM_LENGTH_MM + CARRIAGE_MM) / 2.0, 0.0];
    sprite.shadow(
        Shape::rounded_box(beyond_carriage, [BEAM_LENGTH_MM, BEAM_WIDTH_MM], 0.0),
        PENUMBRA_MM,
        OPACITY,
    );
    sprite.shadow(carriage_outline(), PENUMBRA_MM, OPACITY);
    sprite
}
