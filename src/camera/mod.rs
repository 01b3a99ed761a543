//! Frames from a USB camera, an MJPEG stream or a video file.
//!
//! A thread drains the source and keeps only its newest frame, so that a slow caller never sees the
//! past. Only the frames that are asked for are decoded.

mod drain;
mod encoded;
mod error;
mod jpeg;
mod mjpeg;
#[cfg(test)]
mod tests;
mod usb;
mod video;

use std::sync::Arc;
use std::time::Duration;

use firmware_bridge::Clock;
use opencv::core::Mat;
use serde::{Deserialize, Serialize};

use drain::DrainedCamera;
pub use error::CameraError;
use mjpeg::MjpegStream;
use usb::UsbCamera;
use video::VideoFile;

/// The `[camera]` table of `rig.toml`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraSettings {
    /// A device such as `/dev/v4l/by-path/...`, an `http(s)://` MJPEG stream, or a video file.
    /// Where cameras have no paths, as on macOS, the camera's number.
    pub source: String,
}

impl CameraSettings {
    /// The source as it may be shown or saved: a URL loses its login and its query.
    pub fn public_source(&self) -> String {
        let Some((scheme, rest)) = self.source.split_once("://") else {
            return self.source.clone();
        };
        // The last `@`, because people paste passwords with `@`, `/` and `?` unescaped.
        let (before, address) = rest.rsplit_once('@').unwrap_or(("", rest));
        if before.contains('?') {
            // That `@` may be inside the query, so neither side of it is known to be safe.
            return format!("{scheme}://...");
        }
        format!("{scheme}://{}", address.split(['?', '#']).next().unwrap_or_default())
    }
}

impl std::fmt::Debug for CameraSettings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("CameraSettings").field("source", &self.public_source()).finish()
    }
}

/// One picture from the camera.
#[derive(Clone, Debug)]
pub struct Frame {
    /// 8-bit BGR.
    pub image: Mat,
    /// On the rig's clock: the time of arrival minus the camera's delay.
    pub exposed_at: Duration,
}

/// Which of a camera's automatic adjustments are known to be off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Locks {
    /// Brightness will not follow the scene.
    pub exposure: bool,
    /// The lens will not hunt.
    pub focus: bool,
    /// Colours will not follow the scene.
    pub white_balance: bool,
}

/// A source of timed frames.
pub trait Camera: Send {
    /// The newest frame that has arrived, once one was exposed after `time`. Blocks until then, or
    /// until the rig's clock reads `deadline`.
    fn frame_after(&mut self, time: Duration, deadline: Duration) -> Result<Frame, CameraError>;

    /// Sets the time from exposure to arrival, which starts at zero.
    fn set_delay(&mut self, delay: Duration);

    /// Freezes exposure, focus and white balance as they are now, and says which of them took.
    fn lock_settings(&mut self) -> Locks;
}

/// Opens the camera that `settings` names. Frames are timed on `clock`, which must run in real time.
pub fn open(settings: &CameraSettings, clock: Arc<dyn Clock>) -> Result<Box<dyn Camera>, CameraError> {
    let (source, name) = (settings.source.clone(), settings.public_source());
    let unavailable = |cause: &str| CameraError::Unavailable {
        camera: settings.public_source(),
        cause: cause.into(),
        remedy: "Set `source` under [camera] in rig.toml to a camera device, an http:// MJPEG stream or a video file",
    };
    let camera = if let Some((scheme, _)) = source.split_once("://") {
        if !["http", "https"].contains(&scheme.to_lowercase().as_str()) {
            return Err(unavailable("that kind of URL is not supported"));
        }
        DrainedCamera::start(name.clone(), clock, move || MjpegStream::open(&source, name))
    } else if let Ok(index) = source.parse() {
        DrainedCamera::start(name.clone(), clock, move || UsbCamera::open(index, name))
    } else {
        // Links are followed afresh each time, because cameras are renumbered between runs.
        let path =
            std::fs::canonicalize(&source).map_err(|_| CameraError::Missing { camera: name.clone() })?;
        match usb::device_index(&path) {
            Some(index) => DrainedCamera::start(name.clone(), clock, move || UsbCamera::open(index, name)),
            None if !path.is_file() => return Err(unavailable("it is neither a camera nor a file")),
            None => {
                DrainedCamera::start(name.clone(), clock.clone(), move || VideoFile::open(&path, name, clock))
            }
        }
    };
    Ok(Box::new(camera?))
}
