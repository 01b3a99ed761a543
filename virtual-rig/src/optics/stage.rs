//! The table and the phone as the lens sees them, kept until the phone or the camera moves.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use opencv::core::{self, Mat, Rect, Scalar, Size, Vec2f, Vec3b};
use opencv::prelude::*;
use opencv::{Result, imgproc};
use rand::Rng;

use super::body::Body;
use super::projection::{Plane, Projection, Tile};
use super::shape::mottle;
use super::sprite::Sprite;
use super::table::TABLE_Z_MM;
use super::{CameraSpec, PhonePose};
use crate::picture::Picture;

/// Blue, green and red of the panel's white: a camera balanced for the room sees it as cyan.
const PANEL_WHITE: [f32; 3] = [0.90, 0.89, 0.70];
const MOIRE_DEPTH: f32 = 0.012;

/// What the seed decides about the phone and its lighting.
pub struct Finish {
    pale_bezel: bool,
    /// Middle of the lamp's reflection, in world X and Y.
    glare_mm: [f32; 2],
    pattern: u32,
}

impl Finish {
    pub fn new(random: &mut impl Rng) -> Self {
        let glare_mm = [0; 2].map(|_| random.random_range(-35.0..35.0));
        Self { pale_bezel: random.random(), glare_mm, pattern: random.random() }
    }

    /// Strength of the room's reflection in the glass, up to about 1: a lamp over uneven haze.
    fn glare(&self, world: [f32; 2]) -> f32 {
        let (dx, dy) = (world[0] - self.glare_mm[0], world[1] - self.glare_mm[1]);
        let spread = ((dx + dy) / 48.0).powi(2) + ((dx - dy) / 20.0).powi(2);
        0.85 / (1.0 + spread).powi(2) + 0.1 * (1.0 + mottle(world, [38.0, 27.0], self.pattern))
    }

    /// How much of each colour reaches the sensor from a point of the display. The panel dims
    /// towards one end, and its pixel grid beats against the sensor's in curved, coloured fringes.
    fn transmission(&self, [x, y]: [f32; 2]) -> [f32; 3] {
        let warp = mottle([x, y], [45.0, 60.0], !self.pattern);
        let (sin, cos) = (TAU * (x * 0.33 + y * 0.09 + 2.5 * warp)).sin_cos();
        let evenness = 1.0 - 0.0004 * y + 0.015 * warp;
        let fringes = [sin, cos, -sin];
        [0, 1, 2].map(|i| PANEL_WHITE[i] * evenness * (1.0 + MOIRE_DEPTH * fringes[i]))
    }
}

/// The scene without the arm.
pub struct Stage {
    pub pose: PhonePose,
    /// The whole frame, with `shown` on the display.
    pub image: Mat,
    /// The part of the frame that holds the phone.
    pub area: Rect,
    /// For each row of the frame, the columns that the display covers.
    pub display_spans: Vec<Range<usize>>,
    shown: Option<Arc<Picture>>,
    blur_px: f64,
    display_width_px: f64,
    /// Over `area`: the frame with the screen off, each byte's share of the panel's light (of 255),
    /// and each pixel's place on the display as fractions.
    unlit: Mat,
    transmission: Mat,
    places: Mat,
    /// `places` in the pixels of a picture of this size, in the form that warps fastest.
    maps: (Size, Mat, Mat),
}

impl Stage {
    /// Without a `table`, the phone lies on black.
    pub fn new(
        spec: &CameraSpec,
        projection: &Projection,
        finish: &Finish,
        table: Option<&Sprite>,
        pose: PhonePose,
    ) -> Result<Self> {
        let (body, glass) = (Body::around(pose.display_mm), pose.glass());
        let mut image = black::<Vec3b>(Size::new(spec.size[0] as i32, spec.size[1] as i32))?;
        let frame = image.data_bytes_mut()?;
        if let Some(table) = table {
            table.draw(frame, projection, &Plane::level([0.0, 0.0, TABLE_Z_MM], 0.0));
            body.surroundings().draw(frame, projection, &glass.shifted([0.0, 0.0, TABLE_Z_MM]));
        }
        body.sprite(finish.pale_bezel).draw(frame, projection, &glass);

        let tiles = projection.tiles(&glass, body.front.grown(2.0).bounds());
        let area = tiles.iter().map(|tile| tile.pixels).reduce(|a, b| a | b).unwrap_or(Rect::new(0, 0, 1, 1));
        let mut stage = Self {
            pose,
            image,
            area,
            display_spans: vec![0..0; spec.size[1]],
            shown: None,
            blur_px: spec.blur_px,
            display_width_px: pose.display_mm[0] * projection.px_per_mm(),
            unlit: Mat::default(),
            transmission: black::<Vec3b>(area.size())?,
            places: black::<Vec2f>(area.size())?,
            maps: Default::default(),
        };
        stage.survey_glass(spec, finish, &body, &tiles)?;
        stage.unlit = blurred(&stage.image.roi(area)?, spec.blur_px)?;
        Ok(stage)
    }

