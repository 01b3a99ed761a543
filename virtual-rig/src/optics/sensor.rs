//! From light to grey levels: vignetting, colour cast, rolling-shutter bands and noise.

use std::f64::consts::TAU;
use std::ops::Range;
use std::time::Duration;

use opencv::Result;
use opencv::core::{Mat, Vec3b};
use opencv::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::CameraSpec;

/// Noise is precomputed for a strip of this many rows, and laid down at a fresh offset each time.
const NOISE_ROWS: usize = 48;
const NOISE_SLACK_PX: usize = 1024;
/// Time between exposing the first row and the last.
const READOUT_S: f64 = 0.028;
/// Room lights pulse at twice the mains frequency, which is never exactly 50 Hz.
const MAINS_FLICKER_HZ: f64 = 100.07;
const MAINS_DEPTH: f64 = 0.005;
/// Light lost in the corners of the frame.
const VIGNETTING: f64 = 0.3;

pub struct Sensor {
    size: [usize; 2],
    seed: u64,
    pwm_hz: f64,
    pwm_depth: f64,
    /// Vignetting and colour cast for each byte of a row; 32768 is unity.
    column_gains: Vec<u16>,
    /// In sixteenths of a grey level.
    noise: Vec<i16>,
}

impl Sensor {
    pub fn new(spec: &CameraSpec, random: &mut impl Rng) -> Self {
        let cast = [0; 3].map(|_| random.random_range(0.97..1.03));
        let column_gains = (0..spec.size[0])
            .flat_map(|x| cast.map(|gain| (gain * falloff(spec.size, 0, x) * 32768.0) as u16))
            .collect();
        Self {
            size: spec.size,
            seed: random.random(),
            pwm_hz: random.random_range(240.0..480.0),
            pwm_depth: f64::from(spec.pwm_depth),
            column_gains,
            noise: noise_strip(spec.size[0] + NOISE_SLACK_PX, spec.noise_levels * 16.0, random),
        }
    }

    /// Reads out a frame. `display_spans` are the columns of each row that pulse with the panel.
    pub fn read(
        &self,
        light: &Mat,
        display_spans: &[Range<usize>],
        exposure: f64,
        time: Duration,
    ) -> Result<Mat> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed ^ time.as_nanos() as u64);
        // SAFETY: the loop below writes every byte before the matrix is read.
        let mut frame = unsafe { Mat::new_size(light.size()?, Vec3b::opencv_type())? };
        let row_bytes = self.size[0] * 3;
        let rows = frame
            .data_bytes_mut()?
            .chunks_exact_mut(row_bytes)
            .zip(light.data_bytes()?.chunks_exact(row_bytes));
        let mut noise_offset = 0;
        for (y, (levels, light)) in rows.enumerate() {
            if y % NOISE_ROWS == 0 {
                noise_offset = random.random_range(0..NOISE_SLACK_PX);
            }
            let noise =
                &self.noise[((y % NOISE_ROWS) * (self.size[0] + NOISE_SLACK_PX) + noise_offset) * 3..];
            let seconds = time.as_secs_f64() + READOUT_S * y as f64 / self.size[1] as f64;
            let pulse = |hz: f64, depth: f64| 1.0 + depth * (TAU * hz * seconds).sin();
            let gain = exposure * falloff(self.size, 1, y);
            let room = gain * pulse(MAINS_FLICKER_HZ, MAINS_DEPTH);
            let panel = gain * pulse(self.pwm_hz, self.pwm_depth);
            let (left, right) = (display_spans[y].start * 3, display_spans[y].end * 3);
            for (bytes, gain) in [(0..left, room), (left..right, panel), (right..row_bytes, room)] {
                let from = bytes.start;
                amplify(&mut levels[bytes], &light[from..], &self.column_gains[from..], &noise[from..], gain);
            }
        }
        Ok(frame)
    }
}

/// In 16-bit fixed point, so that it vectorises: this loop touches every byte of every frame.
fn amplify(levels: &mut [u8], light: &[u8], column_gains: &[u16], noise: &[i16], gain: f64) {
    let high_half = |a: u16, b: u16| (u32::from(a).wrapping_mul(u32::from(b)) >> 16) as u16;
    let gain = (gain * 8192.0) as u16;
    for (((level, &light), &column_gain), &noise) in levels.iter_mut().zip(light).zip(column_gains).zip(noise)
    {
        let sixteenths = high_half(high_half(u16::from(light) << 8, column_gain), gain) as i16;
        *level = (sixteenths.wrapping_add(noise).wrapping_add(8) >> 4).clamp(0, 255) as u8;
    }
}

/// Vignetting along one axis. It is Gaussian, so the two axes multiply.
fn falloff(size: [usize; 2], axis: usize, pixel: usize) -> f64 {
    let radius = (2.0 * pixel as f64 - size[axis] as f64) / (size[0] as f64).hypot(size[1] as f64);
    (1.0 - VIGNETTING).powf(radius * radius)
}

/// Noise as a webcam's processing leaves it: grains two pixels wide, over colour blotches of four.
fn noise_strip(width: usize, sigma: f32, random: &mut impl Rng) -> Vec<i16> {
    let mut normals = |count: usize| (0..count).map(|_| random.sample(StandardNormal)).collect::<Vec<f32>>();
    let grains = normals((NOISE_ROWS + 1) * (width + 1));
    let blotches = normals(NOISE_ROWS * width);
    let pixel = |index: usize| {
        let (x, y) = (index % width, index / width);
        let grain =
            [0, 1, width + 1, width + 2].map(|next| grains[y * (width + 1) + x + next]).iter().sum::<f32>()
                / 2.0;
        [0, 1, 2].map(|channel| {
            (sigma * (0.87 * grain + 0.5 * blotches[y / 4 * width + x / 4 * 3 + channel])) as i16
        })
    };
    (0..NOISE_ROWS * width).flat_map(pixel).collect()
}
