//! What goes wrong with cameras. No message holds a URL's password or query.

use std::time::Duration;

/// A camera that cannot be opened or gives no usable frames.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CameraError {
    #[error(
        "there is no camera or video at {camera}. Plug the camera in, or correct `source` under [camera] in \
         rig.toml; `taprig init --list` shows the cameras"
    )]
    Missing { camera: String },
    #[error("cannot open the camera {camera}: {cause}. {remedy}")]
    Unavailable { camera: String, cause: String, remedy: &'static str },
    #[error(
        "the camera ({camera}) sent no new frame in {:.1} s. Check its cable and power, or its network if it is a \
         stream, and run `taprig doctor`",
        waited.as_secs_f64()
    )]
    Silent { camera: String, waited: Duration },
    #[error(
        "{camera} sends only unusable frames: {cause}. Try a shorter cable, a USB port of its own or a lower \
         resolution"
    )]
    Garbled { camera: String, cause: String },
    #[error(
        "lost the camera {camera}: {cause}. Plug it in again or restart its stream, and run `taprig doctor`"
    )]
    Lost { camera: String, cause: String },
    #[error("the video {camera} has ended. Use a longer one, or a live camera")]
    Ended { camera: String },
}
