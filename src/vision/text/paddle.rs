//! PP-OCR's recognition network, which gives a probability for each character at each step along a line.

use opencv::core::{self, Mat, Scalar, Vector};
use opencv::prelude::*;
use ort::session::Session;
use ort::value::Tensor;

use super::{Reading, Recogniser, TextModelFiles, crop};
use crate::vision::{Runtime, VisionError};

const INPUT_HEIGHT_PX: i32 = 48;
/// The network takes a step every 8 pixels, and drops narrow letters that do not get one each.
const STRETCH: f64 = 1.2;
/// The class that stands for no character.
const BLANK: usize = 0;

pub struct Paddle {
    session: Session,
    /// What each class spells: nothing, then the dictionary, then a space.
    classes: Vec<String>,
}

impl Paddle {
    pub fn load(files: &TextModelFiles, runtime: &Runtime) -> Result<Self, VisionError> {
        let not_a_recogniser = |error| match error {
            VisionError::Network(error) => files.unusable(error),
            other => other,
        };
        let session = runtime.session(&files.network).map_err(not_a_recogniser)?;
        let embedded = session.metadata()?.custom("character");
        let characters = embedded.map(|text| text.lines().map(String::from).collect()).or(files.characters());
        let characters = characters.ok_or_else(|| files.unusable("it has no inference.yml or dict.txt"))?;
        let mut paddle =
            Self { session, classes: [vec![String::new()], characters, vec![" ".into()]].concat() };

        let blank = Mat::new_rows_cols_with_default(16, 16, core::CV_8UC3, Scalar::all(255.0))?;
        let (class_count, _) = paddle.best_classes(&blank).map_err(not_a_recogniser)?;
        // The class for a space is optional.
        if ![class_count, class_count + 1].contains(&paddle.classes.len()) {
            return Err(files.unusable("its dictionary belongs to another network"));
        }
        Ok(paddle)
    }

    pub fn can_spell(&self, letters: &str) -> bool {
        letters.chars().all(|letter| self.classes.iter().any(|class| class.starts_with(letter)))
    }

    /// The number of classes, and the likeliest one with its probability at each step.
    fn best_classes(&mut self, crop: &Mat) -> Result<(usize, Vec<(usize, f32)>), VisionError> {
        let outputs = self.session.run(ort::inputs![input_tensor(crop)?])?;
        let (shape, probabilities) = outputs[0].try_extract_tensor::<f32>()?;
        let class_count = shape.last().map_or(1, |&count| count.max(1) as usize);
        Ok((class_count, probabilities.chunks_exact(class_count).map(likeliest).collect()))
    }
}

impl Recogniser for Paddle {
    fn name(&self) -> &'static str {
        "PP-OCR"
    }

    /// One at a time: a batch would be padded to its longest line, and gains nothing on a CPU.
    fn recognise(&mut self, crops: &[Mat]) -> Result<Vec<Reading>, VisionError> {
        crops.iter().map(|crop| Ok(spell(&self.best_classes(crop)?.1, &self.classes))).collect()
    }
}

/// Planes of blue, green and red, from -1 to 1.
fn input_tensor(crop: &Mat) -> Result<Tensor<f32>, VisionError> {
    let mut scaled = Mat::default();
    crop::to_height(crop, INPUT_HEIGHT_PX, STRETCH)?.convert_to(
        &mut scaled,
        core::CV_32F,
        2.0 / 255.0,
        -1.0,
    )?;
    let mut planes = Vector::<Mat>::new();
    core::split(&scaled, &mut planes)?;
    let mut values = Vec::with_capacity(3 * scaled.total());
    for plane in planes {
        values.extend_from_slice(plane.data_typed::<f32>()?);
    }
    Ok(Tensor::from_array(([1, 3, scaled.rows() as usize, scaled.cols() as usize], values))?)
}

fn likeliest(probabilities: &[f32]) -> (usize, f32) {
    let mut best = (BLANK, 0.0);
    for (class, &probability) in probabilities.iter().enumerate() {
        if probability > best.1 {
            best = (class, probability);
            // No other class can beat this one, and there are some 18,000.
            if probability > 0.5 {
                break;
            }
        }
    }
    best
}

/// Greedy CTC decoding: a run of one class is one character, and blanks part the runs.
fn spell(steps: &[(usize, f32)], classes: &[String]) -> Reading {
    let runs = steps.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0 != BLANK);
    let (text, peaks): (String, Vec<f32>) = runs
        .filter_map(|run| {
            Some((classes.get(run[0].0)?.as_str(), run.iter().map(|step| step.1).reduce(f32::max)?))
        })
        .unzip();
    Reading { text: text.trim().into(), confidence: peaks.iter().sum::<f32>() / peaks.len().max(1) as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_merge_unless_a_blank_parts_them() {
        let classes = ["", "o", "t", " "].map(String::from);
        let steps = [(2, 0.5), (2, 1.0), (1, 1.0), (0, 1.0), (1, 0.25)];
        assert_eq!(spell(&steps, &classes), Reading { text: "too".into(), confidence: 0.75 });
    }
}
