//! Perspective and lens distortion. Pixel coordinates have whole numbers at pixel centres.

use nalgebra::{Matrix3, Rotation3, Vector3};
use opencv::core::Rect;
use rand::Rng;

use super::CameraSpec;

/// Side in pixels of the squares inside which the lens is taken to be linear (true to 0.02 px).
pub const TILE: usize = 16;

/// A flat surface in the world, with coordinates in mm along two unit axes.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub origin: Vector3<f64>,
    pub x_axis: Vector3<f64>,
    pub y_axis: Vector3<f64>,
}

impl Plane {
    /// A horizontal plane whose X axis points `heading_deg` anticlockwise from the world's.
    pub fn level(origin: [f64; 3], heading_deg: f64) -> Self {
        let (sin, cos) = heading_deg.to_radians().sin_cos();
        Self {
            origin: origin.into(),
            x_axis: Vector3::new(cos, sin, 0.0),
            y_axis: Vector3::new(-sin, cos, 0.0),
        }
    }

    pub fn point(&self, [x, y]: [f64; 2]) -> Vector3<f64> {
        self.origin + self.x_axis * x + self.y_axis * y
    }

    pub fn shifted(self, by_mm: [f64; 3]) -> Self {
        Self { origin: self.origin + Vector3::from(by_mm), ..self }
    }
}

/// A square of the frame, and where its corners fall on a plane.
pub struct Tile {
    /// The pixels, cut short at the frame's edge.
    pub pixels: Rect,
    /// Plane coordinates at the top left, top right, bottom left and bottom right.
    corners: [[f32; 2]; 4],
}

impl Tile {
    /// Plane coordinates at the first pixel of one of the tile's rows, and their change per pixel.
    pub fn row(&self, row: i32) -> ([f32; 2], [f32; 2]) {
        let down = row as f32 / TILE as f32;
        let edge = |top: usize| {
            [0, 1].map(|i| self.corners[top][i] * (1.0 - down) + self.corners[top + 2][i] * down)
        };
        let (left, right) = (edge(0), edge(1));
        (left, [0, 1].map(|i| (right[i] - left[i]) / TILE as f32))
    }

    /// Calls `visit` with each pixel's column, row and plane coordinates.
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, [f32; 2])) {
        for row in 0..self.pixels.height {
            let (start, step) = self.row(row);
            for column in 0..self.pixels.width {
                let at = [0, 1].map(|i| start[i] + step[i] * column as f32);
                visit((self.pixels.x + column) as usize, (self.pixels.y + row) as usize, at);
            }
        }
    }

    fn overlaps(&self, [low, high]: [[f32; 2]; 2]) -> bool {
        (0..2).all(|i| {
            self.corners.iter().any(|at| at[i] >= low[i]) && self.corners.iter().any(|at| at[i] <= high[i])
        })
    }
}

/// Where the camera is and how its lens bends.
pub struct Projection {
    pub size: [usize; 2],
    focal_px: f64,
    k1: f64,
    position: Vector3<f64>,
    world_to_camera: Matrix3<f64>,
    /// The undistorted ray through each tile corner, row by row.
    rays: Vec<Vector3<f64>>,
}

impl Projection {
    /// Mounts the camera so that it looks at the world's origin, not quite square to the axes.
    pub fn new(spec: &CameraSpec, random: &mut impl Rng) -> Self {
        let (sin, cos) = random.random_range(0.0..std::f64::consts::TAU).sin_cos();
        let lean = Rotation3::new(Vector3::new(cos, sin, 0.0) * spec.off_vertical_deg.to_radians());
        let roll = Rotation3::new(Vector3::z() * random.random_range(-1.0..1.0_f64).to_radians());
        let looking_down = Matrix3::from_diagonal(&Vector3::new(1.0, -1.0, -1.0));
        let back = lean * Vector3::z();
        let half_diagonal = (spec.size[0] as f64).hypot(spec.size[1] as f64) / 2.0;
        let mut projection = Self {
            size: spec.size,
            focal_px: half_diagonal / (spec.diagonal_view_deg / 2.0).to_radians().tan(),
            k1: spec.k1,
            position: back * spec.height_mm / back.z,
            world_to_camera: looking_down * (lean * roll).inverse().matrix(),
            rays: Vec::new(),
        };
        let [columns, rows] = projection.tile_counts();
        let corners = (0..=rows).flat_map(|row| (0..=columns).map(move |column| [column, row]));
        projection.rays = corners.map(|corner| projection.ray(corner.map(|n| (n * TILE) as f64))).collect();
        projection
    }

