//! `taprig bench widgets`, `capture` and `targets`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use indicatif::ProgressIterator;
use serde::Serialize;
use taprig::bench::{self, BenchError, View, pages};
use taprig::vision::Runtime;
use taprig::vision::widgets::{Method, WidgetFinder};
use virtual_rig::phone::{AppSource, PhoneSpec, Shell};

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

/// Save pages of a web app with their true controls and text, for other benchmarks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench capture demo --out pages/demo")]
pub struct CaptureArgs {
    /// `demo`, or the address of a web app
    app: String,
    /// The folder to save the pages in
    #[arg(long)]
    out: PathBuf,
    /// How many different pages to look for
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pages: u16,
    /// Show the app on the Android-like phone
    #[arg(long)]
    android: bool,
    /// Chooses the walk through the app
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// How many tappable elements of captured pages get a target
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench targets pages/demo")]
pub struct TargetsArgs {
    /// Folders that `taprig bench capture` wrote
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
        let pages = pages::read(folder).map_err(Failure::input)?;
        args.trials.run(folder, output, |finder, view| {
            let pages = pages.iter().progress_with(output.progress(pages.len() as u64));
            bench::targets::run(finder, folder, pages, view)
        })?;
    }
    Ok(Exit::Passed)
}

pub fn capture(args: CaptureArgs, output: &Output) -> Result<Exit, Failure> {
    let app = if args.app == "demo" { AppSource::HealthyDemo } else { AppSource::Url(args.app) };
    let shell = if args.android { Shell::Android } else { Shell::Ios };
    let spec = PhoneSpec { shell, app, seed: args.seed, slow_loading: false };
    let progress = output.progress(args.pages.into());
    let pages =
        pages::capture(spec, args.pages.into(), &args.out, || progress.inc(1)).map_err(Failure::input)?;
    progress.finish_and_clear();
    let summary = format!("saved {} pages in {}", pages.len(), args.out.display());
    output.result(&serde_json::json!({ "pages": pages.len() }), summary);
    Ok(Exit::Passed)
}
