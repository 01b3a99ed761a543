//! `taprig bench tour`

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::json;
use taprig::bench::tour;
use virtual_rig::phone::{AppSource, PhoneSpec, Shell};

use crate::cli::{Exit, Failure, Output};

/// Save a web app's screens with their true labels, for `bench text`, `targets` and `same-screen`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig bench tour http://127.0.0.1:8703/example/ --out tours/weui")]
pub struct Args {
    /// A URL, or `demo`
    app: String,
    /// The folder to fill. Its name stands for the app in results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many touches to make
    #[arg(long, default_value_t = 150)]
    steps: u64,
    /// Show it on the Android-like phone
    #[arg(long)]
    android: bool,
    /// Seeds the choice of touches
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let spec = PhoneSpec {
        shell: if args.android { Shell::Android } else { Shell::Ios },
        app: if args.app == "demo" { AppSource::HealthyDemo } else { AppSource::Url(args.app) },
        seed: args.seed,
        slow_loading: false,
    };
    let progress = output.progress(args.steps);
    let shots = tour::record(&spec, args.steps, &args.out, || progress.inc(1)).map_err(Failure::input)?;
    progress.finish_and_clear();
    let screens = shots.iter().map(|shot| &shot.group).collect::<HashSet<_>>().len();
    let for_people = format!("{} pictures of {screens} screens in {}", shots.len(), args.out.display());
    output.result(&json!({"pictures": shots.len(), "screens": screens}), for_people);
    Ok(Exit::Passed)
}
