//! How truly the display is measured and followed, against the virtual camera's truth.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use calibration::{DisplayTracker, DisplayView, survey_display};
use opencv::core::Mat;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use virtual_rig::Picture;
use virtual_rig::optics::{ArmPose, Camera, CameraSpec, PhonePose, Scene};
use virtual_rig::phone::{AppSource, Phone, PhoneSpec, Shell};

use super::{BenchError, Spread, cpu_time};

/// The size of a nudge.
const NUDGE_MM: f64 = 5.0;
const NUDGE_DEG: f64 = 3.0;
/// Frames that the tracker sees before a nudge, and again after it.
const FRAMES: u32 = 4;

/// The outcome of several placements. An error is the worst over the display, in mm on the glass.
#[derive(Debug, Serialize)]
pub struct DisplayScore {
    /// How many placements were tried.
    pub placements: usize,
    /// The survey's error, in each placement where it found the display.
    pub survey_error_mm: Spread,
    /// The tracker's error after a nudge, in each frame where it answered.
    pub nudged_error_mm: Spread,
    /// Frames shown to the tracker.
    pub frames: usize,
    /// Those on which it was unsure.
    pub unsure: usize,
    /// Those in which nothing had moved, but it said that something had.
    pub false_moves: usize,
    /// Its time on frames in which nothing had moved.
    pub still_cpu_ms: Spread,
}

/// Surveys a phone's notes page in each seeded placement, and follows it through light and dark
/// screens, a passing arm, and a nudge to the phone (odd seeds) or the camera. A `recorded` app's
/// folder gives a 9:16 phone in place of a tall one.
pub fn measure(
    camera: &CameraSpec,
    recorded: Option<&Path>,
    seeds: impl Iterator<Item = u64>,
) -> Result<DisplayScore, BenchError> {
    let mut tally = Tally::default();
    for seed in seeds {
        tally.placements += 1;
        let mut bench = Bench::new(camera, recorded, seed)?;
        let reference = bench.parked_frame();
        if let Some(view) = survey_display(&reference, None, None)? {
            tally.survey_errors.push(bench.error_mm(&view));
            tally.follow(&mut bench, DisplayTracker::new(&reference, &view)?, view, seed % 2 == 1)?;
        }
    }
    Ok(DisplayScore {
        placements: tally.placements,
        survey_error_mm: Spread::of(tally.survey_errors),
        nudged_error_mm: Spread::of(tally.nudged_errors),
        frames: tally.frames,
        unsure: tally.unsure,
        false_moves: tally.false_moves,
        still_cpu_ms: Spread::of(tally.still_ms),
    })
}

#[derive(Default)]
struct Tally {
    placements: usize,
    survey_errors: Vec<f64>,
    nudged_errors: Vec<f64>,
    still_ms: Vec<f64>,
    frames: usize,
    unsure: usize,
    false_moves: usize,
}

impl Tally {
    fn follow(
        &mut self,
        bench: &mut Bench,
        tracker: DisplayTracker,
        mut last: DisplayView,
        moves_phone: bool,
    ) -> Result<(), BenchError> {
        let mut is_still = true;
        for index in 0..2 * FRAMES {
            if index == FRAMES {
                bench.nudge(moves_phone);
                is_still = false;
            }
            let (frame, started) = (bench.busy_frame(), cpu_time());
            let found = tracker.locate(&frame)?;
            self.frames += 1;
            self.still_ms.extend(is_still.then(|| (cpu_time() - started).as_secs_f64() * 1000.0));
            let Some(view) = found else {
                self.unsure += 1;
                continue;
            };
            self.false_moves += usize::from(is_still && view != last);
            self.nudged_errors.extend((index >= FRAMES).then(|| bench.error_mm(&view)));
            (last, is_still) = (view, true);
        }
        Ok(())
    }
}

/// A phone under a camera.
struct Bench {
    camera: Camera,
    pose: PhonePose,
    notes: Arc<Picture>,
    time: Duration,
    random: ChaCha8Rng,
}

