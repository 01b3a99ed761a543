//! A USB camera, through nokhwa.

use std::path::Path;

use nokhwa::NokhwaError;
use nokhwa::utils::{
    CameraFormat, CameraIndex, ControlValueSetter, FrameFormat, KnownCameraControl, RequestedFormat,
    RequestedFormatType,
};

use super::drain::Source;
use super::encoded::{Encoded, Flaw};
use super::jpeg::JpegReader;
use super::{CameraError, Locks};

const FORMATS: [FrameFormat; 3] = [FrameFormat::MJPEG, FrameFormat::YUYV, FrameFormat::NV12];
/// More pixels cost time and read no better.
const ENOUGH_PIXELS: u32 = 1920 * 1080;
/// Some webcams begin with a damaged frame that still decodes.
const DISCARDED_FRAMES: usize = 3;

/// One of the camera's automatic adjustments, by its V4L2 control ids: nokhwa's named controls map
/// to ids that webcams lack.
struct Automatic {
    switch: KnownCameraControl,
    off: ControlValueSetter,
    /// What the adjustment sets.
    level: Option<KnownCameraControl>,
}

const EXPOSURE: Automatic = Automatic {
    switch: KnownCameraControl::Other(0x9a_0901),
    off: ControlValueSetter::Integer(1),
    level: Some(KnownCameraControl::Other(0x9a_0902)),
};
/// Lets the camera lower its frame rate in dim light.
const FRAME_RATE: Automatic = Automatic {
    switch: KnownCameraControl::Other(0x9a_0903),
    off: ControlValueSetter::Boolean(false),
    level: None,
};
const FOCUS: Automatic = Automatic {
    switch: KnownCameraControl::Other(0x9a_090c),
    off: ControlValueSetter::Boolean(false),
    level: Some(KnownCameraControl::Other(0x9a_090a)),
};
const WHITE_BALANCE: Automatic = Automatic {
    switch: KnownCameraControl::Other(0x98_090c),
    off: ControlValueSetter::Boolean(false),
    level: Some(KnownCameraControl::WhiteBalance),
};

pub struct UsbCamera {
    name: String,
    device: nokhwa::Camera,
    /// Switches as they were found. A camera keeps its settings, and the next run may need others.
    to_restore: Vec<(KnownCameraControl, ControlValueSetter)>,
}

/// The N of a `videoN` device node.
pub fn device_index(node: &Path) -> Option<u32> {
    node.strip_prefix("/dev").ok()?.to_str()?.strip_prefix("video")?.parse().ok()
}

impl UsbCamera {
    pub fn open(index: u32, name: String) -> Result<Self, CameraError> {
        match start_streaming(index) {
            Ok(device) => Ok(Self { name, device, to_restore: Vec::new() }),
            Err(error) => Err(explained(name, &error.to_string())),
        }
    }

    fn control(&self, id: KnownCameraControl) -> Option<ControlValueSetter> {
        self.device.camera_control(id).ok().map(|control| control.value())
    }

    /// Turns an adjustment off where it stands, and reads back whether it is off.
    fn freeze(&mut self, automatic: Automatic) -> bool {
        let Some(found) = self.control(automatic.switch) else { return false };
        let level = automatic.level.and_then(|id| Some((id, self.control(id)?)));
        if found != automatic.off
            && self.device.set_camera_control(automatic.switch, automatic.off.clone()).is_ok()
        {
            self.to_restore.push((automatic.switch, found));
            if let Some((id, value)) = level {
                // Some cameras jump to their last manual value. One that refuses this is locked all the same.
                let _ = self.device.set_camera_control(id, value);
            }
        }
        self.control(automatic.switch) == Some(automatic.off)
    }
}

