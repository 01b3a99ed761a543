//! What can go wrong in this crate.

use crate::chessboard::FEWEST_VIEWS;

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
    /// A chessboard's size could not be read.
    #[error("give the board as inner corners across and down, each from 3 to 30, such as 9x6")]
    BadBoard,
    /// Photos of a chessboard differ in size.
    #[error("the photos differ in size. Take them all with the rig's camera, at the size that it runs at")]
    MixedSizes,
    /// Too few photos show the whole chessboard in different places.
    #[error(
        "the whole board was found in {found} different places, and at least {FEWEST_VIEWS} are needed. \
         Move it between photos, keep all of it in view, and check its count of inner corners"
    )]
    TooFewViews {
        /// How many could be used.
        found: usize,
    },
    /// The chessboard faces the same way in every photo.
    #[error(
        "the board faces the same way in every photo, within {tilt_deg:.0}°. \
         Add photos with it tilted by about 30° towards each side"
    )]
    SimilarViews {
        /// The largest angle between two of the boards.
        tilt_deg: f64,
    },
    /// No lens explains the photos.
    #[error(
        "no lens fits these photos: the error is {error_px:.1} pixels. \
         Stick the board to something flat, hold it still and turn autofocus off"
    )]
    BadLensFit {
        /// The root mean square error of the best fit.
        error_px: f64,
    },
}

/// The shortest side of a picture that can be worked on, in pixels.
pub(crate) const MIN_SIDE: i32 = 32;

/// The result of anything in this crate that can fail.
pub type Result<T, E = CalibrationError> = std::result::Result<T, E>;
