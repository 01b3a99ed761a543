//! What the shell asks of an app, whatever runs it.

use std::sync::Arc;
use std::time::Duration;

use super::finger::Finger;
use super::geometry::{Panel, Rect};
use super::{Gesture, PageTruth};
use crate::picture::Picture;

/// An app under test. The defaults suit one that takes no text and has no clock.
pub trait App: Send {
    /// The label under its icon.
    fn name(&self) -> &str;

    /// How long its splash screen shows after [`App::restart`].
    fn launch_time(&self) -> Duration;

    /// Starts again on its first screen.
    fn restart(&mut self);

    /// Takes the room that the panel and the keyboard leave, and says where its picture goes.
    fn lay_out(&mut self, panel: Panel, keyboard: bool) -> Rect;

    fn picture(&mut self) -> Option<Arc<Picture>>;

    /// The name of the screen that it is on.
    fn screen(&self) -> &str;

    fn touch(&mut self, touch: AppTouch, finger: &Finger);

    /// Goes back a screen; false on its first.
    fn back(&mut self) -> bool;

    /// What has happened since the last call.
    fn take_events(&mut self) -> Vec<AppEvent>;

    /// Lets time pass. The app may put the work off until [`App::catch_up`].
    fn pass(&mut self, _elapsed: Duration) {}

    fn catch_up(&mut self) {}

    fn wants(&self) -> Wants {
        Wants::default()
    }

    fn reply(&mut self, _reply: Reply) {}

    fn inspect(&mut self) -> Option<PageTruth> {
        None
    }
}

/// The stages of a touch that belongs to the app.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AppTouch {
    Down,
    Move,
    LongPress,
    Up(Gesture),
}

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppEvent {
    /// It went to another screen; `animated` if it draws the transition itself.
    Navigated {
        animated: bool,
    },
    /// It has stayed on this screen for long enough to count.
    Reached(String),
    /// A planted fault was set off.
    Fault(String),
    /// A link leads out of the app.
    Link(String),
    Crashed,
    Froze,
    /// It closed itself.
    Finished,
    /// What runs it has failed, for this reason, through no fault of the app.
    Broke(String),
}

/// What the app wants the shell to show over it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wants {
    pub field: Option<Field>,
    pub dialog: Option<Dialog>,
    pub picker: Option<Picker>,
}

/// The text field that has the focus.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
pub struct Field {
    pub kind: FieldKind,
    /// The caret is at the start of a sentence.
    pub capitalise: bool,
    /// Its keys must not pop up.
    pub secret: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    Text,
    Email,
    Number,
}

/// An `alert`, `confirm` or `prompt`.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    pub message: String,
    pub cancellable: bool,
    /// The text typed so far, in a dialog that asks for some.
    pub input: Option<String>,
}

/// The options of a `select`.
#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
pub struct Picker {
    pub options: Vec<String>,
    pub selected: Option<usize>,
}

/// The user's answer to something in [`Wants`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reply {
    Type(char),
    Backspace,
    Enter,
    HideKeyboard,
    Dialog { accept: bool },
    Pick(Option<usize>),
}
