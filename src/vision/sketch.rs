//! Screens drawn for tests, with the layout that a perfect detector would give.

use calibration::ScreenRect;
use opencv::core::{self, Mat, Point, Rect, Scalar};
use opencv::imgproc::{self, FILLED, FONT_HERSHEY_SIMPLEX, LINE_8, LINE_AA};

use super::ink::resized;
use super::{Layout, Widget, WidgetClass};

const WIDTH: i32 = 440;
const HEIGHT: i32 = 950;
/// Drawn at this multiple of the size, as a phone does.
const SCALE: i32 = 2;

#[derive(Clone)]
pub struct Sketch {
    image: Mat,
    pub layout: Layout,
}

impl Sketch {
    /// A white page with a clock, and a blue bar with `title` in white.
    pub fn page(title: &str) -> Self {
        let image =
            Mat::new_rows_cols_with_default(HEIGHT * SCALE, WIDTH * SCALE, core::CV_8UC3, Scalar::all(250.0));
        let blank = Self { image: image.unwrap(), layout: Layout::default() };
        blank.fill(Rect::new(0, 0, WIDTH, 105), [200, 100, 20]).clock("9:41").ink(title, 70, 85, 0.75, 255.0)
    }

    /// Replaces the time in the status bar.
    pub fn clock(self, time: &str) -> Self {
        self.fill(Rect::new(0, 0, 120, 40), [200, 100, 20]).ink(time, 30, 32, 0.55, 255.0)
    }

    /// Dark text with its baseline at `y`.
    pub fn text(self, text: &str, x: i32, y: i32) -> Self {
        self.ink(text, x, y, 0.55, 20.0)
    }

    /// Rows 56 points apart, the first with its baseline at `y`.
    pub fn rows(self, rows: &[&str], x: i32, y: i32) -> Self {
        rows.iter().zip(0..).fold(self, |sketch, (row, index)| sketch.text(row, x, y + 56 * index))
    }

    /// A filled widget, with `label` on it in white.
    pub fn widget(self, class: WidgetClass, area: Rect, bgr: [u8; 3], label: &str) -> Self {
        let mut sketch =
            self.fill(area, bgr).ink(label, area.x + 30, area.y + area.height / 2 + 6, 0.55, 255.0);
        let widget = Widget { class, bounds: fractions(area), score: 1.0, checked: None, disabled: false };
        sketch.layout.widgets.push(widget);
        sketch
    }

    /// A dialog or menu over the page.
    pub fn layer(self, area: Rect, rows: &[&str]) -> Self {
        let layout = Layout { top_layer: Some(fractions(area)), ..Layout::default() };
        Self { layout, ..self }.fill(area, [235; 3]).rows(rows, area.x + 24, area.y + 40)
    }

    pub fn keyboard(self) -> Self {
        let area = Rect::new(0, 660, WIDTH, 290);
        let mut sketch =
            self.fill(area, [210; 3]).rows(&["q   w   e   r   t   y", "a   s   d   f   g"], 40, 710);
        sketch.layout.keyboard = Some(fractions(area));
        sketch
    }

    pub fn screenshot(&self) -> Mat {
        resized(&self.image, core::Size::new(WIDTH, HEIGHT), imgproc::INTER_AREA).unwrap()
    }

    /// As the reference camera sees it.
    pub fn photograph(&self, seed: u64) -> Mat {
        virtual_rig::optics::photograph(&self.image, seed)
    }

    fn fill(mut self, area: Rect, [blue, green, red]: [u8; 3]) -> Self {
        let area = Rect::new(area.x * SCALE, area.y * SCALE, area.width * SCALE, area.height * SCALE);
        let colour = Scalar::new(blue.into(), green.into(), red.into(), 0.0);
        imgproc::rectangle(&mut self.image, area, colour, FILLED, LINE_8, 0).unwrap();
        self
    }

    fn ink(mut self, text: &str, x: i32, y: i32, size: f64, level: f64) -> Self {
        let (origin, size, colour) = (Point::new(x, y) * SCALE, size * f64::from(SCALE), Scalar::all(level));
        imgproc::put_text(
            &mut self.image,
            text,
            origin,
            FONT_HERSHEY_SIMPLEX,
            size,
            colour,
            2,
            LINE_AA,
            false,
        )
        .unwrap();
        self
    }
}

fn fractions(area: Rect) -> ScreenRect {
    let (x, y) = (|x| f64::from(x) / f64::from(WIDTH), |y| f64::from(y) / f64::from(HEIGHT));
    ScreenRect::new(x(area.x), y(area.y), x(area.br().x), y(area.br().y))
}
