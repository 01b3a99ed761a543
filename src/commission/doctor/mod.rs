//! Checks each part of a rig, and says what to do about those that fall short.
//!
//! A failure skips only the checks that depend on it.

mod check;
mod connections;
mod evidence;
mod motion;
mod picture;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use calibration::{DisplayView, survey_display};
use firmware_bridge::{ArmError, Clock, Gate, Link, SerialLink, Stop, WallClock};
use jiff::Timestamp;
use opencv::core::{Mat, MatTraitConst};
use serde::Serialize;

pub use check::{Check, Status, Topic};
use evidence::SerialLog;

use super::Host;
use crate::calibrate::{Calibration, Trial, rectifier_for};
use crate::camera::{self, Camera, CameraError, Frame};
use crate::config::RigConfig;
use crate::rig::{CAMERA_PATIENCE, Devices, Rig, RigError};

/// Consecutive frames for measuring the rate and the flicker.
const FILM_FRAMES: usize = 10;
const OLDEST_CALIBRATION_DAYS: i64 = 30;
/// The calibration's display is where it was if no corner is further off than this, about 2 mm.
const UNMOVED_PX: f64 = 12.0;

/// A rig's devices, each of which may have failed to open.
pub struct Patient {
    /// The link to the controller.
    pub link: Result<Box<dyn Link>, ArmError>,
    /// The camera.
    pub camera: Result<Box<dyn Camera>, CameraError>,
    /// The time that both keep.
    pub clock: Arc<dyn Clock>,
    /// The computer that they are plugged into, if they are real.
    pub host: Option<Host>,
}

impl Patient {
    /// Tries to open the serial port and the camera that `config` names.
    pub fn open(config: &RigConfig, host: Host) -> Self {
        let clock: Arc<dyn Clock> = Arc::new(WallClock::new());
        let link = SerialLink::open(&config.machine).map(|link| Box::new(link) as Box<dyn Link>);
        Self { link, camera: camera::open(&config.camera, clock.clone()), clock, host: Some(host) }
    }
}

impl From<Devices> for Patient {
    fn from(Devices { link, camera, clock }: Devices) -> Self {
        Self { link: Ok(link), camera: Ok(camera), clock, host: None }
    }
}

/// What the doctor found.
#[derive(Default, Serialize)]
pub struct Examination {
    /// No check failed.
    pub healthy: bool,
    /// One for each [`Topic`], in that order.
    pub checks: Vec<Check>,
    #[serde(skip)]
    serial_log: SerialLog,
    /// With the arm parked, if it could be.
    #[serde(skip)]
    view: Option<Mat>,
    /// With the arm at the centre.
    #[serde(skip)]
    view_of_arm: Option<Mat>,
    #[serde(skip)]
    calibration: Option<Calibration>,
}

/// Examines a rig whose phone shows a blank page. If it may `touch`, that leaves one dot on the page.
///
/// `progress` hears of each check as it ends. The only error is a stop.
pub fn examine(
    config: &RigConfig,
    patient: Patient,
    stop: Stop,
    touch: bool,
    progress: &mut dyn FnMut(&Check),
) -> Result<Examination, RigError> {
    let (calibration, missing) = match Calibration::load(config) {
        Ok(calibration) => (Some(calibration), None),
        Err(error) => (None, Some(Check { status: Status::Warning, ..Topic::Calibration.failed(error) })),
    };
    let mut doctor =
        Doctor { config, found: Examination { calibration, ..Default::default() }, display: None, progress };
    if let Some(mut rig) = doctor.connect(patient, stop.clone())
        && doctor.check_picture(&mut rig).is_some()
    {
        doctor.check_motion(&mut rig, touch);
    }
    if stop.is_triggered() {
        return Err(ArmError::Stopped.into());
    }
    let aged = doctor
        .found
        .calibration
        .as_ref()
        .map(|calibration| calibration_age(calibration, doctor.display.as_ref()));
    aged.or(missing).into_iter().for_each(|check| doctor.record(check));
    Ok(doctor.finish())
}

struct Doctor<'a> {
    config: &'a RigConfig,
    found: Examination,
    display: Option<DisplayView>,
    progress: &'a mut dyn FnMut(&Check),
}

