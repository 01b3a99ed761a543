//! A finished calibration, and its folder.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use calibration::{Carriage, DisplayView, Glass, TouchMap};
use firmware_bridge::{ArmPoint, ArmXy, MachineSettings};
use opencv::core::{Mat, Vector};
use opencv::imgcodecs;
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use super::aim::{self, ScreenStroke};
use crate::config::RigConfig;
use crate::rig::{Rig, RigError};
use crate::run::CalibrationSummary;

pub(super) const FORMAT: u32 = 1;
const FILE: &str = "calibration.json";
const PAGE_FILE: &str = "page.jpg";
const SCENE_FILE: &str = "scene.jpg";

/// All that is needed to touch a point seen on the screen, and to notice when that stops being true.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    pub(super) format: u32,
    pub(super) setup: Setup,
    /// From a frame's exposure to its arrival.
    pub camera_delay_s: f64,
    /// Where the display is now.
    pub view: DisplayView,
    /// From the screen to the arm.
    pub touch: TouchMap,
    /// The height of the glass. A pen has none.
    pub glass: Option<Glass>,
    /// The nearest place from which the arm hides none of the display.
    pub lookout: ArmXy,
    /// Where the arm appears in `scene`.
    pub carriage: Carriage,
    /// The check on fresh points.
    pub summary: CalibrationSummary,
    /// Whether only the phone was measured, and the rest kept from an earlier calibration.
    pub shortened: bool,
    /// Where the display is in `page`.
    pub page_view: DisplayView,
    /// A frame of the blank page, from which the phone's outline is learnt.
    #[serde(skip)]
    pub page: Mat,
    /// A frame of the table and the arm at its lookout, with the display blacked out.
    #[serde(skip)]
    pub scene: Mat,
}

/// The settings that give the arm's coordinates their meaning. If they change, a calibration is void.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Setup {
    kind: String,
    homing: bool,
    park: ArmPoint,
    floor: Option<f64>,
}

impl Setup {
    pub fn of(machine: &MachineSettings) -> Self {
        Self {
            kind: machine.kind.name().into(),
            homing: machine.homing,
            park: machine.park,
            floor: machine.floor,
        }
    }
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

impl Calibration {
    /// Reads the calibration of the rig in `config`, and refuses one made for other settings.
    pub fn load(config: &RigConfig) -> Result<Self, RigError> {
        let folder = config.calibration_folder();
        if !folder.join(FILE).exists() {
            return Err(RigError::NotCalibrated(folder));
        }
        let bad = |reason: String| RigError::BadCalibration { path: folder.clone(), reason };
        let read = |name: &str| fs::read(folder.join(name)).map_err(|error| bad(format!("{name}: {error}")));
        let text = read(FILE)?;
        let damaged = |error| bad(format!("it is damaged ({error})"));
        if serde_json::from_slice::<Header>(&text).map_err(damaged)?.format > FORMAT {
            return Err(bad("a newer taprig made it".into()));
        }
        let stored: Self = serde_json::from_slice(&text).map_err(damaged)?;
        if stored.setup != Setup::of(&config.machine) {
            return Err(bad("the machine's kind, homing, park position or floor has changed since".into()));
        }
        let picture = |name: &str| {
            let decoded = imgcodecs::imdecode(&Vector::from_slice(&read(name)?), imgcodecs::IMREAD_COLOR);
            decoded.ok().filter(|picture| !picture.empty()).ok_or_else(|| bad(format!("{name} is damaged")))
        };
        Ok(Self { page: picture(PAGE_FILE)?, scene: picture(SCENE_FILE)?, ..stored })
    }

    /// Writes it to the rig's calibration folder, which only its owner may read.
    pub fn save(&self, config: &RigConfig) -> Result<(), RigError> {
        let encoded = |picture: &Mat| {
            let mut bytes = Vector::new();
            imgcodecs::imencode_def(".jpg", picture, &mut bytes).map(|_| bytes.to_vec())
        };
        let (folder, page, scene) =
            (config.calibration_folder(), encoded(&self.page)?, encoded(&self.scene)?);
        let write = || {
            fs::create_dir_all(&folder)?;
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
            replace_together(
                &folder,
                [(PAGE_FILE, page), (SCENE_FILE, scene), (FILE, serde_json::to_vec_pretty(self)?)],
            )
        };
        write().map_err(|cause| RigError::Storage { path: folder.clone(), cause })
    }

    /// Voids the calibration of the rig in `config`, if it has one.
    pub(crate) fn discard(config: &RigConfig) -> Result<(), RigError> {
        let path = config.calibration_folder().join(FILE);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(RigError::Storage { path, cause }),
            _ => Ok(()),
        }
    }

    /// The camera's delay.
    pub fn camera_delay(&self) -> Duration {
        Duration::try_from_secs_f64(self.camera_delay_s).unwrap_or_default()
    }

    /// Queues travel and one gesture on the upright portrait screen. Returns the planned time of the travel.
    pub fn queue(&self, rig: &mut Rig, strokes: &[ScreenStroke]) -> Result<Duration, RigError> {
        aim::touch(rig, &self.touch, self.glass.as_ref(), strokes)
    }
}

/// Writes all the files aside before replacing any, so that a full disk leaves the old ones whole.
fn replace_together(folder: &Path, files: [(&str, Vec<u8>); 3]) -> io::Result<()> {
    let mut written = Vec::new();
    for (name, bytes) in files {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&bytes)?;
        file.as_file().sync_data()?;
        written.push((name, file));
    }
    written.into_iter().try_for_each(|(name, file)| Ok(file.persist(folder.join(name)).map(drop)?))
}
