//! Finds a screen's widgets, its lines of text and the things on it that can be touched.

mod detections;
pub mod draw;
mod greyed;
mod layout;
mod links;
mod maps;
mod network;
mod regions;
mod sightings;
mod targets;
#[cfg(test)]
mod tests;

use opencv::core::Mat;
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

pub use layout::{Layout, Target, TargetKind, Widget, WidgetClass};

use super::{Runtime, VisionError};
use network::Network;

/// A way to find widgets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The trained detector.
    #[default]
    Network,
    /// What two of three detectors agree on: the trained one, and YOLO- and SSD-style heads on its features.
    Vote,
    /// Flood fill and contours. It needs no ONNX runtime, and is much less accurate.
    Regions,
}

/// Turns pictures of screens into [`Layout`]s.
pub struct WidgetFinder {
    network: Option<Network>,
}

impl WidgetFinder {
    /// Every method but [`Method::Regions`] needs the runtime.
    pub fn new(method: Method, runtime: Option<&Runtime>) -> Result<Self, VisionError> {
        let network = match (method, runtime) {
            (Method::Regions, _) => None,
            (_, None) => return Err(VisionError::RuntimeMissing),
            (_, Some(runtime)) => Some(Network::new(runtime, method == Method::Vote)?),
        };
        Ok(Self { network })
    }

    /// `screen` is upright 8-bit BGR of any size: a screenshot or a rectified frame.
    pub fn find(&mut self, screen: &Mat) -> Result<Layout, VisionError> {
        if screen.empty() {
            return Ok(Layout::default());
        }
        let aspect = f64::from(screen.cols()) / f64::from(screen.rows());
        let mut sightings = match &mut self.network {
            Some(network) => network.look(screen, aspect)?,
            None => regions::look(screen, aspect)?,
        };
        sightings.links = links::links(screen, &sightings.text_lines)?;
        greyed::mark_disabled(screen, aspect, &mut sightings)?;
        Ok(sightings.into_layout(aspect))
    }
}