/// A stage gives `None` when it has recorded a failure that later stages cannot get past.
impl Doctor<'_> {
    fn connect(&mut self, patient: Patient, stop: Stop) -> Option<Rig> {
        let Patient { link, camera, clock, host } = patient;
        let link = link.map(|link| self.found.serial_log.tap(link, clock.clone())).map_err(RigError::from);
        let camera = self.check_camera(camera, &*clock);
        self.record(connections::usb_bandwidth(&self.config.camera.source, host.as_ref()));
        let connected = link.and_then(|link| match camera {
            Some(camera) => Rig::connect(self.config.clone(), Devices { link, camera, clock }, stop)
                .map(|rig| (rig.gate.abilities(), Some(rig))),
            None => Ok((Gate::connect(link, clock, stop, &self.config.machine)?.abilities(), None)),
        });
        self.record(match &connected {
            Ok((abilities, _)) => connections::working_link(abilities),
            Err(error) => connections::broken_link(error, host.as_ref()),
        });
        connected.ok()?.1
    }

    fn check_camera(
        &mut self,
        camera: Result<Box<dyn Camera>, CameraError>,
        clock: &dyn Clock,
    ) -> Option<Box<dyn Camera>> {
        let (image, camera) = self.attempt(Topic::Camera, || {
            let mut camera = camera?;
            Ok((camera.frame_after(Duration::ZERO, clock.now() + CAMERA_PATIENCE)?.image, camera))
        })?;
        self.record(Topic::Camera.passed(format!(
            "{} x {} from {}",
            image.cols(),
            image.rows(),
            self.config.camera.public_source()
        )));
        self.found.view = Some(image);
        Some(camera)
    }

    fn check_picture(&mut self, rig: &mut Rig) -> Option<()> {
        let frames = self.attempt(Topic::FrameRate, || film(rig))?;
        self.record(picture::frame_rate(&frames));
        self.record(picture::locks(rig.locks));
        let (config, image) = (self.config, &frames[0].image);
        self.found.view = Some(image.clone());
        let (screens, view) = self.attempt(Topic::Display, || {
            let view = survey_display(image, config.lens()?.as_ref(), config.marked_corners())?;
            let view = view.ok_or(RigError::NoDisplay)?;
            let rectifier = rectifier_for(&view);
            Ok((
                frames.iter().map(|frame| rectifier.rectify(&frame.image)).collect::<Result<Vec<_>, _>>()?,
                view,
            ))
        })?;
        self.record(picture::display(&view));
        self.display = Some(view);
        self.measure(Topic::Focus, || Ok(picture::focus(&screens[0])?));
        self.measure(Topic::Exposure, || Ok(picture::exposure(&screens[0])?));
        self.measure(Topic::Flicker, || Ok(picture::flicker(&screens)?));
        Some(())
    }

    fn check_motion(&mut self, rig: &mut Rig, touch: bool) -> Option<()> {
        let mut trial = self.attempt(Topic::BlankPage, || Trial::begin(rig))?;
        self.record(Topic::BlankPage.passed("the phone shows one, and the parked arm is clear of it"));
        let (page, blank_band) = trial.blank();
        self.measure(Topic::Glare, || Ok(picture::glare(page, blank_band)?));

        let delay = self.attempt(Topic::ArmInView, || trial.watch_arm(rig));
        self.found.view_of_arm = rig.frame_after(rig.now()).ok().map(|frame| frame.image);
        let delay = motion::camera_delay(delay?);
        self.record(
            Topic::ArmInView.passed("sent to the centre, this arm covers the display that this camera sees"),
        );
        self.record(delay);

        let calibration = self.found.calibration.clone();
        self.measure(Topic::Travel, || motion::travel(rig, &trial, calibration.as_ref()))?;
        if touch {
            self.measure(Topic::StylusContact, || motion::stylus_contact(rig, &mut trial))
        } else {
            self.record(Topic::StylusContact.skipped("the phone is not to be touched"));
            Some(())
        }
    }

    /// Records an error as the failure of `topic`.
    fn attempt<T>(&mut self, topic: Topic, work: impl FnOnce() -> Result<T, RigError>) -> Option<T> {
        match work() {
            Err(error) if !error.is_stop() => self.record(topic.failed(error)),
            outcome => return outcome.ok(),
        }
        None
    }

    fn measure(&mut self, topic: Topic, work: impl FnOnce() -> Result<Check, RigError>) -> Option<()> {
        let check = self.attempt(topic, work)?;
        let failed = check.status == Status::Failed;
        self.record(check);
        (!failed).then_some(())
    }

    fn record(&mut self, check: Check) {
        (self.progress)(&check);
        self.found.checks.push(check);
    }

    fn finish(self) -> Examination {
        let outcome = |(topic, _): (Topic, _)| {
            let made = self.found.checks.iter().find(|check| check.topic == topic);
            made.cloned().unwrap_or_else(|| topic.skipped("an earlier check failed"))
        };
        let checks = Topic::ALL.map(outcome).to_vec();
        Examination {
            healthy: checks.iter().all(|check| check.status != Status::Failed),
            checks,
            ..self.found
        }
    }
}

/// Consecutive frames with the arm parked.
fn film(rig: &mut Rig) -> Result<Vec<Frame>, RigError> {
    let mut time = rig.withdraw(rig.config.machine.park.xy())? + Trial::LONGEST_CAMERA_DELAY;
    (0..FILM_FRAMES).map(|_| rig.frame_after(time).inspect(|frame| time = frame.exposed_at)).collect()
}

fn calibration_age(calibration: &Calibration, view: Option<&DisplayView>) -> Check {
    let days = Timestamp::now().duration_since(calibration.summary.made_at).as_hours() / 24;
    let moved = view.is_some_and(|view| {
        let is_seen = |old: &calibration::CameraPoint| {
            view.corners.iter().any(|new| (old.x - new.x).hypot(old.y - new.y) < UNMOVED_PX)
        };
        !calibration.view.corners.iter().all(is_seen)
    });
    Topic::Calibration
        .passed(format!("{days} days old, with a tap error of {:.2} mm (p95)", calibration.summary.p95_mm))
        .warn_if(moved, "The phone or the camera has moved since. Run `taprig calibrate`")
        .warn_if(days > OLDEST_CALIBRATION_DAYS, "Belts stretch and stylus tips wear. Run `taprig calibrate`")
}
