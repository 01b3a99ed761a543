//! Results on standard output, for people or as JSON, and progress on standard error.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints one result: `value` as a line of JSON with `--json`, and `for_people` otherwise.
    pub fn result(&self, value: &impl Serialize, for_people: impl Display) {
        let line = if self.json {
            serde_json::to_string(value).expect("results are plain data")
        } else {
            for_people.to_string()
        };
        // A reader that has left, such as `head`, is no reason to abandon a moving arm.
        let _ = writeln!(std::io::stdout(), "{line}");
    }

    /// Tells the user what is happening.
    pub fn note(&self, message: impl Display) {
        let _ = writeln!(std::io::stderr(), "{message}");
    }

    /// A bar of `length` steps, drawn only on a terminal.
    pub fn progress(&self, length: u64) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}");
        ProgressBar::new(length).with_style(style.expect("the template is valid"))
    }
}
