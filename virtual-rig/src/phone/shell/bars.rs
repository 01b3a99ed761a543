//! The status bar, the home bar or three buttons, and the parts of the panel that have no pixels.

use std::time::Duration;

use super::{INK, WHITE, icons};
use crate::phone::Shell;
use crate::phone::geometry::{Panel, Point, Rect, point, rect};
use crate::phone::sheet::{Action, Sheet, font};

/// The time of day on a phone that was switched on at 9:41.
pub fn clock(now: Duration) -> String {
    let minutes = 9 * 60 + 41 + now.as_secs() / 60;
    format!("{}:{:02}", minutes / 60 % 24, minutes % 60)
}

fn ink(on_dark: bool) -> &'static str {
    if on_dark { WHITE } else { INK }
}

pub fn status(panel: Panel, now: Duration, on_dark: bool) -> Sheet {
    let mut sheet = Sheet::default();
    if panel.safe_area().y == 0.0 {
        return sheet;
    }
    let (colour, y) = (ink(on_dark), panel.safe_area().y * 0.54);
    let margin = if panel.buttons { 10.0 } else { 28.0 };
    let type_size = panel.shell.pick(16.0, 14.0);
    sheet.text(&clock(now), point(margin + panel.shell.pick(26.0, 18.0), y), font(type_size, colour).bold());
    let right = panel.bounds().width - margin;
    for (bar, height) in [4.0, 6.0, 8.5, 11.0].into_iter().enumerate() {
        sheet.fill(rect(right - 68.0 + 4.6 * bar as f64, y + 5.5 - height, 3.2, height), 0.8, colour);
    }
    sheet.icon(icons::WIFI, point(right - 38.0, y - 0.5), 18.0, colour);
    sheet.line(&format!("M{} {}h21v11h-21zm23 4v3", right - 24.0, y - 5.5), 1.0, colour);
    sheet.fill(rect(right - 22.3, y - 3.8, 14.5, 7.6), 1.0, colour);
    sheet
}

pub fn navigation(panel: Panel, on_dark: bool) -> Sheet {
    let (mut sheet, all) = (Sheet::default(), panel.bounds());
    if !panel.buttons {
        let bar = point(all.width / 2.0, all.height - 11.0);
        sheet.fill(bar.around(panel.shell.pick(138.0, 108.0), panel.shell.pick(5.0, 4.0)), 2.0, ink(on_dark));
        return sheet;
    }
    let bar = button_bar(panel);
    let [back, home, recents] = button_centres(bar);
    sheet.fill(bar, 0.0, "#000");
    sheet.svg += &format!(r##"<path d="M{} {}l13-8v16z" fill="#999"/>"##, back.x - 7.0, back.y);
    sheet.disc(home, 7.0, "#999");
    sheet.fill(recents.around(14.0, 14.0), 2.0, "#999");
    sheet
}

/// The three buttons alone: a recording has them in its pictures.
pub fn navigation_buttons(panel: Panel) -> Sheet {
    let (mut sheet, bar) = (Sheet::default(), button_bar(panel));
    sheet.button(bar, Action::Nothing);
    for (centre, action) in button_centres(bar).into_iter().zip([Action::Back, Action::Home, Action::Recents])
    {
        sheet.button(centre.around(100.0, bar.height), action);
    }
    sheet
}

fn button_bar(panel: Panel) -> Rect {
    let (all, top) = (panel.bounds(), panel.safe_area().bottom());
    rect(0.0, top, all.width, all.height - top)
}

fn button_centres(bar: Rect) -> [Point; 3] {
    [0.222, 0.5, 0.777].map(|across| point(bar.width * across, bar.centre().y))
}

/// The notch or punch hole of a panel in portrait.
pub fn cut_out(panel: Panel) -> Sheet {
    let (mut sheet, width) = (Sheet::default(), panel.bounds().width);
    if panel.buttons {
        return sheet;
    }
    match panel.shell {
        Shell::Ios => sheet.fill(point(width / 2.0, 0.0).around(160.0, 66.0), 21.0, "#000"),
        Shell::Android => sheet.disc(point(width / 2.0, 19.0), 11.0, "#000"),
    }
    sheet
}