    /// Slides the camera, and turns it anticlockwise about the vertical through its lens.
    pub fn nudge(&mut self, dx_mm: f64, dy_mm: f64, turn_deg: f64) {
        self.position += Vector3::new(dx_mm, dy_mm, 0.0);
        self.world_to_camera *= Rotation3::new(Vector3::z() * -turn_deg.to_radians()).matrix();
    }

    /// The pixel at which a world point appears.
    pub fn project(&self, world: Vector3<f64>) -> [f64; 2] {
        let [x, y] = self.ideal(world);
        let scale = self.focal_px * (1.0 + self.k1 * (x * x + y * y));
        [self.centre(0) + x * scale, self.centre(1) + y * scale]
    }

    /// Magnification at the world's origin.
    pub fn px_per_mm(&self) -> f64 {
        self.focal_px / self.position.norm()
    }

    /// The tiles that show any of the box `bounds_mm` (low corner, high corner) on `plane`.
    pub fn tiles(&self, plane: &Plane, bounds_mm: [[f32; 2]; 2]) -> Vec<Tile> {
        let to_ray = Matrix3::from_columns(&[plane.x_axis, plane.y_axis, plane.origin - self.position]);
        let Some(to_plane) = (self.world_to_camera * to_ray).try_inverse() else {
            return Vec::new();
        };
        let stride = self.tile_counts()[0] + 1;
        let on_plane = |index: usize| {
            let at = to_plane * self.rays[index];
            [(at.x / at.z) as f32, (at.y / at.z) as f32]
        };
        let [columns, rows] = [0, 1].map(|axis| self.tile_span(plane, bounds_mm, axis));
        rows.flat_map(|row| columns.clone().map(move |column| (column, row)))
            .map(|(column, row)| {
                let (x, y) = (column * TILE, row * TILE);
                let (width, height) = (TILE.min(self.size[0] - x), TILE.min(self.size[1] - y));
                Tile {
                    pixels: Rect::new(x as i32, y as i32, width as i32, height as i32),
                    corners: [0, 1, stride, stride + 1]
                        .map(|corner| on_plane(row * stride + column + corner)),
                }
            })
            .filter(|tile| tile.overlaps(bounds_mm))
            .collect()
    }

    /// The tiles along one axis that can hold the box, however much the lens bends it.
    fn tile_span(&self, plane: &Plane, [low, high]: [[f32; 2]; 2], axis: usize) -> std::ops::Range<usize> {
        let strongest_bend = 1.0 + self.k1 * self.rays[0].xy().norm_squared();
        let (mut first, mut last) = (f64::MAX, f64::MIN);
        for corner in [low, high, [low[0], high[1]], [high[0], low[1]]] {
            let ideal = self.ideal(plane.point(corner.map(f64::from)))[axis];
            for bend in [1.0, strongest_bend] {
                let tile = (self.centre(axis) + ideal * bend * self.focal_px) / TILE as f64;
                (first, last) = (first.min(tile), last.max(tile));
            }
        }
        first as usize..((last + 1.0) as usize).min(self.tile_counts()[axis])
    }

    fn ideal(&self, world: Vector3<f64>) -> [f64; 2] {
        let seen = self.world_to_camera * (world - self.position);
        [seen.x / seen.z, seen.y / seen.z]
    }

    fn ray(&self, pixel: [f64; 2]) -> Vector3<f64> {
        let [x, y] = [0, 1].map(|axis| (pixel[axis] - self.centre(axis)) / self.focal_px);
        let bent = x * x + y * y;
        let scale = (0..12).fold(1.0, |scale: f64, _| 1.0 / (1.0 + self.k1 * bent * scale * scale));
        Vector3::new(x * scale, y * scale, 1.0)
    }

    fn centre(&self, axis: usize) -> f64 {
        (self.size[axis] as f64 - 1.0) / 2.0
    }

    fn tile_counts(&self) -> [usize; 2] {
        self.size.map(|pixels| pixels.div_ceil(TILE))
    }
}
