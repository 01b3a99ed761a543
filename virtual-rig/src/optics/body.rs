//! The phone around its display, in mm from the display's top left.

use super::shape::Shape;
use super::sprite::{Colour, Sprite, shade};

/// An unlit panel still reflects the room.
const DARK_GLASS: Colour = [17.0, 20.0, 23.0];

/// The outlines of a phone. A tall display fills the front and has round corners; a 9:16 one is
/// square, between a brow and a chin.
pub struct Body {
    pub display: Shape,
    pub front: Shape,
    display_mm: [f32; 2],
    edge_to_edge: bool,
}

impl Body {
    pub fn around(display_mm: [f64; 2]) -> Self {
        let display_mm @ [width, height] = display_mm.map(|mm| mm as f32);
        let centre = [width / 2.0, height / 2.0];
        let edge_to_edge = height / width > 1.9;
        let display = Shape::rounded_box(centre, display_mm, if edge_to_edge { 6.5 } else { 0.2 });
        let front = if edge_to_edge {
            display.grown(2.6)
        } else {
            Shape::rounded_box(centre, [width + 6.5, height + 26.0], 9.0)
        };
        Self { display, front, display_mm, edge_to_edge }
    }

    /// The phone with its screen off. Only a phone with a brow and a chin comes with a `pale` bezel.
    pub fn sprite(&self, pale: bool) -> Sprite {
        let [width, height] = self.display_mm;
        let mut sprite = Sprite::new(self.front.grown(2.5), 6.0);
        for (x, y, length) in [(-0.9, 30.0, 9.0), (-0.9, 43.0, 9.0), (0.9, 38.0, 15.0)] {
            let edge = self.front.bounds()[usize::from(x > 0.0)][0];
            sprite.fill(Shape::rounded_box([edge + x, y], [1.2, length], 0.5), [70.0, 70.0, 74.0]);
        }
        sprite.paint(self.front.grown(0.9), |[x, y]| {
            shade([74.0, 74.0, 78.0], 0.7 + 0.5 * x / width + 0.3 * y / height)
        });
        let pale = pale && !self.edge_to_edge;
        sprite.fill(self.front, if pale { [150.0, 147.0, 138.0] } else { shade(DARK_GLASS, 0.85) });
        sprite.fill(self.display.grown(0.6), DARK_GLASS);
        if !self.edge_to_edge {
            let middle = width / 2.0;
            sprite.fill(Shape::rod([middle - 6.0, -6.5], [middle + 6.0, -6.5], 1.3), [44.0, 44.0, 46.0]);
            sprite.fill(Shape::disc([middle - 12.0, -6.5], 2.6), [28.0, 30.0, 52.0]);
        }
        sprite
    }

    /// What lies on the table under and beside the phone: its shadow and its charging lead.
    pub fn surroundings(&self) -> Sprite {
        let (middle, bottom) = (self.display_mm[0] / 2.0, self.front.bounds()[1][1]);
        let [width, height] = self.display_mm;
        let extent = Shape::rounded_box([middle, height / 2.0 + 50.0], [width + 30.0, height + 150.0], 0.0);
        let mut sprite = Sprite::new(extent, 2.5);
        sprite.shadow(self.front.grown(2.5), 9.0, 0.55);
        let lead = |step: u8| [middle + (f32::from(step) * 0.45).powi(2), bottom + f32::from(step) * 9.0];
        for step in 0..12 {
            sprite.fill(Shape::rod(lead(step), lead(step + 1), 3.2), [40.0, 40.0, 42.0]);
        }
        sprite.fill(Shape::rounded_box([middle, bottom + 8.0], [10.0, 17.0], 2.0), [48.0, 48.0, 51.0]);
        sprite
    }
}
