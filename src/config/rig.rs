//! `rig.toml`: the machine, the camera and the phone.

use std::path::{Path, PathBuf};

use calibration::{CameraPoint, Lens};
use firmware_bridge::MachineSettings;
use serde::Deserialize;

use super::ConfigError;
use crate::camera::CameraSettings;
use crate::vision::SightSettings;

/// One rig.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RigConfig {
    /// The arm and its controller.
    pub machine: MachineSettings,
    /// Where frames come from.
    pub camera: CameraSettings,
    /// The phone on the rig.
    pub phone: PhoneSettings,
    /// How screens are read.
    #[serde(default)]
    pub sight: SightSettings,
    /// Help for a calibration that needs it.
    #[serde(default)]
    pub calibration: CalibrationSettings,
    /// The file that this was read from.
    #[serde(skip)]
    pub path: PathBuf,
}

/// What the camera cannot be trusted to tell about the phone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhoneSettings {
    /// The operating system.
    pub os: Os,
    /// How to go back and home.
    #[serde(default)]
    pub navigation: Navigation,
}

/// A phone's operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Os {
    /// iOS or iPadOS.
    #[serde(alias = "iOS", alias = "IOS")]
    Ios,
    /// Android.
    #[serde(alias = "Android", alias = "ANDROID")]
    Android,
}

/// How a phone is told to go back and home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Navigation {
    /// Swipes from the display's edges.
    #[default]
    Gestures,
    /// Android's three buttons: back, home and recent apps, from the left.
    Buttons,
}

/// The `[calibration]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CalibrationSettings {
    /// A file from `taprig lens`. Without one, distortion is measured on the display's edges.
    pub lens: Option<PathBuf>,
    /// The display's corners in camera pixels, clockwise from the upright screen's top left.
    pub corners: Option<[[f64; 2]; 4]>,
}

impl RigConfig {
    /// Reads and checks the file at `path`.
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        if !path.exists() {
            return Err(ConfigError::NoRigFile(path.into()));
        }
        Self::parse(&super::read_text(path)?, path)
    }

    /// Checks `text` as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, ConfigError> {
        let config = Self { path: path.into(), ..super::parse(text, path)? };
        config
            .machine
            .validate()
            .map_err(|error| super::invalid(path, error.to_string().trim_start_matches("rig.toml: ")))?;
        Ok(config)
    }

    /// Where the rig's calibration and state are kept: `rig.calibration` for `rig.toml`.
    pub fn calibration_folder(&self) -> PathBuf {
        self.path.with_extension("calibration")
    }

    /// The lens that `[calibration]` names, whose path is relative to `rig.toml`.
    pub fn lens(&self) -> Result<Option<Lens>, ConfigError> {
        let Some(name) = &self.calibration.lens else { return Ok(None) };
        let path = self.path.parent().unwrap_or(Path::new("")).join(name);
        serde_json::from_str(&super::read_text(&path)?)
            .map(Some)
            .map_err(|error| super::invalid(&path, error))
    }

    /// The corners that the user marked.
    pub fn marked_corners(&self) -> Option<[CameraPoint; 4]> {
        self.calibration.corners.map(|corners| corners.map(|[x, y]| CameraPoint { x, y }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "[machine]\nkind = \"grbl\"\nport = \"p\"\nx_range = [0, 200]\ny_range = [-90, 90]\n\
        park = [0, 0, 0]\ncentre = [100, 0]\nfloor = -6.2\n[camera]\nsource = \"c\"\n[phone]\nos = \"ios\"\n";

    fn parse(text: &str) -> Result<RigConfig, ConfigError> {
        RigConfig::parse(text, Path::new("lab/bench.toml"))
    }

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let saved = parse(&format!("\u{feff}{}", CLEAN.replace('\n', "\r\n").replace("ios", "iOS"))).unwrap();
        let clean = parse(CLEAN).unwrap();
        assert_eq!((saved.machine, saved.phone), (clean.machine, clean.phone));
    }

    #[test]
    fn a_typo_is_named_with_its_line_and_the_keys_that_exist() {
        let message = parse(&CLEAN.replace("floor", "flor")).unwrap_err().to_string();
        for part in ["lab/bench.toml", "line 8", "`flor`", "`floor`"] {
            assert!(message.contains(part), "{message}");
        }
    }
}
