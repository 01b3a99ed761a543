//! The time from a camera frame to its widgets and its identity, among many known screens.

use std::path::{Path, PathBuf};
use std::time::Instant;

use calibration::{DisplayView, Lens, Rectifier};
use opencv::core::{self, Mat, Rect, Size, Vector};
use opencv::imgproc;
use opencv::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{BenchError, Spread, View, cpu_time};
use crate::vision::{Eyes, Fingerprint, Layout, ScreenIndex, SightSettings, image_file, runtime};

const FRAME: Size = Size::new(1920, 1080);
const SCREEN: Size = Size::new(440, 950);
const STRIP_PX: i32 = 95;
const STAGES: [&str; 4] = ["rectify", "widgets", "fingerprint", "look-up"];

/// Times in milliseconds.
#[derive(Debug, Serialize)]
pub struct SightSpeed {
    /// How many screens were known.
    pub known: usize,
    /// How many threads the network had.
    pub threads: usize,
    /// Processor time of each stage, over all threads.
    pub stages_cpu_ms: Vec<(&'static str, Spread)>,
    /// Processor time of all stages together.
    pub cpu_ms: Spread,
    /// Elapsed time of all stages together, which anything else that runs will inflate.
    pub wall_ms: Spread,
    /// How many of the frames were recognised as one of the screenshots.
    pub recognised: usize,
    /// The most memory that the process held, with the text model and the simulator. Linux only.
    pub peak_memory_mb: Option<f64>,
}

/// Learns `screenshots` through the camera, and made-up screens until `known` are known. Then times the
/// way from a second frame of each screenshot to its identity.
pub fn measure(
    screenshots: &[PathBuf],
    known: usize,
    mut on_each: impl FnMut(),
) -> Result<SightSpeed, BenchError> {
    let mut eyes = Eyes::open(&SightSettings::default())?;
    let (mut index, mut photos) = (ScreenIndex::default(), Vec::new());
    for (path, id) in screenshots.iter().zip(0..) {
        let photo = photo_of(path, 2 * u64::from(id))?;
        let layout = eyes.layout(&photo)?;
        index.insert(eyes.fingerprint(&photo, &layout)?, id);
        photos.push(photo);
        on_each();
    }
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    for id in screenshots.len()..known {
        index.insert(Fingerprint::of(&made_up(&photos, random)?, &Layout::default())?, id as u32);
        on_each();
    }
    let rectifier = rectifier();
    let (mut laps, mut wall, mut recognised) = (Vec::new(), Vec::new(), 0);
    for (path, seed) in screenshots.iter().zip((1..).step_by(2)) {
        let frame = framed(&photo_of(path, seed)?)?;
        let (started, start) = (Instant::now(), cpu_time());
        let (screen, rectified) = (rectifier.rectify(&frame)?, cpu_time());
        let (layout, detected) = (eyes.layout(&screen)?, cpu_time());
        let (fingerprint, described) = (eyes.fingerprint(&screen, &layout)?, cpu_time());
        let (nearest, found) = (index.nearest(&fingerprint), cpu_time());
        wall.push(started.elapsed().as_secs_f64() * 1000.0);
        laps.push([start, rectified, detected, described, found].map(|time| time.as_secs_f64() * 1000.0));
        recognised += usize::from(
            nearest.is_some_and(|(id, verdict)| verdict.same && (id as usize) < screenshots.len()),
        );
    }
    let between = |from: usize, to: usize| Spread::of(laps.iter().map(|lap| lap[to] - lap[from]).collect());
    Ok(SightSpeed {
        known: known.max(screenshots.len()),
        threads: runtime::thread_count(),
        stages_cpu_ms: STAGES.into_iter().enumerate().map(|(at, name)| (name, between(at, at + 1))).collect(),
        cpu_ms: between(0, STAGES.len()),
        wall_ms: Spread::of(wall),
        recognised,
        peak_memory_mb: peak_memory_mb(),
    })
}

fn photo_of(screenshot: &Path, seed: u64) -> Result<Mat, BenchError> {
    let mut photo = Mat::default();
    imgproc::resize_def(&View::Camera.of(&image_file::read(screenshot)?, seed), &mut photo, SCREEN)?;
    Ok(photo)
}

/// Strips of real screens, mirrored: as busy as they are, but like none of them.
fn made_up(photos: &[Mat], random: &mut impl Rng) -> opencv::Result<Mat> {
    let mut strips = Vector::<Mat>::new();
    while let Some(photo) =
        photos.choose(random).filter(|_| strips.len() < (SCREEN.height / STRIP_PX) as usize)
    {
        let top = random.random_range(0..SCREEN.height - STRIP_PX);
        strips.push(photo.roi(Rect::new(0, top, SCREEN.width, STRIP_PX))?.try_clone()?);
    }
    let [mut stacked, mut mirrored] = <[Mat; 2]>::default();
    core::vconcat(&strips, &mut stacked)?;
    core::flip(&stacked, &mut mirrored, 1)?;
    Ok(mirrored)
}

/// `photo` in the top left corner of a camera's frame.
fn framed(photo: &Mat) -> opencv::Result<Mat> {
    let (margin, mut frame) = (FRAME - SCREEN, Mat::default());
    core::copy_make_border_def(photo, &mut frame, 0, margin.height, 0, margin.width, core::BORDER_REPLICATE)?;
    Ok(frame)
}

fn rectifier() -> Rectifier {
    let (right, bottom) = (f64::from(SCREEN.width) - 0.5, f64::from(SCREEN.height) - 0.5);
    let corners = [[-0.5, -0.5], [right, -0.5], [right, bottom], [-0.5, bottom]].map(Into::into);
    let view = DisplayView { lens: Lens::ideal(FRAME.width as u32, FRAME.height as u32), corners };
    Rectifier::new(&view, SCREEN.width, SCREEN.height)
}

fn peak_memory_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
