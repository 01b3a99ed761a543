//! `app.toml`: what a person would tell a new tester about the app.

use std::path::Path;

use serde::Deserialize;

use super::ConfigError;

/// The app under test. Everything is optional.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct AppConfig {
    /// The label under its icon on the home screen.
    pub name: Option<String>,
    /// Words that put a target out of bounds, besides the built-in ones.
    pub never_touch: Vec<String>,
    /// Words that lift the built-in rules from a target or a dialog.
    pub allow: Vec<String>,
}

impl AppConfig {
    /// Reads the file at `path`.
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        let app: Self = super::parse(&super::read_text(path)?, path)?;
        let mut words = app.name.iter().chain(&app.never_touch).chain(&app.allow);
        match words.find(|text| !text.chars().any(char::is_alphanumeric)) {
            Some(text) => Err(super::invalid(path, format!("{text:?} has no letter or digit to look for"))),
            None => Ok(app),
        }
    }
}
