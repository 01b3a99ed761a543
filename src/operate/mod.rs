//! What each phone's system wants done to go back, go home and switch apps.

use std::time::Duration;

use calibration::ScreenPoint;
use firmware_bridge::Lift;

use crate::config::{Navigation, Os, PhoneSettings};
use crate::phone::{Action, Phone};
use crate::run::Gesture;

/// System gestures start within about 4 mm of an edge. This leaves room for error on both sides.
const EDGE_MM: f64 = 1.8;
/// The height of the middle of Android's buttons, and their places across the screen.
const BUTTON_ROW_MM: f64 = 4.0;
const BACK_BUTTON: f64 = 0.22;
const RECENTS_BUTTON: f64 = 0.78;
/// A swipe up that pauses this long opens the list of recent apps.
const SWITCHER_PAUSE: Duration = Duration::from_millis(600);

/// The system gestures of one phone, as it is held now.
#[derive(Clone, Copy, Debug)]
pub struct System {
    settings: PhoneSettings,
    display_mm: [f64; 2],
}

impl System {
    /// The gestures for `phone` in its present orientation.
    pub fn of(phone: &Phone) -> Self {
        Self { settings: phone.settings(), display_mm: phone.display_mm() }
    }

    /// One screen back. On Android this leaves the app from its first screen.
    pub fn back(&self) -> Action {
        let action = match self.settings.navigation {
            // iOS springs back unless the page is pulled more than half way.
            Navigation::Gestures => {
                Action::swipe(ScreenPoint::new(EDGE_MM / self.display_mm[0], 0.5), ScreenPoint::new(0.7, 0.5))
            }
            Navigation::Buttons => Action::tap(self.above_bottom(BACK_BUTTON, BUTTON_ROW_MM)),
        };
        action.called(Gesture::Back)
    }

    /// To the home screen.
    pub fn home(&self) -> Action {
        let action = match self.settings.navigation {
            Navigation::Gestures => {
                Action::fling(self.above_bottom(0.5, EDGE_MM), self.above_bottom(0.5, 35.0))
            }
            Navigation::Buttons => Action::tap(self.above_bottom(0.5, BUTTON_ROW_MM)),
        };
        action.called(Gesture::Home)
    }

    /// From the home screen to the app that was used last.
    pub fn last_app(&self) -> Vec<Action> {
        let actions = match self.settings.navigation {
            Navigation::Gestures => {
                vec![Action::swipe(self.above_bottom(0.25, EDGE_MM), self.above_bottom(0.8, EDGE_MM))]
            }
            Navigation::Buttons => vec![self.recent_apps(), Action::tap(ScreenPoint::CENTRE)],
        };
        actions.into_iter().map(|action| action.called(Gesture::SwitchApp)).collect()
    }

    /// Closes the app in front: opens the list of recent apps and throws its card away.
    pub fn close_app(&self) -> Vec<Action> {
        // iOS puts the card of the app that was in front to the right of the one before it.
        let x = if self.settings.os == Os::Ios { 0.85 } else { 0.5 };
        vec![self.recent_apps(), Action::fling(ScreenPoint::new(x, 0.6), ScreenPoint::new(x, 0.2))]
    }

    fn recent_apps(&self) -> Action {
        let action = match self.settings.navigation {
            Navigation::Gestures => {
                let mut swipe = Action::swipe(self.above_bottom(0.5, EDGE_MM), self.above_bottom(0.5, 45.0));
                swipe.strokes.iter_mut().for_each(|stroke| stroke.lift = Lift::AtRest(SWITCHER_PAUSE));
                swipe
            }
            Navigation::Buttons => Action::tap(self.above_bottom(RECENTS_BUTTON, BUTTON_ROW_MM)),
        };
        action.called(Gesture::SwitchApp)
    }

    fn above_bottom(&self, x: f64, height_mm: f64) -> ScreenPoint {
        ScreenPoint::new(x, 1.0 - height_mm / self.display_mm[1])
    }
}
