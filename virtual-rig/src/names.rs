//! The parts of a rig, by the names that a user gives them.

use std::convert::Infallible;
use std::str::FromStr;

use crate::{AppSource, Shell};

/// A name that is not on its list.
#[derive(Debug, thiserror::Error)]
#[error("there is no {kind} called {name:?}; choose from {known}")]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    known: String,
}

pub(crate) fn parse_name<T: Copy>(
    kind: &'static str,
    names: &[(&str, T)],
    name: &str,
) -> Result<T, UnknownName> {
    names.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
        let known: Vec<_> = names.iter().map(|entry| entry.0).collect();
        UnknownName { kind, name: name.into(), known: known.join(", ") }
    })
}

impl FromStr for Shell {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        parse_name("shell", &[("ios", Self::Ios), ("android", Self::Android)], name)
    }
}

/// Whatever is not a known name or a URL is taken for a recorded app's folder.
impl FromStr for AppSource {
    type Err = Infallible;

    fn from_str(name: &str) -> Result<Self, Infallible> {
        Ok(match name {
            "demo" => Self::Demo,
            "healthy-demo" => Self::HealthyDemo,
            "none" => Self::None,
            url if url.contains("://") => Self::Url(url.into()),
            folder => Self::Recorded(folder.into()),
        })
    }
}
