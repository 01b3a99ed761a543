//! Outlines and textures to paint with, in mm.

/// A box with rounded corners at any angle, which also makes discs and rods.
#[derive(Clone, Copy)]
pub struct Shape {
    centre: [f32; 2],
    half_size: [f32; 2],
    radius: f32,
    /// Unit vector along the first side.
    along: [f32; 2],
}

impl Shape {
    pub fn rounded_box(centre: [f32; 2], size: [f32; 2], radius: f32) -> Self {
        Self { centre, half_size: size.map(|side| side / 2.0), radius, along: [1.0, 0.0] }
    }

    pub fn disc(centre: [f32; 2], diameter: f32) -> Self {
        Self::rounded_box(centre, [diameter; 2], diameter / 2.0)
    }

    /// A line with round ends.
    pub fn rod(from: [f32; 2], to: [f32; 2], width: f32) -> Self {
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let middle = [from[0] + dx / 2.0, from[1] + dy / 2.0];
        Self::rounded_box(middle, [dx.hypot(dy) + width, width], width / 2.0).turned(dy.atan2(dx))
    }

    pub fn turned(self, radians: f32) -> Self {
        Self { along: [radians.cos(), radians.sin()], ..self }
    }

    /// The shape with its outline moved outwards.
    pub fn grown(self, by: f32) -> Self {
        Self { half_size: self.half_size.map(|half| half + by), radius: (self.radius + by).max(0.0), ..self }
    }

    /// Low and high corners of the upright box around the shape.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let [cos, sin] = self.along.map(f32::abs);
        let [long, wide] = self.half_size;
        let reach = [long * cos + wide * sin, long * sin + wide * cos];
        [-1.0, 1.0].map(|side| [0, 1].map(|i| self.centre[i] + side * reach[i]))
    }

    /// How much of a point is inside, from 0 to 1, when the edge fades over a width of `softness`.
    pub fn coverage(&self, at: [f32; 2], softness: f32) -> f32 {
        let (dx, dy) = (at[0] - self.centre[0], at[1] - self.centre[1]);
        let [cos, sin] = self.along;
        let x = (dx * cos + dy * sin).abs() - self.half_size[0] + self.radius;
        let y = (dy * cos - dx * sin).abs() - self.half_size[1] + self.radius;
        let distance = if x > 0.0 && y > 0.0 { (x * x + y * y).sqrt() } else { x.max(y) } - self.radius;
        (0.5 - distance / softness).clamp(0.0, 1.0)
    }
}

/// Smooth blotches between -1 and 1, about `size` across along each axis.
pub fn mottle(at: [f32; 2], size: [f32; 2], seed: u32) -> f32 {
    let [(column, across), (row, down)] = [0, 1].map(|i| {
        // The offset keeps the value positive, so that truncating rounds down.
        let cells = at[i] / size[i] + 4096.0;
        let within = cells - cells as i32 as f32;
        (cells as i32 as u32, within * within * (3.0 - 2.0 * within))
    });
    let node = |column: u32, row: u32| {
        let mixed = (column.wrapping_mul(0x9e37_79b1) ^ row.wrapping_mul(0x85eb_ca6b) ^ seed)
            .wrapping_mul(0xc2b2_ae35);
        (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d) as i32 as f32 / i32::MAX as f32
    };
    let along = |row: u32| node(column, row) * (1.0 - across) + node(column + 1, row) * across;
    along(row) * (1.0 - down) + along(row + 1) * down
}
