//! Writing a rig.toml without ever replacing a user's own.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::LiveError;

const FIRST_LINE: &str = "# Written by `taprig virtual-rig`, which replaces this file each time it starts.\n";

/// The path of the folder's rig.toml, if there is none or it is one of ours.
pub(super) fn claim(folder: &Path) -> Result<PathBuf, LiveError> {
    let path = folder.join("rig.toml");
    match fs::read(&path) {
        Ok(text) if !text.starts_with(FIRST_LINE.as_bytes()) => Err(LiveError::ForeignRigFile(path)),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(LiveError::RigFile(path, error)),
        _ => {
            fs::create_dir_all(folder).map(|()| path.clone()).map_err(|error| LiveError::RigFile(path, error))
        }
    }
}

/// The file appears whole, since a script may be waiting for it.
pub(super) fn write(path: &Path, tables: &str) -> Result<(), LiveError> {
    let draft = path.with_extension(format!("toml.{}", std::process::id()));
    let written =
        fs::write(&draft, format!("{FIRST_LINE}\n{tables}")).and_then(|()| fs::rename(&draft, path));
    written.map_err(|error| LiveError::RigFile(path.into(), error))
}
