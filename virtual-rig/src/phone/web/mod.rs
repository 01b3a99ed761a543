//! Web apps, in headless Chromium.
//!
//! The page lives on simulated time: a script (`script/`) gives it timers, dates and animations that
//! move only when [`WebApp::step`] moves them. Input, layout and painting are the browser's own and take
//! real time, during which the page's clock stands still. So a busy host slows a run, not the app.

mod browser;
mod demo;
mod route;
mod tab;
mod touch;

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::app::{App, AppEvent, AppTouch, Field, Picker, Reply, Wants};
use super::compositor::decode;
use super::finger::Finger;
use super::geometry::{PIXELS_PER_POINT, Panel, Rect};
use super::{PageTruth, PhoneError, Shell};
use crate::picture::Picture;
use browser::{Browser, Unanswered};
use tab::Tab;

const SCRIPT: &str = concat!(
    include_str!("script/clock.js"),
    include_str!("script/sight.js"),
    include_str!("script/controls.js"),
    include_str!("script/navigation.js"),
    include_str!("script/scrolling.js"),
    include_str!("script/main.js"),
);
const IOS_AGENT: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 \
    (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";
const ANDROID_AGENT: &str = "Mozilla/5.0 (Linux; Android 14.0; K) AppleWebKit/537.36 \
    (KHTML, like Gecko) Chrome/130.0.0.0 Mobile Safari/537.36";

/// How far the page may fall behind while nobody looks.
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// Some changes raise no event (GIFs, video), so a page that seems still is pictured anew this often.
const RECHECK: Duration = Duration::from_secs(2);
/// A screen counts once it has lasted this long, which redirects do not.
const STAY: Duration = Duration::from_millis(200);
/// How many [`LONGEST_STEP`]s a page gets to start up in before the phone is handed over.
const START_UP_STEPS: u32 = 8;

/// What the page's script reports after a step.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageState {
    address: String,
    title: String,
    changed: bool,
    animating: bool,
    flinging: bool,
    workers_used: bool,
    under_status_bar: bool,
    field: Option<Field>,
    picker: Option<Picker>,
    events: Vec<AppEvent>,
}

pub struct WebApp {
    tab: Tab,
    url: String,
    name: String,
    shell: Shell,
    seed: u64,
    panel: Panel,
    area: Rect,
    contact: touch::Contact,

    /// How long the app has been in front.
    clock: Duration,
    /// How much of that the page has lived through.
    stepped_to: Duration,
    state: PageState,
    screen: String,
    /// When `screen` will count as reached, if it has not yet.
    reached_at: Option<Duration>,
    events: Vec<AppEvent>,

    /// The latest screenshot: when it was taken, as it came, and decoded.
    shot: Option<(Duration, Value, Arc<Picture>)>,
    stale: bool,
}

impl WebApp {
    pub fn demo(healthy: bool, panel: Panel, seed: u64) -> Result<Self, PhoneError> {
        Self::open(if healthy { demo::HEALTHY_URL } else { demo::URL }, panel, seed)
    }

    pub fn open(url: &str, panel: Panel, seed: u64) -> Result<Self, PhoneError> {
        let unreachable =
            |reason: &str| PhoneError::Unreachable { url: url.to_owned(), reason: reason.to_owned() };
        let host = host_of(url).ok_or_else(|| unreachable("it is not an http:// or https:// address"))?;
        let mut app = Self {
            tab: Tab::new(Browser::launch(panel.shell, &host)?),
            url: url.to_owned(),
            name: String::new(),
            shell: panel.shell,
            seed,
            panel,
            area: panel.safe_area(),
            contact: touch::Contact::default(),
            clock: Duration::ZERO,
            stepped_to: Duration::ZERO,
            state: PageState::default(),
            screen: String::new(),
            reached_at: None,
            events: Vec::new(),
            shot: None,
            stale: true,
        };
        app.prepare_tab().map_err(|error| PhoneError::Browser(error.to_string()))?;
        app.navigate().map_err(|error| match error {
            Unanswered::Refused(reason) => unreachable(&reason),
            Unanswered::TimedOut => unreachable("it did not answer in time"),
            error => PhoneError::Browser(error.to_string()),
        })?;
        for _ in 0..START_UP_STEPS {
            app.pass(LONGEST_STEP);
        }
        app.name = label(&app.state.title);
        // Nobody saw the screens that start-up passed through.
        app.events.retain(|event| !matches!(event, AppEvent::Navigated { .. } | AppEvent::Reached(_)));
        app.reached_at = Some(app.clock).filter(|_| !app.screen.is_empty());
        Ok(app)
    }

