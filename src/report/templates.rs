//! The templates that are built into the program, and the filters that they use.

use minijinja::value::ViaDeserialize;
use minijinja::{Environment, UndefinedBehavior};

use super::{format, steps};

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

/// Those named `.html` escape what they print.
const TEMPLATES: [(&str, &str); 9] = built_in!(
    "page.html",
    "report.html",
    "steps.html",
    "parts.html",
    "findings.html",
    "graph.html",
    "time.html",
    "rig.html",
    "report.css"
);

pub fn load() -> Result<Environment<'static>, minijinja::Error> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.add_filter("duration", format::duration);
    templates.add_filter("thousands", format::thousands);
    templates.add_filter("fixed", |value: f64, places: usize| format!("{value:.places$}"));
    templates.add_filter("local_time", |time: ViaDeserialize<jiff::Timestamp>| format::local_time(*time));
    templates.add_filter("step_link", steps::link);
    for (name, source) in TEMPLATES {
        templates.add_template(name, source)?;
    }
    Ok(templates)
}
