//! Things that go wrong at a rig.

use std::str::FromStr;

use crate::names::{UnknownName, parse_name};

/// Something that goes wrong. The lasting ones hold until they are repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Lasting: the phone senses no touch, as when the stylus has lost its earth.
    DeadStylus,
    /// Lasting: no frames come.
    DeadCamera,
    /// Lasting: the display is dark.
    ScreenOff,
    /// Lasting: the serial port fails, while the controller finishes what it has queued.
    PulledCable,
    /// Lasting: the phone shows its content sideways.
    Landscape,
    /// The controller restarts, as after a dip in its supply.
    Reboot,
    /// The next line or packet from the host never arrives.
    LostLine,
    /// One byte of the next line or packet from the host is changed.
    GarbledLine,
    /// The next line or packet from the controller never arrives.
    LostReply,
    /// One byte of the next line or packet from the controller is changed.
    GarbledReply,
    /// One axis loses 3 mm.
    SkippedSteps,
    /// A hand moves the head 8 mm.
    PushedArm,
    /// The phone slides 5 mm and turns 3°.
    NudgedPhone,
    /// The camera slides 5 mm and turns 3°.
    NudgedCamera,
    /// Another phone, 2 mm thicker than the first, is put down in about the same place.
    ThickerPhone,
}

impl Fault {
    /// Every fault, with its name on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("dead-stylus", Self::DeadStylus),
        ("dead-camera", Self::DeadCamera),
        ("screen-off", Self::ScreenOff),
        ("pulled-cable", Self::PulledCable),
        ("landscape", Self::Landscape),
        ("reboot", Self::Reboot),
        ("lost-line", Self::LostLine),
        ("garbled-line", Self::GarbledLine),
        ("lost-reply", Self::LostReply),
        ("garbled-reply", Self::GarbledReply),
        ("skipped-steps", Self::SkippedSteps),
        ("pushed-arm", Self::PushedArm),
        ("nudged-phone", Self::NudgedPhone),
        ("nudged-camera", Self::NudgedCamera),
        ("thicker-phone", Self::ThickerPhone),
    ];
}

impl FromStr for Fault {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name("fault", Self::NAMES, name)
    }
}

/// How far a nudge slides the phone or the camera, and how far it turns them.
pub(crate) const NUDGE_MM: f64 = 5.0;
pub(crate) const NUDGE_DEG: f64 = 3.0;
