//! Choosing from a list by name.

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
