//! The published method of Xue, Wu, Zhang, Wang and Cheng: a wireframe of the widgets goes through an
//! autoencoder, and two features are compared by their Jensen-Shannon divergence.

use std::collections::HashMap;

use ort::session::Session;
use ort::value::Tensor;

use crate::vision::{Runtime, VisionError, Widget, WidgetClass};

const ENCODER: &[u8] = include_bytes!("../../../models/wireframe-encoder.onnx");
const SIZE: usize = 128;
/// Stands in for zero, which has no logarithm.
const TINY: f32 = 1e-7;

pub struct Encoder {
    session: Session,
    /// Red, green and blue from 0 to 1, as in training.
    colours: HashMap<WidgetClass, [f32; 3]>,
}

impl Encoder {
    pub fn load(runtime: &Runtime) -> Result<Self, VisionError> {
        let session = runtime.session(ENCODER)?;
        let table = session.metadata()?.custom("colours").unwrap_or_default();
        let colours = serde_json::from_str(&table).expect("the built-in model carries its colours");
        Ok(Self { session, colours })
    }

    /// The 8 x 8 x 8 feature, scaled to sum to 1.
    pub fn feature(&mut self, widgets: &[Widget]) -> Result<Vec<f32>, VisionError> {
        let wireframe = Tensor::from_array(([1, 3, SIZE, SIZE], self.draw(widgets)))?;
        let outputs = self.session.run(ort::inputs![wireframe])?;
        let values = outputs[0].try_extract_tensor::<f32>()?.1.iter().map(|value| value.max(TINY));
        let sum: f32 = values.clone().sum();
        Ok(values.map(|value| value / sum).collect())
    }

    /// Filled boxes on black, the largest first, as three planes.
    fn draw(&self, widgets: &[Widget]) -> Vec<f32> {
        let span = |from: f64, to: f64| {
            let start = ((from * SIZE as f64).round() as usize).min(SIZE - 1);
            start..((to * SIZE as f64).round() as usize).clamp(start + 1, SIZE)
        };
        let mut widgets: Vec<_> = widgets.iter().collect();
        widgets.sort_by(|a, b| b.bounds.area().total_cmp(&a.bounds.area()));
        let mut planes = vec![0.0; 3 * SIZE * SIZE];
        for Widget { class, bounds, .. } in widgets {
            for (plane, value) in planes.chunks_exact_mut(SIZE * SIZE).zip(self.colours[class]) {
                for row in span(bounds.top, bounds.bottom) {
                    plane[row * SIZE..][span(bounds.left, bounds.right)].fill(value);
                }
            }
        }
        planes
    }
}

/// One minus the base-2 Jensen-Shannon divergence of two distributions.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    let term = |p: f32, q: f32| p * (2.0 * p / (p + q)).log2();
    1.0 - a.iter().zip(b).map(|(&p, &q)| term(p, q) + term(q, p)).sum::<f32>() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarity_matches_values_worked_by_hand() {
        assert!((similarity(&[0.5, 0.5], &[0.5, 0.5]) - 1.0).abs() < 1e-5);
        assert!(similarity(&[1.0, TINY], &[TINY, 1.0]).abs() < 1e-4);
        assert!((similarity(&[0.5, 0.5], &[1.0, TINY]) - 0.6887).abs() < 1e-3);
    }
}
