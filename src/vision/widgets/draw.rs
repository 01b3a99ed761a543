//! Draws a [`Layout`] over its screen, for people to check.

use calibration::ScreenRect;
use opencv::core::{Mat, Point, Rect, Scalar, Size};
use opencv::imgproc::{self, FILLED, FONT_HERSHEY_SIMPLEX, LINE_8, LINE_AA};
use opencv::prelude::*;

use super::network::resized;
use super::{Layout, Target, TargetKind, WidgetClass};
use crate::vision::VisionError;

/// Pictures are scaled to this shorter side, at which the strokes and labels are legible.
const SHORT_SIDE_PX: f64 = 540.0;
const LONGEST_SIDE_PX: f64 = 8000.0;
const GREY: [u8; 3] = [150, 150, 150];
const RED: [u8; 3] = [235, 30, 30];

/// The screen twice, side by side: with its widgets and underlined text lines, and with its targets.
pub fn overlay(screen: &Mat, layout: &Layout) -> Result<Mat, VisionError> {
    let (width, height) = (f64::from(screen.cols()), f64::from(screen.rows()));
    let scale = (SHORT_SIDE_PX / width.min(height)).min(LONGEST_SIDE_PX / width.max(height));
    let size = Size::new((width * scale).ceil() as i32, (height * scale).ceil() as i32);
    let (mut widgets, mut targets) = (Canvas(resized(screen, size)?), Canvas(resized(screen, size)?));
    for line in &layout.text_lines {
        widgets.outline(&ScreenRect { top: line.bottom, ..*line }, RED, 1)?;
    }
    for widget in &layout.widgets {
        let name = if widget.class == WidgetClass::Text { "" } else { widget.class.name() };
        widgets.labelled(
            &widget.bounds,
            colour(widget.class),
            &described(name, widget.checked, widget.disabled),
        )?;
    }
    for (panel, name) in [(layout.top_layer, "top layer"), (layout.keyboard, "keyboard")] {
        panel.map(|panel| targets.labelled(&panel, RED, name)).transpose()?;
    }
    layout.targets.iter().try_for_each(|target| targets.target(target))?;
    let mut both = Mat::default();
    opencv::core::hconcat2(&widgets.0, &targets.0, &mut both)?;
    Ok(both)
}

fn described(name: &str, checked: Option<bool>, disabled: bool) -> String {
    let state = checked.map_or("", |on| if on { " on" } else { " off" });
    format!("{name}{state}{}", if disabled { " disabled" } else { "" })
}

fn colour(class: WidgetClass) -> [u8; 3] {
    match class {
        WidgetClass::Text => [0, 158, 90],
        WidgetClass::Image => [204, 70, 200],
        WidgetClass::IconButton => [213, 94, 0],
        WidgetClass::TextButton => [0, 100, 230],
        WidgetClass::TextField => [190, 150, 0],
        WidgetClass::Radio => [0, 165, 190],
        WidgetClass::Checkbox => [120, 60, 220],
        WidgetClass::Switch => [220, 40, 110],
        WidgetClass::Slider => [110, 140, 0],
    }
}

fn bgr([red, green, blue]: [u8; 3]) -> Scalar {
    Scalar::new(blue.into(), green.into(), red.into(), 0.0)
}

struct Canvas(Mat);

impl Canvas {
    fn pixel(&self, x: f64, y: f64) -> Point {
        Point::new((x * f64::from(self.0.cols())) as i32, (y * f64::from(self.0.rows())) as i32)
    }

    fn outline(&mut self, bounds: &ScreenRect, rgb: [u8; 3], thickness: i32) -> opencv::Result<()> {
        let (start, end) = (self.pixel(bounds.left, bounds.top), self.pixel(bounds.right, bounds.bottom));
        imgproc::rectangle_points(&mut self.0, start, end, bgr(rgb), thickness, LINE_8, 0)
    }

    fn labelled(&mut self, bounds: &ScreenRect, rgb: [u8; 3], label: &str) -> opencv::Result<()> {
        const SCALE: f64 = 0.33;
        if label.is_empty() {
            return self.outline(bounds, rgb, 1);
        }
        self.outline(bounds, rgb, 2)?;
        let corner = self.pixel(bounds.left, bounds.top);
        let width = imgproc::get_text_size(label, FONT_HERSHEY_SIMPLEX, SCALE, 1, &mut 0)?.width;
        imgproc::rectangle(
            &mut self.0,
            Rect::new(corner.x, corner.y - 11, width, 11),
            bgr(rgb),
            FILLED,
            LINE_8,
            0,
        )?;
        let (origin, white) = (corner - Point::new(0, 3), Scalar::all(255.0));
        imgproc::put_text(&mut self.0, label, origin, FONT_HERSHEY_SIMPLEX, SCALE, white, 1, LINE_AA, false)
    }

    /// Its box, its likelihood and group, and a dot where it would be touched.
    fn target(&mut self, target: &Target) -> opencv::Result<()> {
        let rgb = match target.kind {
            _ if target.likelihood < 0.3 => GREY,
            TargetKind::Control(class) => colour(class),
            TargetKind::Row | TargetKind::Card | TargetKind::Key => [0, 130, 130],
        };
        let group = target.group.map(|group| format!(" #{group}")).unwrap_or_default();
        let label = if rgb == GREY { String::new() } else { format!("{:.1}{group}", target.likelihood) };
        self.labelled(&target.bounds, rgb, &label)?;
        let dot = self.pixel(target.touch_at.x, target.touch_at.y);
        imgproc::circle(&mut self.0, dot, 3, bgr(RED), FILLED, LINE_AA, 0)
    }
}
