//! A text model's folder: one ONNX file, and a dictionary if the network does not hold its own.

use std::fs;
use std::path::{Path, PathBuf};

use super::paddle::Paddle;
use crate::vision::{Runtime, VisionError};

const NETWORK: &str = "inference.onnx";
/// PaddlePaddle's settings, with the dictionary as a list under `character_dict`.
const SETTINGS: &str = "inference.yml";
/// A character a line.
const PLAIN_DICTIONARY: &str = "dict.txt";
const MAX_FILE_BYTES: u64 = 200_000_000;

/// The contents of a text model's folder.
pub(crate) struct TextModelFiles {
    folder: PathBuf,
    pub(super) network: Vec<u8>,
    dictionary: Option<(&'static str, Vec<u8>)>,
}

impl TextModelFiles {
    pub fn read(folder: &Path) -> Result<Self, VisionError> {
        let unusable = |reason| VisionError::TextModel { folder: folder.into(), reason };
        let network = network_in(folder).and_then(|path| contents(&path)).map_err(unusable)?;
        let name = [SETTINGS, PLAIN_DICTIONARY].into_iter().find(|name| folder.join(name).is_file());
        let dictionary = name.map(|name| contents(&folder.join(name)).map(|bytes| (name, bytes)));
        Ok(Self { folder: folder.into(), network, dictionary: dictionary.transpose().map_err(unusable)? })
    }

    /// Fails unless the network loads, runs and fits its dictionary.
    pub fn check(&self, runtime: &Runtime) -> Result<(), VisionError> {
        Paddle::load(self, runtime).map(drop)
    }

    /// The files under the names that [`Self::read`] looks for.
    pub fn into_named_files(self) -> Vec<(&'static str, Vec<u8>)> {
        self.dictionary.into_iter().chain([(NETWORK, self.network)]).collect()
    }

    /// The characters in the dictionary file, if there is one.
    pub(super) fn characters(&self) -> Option<Vec<String>> {
        let (name, bytes) = self.dictionary.as_ref()?;
        let text = String::from_utf8_lossy(bytes);
        Some(if *name == SETTINGS {
            listed_characters(&text)
        } else {
            text.lines().map(String::from).collect()
        })
    }

    pub(super) fn unusable(&self, reason: impl ToString) -> VisionError {
        VisionError::TextModel { folder: self.folder.clone(), reason: reason.to_string() }
    }
}

fn network_in(folder: &Path) -> Result<PathBuf, String> {
    let paths = fs::read_dir(folder).map_err(|error| error.to_string())?.flatten().map(|entry| entry.path());
    let networks: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "onnx")).collect();
    match networks.as_slice() {
        [only] => Ok(only.clone()),
        _ => Err(format!("it holds {} .onnx files, not one", networks.len())),
    }
}

fn contents(path: &Path) -> Result<Vec<u8>, String> {
    if !fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES) {
        return Err(format!("{} is not a file of at most 200 MB", path.display()));
    }
    fs::read(path).map_err(|error| format!("{}: {error}", path.display()))
}

/// The list under `character_dict`. It is machine-written, one short scalar a line, and a YAML library
/// would turn its digits into numbers.
fn listed_characters(settings: &str) -> Vec<String> {
    let list = settings.lines().skip_while(|line| line.trim() != "character_dict:").skip(1);
    list.map_while(|line| line.trim_start_matches(' ').strip_prefix("- ")).map(unquoted).collect()
}

fn unquoted(scalar: &str) -> String {
    let inside = |quote| scalar.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('\''), inside('"').map(|text| text.strip_prefix('\\').ok_or(text))) {
        (Some(text), _) => text.replace("''", "'"),
        (_, Some(Ok(escape))) => unescaped(escape).into(),
        (_, Some(Err(text))) => text.into(),
        _ => scalar.into(),
    }
}

/// The character for what follows a backslash. YAML's named escapes are all kinds of space.
fn unescaped(escape: &str) -> char {
    let code = escape.strip_prefix(['x', 'u', 'U']).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    code.and_then(char::from_u32).or(escape.chars().find(|c| matches!(c, '\\' | '"'))).unwrap_or(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dictionary_is_read_in_each_of_yamls_quoting_styles() {
        let list = ["'7'", "''''", "'\"'", "\\", "\u{3000}", "设", r#""\U0001F6C1""#, r#""\\""#];
        let items: String = list.iter().map(|item| format!("  - {item}\n")).collect();
        let settings = format!("Shape:\n- 3\nPostProcess:\n  character_dict:\n{items}Next:\n- 4\n");
        assert_eq!(listed_characters(&settings), ["7", "'", "\"", "\\", "\u{3000}", "设", "🛁", "\\"]);
    }

    #[test]
    fn a_folder_without_a_network_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let message = TextModelFiles::read(folder.path()).err().unwrap().to_string();
        assert!(message.contains("0 .onnx files"), "{message}");
    }
}
