//! `taprig bench transcripts`

use std::path::PathBuf;

use taprig::bench::transcripts::replay_folder;

use crate::cli::{Exit, Failure, Output};

/// How closely the emulated controllers agree with recordings of real ones
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  taprig bench transcripts recordings/

A recording has a line for each message: `MS > BYTES` from the host and `MS < BYTES` from the device, with
\\r, \\n and \\xNN escapes; or `> HEX` and `< HEX` for a binary protocol. Lines that start with # are notes.")]
pub struct Args {
    /// Recordings named after their firmware: grbl, grblhal, marlin, uarm, dobot or feetech, then a hyphen or a dot
    dir: PathBuf,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    for score in replay_folder(&args.dir).map_err(Failure::input)? {
        output.result(&score, &score);
    }
    Ok(Exit::Passed)
}
