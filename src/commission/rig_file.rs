//! Writes `rig.toml`, and changes it without losing its comments.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use firmware_bridge::{MachineKind, MachineSettings};
use toml_edit::{Array, DocumentMut, Item, Value};

use super::{CommissionError, Result};
use crate::config::{ConfigError, RigConfig};

/// A starting point for one sort of machine: its file in `hardware-docs/machines`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template {
    /// The value for `--machine`.
    pub name: &'static str,
    /// Its protocol.
    pub kind: MachineKind,
    text: &'static str,
}

macro_rules! template {
    ($name:literal, $kind:ident) => {
        Template {
            name: $name,
            kind: MachineKind::$kind,
            text: include_str!(concat!("../../hardware-docs/machines/", $name, ".toml")),
        }
    };
}

/// The comment above each key of a new file.
const COMMENTS: [(&str, &str, &str); 12] = [
    ("machine", "kind", "grbl, marlin, dexarm, dobot, uarm or so101."),
    ("machine", "port", "A by-path name belongs to the USB socket, so keep the machine in that socket."),
    ("machine", "homing", "Whether to home on every connection."),
    (
        "machine",
        "x_range",
        "The stylus never leaves these ranges, in mm. Narrow them to what the machine can reach.",
    ),
    (
        "machine",
        "park",
        "About 5 mm above the glass, clear of the camera's view of the display. The machine is left here.",
    ),
    ("machine", "centre", "Within 10 mm of the middle of the display."),
    ("machine", "floor", "The lowest Z allowed while finding the glass at `centre`."),
    ("machine", "pen", "The G-code that lowers and raises the pen, and the time that each takes."),
    (
        "machine",
        "joints",
        "What each servo reads in the middle of its range, and how far the stylus sticks out.",
    ),
    ("camera", "source", "A camera device, an http:// MJPEG stream or a video file."),
    ("phone", "os", "ios or android."),
    ("phone", "navigation", "gestures, or buttons for Android's three."),
];

impl Template {
    /// Every template. The first of each kind is the usual one.
    pub const ALL: [Self; 9] = [
        template!("grbl", Grbl),
        template!("grbl-homing", Grbl),
        template!("pen-plotter", Grbl),
        template!("tapster", Grbl),
        template!("marlin", Marlin),
        template!("dexarm", Dexarm),
        template!("dobot", Dobot),
        template!("uarm", Uarm),
        template!("so101", So101),
    ];

    /// The template with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|template| template.name == name)
    }

    /// What it is for: its first comment.
    pub(super) fn summary(self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    pub(super) fn document(self) -> RigFile {
        let mut file = RigFile(self.text.parse().expect("the templates are valid TOML"));
        COMMENTS.iter().for_each(|(table, key, _)| file.comment(table, key));
        file
    }
}

/// The text of a `rig.toml`, as the user laid it out.
pub(super) struct RigFile(DocumentMut);

impl RigFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            fs::read_to_string(path).map_err(|cause| ConfigError::Unreadable { path: path.into(), cause })?;
        let invalid = |error: toml_edit::TomlError| ConfigError::Invalid {
            path: path.into(),
            problem: error.to_string(),
        };
        Ok(Self(text.parse().map_err(invalid)?))
    }

    /// Sets a key, keeping the comments above and beside it.
    pub fn set(&mut self, table: &str, key: &str, value: impl Into<Value>) {
        let (item, mut value) = (&mut self.0[table][key], value.into());
        let old_decor = item.as_value().map(|old| old.decor().clone());
        let is_new = old_decor.is_none();
        *value.decor_mut() = old_decor.unwrap_or_default();
        *item = Item::Value(value);
        if is_new {
            self.comment(table, key);
        }
    }

    /// Sets `park`, `centre` and `floor`.
    pub fn set_places(&mut self, machine: &MachineSettings) {
        self.set("machine", "park", Array::from_iter(<[f64; 3]>::from(machine.park)));
        self.set("machine", "centre", Array::from_iter(<[f64; 2]>::from(machine.centre)));
        if let Some(floor) = machine.floor {
            self.set("machine", "floor", floor);
        }
    }

    /// Checks the settings and writes the file in one step. A new file is for its owner alone, since a
    /// camera's URL may hold a password.
    pub fn save(&self, path: &Path, replace: bool) -> Result<RigConfig> {
        let text = self.0.to_string();
        let config = RigConfig::parse(&text, path)?;
        write_whole(path, text.as_bytes(), replace).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => CommissionError::Exists(path.into()),
            _ => CommissionError::Unwritable { path: path.into(), cause },
        })?;
        Ok(config)
    }

    fn comment(&mut self, table: &str, key: &str) {
        let Some((.., comment)) = COMMENTS.iter().find(|entry| (entry.0, entry.1) == (table, key)) else {
            return;
        };
        match self.0[table].as_table_mut().and_then(|table| table.get_key_value_mut(key)) {
            Some((_, Item::Table(inner))) => inner.decor_mut().set_prefix(format!("\n# {comment}\n")),
            Some((mut key, _)) => key.leaf_decor_mut().set_prefix(format!("# {comment}\n")),
            None => {}
        }
    }
}

/// Writes aside and renames. A file that is replaced keeps its permissions and the links to it.
fn write_whole(path: &Path, bytes: &[u8], replace: bool) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    if let Ok(old) = fs::metadata(&path) {
        if !old.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    if replace { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_template_makes_a_valid_commented_file_without_a_floor() {
        let folder = tempfile::tempdir().unwrap();
        for template in Template::ALL {
            let path = folder.path().join(template.name);
            let machine = template.document().save(&path, false).unwrap().machine;
            assert_eq!((machine.kind, machine.floor), (template.kind, None));
            assert!(fs::read_to_string(&path).unwrap().contains("middle of the display.\ncentre = "));
            assert!(matches!(template.document().save(&path, false), Err(CommissionError::Exists(_))));
        }
    }

    #[test]
    fn setting_places_keeps_the_comments_and_the_link_to_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, link) = (folder.path().join("bench.toml"), folder.path().join("rig.toml"));
        let plain =
            Template::ALL[0].text.replace("park = [0.0, 0.0, 0.0]", "# above\npark = [0, 0, 0]  # beside");
        fs::write(&path, plain).unwrap();
        std::os::unix::fs::symlink(&path, &link).unwrap();
        let mut machine = RigConfig::load(&link).unwrap().machine;
        (machine.park.x, machine.floor) = (2.5, Some(-6.2));

        let mut file = RigFile::read(&link).unwrap();
        file.set_places(&machine);
        file.save(&link, true).unwrap();
        assert_eq!(RigConfig::load(&path).unwrap().machine, machine);
        assert!(fs::read_to_string(&path).unwrap().contains("# above\npark = [2.5, 0.0, 0.0]  # beside"));
    }
}
