//! Screenshots as the reference rig would see them, for benchmarks.

use std::sync::Arc;
use std::time::Duration;

use opencv::core::{self, Mat, Size, Vec2f};
use opencv::prelude::*;
use opencv::{Result, imgproc};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::projection::Projection;
use super::sensor::Sensor;
use super::stage::{Finish, Stage, black};
use super::{CameraSpec, PhonePose};
use crate::picture::Picture;

const REFERENCE_DISPLAY_MM: [f64; 2] = [68.0, 147.0];
/// Makes the reference display 440 pixels wide, a little more than the camera resolves.
const RECTIFIED_PX_PER_MM: f64 = 440.0 / 68.0;

/// Shows a screenshot on the reference phone, films it with the reference camera and rectifies the
/// frame with the true geometry. The result has the screenshot's aspect and orientation; the seed
/// picks the phone's placement and the lighting.
///
/// # Panics
/// If the screenshot is not an 8-bit BGR image.
pub fn photograph(screenshot: &Mat, seed: u64) -> Mat {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let photo = if screenshot.cols() > screenshot.rows() {
        turned(screenshot, core::ROTATE_90_CLOCKWISE)
            .and_then(|portrait| photograph_portrait(&portrait, random))
            .and_then(|photo| turned(&photo, core::ROTATE_90_COUNTERCLOCKWISE))
    } else {
        photograph_portrait(screenshot, random)
    };
    photo.expect("the screenshot is an 8-bit BGR image")
}

fn photograph_portrait(screenshot: &Mat, random: &mut impl Rng) -> Result<Mat> {
    let mut rgb = Mat::default();
    imgproc::cvt_color_def(screenshot, &mut rgb, imgproc::COLOR_BGR2RGB)?;
    let picture =
        Picture { width: rgb.cols() as u32, height: rgb.rows() as u32, rgb: rgb.data_bytes()?.to_vec() };
    let pose = placement(&picture, random);
    let spec = CameraSpec::reference();
    let projection = Projection::new(&spec, random);
    let mut stage = Stage::new(&spec, &projection, &Finish::new(random), None, pose)?;
    stage.show(&Arc::new(picture))?;
    // As locked on a white page over a pale table. A dark table raises the gain further.
    let exposure = random.random_range(0.96..1.08);
    let time = Duration::from_secs_f64(random.random());
    let frame = Sensor::new(&spec, random).read(&stage.image, &stage.display_spans, exposure, time)?;
    rectified(&frame, &projection, &pose)
}

/// The largest display of the picture's shape that fits the reference one, placed as a user might.
fn placement(picture: &Picture, random: &mut impl Rng) -> PhonePose {
    let pixels = [picture.width, picture.height].map(f64::from);
    let mm_per_pixel = (REFERENCE_DISPLAY_MM[0] / pixels[0]).min(REFERENCE_DISPLAY_MM[1] / pixels[1]);
    PhonePose {
        centre_mm: [random.random_range(-3.0..3.0), random.random_range(-3.0..3.0), 0.0],
        heading_deg: f64::from(random.random_range(0..4)) * 90.0 + random.random_range(-10.0..10.0),
        tilt_deg: [0; 2].map(|_| random.random_range(-0.7..0.7)),
        display_mm: pixels.map(|side| side * mm_per_pixel),
    }
}

fn rectified(frame: &Mat, projection: &Projection, pose: &PhonePose) -> Result<Mat> {
    let size = pose.display_mm.map(|mm| ((mm * RECTIFIED_PX_PER_MM).round() as usize).max(1));
    let glass = pose.glass();
    let mut map = black::<Vec2f>(Size::new(size[0] as i32, size[1] as i32))?;
    for (index, source) in map.data_typed_mut::<Vec2f>()?.iter_mut().enumerate() {
        let pixel = [index % size[0], index / size[0]];
        let at_mm = [0, 1].map(|i| (pixel[i] as f64 + 0.5) / size[i] as f64 * pose.display_mm[i]);
        source.0 = projection.project(glass.point(at_mm)).map(|px| px as f32);
    }
    let mut photo = Mat::default();
    imgproc::remap_def(frame, &mut photo, &map, &core::no_array(), imgproc::INTER_LINEAR)?;
    Ok(photo)
}

fn turned(image: &Mat, how: i32) -> Result<Mat> {
    let mut result = Mat::default();
    core::rotate(image, &mut result, how)?;
    Ok(result)
}
