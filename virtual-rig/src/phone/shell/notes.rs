//! A notes app with its pen selected: the surface that calibration draws on.

use super::{INK, WHITE, accent, icons};
use crate::phone::geometry::{Panel, Point, Rect, from_mm, point, rect};
use crate::phone::sheet::{Action, Sheet, font};

const PEN_WIDTH_MM: f64 = 1.0;
const TOP_BAR: f64 = 46.0;
const TOOL_BAR: f64 = 54.0;

/// The dots and lines on the page.
#[derive(Default)]
pub struct Notes {
    pub marks: Vec<Vec<Point>>,
}

impl Notes {
    pub fn extend_mark(&mut self, to: Point) {
        if let Some(mark) = self.marks.last_mut().filter(|mark| mark.last() != Some(&to)) {
            mark.push(to);
        }
    }

    pub fn page(&self, panel: Panel) -> Sheet {
        let mut sheet = Sheet::default();
        sheet.fill(panel.bounds(), 0.0, WHITE);
        for mark in &self.marks {
            sheet.disc(mark[0], from_mm(PEN_WIDTH_MM) / 2.0, INK);
            if mark.len() > 1 {
                let points: String = mark.iter().map(|at| format!(" {:.2} {:.2}", at.x, at.y)).collect();
                sheet.line(&format!("M{points}"), from_mm(PEN_WIDTH_MM), INK);
            }
        }
        sheet
    }
}

pub fn toolbars(panel: Panel) -> Sheet {
    let (mut sheet, all, safe) = (Sheet::default(), panel.bounds(), panel.safe_area());
    let top = rect(0.0, 0.0, all.width, safe.y + TOP_BAR);
    let bottom = rect(0.0, safe.bottom() - TOOL_BAR, all.width, all.height - safe.bottom() + TOOL_BAR);
    for (bar, edge) in [(top, top.bottom()), (bottom, bottom.y)] {
        sheet.fill(bar, 0.0, panel.shell.pick("#f6f6f8", "#edf1f8"));
        sheet.fill(rect(0.0, edge, all.width, 0.6), 0.0, "#d2d2d7");
        sheet.button(bar, Action::Nothing);
    }
    draw_commands(&mut sheet, safe, panel.shell.pick("#d49a00", INK));
    let y = bottom.y + TOOL_BAR / 2.0;
    sheet.disc(point(safe.x + 40.0, y), 20.0, "#dcdfe6");
    for (index, tool) in [icons::PEN, icons::ERASER, icons::RULER].into_iter().enumerate() {
        sheet.icon(tool, point(safe.x + 40.0 + 54.0 * index as f64, y), 24.0, INK);
    }
    for (index, colour) in ["#e5392f", "#2fae66", accent(panel.shell), INK].into_iter().enumerate() {
        sheet.disc(point(safe.right() - 36.0 - 42.0 * index as f64, y), 13.0, colour);
    }
    sheet
}

fn draw_commands(sheet: &mut Sheet, safe: Rect, colour: &str) {
    let y = safe.y + TOP_BAR / 2.0;
    sheet.text("Notes", point(safe.x + 38.0, y), font(17.0, colour).left());
    let commands = [
        (icons::CHEVRON_LEFT, safe.x + 22.0, Action::Home),
        (icons::UNDO, safe.right() - 84.0, Action::UndoMark),
        (icons::COMPOSE, safe.right() - 32.0, Action::NewNote),
    ];
    for (icon, x, action) in commands {
        sheet.icon(icon, point(x, y), 24.0, colour);
        sheet.button(point(x, y).around(44.0, 44.0), action);
    }
}