fn start_streaming(index: u32) -> Result<nokhwa::Camera, NokhwaError> {
    let any = RequestedFormat::with_formats(RequestedFormatType::None, &FORMATS);
    let mut device = nokhwa::Camera::new(CameraIndex::Index(index), any)?;
    // nokhwa lists fractional rates such as 25/2 as whole ones and then refuses them, so the best may fail.
    for format in best_first(device.compatible_camera_formats()?) {
        let exactly = RequestedFormat::with_formats(RequestedFormatType::Exact(format), &FORMATS);
        if device.set_camera_requset(exactly).is_ok() {
            break;
        }
    }
    device.open_stream()?;
    for _ in 0..DISCARDED_FRAMES {
        device.frame_raw()?;
    }
    Ok(device)
}

/// By nearness to 1080p at 30 fps. MJPEG wins a tie, as it leaves USB bandwidth for other rigs.
fn best_first(mut formats: Vec<CameraFormat>) -> Vec<CameraFormat> {
    formats.retain(|format| FORMATS.contains(&format.format()));
    formats.sort_by_key(|format| {
        let (pixels, fps) = (format.width().saturating_mul(format.height()), format.frame_rate());
        (fps < 15, pixels.abs_diff(ENOUGH_PIXELS), fps.abs_diff(30), format.format() != FrameFormat::MJPEG)
    });
    formats
}

/// nokhwa passes on the system's errors only as text.
fn explained(camera: String, error: &str) -> CameraError {
    let is = |code: u8| error.contains(&format!("(os error {code})"));
    let (cause, remedy) = if is(13) {
        ("permission denied", "Run `sudo usermod -aG video $USER`, then log out and in again")
    } else if is(16) {
        ("another program is using it", "Close that program; `fuser -v /dev/video*` names it")
    } else if is(28) {
        (
            "its USB bus has no bandwidth left",
            "Plug it into a port on another bus, away from other cameras and hubs",
        )
    } else if error.contains("Failed to Fufill") {
        (
            "it offers no MJPEG, YUYV or NV12 video",
            "Webcams also have a node for metadata: use the one whose name ends in video-index0",
        )
    } else {
        (
            error,
            "Plug it in again, and check `source` under [camera] in rig.toml against `taprig init --list`",
        )
    };
    CameraError::Unavailable { camera, cause: cause.into(), remedy }
}

impl Source for UsbCamera {
    fn next_frame(&mut self) -> Result<Result<Encoded, Flaw>, CameraError> {
        let format = self.device.camera_format();
        let size = [format.width(), format.height()];
        let lost =
            |error: NokhwaError| CameraError::Lost { camera: self.name.clone(), cause: error.to_string() };
        let bytes = self.device.frame_raw().map_err(lost)?;
        Ok(match format.format() {
            FrameFormat::YUYV => Ok(Encoded::Yuyv { size, bytes: bytes.into_owned() }),
            FrameFormat::NV12 => Ok(Encoded::Nv12 { size, bytes: bytes.into_owned() }),
            _ => JpegReader::new(&*bytes).next_picture().map(Encoded::Jpeg).map_err(Flaw::from),
        })
    }

    fn lock_settings(&mut self) -> Locks {
        self.freeze(FRAME_RATE);
        // A camera that lists its controls, with no autofocus among them, has a fixed lens.
        let fixed_lens = cfg!(target_os = "linux")
            && self
                .device
                .supported_camera_controls()
                .is_ok_and(|listed| !listed.is_empty() && !listed.contains(&FOCUS.switch));
        Locks {
            exposure: self.freeze(EXPOSURE),
            focus: fixed_lens || self.freeze(FOCUS),
            white_balance: self.freeze(WHITE_BALANCE),
        }
    }
}

