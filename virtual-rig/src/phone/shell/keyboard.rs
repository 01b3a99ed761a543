//! The on-screen keyboard, like iOS's or Gboard.

use super::{FAINT_INK, INK, WHITE, accent, icons};
use crate::phone::Shell;
use crate::phone::app::{Field, FieldKind, Reply};
use crate::phone::geometry::{Panel, Point, Rect, point, rect};
use crate::phone::sheet::{Action, Sheet, font};

const TOP_STRIP: f64 = 44.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Key {
    Character(char),
    Shift,
    Backspace,
    Enter,
    Turn(Page),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Letters,
    Symbols,
    MoreSymbols,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Shift {
    #[default]
    Off,
    Once,
    Locked,
}

/// Keys with their widths, in tenths of the keyboard.
type Row = Vec<(Key, f64)>;

#[derive(Default)]
pub struct Keyboard {
    field: Field,
    page: Page,
    shift: Shift,
}

impl Keyboard {
    /// Follows a change in the focused field.
    pub fn follow(&mut self, field: Option<Field>) {
        let Some(field) = field else { return *self = Self::default() };
        if field.kind != self.field.kind || field.secret != self.field.secret {
            *self = Self::default();
        }
        if self.shift != Shift::Locked {
            self.shift = if field.capitalise { Shift::Once } else { Shift::Off };
        }
        self.field = field;
    }

    /// Presses a key, as the second of a double tap if `doubled`, and says what the app gets.
    pub fn press(&mut self, key: Key, doubled: bool, shell: Shell) -> Option<Reply> {
        match key {
            Key::Character(character) => {
                if self.shift == Shift::Once {
                    self.shift = Shift::Off;
                }
                if character == ' ' || (character == '\'' && shell == Shell::Ios) {
                    self.page = Page::Letters;
                }
                return Some(Reply::Type(character));
            }
            Key::Backspace => return Some(Reply::Backspace),
            Key::Enter => return Some(Reply::Enter),
            Key::Shift if doubled => self.shift = Shift::Locked,
            Key::Shift => self.shift = if self.shift == Shift::Off { Shift::Once } else { Shift::Off },
            Key::Turn(page) => self.page = page,
        }
        None
    }

    pub fn sheet(&self, panel: Panel) -> Sheet {
        let (mut sheet, area) = (Sheet::default(), panel.keyboard_area());
        sheet.fill(area, 0.0, panel.shell.pick("#d1d4db", "#e9edf4"));
        sheet.button(area, Action::Nothing);
        draw_surroundings(&mut sheet, panel);
        for (key, cell) in self.cells(panel) {
            self.draw_key(&mut sheet, panel.shell, key, cell.inset(3.0, cell.height * 0.1));
            sheet.button(cell, Action::Key(key));
        }
        sheet
    }

    /// The enlarged character over a key that is held down.
    pub fn pop_up(&self, panel: Panel, finger: Point) -> Option<Sheet> {
        let (key, cell) = self.cells(panel).into_iter().find(|(_, cell)| cell.contains(finger))?;
        let Key::Character(character) = key else { return None };
        if character == ' ' || self.field.secret || self.field.kind == FieldKind::Number {
            return None;
        }
        let (mut sheet, bubble) =
            (Sheet::default(), point(cell.centre().x, cell.y - 24.0).around(50.0, 56.0));
        sheet.fill(bubble.inset(-1.0, -1.0), 11.0, "#00000040");
        sheet.fill(bubble, 10.0, WHITE);
        sheet.text(&character.to_string(), bubble.centre(), font(34.0, INK));
        Some(sheet)
    }

    fn cells(&self, panel: Panel) -> Vec<(Key, Rect)> {
        let (safe, top) = (panel.safe_area(), panel.keyboard_area().y + TOP_STRIP);
        let (unit, height) = (safe.width / 10.0, ((safe.bottom() - top) / 4.0).min(54.0));
        let rows = if self.field.kind == FieldKind::Number {
            number_pad(panel.shell)
        } else {
            self.rows(panel.shell)
        };
        let mut cells = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            let mut x = safe.centre().x - unit * row.iter().map(|(_, width)| width).sum::<f64>() / 2.0;
            for (key, width) in row {
                cells.push((key, rect(x, top + height * index as f64, unit * width, height)));
                x += unit * width;
            }
        }
        cells
    }

    fn rows(&self, shell: Shell) -> [Row; 4] {
        let (characters, corner) = match (self.page, shell) {
            (Page::Letters, _) if self.shift == Shift::Off => {
                (["qwertyuiop", "asdfghjkl", "zxcvbnm"], Key::Shift)
            }
            (Page::Letters, _) => (["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"], Key::Shift),
            (Page::Symbols, Shell::Ios) => {
                (["1234567890", "-/:;()$&@\"", ".,?!'"], Key::Turn(Page::MoreSymbols))
            }
            (Page::Symbols, _) => (["1234567890", "@#$_&-+()/", "*\"':;!?"], Key::Turn(Page::MoreSymbols)),
            (Page::MoreSymbols, Shell::Ios) => {
                (["[]{}#%^*+=", "_\\|~<>€£¥•", ".,?!'"], Key::Turn(Page::Symbols))
            }
            (Page::MoreSymbols, _) => (["~`|•√π÷×§∆", "£¢€¥^°={}\\", "%©®™✓[]"], Key::Turn(Page::Symbols)),
        };
        let third = keys(characters[2], 7.0 / characters[2].chars().count() as f64);
        let third = [vec![(corner, 1.5)], third, vec![(Key::Backspace, 1.5)]].concat();
        [keys(characters[0], 1.0), keys(characters[1], 1.0), third, self.bottom_row(shell)]
    }

    fn bottom_row(&self, shell: Shell) -> Row {
        let (left, right) = match (shell, self.page, self.field.kind) {
            (Shell::Ios, Page::Letters, FieldKind::Email) => ("", "@."),
            (Shell::Ios, ..) => ("", ""),
            (_, Page::MoreSymbols, _) => ("<", ">"),
            (_, Page::Letters, FieldKind::Email) => ("@", "."),
            _ => (",", "."),
        };
        let side = shell.pick(2.4, 1.5);
        let space = 10.0 - 2.0 * side - (left.len() + right.len()) as f64;
        let turn = Key::Turn(if self.page == Page::Letters { Page::Symbols } else { Page::Letters });
        [vec![(turn, side)], keys(left, 1.0), keys(" ", space), keys(right, 1.0), vec![(Key::Enter, side)]]
            .concat()
    }

    fn draw_key(&self, sheet: &mut Sheet, shell: Shell, key: Key, cap: Rect) {
        let lit = matches!(key, Key::Character(_)) || (key == Key::Shift && self.shift != Shift::Off);
        if shell == Shell::Ios {
            sheet.fill(Rect { y: cap.y + 1.0, ..cap }, 5.0, "#898a8d");
        }
        sheet.fill(cap, shell.pick(5.0, 7.0), if lit { WHITE } else { shell.pick("#abb1bd", "#ccd6e8") });
        let (centre, small) = (cap.centre(), font(15.5, INK));
        match key {
            Key::Character(' ') if self.field.kind == FieldKind::Number => {
                sheet.icon(icons::SPACE, centre, 22.0, INK)
            }
            Key::Character(' ') => sheet.text(shell.pick("space", "English"), centre, small),
            Key::Character(character) => sheet.text(&character.to_string(), centre, font(22.0, INK)),
            Key::Shift if self.shift == Shift::Locked => sheet.icon(icons::CAPS_LOCK, centre, 22.0, INK),
            Key::Shift => sheet.icon(icons::SHIFT, centre, 22.0, INK),
            Key::Backspace => sheet.icon(icons::BACKSPACE, centre, 23.0, INK),
            Key::Enter if shell == Shell::Ios => sheet.text("return", centre, small),
            Key::Enter => sheet.icon(icons::ENTER, centre, 22.0, INK),
            Key::Turn(Page::Letters) => sheet.text("ABC", centre, small),
            Key::Turn(Page::Symbols) => sheet.text(shell.pick("123", "?123"), centre, small),
            Key::Turn(Page::MoreSymbols) => sheet.text(shell.pick("#+=", "=\\<"), centre, small),
        }
    }
}

