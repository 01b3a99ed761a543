//! The bench that the phone lies on, with what people leave on benches.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::shape::{Shape, mottle};
use super::sprite::{Colour, Sprite, shade};

/// Height of the table in the world: a phone's thickness under the glass.
pub const TABLE_Z_MM: f64 = -8.0;

/// Grey laminate, pine, a green mat and walnut, each with the strength of its grain.
const SURFACES: [(Colour, f32); 4] = [
    ([138.0, 134.0, 138.0], 0.025),
    ([150.0, 124.0, 88.0], 0.08),
    ([78.0, 104.0, 90.0], 0.03),
    ([98.0, 76.0, 58.0], 0.11),
];

/// Paints the table in world X and Y.
pub fn table(random: &mut impl Rng) -> Sprite {
    let top = Shape::rounded_box([0.0; 2], [480.0, 340.0], 0.0);
    let mut sprite = Sprite::new(top, 2.0);
    let &(colour, grain) = SURFACES.choose(random).unwrap_or(&SURFACES[0]);
    let seed = random.random();
    sprite.paint(top, |at| {
        let light = mottle(at, [130.0, 95.0], seed);
        let texture =
            mottle([at[0], at[1] + 5.0 * light], [45.0, 1.6], seed) + 0.5 * mottle(at, [1.3, 0.8], !seed);
        let [red, green, blue] = shade(colour, 1.0 + 0.14 * light + grain * texture);
        [red + 4.0 * light, green, blue - 5.0 * light]
    });
    add_wear(&mut sprite, colour, random);
    add_clutter(&mut sprite, random);
    sprite
}

fn add_wear(sprite: &mut Sprite, colour: Colour, random: &mut impl Rng) {
    for _ in 0..40 {
        let from = [random.random_range(-170.0..170.0), random.random_range(-100.0..100.0)];
        if random.random_bool(0.7) {
            sprite.shadow(
                Shape::disc(from, random.random_range(0.4..1.5)),
                0.8,
                random.random_range(0.2..0.6),
            );
        } else {
            let to = from.map(|mm| mm + random.random_range(-14.0..14.0));
            sprite.fill(Shape::rod(from, to, 0.2), shade(colour, 1.25));
        }
    }
}

/// A paper label on one side, which is bright and square like a display; a pen and screws on the other.
fn add_clutter(sprite: &mut Sprite, random: &mut impl Rng) {
    let side = if random.random() { 1.0 } else { -1.0 };
    let label = [side * random.random_range(125.0..140.0), random.random_range(-55.0..55.0_f32)];
    let turn = random.random_range(-0.4..0.4);
    let paper = Shape::rounded_box(label, [38.0, 50.0], 0.5).turned(turn);
    sprite.shadow(paper, 2.5, 0.4);
    sprite.fill(paper, [188.0, 184.0, 160.0]);
    for line in -2..=2 {
        let writing = [random.random_range(12.0..27.0), 0.7];
        let centre = [label[0], label[1] + 7.0 * line as f32];
        sprite.fill(Shape::rounded_box(centre, writing, 0.3).turned(turn), [70.0, 76.0, 110.0]);
    }
    let [nib, cap] = [-60.0, 65.0].map(|y| [-side * random.random_range(115.0..150.0), y]);
    sprite.shadow(Shape::rod(nib, cap, 11.0), 6.0, 0.5);
    sprite.fill(Shape::rod(nib, cap, 8.0), [30.0, 44.0, 96.0]);
    sprite.fill(Shape::rod(nib, cap, 1.2), [110.0, 124.0, 170.0]);
    for y in [-72.0, 72.0] {
        let centre = [-side * 102.0, y];
        sprite.shadow(Shape::disc(centre, 8.0), 3.0, 0.5);
        screw(sprite, centre, 6.5);
    }
}

/// Paints the head of a socket screw.
pub fn screw(sprite: &mut Sprite, centre: [f32; 2], diameter: f32) {
    sprite.fill(Shape::disc(centre, diameter), [34.0, 33.0, 35.0]);
    sprite.paint(Shape::disc(centre, diameter * 0.85), |at| {
        shade([138.0, 138.0, 142.0], 1.0 + (at[0] - centre[0] + at[1] - centre[1]) / diameter)
    });
    sprite.fill(Shape::disc(centre, diameter * 0.42), [24.0, 24.0, 27.0]);
}