impl Drop for UsbCamera {
    fn drop(&mut self) {
        for (switch, found) in self.to_restore.drain(..) {
            // An unplugged camera refuses, and has forgotten its settings anyway.
            let _ = self.device.set_camera_control(switch, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use firmware_bridge::{Clock, WallClock};
    use opencv::core::Vec3b;
    use opencv::prelude::*;

    use super::*;
    use crate::camera::{CameraSettings, open};

    #[test]
    fn the_mode_nearest_to_full_hd_at_a_usable_rate_is_chosen() {
        let mode = |width, height, format, fps| CameraFormat::new_from(width, height, format, fps);
        let mut modes = vec![
            mode(640, 480, FrameFormat::YUYV, 30),
            mode(1920, 1080, FrameFormat::YUYV, 5),
            mode(1920, 1080, FrameFormat::GRAY, 30),
            mode(3840, 2160, FrameFormat::MJPEG, 30),
            mode(1280, 720, FrameFormat::YUYV, 30),
        ];
        assert_eq!(best_first(modes.clone())[0], modes[4]);
        modes.extend([60, 30, 15].map(|fps| mode(1920, 1080, FrameFormat::MJPEG, fps)));
        assert_eq!(best_first(modes.clone())[0], modes[6]);
    }

    #[test]
    fn system_errors_get_their_remedies() {
        for (code, remedy) in
            [(13, "usermod -aG video"), (16, "fuser"), (28, "another bus"), (19, "init --list")]
        {
            let error = NokhwaError::ReadFrameError(std::io::Error::from_raw_os_error(code).to_string());
            let message = explained("/dev/video0".into(), &error.to_string()).to_string();
            assert!(message.contains(remedy), "{message}");
        }
    }

    #[test]
    fn only_video_nodes_have_an_index() {
        let indices =
            ["/dev/video12", "/dev/ttyUSB0", "/home/video1"].map(|node| device_index(Path::new(node)));
        assert_eq!(indices, [Some(12), None, None]);
    }

    #[test]
    #[ignore = "needs the kernel's vivid driver: run scripts/check-v4l2"]
    fn vivid_is_captured_through_v4l2() {
        const PATIENCE: Duration = Duration::from_secs(30);
        const VIVID_DISCONNECT: KnownCameraControl = KnownCameraControl::Other(0xf0_f041);
        let clock = Arc::new(WallClock::new());
        let settings = CameraSettings { source: "/dev/v4l/by-path/platform-vivid.0-video-index0".into() };
        let index = device_index(&std::fs::canonicalize(&settings.source).unwrap()).unwrap();
        let any = RequestedFormat::with_formats(RequestedFormatType::None, &FORMATS);
        let mut control_panel = nokhwa::Camera::new(CameraIndex::Index(index), any).unwrap();

        let mut camera = open(&settings, clock.clone()).unwrap();
        let image = camera.frame_after(clock.now(), clock.now() + PATIENCE).unwrap().image;
        println!("captured {} x {}", image.cols(), image.rows());
        // White, yellow, cyan, green, magenta, red, blue and black, as green, red and blue bits.
        let bars = [0, 1, 2, 3, 4, 5, 6, 7].map(|bar| {
            let pixel = image.at_2d::<Vec3b>(image.rows() * 9 / 10, image.cols() * (2 * bar + 1) / 16);
            let [blue, green, red] = pixel.unwrap().0.map(|level| u8::from(level > 100));
            green * 4 + red * 2 + blue
        });
        assert_eq!(bars, [7, 6, 5, 4, 3, 2, 1, 0]);
        // vivid has no automatic adjustments to turn off.
        assert_eq!(camera.lock_settings(), Locks { focus: true, ..Locks::default() });

        let busy = open(&settings, clock.clone()).err().unwrap().to_string();
        assert!(busy.contains("another program"), "{busy}");
        drop(camera);
        let mut camera = open(&settings, clock.clone()).unwrap();
        camera.frame_after(clock.now(), clock.now() + PATIENCE).unwrap();

        // A button has no value for nokhwa to read back, so pressing it reports a failure.
        let _ = control_panel.set_camera_control(VIVID_DISCONNECT, ControlValueSetter::Integer(1));
        let unplugged = camera.frame_after(clock.now() + PATIENCE, clock.now() + PATIENCE).unwrap_err();
        println!("unplugged: {unplugged}");
        assert!(matches!(unplugged, CameraError::Lost { .. }));
    }
}
