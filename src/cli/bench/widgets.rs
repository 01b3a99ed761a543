//! `taprig bench widgets` and `targets`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use indicatif::ProgressIterator;
use serde::Serialize;
use taprig::bench::{self, BenchError, View};
use taprig::vision::Runtime;
use taprig::vision::widgets::{Method, WidgetFinder};

use crate::cli::{Exit, Failure, Output};

/// How well widgets are found on labelled screenshots
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench widgets data/vins-valid --detector network,vote,regions")]
pub struct WidgetsArgs {
    /// Folders of screenshots, each with a labels.jsonl
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Score only the images whose name contains one of these
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<String>,
    #[command(flatten)]
    trials: Trials,
}

/// How many tappable elements of a toured web app get a target
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench targets tours/demo")]
pub struct TargetsArgs {
    /// Folders that `taprig bench tour` wrote
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    trials: Trials,
}

#[derive(clap::Args)]
struct Trials {
    /// The finders to compare
    #[arg(long, value_delimiter = ',', default_value = "network")]
    detector: Vec<Method>,
    /// How they see each screen
    #[arg(long, value_delimiter = ',', default_value = "clean,camera")]
    view: Vec<View>,
}

#[derive(Serialize)]
struct Trial<'a, T> {
    folder: String,
    detector: Method,
    view: View,
    #[serde(flatten)]
    results: &'a T,
}

impl Trials {
    /// Measures each detector in each view, and prints a result for each.
    fn run<T: Serialize + Display>(
        &self,
        folder: &Path,
        output: &Output,
        measure: impl Fn(&mut WidgetFinder, View) -> Result<T, BenchError>,
    ) -> Result<(), Failure> {
        for &detector in &self.detector {
            let runtime =
                (detector != Method::Regions).then(Runtime::load).transpose().map_err(Failure::rig)?;
            let mut finder = WidgetFinder::new(detector, runtime.as_ref()).map_err(Failure::rig)?;
            for &view in &self.view {
                let results = &measure(&mut finder, view).map_err(Failure::input)?;
                let folder = folder.display().to_string();
                let heading = format!("{folder}, ") + &format!("{detector:?}, {view:?}").to_lowercase();
                output.result(&Trial { folder, detector, view, results }, format!("{heading}: {results}"));
            }
        }
        Ok(())
    }
}

pub fn widgets(args: WidgetsArgs, output: &Output) -> Result<Exit, Failure> {
    for folder in &args.folders {
        let screens = bench::widgets::labelled_screens(folder, &args.only).map_err(Failure::input)?;
        args.trials.run(folder, output, |finder, view| {
            let screens = screens.iter().progress_with(output.progress(screens.len() as u64));
            bench::widgets::run(finder, folder, screens, view)
        })?;
    }
    Ok(Exit::Passed)
}

pub fn targets(args: TargetsArgs, output: &Output) -> Result<Exit, Failure> {
    for folder in &args.folders {
        let pages = bench::targets::pages_in(folder).map_err(Failure::input)?;
        args.trials.run(folder, output, |finder, view| {
            let pages = pages.iter().progress_with(output.progress(pages.len() as u64));
            bench::targets::run(finder, folder, pages, view)
        })?;
    }
    Ok(Exit::Passed)
}
