//! Alerts and pickers.

use super::{INK, WHITE, accent, icons, screens};
use crate::phone::Shell;
use crate::phone::app::{Dialog, Picker, Reply};
use crate::phone::geometry::{Panel, Rect, point, rect};
use crate::phone::sheet::{Action, Sheet, font};

const ROW: f64 = 46.0;
const LINE: f64 = 21.0;
const MOST_LINES: usize = 8;
/// The room on a line, in narrow letters.
const COLUMNS: usize = 30;

pub fn app_dialog(panel: Panel, dialog: &Dialog) -> Sheet {
    let answer = |label, accept| (label, Action::Reply(Reply::Dialog { accept }));
    let buttons = [answer("Cancel", false), answer("OK", true)];
    alert(panel, &dialog.message, dialog.input.as_deref(), &buttons[usize::from(!dialog.cancellable)..])
}

pub fn crash(panel: Panel, app_name: &str) -> Sheet {
    let buttons = [("App info", Action::DismissCrash), ("Close app", Action::DismissCrash)];
    alert(panel, &format!("{app_name} keeps stopping"), None, &buttons)
}

fn backdrop(panel: Panel, on_tap: Action) -> Sheet {
    let mut sheet = screens::veil(panel, "#00000066");
    sheet.button(panel.bounds(), on_tap);
    sheet
}

fn alert(panel: Panel, message: &str, input: Option<&str>, buttons: &[(&str, Action)]) -> Sheet {
    let (mut sheet, shell, lines) = (backdrop(panel, Action::Nothing), panel.shell, wrap(message));
    let height = 42.0 + LINE * lines.len() as f64 + ROW * if input.is_some() { 2.0 } else { 1.0 };
    let card = panel.view_area(input.is_some()).centre().around(shell.pick(280.0, 312.0), height);
    sheet.fill(card, shell.pick(14.0, 26.0), shell.pick("#f2f2f4", "#eef0f8"));
    let (x, style) = shell.pick((card.centre().x, font(16.0, INK)), (card.x + 24.0, font(16.0, INK).left()));
    for (index, line) in lines.iter().enumerate() {
        sheet.text(line, point(x, card.y + 32.0 + LINE * index as f64), style);
    }
    let top = card.bottom() - ROW;
    if let Some(text) = input {
        let field = rect(card.x + 16.0, top - ROW - 4.0, card.width - 32.0, 34.0);
        let tail: String = text.chars().skip(text.chars().count().saturating_sub(COLUMNS - 4)).collect();
        sheet.fill(field, 6.0, WHITE);
        sheet.text(&tail, point(field.x + 8.0, field.centre().y), font(15.0, INK).left());
    }
    let width = shell.pick(card.width / buttons.len() as f64, 96.0);
    for (index, (label, action)) in buttons.iter().rev().enumerate() {
        let area = rect(card.right() - width * (index + 1) as f64 - shell.pick(0.0, 8.0), top, width, ROW);
        if shell == Shell::Ios {
            let divider = if index > 0 { "v46" } else { "" };
            sheet.line(&format!("M{} {top}h{width}{divider}", area.x), 0.6, "#b9b9bf");
        }
        sheet.text(label, area.centre(), font(shell.pick(17.0, 15.0), accent(shell)).bold());
        sheet.button(area, *action);
    }
    sheet
}

/// How many of a picker's options are in view at once.
fn picker_rows(panel: Panel, picker: &Picker) -> usize {
    picker.options.len().min((panel.safe_area().height * 0.7 / ROW) as usize)
}

/// The first option in view after a drag of `travel_y` points, from `first`.
pub fn scrolled_picker(panel: Panel, picker: &Picker, first: usize, travel_y: f64) -> usize {
    ((first as f64 - travel_y / ROW).round() as usize).min(picker.options.len() - picker_rows(panel, picker))
}

pub fn picker(panel: Panel, picker: &Picker, first: usize) -> Sheet {
    let (mut sheet, shell) = (backdrop(panel, Action::Reply(Reply::Pick(None))), panel.shell);
    let rows = picker_rows(panel, picker);
    let card = panel.safe_area().centre().around(320.0, ROW * rows as f64);
    sheet.fill(card.inset(0.0, -6.0), shell.pick(14.0, 22.0), "#f7f7f9");
    for (index, option) in picker.options.iter().enumerate().skip(first).take(rows) {
        let row = Rect { y: card.y + ROW * (index - first) as f64, height: ROW, ..card };
        if index > first {
            sheet.fill(Rect { height: 0.6, ..row }, 0.0, "#cfcfd4");
        }
        if picker.selected == Some(index) {
            sheet.icon(icons::CHECK, point(row.right() - 26.0, row.centre().y), 20.0, accent(shell));
        }
        let label = wrap(option).into_iter().next().unwrap_or_default();
        sheet.text(&label, point(row.x + 20.0, row.centre().y), font(16.0, INK).left());
        sheet.button(row, Action::Reply(Reply::Pick(Some(index))));
    }
    sheet
}

/// Breaks text into lines at spaces, or anywhere in a word that is too long for one.
fn wrap(text: &str) -> Vec<String> {
    let columns = |line: &str| line.chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum::<usize>();
    let mut lines = Vec::new();
    for paragraph in text.lines().take(MOST_LINES) {
        let mut line = String::new();
        for letter in paragraph.chars().take(COLUMNS * MOST_LINES) {
            line.push(letter);
            if columns(&line) > COLUMNS {
                let rest = line.split_off(line.rfind(' ').unwrap_or(line.len() - letter.len_utf8()));
                lines.push(std::mem::replace(&mut line, rest.trim_start().to_owned()));
            }
        }
        lines.push(line);
    }
    lines.truncate(MOST_LINES);
    lines
}
