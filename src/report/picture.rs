//! A frame, and the marks that are drawn over it.

use calibration::{ScreenPoint, ScreenRect};
use serde::Serialize;

use crate::run::{FrameId, FrameSize, Run, Step};

/// Marks are in units of which the frame's short side has this many, whatever its pixels.
const SHORT_SIDE: f64 = 200.0;
const SIZE_WHEN_UNKNOWN: FrameSize = FrameSize { width: 440, height: 950 };

#[derive(Serialize)]
pub struct Picture {
    /// The JPEG file, relative to the run folder.
    file: Option<String>,
    /// What to say in place of a file.
    absence: &'static str,
    pub width: i32,
    pub height: i32,
    /// Left, top, width and height.
    target: Option<[i32; 4]>,
    strokes: Vec<Vec<[i32; 2]>>,
}

impl Picture {
    /// A frame with no marks. A missing one takes the shape of the run's first.
    pub fn new(run: &Run, frame: Option<FrameId>) -> Self {
        let size = frame.and_then(|frame| run.frame_size(frame)).or(run.frames.first().copied());
        let FrameSize { width, height } = size.unwrap_or(SIZE_WHEN_UNKNOWN);
        let scale = SHORT_SIDE / f64::from(width.min(height).max(1));
        Self {
            file: frame.map(FrameId::file).filter(|file| run.dir.join(file).exists()),
            absence: if frame.is_some() { "Frame missing" } else { "Outside the app" },
            width: (f64::from(width) * scale).round() as i32,
            height: (f64::from(height) * scale).round() as i32,
            target: None,
            strokes: Vec::new(),
        }
    }

    /// The frame before a step, with its touch.
    pub fn of_touch(run: &Run, step: &Step) -> Self {
        let mut picture = Self::new(run, step.before).with_target(step.target);
        let drawn = step.strokes.iter().filter(|stroke| !stroke.is_empty());
        picture.strokes = drawn.map(|stroke| picture.path(stroke)).collect();
        picture
    }

    pub fn with_target(mut self, target: Option<ScreenRect>) -> Self {
        self.target = target.map(|rect| {
            let [left, top] = self.place(ScreenPoint::new(rect.left, rect.top));
            let [width, height] = self.place(ScreenPoint::new(rect.width(), rect.height()));
            [left, top, width, height]
        });
        self
    }

    /// Points in one place become one, so that a held touch gets no arrow.
    fn path(&self, stroke: &[ScreenPoint]) -> Vec<[i32; 2]> {
        let mut path: Vec<_> = stroke.iter().map(|&point| self.place(point)).collect();
        path.dedup();
        path
    }

    fn place(&self, point: ScreenPoint) -> [i32; 2] {
        [point.x * f64::from(self.width), point.y * f64::from(self.height)].map(|value| value.round() as i32)
    }
}
