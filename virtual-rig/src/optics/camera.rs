//! Puts the layers together, redrawing only what changed since the last frame.

use std::time::Duration;

use opencv::Result;
use opencv::core::{Mat, Rect};
use opencv::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::arm::Arm;
use super::automatics::Automatics;
use super::projection::Projection;
use super::sensor::Sensor;
use super::sprite::Sprite;
use super::stage::{Finish, Stage, blurred};
use super::{ArmPose, CameraSpec, Scene, table};

/// Less blur than this changes no pixel.
const LEAST_BLUR_PX: f64 = 0.35;

/// The camera over the virtual rig. The same seed and calls give the same frames.
pub struct Camera {
    spec: CameraSpec,
    projection: Projection,
    finish: Finish,
    sensor: Sensor,
    automatics: Automatics,
    table: Sprite,
    arm: Arm,
    view: Option<View>,
}

/// The light that reached the sensor for the last frame.
struct View {
    stage: Stage,
    light: Mat,
    arm: Option<ArmPose>,
    /// Where `light` differs from the stage.
    covered: Vec<Rect>,
}

impl Camera {
    /// The seed picks the direction of lean, the table, the arm's colour, the glare and the noise.
    pub fn new(spec: CameraSpec, seed: u64) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        Self {
            projection: Projection::new(&spec, random),
            finish: Finish::new(random),
            table: table::table(random),
            arm: Arm::new(random),
            sensor: Sensor::new(&spec, random),
            automatics: Automatics::default(),
            view: None,
            spec,
        }
    }

    /// The camera's figures.
    pub fn spec(&self) -> &CameraSpec {
        &self.spec
    }

    /// Bumps the camera: slides it along world X and Y and turns it anticlockwise.
    pub fn nudge(&mut self, dx_mm: f64, dy_mm: f64, turn_deg: f64) {
        self.projection.nudge(dx_mm, dy_mm, turn_deg);
        self.view = None;
    }

    /// Freezes exposure and focus as they were in the last frame. Returns whether this camera can.
    pub fn lock_settings(&mut self) -> bool {
        self.automatics.locked = self.spec.lockable;
        self.spec.lockable
    }

    /// Tells the autofocus where the arm is between frames, so that it also hunts after a pass
    /// that nobody asked to see. Costs next to nothing.
    pub fn notice_arm(&mut self, time: Duration, arm: &ArmPose) {
        self.automatics.notice_arm(time, arm);
    }

    /// The true pixel at which a world point appears. Whole numbers are pixel centres.
    pub fn project(&self, world_mm: [f64; 3]) -> [f64; 2] {
        self.projection.project(world_mm.into())
    }

    /// The 8-bit BGR frame exposed at `exposed_at`.
    ///
    /// # Panics
    /// If the screen's picture is empty or its bytes do not match its size.
    pub fn render(&mut self, exposed_at: Duration, scene: &Scene) -> Mat {
        self.expose(exposed_at, scene).expect("the screen's picture holds width x height RGB pixels")
    }

    fn expose(&mut self, time: Duration, scene: &Scene) -> Result<Mat> {
        self.notice_arm(time, &scene.arm);
        let view = self.updated_view(scene)?;
        let View { stage, light, .. } = self.view.insert(view);
        let exposure = self.automatics.exposure(light, time)?;
        let defocus_px = self.automatics.defocus(time) * self.spec.hunting_blur_px;
        let defocused = (defocus_px > LEAST_BLUR_PX).then(|| blurred(light, defocus_px)).transpose()?;
        self.sensor.read(defocused.as_ref().unwrap_or(light), &stage.display_spans, exposure, time)
    }

    fn updated_view(&mut self, scene: &Scene) -> Result<View> {
        let mut view = match self.view.take() {
            Some(view) if view.stage.pose == scene.phone => view,
            _ => {
                let stage =
                    Stage::new(&self.spec, &self.projection, &self.finish, Some(&self.table), scene.phone)?;
                View { light: stage.image.try_clone()?, stage, arm: None, covered: Vec::new() }
            }
        };
        if view.stage.show(scene.screen)? {
            view.covered.push(view.stage.area);
            view.arm = None;
        }
        if view.arm.replace(scene.arm) != Some(scene.arm) {
            let light = view.light.data_bytes_mut()?;
            restore(light, view.stage.image.data_bytes()?, self.spec.size[0], &view.covered);
            view.covered = self.arm.draw(light, &self.projection, &scene.arm, self.spec.shutter);
        }
        Ok(view)
    }
}

fn restore(frame: &mut [u8], original: &[u8], frame_width: usize, areas: &[Rect]) {
    for area in areas {
        for y in area.y..area.y + area.height {
            let first = (y as usize * frame_width + area.x as usize) * 3;
            let bytes = first..first + area.width as usize * 3;
            frame[bytes.clone()].copy_from_slice(&original[bytes]);
        }
    }
}
