//! The machines on offer: each is a firmware, a port and a frame.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::controller::{Controller, Port};
use crate::firmware::dobot::Dobot;
use crate::firmware::feetech::So101;
use crate::firmware::grbl::{Dialect, Grbl, Settings, settings};
use crate::firmware::marlin::{Marlin, Model};
use crate::firmware::uarm::Uarm;
use crate::firmware::{Firmware, Vector};
use crate::mechanics::{Frame, Linkage, Pen, Switches};
use crate::names::{UnknownName, parse_name};
use crate::wire::Framing;

/// A kind of machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    /// The reference rig's gantry: GRBL 1.1 with a Z axis and no switches.
    Grbl,
    /// The same with limit switches, soft limits and GRBL's negative machine space. It starts locked.
    GrblHoming,
    /// The cheap rig's plotter: GRBL 1.1 with a servo pen, left a few mm off `park`.
    GrblPen,
    /// The same plotter with the servo fork of GRBL 0.9.
    GrblServo,
    /// GRBL 1.1 with a solenoid. Its last user left it reporting work positions, in inches, with an offset.
    GrblSolenoid,
    /// grblHAL on native USB, with homing. Opening its port does not reboot it.
    GrblHal,
    /// FluidNC on an ESP32.
    FluidNc,
    /// Tapster 3: a delta robot that speaks FluidNC's GRBL.
    Tapster,
    /// A 3D printer with stock Marlin 2.0.5. Its Z switch is at the bed, under the phone.
    Marlin,
    /// Rotrics DexArm.
    DexArm,
    /// Dobot Magician.
    Dobot,
    /// uArm Swift Pro.
    Uarm,
    /// SO-101. It powers up limp, and sinks to the table beside the phone.
    So101,
}

const ARDUINO: Port = Port {
    baud: 115_200,
    framing: Framing::Lines,
    reboots_on_open: true,
    boot_time: Duration::from_millis(1500),
};
const NATIVE_USB: Port = Port { reboots_on_open: false, boot_time: Duration::from_millis(300), ..ARDUINO };

const GANTRY: Frame = Frame {
    linkage: Linkage::Gantry,
    switches: Switches::None,
    pen: None,
    x_range: [-10.0, 230.0],
    y_range: [-110.0, 110.0],
    park: [0.0, 0.0, 0.0],
    centre: [110.0, 0.0],
};
const HOMING_GANTRY: Frame = Frame {
    switches: Switches::AtMaximum([0.0; 3]),
    x_range: [-239.0, -1.0],
    y_range: [-219.0, -1.0],
    park: [-5.0, -110.0, -10.0],
    centre: [-115.0, -110.0],
    ..GANTRY
};
const DELTA: Frame = Frame {
    linkage: Linkage::Delta,
    x_range: [-120.0, 120.0],
    park: [-110.0, 0.0, -20.0],
    centre: [0.0, 0.0],
    ..GANTRY
};
const PRINTER: Frame = Frame {
    switches: Switches::AtMinimum([0.0, 0.0, -13.0]),
    x_range: [0.0, 200.0],
    y_range: [0.0, 200.0],
    park: [0.0, 100.0, 0.0],
    centre: [110.0, 100.0],
    ..GANTRY
};
/// Parked swung aside, beyond one end of the phone.
const ARM: Frame = Frame {
    linkage: Linkage::Jointed,
    x_range: [145.0, 285.0],
    y_range: [-125.0, 125.0],
    park: [150.0, 120.0, 15.0],
    centre: [215.0, 0.0],
    ..GANTRY
};
/// Y is forward, and the glass is well under the home pose.
const DEXARM: Frame = Frame {
    x_range: [-125.0, 125.0],
    y_range: [230.0, 370.0],
    park: [-120.0, 235.0, -40.0],
    centre: [0.0, 300.0],
    ..ARM
};

