//! How many lines of text are found and read exactly.

use std::path::Path;

use calibration::{DisplayView, Lens, Rectifier, ScreenPoint, ScreenRect};
use opencv::core::Mat;
use opencv::prelude::*;
use serde::{Deserialize, Serialize};
use virtual_rig::phone::PageText;

use super::tour::{self, Shot};
use super::{BenchError, Spread, View, cpu_time, read_json_lines};
use crate::vision::text::TextReader;
use crate::vision::{Eyes, TextLine, image_file};

const SMALLEST_PT: f64 = 12.0;
const RECTIFIED_WIDTH_PX: i32 = 440;

/// The outcome over a set of screens.
#[derive(Debug, Default, Serialize)]
pub struct TextScore {
    /// Labelled lines.
    pub lines: usize,
    /// Those for which a line read at that place has exactly their characters.
    pub exact: usize,
    /// Those whose letters and digits are right, whatever the spaces and punctuation.
    pub letters_right: usize,
    /// Each line that was not exact: the image, the label, and what was read there.
    pub misses: Vec<[String; 3]>,
    /// Processor time of this process for each screen, which leaves out Tesseract's own.
    pub cpu_ms: Option<Spread>,
    /// The same for a second frame of every fourth screen, scrolled a little, when lines can be recalled.
    pub again_cpu_ms: Option<Spread>,
}

impl TextScore {
    fn count(&mut self, image: &str, truth: &str, at: ScreenPoint, read: &[TextLine]) {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let there: Vec<_> =
            read.iter().filter(|line| is_near(&line.bounds, at)).map(|line| &*line.text).collect();
        self.lines += 1;
        self.letters_right += usize::from(there.iter().any(|text| letters(text) == letters(truth)));
        if there.iter().any(|text| text.split_whitespace().eq(truth.split_whitespace())) {
            self.exact += 1;
        } else {
            self.misses.push([image.into(), truth.into(), there.join(" | ")]);
        }
    }
}

/// `screenshot` moved up by a twentieth, with its top put at the bottom.
fn rolled(screenshot: &Mat) -> opencv::Result<Mat> {
    let (cut, mut rolled) = (screenshot.rows() / 20, Mat::default());
    let (top, rest) = (screenshot.row_bounds(0, cut)?, screenshot.row_bounds(cut, screenshot.rows())?);
    opencv::core::vconcat2(&rest, &top, &mut rolled)?;
    Ok(rolled)
}

fn is_near(line: &ScreenRect, at: ScreenPoint) -> bool {
    ScreenRect::new(line.left - 0.02, line.top - 0.006, line.right + 0.02, line.bottom + 0.006).contains(at)
}

/// A page reports a sentence with a link in it as three runs of text, but a reader sees one line. Runs of
/// one size that follow each other by no more than a space are joined.
fn whole_lines(runs: &[PageText]) -> Vec<PageText> {
    const DISPLAY_WIDTH_PT: f64 = 390.0;
    let mut lines: Vec<PageText> = Vec::new();
    for run in runs {
        let gap_em = |line: &PageText| (run.bounds[0] - line.bounds[2]) * DISPLAY_WIDTH_PT / run.size_pt;
        let is_continued = |line: &PageText| {
            let is_level = (line.bounds[3] - run.bounds[3]).abs() < 0.003;
            is_level && line.size_pt == run.size_pt && (-0.1..0.4).contains(&gap_em(line))
        };
        match lines.last_mut().filter(|line| is_continued(line)) {
            Some(line) => {
                line.text = [&*line.text, &run.text].join(if gap_em(line) > 0.1 { " " } else { "" });
                line.bounds[2] = run.bounds[2];
            }
            None => lines.push(run.clone()),
        }
    }
    lines
}

/// The detector and the text engine under test.
pub struct TextBench {
    /// Supplies the layouts.
    pub eyes: Eyes,
    /// Does the reading.
    pub reader: TextReader,
}

/// A line of the photos' `labels.jsonl`.
#[derive(Deserialize)]
struct Photo {
    image: String,
    corners: Option<[[f64; 2]; 4]>,
    texts: Vec<PhotoText>,
}

#[derive(Deserialize)]
struct PhotoText {
    text: String,
    at: [f64; 2],
}

impl TextBench {
    /// Scores the lines of 12 points or more on the first screenshot of each page of a tour.
    pub fn on_tour(
        &mut self,
        folder: &Path,
        view: View,
        mut on_each: impl FnMut(),
    ) -> Result<TextScore, BenchError> {
        let mut shots = tour::shots_in(folder)?;
        shots.sort_by(|a, b| a.group.cmp(&b.group));
        shots.dedup_by(|a, b| a.group == b.group);
        let (mut score, mut times, mut times_again) = (TextScore::default(), Vec::new(), Vec::new());
        for (Shot { image, page, .. }, seed) in shots.iter().zip(0..) {
            let page = page.as_ref().ok_or_else(|| BenchError::data(folder, "its labels have no text"))?;
            let screenshot = image_file::read(&folder.join(image))?;
            let screen = view.of(&screenshot, seed);
            let read = self.read(&screen, &mut times)?;
            if view == View::Camera && seed % 4 == 0 {
                self.read(&view.of(&rolled(&screenshot)?, seed), &mut times_again)?;
            }
            for line in whole_lines(&page.text_lines).iter().filter(|line| line.size_pt >= SMALLEST_PT) {
                let [left, top, right, bottom] = line.bounds;
                score.count(image, &line.text, ScreenRect::new(left, top, right, bottom).centre(), &read);
            }
            on_each();
        }
        let again_cpu_ms = (view == View::Camera).then(|| Spread::of(times_again));
        Ok(TextScore { cpu_ms: Some(Spread::of(times)), again_cpu_ms, ..score })
    }

    /// Scores the labelled texts on real photos, rectified by their labelled corners.
    pub fn on_photos(&mut self, folder: &Path, mut on_each: impl FnMut()) -> Result<TextScore, BenchError> {
        let (mut score, mut times) = (TextScore::default(), Vec::new());
        for Photo { image, corners, texts } in read_json_lines(&folder.join("labels.jsonl"))? {
            let Some(corners) = corners else { continue };
            let photo = image_file::read(&folder.join(&image))?;
            let view = DisplayView {
                lens: Lens::ideal(photo.cols() as u32, photo.rows() as u32),
                corners: corners.map(Into::into),
            };
            let height = (f64::from(RECTIFIED_WIDTH_PX) / view.aspect()).clamp(100.0, 4000.0) as i32;
            let read =
                self.read(&Rectifier::new(&view, RECTIFIED_WIDTH_PX, height).rectify(&photo)?, &mut times)?;
            for PhotoText { text, at: [x, y] } in texts {
                score.count(&image, &text, ScreenPoint::new(x, y), &read);
            }
            on_each();
        }
        Ok(TextScore { cpu_ms: Some(Spread::of(times)), ..score })
    }

    fn read(&mut self, screen: &Mat, times_ms: &mut Vec<f64>) -> Result<Vec<TextLine>, BenchError> {
        let layout = self.eyes.layout(screen)?;
        let started = cpu_time();
        let lines = self.reader.read(screen, &layout, ScreenRect::WHOLE)?;
        times_ms.push((cpu_time() - started).as_secs_f64() * 1000.0);
        Ok(lines)
    }
}
