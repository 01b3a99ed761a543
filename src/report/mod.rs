//! The report of a run: a page that opens from disk, made from the step log alone.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::run::{REPORT_FILE, Run, RunError};

/// A report could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// The run could not be read.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A page could not be saved.
    #[error("cannot write {path} ({cause}): check that the folder is yours and that the disk has room")]
    Write {
        /// The page.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A template is at fault.
    #[error("cannot lay out the report ({0:#}): please report this as a bug in taprig")]
    Template(#[from] minijinja::Error),
}

/// Writes, or writes again, the report of the run in `dir`, and returns the path of its first page.
pub fn write(dir: &Path) -> Result<PathBuf, ReportError> {
    let run = Run::open(dir)?;
    let source = include_str!("templates/report.html");
    let html = minijinja::Environment::new().render_named_str(REPORT_FILE, source, &run)?;
    let path = dir.join(REPORT_FILE);
    let saved = tempfile::NamedTempFile::new_in(dir).and_then(|mut file| {
        file.write_all(html.as_bytes())?;
        Ok(file.persist(&path)?)
    });
    saved.map_err(|cause| ReportError::Write { path: path.clone(), cause })?;
    Ok(path)
}