    /// Adds the glare to the frame, and notes for each pixel what it sees of the display.
    fn survey_glass(
        &mut self,
        spec: &CameraSpec,
        finish: &Finish,
        body: &Body,
        tiles: &[Tile],
    ) -> Result<()> {
        let glass = self.pose.glass();
        let display_mm = self.pose.display_mm.map(|mm| mm as f32);
        let pixel_mm = display_mm[0] / self.display_width_px as f32;
        let frame = self.image.data_typed_mut::<Vec3b>()?;
        let transmission = self.transmission.data_typed_mut::<Vec3b>()?;
        let places = self.places.data_typed_mut::<Vec2f>()?;
        for tile in tiles {
            tile.for_each(|x, y, at| {
                let world = glass.point(at.map(f64::from));
                let glare = finish.glare([world.x as f32, world.y as f32]) * spec.glare_levels;
                let reflected = glare * body.front.coverage(at, pixel_mm);
                let pixel = &mut frame[y * spec.size[0] + x];
                pixel.0 = pixel.0.map(|level| level.saturating_add(reflected as u8));

                let index = (y - self.area.y as usize) * self.area.width as usize + x - self.area.x as usize;
                places[index].0 = [0, 1].map(|i| at[i] / display_mm[i]);
                let coverage = body.display.coverage(at, pixel_mm);
                if coverage > 0.0 {
                    // Light adds, but grey levels are compressed: glare lifts blacks more than whites.
                    let headroom = coverage * (255.0 - 0.85 * glare);
                    transmission[index].0 =
                        finish.transmission(at).map(|share| (share * headroom + 0.5) as u8);
                    let span = &mut self.display_spans[y];
                    *span = if span.end == 0 { x } else { span.start.min(x) }..span.end.max(x + 1);
                }
            });
        }
        Ok(())
    }

    /// Puts a picture on the display. Returns whether that changed `area`.
    pub fn show(&mut self, picture: &Arc<Picture>) -> Result<bool> {
        if self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, picture)) {
            return Ok(false);
        }
        let panel = self.reduced(picture)?;
        self.prepare_maps(panel.size()?)?;
        let mut light = Mat::default();
        let (_, whole, fractions) = &self.maps;
        imgproc::remap(
            &panel,
            &mut light,
            whole,
            fractions,
            imgproc::INTER_LINEAR,
            core::BORDER_REPLICATE,
            Scalar::default(),
        )?;
        for (level, &share) in light.data_bytes_mut()?.iter_mut().zip(self.transmission.data_bytes()?) {
            *level = ((u16::from(*level) * u16::from(share) + 255) >> 8) as u8;
        }
        core::add_def(&self.unlit, &blurred(&light, self.blur_px)?, &mut self.image.roi_mut(self.area)?)?;
        self.shown = Some(Arc::clone(picture));
        Ok(true)
    }

    /// The picture in BGR, halved until warping it skips no pixels.
    fn reduced(&self, picture: &Picture) -> Result<Mat> {
        let rgb = Mat::new_rows_cols_with_bytes::<Vec3b>(
            picture.height as i32,
            picture.width as i32,
            &picture.rgb,
        )?;
        let mut panel = Mat::default();
        imgproc::cvt_color_def(&rgb, &mut panel, imgproc::COLOR_RGB2BGR)?;
        while f64::from(panel.cols()) > 1.9 * self.display_width_px && panel.rows() > 1 {
            let mut half = Mat::default();
            imgproc::resize(&panel, &mut half, panel.size()? / 2, 0.0, 0.0, imgproc::INTER_LINEAR)?;
            panel = half;
        }
        Ok(panel)
    }

    fn prepare_maps(&mut self, size: Size) -> Result<()> {
        if self.maps.0 == size {
            return Ok(());
        }
        let mut pixels = self.places.try_clone()?;
        for place in pixels.data_typed_mut::<Vec2f>()? {
            place.0 = [place[0] * size.width as f32 - 0.5, place[1] * size.height as f32 - 0.5];
        }
        self.maps.0 = size;
        imgproc::convert_maps_def(
            &pixels,
            &core::no_array(),
            &mut self.maps.1,
            &mut self.maps.2,
            core::CV_16SC2,
        )
    }
}

pub fn black<Pixel: DataType>(size: Size) -> Result<Mat> {
    Mat::new_size_with_default(size, Pixel::opencv_type(), Scalar::default())
}

pub fn blurred(image: &impl core::ToInputArray, sigma_px: f64) -> Result<Mat> {
    let mut result = Mat::default();
    imgproc::gaussian_blur_def(image, &mut result, Size::default(), sigma_px)?;
    Ok(result)
}
