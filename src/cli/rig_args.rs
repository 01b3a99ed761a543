//! The flags that choose a real rig or a virtual one.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use firmware_bridge::Stop;
use taprig::config::RigConfig;
use taprig::rig::{Devices, Rig, RigError};
use taprig::simulated::{Computing, Station};
use virtual_rig::{AppSource, Machine, RigSpec, Shell};

use super::Failure;

#[derive(clap::Args)]
pub struct RigArgs {
    /// The rig's settings
    #[arg(long, value_name = "FILE", default_value = "rig.toml", conflicts_with_all = ["virtual_app", "VirtualArgs", "repeatable"])]
    pub rig: PathBuf,
    /// Use a virtual rig whose phone has this app: demo, a URL, or a recorded app's folder
    #[arg(long = "virtual", value_name = "APP")]
    pub virtual_app: Option<AppSource>,
    #[command(flatten)]
    pub parts: VirtualArgs,
    /// Charge a fixed rig time for computing, so that a seed repeats exactly
    #[arg(long, requires = "virtual_app", help_heading = "Virtual rig")]
    pub repeatable: bool,
}

/// What a virtual rig is made of.
#[derive(clap::Args, Default)]
pub struct VirtualArgs {
    /// The machine [default: grbl, or grbl-pen with --cheap]
    #[arg(long, value_parser = machine_parser(), help_heading = "Virtual rig")]
    machine: Option<Machine>,
    /// The phone's system: ios or android [default: ios, or android with --cheap]
    #[arg(long, help_heading = "Virtual rig")]
    shell: Option<Shell>,
    /// The cheap rig: a servo pen, a poor camera and digitiser, and a slow phone
    #[arg(long, help_heading = "Virtual rig")]
    cheap: bool,
}

impl VirtualArgs {
    pub fn spec(&self, app: AppSource, seed: u64) -> RigSpec {
        let usual = if self.cheap { RigSpec::cheap(app, seed) } else { RigSpec::reference(app, seed) };
        RigSpec {
            machine: self.machine.unwrap_or(usual.machine),
            shell: self.shell.unwrap_or(usual.shell),
            ..usual
        }
    }

    fn any_given(&self) -> bool {
        self.machine.is_some() || self.shell.is_some() || self.cheap
    }
}

/// The rig that the flags chose, not yet connected to.
pub enum Chosen {
    Real(RigConfig),
    Virtual(Station),
}

impl RigArgs {
    /// Reads `rig.toml`, or powers a virtual rig on. `seed` places its phone.
    pub fn choose(&self, seed: u64) -> Result<Chosen, Failure> {
        let Some(app) = &self.virtual_app else {
            if self.parts.any_given() {
                return Err(Failure::input(
                    "--machine, --shell and --cheap describe a virtual rig: add --virtual demo",
                ));
            }
            return RigConfig::load(&self.rig).map(Chosen::Real).map_err(Failure::input);
        };
        let computing = if self.repeatable { Computing::Fixed } else { Computing::Measured };
        Ok(Chosen::Virtual(Station::new(self.parts.spec(app.clone(), seed), computing)?))
    }
}

impl Chosen {
    pub fn config(&self) -> &RigConfig {
        match self {
            Self::Real(config) => config,
            Self::Virtual(station) => &station.config,
        }
    }

    pub fn station(&self) -> Option<&Station> {
        if let Self::Virtual(station) = self { Some(station) } else { None }
    }

    pub fn connect(&self, stop: Stop) -> Result<Rig, RigError> {
        match self {
            Self::Real(config) => Rig::connect(config.clone(), Devices::open(config)?, stop),
            Self::Virtual(station) => station.connect(stop),
        }
    }
}

pub fn machine_parser() -> impl TypedValueParser<Value = Machine> {
    PossibleValuesParser::new(Machine::NAMES.iter().map(|entry| entry.0))
        .try_map(|name| name.parse::<Machine>())
}
