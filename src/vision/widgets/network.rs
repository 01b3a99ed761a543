//! Runs the trained detector. models/widgets.md describes its inputs and outputs.

use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;
use ort::session::{Session, SessionOutputs};
use ort::value::TensorRef;

use super::detections::{Detection, detections, vote};
use super::maps::Map;
use super::sightings::{Container, Sighting, Sightings};
use super::{TargetKind, Widget, WidgetClass};
use crate::vision::{Runtime, VisionError};

const DETECTOR: &[u8] = include_bytes!("../../../models/widgets.onnx");
const VOTERS: &[u8] = include_bytes!("../../../models/widget-voters.onnx");

/// Input pixels to a cell of the output grid.
const STRIDE: i32 = 8;
const CONTAINERS: [TargetKind; 2] = [TargetKind::Row, TargetKind::Card];
const FAINTEST_WIDGET: f32 = 0.25;
const FAINTEST_CONTAINER: f32 = 0.4;
/// A greyed-out control is seldom touched, so this errs towards enabled.
const SURELY_DISABLED: f32 = 0.7;

pub(super) struct Network {
    detector: Session,
    voters: Option<Session>,
}

impl Network {
    pub fn new(runtime: &Runtime, with_vote: bool) -> Result<Self, VisionError> {
        let voters = with_vote.then(|| runtime.session(VOTERS)).transpose()?;
        Ok(Self { detector: runtime.session(DETECTOR)?, voters })
    }

    pub fn look(&mut self, screen: &Mat, aspect: f64) -> Result<Sightings, VisionError> {
        let size = input_size(aspect);
        let input = resized(screen, size)?;
        let shape = [1, size.height as usize, size.width as usize, 3];
        let outputs =
            self.detector.run(ort::inputs![TensorRef::from_array_view((shape, input.data_bytes()?))?])?;

        let classes = WidgetClass::ALL.len();
        let mut widgets = detections(values(&outputs, "widgets")?, classes, size, FAINTEST_WIDGET);
        if let Some(voters) = &mut self.voters {
            let votes = voters.run(ort::inputs![&outputs["features"]])?;
            let found_by =
                |name| values(&votes, name).map(|cells| detections(cells, classes, size, FAINTEST_WIDGET));
            widgets = vote([widgets, found_by("yolo")?, found_by("ssd")?]);
        }
        let containers =
            detections(values(&outputs, "containers")?, CONTAINERS.len(), size, FAINTEST_CONTAINER);
        let (states, _) = values(&outputs, "states")?.as_chunks();
        let (zones, _) = values(&outputs, "zones")?.as_chunks::<3>();
        let zone =
            |index: usize| Map::new(zones.iter().map(|cell| cell[index]).collect(), size.width / STRIDE);
        Ok(Sightings {
            widgets: widgets.iter().map(|found| sighting(found, states[found.cell])).collect(),
            containers: containers
                .iter()
                .map(|c| Container { kind: CONTAINERS[c.class], bounds: c.bounds })
                .collect(),
            text_lines: Map::new(values(&outputs, "lines")?.to_vec(), 2 * size.width / STRIDE)
                .text_lines()?,
            top_layer: zone(0).panel()?,
            keyboard: zone(1).panel()?,
            system_bars: zone(2).bars(),
            ..Sightings::default()
        })
    }
}

fn values<'a>(outputs: &'a SessionOutputs, name: &str) -> Result<&'a [f32], VisionError> {
    Ok(outputs[name].try_extract_tensor()?.1)
}

fn sighting(found: &Detection, [checked, disabled, tappable]: [f32; 3]) -> Sighting {
    let class = WidgetClass::ALL[found.class];
    let widget = Widget {
        class,
        bounds: found.bounds,
        score: found.score,
        checked: class.is_toggle().then_some(checked > 0.5),
        disabled: (class.is_toggle() || class == WidgetClass::TextButton) && disabled > SURELY_DISABLED,
    };
    Sighting { widget, tappable }
}

/// Phones are stretched to the shape that the network was trained on. A tablet shows more, and smaller,
/// and a long screenshot more again, so they get more pixels. Sides are multiples of 32.
fn input_size(aspect: f64) -> Size {
    let elongation = aspect.max(1.0 / aspect);
    let (short, long) = match elongation {
        ..1.65 => (576, (576.0 * elongation / 32.0).round() as i32 * 32),
        ..2.4 => (320, 640),
        _ => (320, (elongation.min(12.0) * 9.5).round() as i32 * 32),
    };
    if aspect > 1.0 { Size::new(long, short) } else { Size::new(short, long) }
}

/// `screen` at another size, without aliasing.
pub(super) fn resized(screen: &Mat, size: Size) -> opencv::Result<Mat> {
    let shrinks = screen.rows() > size.height && screen.cols() > size.width;
    let method = if shrinks { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
    let mut result = Mat::default();
    imgproc::resize(screen, &mut result, size, 0.0, 0.0, method)?;
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_gets_a_bounded_input_that_the_network_takes() {
        assert_eq!(input_size(390.0 / 844.0), Size::new(320, 640));
        assert_eq!(input_size(16.0 / 9.0), Size::new(640, 320));
        for aspect in [1e-4, 0.2, 0.62, 0.75, 1.0, 1.4, 3.0, 1e4] {
            let size = input_size(aspect);
            assert!(size.width % 32 == 0 && size.height % 32 == 0 && size.area() < 1_200_000, "{size:?}");
        }
    }
}