impl Machine {
    /// Every machine, with its name on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("grbl", Self::Grbl),
        ("grbl-homing", Self::GrblHoming),
        ("grbl-pen", Self::GrblPen),
        ("grbl-servo", Self::GrblServo),
        ("grbl-solenoid", Self::GrblSolenoid),
        ("grblhal", Self::GrblHal),
        ("fluidnc", Self::FluidNc),
        ("tapster", Self::Tapster),
        ("marlin", Self::Marlin),
        ("dexarm", Self::DexArm),
        ("dobot", Self::Dobot),
        ("uarm", Self::Uarm),
        ("so101", Self::So101),
    ];

    /// Every machine.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.iter().map(|entry| entry.1)
    }

    /// Its `kind` in rig.toml.
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Marlin => "marlin",
            Self::DexArm => "dexarm",
            Self::Dobot => "dobot",
            Self::Uarm => "uarm",
            Self::So101 => "so101",
            _ => "grbl",
        }
    }

    /// Whether it is found where the last run left it, give or take a few mm, rather than exactly at `park`.
    pub(crate) fn starts_off_park(self) -> bool {
        matches!(self, Self::GrblPen | Self::GrblServo | Self::GrblHoming | Self::GrblHal)
    }

    pub(crate) fn frame(self) -> Frame {
        match self {
            Self::Grbl | Self::FluidNc => GANTRY,
            Self::GrblHoming | Self::GrblHal => HOMING_GANTRY,
            Self::GrblPen | Self::GrblServo => Frame { pen: Some(Pen::Servo), ..GANTRY },
            Self::GrblSolenoid => Frame { pen: Some(Pen::Solenoid), ..GANTRY },
            Self::Tapster => DELTA,
            Self::Marlin => PRINTER,
            Self::DexArm => DEXARM,
            Self::Dobot => Frame { park: [150.0, 120.0, -40.0], ..ARM },
            Self::Uarm | Self::So101 => ARM,
        }
    }

    pub(crate) fn port(self) -> Port {
        match self {
            Self::GrblHal | Self::Tapster | Self::DexArm => NATIVE_USB,
            Self::Marlin => Port { baud: 250_000, ..ARDUINO },
            Self::Dobot => Port { framing: Framing::Packets, ..NATIVE_USB },
            Self::So101 => Port { baud: 1_000_000, framing: Framing::Packets, ..NATIVE_USB },
            _ => ARDUINO,
        }
    }

    pub(crate) fn controller(self) -> Controller {
        Controller::new(self.firmware(), self.port())
    }

    fn firmware(self) -> Box<dyn Firmware> {
        let park = self.frame().park.into();
        let grbl = |dialect, settings| Grbl::new(dialect, settings, park);
        match self {
            Self::Grbl | Self::GrblPen => Box::new(grbl(Dialect::Grbl, reference_settings())),
            Self::GrblHoming => Box::new(grbl(Dialect::Grbl, homing_settings())),
            Self::GrblServo => {
                Box::new(grbl(Dialect::Legacy, reference_settings().with(settings::REPORT_MASK, 3.0)))
            }
            Self::GrblSolenoid => Box::new(grbl(Dialect::Grbl, second_hand_settings())),
            Self::GrblHal => {
                Box::new(grbl(Dialect::Hal, homing_settings().with(settings::REPORT_MASK, 511.0)))
            }
            Self::FluidNc => Box::new(grbl(Dialect::FluidNc, reference_settings())),
            Self::Tapster => Box::new(grbl(Dialect::FluidNc, delta_settings()).with_absolute_position()),
            Self::Marlin => Box::new(Marlin::new(Model::Printer, park)),
            Self::DexArm => Box::new(Marlin::new(Model::DexArm, park)),
            Self::Dobot => Box::new(Dobot::new(park)),
            Self::Uarm => Box::new(Uarm::new(park)),
            Self::So101 => Box::new(So101::parked()),
        }
    }
}

fn reference_settings() -> Settings {
    Settings::stock()
        .with_axes(settings::STEPS_PER_MM, [80.0, 80.0, 400.0])
        .with_axes(settings::TOP_SPEED, [9000.0, 9000.0, 3000.0])
        .with_axes(settings::ACCELERATION, [1000.0, 1000.0, 500.0])
        .with_axes(settings::TRAVEL, [240.0, 220.0, 25.0])
}

fn homing_settings() -> Settings {
    reference_settings()
        .with(settings::HOMING, 1.0)
        .with(settings::SOFT_LIMITS, 1.0)
        .with(settings::HARD_LIMITS, 1.0)
        .with(settings::HOMING_FEED, 200.0)
        .with(settings::HOMING_SEEK, 3000.0)
}

fn second_hand_settings() -> Settings {
    let mut stored = reference_settings().with(settings::REPORT_MASK, 2.0).with(settings::REPORT_INCHES, 1.0);
    stored.work_offsets[0] = Vector::new(25.0, -40.0, 0.0);
    stored
}

fn delta_settings() -> Settings {
    reference_settings()
        .with(settings::IDLE_DELAY_MS, 255.0)
        .with_axes(settings::TOP_SPEED, [35_000.0; 3])
        .with_axes(settings::ACCELERATION, [3000.0; 3])
}

impl FromStr for Machine {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name("machine", Self::NAMES, name)
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(Self::NAMES.iter().find(|entry| entry.1 == *self).map_or("", |entry| entry.0))
    }
}
