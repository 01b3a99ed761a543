//! `taprig explore` and `taprig demo`

use std::path::{Path, PathBuf};
use std::time::Duration;

use firmware_bridge::Stop;
use serde_json::json;
use taprig::calibrate::Calibration;
use taprig::config::AppConfig;
use taprig::explore::{Budget, Exploration, Progress, STRATEGY};
use taprig::phone::Phone;
use taprig::report;
use taprig::rig::RigError;
use taprig::run::{self, Run, RunInfo};
use taprig::vision::Eyes;
use virtual_rig::AppSource;

use super::interrupt::stop_on_signals;
use super::rig_args::{Chosen, RigArgs, VirtualArgs};
use super::{Exit, Failure, Output};

const DEFAULT_MINUTES: f64 = 10.0;
const MOST_MINUTES: f64 = 100_000.0;
const DEMO_ACTIONS: u32 = 100;

/// Explore the app that the phone shows, and write a report
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  taprig explore --minutes 30 --out night-1
  taprig explore --virtual http://127.0.0.1:8000/ --actions 150")]
pub struct Args {
    /// Stop after this many rig minutes in all [default: 10, unless --actions is given]
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<f64>,
    /// Stop after this many gestures in all
    #[arg(long, value_name = "N")]
    actions: Option<u32>,
    /// How to choose what to touch
    #[arg(long, default_value = STRATEGY, value_parser = [STRATEGY])]
    strategy: String,
    /// Breaks ties between targets, and places a virtual rig's phone
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The run folder [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the run in --out
    #[arg(long, requires = "out")]
    resume: bool,
    /// The app's name and what never to touch [default: app.toml beside rig.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    app: Option<PathBuf>,
    #[command(flatten)]
    rig: RigArgs,
}

/// Calibrate a virtual rig, explore the bundled shop and write a report, with no hardware
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig demo --out my-first-run")]
pub struct DemoArgs {
    /// The run folder [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn demo(DemoArgs { out }: DemoArgs, output: &Output) -> Result<Exit, Failure> {
    let virtual_app = Some(AppSource::Demo);
    let rig = RigArgs { rig: PathBuf::new(), virtual_app, parts: VirtualArgs::default(), repeatable: false };
    let actions = Some(DEMO_ACTIONS);
    let args = Args {
        minutes: None,
        actions,
        strategy: STRATEGY.into(),
        seed: 0,
        out,
        resume: false,
        app: None,
        rig,
    };
    // Its findings are the faults that were planted for it to find.
    run(args, output).map(|_| Exit::Passed)
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let dir = args.out.clone().unwrap_or_else(|| run::fresh_folder(Path::new("runs")));
    if !args.resume {
        run::check_unused(&dir).map_err(Failure::input)?;
    }
    let stop = stop_on_signals()?;
    let mut chosen = args.rig.choose(args.seed)?;
    let app = args.app_config(&chosen)?;
    let eyes = Eyes::open(&chosen.config().sight).map_err(Failure::rig)?;
    eyes.caveats().iter().for_each(|caveat| output.note(format_args!("note: {caveat}")));

    let info = RunInfo {
        app: app.name.clone().unwrap_or_else(|| "The app on the phone".into()),
        strategy: args.strategy.clone(),
        seed: args.seed,
        simulated: chosen.station().is_some(),
        started_at: jiff::Timestamp::now(),
    };
    let exploration = if args.resume { Exploration::resume(&dir) } else { Exploration::create(&dir, &info) };
    let exploration = exploration.map_err(Failure::input)?;
    let explored = match open_phone(&mut chosen, eyes, stop, output) {
        Ok(mut phone) => explore(exploration, &mut phone, &app, args.budget(), output),
        Err(error) => Err(exploration.abandon(error)),
    };
    let reported = write_report(&dir, &chosen, output);
    explored?;
    reported
}

impl Args {
    fn budget(&self) -> Budget {
        let minutes = self.minutes.or(self.actions.is_none().then_some(DEFAULT_MINUTES));
        Budget { actions: self.actions, time: minutes.map(|minutes| Duration::from_secs_f64(minutes * 60.0)) }
    }

    fn app_config(&self, chosen: &Chosen) -> Result<AppConfig, Failure> {
        let beside_rig = Some(chosen.config().path.with_file_name("app.toml")).filter(|path| path.exists());
        let loaded = self.app.clone().or(beside_rig).map(|path| AppConfig::load(&path)).transpose();
        let app = loaded.map_err(Failure::input)?.unwrap_or_default();
        Ok(match chosen.station() {
            Some(station) => AppConfig { name: station.app().name, ..app },
            None => app,
        })
    }
}

fn open_phone(chosen: &mut Chosen, eyes: Eyes, stop: Stop, output: &Output) -> Result<Phone, RigError> {
    if let Chosen::Virtual(station) = chosen {
        return station.open_phone(eyes, stop, &mut |stage| output.note(stage));
    }
    let rig = chosen.connect(stop)?;
    Phone::open(rig, Calibration::load(chosen.config())?, eyes)
}

fn explore(
    exploration: Exploration,
    phone: &mut Phone,
    app: &AppConfig,
    budget: Budget,
    output: &Output,
) -> Result<(), RigError> {
    output.note("Exploring");
    let bar = output.progress(budget.actions.map_or(budget.time.unwrap_or_default().as_secs(), u64::from));
    let explored = exploration.run(phone, app, budget, &mut |Progress { actions, screens, time }| {
        bar.set_position(if budget.actions.is_some() { actions.into() } else { time.as_secs() });
        bar.set_message(format!(
            "{}, {screens} screens",
            if budget.actions.is_some() { "actions" } else { "seconds" }
        ));
    });
    bar.finish_and_clear();
    explored
}

fn write_report(dir: &Path, chosen: &Chosen, output: &Output) -> Result<Exit, Failure> {
    let summary = Run::open(dir).map_err(Failure::rig)?.summary();
    let report = report::write(dir).map_err(Failure::rig)?.display().to_string();
    let (mut result, mut for_people) = (json!(summary), summary.to_string());
    result["report"] = json!(report);
    if let Some(station) = chosen.station() {
        station.check_browser()?;
        let score = station.score();
        for_people +=
            &format!("\nThe simulator counts {} of the app's screens reached", score.screens_reached);
        result["truth"] = json!(score);
    }
    output.result(&result, format_args!("{for_people}\nReport: {report}"));
    Ok(if summary.findings.is_empty() { Exit::Passed } else { Exit::AppFailed })
}

fn minutes(text: &str) -> Result<f64, String> {
    let valid = text.parse().ok().filter(|minutes| (0.0..=MOST_MINUTES).contains(minutes));
    valid.ok_or(format!("give a number from 0 to {MOST_MINUTES}, such as 30 or 0.5"))
}
