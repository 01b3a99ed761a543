//! What a bug report needs: the serial traffic, some frames and the settings.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use firmware_bridge::{Clock, Link};
use opencv::core::{Mat, Vector};
use opencv::imgcodecs;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Examination;
use crate::commission::{CommissionError, Result};
use crate::config::RigConfig;

const LONGEST_LOG_BYTES: usize = 2 << 20;

/// Every byte on a link. Unlike the gate's transcript, it outlives a connection that fails.
#[derive(Clone, Default)]
pub struct SerialLog(Arc<Mutex<String>>);

impl SerialLog {
    pub fn tap(&self, link: Box<dyn Link>, clock: Arc<dyn Clock>) -> Box<dyn Link> {
        Box::new(TappedLink { link, clock, log: self.clone() })
    }

    pub fn text(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

struct TappedLink {
    link: Box<dyn Link>,
    clock: Arc<dyn Clock>,
    log: SerialLog,
}

impl TappedLink {
    fn note(&self, direction: char, bytes: &[u8]) {
        let seconds = self.clock.now().as_secs_f64();
        let mut log = self.log.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !bytes.is_empty() && log.len() < LONGEST_LOG_BYTES {
            *log += &format!("{seconds:8.3} {direction} {}\n", bytes.escape_ascii());
        }
    }
}

impl Link for TappedLink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.note('>', bytes);
        self.link.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.link.read(buffer, timeout).inspect(|&count| self.note('<', &buffer[..count]))
    }
}

impl Examination {
    /// Writes a new zip file that only its owner may read. The camera's login is left out.
    pub fn save_bundle(&self, config: &RigConfig, path: &Path) -> Result<()> {
        write_private(path, self.files(config).and_then(zipped))
    }

    /// Writes the camera's view as a new, private JPEG file. Returns whether there was one.
    pub fn save_frame(&self, path: &Path) -> Result<bool> {
        self.view.as_ref().map_or(Ok(false), |view| write_private(path, jpeg(view)).map(|()| true))
    }

    fn files(&self, config: &RigConfig) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
        let version = format!(
            "taprig {} on {}, OpenCV {}\n",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            opencv::core::CV_VERSION
        );
        let mut files = vec![
            ("checks.json", serde_json::to_vec_pretty(self)?),
            ("serial.log", self.serial_log.text().into()),
            ("settings.txt", format!("{version}{config:#?}\n").into()),
        ];
        if let Some(calibration) = &self.calibration {
            files.push(("calibration.json", serde_json::to_vec_pretty(calibration)?));
        }
        for (name, view) in [("parked.jpg", &self.view), ("at-centre.jpg", &self.view_of_arm)] {
            if let Some(view) = view {
                files.push((name, jpeg(view)?));
            }
        }
        Ok(files)
    }
}

fn jpeg(image: &Mat) -> io::Result<Vec<u8>> {
    let mut bytes = Vector::new();
    imgcodecs::imencode_def(".jpg", image, &mut bytes).map_err(io::Error::other)?;
    Ok(bytes.into())
}

fn zipped(files: Vec<(&str, Vec<u8>)>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o600))?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn write_private(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<()> {
    let create = || File::options().write(true).create_new(true).mode(0o600).open(path);
    bytes
        .and_then(|bytes| create()?.write_all(&bytes))
        .map_err(|cause| CommissionError::Unwritable { path: path.into(), cause })
}
