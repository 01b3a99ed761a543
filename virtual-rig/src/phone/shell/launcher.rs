//! The home screen.

use super::WHITE;
use super::icons::{self, Icon};
use crate::phone::Foreground;
use crate::phone::geometry::{Panel, Point, point, rect};
use crate::phone::sheet::{Action, Sheet, font};

/// An app's label, icon and colour.
pub type Badge<'a> = (&'a str, Icon, &'static str);

pub const NOTES: Badge = ("Notes", icons::PEN, "#f2b600");
const GRID: [Badge; 10] = [
    ("Calendar", icons::CALENDAR, "#f0483e"),
    ("Photos", icons::PHOTO, "#f78c2a"),
    ("Camera", icons::CAMERA, "#55585f"),
    ("Mail", icons::MAIL, "#1d8bf1"),
    ("Clock", icons::CLOCK, "#202126"),
    ("Maps", icons::PIN, "#2fae66"),
    ("Weather", icons::SUN, "#38a7e4"),
    ("Health", icons::HEART, "#f24b7c"),
    ("Files", icons::FOLDER, "#3c72e8"),
    ("Settings", icons::SLIDERS, "#8b8d94"),
];
const DOCK: [Badge; 4] = [
    ("Phone", icons::PHONE, "#33c45a"),
    ("Browser", icons::GLOBE, "#1d8bf1"),
    ("Messages", icons::MESSAGE, "#2fbf71"),
    ("Music", icons::MUSIC, "#f5365c"),
];
const ICON_SIZE: f64 = 60.0;

pub fn app_badge(name: &str) -> Badge<'_> {
    (name, icons::BAG, "#0f766e")
}

pub fn wallpaper(panel: Panel) -> Sheet {
    let [top, bottom] = panel.shell.pick(["#27408b", "#b4538a"], ["#17494d", "#5d7fa8"]);
    let mut sheet = Sheet::default();
    sheet.svg += &format!(
        r#"<linearGradient id="sky" x2="0.4" y2="1"><stop stop-color="{top}"/><stop offset="1" stop-color="{bottom}"/></linearGradient>"#
    );
    sheet.fill(panel.bounds(), 0.0, "url(#sky)");
    sheet.disc(point(360.0, 560.0), 230.0, "#ffffff14");
    sheet.disc(point(20.0, 760.0), 250.0, "#00000022");
    sheet
}

pub fn home(panel: Panel, app_name: Option<&str>) -> Sheet {
    let (mut sheet, safe) = (wallpaper(panel), panel.safe_area());
    let column = |index: usize| 58.5 + 91.0 * (index % 4) as f64;
    let others = GRID.into_iter().map(|badge| (badge, Action::OpenOther(badge.0)));
    let app = app_name.map(|name| (app_badge(name), Action::Open(Foreground::App)));
    for (index, (badge, action)) in
        others.chain([(NOTES, Action::Open(Foreground::Notes))]).chain(app).enumerate()
    {
        let centre = point(column(index), safe.y + 58.0 + 100.0 * (index / 4) as f64);
        draw_icon(&mut sheet, panel, badge, centre);
        sheet.text(badge.0, point(centre.x, centre.y + 43.0), font(12.5, WHITE));
        sheet.button(point(centre.x, centre.y + 10.0).around(80.0, 88.0), action);
    }
    let dock = rect(12.0, safe.bottom() - 94.0, safe.width - 24.0, 90.0);
    sheet.fill(dock, 30.0, panel.shell.pick("#ffffff48", "#ffffff20"));
    sheet.disc(point(safe.width / 2.0, dock.y - 18.0), 3.5, WHITE);
    for (index, badge) in DOCK.into_iter().enumerate() {
        let centre = point(column(index), dock.centre().y);
        draw_icon(&mut sheet, panel, badge, centre);
        sheet.button(centre.around(72.0, 72.0), Action::OpenOther(badge.0));
    }
    sheet
}

pub fn draw_icon(sheet: &mut Sheet, panel: Panel, (_, icon, colour): Badge, centre: Point) {
    sheet.fill(centre.around(ICON_SIZE, ICON_SIZE), panel.shell.pick(14.0, ICON_SIZE / 2.0), colour);
    sheet.icon(icon, centre, 32.0, WHITE);
}

pub fn system_badge(title: &str) -> Option<Badge<'static>> {
    GRID.into_iter().chain(DOCK).find(|badge| badge.0 == title)
}
