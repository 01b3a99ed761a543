//! Plays an app that was recorded as screenshots and hot spots.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::app::{App, AppEvent, AppTouch};
use super::compositor::decode;
use super::finger::Finger;
use super::geometry::{Panel, Point, Rect, from_mm, rect};
use super::{Gesture, PhoneError, Shell};
use crate::picture::Picture;

/// Recordings have Android's bars in their pictures.
pub const PANEL: Panel = Panel { shell: Shell::Android, buttons: true, landscape: false };
const SMALLEST_TARGET_MM: f64 = 7.0;

#[derive(Deserialize)]
struct Recording {
    start: String,
    screens: BTreeMap<String, Screen>,
}

#[derive(Deserialize)]
struct Screen {
    image: PathBuf,
    #[serde(default)]
    hot_spots: Vec<HotSpot>,
}

#[derive(Deserialize)]
struct HotSpot {
    gesture: Trigger,
    #[serde(rename = "box")]
    fractions: [f64; 4],
    to: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Trigger {
    Tap,
    LongPress,
    SwipeUp,
    SwipeDown,
    SwipeLeft,
    SwipeRight,
}

impl Trigger {
    fn swipe(travel: Point) -> Self {
        match (travel.is_sideways(), travel.x > 0.0, travel.y > 0.0) {
            (true, true, _) => Self::SwipeRight,
            (true, false, _) => Self::SwipeLeft,
            (false, _, true) => Self::SwipeDown,
            (false, _, false) => Self::SwipeUp,
        }
    }
}

impl HotSpot {
    fn area(&self) -> Rect {
        let ([x0, y0, x1, y1], Rect { width, height, .. }) = (self.fractions, PANEL.bounds());
        let drawn = rect(x0 * width, y0 * height, (x1 - x0) * width, (y1 - y0) * height);
        let smallest = from_mm(SMALLEST_TARGET_MM);
        drawn.centre().around(drawn.width.max(smallest), drawn.height.max(smallest))
    }
}

pub struct RecordedApp {
    name: String,
    recording: Recording,
    pictures: BTreeMap<String, Arc<Picture>>,
    current: String,
    behind: Vec<String>,
    events: Vec<AppEvent>,
}

impl RecordedApp {
    pub fn load(folder: &Path) -> Result<Self, PhoneError> {
        let recording = load_file(folder.join("app.json"), parse)?;
        let size = [PANEL.pixels(PANEL.bounds().width), PANEL.pixels(PANEL.bounds().height)];
        let mut pictures = BTreeMap::new();
        for (id, screen) in &recording.screens {
            let picture = load_file(folder.join(&screen.image), |bytes| {
                decode(bytes, Some(size)).map_err(|_| "it is not an image".to_owned())
            })?;
            pictures.insert(id.clone(), Arc::new(picture));
        }
        let current = recording.start.clone();
        let events = vec![AppEvent::Reached(current.clone())];
        Ok(Self { name: label(folder), recording, pictures, current, behind: Vec::new(), events })
    }

    fn fire(&mut self, trigger: Trigger, at: Point) {
        let size = |spot: &HotSpot| spot.area().width * spot.area().height;
        let smallest = (self.recording.screens[&self.current].hot_spots.iter())
            .filter(|spot| spot.gesture == trigger && spot.area().contains(at))
            .min_by(|a, b| size(a).total_cmp(&size(b)));
        if let Some(to) = smallest.map(|spot| spot.to.clone()).filter(|to| *to != self.current) {
            self.behind.push(self.current.clone());
            self.show(to);
        }
    }

    fn show(&mut self, id: String) {
        self.events.extend([AppEvent::Navigated { animated: false }, AppEvent::Reached(id.clone())]);
        self.current = id;
    }
}

impl App for RecordedApp {
    fn name(&self) -> &str {
        &self.name
    }

    fn launch_time(&self) -> Duration {
        Duration::from_secs(5)
    }

    fn restart(&mut self) {
        self.behind.clear();
        self.current = self.recording.start.clone();
    }

    fn lay_out(&mut self, panel: Panel, _keyboard: bool) -> Rect {
        panel.bounds()
    }

    fn picture(&mut self) -> Option<Arc<Picture>> {
        self.pictures.get(&self.current).cloned()
    }

    fn screen(&self) -> &str {
        &self.current
    }

    fn touch(&mut self, touch: AppTouch, finger: &Finger) {
        let trigger = match touch {
            AppTouch::LongPress => Trigger::LongPress,
            AppTouch::Up(Gesture::Tap | Gesture::DoubleTap) => Trigger::Tap,
            AppTouch::Up(Gesture::Drag | Gesture::Fling) if !finger.held => Trigger::swipe(finger.travel()),
            _ => return,
        };
        self.fire(trigger, finger.start());
    }

    fn back(&mut self) -> bool {
        let Some(previous) = self.behind.pop() else {
            self.events.push(AppEvent::Finished);
            return false;
        };
        self.show(previous);
        true
    }

    fn take_events(&mut self) -> Vec<AppEvent> {
        std::mem::take(&mut self.events)
    }
}

fn load_file<T>(path: PathBuf, parse: impl Fn(&[u8]) -> Result<T, String>) -> Result<T, PhoneError> {
    let bytes = std::fs::read(&path).map_err(|error| error.to_string());
    bytes.and_then(|bytes| parse(&bytes)).map_err(|reason| PhoneError::Recording { path, reason })
}

fn parse(json: &[u8]) -> Result<Recording, String> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let recording: Recording = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let targets = recording.screens.values().flat_map(|screen| &screen.hot_spots).map(|spot| &spot.to);
    let unlisted = targets.chain([&recording.start]).find(|id| !recording.screens.contains_key(*id));
    match unlisted {
        Some(id) => Err(format!("it leads to the screen {id:?}, which it does not list")),
        None => Ok(recording),
    }
}

/// A label from a folder named like `org.example.notes.debug-1.2`: "Notes".
fn label(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let package = name.split('-').next().unwrap_or_default();
    let word = package.rsplit('.').find(|word| !["", "debug", "dev"].contains(word)).unwrap_or("app");
    let mut letters = word.chars().take(13);
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
