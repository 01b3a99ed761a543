//! Flat, partly transparent things, painted once in mm and drawn into frames on any plane.

use opencv::core::Rect;

use super::projection::{Plane, Projection};
use super::shape::Shape;

/// Red, green and blue, 0 to 255.
pub type Colour = [f32; 3];

pub fn shade(colour: Colour, brightness: f32) -> Colour {
    colour.map(|level| level * brightness)
}

/// A picture with a size in mm. Its outermost texels must stay clear for its edges to be smooth.
#[derive(Clone)]
pub struct Sprite {
    bounds_mm: [[f32; 2]; 2],
    texels_per_mm: f32,
    size: [usize; 2],
    /// Blue, green, red and alpha, premultiplied. The first is centred on the low corner.
    texels: Vec<[u8; 4]>,
}

impl Sprite {
    /// A clear sprite just large enough for `extent`.
    pub fn new(extent: Shape, texels_per_mm: f32) -> Self {
        let bounds_mm @ [low, high] = extent.bounds();
        let size = [0, 1].map(|i| ((high[i] - low[i]) * texels_per_mm) as usize + 2);
        Self { bounds_mm, texels_per_mm, size, texels: vec![[0; 4]; size[0] * size[1]] }
    }

    pub fn fill(&mut self, shape: Shape, colour: Colour) {
        self.paint(shape, |_| colour);
    }

    /// Fills a shape with a colour that depends on the position in mm.
    pub fn paint(&mut self, shape: Shape, colour_at: impl Fn([f32; 2]) -> Colour) {
        self.cover(shape, 1.0 / self.texels_per_mm, 1.0, colour_at);
    }

    /// Darkens a shape whose edge fades over `penumbra_mm`.
    pub fn shadow(&mut self, shape: Shape, penumbra_mm: f32, opacity: f32) {
        self.cover(shape, penumbra_mm, opacity, |_| [0.0; 3]);
    }

    fn cover(&mut self, shape: Shape, softness: f32, opacity: f32, colour_at: impl Fn([f32; 2]) -> Colour) {
        let ([low, high], origin) = (shape.grown(softness).bounds(), self.bounds_mm[0]);
        let [columns, rows] = [0, 1].map(|i| {
            let texel = |mm: f32| (((mm - origin[i]) * self.texels_per_mm + 1.0) as usize).min(self.size[i]);
            texel(low[i])..texel(high[i])
        });
        let pitch = 1.0 / self.texels_per_mm;
        for row in rows {
            for column in columns.clone() {
                let at = [origin[0] + column as f32 * pitch, origin[1] + row as f32 * pitch];
                let alpha = shape.coverage(at, softness) * opacity;
                if alpha > 0.0 {
                    let [red, green, blue] = colour_at(at);
                    let texel = &mut self.texels[row * self.size[0] + column];
                    for (old, new) in texel.iter_mut().zip([blue, green, red, 255.0]) {
                        *old = (f32::from(*old) * (1.0 - alpha) + new.min(255.0) * alpha + 0.5) as u8;
                    }
                }
            }
        }
    }

    /// The sprite as seen while it moves by `travel_mm`, centred on the middle of that motion.
    /// It needs a clear margin of half the travel.
    pub fn smeared(&self, travel_mm: [f32; 2]) -> Self {
        const COPIES: [f32; 5] = [-0.4, -0.2, 0.0, 0.2, 0.4];
        let bytes = self.texels.as_flattened();
        let mut sums = vec![0_u16; bytes.len()];
        for moment in COPIES {
            let [dx, dy] = travel_mm.map(|mm| (mm * moment * self.texels_per_mm).round() as isize);
            let shift = (dy * self.size[0] as isize + dx) * 4;
            let skipped = |shift: isize| (shift.max(0) as usize).min(bytes.len());
            for (sum, byte) in sums[skipped(shift)..].iter_mut().zip(&bytes[skipped(-shift)..]) {
                *sum += u16::from(*byte);
            }
        }
        let mut smeared = self.clone();
        for (byte, sum) in smeared.texels.as_flattened_mut().iter_mut().zip(sums) {
            *byte = (sum / COPIES.len() as u16) as u8;
        }
        smeared
    }

    /// Draws the sprite, lying on `plane`, over a BGR frame. Returns the areas that it touched.
    pub fn draw(&self, frame: &mut [u8], projection: &Projection, plane: &Plane) -> Vec<Rect> {
        let tiles = projection.tiles(plane, self.bounds_mm);
        let fixed = |mm: f32| (mm * self.texels_per_mm * 65536.0) as i32;
        for tile in &tiles {
            let Rect { x, y, width, height } = tile.pixels;
            for row in 0..height {
                let (start, step) = tile.row(row);
                let mut at = [0, 1].map(|i| fixed(start[i] - self.bounds_mm[0][i]));
                let step = step.map(fixed);
                let first = ((y + row) as usize * projection.size[0] + x as usize) * 3;
                for pixel in frame[first..first + width as usize * 3].chunks_exact_mut(3) {
                    lay_over(pixel, self.sample(at));
                    at = [0, 1].map(|i| at[i].wrapping_add(step[i]));
                }
            }
        }
        tiles.into_iter().map(|tile| tile.pixels).collect()
    }

    /// Bilinear sample at texel coordinates with 16 fractional bits.
    fn sample(&self, [x, y]: [i32; 2]) -> Lanes {
        let (column, row) = ((x >> 16) as usize, (y >> 16) as usize);
        if column >= self.size[0] - 1 || row >= self.size[1] - 1 {
            return 0;
        }
        let (across, down) = ((x >> 8) as u64 & 255, (y >> 8) as u64 & 255);
        let along = |first: usize| mix(spread(self.texels[first]), spread(self.texels[first + 1]), across);
        let top = row * self.size[0] + column;
        mix(along(top), along(top + self.size[0]), down)
    }
}

/// Blue, red, green and alpha in 16 bits each, so that one multiplication scales all four.
type Lanes = u64;
const LOW_BYTES: Lanes = 0x00ff_00ff_00ff_00ff;
const HALVES: Lanes = 0x0080_0080_0080_0080;

fn spread(texel: [u8; 4]) -> Lanes {
    let packed = u64::from(u32::from_le_bytes(texel));
    (packed | packed << 24) & LOW_BYTES
}

/// From `a` to `b` as `weight` goes from 0 to 256.
fn mix(a: Lanes, b: Lanes, weight: u64) -> Lanes {
    (a.wrapping_mul(256 - weight).wrapping_add(b.wrapping_mul(weight)).wrapping_add(HALVES) >> 8) & LOW_BYTES
}

fn lay_over(pixel: &mut [u8], sample: Lanes) {
    let behind = spread([pixel[0], pixel[1], pixel[2], 0]);
    let sum = ((behind.wrapping_mul(256 - (sample >> 48)) >> 8) & LOW_BYTES).wrapping_add(sample);
    pixel.copy_from_slice(&[sum as u8, (sum >> 32) as u8, (sum >> 16) as u8]);
}
