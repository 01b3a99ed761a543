//! Everything that can stop a rig, each with its remedy. None of it is the app's fault.

use std::io;
use std::path::PathBuf;

use calibration::CalibrationError;
use firmware_bridge::ArmError;

use crate::camera::CameraError;
use crate::config::ConfigError;
use crate::run::RunError;
use crate::vision::VisionError;

/// A failure of the machine, the camera, the calibration or the host. `Display` is the whole message.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum RigError {
    #[error(transparent)]
    Arm(#[from] ArmError),
    #[error(transparent)]
    Camera(#[from] CameraError),
    #[error(transparent)]
    Geometry(#[from] CalibrationError),
    #[error(transparent)]
    Vision(#[from] VisionError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Config(#[from] ConfigError),

    #[error("cannot use {path} ({cause}). Check that the folder is yours and that the disk has room")]
    Storage { path: PathBuf, cause: io::Error },

    #[error(
        "the last run was cut off with the stylus low, and this machine cannot measure its height. It has \
         been lifted clear. Set the park height and the floor again with `taprig jog`, then run `taprig calibrate`"
    )]
    HeightUnknown,

    #[error(
        "the camera sees no lit display. Wake the phone, turn its brightness up and auto-lock off, and check \
         that the whole display is in view. If it is, mark its corners under [calibration] in rig.toml"
    )]
    NoDisplay,

    #[error(
        "the display has gone dark. Wake and unlock the phone, turn auto-lock off, and check its charger"
    )]
    DisplayDark,

    #[error("the phone is locked. Unlock it, turn auto-lock off, and go on with `taprig explore --resume`")]
    Locked,

    #[error(
        "the phone does not show a blank page. Open an empty note with a pen selected, or the page from \
         `taprig calibrate --write-page`, and check that the parked arm hides none of the display"
    )]
    PageNotBlank,

    #[error(
        "at `machine.centre` the arm is not over the display. Check that this camera watches this arm and \
         that the motors have power, or set the centre again with `taprig jog`"
    )]
    ArmNotOverDisplay,

    #[error(
        "the stylus left no mark, though it went as low as it may. Check that a pen is selected on the page \
         and that the stylus is earthed. If it stops short of the glass, set it lower with `taprig jog`"
    )]
    NoMark,

    #[error(
        "only {seen} of {made} touches left a mark where one was due. Check the stylus's earth wire and its \
         spring, and that the page does not scroll or zoom"
    )]
    FewMarks { seen: usize, made: usize },

    #[error("the calibration is refused: touches land up to {error_mm:.1} mm off. {likely_cause}")]
    BadFit { error_mm: f64, likely_cause: &'static str },

    #[error(
        "the camera cannot make out the arm's carriage beside the phone. Widen the view or light the arm; if \
         the carriage is plain, stick a printed label on it. Then run `taprig calibrate --full`"
    )]
    CarriageNotSeen,

    #[error(
        "the arm does not go where it is sent: it is {0:.1} mm off after several corrections. Check its belts, \
         and that nothing is in its way"
    )]
    ArmAstray(f64),

    #[error("{0}, so touching has stopped. Fix the phone and the camera firmly, then run `taprig calibrate`")]
    Moved(&'static str),

    #[error("this rig has no calibration in {0}. Open a blank note on the phone and run `taprig calibrate`")]
    NotCalibrated(PathBuf),

    #[error("the calibration in {path} cannot be used: {reason}. Run `taprig calibrate`")]
    BadCalibration { path: PathBuf, reason: String },

    #[error(
        "the phone no longer answers the stylus, not even the home gesture. Check the stylus's earth wire, and \
         `[phone]` in rig.toml; then run `taprig doctor`"
    )]
    StylusDead,

    #[error(
        "the app does not open from the home screen. Open it on the phone first, or give the label of its \
         icon as `name` in app.toml. If it was open, the home gesture failed: check the stylus, and `[phone]` \
         in rig.toml"
    )]
    AppNotOpening,
}

impl RigError {
    /// Whether the user asked for the stop.
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Arm(ArmError::Stopped))
    }
}

impl From<opencv::Error> for RigError {
    fn from(error: opencv::Error) -> Self {
        Self::Geometry(error.into())
    }
}
