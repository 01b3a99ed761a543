//! One interface to every way of telling whether two screens are the same.

use opencv::core::Mat;
use serde::Serialize;

use super::wireframe::{self, Encoder};
use super::{Fingerprint, Verdict, hashes};
use crate::vision::{Layout, Runtime, VisionError};

/// A way to tell whether two screens are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// taprig's own: titles, words and structure
    #[default]
    Fingerprint,
    /// The published one: an autoencoder's view of the widgets' boxes
    Wireframe,
    /// A baseline: light and dark areas
    AverageHash,
    /// A baseline: gradients
    DifferenceHash,
    /// A baseline: low frequencies
    PerceptualHash,
}

impl Method {
    /// Whether it looks at the widgets. If not, an empty layout will do.
    pub fn needs_layout(self) -> bool {
        matches!(self, Self::Fingerprint | Self::Wireframe)
    }
}

/// What one method keeps of one screen.
#[derive(Clone, Debug)]
pub enum Description {
    /// From [`Method::Fingerprint`].
    Fingerprint(Fingerprint),
    /// From [`Method::Wireframe`].
    Feature(Vec<f32>),
    /// From any of the hashes.
    Hash(u64),
}

impl Description {
    /// The published threshold for wireframes, which for hashes allows the customary six bits.
    pub const SAME_ABOVE: f32 = 0.9;

    /// Descriptions by different methods have nothing in common.
    pub fn compare(&self, other: &Self) -> Verdict {
        let similarity = match (self, other) {
            (Self::Fingerprint(a), Self::Fingerprint(b)) => return a.compare(b),
            (Self::Feature(a), Self::Feature(b)) => wireframe::similarity(a, b),
            (Self::Hash(a), Self::Hash(b)) => hashes::similarity(*a, *b),
            _ => 0.0,
        };
        Verdict { similarity, same: similarity > Self::SAME_ABOVE }
    }
}

/// Describes screens by one [`Method`].
pub struct Judge(Describer);

enum Describer {
    Fingerprint,
    Wireframe(Encoder),
    Hash(fn(&Mat) -> opencv::Result<u64>),
}

impl Judge {
    /// [`Method::Wireframe`] fails without the ONNX runtime.
    pub fn new(method: Method) -> Result<Self, VisionError> {
        Ok(Self(match method {
            Method::Fingerprint => Describer::Fingerprint,
            Method::Wireframe => Describer::Wireframe(Encoder::load(&Runtime::load()?)?),
            Method::AverageHash => Describer::Hash(hashes::average),
            Method::DifferenceHash => Describer::Hash(hashes::difference),
            Method::PerceptualHash => Describer::Hash(hashes::perceptual),
        }))
    }

    /// `layout` is what was found on `screen`.
    pub fn describe(&mut self, screen: &Mat, layout: &Layout) -> Result<Description, VisionError> {
        Ok(match &mut self.0 {
            Describer::Fingerprint => Description::Fingerprint(Fingerprint::of(screen, layout)?),
            Describer::Wireframe(encoder) => Description::Feature(encoder.feature(&layout.widgets)?),
            Describer::Hash(hash) => Description::Hash(hash(screen)?),
        })
    }
}
