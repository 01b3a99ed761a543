//! Walks a web app on the virtual phone and saves its screens with the truth about them.
//!
//! It makes labelled data for the benchmarks of sight, so it steers by the truth and uses no camera.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use virtual_rig::phone::{PageTruth, PhoneSpec};

use super::hand::Hand;
use super::{BenchError, read_json_lines};
use crate::vision::image_file;

/// The name of the labels file in a folder of screens.
pub const LABELS: &str = "groups.jsonl";
/// How many arrivals at one route are saved.
const MAX_ARRIVALS: usize = 5;
/// Touches on one page before going back from it.
const PATIENCE: usize = 3;
/// Steps without a picture before the phone is restarted, which gets rid of any dialog.
const STUCK: usize = 20;

/// One labelled screenshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shot {
    /// The file's name.
    pub image: String,
    /// Only screens of one app are compared.
    pub app: String,
    /// Equal for the same screen. `a/x` against `a/y` or `a` is unsure.
    pub group: Option<String>,
    /// What the page showed, if it came from a tour.
    #[serde(default)]
    pub page: Option<PageTruth>,
}

/// The screenshots that `folder` lists.
pub fn shots_in(folder: &Path) -> Result<Vec<Shot>, BenchError> {
    read_json_lines(&folder.join(LABELS))
}

/// Takes `steps` steps and saves into `folder`: each page as a touch opens it, the same page scrolled by
/// a fifth of the display, and the same page with the keyboard up, which counts as another screen.
pub fn record(
    spec: &PhoneSpec,
    steps: u64,
    folder: &Path,
    mut on_each: impl FnMut(),
) -> Result<Vec<Shot>, BenchError> {
    let mut tour = Tour {
        hand: Hand::start(spec)?,
        random: ChaCha8Rng::seed_from_u64(spec.seed),
        folder: folder.into(),
        shots: Vec::new(),
        arrivals: HashMap::new(),
        touches: HashMap::new(),
        exits: HashMap::new(),
        idle_touches: 0,
    };
    tour.save_arrival()?;
    let mut last_saved = 0;
    for step in 0..steps as usize {
        let before = tour.shots.len();
        let is_in_app = tour.step()?;
        if tour.shots.len() > before {
            last_saved = step;
        } else if !is_in_app || step - last_saved >= STUCK {
            (tour.hand, last_saved) = (Hand::start(spec)?, step);
        }
        on_each();
    }
    let path = folder.join(LABELS);
    let lines: String = tour.shots.iter().map(|shot| format!("{}\n", serde_json::json!(shot))).collect();
    std::fs::write(&path, lines).map_err(|error| BenchError::data(&path, error))?;
    Ok(tour.shots)
}

struct Tour {
    hand: Hand,
    random: ChaCha8Rng,
    folder: PathBuf,
    shots: Vec<Shot>,
    /// By group.
    arrivals: HashMap<String, usize>,
    /// By route and control.
    touches: HashMap<String, usize>,
    /// The routes to which each route has led.
    exits: HashMap<String, HashSet<String>>,
    /// Since the route last changed.
    idle_touches: usize,
}

impl Tour {
    /// Whether the app was in front.
    fn step(&mut self) -> Result<bool, BenchError> {
        let Some(page) = self.hand.page() else { return Ok(false) };
        let is_hub = self.exits.get(&page.route).is_some_and(|exits| exits.len() > 1);
        let is_start = self.is_start(&page.route);
        if self.idle_touches >= PATIENCE && !is_start {
            self.idle_touches = 0;
            self.hand.go_back();
            return Ok(true);
        }
        let Some((name, [left, top, right, bottom])) = self.least_touched(&page) else {
            self.idle_touches += 1;
            return Ok(true);
        };
        if self.touches.contains_key(&name) && (is_hub || is_start) && self.scroll(0.6) {
            return Ok(true);
        }
        *self.touches.entry(name).or_default() += 1;
        self.hand.tap([(left + right) / 2.0, (top + bottom) / 2.0]);
        self.note_outcome(&page.route)?;
        Ok(true)
    }

    fn is_start(&self, route: &str) -> bool {
        self.shots.first().and_then(|shot| shot.page.as_ref()).is_some_and(|first| first.route == route)
    }

    fn note_outcome(&mut self, from: &str) -> Result<(), BenchError> {
        let Some(route) = self.hand.page().map(|page| page.route) else { return Ok(()) };
        self.idle_touches += 1;
        if self.hand.sees_keyboard() {
            self.save_arrival()?;
            self.idle_touches = PATIENCE;
        } else if route != from {
            self.idle_touches = 0;
            // A page that is returned to may be in any state, so its label could not be trusted.
            if !self.is_start(&route) && !self.exits.get(&route).is_some_and(|exits| exits.contains(from)) {
                self.exits.entry(from.into()).or_default().insert(route);
                self.save_arrival()?;
            }
        }
        Ok(())
    }

    /// A control, named by its route and its words, or its place if it has none.
    fn least_touched(&mut self, page: &PageTruth) -> Option<(String, [f64; 4])> {
        let name = |&[left, top, right, bottom]: &[f64; 4]| {
            let inside = |[x, y, ..]: [f64; 4]| {
                (left..right).contains(&(x + 0.01)) && (top..bottom).contains(&(y + 0.005))
            };
            let words = page.text_lines.iter().find(|line| inside(line.bounds)).map(|line| line.text.clone());
            format!("{} {}", page.route, words.unwrap_or_else(|| format!("{left:.1} {top:.1}")))
        };
        let mut controls: Vec<_> = page.tappables.iter().map(|bounds| (name(bounds), *bounds)).collect();
        controls.shuffle(&mut self.random);
        controls.into_iter().min_by_key(|(name, _)| self.touches.get(name).copied().unwrap_or(0))
    }

    /// Whether the text moved.
    fn scroll(&mut self, share_of_height: f64) -> bool {
        let before = self.hand.page();
        self.hand.drag([0.52, 0.82], [0.52, 0.82 - share_of_height]);
        before.zip(self.hand.page()).is_some_and(|(a, b)| a.route == b.route && a.text_lines != b.text_lines)
    }

    fn save_arrival(&mut self) -> Result<(), BenchError> {
        let Some(page) = self.hand.page() else { return Ok(()) };
        let has_keyboard = self.hand.sees_keyboard();
        let group =
            format!("{}{}", page.route.replace('/', " "), if has_keyboard { " with keyboard" } else { "" });
        let arrivals = self.arrivals.entry(group.clone()).or_default();
        *arrivals += 1;
        let is_first = *arrivals == 1;
        if *arrivals <= if has_keyboard { 1 } else { MAX_ARRIVALS } {
            self.save(&group)?;
        }
        if is_first && !has_keyboard && self.scroll(0.2) {
            self.save(&group)?;
            self.hand.drag([0.52, 0.5], [0.52, 0.7]);
        }
        Ok(())
    }

    fn save(&mut self, group: &str) -> Result<(), BenchError> {
        let app = self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let image = format!("{app}-{:03}.png", self.shots.len());
        image_file::write(&self.folder.join(&image), &self.hand.screenshot()?)?;
        self.shots.push(Shot { image, app, group: Some(group.into()), page: self.hand.page() });
        Ok(())
    }
}
