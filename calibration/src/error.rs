//! What can go wrong in this crate.

/// A failure whose message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    /// OpenCV refused an operation.
    #[error("image processing failed: {0}. Please report this, with the picture")]
    OpenCv(#[from] opencv::Error),
    /// The picture is empty, tiny or not 8-bit colour.
    #[error("the picture must be 8-bit colour and at least {MIN_SIDE} pixels each way. Use a larger one")]
    UnusablePicture,
    /// A lens was measured at another resolution than the frame's.
    #[error(
        "the frame is {} x {} pixels, but the calibration was made at {} x {}. \
         Set the camera to that size, or calibrate again",
        frame[0], frame[1], lens[0], lens[1]
    )]
    FrameSize {
        /// The frame's width and height.
        frame: [u32; 2],
        /// The width and height that the lens describes.
        lens: [u32; 2],
    },
    /// Marked corners do not outline a display.
    #[error(
        "the marked corners do not outline a display. \
         Give four points inside the picture, clockwise from the top left of the upright screen"
    )]
    BadCorners,
}

/// The shortest side of a picture that can be worked on, in pixels.
pub(crate) const MIN_SIDE: i32 = 32;

/// The result of anything in this crate that can fail.
pub type Result<T, E = CalibrationError> = std::result::Result<T, E>;
