//! What a phone is made of, and what goes into it.

use std::path::PathBuf;

/// Which system the phone imitates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    /// A notch, a home bar, and back from the left edge only.
    Ios,
    /// A punch hole, and back from either edge.
    Android,
}

impl Shell {
    pub(super) fn pick<T>(self, ios: T, android: T) -> T {
        match self {
            Self::Ios => ios,
            Self::Android => android,
        }
    }
}

/// The app under test.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AppSource {
    /// The bundled shop, with its planted faults.
    Demo,
    /// The bundled shop without them.
    HealthyDemo,
    /// A web app.
    Url(String),
    /// A folder of screenshots with an `app.json`. It implies Android with three buttons.
    Recorded(PathBuf),
    /// Only the notes pad and the launcher; no browser is started.
    None,
}

/// Everything that [`super::Phone::new`] needs.
#[derive(Debug, Clone)]
pub struct PhoneSpec {
    /// The system around the app.
    pub shell: Shell,
    /// The app under test.
    pub app: AppSource,
    /// Seeds loading times and a web app's `Math.random`.
    pub seed: u64,
    /// Whether each screen takes 0.3 to 3 s to load.
    pub slow_loading: bool,
}

/// The part of a touch that an event reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Contact begins.
    Down,
    /// The contact moves.
    Move,
    /// Contact ends.
    Up,
}

/// One report from the digitiser.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TouchEvent {
    /// The part of the touch.
    pub phase: Phase,
    /// From the display's top left corner, in portrait.
    pub at_mm: [f64; 2],
}
