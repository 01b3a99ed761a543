use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use opencv::core::{Point, Scalar, Vec3b};
use opencv::imgproc;
use opencv::prelude::*;
use tempfile::TempDir;
use virtual_rig::optics::CameraSpec;
use virtual_rig::{AppSource, Fault, RigSpec};

use super::*;
use crate::simulated::{Computing, Simulation};

struct Bench {
    simulation: Simulation,
    config: RigConfig,
    folder: TempDir,
}

impl Bench {
    fn new(spec: RigSpec) -> Self {
        let (simulation, folder) =
            (Simulation::start(spec, Computing::Fixed).unwrap(), tempfile::tempdir().unwrap());
        let config = RigConfig::parse(&simulation.rig_toml(), &folder.path().join("rig.toml")).unwrap();
        Self { simulation, config, folder }
    }

    fn reference() -> Self {
        Self::new(RigSpec::reference(AppSource::None, 1))
    }

    fn with(fault: Fault) -> Self {
        let bench = Self::reference();
        bench.simulation.with_rig(|rig| rig.inject(fault));
        bench
    }

    fn patient(&self) -> Patient {
        Devices {
            link: self.simulation.link(),
            camera: self.simulation.camera(),
            clock: self.simulation.clock(),
        }
        .into()
    }

    fn examine(&self, touch: bool) -> Examination {
        self.examine_with(self.patient(), touch, &mut |_| {})
    }

    fn examine_with(&self, patient: Patient, touch: bool, progress: &mut dyn FnMut(&Check)) -> Examination {
        let examination = examine(&self.config, patient, Stop::default(), touch, progress).unwrap();
        examination.checks.iter().for_each(|check| println!("{check}"));
        assert!(
            examination
                .checks
                .iter()
                .all(|check| check.remedy.is_some() == (check.status >= Status::Warning))
        );
        let stylus = self.simulation.with_rig(|rig| rig.truth().stylus);
        assert!(stylus.stylus_lifted && !stylus.dragged && !stylus.glass_damaged);
        assert!(touch || stylus.touches.is_empty());
        examination
    }
}

fn topics(examination: &Examination, status: Status) -> Vec<Topic> {
    examination.checks.iter().filter(|check| check.status == status).map(|check| check.topic).collect()
}

#[test]
fn the_reference_rig_lacks_only_a_calibration() {
    let examination = Bench::reference().examine(true);
    assert!(examination.healthy);
    assert_eq!(topics(&examination, Status::Warning), [Topic::Calibration]);
    assert_eq!(topics(&examination, Status::Skipped), [Topic::UsbBandwidth]);
}

#[test]
fn the_cheap_rig_is_healthy_but_warned_about_its_camera() {
    let examination = Bench::new(RigSpec::cheap(AppSource::None, 2)).examine(true);
    let warnings = topics(&examination, Status::Warning);
    assert!(examination.healthy && warnings.contains(&Topic::FrameRate) && warnings.contains(&Topic::Locks));
}

#[test]
fn each_fault_fails_its_own_check_and_no_other() {
    for (fault, topic) in [
        (Fault::PulledCable, Topic::Link),
        (Fault::DeadCamera, Topic::Camera),
        (Fault::ScreenOff, Topic::Display),
        (Fault::DeadStylus, Topic::StylusContact),
    ] {
        let examination = Bench::with(fault).examine(true);
        assert_eq!((examination.healthy, topics(&examination, Status::Failed)), (false, vec![topic]));
    }
}

#[test]
fn a_slow_blurred_flickering_camera_is_noticed() {
    let camera = CameraSpec {
        blur_px: 1.8,
        pwm_depth: 0.08,
        delay: Duration::from_millis(290),
        ..CameraSpec::cheap()
    };
    let examination = Bench::new(RigSpec { camera, ..RigSpec::reference(AppSource::None, 3) }).examine(false);
    for topic in [Topic::Focus, Topic::Flicker] {
        assert!(examination.checks[topic as usize].status >= Status::Warning, "{topic:?}");
    }
    assert_eq!(motion::camera_delay(Duration::from_millis(400)).status, Status::Warning);
}

/// The camera of one rig, on the time of another.
struct Neighbour {
    camera: Box<dyn Camera>,
    clocks: [Arc<dyn Clock>; 2],
}

