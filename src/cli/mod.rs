//! The command line. Each command composes the library and holds no logic.

mod bench;
mod calibrate;
mod detect;
mod doctor;
mod explore;
mod failure;
mod find_screen;
mod images;
mod init;
mod interrupt;
mod jog;
mod lens;
mod output;
mod report;
mod rig_args;
mod same_screen;
mod setup;
mod virtual_rig;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::{Exit, Failure};
use output::Output;

/// Tests any phone with a camera and a stylus on a robot arm.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  taprig demo")]
struct Cli {
    /// Print results as JSON on standard output, and all else on standard error
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(explore::DemoArgs),
    Init(init::Args),
    Jog(jog::Args),
    Doctor(doctor::Args),
    Calibrate(calibrate::Args),
    Explore(explore::Args),
    Report(report::Args),
    Detect(detect::Args),
    FindScreen(find_screen::Args),
    Lens(lens::Args),
    Bench(bench::Args),
    SameScreen(same_screen::Args),
    Setup(setup::Args),
    VirtualRig(virtual_rig::Args),
}

impl Command {
    fn run(self, output: &Output) -> Result<Exit, Failure> {
        match self {
            Self::Demo(args) => explore::demo(args, output),
            Self::Init(args) => init::run(args, output),
            Self::Jog(args) => jog::run(args, output),
            Self::Doctor(args) => doctor::run(args, output),
            Self::Calibrate(args) => calibrate::run(args, output),
            Self::Explore(args) => explore::run(args, output),
            Self::Report(args) => report::run(args, output),
            Self::Detect(args) => detect::run(args, output),
            Self::FindScreen(args) => find_screen::run(args, output),
            Self::Lens(args) => lens::run(args, output),
            Self::Bench(args) => bench::run(args, output),
            Self::SameScreen(args) => same_screen::run(args, output),
            Self::Setup(args) => setup::run(args, output),
            Self::VirtualRig(args) => virtual_rig::run(args, output),
        }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let exit = cli.command.run(&Output::new(cli.json)).unwrap_or_else(|failure| failure.report());
    ExitCode::from(exit as u8)
}
