//! A video file, played once at its own frame rate as if it were live.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use firmware_bridge::Clock;
use opencv::core::Mat;
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};

use super::CameraError;
use super::drain::Source;
use super::encoded::{Encoded, Flaw, checked_size};

/// For files that state no believable rate.
const DEFAULT_FPS: f64 = 30.0;

pub struct VideoFile {
    name: String,
    capture: VideoCapture,
    clock: Arc<dyn Clock>,
    period: Duration,
    next_due: Duration,
}

impl VideoFile {
    /// `path` must be absolute, so that the decoder cannot take it for a protocol.
    pub fn open(path: &Path, name: String, clock: Arc<dyn Clock>) -> Result<Self, CameraError> {
        let unavailable = |cause| CameraError::Unavailable {
            camera: name.clone(),
            cause,
            remedy: "Name a readable MP4 or AVI file, a camera device or an MJPEG URL",
        };
        let capture = VideoCapture::from_file(path, videoio::CAP_FFMPEG)
            .ok()
            .filter(|capture| capture.is_opened().unwrap_or(false))
            .ok_or_else(|| unavailable("it is not a video".into()))?;
        let property = |id| capture.get(id).unwrap_or_default();
        let size =
            [videoio::CAP_PROP_FRAME_WIDTH, videoio::CAP_PROP_FRAME_HEIGHT].map(|id| property(id) as u32);
        checked_size(size).map_err(|flaw| unavailable(flaw.to_string()))?;
        let fps = Some(property(videoio::CAP_PROP_FPS)).filter(|fps| (1.0..=240.0).contains(fps));
        let period = Duration::from_secs_f64(1.0 / fps.unwrap_or(DEFAULT_FPS));
        Ok(Self { name, capture, next_due: clock.now(), clock, period })
    }
}

impl Source for VideoFile {
    fn next_frame(&mut self) -> Result<Result<Encoded, Flaw>, CameraError> {
        // Each frame builds on the one before, so here decoding cannot wait until one is asked for.
        let mut image = Mat::default();
        if !self.capture.read(&mut image).unwrap_or(false) {
            return Err(CameraError::Ended { camera: self.name.clone() });
        }
        self.clock.sleep(self.next_due.saturating_sub(self.clock.now()));
        self.next_due += self.period;
        Ok(Ok(Encoded::Bgr(image)))
    }
}
