//! Synthetic photos of phones: a real screenshot in a made-up body, on a made-up desk.

use std::f64::consts::TAU;

use calibration::{CameraPoint, Homography};
use opencv::Result;
use opencv::core::{self, Mat, Point, Rect, Scalar, Size, Vec3b, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PHOTO: Size = Size::new(1280, 960);
/// The display's width while the phone is drawn. Other lengths of the phone are in the same pixels.
const WIDTH: i32 = 400;
/// Room round the display for the body.
const ROOM: i32 = 120;

/// A photo and the truth about it.
pub struct StagedPhoto {
    /// The photo, after JPEG compression.
    pub photo: Mat,
    /// The display's corners, clockwise from its top left, or `None` if it is off.
    pub corners: Option<[CameraPoint; 4]>,
}

/// Photographs `screenshot` on a phone. One phone in seven is off, and one in five is in dark mode.
pub fn stage(screenshot: &Mat, seed: u64) -> Result<StagedPhoto> {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let height = (WIDTH * screenshot.rows() / screenshot.cols()).clamp(WIDTH, 3 * WIDTH);
    let display = Rect::new(ROOM, ROOM, WIDTH, height);
    let is_lit = random.random_ratio(6, 7);
    // A camera exposes for the room when the display is off, so the room looks brighter.
    let light = if is_lit { random.random_range(0.35..0.95) } else { random.random_range(0.8..1.1) };
    let phone = Phone::draw(display, is_lit.then_some(screenshot), light, random)?;
    let (place, corners) = placement(display, random);
    let mut photo = desk(light, random)?;
    let outline = placed(&phone.outline, &place)?;
    cast_shadow(&mut photo, &outline, random)?;
    placed(&phone.front, &place)?.copy_to_masked(&mut photo, &outline)?;
    Ok(StagedPhoto { photo: through_camera(&photo, random)?, corners: is_lit.then_some(corners) })
}

struct Phone {
    front: Mat,
    outline: Mat,
}

impl Phone {
    fn draw(display: Rect, screenshot: Option<&Mat>, light: f64, random: &mut impl Rng) -> Result<Self> {
        let size = Size::new(display.width + 2 * ROOM, display.height + 2 * ROOM);
        let has_chin = display.height < 19 * WIDTH / 10;
        let side = random.random_range(if has_chin { 16..32 } else { 10..24 });
        let end = if has_chin { random.random_range(55..100) } else { side + random.random_range(0..8) };
        let radius = if has_chin { 0 } else { random.random_range(15..48) };
        let black = Scalar::all(random.random_range(4.0..30.0) * light);
        let is_pale = has_chin && random.random_bool(0.45);
        let bezel = if is_pale { Scalar::all(random.random_range(170.0..225.0) * light) } else { black };

        let (mut front, mut outline) =
            (filled(size, colour(20.0..200.0, light, random))?, filled(size, Scalar::all(0.0))?);
        let case = random.random_range(2..18);
        rounded(&mut outline, grown(display, side + case, end + case), 55 + case, Scalar::all(255.0))?;
        rounded(&mut front, grown(display, side + 2, end + 2), 57, colour(10.0..110.0, light, random))?;
        rounded(&mut front, grown(display, side, end), 55, bezel)?;
        rounded(&mut front, grown(display, 4, 4), radius, black)?;
        if let Some(screenshot) = screenshot {
            let mut glass = filled(display.size(), Scalar::all(0.0))?;
            rounded(&mut glass, Rect::new(0, 0, display.width, display.height), radius, Scalar::all(255.0))?;
            lit_panel(screenshot, display.size(), black[0], random)?
                .copy_to_masked(&mut front.roi_mut(display)?, &glass)?;
        }
        let (middle, fitting) = (size.width / 2, Scalar::all(60.0 * light));
        if has_chin {
            rounded(&mut front, Rect::new(middle - 40, ROOM - end / 2, 80, 8), 4, fitting)?;
            let button = Point::new(middle, display.br().y + end / 2);
            imgproc::circle(&mut front, button, end / 3, fitting, 3, imgproc::LINE_AA, 0)?;
        } else {
            let notch = [24, 110, 190][random.random_range(0..3)];
            rounded(&mut front, Rect::new(middle - notch / 2, ROOM - 8, notch, 38), 11, black)?;
        }
        add_reflections(&mut front, screenshot.is_some(), random)?;
        Ok(Self { front, outline })
    }
}

fn lit_panel(screenshot: &Mat, size: Size, black: f64, random: &mut impl Rng) -> Result<Mat> {
    let (mut shown, mut panel) = (Mat::default(), Mat::default());
    imgproc::resize(screenshot, &mut shown, size, 0.0, 0.0, imgproc::INTER_AREA)?;
    let gain = (random.random_range(150.0..290.0) - black) / 255.0;
    let is_inverted = random.random_ratio(1, 5) && core::mean_def(&shown)?[1] > 128.0;
    let (gain, offset) = if is_inverted { (-gain, black + 255.0 * gain) } else { (gain, black) };
    shown.convert_to(&mut panel, -1, gain, offset)?;
    Ok(panel)
}

/// A lamp's soft glare and, where no light drowns it, the ceiling with the camera's outline against it.
fn add_reflections(front: &mut Mat, is_lit: bool, random: &mut impl Rng) -> Result<()> {
    let size = front.size()?;
    let mut reflection =
        filled(size / 8, Scalar::all(if is_lit { 0.0 } else { random.random_range(0.0..60.0) }))?;
    let spot = Point::new(random.random_range(0..size.width / 8), random.random_range(0..size.height / 8));
    let glare = Scalar::all(random.random_range(0.0..130.0));
    imgproc::circle(&mut reflection, spot, random.random_range(5..25), glare, -1, imgproc::LINE_8, 0)?;
    let mut reflection = stretched(&blurred(&reflection, random.random_range(2.0..8.0))?, size)?;
    if !is_lit {
        rounded(
            &mut reflection,
            Rect::new(random.random_range(150..400), 300, 80, 260),
            38,
            Scalar::all(0.0),
        )?;
    }
    core::add_def(&front.clone(), &reflection, front)
}

/// A map from the drawn phone into the photo at any angle, with perspective, and the display's corners.
fn placement(display: Rect, random: &mut impl Rng) -> (Homography, [CameraPoint; 4]) {
    let (sin, cos) = random.random_range(0.0..TAU).sin_cos();
    let length = random.random_range(430.0..740.0);
    let lean = [0; 2].map(|_| random.random_range(-0.25..0.25_f64));
    let centre = [640.0 + random.random_range(-150.0..150.0), 480.0 + random.random_range(-30.0..30.0)];
    let (width, height) = (f64::from(display.width), f64::from(display.height));
    let pairs = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(|[x, y]| {
        let [u, v] = [x - width / 2.0, y - height / 2.0].map(|it| it * length / height);
        let depth = 1.0 + (u * lean[0].sin() + v * lean[1].sin()) / 1100.0;
        let (u, v) = (u * lean[0].cos() / depth, v * lean[1].cos() / depth);
        (
            [x, y].map(|it| it + f64::from(ROOM) - 0.5),
            [centre[0] + u * cos - v * sin, centre[1] + u * sin + v * cos],
        )
    });
    (Homography::fit(&pairs).expect("the corners are distinct"), pairs.map(|pair| pair.1.into()))
}

fn placed(drawing: &Mat, place: &Homography) -> Result<Mat> {
    let mut result = Mat::default();
    let smooth = blurred(drawing, 0.5)?;
    imgproc::warp_perspective_def(&smooth, &mut result, &Mat::from_slice_2d(&place.rows())?, PHOTO)?;
    Ok(result)
}

/// An unevenly lit desk of any colour, with cables and things lying about.
fn desk(light: f64, random: &mut impl Rng) -> Result<Mat> {
    let base = colour(25.0..240.0, light, random);
    let grain = if random.random_bool(0.3) { 120 } else { 4 };
    let mut patches = filled(Size::new(4, grain), base)?;
    for patch in patches.data_typed_mut::<Vec3b>()? {
        let shade = random.random_range(0.75..1.1);
        patch.0 = patch.0.map(|level| (f64::from(level) * shade) as u8);
    }
    let mut desk = stretched(&patches, PHOTO)?;
    for _ in 0..random.random_range(0..6) {
        let [from, to] =
            [0; 2].map(|_| Point::new(random.random_range(-200..1480), random.random_range(-200..1160)));
        let (paint, thickness) = (colour(10.0..240.0, light, random), random.random_range(3..30));
        if random.random_bool(0.5) {
            imgproc::line(&mut desk, from, to, paint, thickness, imgproc::LINE_AA, 0)?;
        } else {
            rounded(&mut desk, Rect::from_points(from, to), 0, paint)?;
        }
    }
    Ok(desk)
}

fn cast_shadow(desk: &mut Mat, outline: &Mat, random: &mut impl Rng) -> Result<()> {
    let spread = stretched(&blurred(&stretched(outline, PHOTO / 8)?, random.random_range(0.7..3.0))?, PHOTO)?;
    let mut remaining = Mat::default();
    spread.convert_to(&mut remaining, -1, -random.random_range(0.1..0.7), 255.0)?;
    core::multiply(&desk.clone(), &remaining, desk, 1.0 / 255.0, -1)
}

fn through_camera(scene: &Mat, random: &mut impl Rng) -> Result<Mat> {
    let (mut noise, mut noisy) = (filled(PHOTO / 2, Scalar::all(0.0))?, Mat::default());
    random.fill(noise.data_bytes_mut()?);
    let gain = random.random_range(0.01..0.07);
    let soft = blurred(scene, random.random_range(0.6..1.2))?;
    core::add_weighted_def(&soft, 1.0, &stretched(&noise, PHOTO)?, gain, -127.5 * gain, &mut noisy)?;
    let (mut jpeg, quality) = (Vector::new(), random.random_range(70..92));
    imgcodecs::imencode(
        ".jpg",
        &noisy,
        &mut jpeg,
        &Vector::from(vec![imgcodecs::IMWRITE_JPEG_QUALITY, quality]),
    )?;
    imgcodecs::imdecode(&jpeg, imgcodecs::IMREAD_COLOR)
}

/// A tinted colour whose brightness under full light is within `levels`.
fn colour(levels: std::ops::Range<f64>, light: f64, random: &mut impl Rng) -> Scalar {
    let level = random.random_range(levels) * light;
    let [blue, green, red] = [0; 3].map(|_| level * random.random_range(0.75..1.05));
    Scalar::new(blue, green, red, 0.0)
}

fn filled(size: Size, colour: Scalar) -> Result<Mat> {
    Mat::new_size_with_default(size, Vec3b::opencv_type(), colour)
}

fn grown(area: Rect, x: i32, y: i32) -> Rect {
    Rect::new(area.x - x, area.y - y, area.width + 2 * x, area.height + 2 * y)
}

fn rounded(picture: &mut Mat, area: Rect, radius: i32, colour: Scalar) -> Result<()> {
    for part in [grown(area, -radius, 0), grown(area, 0, -radius)] {
        imgproc::rectangle(picture, part, colour, -1, imgproc::LINE_8, 0)?;
    }
    let core = grown(area, -radius, -radius);
    for x in [core.x, core.br().x - 1] {
        for y in [core.y, core.br().y - 1] {
            imgproc::circle(picture, Point::new(x, y), radius, colour, -1, imgproc::LINE_8, 0)?;
        }
    }
    Ok(())
}

fn blurred(picture: &Mat, sigma: f64) -> Result<Mat> {
    let mut result = Mat::default();
    imgproc::gaussian_blur_def(picture, &mut result, Size::default(), sigma)?;
    Ok(result)
}

fn stretched(picture: &Mat, size: Size) -> Result<Mat> {
    let mut result = Mat::default();
    imgproc::resize_def(picture, &mut result, size)?;
    Ok(result)
}
