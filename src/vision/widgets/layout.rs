//! What is found on a screen, as plain data.

use std::fmt;

use calibration::{ScreenPoint, ScreenRect};
use serde::{Deserialize, Serialize};

/// The nine kinds of widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WidgetClass {
    /// A line or a paragraph. Links, tabs and buttons without an outline are text too.
    Text,
    /// A photograph, a logo or other artwork.
    Image,
    /// An icon on its own, which may be a mere ornament.
    IconButton,
    /// Words with an outline or an icon: buttons, chips, keys, launcher icons, tab bar items.
    TextButton,
    /// A place to type.
    TextField,
    /// A radio button, without its caption.
    Radio,
    /// A checkbox, without its caption.
    Checkbox,
    /// An on-off switch.
    Switch,
    /// A slider's whole track.
    Slider,
}

impl WidgetClass {
    /// Every class, in the order of the network's outputs.
    pub const ALL: [Self; 9] = [
        Self::Text,
        Self::Image,
        Self::IconButton,
        Self::TextButton,
        Self::TextField,
        Self::Radio,
        Self::Checkbox,
        Self::Switch,
        Self::Slider,
    ];

    /// The name in JSON and in labels.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Image => "image",
            Self::IconButton => "icon_button",
            Self::TextButton => "text_button",
            Self::TextField => "text_field",
            Self::Radio => "radio",
            Self::Checkbox => "checkbox",
            Self::Switch => "switch",
            Self::Slider => "slider",
        }
    }

    /// Whether it is either on or off.
    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Radio | Self::Checkbox | Self::Switch)
    }
}

impl fmt::Display for WidgetClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One thing drawn on the screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    /// What it is.
    pub class: WidgetClass,
    /// Where it is drawn.
    pub bounds: ScreenRect,
    /// How sure the finder is, from 0 to 1.
    pub score: f32,
    /// The state of a switch, checkbox or radio.
    pub checked: Option<bool>,
    /// Whether it is greyed out.
    pub disabled: bool,
}

/// What a [`Target`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TargetKind {
    /// One widget.
    Control(WidgetClass),
    /// A list row with its texts and icons.
    Row,
    /// A card or tile with its picture and texts.
    Card,
    /// A key of the on-screen keyboard.
    Key,
}

impl TargetKind {
    /// `row`, `card`, `key` or the widget's class.
    pub fn name(self) -> &'static str {
        match self {
            Self::Control(class) => class.name(),
            Self::Row => "row",
            Self::Card => "card",
            Self::Key => "key",
        }
    }
}

/// One thing that a person would think of touching.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// All of it, with the caption of a radio, checkbox or switch.
    pub bounds: ScreenRect,
    /// What it is made of.
    pub kind: TargetKind,
    /// A point that belongs to it and to no control inside it.
    pub touch_at: ScreenPoint,
    /// The chance that a touch does something, from 0 to 1.
    pub likelihood: f32,
    /// Shared by three or more rows or cards that look alike, be they products or a menu's entries.
    pub group: Option<u32>,
    /// The state of a switch, checkbox or radio.
    pub checked: Option<bool>,
    /// Whether it is greyed out.
    pub disabled: bool,
}

/// All that is found on a screen, each list from top to bottom.
///
/// The system's bars, and whatever lies behind the top layer, are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// What is drawn.
    pub widgets: Vec<Widget>,
    /// What may be touched.
    pub targets: Vec<Target>,
    /// The open dialog, sheet, menu or drawer.
    pub top_layer: Option<ScreenRect>,
    /// The on-screen keyboard.
    pub keyboard: Option<ScreenRect>,
    /// Single lines of text, those in buttons too, boxed tightly around the ink.
    pub text_lines: Vec<ScreenRect>,
}
