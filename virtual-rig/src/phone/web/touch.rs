//! Feeds touches and keys to the page.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::WebApp;
use super::browser::Unanswered;
use crate::phone::app::{AppTouch, Reply};
use crate::phone::finger::Finger;
use crate::phone::geometry::Point;
use crate::phone::{Gesture, Shell};

/// The browser takes a frame over each move, so it hears of them no more often than this.
const MOVE_INTERVAL: Duration = Duration::from_millis(50);
/// The browser's own flings run on real time. Told of this pause before each lift, it starts none.
const FEIGNED_REST: Duration = Duration::from_millis(150);
/// Chromium's renderer aborts on a touch stamped before its document began, so stamps run ahead of real time.
const STAMP_LEAD: Duration = Duration::from_secs(3600);

/// What the browser has been told of the finger.
#[derive(Default)]
pub struct Contact {
    /// The Unix time that the browser takes for the start of the page's clock.
    epoch: Duration,
    last_told: Duration,
    untold_move: Option<Point>,
    /// It stopped a fling or opened a menu, so its lift is not a click.
    spent: bool,
    /// The browser believes it to be on the glass.
    down: bool,
}

impl Contact {
    /// The Unix time to put on an event, which keeps its simulated distance from the one before.
    fn stamp(&mut self, clock: Duration) -> f64 {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        if self.epoch + clock < now {
            self.epoch = now + STAMP_LEAD;
        }
        (self.epoch + clock).as_secs_f64()
    }
}

impl WebApp {
    pub(super) fn feel(&mut self, touch: AppTouch, finger: &Finger) -> Result<(), Unanswered> {
        let at = finger.at() - self.area.origin();
        match touch {
            AppTouch::Down => {
                if self.contact.down {
                    // A dialog or another app took the last touch before it lifted.
                    _ = self.dispatch("touchCancel", None);
                }
                (self.contact.spent, self.contact.untold_move) = (self.state.flinging, None);
                self.dispatch("touchStart", Some(finger.start() - self.area.origin()))
            }
            AppTouch::Move => {
                self.contact.untold_move = Some(at);
                if self.clock >= self.contact.last_told + MOVE_INTERVAL { self.step() } else { Ok(()) }
            }
            AppTouch::LongPress => {
                self.step()?;
                self.contact.spent |= self.tab.ask("longPress", json!([at.x, at.y]))? == true;
                Ok(())
            }
            AppTouch::Up(gesture) => self.lift(gesture, finger.fling_velocity()),
        }
    }

    pub(super) fn tell_move(&mut self) -> Result<(), Unanswered> {
        self.contact.untold_move.take().map_or(Ok(()), |at| self.dispatch("touchMove", Some(at)))
    }

    fn lift(&mut self, gesture: Gesture, velocity: Point) -> Result<(), Unanswered> {
        self.step()?;
        let moved = matches!(gesture, Gesture::Drag | Gesture::Fling);
        if moved {
            self.contact.epoch += FEIGNED_REST;
        }
        self.dispatch(if self.contact.spent && !moved { "touchCancel" } else { "touchEnd" }, None)?;
        let coast_ms = coasting_ms(self.shell, velocity.length());
        self.tab.ask("lifted", json!({"velocity": [velocity.x, velocity.y], "coastMs": coast_ms}))?;
        self.step()
    }

    fn dispatch(&mut self, kind: &str, at: Option<Point>) -> Result<(), Unanswered> {
        self.contact.last_told = self.clock;
        self.contact.down = at.is_some() || self.tab.dialog.is_some();
        let points: Vec<Value> = at.iter().map(|at| json!({"x": at.x, "y": at.y})).collect();
        let timestamp = self.contact.stamp(self.clock);
        self.stale = true;
        let event = json!({"type": kind, "touchPoints": points, "timestamp": timestamp});
        self.tab.call("Input.dispatchTouchEvent", event).map(drop)
    }

    pub(super) fn obey(&mut self, reply: Reply) -> Result<(), Unanswered> {
        let dialog_text = self.tab.dialog.as_mut().and_then(|dialog| dialog.input.as_mut());
        match (reply, dialog_text) {
            (Reply::Dialog { accept }, _) => self.tab.close_dialog(accept),
            (Reply::Enter, Some(_)) => self.tab.close_dialog(true),
            (Reply::Type(character), Some(text)) => text.push(character),
            (Reply::Backspace, Some(text)) => _ = text.pop(),
            (Reply::Type(character), None) => {
                self.press_key(&character.to_string(), 0, &character.to_string())?
            }
            (Reply::Backspace, None) => self.press_key("Backspace", 8, "")?,
            (Reply::Enter, None) => self.press_key("Enter", 13, "\r")?,
            (Reply::HideKeyboard, _) => _ = self.tab.ask("hideKeyboard", Value::Null)?,
            (Reply::Pick(index), _) => _ = self.tab.ask("pick", json!(index))?,
        }
        self.stale = true;
        self.step()
    }

    fn press_key(&mut self, key: &str, code: u8, text: &str) -> Result<(), Unanswered> {
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.tab.call("Input.dispatchKeyEvent", event)?;
        }
        Ok(())
    }
}

/// The time constant of a fling's decay: it coasts as far as it would go at full speed in this time.
fn coasting_ms(shell: Shell, points_per_second: f64) -> f64 {
    // iOS keeps 0.998 of the speed each millisecond. Android's distance grows as speed to the power 1.736.
    shell.pick(500.0, 350.0 * (points_per_second / 2224.0).powf(0.736))
}
