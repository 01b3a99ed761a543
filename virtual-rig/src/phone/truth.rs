//! What really happened on the phone. For scoring only: the product never sees it.

use serde::{Deserialize, Serialize};

/// What fills the display.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Foreground {
    /// The notes pad.
    #[default]
    Notes,
    /// The home screen.
    Launcher,
    /// The app under test.
    App,
    /// Any other app, such as the browser that a link led to.
    OtherApp,
    /// The list of recent apps.
    Switcher,
    /// The notification shade.
    Shade,
    /// The lock screen.
    LockScreen,
    /// Nothing: the display is dark.
    Off,
}

/// What the phone took a touch to mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    /// A short touch within the slop.
    Tap,
    /// The second of two quick taps; the first is listed as a tap.
    DoubleTap,
    /// A touch held within the slop.
    LongPress,
    /// A move that stopped before it lifted.
    Drag,
    /// A move that lifted at speed.
    Fling,
    /// The system's back gesture or button.
    Back,
    /// The system's home gesture or button.
    Home,
    /// The gesture or button for the list of recent apps.
    Recents,
    /// The gesture that returns to the last app.
    LastApp,
    /// A pull from the top edge.
    Shade,
}

/// The phone's own record of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PhoneTruth {
    /// The app's distinct screens in order of first showing: routes with ids merged, or a recording's ids.
    pub screens_reached: Vec<String>,
    /// The screen that the app is on, whether or not it is in front.
    pub screen: String,
    /// Whether the app is in front.
    pub in_app: bool,
    /// What is in front.
    pub foreground: Foreground,
    /// Whether the keyboard is up.
    pub keyboard_shown: bool,
    /// How often the app has crashed.
    pub crashes: u32,
    /// The distinct planted faults that have been set off, in order.
    pub faults_triggered: Vec<String>,
    /// Every link that led out of the app.
    pub links_followed: Vec<String>,
    /// Every finished touch, in order.
    pub gestures: Vec<Gesture>,
    /// How many dots and lines are on the notes pad.
    pub marks: usize,
    /// Set if the browser died: the app then looks frozen, and the run says nothing about it.
    pub browser_failure: Option<String>,
}

/// What a web app shows. Boxes are `[x0, y0, x1, y1]`, as fractions of the display with its content upright.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageTruth {
    /// The screen's name, as in [`PhoneTruth::screens_reached`].
    pub route: String,
    /// The controls in view that nothing covers.
    pub tappables: Vec<[f64; 4]>,
    /// The lines of text in view that nothing covers.
    pub text_lines: Vec<PageText>,
}

/// One line of a page's text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageText {
    /// The words.
    pub text: String,
    /// Their box.
    pub bounds: [f64; 4],
    /// The font size.
    pub size_pt: f64,
}
