//! The display's measurements. Lengths are points from the upright content's top left.

use std::ops::Sub;

use super::Shell;

const WIDTH_PT: f64 = 390.0;
const WIDTH_MM: f64 = 68.0;
const POINTS_PER_MM: f64 = WIDTH_PT / WIDTH_MM;

/// 7.6 pixels a millimetre: finer than the camera resolves, and cheap to draw.
pub const PIXELS_PER_POINT: f64 = 4.0 / 3.0;

pub fn from_mm(mm: f64) -> f64 {
    mm * POINTS_PER_MM
}

/// A place, a displacement or a velocity.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn times(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }

    pub fn is_sideways(self) -> bool {
        self.x.abs() > self.y.abs()
    }

    /// The rectangle of this size that is centred here.
    pub fn around(self, width: f64, height: f64) -> Rect {
        rect(self.x - width / 2.0, self.y - height / 2.0, width, height)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub const fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect { x, y, width, height }
}

impl Rect {
    pub fn origin(self) -> Point {
        point(self.x, self.y)
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        point(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn contains(self, at: Point) -> bool {
        (self.x..self.right()).contains(&at.x) && (self.y..self.bottom()).contains(&at.y)
    }

    pub fn inset(self, x: f64, y: f64) -> Self {
        self.centre().around(self.width - 2.0 * x, self.height - 2.0 * y)
    }
}

/// The display, and how its content lies on it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Panel {
    pub shell: Shell,
    /// An older 9:16 phone with three buttons, square corners and no cut-out.
    pub buttons: bool,
    /// The panel's top is on the content's left.
    pub landscape: bool,
}

impl Panel {
    pub fn size_mm(self) -> [f64; 2] {
        [WIDTH_MM, if self.buttons { WIDTH_MM * 16.0 / 9.0 } else { 147.0 }]
    }

    pub fn bounds(self) -> Rect {
        let long = if self.buttons { WIDTH_PT * 16.0 / 9.0 } else { 844.0 };
        if self.landscape { rect(0.0, 0.0, long, WIDTH_PT) } else { rect(0.0, 0.0, WIDTH_PT, long) }
    }

    /// The 9:16 panel has the 540 x 960 pixels that recordings come in.
    pub fn pixels_per_point(self) -> f64 {
        if self.buttons { 540.0 / WIDTH_PT } else { PIXELS_PER_POINT }
    }

    pub fn pixels(self, points: f64) -> usize {
        (points * self.pixels_per_point()).round() as usize
    }

    pub fn portrait(self) -> Self {
        Self { landscape: false, ..self }
    }

    /// Where in the content a place on the glass is.
    pub fn locate(self, [x_mm, y_mm]: [f64; 2]) -> Point {
        let at = point(from_mm(x_mm), y_mm / self.size_mm()[1] * self.portrait().bounds().height);
        if self.landscape { point(at.y, WIDTH_PT - at.x) } else { at }
    }

    /// All but the system's bars and the cut-out. Its sides are whole pixels.
    pub fn safe_area(self) -> Rect {
        let (left, top, right, bottom) = match (self.shell, self.landscape) {
            _ if self.buttons => (0.0, 23.0, 0.0, 45.5),
            (Shell::Ios, false) => (0.0, 48.0, 0.0, 34.0),
            (Shell::Ios, true) => (48.0, 0.0, 49.0, 21.0),
            (Shell::Android, false) => (0.0, 36.0, 0.0, 25.0),
            (Shell::Android, true) => (36.0, 24.0, 1.0, 24.0),
        };
        let all = self.bounds();
        rect(left, top, all.width - left - right, all.height - top - bottom)
    }

    pub fn keyboard_area(self) -> Rect {
        let top = if self.landscape { 174.0 } else { self.shell.pick(510.0, 543.0) };
        let all = self.bounds();
        rect(0.0, top, all.width, all.height - top)
    }

    /// The part of the safe area that the keyboard leaves.
    pub fn view_area(self, keyboard: bool) -> Rect {
        let safe = self.safe_area();
        if keyboard { Rect { height: self.keyboard_area().y - safe.y, ..safe } } else { safe }
    }
}
