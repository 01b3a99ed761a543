//! How often the turn of a screen's content is told, on screenshots seen through the virtual camera.

use std::path::PathBuf;

use calibration::content_turns;
use opencv::core::{self, Mat};
use serde::Serialize;
use virtual_rig::optics::photograph;

use super::{BenchError, Spread, cpu_time};
use crate::vision::image_file;

/// Counts of answers.
#[derive(Debug, Default, Serialize)]
pub struct Answers {
    /// The true turn.
    pub right: usize,
    /// No answer.
    pub unsure: usize,
    /// Another turn.
    pub wrong: usize,
}

impl Answers {
    fn count(&mut self, answer: Option<u8>, truth: u8) {
        match answer {
            None => self.unsure += 1,
            Some(turns) if turns == truth => self.right += 1,
            Some(_) => self.wrong += 1,
        }
    }
}

/// The outcome over a set of screenshots.
#[derive(Debug, Serialize)]
pub struct UprightScore {
    /// On screens as they are.
    pub upright: Answers,
    /// On screens turned a quarter each way.
    pub sideways: Answers,
    /// Time for each upright screen.
    pub cpu_ms: Spread,
}

/// Shows each upright screenshot as it is, and on each of its sides.
pub fn measure(screenshots: &[PathBuf], mut on_each: impl FnMut()) -> Result<UprightScore, BenchError> {
    let (mut upright, mut sideways, mut times) = (Answers::default(), Answers::default(), Vec::new());
    for (path, seed) in screenshots.iter().zip(0..) {
        let screen = photograph(&image_file::read(path)?, seed);
        let started = cpu_time();
        upright.count(content_turns(&screen)?, 0);
        times.push((cpu_time() - started).as_secs_f64() * 1000.0);
        for (rotation, undoing) in [(core::ROTATE_90_COUNTERCLOCKWISE, 1), (core::ROTATE_90_CLOCKWISE, 3)] {
            let mut turned = Mat::default();
            core::rotate(&screen, &mut turned, rotation)?;
            sideways.count(content_turns(&turned)?, undoing);
        }
        on_each();
    }
    Ok(UprightScore { upright, sideways, cpu_ms: Spread::of(times) })
}