    fn prepare_tab(&mut self) -> Result<(), Unanswered> {
        self.tab.renew()?;
        self.resize();
        let agent = self.shell.pick(IOS_AGENT, ANDROID_AGENT);
        self.tab.send("Emulation.setUserAgentOverride", json!({"userAgent": agent}));
        self.tab.send("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        self.tab.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        let source = format!("(() => {{ 'use strict'; const SEED = {};\n{SCRIPT} }})()", self.seed as u32);
        self.tab.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source})).map(drop)
    }

    fn navigate(&mut self) -> Result<(), Unanswered> {
        let outcome = self.tab.call("Page.navigate", json!({"url": self.url}))?;
        if let Some(error) = outcome["errorText"].as_str() {
            return Err(Unanswered::Refused(error.to_owned()));
        }
        let loaded =
            self.tab.finish_work().and_then(|()| self.tab.call("Page.resetNavigationHistory", json!({})));
        match loaded.and_then(|_| self.tab.ask("status", Value::Null)).map(|status| status.as_u64()) {
            Ok(Some(status @ 400..)) => Err(Unanswered::Refused(format!("the server answered {status}"))),
            Ok(_) | Err(Unanswered::DialogOpen | Unanswered::Refused(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn resize(&mut self) {
        let (view, screen) = (self.area, self.panel.bounds());
        let (orientation, angle) =
            if self.panel.landscape { ("landscapePrimary", 90) } else { ("portraitPrimary", 0) };
        let metrics = json!({
            "width": view.width as u32, "height": view.height as u32,
            "screenWidth": screen.width as u32, "screenHeight": screen.height as u32,
            "screenOrientation": {"type": orientation, "angle": angle},
            "deviceScaleFactor": PIXELS_PER_POINT, "mobile": true,
        });
        self.tab.send("Emulation.setDeviceMetricsOverride", metrics);
        let hidden = (self.panel.safe_area().y - view.y) as u32;
        self.tab.send("Emulation.setSafeAreaInsetsOverride", json!({"insets": {"top": hidden}}));
        self.stale = true;
    }

    /// Brings the page up to the clock, and lets it finish whatever loading or computing that starts.
    fn step(&mut self) -> Result<(), Unanswered> {
        self.tell_move()?;
        let elapsed = self.clock - std::mem::replace(&mut self.stepped_to, self.clock);
        let stepped = self.run_page(elapsed);
        // A request is refused when its document is replaced under it.
        let replaced = matches!(stepped, Err(Unanswered::Refused(_)));
        if replaced || (stepped.is_ok() && (self.tab.network_used || self.state.workers_used)) {
            self.stale = true;
            self.tab.finish_work()?;
            return self.run_page(Duration::ZERO);
        }
        stepped
    }

    fn run_page(&mut self, elapsed: Duration) -> Result<(), Unanswered> {
        let state = self.tab.ask("step", json!(elapsed.as_secs_f64() * 1000.0))?;
        self.state = serde_json::from_value(state).map_err(|error| Unanswered::Refused(error.to_string()))?;
        self.stale |= self.state.changed;
        self.events.append(&mut self.state.events);
        let screen = route::screen_name(&self.state.address);
        if screen != self.screen && !self.state.address.is_empty() {
            self.events.push(AppEvent::Navigated { animated: self.state.animating });
            (self.screen, self.reached_at) = (screen, Some(self.clock + STAY));
        }
        if self.reached_at.take_if(|due| *due <= self.clock).is_some() {
            self.events.push(AppEvent::Reached(self.screen.clone()));
        }
        Ok(())
    }

    fn take_screenshot(&mut self) -> Result<(), Unanswered> {
        let request = json!({"format": "jpeg", "quality": 90, "optimizeForSpeed": true});
        let encoded = self.tab.call("Page.captureScreenshot", request)?["data"].take();
        let picture = match &self.shot {
            Some((_, last, picture)) if *last == encoded => picture.clone(),
            _ => {
                let jpeg = BASE64_STANDARD.decode(encoded.as_str().unwrap_or_default()).unwrap_or_default();
                Arc::new(decode(&jpeg, None).map_err(|error| Unanswered::Refused(error.message))?)
            }
        };
        (self.shot, self.stale) = (Some((self.clock, encoded, picture)), false);
        Ok(())
    }

    /// Turns a failure to reach the page into what it means for the app.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T, Unanswered>) -> Option<T> {
        let error = match action(self) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        self.events.extend(match error {
            Unanswered::Refused(_) | Unanswered::DialogOpen => None,
            Unanswered::TimedOut => Some(AppEvent::Froze),
            Unanswered::PageCrashed => Some(AppEvent::Crashed),
            Unanswered::Exited(_) => {
                Some(AppEvent::Broke(PhoneError::Browser(error.to_string()).to_string()))
            }
        });
        None
    }
}

impl App for WebApp {
    fn name(&self) -> &str {
        &self.name
    }

    fn launch_time(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn restart(&mut self) {
        (self.state, self.shot, self.stepped_to) = (PageState::default(), None, self.clock);
        self.attempt(|app| app.prepare_tab().and_then(|()| app.navigate()).and_then(|()| app.step()));
    }

    fn lay_out(&mut self, panel: Panel, keyboard: bool) -> Rect {
        let mut area = panel.view_area(keyboard);
        if self.state.under_status_bar {
            area = Rect { y: 0.0, height: area.bottom(), ..area };
        }
        if area != self.area && self.tab.dialog.is_none() {
            (self.panel, self.area) = (panel, area);
            self.resize();
            self.attempt(|app| app.tab.ask("resized", json!([area.width, area.height])));
        }
        self.area
    }

    fn picture(&mut self) -> Option<Arc<Picture>> {
        if self.stale || self.shot.as_ref().is_none_or(|(taken, ..)| self.clock >= *taken + RECHECK) {
            self.attempt(Self::take_screenshot);
        }
        self.shot.as_ref().map(|(.., picture)| picture.clone())
    }

    fn screen(&self) -> &str {
        &self.screen
    }

    fn touch(&mut self, touch: AppTouch, finger: &Finger) {
        self.attempt(|app| app.feel(touch, finger));
    }

    fn back(&mut self) -> bool {
        let went = self.attempt(|app| {
            app.step()?;
            app.tab.ask("back", Value::Null)
        });
        self.attempt(|app| app.tab.finish_work().and_then(|()| app.step()));
        went.is_none_or(|went| went == true)
    }

    fn take_events(&mut self) -> Vec<AppEvent> {
        std::mem::take(&mut self.events)
    }

    fn pass(&mut self, elapsed: Duration) {
        self.clock += elapsed;
        if self.clock >= self.stepped_to + LONGEST_STEP {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        if self.clock > self.stepped_to {
            self.attempt(Self::step);
        }
    }

    fn wants(&self) -> Wants {
        match &self.tab.dialog {
            Some(dialog) => Wants {
                field: dialog.input.as_ref().map(|_| Field::default()),
                dialog: Some(dialog.clone()),
                picker: None,
            },
            None => Wants { field: self.state.field, dialog: None, picker: self.state.picker.clone() },
        }
    }

    fn reply(&mut self, reply: Reply) {
        self.attempt(|app| app.obey(reply));
    }

    fn inspect(&mut self) -> Option<PageTruth> {
        let (area, display) = (self.area, self.panel.bounds());
        let place = json!({"view": [area.x, area.y, area.width], "display": [display.width, display.height]});
        let mut page = self.attempt(|app| app.tab.ask("inspect", place))?;
        page["route"] = self.screen.clone().into();
        serde_json::from_value(page).ok()
    }
}

/// The host of a web address, if it is fit to go into the browser's list of allowed hosts.
fn host_of(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let host = url.host_str()?.trim_matches(['[', ']']);
    host.chars().all(|c| c.is_ascii_alphanumeric() || "-._:".contains(c)).then(|| host.to_owned())
}

/// As many words of a page's title as fit under an icon.
fn label(title: &str) -> String {
    let mut words = title.split_whitespace();
    let mut label: String = words.next().unwrap_or("Web App").chars().take(13).collect();
    while let Some(word) = words.next().filter(|word| label.chars().chain(word.chars()).count() < 13) {
        label = format!("{label} {word}");
    }
    label
}
