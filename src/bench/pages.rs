//! Screenshots of a web app on the virtual phone, with what each really shows, for scoring sight.
//!
//! The walk is steered by the page's truth, so which pages it reaches does not depend on what is scored.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::time::Duration;

use opencv::core::Mat;
use opencv::imgproc;
use opencv::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use virtual_rig::phone::{PageTruth, Phase, Phone, PhoneSpec, TouchEvent};

use super::{BenchError, read_json_lines};
use crate::vision::image_file;

const INDEX: &str = "pages.jsonl";
const MOST_OF_A_ROUTE: usize = 4;
const STEPS_PER_PAGE: usize = 6;
const SETTLING: Duration = Duration::from_millis(1500);

/// A line of a captured folder's `pages.jsonl`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    /// The screenshot's file name.
    pub image: String,
    /// How it came about.
    pub view: Cause,
    /// Whether the keyboard is open.
    pub keyboard_shown: bool,
    /// What it shows.
    #[serde(flatten)]
    pub truth: PageTruth,
}

/// The last thing that happened before a page was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The route changed.
    Arrived,
    /// The same route, scrolled by about a fifth of the screen.
    Scrolled,
    /// The same route, after any other touch.
    Touched,
}

/// The pages that [`capture`] left in `folder`.
pub fn read(folder: &Path) -> Result<Vec<Page>, BenchError> {
    read_json_lines(&folder.join(INDEX))
}

/// Walks the app at random, and saves up to `wanted` different pages in `folder`, at most four of a route.
pub fn capture(
    spec: PhoneSpec,
    wanted: usize,
    folder: &Path,
    saved: impl Fn(),
) -> Result<Vec<Page>, BenchError> {
    let random = ChaCha8Rng::seed_from_u64(spec.seed);
    let mut walk = Walk { phone: Phone::new(spec)?, now: Duration::ZERO, random };
    let (mut pages, mut seen, mut visits) = (Vec::<Page>::new(), HashSet::new(), HashMap::<_, usize>::new());
    let (mut last_route, mut last_action) = (None, Cause::Arrived);
    for _ in 0..wanted.saturating_mul(STEPS_PER_PAGE) {
        let Some((screen, truth)) = walk.look()? else { continue };
        let visits = visits.entry(truth.route.clone()).or_default();
        *visits += 1;
        let of_route = pages.iter().filter(|page| page.truth.route == truth.route).count();
        if of_route < MOST_OF_A_ROUTE && seen.insert(format!("{}{:.2?}", truth.route, truth.tappables)) {
            let image = format!("page_{:03}.png", pages.len());
            image_file::write(&folder.join(&image), &screen)?;
            let view = if last_route.as_ref() == Some(&truth.route) { last_action } else { Cause::Arrived };
            let keyboard_shown = walk.phone.truth().keyboard_shown;
            pages.push(Page { image, view, keyboard_shown, truth: truth.clone() });
            saved();
        }
        if pages.len() == wanted {
            break;
        }
        last_action = walk.act(&truth, *visits);
        last_route = Some(truth.route);
    }
    let lines: String =
        pages.iter().filter_map(|page| Some(serde_json::to_string(page).ok()? + "\n")).collect();
    let path = folder.join(INDEX);
    fs::write(&path, lines).map_err(|error| BenchError::data(&path, error))?;
    Ok(pages)
}

struct Walk {
    phone: Phone,
    now: Duration,
    random: ChaCha8Rng,
}

impl Walk {
    /// The settled screen; or nothing, if the app was not in front and has been opened again.
    fn look(&mut self) -> opencv::Result<Option<(Mat, PageTruth)>> {
        self.now += SETTLING;
        let picture = self.phone.screen_at(self.now);
        let Some(truth) = self.phone.inspect() else {
            self.phone.open_app(self.now);
            return Ok(None);
        };
        let (flat, mut screen) = (Mat::from_slice(&picture.rgb)?, Mat::default());
        imgproc::cvt_color_def(
            &flat.reshape(3, picture.height as i32)?,
            &mut screen,
            imgproc::COLOR_RGB2BGR,
        )?;
        Ok(Some((screen, truth)))
    }

    /// Taps something, scrolls, or goes back: the more readily, the more often this route was seen.
    fn act(&mut self, truth: &PageTruth, visits: usize) -> Cause {
        let leave = self.random.random_bool(if visits > 2 { 0.35 } else { 0.15 });
        let scroll = self.random.random_bool(0.25);
        match truth.tappables.choose(&mut self.random) {
            _ if scroll => self.stroke([0.5, 0.6], [0.5, 0.4]),
            Some([left, top, right, bottom]) if !leave => {
                let centre = [(left + right) / 2.0, (top + bottom) / 2.0];
                self.stroke(centre, centre);
            }
            _ => self.stroke([0.01, 0.5], [0.6, 0.5]),
        }
        if scroll { Cause::Scrolled } else { Cause::Touched }
    }

    /// Between two points, in fractions of the display.
    fn stroke(&mut self, from: [f64; 2], to: [f64; 2]) {
        let steps = if from == to { 1 } else { 4 };
        let size = self.phone.display_mm();
        let moves = (1..=steps).map(|step| (Phase::Move, f64::from(step) / f64::from(steps)));
        for (phase, along) in [(Phase::Down, 0.0)].into_iter().chain(moves).chain([(Phase::Up, 1.0)]) {
            let at_mm = [0, 1].map(|axis| (from[axis] + along * (to[axis] - from[axis])) * size[axis]);
            self.now += Duration::from_millis(if from == to { 40 } else { 120 });
            self.phone.touch(self.now, TouchEvent { phase, at_mm });
        }
    }
}
