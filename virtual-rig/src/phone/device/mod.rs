//! The operating system: what is in front, and the life of the app.

mod display;
mod input;

use std::sync::Arc;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::app::{App, AppEvent, Wants};
use super::compositor::Compositor;
use super::finger::Finger;
use super::geometry::{Panel, Rect};
use super::recorded::{self, RecordedApp};
use super::shell::keyboard::Keyboard;
use super::shell::notes::Notes;
use super::web::WebApp;
use super::{AppSource, Foreground, PageTruth, PhoneError, PhoneSpec, PhoneTruth, Shell};
use crate::picture::Picture;
use display::Transition;
use input::Contact;

const AUTO_LOCK: Duration = Duration::from_secs(300);
const LOCK_SCREEN_LIT: Duration = Duration::from_secs(15);
const SLOW_LOADING_SECONDS: std::ops::Range<f64> = 0.3..3.0;

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Running,
    Frozen,
    Closed,
}

/// Why the app cannot be seen or touched yet.
#[derive(Clone, Copy)]
enum Wait {
    Splash,
    /// A slow screen: the old one lingers until `spinner_from`.
    Loading {
        spinner_from: Duration,
    },
}

pub struct Device {
    now: Duration,
    /// `landscape` is what was asked for; [`Device::panel`] has what is shown.
    panel: Panel,
    /// The open app, or the launcher or switcher.
    front: Foreground,
    /// The shade, the lock screen or darkness over it.
    cover: Option<Foreground>,
    /// The app that the switcher shows.
    recent: Foreground,
    /// The title of [`Foreground::OtherApp`], and whether a link in our app led there.
    other_app: (&'static str, bool),
    crash_dialog: bool,
    notes: Notes,
    keyboard: Keyboard,
    first_picker_row: usize,

    app: Option<Box<dyn App>>,
    life: Life,
    wants: Wants,
    /// Ends at the given time.
    wait: Option<(Wait, Duration)>,
    app_area: Rect,
    app_picture: Option<Arc<Picture>>,
    slow_loading: Option<ChaCha8Rng>,

    contact: Option<Contact>,
    last_tap: Option<Finger>,
    last_used: Duration,
    auto_lock: Option<Duration>,

    transition: Option<Transition>,
    compositor: Compositor,
    truth: PhoneTruth,
}

impl Device {
    pub fn new(spec: &PhoneSpec) -> Result<Self, PhoneError> {
        let modern = Panel { shell: spec.shell, buttons: false, landscape: false };
        let (panel, app): (_, Option<Box<dyn App>>) = match &spec.app {
            AppSource::None => (modern, None),
            AppSource::Recorded(folder) => (recorded::PANEL, Some(Box::new(RecordedApp::load(folder)?))),
            AppSource::Url(url) => (modern, Some(Box::new(WebApp::open(url, modern, spec.seed)?))),
            AppSource::Demo => (modern, Some(Box::new(WebApp::demo(false, modern, spec.seed)?))),
            AppSource::HealthyDemo => (modern, Some(Box::new(WebApp::demo(true, modern, spec.seed)?))),
        };
        Ok(Self {
            now: Duration::ZERO,
            panel,
            front: Foreground::Notes,
            cover: None,
            recent: Foreground::Notes,
            other_app: ("", false),
            crash_dialog: false,
            notes: Notes::default(),
            keyboard: Keyboard::default(),
            first_picker_row: 0,
            app,
            life: Life::Running,
            wants: Wants::default(),
            wait: None,
            app_area: panel.safe_area(),
            app_picture: None,
            slow_loading: spec.slow_loading.then(|| ChaCha8Rng::seed_from_u64(spec.seed)),
            contact: None,
            last_tap: None,
            last_used: Duration::ZERO,
            auto_lock: Some(AUTO_LOCK),
            transition: None,
            compositor: Compositor::default(),
            truth: PhoneTruth::default(),
        })
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn panel(&self) -> Panel {
        let turns = matches!(self.foreground(), Foreground::App | Foreground::Notes);
        if turns { self.panel } else { self.panel.portrait() }
    }

    pub fn app_name(&self) -> &str {
        self.app.as_ref().map_or("", |app| app.name())
    }

    pub fn truth(&self) -> PhoneTruth {
        let in_app = self.foreground() == Foreground::App;
        PhoneTruth {
            screen: self.app.as_ref().map_or("", |app| app.screen()).to_owned(),
            in_app,
            foreground: self.foreground(),
            keyboard_shown: in_app && self.wants.field.is_some(),
            marks: self.notes.marks.len(),
            ..self.truth.clone()
        }
    }

    pub fn inspect(&mut self) -> Option<PageTruth> {
        self.with_app(|app| app.catch_up());
        self.with_app(|app| app.inspect())?
    }

    pub fn pass_time_to(&mut self, time: Duration) {
        if let Some(due) = self.long_press_due().filter(|due| *due <= time) {
            self.elapse_to(due);
            self.long_press();
        }
        if let Some(due) = self.lock_due().filter(|due| *due <= time) {
            self.elapse_to(due);
            self.set_screen_on(false);
        }
        if let Some((_, end)) = self.wait.filter(|(_, end)| *end <= time) {
            self.elapse_to(end);
            self.begin_transition(0.0);
            self.wait = None;
        }
        self.elapse_to(time);
    }

    pub fn open_by_hand(&mut self, app: Foreground) {
        self.set_screen_on(true);
        if app == Foreground::Notes {
            self.notes.marks.clear();
        }
        self.open(app);
    }

    pub fn set_screen_on(&mut self, on: bool) {
        self.set_cover((!on).then_some(Foreground::Off));
        self.contact = None;
        self.last_used = self.now;
    }

    pub fn set_landscape(&mut self, landscape: bool) {
        self.begin_transition(0.0);
        self.panel.landscape = landscape && !self.panel.buttons;
        self.with_app(|_| ());
    }

    pub fn set_auto_lock(&mut self, after: Option<Duration>) {
        self.auto_lock = after;
    }

    fn foreground(&self) -> Foreground {
        self.cover.unwrap_or(self.front)
    }

    fn lock_due(&self) -> Option<Duration> {
        match self.cover {
            _ if self.contact.is_some() => None,
            Some(Foreground::Off) => None,
            Some(Foreground::LockScreen) => Some(self.last_used + LOCK_SCREEN_LIT),
            _ => self.last_used.checked_add(self.auto_lock?),
        }
    }

    fn elapse_to(&mut self, time: Duration) {
        if let Some(elapsed) = time.checked_sub(self.now) {
            self.now = time;
            self.with_app(|app| app.pass(elapsed));
        }
    }

    fn set_cover(&mut self, cover: Option<Foreground>) {
        if cover != self.cover {
            self.begin_transition(0.0);
            self.cover = cover;
        }
    }

    fn open(&mut self, front: Foreground) {
        self.set_cover(None);
        if front == self.front || (front == Foreground::App && self.app.is_none()) {
            return;
        }
        self.begin_transition(0.0);
        self.front = front;
        self.crash_dialog = false;
        if !matches!(front, Foreground::Launcher | Foreground::Switcher) {
            self.recent = front;
        }
        // Both systems kill an app that does not answer when it is sent to the background.
        if self.life == Life::Frozen {
            self.life = Life::Closed;
        }
        if let (Foreground::App, Life::Closed, Some(app)) = (front, self.life, &mut self.app) {
            app.restart();
            self.life = Life::Running;
            self.wait = Some((Wait::Splash, self.now + app.launch_time()));
        }
        self.with_app(|_| ());
    }

    fn open_other(&mut self, title: &'static str, by_link: bool) {
        self.other_app = (title, by_link);
        self.open(Foreground::OtherApp);
    }

    /// Lets the app act, if it is in front and alive, and then does what it asks.
    fn with_app<T>(&mut self, act: impl FnOnce(&mut dyn App) -> T) -> Option<T> {
        if self.foreground() != Foreground::App || self.life != Life::Running {
            return None;
        }
        let app = self.app.as_deref_mut()?;
        let result = act(app);
        let (wants, events) = (app.wants(), app.take_events());
        if wants != self.wants {
            self.grant(wants);
        }
        self.app_area = self.app.as_mut()?.lay_out(self.panel, self.wants.field.is_some());
        events.into_iter().for_each(|event| self.handle(event));
        Some(result)
    }

    fn grant(&mut self, wants: Wants) {
        let shown = |wants: &Wants| (wants.field.is_some(), wants.dialog.is_some(), wants.picker.is_some());
        if shown(&wants) != shown(&self.wants) {
            self.begin_transition(0.0);
            self.first_picker_row = 0;
        }
        self.keyboard.follow(wants.field);
        self.wants = wants;
    }

    fn handle(&mut self, event: AppEvent) {
        match event {
            AppEvent::Navigated { animated } => self.load_screen(animated),
            AppEvent::Reached(screen) => add_once(&mut self.truth.screens_reached, screen),
            AppEvent::Fault(name) => add_once(&mut self.truth.faults_triggered, name),
            AppEvent::Link(url) => {
                self.open_other(handler_of(&url), true);
                self.truth.links_followed.push(url);
            }
            AppEvent::Froze => self.life = Life::Frozen,
            AppEvent::Broke(reason) => (self.life, self.truth.browser_failure) = (Life::Frozen, Some(reason)),
            AppEvent::Finished => self.close_app(),
            AppEvent::Crashed => {
                self.close_app();
                self.truth.crashes += 1;
                self.crash_dialog = self.panel.shell == Shell::Android;
            }
        }
    }

    fn close_app(&mut self) {
        self.open(Foreground::Launcher);
        self.life = Life::Closed;
    }

    fn load_screen(&mut self, animated: bool) {
        match &mut self.slow_loading {
            _ if self.wait.is_some() => {}
            Some(random) => {
                let delay = Duration::from_secs_f64(random.random_range(SLOW_LOADING_SECONDS));
                self.wait = Some((Wait::Loading { spinner_from: self.now + delay / 3 }, self.now + delay));
            }
            None if animated => {}
            None => self.begin_transition(display::PAGE_GLIDE_PT),
        }
    }
}

fn add_once(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// The system app that opens a link.
fn handler_of(url: &str) -> &'static str {
    match url.split(':').next() {
        Some("tel") => "Phone",
        Some("mailto") => "Mail",
        Some("sms") => "Messages",
        _ => "Browser",
    }
}