impl Camera for Neighbour {
    fn frame_after(&mut self, time: Duration, deadline: Duration) -> Result<Frame, CameraError> {
        let [ours, theirs] = &self.clocks;
        theirs.sleep(ours.now().saturating_sub(theirs.now()));
        let frame = self.camera.frame_after(time, deadline);
        ours.sleep(theirs.now().saturating_sub(ours.now()));
        frame
    }

    fn set_delay(&mut self, delay: Duration) {
        self.camera.set_delay(delay);
    }

    fn lock_settings(&mut self) -> camera::Locks {
        self.camera.lock_settings()
    }
}

#[test]
fn the_camera_of_the_next_rig_is_found_out_before_any_touch() {
    let (bench, next) = (Bench::reference(), Bench::reference().simulation);
    let camera = Neighbour { camera: next.camera(), clocks: [bench.simulation.clock(), next.clock()] };
    let examination =
        bench.examine_with(Patient { camera: Ok(Box::new(camera)), ..bench.patient() }, true, &mut |_| {});
    assert_eq!(topics(&examination, Status::Failed), [Topic::ArmInView]);
    assert!(bench.simulation.with_rig(|rig| rig.truth().stylus.touches.is_empty()));
}

#[test]
fn skipped_steps_fail_the_travel_check() {
    let bench = Bench::reference();
    let examination = bench.examine_with(bench.patient(), false, &mut |check| {
        if check.topic == Topic::CameraDelay {
            bench
                .simulation
                .with_rig(|rig| rig.inject_at(rig.now() + Duration::from_secs(1), Fault::SkippedSteps));
        }
    });
    assert_eq!(topics(&examination, Status::Failed), [Topic::Travel]);
}

#[test]
fn glare_and_bad_exposure_are_measured() {
    let page =
        |level| Mat::new_rows_cols_with_default(950, 440, Vec3b::opencv_type(), Scalar::all(level)).unwrap();
    let exposures = [80.0, 215.0, 255.0].map(|level| picture::exposure(&page(level)).unwrap().status);
    assert_eq!(exposures, [Status::Warning, Status::Passed, Status::Warning]);
    for (paper, lamp, status) in
        [(215.0, 255.0, Status::Warning), (30.0, 90.0, Status::Warning), (215.0, 225.0, Status::Passed)]
    {
        let mut screen = page(paper);
        imgproc::circle(
            &mut screen,
            Point::new(200, 400),
            50,
            Scalar::all(lamp),
            imgproc::FILLED,
            imgproc::LINE_8,
            0,
        )
        .unwrap();
        assert_eq!(picture::glare(&screen, calibration::ScreenRect::WHOLE).unwrap().status, status);
    }
}

#[test]
fn an_old_or_displaced_calibration_is_noticed() {
    let bench = Bench::reference();
    let Patient { link, camera, clock, .. } = bench.patient();
    let devices = Devices { link: link.unwrap(), camera: camera.unwrap(), clock };
    let mut rig = Rig::connect(bench.config.clone(), devices, Stop::default()).unwrap();
    let mut calibration = crate::calibrate::calibrate(&mut rig, None, 1, &mut |_| {}).unwrap();
    let mut view = calibration.view.clone();
    assert_eq!(calibration_age(&calibration, Some(&view)).status, Status::Passed);
    view.corners[0].x += 30.0;
    assert!(calibration_age(&calibration, Some(&view)).remedy.unwrap().contains("moved"));
    calibration.summary.made_at -= Duration::from_secs(40 * 24 * 3600);
    assert_eq!(calibration_age(&calibration, None).status, Status::Warning);
}

#[test]
fn a_bundle_is_private_and_holds_no_password() {
    let mut bench = Bench::with(Fault::ScreenOff);
    bench.config.camera.source = "http://admin:hunter2@camera.invalid/stream".into();
    let (examination, path) = (bench.examine(false), bench.folder.path().join("bundle.zip"));
    examination.save_bundle(&bench.config, &path).unwrap();
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0);
    assert!(examination.save_bundle(&bench.config, &path).is_err(), "an earlier bundle is never replaced");

    let mut zip = zip::ZipArchive::new(File::open(&path).unwrap()).unwrap();
    assert!(zip.by_name("parked.jpg").unwrap().size() > 10_000);
    for (name, expected) in
        [("serial.log", "> $"), ("settings.txt", "camera.invalid"), ("checks.json", "no lit display")]
    {
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        assert!(text.contains(expected) && !text.contains("hunter2"), "{name}: {text}");
    }
}
