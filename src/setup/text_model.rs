//! The text model: PP-OCRv6 small from PaddlePaddle, or any PP-OCR recogniser in a folder.

use std::fs;
use std::path::Path;

use super::SetupError;
use super::download::{Progress, fetch_pinned, put_in_place};
use crate::vision::Runtime;
use crate::vision::text::{TextModelFiles, text_model_in};

const DEFAULT_HUB: &str = "https://huggingface.co";
const REVISION: &str =
    "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513";
/// Names and SHA-256 hashes.
const FILES: [(&str, &str); 2] = [
    ("inference.yml", "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1"),
    ("inference.onnx", "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634"),
];

/// Installs the makers' model in `data_folder`, from the hub in `HF_ENDPOINT` or else Hugging Face.
pub fn fetch_text_model(data_folder: &Path, progress: Progress) -> Result<(), SetupError> {
    let hub = std::env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
    let hub = hub.as_deref().unwrap_or(DEFAULT_HUB).trim_end_matches('/');
    let fetch =
        |&(name, sha256)| Ok((name, fetch_pinned(&format!("{hub}/{REVISION}/{name}"), sha256, progress)?));
    replace_model(data_folder, FILES.iter().map(fetch).collect::<Result<_, SetupError>>()?)
}

/// Installs the model in the folder `source`, once it has been seen to load and run.
pub fn copy_text_model(source: &Path, data_folder: &Path, runtime: &Runtime) -> Result<(), SetupError> {
    let model = TextModelFiles::read(source)?;
    model.check(runtime)?;
    replace_model(data_folder, model.into_named_files())
}

/// Removes the old model first, so that a network never meets another's dictionary.
fn replace_model(data_folder: &Path, files: Vec<(&str, Vec<u8>)>) -> Result<(), SetupError> {
    let folder = text_model_in(data_folder);
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .map_err(|source| SetupError::Unwritable { path: folder.clone(), source })?;
    }
    files.iter().try_for_each(|(name, bytes)| put_in_place(&folder.join(name), bytes.as_slice()))
}