impl Bench {
    fn new(camera: &CameraSpec, recorded: Option<&Path>, seed: u64) -> Result<Self, BenchError> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let shell = if random.random() { Shell::Ios } else { Shell::Android };
        let app = recorded.map_or(AppSource::None, |folder| AppSource::Recorded(folder.into()));
        let mut phone = Phone::new(PhoneSpec { shell, app, seed, slow_loading: false })?;
        let pose = PhonePose {
            centre_mm: [random.random_range(-8.0..8.0), random.random_range(-4.0..4.0), 0.0],
            heading_deg: f64::from(random.random_range(0..4)) * 90.0 + random.random_range(-10.0..10.0),
            tilt_deg: [0; 2].map(|_| random.random_range(-0.7..0.7)),
            display_mm: phone.display_mm(),
        };
        let notes = phone.screen_at(Duration::ZERO);
        Ok(Self { camera: Camera::new(camera.clone(), seed), pose, notes, time: Duration::ZERO, random })
    }

    fn parked_frame(&mut self) -> Mat {
        self.frame(&self.notes.clone(), [-115.0, 0.0, 5.0])
    }

    /// A white, a black or a dark screen with cards, with the arm anywhere over it.
    fn busy_frame(&mut self) -> Mat {
        let mut screen = Picture::clone(&self.notes);
        let kind = self.random.random_range(0..3);
        if kind > 0 {
            screen.rgb.iter_mut().for_each(|level| *level = (255 - *level) / 2);
        }
        if kind > 1 {
            let (row_bytes, card) = (screen.width as usize * 3, self.random.random_range(20..200));
            let margin = 3 * self.random.random_range(0..screen.width as usize / 16);
            for row in screen.rgb.chunks_mut(row_bytes).enumerate().filter(|(y, _)| y / card % 2 == 1) {
                row.1[margin..row_bytes - margin].fill(150);
            }
        }
        let [x, y, _] =
            self.pose.display_to_world(self.pose.display_mm.map(|side| self.random.random_range(0.0..side)));
        self.frame(&Arc::new(screen), [x, y, 2.0])
    }

    fn frame(&mut self, screen: &Arc<Picture>, tip_mm: [f64; 3]) -> Mat {
        self.time += Duration::from_millis(self.random.random_range(200..900));
        let arm = ArmPose { tip_mm, velocity_mm_s: [0.0; 3], reaches_from_deg: 180.0 };
        self.camera.render(self.time, &Scene { phone: self.pose, screen, arm })
    }

    fn nudge(&mut self, moves_phone: bool) {
        let (sin, cos) = self.random.random_range(0.0..std::f64::consts::TAU).sin_cos();
        let (dx, dy, turn) =
            (NUDGE_MM * cos, NUDGE_MM * sin, if self.random.random() { NUDGE_DEG } else { -NUDGE_DEG });
        if moves_phone {
            self.pose.centre_mm[0] += dx;
            self.pose.centre_mm[1] += dy;
            self.pose.heading_deg += turn;
        } else {
            self.camera.nudge(dx, dy, turn);
        }
    }

    fn error_mm(&self, view: &DisplayView) -> f64 {
        let grid = (0..=8)
            .flat_map(|row| (0..=4).map(move |column| [f64::from(column) / 4.0, f64::from(row) / 8.0]));
        grid.map(|point| self.miss_mm(view, point)).map(|[x, y]| x.hypot(y)).fold(0.0, f64::max)
    }

    /// How far from a true point of the display `view` puts it.
    fn miss_mm(&self, view: &DisplayView, [x, y]: [f64; 2]) -> [f64; 2] {
        let [width, height] = self.pose.display_mm;
        let pixel = self.camera.project(self.pose.display_to_world([x * width, y * height]));
        let seen = view.to_screen(pixel.into());
        [(seen.x - x) * width, (seen.y - y) * height]
    }
}
