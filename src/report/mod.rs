//! The report of a run: pages that open from disk, made from the step log alone.
//!
//! Each module turns one part of a [`Run`] into plain data for a template. The pages have no scripts,
//! and the templates escape all text.

mod error_map;
mod findings;
mod format;
mod graph;
mod graph_drawing;
mod layout;
mod overview;
mod picture;
mod steps;
mod templates;
#[cfg(test)]
mod tests;
mod time_charts;

use std::fs::DirBuilder;
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use minijinja::context;

use crate::run::{REPORT_FILE, Run, RunError};
use graph::ScreenGraph;
use steps::StepPages;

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
        cause: io::Error,
    },
    /// A template is at fault.
    #[error("cannot lay out the report ({0:#}): please report this as a bug in taprig")]
    Template(#[from] minijinja::Error),
}

/// Writes, or writes again, the report of the run in `dir`, and returns the path of its first page.
pub fn write(dir: &Path) -> Result<PathBuf, ReportError> {
    let run = Run::open(dir)?;
    let graph = ScreenGraph::new(&run);
    let steps = StepPages::new(&run, &graph);
    let templates = templates::load()?;

    let later_page = templates.get_template("steps.html")?;
    for index in 1..steps.count() {
        let html = later_page.render(context! { info => run.info, page => steps.page(index) })?;
        save(&dir.join(steps::page_file(index)), &html)?;
    }
    let html = templates.get_template("report.html")?.render(context! {
        info => run.info,
        overview => overview::Overview::new(&run),
        findings => findings::grouped(&run, &graph),
        graph => graph_drawing::GraphDrawing::new(&run, &graph),
        progress => time_charts::Progress::new(&run),
        time_split => time_charts::time_split(&run),
        skipped => findings::skipped(&run, &graph),
        incidents => findings::Shortened::new(run.incidents.iter()),
        error_map => run.calibration.as_ref().map(error_map::ErrorMap::new),
        page => steps.page(0),
    })?;
    let path = dir.join(REPORT_FILE);
    save(&path, &html)?;
    Ok(path)
}

/// Replaces a page all at once, so that a full disk leaves the old one. Only its owner can read it.
fn save(path: &Path, html: &str) -> Result<(), ReportError> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let replace = || {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(html.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(|cause| ReportError::Write { path: path.to_owned(), cause })
}
