//! The system's full screens, other than the launcher.

use std::time::Duration;

use super::launcher::{self, Badge};
use super::{FAINT_INK, INK, WHITE, accent, bars, icons};
use crate::phone::geometry::{Panel, point, rect};
use crate::phone::sheet::{Action, Sheet, font};
use crate::phone::{Foreground, Shell};

/// One colour over the whole display.
pub fn veil(panel: Panel, colour: &str) -> Sheet {
    let mut sheet = Sheet::default();
    sheet.fill(panel.bounds(), 0.0, colour);
    sheet
}

pub fn lock(panel: Panel, now: Duration) -> Sheet {
    let (mut sheet, safe) = (launcher::wallpaper(panel), panel.safe_area());
    let x = safe.centre().x;
    sheet.icon(icons::LOCK, point(x, safe.y + 30.0), 26.0, WHITE);
    sheet.text("Tuesday 9 June", point(x, safe.y + 80.0), font(20.0, WHITE));
    sheet.text(&bars::clock(now), point(x, safe.y + 145.0), font(88.0, WHITE).bold());
    sheet.text("Swipe up to unlock", point(x, safe.bottom() - 24.0), font(15.0, WHITE));
    sheet
}

pub fn shade(panel: Panel) -> Sheet {
    let (mut sheet, safe) = (veil(panel, "#1c1d22"), panel.safe_area());
    let tiles =
        [(icons::WIFI, "Wi-Fi"), (icons::BELL, "Silent"), (icons::SUN, "Torch"), (icons::PIN, "Location")];
    for (index, (icon, label)) in tiles.into_iter().enumerate() {
        let tile =
            rect(16.0 + 184.0 * (index % 2) as f64, safe.y + 24.0 + 76.0 * (index / 2) as f64, 174.0, 66.0);
        sheet.fill(tile, 22.0, if index == 0 { accent(panel.shell) } else { "#383a42" });
        sheet.icon(icon, point(tile.x + 30.0, tile.centre().y), 22.0, WHITE);
        sheet.text(label, point(tile.x + 54.0, tile.centre().y), font(15.0, WHITE).left());
    }
    let card = rect(16.0, safe.y + 196.0, safe.width - 32.0, 76.0);
    sheet.fill(card, 20.0, "#383a42");
    sheet.text("Battery", point(36.0, card.y + 26.0), font(15.0, WHITE).bold().left());
    sheet.text("Charging is paused at 80%", point(36.0, card.y + 50.0), font(14.0, "#c9cad1").left());
    sheet
}

/// The list of recent apps, which holds the last one used.
pub fn switcher(panel: Panel, recent: Option<(Badge, Foreground)>) -> Sheet {
    let (mut sheet, safe) = (launcher::wallpaper(panel), panel.safe_area());
    sheet.fill(panel.bounds(), 0.0, "#00000066");
    sheet.button(safe, Action::Open(Foreground::Launcher));
    let Some((badge, app)) = recent else {
        sheet.text("No recent items", safe.centre(), font(17.0, WHITE));
        return sheet;
    };
    let card = safe.inset(62.0, safe.height * 0.16);
    sheet.text(badge.0, point(card.centre().x, card.y - 22.0), font(16.0, WHITE).bold());
    sheet.fill(card, 26.0, "#f4f4f6");
    launcher::draw_icon(&mut sheet, panel, badge, card.centre());
    sheet.button(card, Action::Open(app));
    sheet
}

/// Any app but ours: a title, and a note that it has nothing to show.
///
/// `opened_by` names the app whose link led here, to which iOS offers a way back.
pub fn other_app(panel: Panel, title: &str, opened_by: Option<&str>) -> Sheet {
    let (mut sheet, safe) = (veil(panel, "#f2f2f7"), panel.safe_area());
    sheet.text(title, point(20.0, safe.y + 56.0), font(32.0, INK).bold().left());
    sheet.icon(icons::GLOBE, point(safe.centre().x, safe.centre().y - 56.0), 56.0, FAINT_INK);
    sheet.text("You are offline", safe.centre(), font(19.0, FAINT_INK));
    if let (Some(name), Shell::Ios) = (opened_by, panel.shell) {
        sheet.icon(icons::CHEVRON_LEFT, point(18.0, 45.0), 11.0, INK);
        sheet.text(name, point(26.0, 45.0), font(12.0, INK).left());
        sheet.button(rect(0.0, 20.0, 110.0, 44.0), Action::Open(Foreground::App));
    }
    sheet
}

pub fn splash(panel: Panel, app_name: &str) -> Sheet {
    let mut sheet = veil(panel, WHITE);
    launcher::draw_icon(&mut sheet, panel, launcher::app_badge(app_name), panel.bounds().centre());
    sheet
}

/// An arc that turns once a second.
pub fn spinner(panel: Panel, now: Duration) -> Sheet {
    let (mut sheet, centre) = (Sheet::default(), panel.bounds().centre());
    let degrees = now.subsec_millis() * 360 / 1000;
    sheet.svg += &format!(r#"<g transform="translate({} {}) rotate({degrees})">"#, centre.x, centre.y);
    sheet.line("M20 0A20 20 0 1 1 0-20", 4.0, panel.shell.pick(FAINT_INK, accent(panel.shell)));
    sheet.svg += "</g>";
    sheet
}
