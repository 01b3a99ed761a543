//! Reads the text on a screen, a line at a time.

mod cache;
mod crop;
mod language;
mod lines;
mod model_files;
mod paddle;
mod tesseract;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use calibration::ScreenRect;
use opencv::core::Mat;
use serde::{Deserialize, Serialize};

use super::ink::in_pixels;
use super::runtime::data_folder;
use super::{Layout, Runtime, VisionError};
use cache::{Appearance, ReadingCache};
use language::Language;
pub(crate) use model_files::TextModelFiles;
use paddle::Paddle;
use tesseract::Tesseract;

/// One line of text on a screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextLine {
    /// As read, without space at either end.
    pub text: String,
    /// Around the letters.
    pub bounds: ScreenRect,
    /// The engine's own estimate, from 0 to 1.
    pub confidence: f32,
}

/// What an engine makes of one crop.
#[derive(Clone, Debug, Default, PartialEq)]
struct Reading {
    text: String,
    confidence: f32,
}

/// Turns crops of single lines into text.
trait Recogniser: Send {
    fn name(&self) -> &'static str;
    /// A reading for each crop, in order.
    fn recognise(&mut self, crops: &[Mat]) -> Result<Vec<Reading>, VisionError>;
}

/// The text model's place in a data folder.
pub fn text_model_in(data_folder: &Path) -> PathBuf {
    data_folder.join("text-model")
}

/// Finds lines and reads them. It remembers what lines look like, to read fewer of them.
pub struct TextReader {
    recogniser: Box<dyn Recogniser>,
    cache: ReadingCache,
    caveat: Option<String>,
}

impl TextReader {
    /// Takes the text model if it can spell `language`, and Tesseract otherwise. The model is the
    /// one in `model_folder`, or else the one that `taprig setup` installed.
    pub fn open(
        language: &str,
        model_folder: Option<&Path>,
        runtime: Option<&Runtime>,
    ) -> Result<Self, VisionError> {
        let installed = text_model_in(&data_folder());
        let folder = model_folder.or(installed.exists().then_some(&installed));
        let files = folder.map(TextModelFiles::read).transpose()?;
        let Some((files, runtime)) = files.zip(runtime) else {
            let caveat = "the text model is not installed, so Tesseract reads text, and makes more mistakes; \
                          run `taprig setup`";
            return Ok(Self { caveat: Some(caveat.into()), ..Self::tesseract(language)? });
        };
        let paddle = Paddle::load(&files, runtime)?;
        match Language::named(language).letters {
            Some(letters) if paddle.can_spell(letters) => Ok(Self::with(paddle)),
            _ => Self::tesseract(language),
        }
    }

    /// Takes Tesseract, whatever else is installed.
    pub fn tesseract(language: &str) -> Result<Self, VisionError> {
        Ok(Self::with(Tesseract::open(&Language::named(language))?))
    }

    fn with(recogniser: impl Recogniser + 'static) -> Self {
        Self { recogniser: Box::new(recogniser), cache: ReadingCache::default(), caveat: None }
    }

    /// The engine in use: `PP-OCR` or `Tesseract`.
    pub fn engine(&self) -> &'static str {
        self.recogniser.name()
    }

    /// Why a worse engine than need be is in use, if one is.
    pub fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }

    /// The lines whose middle is `within`, in reading order. Those behind a top layer are included.
    pub fn read(
        &mut self,
        screen: &Mat,
        layout: &Layout,
        within: ScreenRect,
    ) -> Result<Vec<TextLine>, VisionError> {
        let mut candidates = lines::find(screen, layout)?;
        candidates.retain(|candidate| within.contains(candidate.bounds.centre()));
        let boxes: Vec<_> = candidates.iter().map(|candidate| candidate.bounds).collect();
        let readings = self.read_boxes(screen, &boxes)?;
        let lines = candidates.into_iter().zip(readings);
        Ok(lines.filter_map(|(candidate, reading)| candidate.into_line(reading)).collect())
    }

    /// Recalls what it can, and hands the rest to the engine in one batch.
    fn read_boxes(&mut self, screen: &Mat, boxes: &[ScreenRect]) -> Result<Vec<Reading>, VisionError> {
        let mut readings = vec![Reading::default(); boxes.len()];
        let (mut unknown, mut crops) = (Vec::new(), Vec::new());
        for (index, bounds) in boxes.iter().enumerate() {
            let line = in_pixels(screen, bounds);
            let appearance = Appearance::of(screen, line)?;
            match self.cache.recall(&appearance)? {
                Some(reading) => readings[index] = reading,
                None => {
                    unknown.push((index, appearance));
                    crops.push(crop::for_reading(screen, line)?);
                }
            }
        }
        if !crops.is_empty() {
            for ((index, appearance), reading) in unknown.into_iter().zip(self.recogniser.recognise(&crops)?)
            {
                self.cache.remember(appearance, reading.clone());
                readings[index] = reading;
            }
        }
        Ok(readings)
    }
}
