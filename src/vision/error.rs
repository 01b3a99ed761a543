//! What can go wrong while looking at a screen.

use std::path::PathBuf;

/// A failure to load or run a part of sight. The message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum VisionError {
    /// No ONNX runtime is installed.
    #[error("the ONNX runtime is not installed; run `taprig setup` to fetch it")]
    RuntimeMissing,
    /// The ONNX runtime is there, but does not load.
    #[error("the ONNX runtime {} does not load ({reason}); run `taprig setup --force`", path.display())]
    RuntimeBroken {
        /// The shared library.
        path: PathBuf,
        /// What the loader said.
        reason: String,
    },
    /// A network failed to load or run.
    #[error("a neural network failed ({0}); if `taprig setup --force` does not help, please report it")]
    Network(#[from] ort::Error),
    /// A folder does not hold a usable text model.
    #[error(
        "the text model in {} is unusable: {reason}; run `taprig setup --force`, or name a folder with a \
         PP-OCR recognition model in ONNX form",
        folder.display()
    )]
    TextModel {
        /// Where it was looked for.
        folder: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// Nothing that is installed reads the configured language.
    #[error("text in \"{language}\" cannot be read here; {remedy}")]
    NoTextEngine {
        /// As configured.
        language: String,
        /// What to install.
        remedy: String,
    },
    /// Tesseract started, but gave no answer.
    #[error("Tesseract failed ({0}); check that `tesseract --version` runs")]
    Tesseract(String),
    /// An image file cannot be read.
    #[error("cannot read {}: {reason}", path.display())]
    UnreadableImage {
        /// The file.
        path: PathBuf,
        /// The cause and the remedy.
        reason: String,
    },
    /// An image file cannot be written.
    #[error("cannot write {}: {reason}; check the folder and the free space", path.display())]
    UnwritableImage {
        /// The file.
        path: PathBuf,
        /// The cause.
        reason: String,
    },
    /// OpenCV refused an operation, which is a fault in taprig.
    #[error("an image operation failed ({0}); please report it")]
    OpenCv(#[from] opencv::Error),
}
