//! Times the virtual cameras and saves a frame from each, to set beside real photos.
//!
//!     cargo run -p virtual-rig --example frames -- SCREENSHOT OUTPUT_FOLDER

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use opencv::core::Mat;
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};
use virtual_rig::Picture;
use virtual_rig::optics::{ArmPose, Camera, CameraSpec, PhonePose, Scene};

const PHONE: PhonePose =
    PhonePose { centre_mm: [0.0; 3], heading_deg: 6.0, tilt_deg: [0.5, -0.5], display_mm: [68.0, 147.0] };
const FRAMES: u32 = 90;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, screenshot, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("name a screenshot and an output folder".into());
    };
    opencv::core::set_num_threads(1)?;
    let mut rgb = Mat::default();
    imgproc::cvt_color_def(&imgcodecs::imread_def(screenshot)?, &mut rgb, imgproc::COLOR_BGR2RGB)?;
    let picture =
        Picture { width: rgb.cols() as u32, height: rgb.rows() as u32, rgb: rgb.data_bytes()?.to_vec() };
    let screens = [Arc::new(picture.clone()), Arc::new(picture)];

    for (name, spec, seed) in [("reference", CameraSpec::reference(), 1), ("cheap", CameraSpec::cheap(), 2)] {
        let mut camera = Camera::new(spec, seed);
        let mut time = Duration::ZERO;
        for (case, screens, speed) in [
            ("still", &screens[..1], 0.0),
            ("new screen", &screens, 0.0),
            ("moving arm", &screens[..1], 100.0),
        ] {
            let mut render = |index: u32| {
                let tip_mm = [-70.0 + speed * f64::from(index) / 100.0, -30.0, 2.0];
                let arm = ArmPose { tip_mm, velocity_mm_s: [speed, 0.0, 0.0], reaches_from_deg: 184.0 };
                time += camera.spec().frame_period;
                camera.render(
                    time,
                    &Scene { phone: PHONE, screen: &screens[index as usize % screens.len()], arm },
                )
            };
            imgcodecs::imwrite_def(format!("{folder}/{name} {case}.png"), &render(0))?;
            let started = cpu_time()?;
            (1..=FRAMES).for_each(|index| drop(render(index)));
            println!("{name}, {case}: {:.1?} of CPU a frame", (cpu_time()? - started) / FRAMES);
        }
    }
    Ok(())
}

/// This thread's, as Linux counts it.
fn cpu_time() -> Result<Duration, Box<dyn Error>> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
}
