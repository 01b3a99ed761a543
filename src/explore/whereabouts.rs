//! Tells the app from the parts of the phone around it.

use calibration::{ScreenPoint, ScreenRect};

use super::words::{find_phrase, normalised};
use crate::config::{AppConfig, Os};
use crate::phone::{Glimpse, Observation, Phone};
use crate::rig::RigError;
use crate::vision::TextLine;

/// A screen of which less than this share differs from the home screen is the home screen.
const HOME_SCREEN_SHARE: f64 = 0.03;
/// Where iOS names the app that opened the one in front, and the most that the line can be tall.
const LINK_BACK: ScreenRect = ScreenRect::new(0.0, 0.0, 0.35, 0.085);
const LINK_BACK_HEIGHT: f64 = 0.02;
const LOCKED: &[&str] = &[
    "swipe up to unlock",
    "swipe to unlock",
    "swipe up to open",
    "press home to unlock",
    "press home to open",
    "touch id or enter passcode",
    "emergency call",
    "向上轻扫以解锁",
    "上滑解锁",
    "紧急呼叫",
    "экстренный вызов",
];
/// The passcode pad offers this beside a request for the code.
const EMERGENCY: &[&str] = &["emergency", "sos", "紧急情况"];
const PASSCODE: &[&str] = &["passcode", "pin", "输入密码", "код пароля"];

/// What is in front on the phone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    App,
    HomeScreen,
    /// Another app, to which a link led. iOS offers the way back at this point.
    LinkedApp(ScreenPoint),
    LockScreen,
}

impl Whereabouts {
    /// Anything that is not recognised is taken for the app.
    pub fn of(
        phone: &mut Phone,
        seen: &Observation,
        home_screen: Option<&Glimpse>,
        app: &AppConfig,
    ) -> Result<Self, RigError> {
        let from_home = home_screen.map(|home| home.change_to(&seen.glimpse)).transpose()?;
        if from_home.is_some_and(|change| change.share() < HOME_SCREEN_SHARE) {
            return Ok(Self::HomeScreen);
        }
        let above_keys =
            ScreenRect { bottom: seen.layout.keyboard.map_or(1.0, |keys| keys.top), ..ScreenRect::WHOLE };
        let lines = phone.read(seen, above_keys)?;
        let name = app.name.as_deref().filter(|_| phone.settings().os == Os::Ios);
        Ok(match name.and_then(|name| link_back(&lines, name)) {
            _ if is_locked(&lines) => Self::LockScreen,
            Some(link) => Self::LinkedApp(link),
            None => Self::App,
        })
    }
}

fn says(line: &TextLine, phrases: &[&str]) -> bool {
    find_phrase(&normalised(&line.text), phrases.iter().copied()).is_some()
}

fn is_locked(lines: &[TextLine]) -> bool {
    let any_says = |phrases| lines.iter().any(|line| says(line, phrases));
    any_says(LOCKED) || any_says(EMERGENCY) && any_says(PASSCODE)
}

fn link_back(lines: &[TextLine], name: &str) -> Option<ScreenPoint> {
    let is_placed = |at: ScreenRect| LINK_BACK.union(&at) == LINK_BACK && at.height() < LINK_BACK_HEIGHT;
    lines.iter().find(|line| is_placed(line.bounds) && says(line, &[name])).map(|line| line.bounds.centre())
}
