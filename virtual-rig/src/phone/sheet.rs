//! A piece of the shell's interface: one description serves for drawing it and for touching it.

use super::Foreground;
use super::app::Reply;
use super::geometry::{Point, Rect};
use super::shell::icons::Icon;
use super::shell::keyboard::Key;

/// What a tap on part of the shell does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    /// It swallows the touch.
    Nothing,
    Open(Foreground),
    OpenOther(&'static str),
    Back,
    Home,
    Recents,
    Key(Key),
    Reply(Reply),
    UndoMark,
    NewNote,
    DismissCrash,
}

/// How text is set.
#[derive(Debug, Clone, Copy)]
pub struct Font<'a> {
    size: f64,
    colour: &'a str,
    weight: u32,
    anchor: &'static str,
}

/// Regular text, centred on its point.
pub fn font(size: f64, colour: &str) -> Font<'_> {
    Font { size, colour, weight: 400, anchor: "middle" }
}

impl Font<'_> {
    pub fn bold(self) -> Self {
        Self { weight: 600, ..self }
    }

    pub fn left(self) -> Self {
        Self { anchor: "start", ..self }
    }
}

/// SVG elements measured in points, and the buttons among them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sheet {
    pub svg: String,
    buttons: Vec<(Rect, Action)>,
}

impl Sheet {
    pub fn fill(&mut self, area: Rect, radius: f64, colour: &str) {
        let Rect { x, y, width, height } = area;
        self.svg += &format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{colour}"/>"#
        );
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: &str) {
        self.fill(centre.around(2.0 * radius, 2.0 * radius), radius, colour);
    }

    /// Strokes SVG path data.
    pub fn line(&mut self, path: &str, width: f64, colour: &str) {
        self.svg += &format!(
            r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#
        );
    }

    pub fn icon(&mut self, icon: Icon, centre: Point, size: f64, colour: &str) {
        let corner = centre.around(size, size);
        self.svg +=
            &format!(r#"<g transform="translate({} {}) scale({})">"#, corner.x, corner.y, size / 24.0);
        self.line(icon, 1.9, colour);
        self.svg += "</g>";
    }

    /// Sets one line, with the middle of its capitals at `at.y`.
    pub fn text(&mut self, text: &str, at: Point, font: Font) {
        let Font { size, colour, weight, anchor } = font;
        let printable: String = text.chars().filter(|c| !c.is_control()).collect();
        let escaped = printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.svg += &format!(
            r#"<text x="{}" y="{}" font-size="{size}" font-weight="{weight}" text-anchor="{anchor}" fill="{colour}">{escaped}</text>"#,
            at.x,
            at.y + 0.36 * size
        );
    }

    pub fn button(&mut self, area: Rect, action: Action) {
        self.buttons.push((area, action));
    }

    /// The button last added among those under `at`.
    pub fn action_at(&self, at: Point) -> Option<Action> {
        self.buttons.iter().rfind(|(area, _)| area.contains(at)).map(|(_, action)| *action)
    }
}
