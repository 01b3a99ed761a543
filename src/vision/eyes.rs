//! All of sight behind one handle: widgets, text and screen identity.

use std::path::PathBuf;

use calibration::ScreenRect;
use opencv::core::Mat;
use serde::{Deserialize, Serialize};

use super::text::{TextLine, TextReader};
use super::widgets::{Layout, Method, WidgetFinder};
use super::{Fingerprint, Runtime, VisionError};

/// The `[sight]` table of `rig.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SightSettings {
    /// The app's language: a code such as `en`, `zh` or `ru`, or the name of any of Tesseract's.
    pub language: String,
    /// How widgets are found.
    pub detector: Method,
    /// A folder with a PP-OCR recognition model, to use instead of the installed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_model: Option<PathBuf>,
}

impl Default for SightSettings {
    fn default() -> Self {
        Self { language: "en".into(), detector: Method::default(), text_model: None }
    }
}

/// Looks at screens with the best that is installed.
pub struct Eyes {
    finder: WidgetFinder,
    runtime: Option<Runtime>,
    settings: SightSettings,
    /// Absent if it was not asked for, or nothing could read the language.
    reader: Option<TextReader>,
    caveats: Vec<String>,
}

impl Eyes {
    /// What is not installed is done without, and named in [`Self::caveats`]. What is installed but
    /// broken is an error.
    pub fn open(settings: &SightSettings) -> Result<Self, VisionError> {
        let mut eyes = Self::open_for_widgets(settings)?;
        let caveat = match eyes.reader() {
            Ok(reader) => reader.caveat().map(String::from),
            Err(error @ VisionError::NoTextEngine { .. }) => Some(error.to_string()),
            Err(error) => return Err(error),
        };
        eyes.caveats.extend(caveat);
        Ok(eyes)
    }

    /// As [`Self::open`], but the text engine is loaded only if text is read.
    pub fn open_for_widgets(settings: &SightSettings) -> Result<Self, VisionError> {
        let runtime = match Runtime::load() {
            Err(VisionError::RuntimeMissing) => None,
            loaded => Some(loaded?),
        };
        let detector = if runtime.is_some() { settings.detector } else { Method::Regions };
        let caveat = "the ONNX runtime is not installed, so widgets are found by flood fill, which misses many; \
                      run `taprig setup`";
        Ok(Self {
            finder: WidgetFinder::new(detector, runtime.as_ref())?,
            runtime,
            settings: settings.clone(),
            reader: None,
            caveats: Vec::from_iter((detector != settings.detector).then(|| caveat.into())),
        })
    }

    /// The ways in which these eyes are worse than they could be, each with its remedy.
    pub fn caveats(&self) -> &[String] {
        &self.caveats
    }

    /// The widgets, targets and layers on `screen`.
    pub fn layout(&mut self, screen: &Mat) -> Result<Layout, VisionError> {
        self.finder.find(screen)
    }

    /// The lines of text whose middle is `within`, in reading order. Only those are read, and a line
    /// that looks as it did on an earlier frame is not read again.
    pub fn read(
        &mut self,
        screen: &Mat,
        layout: &Layout,
        within: ScreenRect,
    ) -> Result<Vec<TextLine>, VisionError> {
        self.reader()?.read(screen, layout, within)
    }

    /// The identity of `screen`, on which `layout` was found.
    pub fn fingerprint(&self, screen: &Mat, layout: &Layout) -> Result<Fingerprint, VisionError> {
        Fingerprint::of(screen, layout)
    }

    fn reader(&mut self) -> Result<&mut TextReader, VisionError> {
        let SightSettings { language, text_model, .. } = &self.settings;
        let reader = match self.reader.take() {
            Some(reader) => reader,
            None => TextReader::open(language, text_model.as_deref(), self.runtime.as_ref())?,
        };
        Ok(self.reader.insert(reader))
    }
}