fn keys(characters: &str, width: f64) -> Row {
    characters.chars().map(|character| (Key::Character(character), width)).collect()
}

fn number_pad(shell: Shell) -> [Row; 4] {
    let with = |digits, width, last| [keys(digits, width), vec![(last, width)]].concat();
    match shell {
        Shell::Ios => [keys("123", 3.3), keys("456", 3.3), keys("789", 3.3), with(".0", 3.3, Key::Backspace)],
        Shell::Android => [
            keys("123-", 2.5),
            keys("456 ", 2.5),
            with("789", 2.5, Key::Backspace),
            with(",0.", 2.5, Key::Enter),
        ],
    }
}

/// The strip above the keys and the margin under them, with the button that hides the keyboard.
fn draw_surroundings(sheet: &mut Sheet, panel: Panel) {
    let (area, safe) = (panel.keyboard_area(), panel.safe_area());
    let y = area.y + TOP_STRIP / 2.0;
    let hide = match panel.shell {
        Shell::Ios => {
            let done = point(safe.right() - 38.0, y - 2.0);
            sheet.fill(Rect { height: TOP_STRIP - 4.0, ..area }, 0.0, "#f1f2f4");
            sheet.text("Done", done, font(17.0, accent(panel.shell)).bold());
            if !panel.landscape {
                sheet.icon(icons::GLOBE, point(42.0, area.bottom() - 42.0), 27.0, FAINT_INK);
                sheet.icon(
                    icons::MICROPHONE,
                    point(area.width - 42.0, area.bottom() - 42.0),
                    27.0,
                    FAINT_INK,
                );
            }
            done.around(70.0, 40.0)
        }
        Shell::Android => {
            for (index, icon) in
                [icons::GLOBE, icons::PHOTO, icons::SLIDERS, icons::MICROPHONE].into_iter().enumerate()
            {
                sheet.icon(
                    icon,
                    point(safe.x + safe.width * (0.08 + 0.28 * index as f64), y),
                    21.0,
                    FAINT_INK,
                );
            }
            let chevron = point(safe.x + 48.0, area.bottom() - 17.0);
            sheet.icon(icons::CHEVRON_DOWN, chevron, 18.0, INK);
            chevron.around(64.0, 34.0)
        }
    };
    sheet.button(hide, Action::Reply(Reply::HideKeyboard));
}
